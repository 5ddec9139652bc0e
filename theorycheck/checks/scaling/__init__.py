"""`Scaling`: an order of magnitude, judged on ladders of runs."""
