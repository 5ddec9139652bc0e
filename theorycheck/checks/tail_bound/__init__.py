"""`TailBound`: a bound on a probability, against the true probability."""
