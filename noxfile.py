"""`claims` runs the audit; the others check the tool. Arguments after `--` are passed on.

All but `wheel` and `lowest` share one virtual environment: the one that is active, or else .venv.
"""

import json
import os
import shutil
import tempfile
import venv
from pathlib import Path

import nox
from nox.command import CommandFailed

nox.needs_version = ">=2024.4.15"
nox.options.sessions = ["lint", "tests"]

ROOT = Path(__file__).parent.resolve()
PROJECT = nox.project.load_toml(ROOT / "pyproject.toml")["project"]
DEV = PROJECT["optional-dependencies"]["dev"]
ALL_BUT_TORCH = [each for each in PROJECT["dependencies"] if not each.startswith("torch")]
ANY_TORCH = next(each for each in PROJECT["dependencies"] if each.startswith("torch")).partition(";")[0]
# The committed report and CI are made with this one.
TORCH = "torch==2.13.0"

PIP = ("python", "-m", "pip", "install", "--prefer-binary")


def _holds(session: nox.Session, condition: str) -> bool:
    """With -I, the clone is found only if it is installed."""
    code = f"from importlib.util import find_spec; print(bool({condition}))"
    return "True" in str(session.run("python", "-I", "-c", code, silent=True, log=False)).split()


def _install_torch(session: nox.Session) -> None:
    """One that is there is kept: it may be the small build, or the CUDA build that suits the driver."""
    for wanted in [ANY_TORCH] if _holds(session, "find_spec('torch')") else [TORCH, ANY_TORCH]:
        try:
            session.run(*PIP, "--only-binary=torch", wanted)
            return
        except CommandFailed:
            session.warn(f"{wanted} cannot be installed here.")
    session.warn("The checks that need torch will be skipped; see docs/install.md.")


def _enter(session: nox.Session, *tools: str) -> None:
    """Activate the shared environment, and give it what it lacks of this clone, its libraries and `tools`."""
    home = Path(os.environ.get("VIRTUAL_ENV") or ROOT / ".venv")
    if not (home / "pyvenv.cfg").exists():
        venv.create(home, with_pip=True, symlinks=os.name != "nt")
    programs = home / ("Scripts" if os.name == "nt" else "bin")
    os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
    # A copy of pyproject.toml as it was installed, so that a second run needs neither pip nor a network.
    stamp = home / f"theorycheck{'-dev' * bool(tools)}.toml"
    wanted, first = (ROOT / "pyproject.toml").read_bytes(), str(ROOT / "theorycheck" / "__init__.py")
    is_this_clone = _holds(session, f"getattr(find_spec('theorycheck'), 'origin', '') == {first!r}")
    if is_this_clone and stamp.exists() and stamp.read_bytes() == wanted:
        return
    session.log(f"Installing into {home}")
    _install_torch(session)
    session.run(*PIP, "--quiet", *ALL_BUT_TORCH, *tools)
    session.run(*PIP, "--quiet", "--no-deps", "--editable", ROOT)
    for each in (stamp, home / "theorycheck.toml"):
        each.write_bytes(wanted)


@nox.session(venv_backend="none")
def install(session: nox.Session) -> None:
    """Install the command `theorycheck`, and run nothing."""
    _enter(session)


@nox.session(venv_backend="none")
def claims(session: nox.Session) -> None:
    """Audit the paper, print the table and write reports/."""
    _enter(session)
    sees_a_gpu = "find_spec('torch') and __import__('torch').cuda.is_available()"
    if shutil.which("nvidia-smi") and not _holds(session, sees_a_gpu):
        session.warn("No torch here can use the GPU. Install a CUDA build, and it will be kept.")
    # A run with arguments may cover part of the suite, and must not replace the whole report.
    session.run("theorycheck", "check", *(session.posargs or ["--save", "reports"]))


@nox.session(venv_backend="none")
def seeds(session: nox.Session) -> None:
    """Audit under five seeds, and fail if a check passes under one and fails under another."""
    _enter(session)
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


@nox.session(venv_backend="none")
def tests(session: nox.Session) -> None:
    """Run the tests."""
    _enter(session, *DEV)
    session.run("pytest", "--numprocesses=2", "--dist=loadfile", *session.posargs)


@nox.session(venv_backend="none")
def lint(session: nox.Session) -> None:
    """Check style, types and the layers of the design."""
    _enter(session, *DEV)
    session.run("ruff", "check", ".")
    session.run("ruff", "format", "--check", ".")
    session.run("mypy")
    session.run("lint-imports")


@nox.session(venv_backend="none")
def bench(session: nox.Session) -> None:
    """Measure the ratios of docs/speed.md."""
    _enter(session, *DEV)
    session.run("pytest", "benchmarks", *session.posargs)


@nox.session(reuse_venv=False)
def wheel(session: nox.Session) -> None:
    """Install a wheel and then the repository's URL, without torch, and use each outside the checkout."""
    with tempfile.TemporaryDirectory() as away, session.chdir(away):
        session.install("--prefer-binary", *ALL_BUT_TORCH, "build")
        # What an earlier build left in the checkout could hide a file that is not packaged.
        shutil.copytree(ROOT, "source", ignore=shutil.ignore_patterns(".*", "*.egg-info", "build", "reports"))
        session.run("python", "-m", "build", "--outdir", "dist", "source", silent=True)
        session.install("--no-deps", *map(str, Path("dist").glob("*.whl")))
        _use(session, "from-wheel")
        if (ROOT / ".git").exists():
            session.install("--force-reinstall", "--no-deps", f"git+{ROOT.as_uri()}")
            _use(session, "from-git")


@nox.session(python="3.11", reuse_venv=True)
def lowest(session: nox.Session) -> None:
    """Run the commands and the tests on the oldest release of each library but torch, which is left out."""
    session.install("--prefer-binary", *(each.replace(">=", "==") for each in (*ALL_BUT_TORCH, *DEV)))
    session.install("--no-deps", "--editable", ".")
    with tempfile.TemporaryDirectory() as away, session.chdir(away):
        _use(session, "lowest")
    session.run("pytest", *(session.posargs or ["--numprocesses=2", "--dist=loadfile"]))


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
