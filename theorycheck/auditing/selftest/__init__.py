"""Could the checks have failed? Errors are planted in those that pass, and the catches are counted."""
