"""The results of skipped checks, from saved runs that ship with the suite."""
