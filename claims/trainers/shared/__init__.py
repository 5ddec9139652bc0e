"""The parts of a trainer that are not its own: randomness, data, starts, test errors and validation."""
