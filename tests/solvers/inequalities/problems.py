"""The toolkit's statements, and seeded random problems that lie close to the line between true and false."""

import csv
import re
from fractions import Fraction
from pathlib import Path
from random import Random

from solvers.inequalities import oracle

from theorycheck.errors import InputError
from theorycheck.terms.reading.read import read_problem

_UNARY = (
    *("exp({})", "exp(-{})", "log({})", "log(1 + {})", "sqrt({})", "erf({})", "abs({})", "relu({})"),
    *("sigmoid({})", "softplus({})", "tanh({})", "({})^2", "({})^3", "(1/{})", "({})^(3/2)", "({})^(1/3)"),
)
_BINARY = (
    *("({} + {})", "({} - {})", "({}*{})") * 3,
    *("({}/{})", "({}/{})", "max({}, {})", "min({}, {})", "(({})^({}))"),
)
_RANGES = (
    *("{} > 0", "{} >= 0", "0 < {} < 1", "0 <= {} <= 1", "{} >= 1", "{} > 1", "-1 <= {} <= 2"),
    *("{} < 0", "{} > -1", "1/2 <= {} <= 3", "{} != 0", ""),
)
_RULES = (
    "log({f}*{g}) = log({f}) + log({g})",
    "sqrt(({f})^2) = {f}",
    "sqrt({f}*{g}) = sqrt({f})*sqrt({g})",
    "exp(log({f})) = {f}",
    "log(({f})^2) = 2*log(abs({f}))",
    "({f}*{g})/({g}) = {f}",
    "(({f})^2)^(3/2) >= ({f})^3",
    "(({f})^({g}))^2 = ({f})^(2*{g})",
    "exp({f}) > 1 + {f}",
    "1/({f}) <= 1/({f} - abs({g}))",
    "({f})^2 + ({g})^2 > {f}*{g}",
)


def pairs(name):
    """Each row's name, true statement and false twin."""
    with (Path(__file__).parent / name).open(encoding="utf-8") as file:
        rows = list(csv.reader(file, delimiter="\t"))[1:]
    return [(row[0], row[1:3], row[3:5]) for row in rows]


def parsed(goal, given="-"):
    return read_problem(goal, [] if given == "-" else [given])


def formula(random, names, depth):
    if depth == 0:
        return random.choice(names if random.random() < 0.75 else ("1", "2", "3", "(1/2)", "0.3"))
    if random.random() < 0.5:
        return random.choice(_UNARY).format(formula(random, names, depth - 1))
    parts = [formula(random, names, depth - 1), formula(random, names, random.randrange(depth))]
    return random.choice(_BINARY).format(*random.sample(parts, 2))


def _at(text, name, place):
    return re.sub(rf"\b{name}\b", f"({place})", text)


def _least_seen(f, given):
    values = []
    for point in oracle.allowed_points(problem := parsed(f"{f} >= 0", given), 40):
        if oracle.truth(problem.goal, point) in (oracle.TRUE, oracle.FALSE):
            values.append(float(oracle.interval(oracle.value(problem.goal.lhs, point)).a))
    return Fraction(f"{max(-1e3, min([1e3, *values])):.2f}")


def _mutant(random):
    _, (goal, given), _ = random.choice(pairs("toolkit.tsv"))
    text = f"{goal}\t{given}"
    for _ in range(random.randint(1, 2)):
        spot = random.choice(list(re.finditer(r"[<>]=?|\d+(\.\d+)?| [-+] ", text)))
        if spot[0][0].isdigit():
            options = [f"{float(spot[0]) * f + s:.4g}" for f, s in ((1.01, 0), (0.99, 0), (1, 1), (0, 0))]
        else:
            options = [" - ", " + "] if spot[0][0] == " " else [spot[0][0], spot[0][0] + "="]
        text = text[: spot.start()] + random.choice(options) + text[spot.end() :]
    return text.split("\t")


def _texts(random):
    names = random.choice(("x", "x", "xy", "xy", "xyz"))
    f, g = (formula(random, names, random.randint(1, most)) for most in (3, 2))
    given = [random.choice(_RANGES).format(name) for name in names]
    if random.random() < 0.3:
        relation = random.choice(("<", "<=", ">=", "="))
        given.append(f"{formula(random, names, 1)} {relation} {formula(random, names, random.randrange(3))}")
    given = "; ".join(filter(None, given)) or "-"
    order = random.choice(("<", "<=", "<=", ">", ">=", ">="))
    kind = random.randrange(8)
    if kind == 0:
        return _mutant(random)
    if kind == 1:
        return random.choice(_RULES).format(f=g, g=formula(random, names, 1)), given
    if kind == 2:
        return f"{f} {order} {_at(f, 'x', random.choice(('0', '1', 'y', '2*x', 'x + 1')))}", given
    if kind == 3:
        return f"2*{_at(g, 'x', '(x + w)/2')} {order} {g} + {_at(g, 'x', 'w')}", f"{given}; w > 0".lstrip(
            "-; "
        )
    if kind == 4:
        return f"{f} {order} {g}", given
    if kind == 5:
        return f"{f} {random.choice(('>', '>='))} {_least_seen(f, given)}", given
    return f"{f} - {g} >= {_least_seen(f'{f} - {g}', given) - Fraction(kind - 6, 10)}", given


def random_problem(seed):
    """The problem, and its text."""
    random = Random(seed)
    while True:
        try:
            goal, given = _texts(random)
            return parsed(goal, given), f"{goal} given {given}"
        except InputError:
            continue
