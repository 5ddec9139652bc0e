"""Reading formulas as people type and paste them: `scanning`, then `context`, then `building`."""
