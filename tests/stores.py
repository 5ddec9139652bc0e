"""Filling a store with entries in each state, and looking at it from outside."""

import json
from dataclasses import replace

from toys import report_on, setting, x

from theorycheck import Claim, Probe
from theorycheck.cli.main import main
from theorycheck.digests import digest
from theorycheck.runs.store.entry import Origin
from theorycheck.runs.store.fingerprint import code_fingerprint
from theorycheck.runs.store.store import Store

TODAY = code_fingerprint("theorycheck.runs.data.dataset").code
OLD = replace(TODAY, source=digest("before an edit"))
GPU = Origin("NVIDIA H200", True, {"cuda": "13.0", "torch": "2.13.0+cu130"})
RUN = {"measured": {digest("x"): {"steps": 3, "value": 1.5}}}
DECISION = {"outcome": "proved", "summary": "By algebra."}


def put(kind, label, code=TODAY, origin=None):
    """Returns the entry's file."""
    store, key = Store.open(), f"{kind}/{digest('group', label)}/{digest(label)}"
    store.put(key, {"runs": RUN, "decisions": DECISION}.get(kind, label), code, origin)
    return store.folder / f"{key}.entry"


def contents(folder):
    return {str(path.relative_to(folder)): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def cache(capsys, *words):
    assert main(["cache", *map(str, words), "--json"]) == 0
    return json.loads(capsys.readouterr().out)


def states(result):
    return {state: amount["files"] for state, amount in result["states"].items() if amount["files"]}


def _rising(t, seed, **_):
    return {"x": t / (seed + 1)}


def toy_audit(**options):
    check = Probe("small", x.at(3) <= 4, on=setting(_rising))
    return report_on(Claim("thm", "A toy", statement=[check]), **options)
