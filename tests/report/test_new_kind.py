"""A kind of check that is defined only here appears in every format, and needs no code to be shown again."""

import json
import math
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass

import pytest
from toys import suite_of

from theorycheck import Claim
from theorycheck.account.account import Account, Adverse, Section, Table
from theorycheck.account.picture import Chart, Marks, Picture
from theorycheck.account.words import Math, say
from theorycheck.checks.check import Check, Evidence, Judgement
from theorycheck.cli.main import main


class Factors(Evidence):
    shape = "factors"

    least: Sequence[int]
    """Of each number in turn, or 0 for a prime."""

    def account(self, judgement):
        first = next(k for k, each in enumerate(self.least) if each)
        rows = [
            (str(k), Adverse(f"{each} divides it") if each else "prime") for k, each in enumerate(self.least)
        ]
        chart = Chart(
            "", "k", "least factor", [Marks("composite", [first], [self.least[first]], form="crosses")]
        )
        return Account(
            decisive=f"At k = {first}, it has the factor {self.least[first]}.",
            remarks=["Trial division is exact."],
            witness=[say("It fails at ", Math(f"k^1 = {first}", f"k^{{1}} = {first}"), " already.")],
            sections=[
                Section(
                    "Each number",
                    [
                        say("Up to ", Math("sqrt(|q|)", r"\sqrt{\lvert q \rvert}"), "."),
                        Table(["k", "found"], rows),
                    ],
                )
            ],
            pictures=[Picture("The least factor of each number.", ["A cross is a factor."], [[chart]])],
        )


@dataclass(frozen=True, eq=False)
class AllPrime(Check):
    offset: int

    def formula(self):
        return f"k^2 + k + {self.offset} is prime for k < 6"

    def judge(self, context):
        yield from ()
        numbers = [k * k + k + self.offset for k in range(6)]
        least = [next((p for p in range(2, math.isqrt(q) + 1) if q % p == 0), 0) for q in numbers]
        return Judgement("fail", "Some are composite.", basis="counterexample", evidence=Factors(least=least))


OUTPUTS = {
    "report.md": [],
    "report.html": [],
    "report.tex": [],
    "report.json": [],
    "findings.txt": ["--findings"],
}
WANTED = {
    "explain.txt": ["Trial division is exact.", "Each number Up to sqrt(|q|).", "k found", "4 5 divides it"],
    "findings.txt": ["false as printed", "At k = 4, it has the factor 5."],
    "report.md": [
        "It fails at $`k^{1} = 4`$ already.",
        "Trial division is exact.",
        "Up to `sqrt(|q|)`.",
        "| 4 | **5 divides it** |",
        "](report-figures/thm.svg)",
    ],
    "report-figures/thm.svg": [">least factor</text>", "<title>thm/primes [fail (result)]</title>"],
    "report.html": [
        "It fails at <math",
        "Trial division is exact.",
        "<msqrt>",
        "5 divides it</span></td>",
        ">least factor</text>",
        "is prime for k &lt; 6. A cross is a factor. Verdict: fail (result).",
    ],
    "report.tex": [
        "Trial division is exact.",
        r"\(\displaystyle \sqrt{\lvert q \rvert}\)",
        "4 & 5 divides it",
        "{report-figures/thm.pdf}",
        "A cross is a factor.",
    ],
    "report-figures/thm.pdf": ["%PDF"],
}
AGAIN = f"""
import pathlib, sys
from theorycheck.auditing.saved import read_report
from theorycheck.cli.main import main
from theorycheck.report.terminal import render_checks
for name, options in {OUTPUTS!r}.items():
    assert main(["report", "--from", sys.argv[1], "-o", name, *options]) == 0
pathlib.Path("explain.txt").write_bytes(render_checks(read_report(sys.argv[1]).claims[0].checks).encode())
assert not any(name.startswith("theorycheck.checks") for name in sys.modules)
"""


def contents(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*.*")}


@pytest.mark.usefixtures("in_this_process")
def test_a_new_kind_appears_in_every_format_and_again_from_its_json(tmp_path, monkeypatch, capsys):
    suite = suite_of(Claim("thm", "Euler's primes", statement=[AllPrime("primes", 5)]))
    monkeypatch.setattr("theorycheck.auditing.suite.loading.load_suite", lambda name: suite)
    first, again, quick = tmp_path / "first", tmp_path / "again", ["--suite", "toy", "--jobs", "1"]
    first.mkdir()
    for name, options in OUTPUTS.items():
        assert main(["report", "-o", str(first / name), *options, *quick]) == 0
    assert main(["explain", "thm/primes", *quick]) == 0
    (first / "explain.txt").write_bytes(capsys.readouterr().out.encode())

    written = contents(first)
    for name, phrases in WANTED.items():
        text = " ".join(written[name].decode(errors="replace").split())
        assert [each for each in phrases if each not in text] == [], name
    (check,) = json.loads(written["report.json"])["claims"][0]["checks"]
    assert (check["kind"], check["evidence"]) == (
        "AllPrime",
        {"shape": "factors", "least": [0, 0, 0, 0, 5, 5]},
    )

    again.mkdir()
    subprocess.run([sys.executable, "-c", AGAIN, first / "report.json"], cwd=again, check=True)
    assert contents(again) == written
