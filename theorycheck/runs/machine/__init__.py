"""What a machine lends to a run: data, a device, and a folder for checkpoints."""
