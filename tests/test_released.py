"""Suites written for release 39f0191 run as folders, and keep the verdicts that it gave them."""

import json
import lzma
from pathlib import Path

import pytest

from theorycheck.cli.main import main

RELEASED = Path(__file__).with_name("released")

STRICTER = {"first_order": {"adam-regret/rate": "inconclusive"}}
"""An order fails only after thirtyfold growth, which a ladder from T = 300 cannot afford here."""


def verdicts(report):
    return {check["id"]: check["verdict"] for claim in report["claims"] for check in claim["checks"]}


@pytest.mark.parametrize(
    ("folder", "saved"),
    [("tutorial", "tutorial"), pytest.param("first_order", "first-order", marks=pytest.mark.torch)],
)
def test_its_verdicts_are_those_of_the_release(folder, saved, capsys):
    assert main(["check", "--suite", str(RELEASED / folder), "--profile", "quick", "--json"]) == 0
    then = json.loads(lzma.decompress((RELEASED / f"{saved}.json.xz").read_bytes()))
    assert verdicts(json.loads(capsys.readouterr().out)) == verdicts(then) | STRICTER.get(folder, {})
