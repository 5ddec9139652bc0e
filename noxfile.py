"""`claims` runs the audit; the others check the tool. Arguments after `--` are passed on."""

import json
import shutil
import tempfile
from pathlib import Path

import nox

nox.options.sessions = ["lint", "tests"]
nox.options.reuse_existing_virtualenvs = True

# The package accepts any recent torch. The committed report and CI are made with this one.
TORCH = "torch==2.13.0"


def _sees_a_gpu(session: nox.Session) -> bool:
    probe = (
        "import importlib.util as u; print(u.find_spec('torch') and __import__('torch').cuda.is_available())"
    )
    return "True" in str(session.run("python", "-c", probe, silent=True, log=False)).split()


@nox.session
def claims(session: nox.Session) -> None:
    """Audit the paper, print the table and write reports/."""
    has_gpu = shutil.which("nvidia-smi") is not None
    # A CUDA build has to suit the driver, so one that works is kept, whatever its version.
    kept = has_gpu and _sees_a_gpu(session)
    session.install(*([] if kept else [TORCH]), "-e", ".")
    if has_gpu and not kept and not _sees_a_gpu(session):
        session.warn(
            "This torch cannot use the GPU. Install a CUDA build in .nox/claims, and it will be kept."
        )
    # A run with arguments may cover part of the suite, and must not replace the whole report.
    session.run("theorycheck", "check", *(session.posargs or ["--save", "reports"]))


@nox.session
def seeds(session: nox.Session) -> None:
    """Audit under five seeds, and fail if a check passes under one and fails under another."""
    session.install(TORCH, "-e", ".")
    verdicts: dict[str, list[str]] = {}
    for seed in range(5):
        saved = Path(session.create_tmp()) / f"seed-{seed}.json"
        session.run("theorycheck", "report", "--format=json", f"--seed={seed}", "-o", saved, *session.posargs)
        for claim in json.loads(saved.read_text(encoding="utf-8"))["claims"]:
            for check in claim["checks"]:
                verdicts.setdefault(check["id"], []).append(check["verdict"])
    moved = {name: found for name, found in verdicts.items() if len(set(found)) > 1}
    for name, found in moved.items():
        session.log(f"{name}: {', '.join(found)}")
    session.log(f"{len(verdicts) - len(moved)} of {len(verdicts)} checks have one verdict under every seed")
    if any({"pass", "fail"} <= set(found) for found in moved.values()):
        session.error("a check moves between pass and fail")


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


@nox.session(reuse_venv=False)
def wheel(session: nox.Session) -> None:
    """Install a wheel and then the repository's URL, and use each from outside the checkout."""
    root = Path(__file__).parent.resolve()
    with tempfile.TemporaryDirectory() as away, session.chdir(away):
        session.install(TORCH, "build")
        # What an earlier build left in the checkout could hide a file that is not packaged.
        shutil.copytree(root, "source", ignore=shutil.ignore_patterns(".*", "*.egg-info", "build", "reports"))
        session.run("python", "-m", "build", "--outdir", "dist", "source", silent=True)
        session.install(*map(str, Path("dist").glob("*.whl")))
        _use(session, "from-wheel")
        if (root / ".git").exists():
            session.install("--force-reinstall", "--no-deps", f"git+{root.as_uri()}")
            _use(session, "from-git")


def _use(session: nox.Session, name: str) -> None:
    environment = {"THEORYCHECK_CACHE": str(Path(f"{name}-store").resolve())}
    for command in (
        f"report eq-3 lem-b.3 --no-proofs --profile quick --strict --format md -o {name}.md",
        "explain lem-b.3/union-bound --profile quick",
        "check gd-rate --suite first-order --profile quick --strict",
        f"new {name}",
        f"check --suite {name} --strict --save {name}-report",
        f"report --from {name}-report/report.json -o {name}.tex",
        "prove exp(x)>=1+x",
    ):
        session.run("theorycheck", *command.split(), env=environment, silent=True)


@nox.session
def bench(session: nox.Session) -> None:
    """Measure the ratios of docs/speed.md."""
    session.install(TORCH, "-e", ".[dev]")
    session.run("pytest", "benchmarks", *session.posargs)
