"""The one language, as sympy objects. Claims, solvers, runs and the paper reader all use it."""
