"""`claims` runs the audit; `tests`, `lint` and `bench` check the tool. Arguments after `--` are passed on."""

import nox

nox.options.sessions = ["lint", "tests"]
nox.options.reuse_existing_virtualenvs = True

# The package accepts any recent torch. The committed report and CI are made with this one.
TORCH = "torch==2.13.0"


@nox.session
def claims(session: nox.Session) -> None:
    """Audit the paper, print the table and write reports/."""
    session.install(TORCH, "-e", ".")
    # A run with arguments may cover part of the suite, and must not replace the whole report.
    session.run("theorycheck", "check", *(session.posargs or ["--save", "reports"]))


@nox.session
def tests(session: nox.Session) -> None:
    """Run the tests."""
    session.install(TORCH, "-e", ".[dev]")
    session.run("pytest", "--numprocesses=2", "--dist=loadfile", *session.posargs)


@nox.session
def lint(session: nox.Session) -> None:
    """Check style, types and the layers of the design."""
    session.install(TORCH, "-e", ".[dev]")
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("mypy")
    session.run("lint-imports")


@nox.session
def bench(session: nox.Session) -> None:
    """Time the fast trainer against autograd."""
    session.install(TORCH, "-e", ".[dev]")
    session.run("pytest", "benchmarks", *session.posargs)
