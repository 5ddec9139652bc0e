"""The suites that ship with theorycheck, one package for each paper."""
