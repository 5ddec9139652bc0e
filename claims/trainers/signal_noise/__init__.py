"""The two-layer convolutional network on signal-noise data, trained by GD with flipped labels."""
