"""Trainers that suites share. Each is built on `shared` and `vectors`, and imports no other."""
