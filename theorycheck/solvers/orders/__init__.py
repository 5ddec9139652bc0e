"""Orders of magnitude: O, Omega, Theta, o, omega and their tilde forms."""
