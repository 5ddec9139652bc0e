"""The kinds of check. They ask for runs and judge them; they never train, print or store."""
