"""Reading formulas as people type and paste them, and writing them back."""
