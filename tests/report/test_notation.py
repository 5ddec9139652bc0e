"""Formulas in prose are typeset, and all else stays as it was written."""

import random

import pytest
from math_core import LatexToMathML

from theorycheck.report.gfm import Writer
from theorycheck.report.notation import Notation
from theorycheck.report.parts import Formula, atoms
from theorycheck.report.stretches import BREAK
from theorycheck.terms.printing import notation as printed

NAMES = "a A I d m n o p t w x T1 eta mu iota pi sigma_0 sigma_p rho_bar T_star w0 w0_mu xi_norm2 SNR rate"
NOTATION = Notation.among(f"for all {NAMES}", "eta/mu")


@pytest.mark.parametrize(
    ("written", "wanted"),
    [
        ("at the rate eta*mu^2/(16*m), or less", "at the rate ημ²/(16m), or less"),
        ("(iota - iota*)^2 is not one for any iota*.", "(ι − ι*)² is not one for any ι*."),
        ("rho_bar >= 0 up to T1", "ρ̄ ≥ 0 up to T₁"),
        ("sigma_0*sigma_p*sqrt(d) < 1e-7", "σ₀σₚ√d < 10⁻⁷"),
        ("about 1.81e-07 (at sigma_0)", "about 1.81×10⁻⁷ (at σ₀)"),
        ("1/2*mu and sqrt(d)*mu and d^(1/4)*mu", "1/2·μ and √d·μ and d^(1/4)·μ"),
        ("n*SNR^2 = O~(|<w0, mu>|)", "n·SNR² = O\u0303(|⟨w₀, μ⟩|)"),
        ("m^3 n / (eta sigma_p^2 d)", "m³ n/(η σₚ² d)"),
        ("the loss <= its bound", "the loss ≤ its bound"),
        ("a eta*mu a day", "a ημ a day"),
    ],
)
def test_a_formula_changes_its_look_and_not_its_order(written, wanted):
    assert NOTATION.text(written) == wanted


@pytest.mark.parametrize(
    "text",
    [
        "It costs $5 and $6, or $a + eta + x$.",
        "I drew a pi chart of a log file, w/o a beta test, n/a",
        "a - I think - the rate is a mean (a) or (i), x-axis and p-value",
        "see lem-e.4/iv, eta/mu, sigma_0-upper and eta.py or runs/mu/T1.json",
        "run `eta*mu <= 1` with --constant eta=1/2 --suite mu",
        "https://example.org/eta?mu=1 and me@mu.org",
        "*mu* _eta_ <b>mu</b> [eta](mu)",
        "7 * 7 on 2026-01-02, Eq (7), 1/2, commit 39e0191 and y_1*foo",
    ],
)
def test_text_stays_text(text):
    assert NOTATION.text(text) == text
    assert "$`" not in Writer({}, NOTATION, 99).inline(text)


@pytest.mark.parametrize("name", ["T1", "sigma_p", "rho_bar", "T_star", "w0_mu", "xi_norm2"])
def test_a_name_looks_as_it_does_in_a_checks_formula(name):
    (formula,) = atoms(NOTATION.typeset(name))
    ours, its = (x.translate(dict.fromkeys(map(ord, " {}"))) for x in (formula.latex, printed.name(name)))
    assert ours == its


def test_markdown_typesets_up_to_its_allowance_and_then_uses_unicode():
    assert Writer({}, NOTATION, 1).inline("mu < 1 and eta^2") == r"$`\mu \lt 1`$ and η²"


def test_whatever_is_found_is_well_formed_and_keeps_every_digit():
    tokens = [
        *NAMES.split(),
        *"()()*/^|,'-",
        " ",
        " ",
        " + ",
        " <= ",
        "log(",
        "sqrt(",
        "2",
        "1e-3",
        "[t]",
        "<",
    ]
    draw, found = random.Random(0), []
    for _ in range(4000):
        text = "".join(draw.choices(tokens, k=draw.randint(1, 7)))
        found += [each for each in atoms(NOTATION.typeset(text)) if isinstance(each, Formula)]
    assert len(found) > 200
    for each in found:
        LatexToMathML().convert_with_local_state(each.latex.replace(BREAK, ""), displaystyle=False)
        assert each.latex.count("2") >= each.source.count("2"), each


def test_deep_brackets_stay_text():
    text = "(" * 5000 + "mu" + ")" * 5000
    assert NOTATION.text(text) == text
