"""What a user's code reads of files and variables, so that a change to any of them trains its runs again."""
