"""The kinds of check. Each asks for runs or a solver and judges the answers; none trains, prints or caches."""
