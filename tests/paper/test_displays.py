"""A paper's displayed formulas, from its LaTeX to terms."""

import pytest
from sympy import Abs, Eq, Le, symbols

from theorycheck.errors import InputError
from theorycheck.paper.model import Display
from theorycheck.paper.reading import read_paper
from theorycheck.terms.reading.read import read_problem

a, b, eta, x = symbols("a b eta x")
PREAMBLE = r"\documentclass{article}\newtheorem{lemma}{Lemma}"


@pytest.fixture
def read(tmp_path):
    def call(body, macros=""):
        (tmp_path / "main.tex").write_text(rf"{PREAMBLE}{macros}\begin{{document}}{body}\end{{document}}")
        return read_paper(tmp_path / "main.tex").statements

    return call


@pytest.fixture
def displays(read):
    return lambda text, macros="": read(rf"\begin{{lemma}}{text}\end{{lemma}}", macros)[0].displays


def sides(display):
    goal = read_problem(display.text).goal
    return type(goal), goal.lhs.doit(), goal.rhs.doit()


@pytest.mark.parametrize(
    "text, macros",
    [
        (r"\[ ab = ba. \]", ""),
        ("$x$$y$ and $$ab = ba$$ with $z$", ""),
        (r"\begin{equation}\label{e} ab = ba \tag{$*$}\end{equation}", ""),
        (r"\begin{align*} ab &\overset{\eqref{e}}{=} % a comment" + "\n" + r"ba,\end{align*}", ""),
        (r"\begin{alignat}{2} ab &= ba\end{alignat}", ""),
        (r"\begin{equation}\begin{split} ab \\ &= ba\end{split}\end{equation}", ""),
        (r"\be ab = ba \ee", r"\def\be{\begin{equation}}\def\ee{\end{equation}}"),
        (r"\begin{eq} ab = ba\end{eq}", r"\newenvironment{eq}{\begin{equation}}{\end{equation}}"),
        (r"\[ ab = ba \]", r"\renewcommand{\[}{\begin{equation}}\renewcommand{\]}{\end{equation}}"),
        (r"\[ ab = \iflong 0 \else ba \fi \]", r"\newif\iflong"),
    ],
)
def test_a_display_is_read_however_it_is_set(displays, text, macros):
    assert [sides(each) for each in displays(text, macros)] == [(Eq, a * b, a * b)]


@pytest.mark.parametrize(
    "macros, text, side",
    [
        (r"\newcommand{\lr}{\eta}\newcommand{\size}[1]{\lvert#1\rvert}", r"\lr\size{x}", eta * Abs(x)),
        (r"\newcommand{\step}[2][\eta]{#1#2}", r"\step{x} + \step[a]{b}", eta * x + a * b),
        (r"\def\half#1{\frac{#1}{2}}\def\square#1{#1^2}", r"\half a + \square xb", a / 2 + x**2 * b),
        (r"\let\old\frac\renewcommand{\frac}[2]{\old{#1}{#2}}", r"\frac{a}{b}", a / b),
        (r"\DeclareMathOperator{\size}{abs}", r"\size(x) + 1\,000", Abs(x) + 1000),
    ],
)
def test_the_authors_macros_are_expanded_as_tex_would(displays, macros, text, side):
    assert [sides(each) for each in displays(rf"\[{text} \le 1\]", macros)] == [(Le, side, 1)]


@pytest.mark.parametrize(
    "text", [r"x = \begin{pmatrix} a & b \end{pmatrix}", r"x = \ifnum\value{page}>1 a \else b \fi"]
)
def test_what_the_reader_cannot_follow_is_not_dropped_to_leave_another_formula(displays, text):
    (display,) = displays(rf"\[{text}\]")
    with pytest.raises(InputError, match="unknown LaTeX command"):
        read_problem(display.text)


def test_a_display_that_is_never_closed_costs_no_statement(read):
    first, second = read("\\begin{lemma}$$ a\n\n b\\end{lemma}\\begin{lemma}$$x > 0$$\\end{lemma}")
    assert (first.displays, [each.latex for each in second.displays]) == ((), ["x > 0"])


def test_each_display_is_with_its_statement_or_proof_and_has_its_file_and_line(read, tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts" / "proof.tex").write_text(
        "% A comment.\nProof of Lemma \\ref{a}. First\n\\eq{x < 3} then\n\\[x < 4 \\tag{\\ref{b}}\\] \\qed"
    )
    first, second = read(
        "\\[x < 0\\]\n\\begin{lemma}\\label{a}\n\\[x < 1\\]\\end{lemma}\n"
        "\\begin{lemma}\\label{b}\\end{lemma}\\begin{proof}\n\\[x < 2\\]\\end{proof}\\input{parts/proof}",
        r"\newcommand{\eq}[1]{\[#1\]}",
    )
    assert (first.displays, second.displays) == ((Display("x < 1", "main.tex", 3),), ())
    assert second.proof_displays == (Display("x < 2", "main.tex", 5),)
    assert first.proof_displays == (
        Display("x < 3", "parts/proof.tex", 3),
        Display(r"x < 4 \tag{\ref{b}}", "parts/proof.tex", 4),
    )
    assert first.uses == ("lem-2",)
