"""The kinds of check that say what a paper's figures show: `level`, `boundary`, and those in `paired`.

Each is tried at every choice of what the paper leaves out. The other modules are what they share.
"""
