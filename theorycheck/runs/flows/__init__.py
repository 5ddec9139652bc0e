"""The flow that training follows as a parameter falls to 0, as something that formulas are measured on."""
