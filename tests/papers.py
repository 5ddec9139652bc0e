"""A suite in a folder, with one claim that holds while its trainer's `rate` is at most 1."""

import os
import textwrap

from theorycheck import Options, audit, load_suite
from theorycheck.folders import unmount_all
from theorycheck.runs.store.reads.ledger import ledger

HEAD = """import functools, glob, json, os, sys, tempfile
from pathlib import Path
import numpy as np
HERE = Path(__file__).parent
"""
CLAIM = """from theorycheck import *
from .{module} import train
on = Setting("{module}", train, {{}})
claim = Claim("{id}", "", statement=[Probe("p", Observable("x").at(0) <= 1, on=on)])
"""


def trainer(body, top="", arguments=""):
    lines = textwrap.indent(f"{body}\nreturn {{'x': [float(rate)]}}", "    ")
    return f"{HEAD}{top}\ndef train({arguments}):\n{lines}\n"


def write(folder, files):
    """None removes a file. Source is dated back, as if it had been written before this process began."""
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if content is None:
            path.unlink()
            continue
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        os.utime(path, (0, 0))
    return folder


def paper(folder, body, top="", arguments="", **files):
    claim = CLAIM.format(module="trainer", id="thm")
    return write(folder, {"trainer.py": trainer(body, top, arguments), "thm.py": claim, **files})


def audited(folder, **options):
    """As a new command would see it. Returns the checks, and whether anything was trained."""
    ledger.forget(unmount_all())
    totals = []
    options = {"profile": "quick", "jobs": 1, "progress": lambda done, total: totals.append(total), **options}
    report = audit(load_suite(folder), options=Options(**options))
    ledger.forget(unmount_all())
    return list(report.checks()), bool(totals)


def outcome(folder, **options):
    checks, trained = audited(folder, **options)
    assert checks[0].verdict != "error", checks[0].summary
    return checks[0].verdict, "trained" if trained else "stored"
