"""What nox installs, and where. Pip is simulated."""

import os
import runpy
import shutil
import venv
from pathlib import Path
from unittest.mock import Mock

import pytest
from nox.command import CommandFailed
from packaging.requirements import Requirement

ROOT = Path(__file__).parents[1]
noxfile = runpy.run_path(str(ROOT / "noxfile.py"))
TORCH, ANY_TORCH = noxfile["TORCH"], noxfile["ANY_TORCH"]


class Machine:
    """`wheels` are the requirements of torch that pip can meet."""

    def __init__(self, wheels=(TORCH, ANY_TORCH), torch=None, gpu=False):
        self.wheels, self.torch, self.gpu, self.clone = wheels, torch, gpu, False

    def _run(self, *words, **options):
        if "-c" in words:
            asked = words[-1]
            answer = self.gpu if "cuda" in asked else self.torch if "'torch'" in asked else self.clone
            return f"a warning\n{bool(answer)}\n"
        if "--only-binary=torch" in words:
            if words[-1] not in self.wheels:
                raise CommandFailed
            self.torch = words[-1] if words[-1] == TORCH else self.torch or words[-1]
        self.clone |= "--editable" in words
        self.commands.append(words)
        return ""

    def nox(self, name, *posargs):
        self.commands, self.session = [], Mock(posargs=list(posargs), run=self._run)
        noxfile[name](self.session)
        return [word for words in self.commands if "pip" in words for word in words]


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    (tmp_path / "pyvenv.cfg").touch()
    monkeypatch.setenv("VIRTUAL_ENV", str(tmp_path))
    monkeypatch.setenv("PATH", os.environ["PATH"])
    monkeypatch.setattr(shutil, "which", lambda name: None)
    return tmp_path


@pytest.mark.parametrize(
    ("machine", "torch"),
    [
        ({}, TORCH),
        ({"wheels": [ANY_TORCH]}, ANY_TORCH),
        ({"wheels": []}, None),
        ({"torch": "a CUDA build"}, "a CUDA build"),
    ],
)
def test_the_tested_torch_is_preferred_and_the_audit_runs_with_any_or_none(machine, torch):
    machine = Machine(**machine)
    machine.nox("claims")
    assert machine.torch == torch
    assert machine.commands[-1] == ("theorycheck", "check", "--save", "reports")
    assert ("will be skipped" in str(machine.session.warn.call_args_list)) == (torch is None)


def test_the_second_session_installs_only_if_something_is_missing():
    machine = Machine()
    assert "pytest" not in machine.nox("claims")
    assert not machine.nox("claims")
    assert "pytest" in machine.nox("tests")
    assert not machine.nox("lint") + machine.nox("claims")


def test_the_audit_installs_nothing_after_the_tests():
    machine = Machine()
    assert machine.nox("tests")
    assert not machine.nox("claims")


def test_a_copy_of_the_package_or_an_older_list_of_libraries_is_replaced(home):
    machine = Machine()
    machine.nox("install")
    machine.clone = False
    assert "--editable" in machine.nox("install")
    (home / "theorycheck.toml").write_text("older")
    assert "--editable" in machine.nox("install")


def test_with_no_environment_active_it_makes_one_in_the_clone(home, monkeypatch):
    clone = home / "clone"
    clone.mkdir()
    shutil.copy(ROOT / "pyproject.toml", clone)
    monkeypatch.setitem(noxfile["_enter"].__globals__, "ROOT", clone)
    monkeypatch.delenv("VIRTUAL_ENV")
    monkeypatch.setattr(venv, "create", lambda folder, **options: folder.mkdir())
    noxfile["_enter"](Mock())
    assert Path(os.environ["PATH"].split(os.pathsep)[0]).parent == clone / ".venv"


@pytest.mark.parametrize("usable", [True, False])
def test_a_gpu_that_torch_cannot_use_is_a_warning(monkeypatch, usable):
    monkeypatch.setattr(shutil, "which", lambda name: name)
    machine = Machine(gpu=usable)
    machine.nox("claims", "fig-1", "--profile", "full")
    assert machine.session.warn.called != usable
    assert machine.commands[-1] == ("theorycheck", "check", "fig-1", "--profile", "full")


def test_ci_insists_on_the_tested_torch():
    assert f"pip install --quiet {TORCH} &&" in (ROOT / ".ci" / "run").read_text()


@pytest.mark.parametrize(
    ("system", "processor", "python", "kernel", "wanted"),
    [
        ("linux", "x86_64", "3.11", "#1 SMP", True),
        ("linux", "aarch64", "3.15", "#1 SMP", True),
        ("linux", "x86_64", "3.16", "#1 SMP", False),
        ("win32", "AMD64", "3.13", "10.0.26100", True),
        ("win32", "ARM64", "3.13", "10.0.26100", False),
        ("darwin", "x86_64", "3.12", "Darwin Kernel Version 22.6.0", False),
        ("darwin", "arm64", "3.12", "Darwin Kernel Version 22.6.0", True),
        ("darwin", "arm64", "3.15", "Darwin Kernel Version 22.6.0", False),
        ("darwin", "arm64", "3.15", "Darwin Kernel Version 23.1.0", True),
    ],
)
def test_pip_asks_for_torch_only_where_it_has_a_wheel(system, processor, python, kernel, wanted):
    names = ("sys_platform", "platform_machine", "python_version", "platform_version")
    machine = dict(zip(names, (system, processor, python, kernel), strict=True))
    listed = map(Requirement, noxfile["PROJECT"]["dependencies"])
    assert sum(each.name == "torch" and each.marker.evaluate(machine) for each in listed) == wanted
