"""Claims whose truth is known in closed form, drawn across kinds, scales, plateaus and tails.

`clear` marks those that the rules should decide: true with room, or false by half a power or a factor of 2.
The others are tight, false by a log or a sixth of a power, or beyond what runs can show.
"""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.stats import norm
from sympy import Eq, Rational, log, sqrt

from theorycheck import (
    Assumption,
    BinomialTail,
    Constant,
    Family,
    Item,
    Ladder,
    MeanBound,
    O,
    Observable,
    Omega,
    Parameter,
    Probe,
    Scaling,
    Setting,
    TailBound,
    Theta,
    exact,
    for_all,
    t,
)

T, n, steps = (Parameter(name, whole=True) for name in ("T", "n", "steps"))
eps, a, delta = map(Parameter, ("eps", "a", "delta"))
x, y = Observable("x", fixed=True), Observable("y")


@dataclass(frozen=True)
class Known:
    name: str
    check: object
    true: bool
    clear: bool
    assumes: object = None


def _between(rng, low, high):
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _number(value):
    return exact(f"{value:.15g}")


# Orders. Each shape is measured / printed as a function of the distance s towards the limit.

_SHAPES = {
    "flat": (True, True, lambda s, k: 1.0),
    "half a power to spare": (True, True, lambda s, k: s**-0.5),
    "a lower-order term": (True, True, lambda s, k: 1 + k**0.5 / s**0.5),
    "a late start": (True, True, lambda s, k: s / (s + k**0.5)),
    "a plateau, then a fall": (True, True, lambda s, k: s * math.exp(-s / k) + 1 / s),
    "a long plateau": (True, False, lambda s, k: s / (1 + s / (100 * k))),
    "a plateau with a corner": (True, False, lambda s, k: min(s, k)),
    "a wobble": (True, False, lambda s, k: 2 + math.sin(s + k)),
    "half a power": (False, True, lambda s, k: s**0.5),
    "a whole power": (False, True, lambda s, k: s + k**0.25),
    "a floor that shows late": (False, True, lambda s, k: 1 + s / k**0.5),
    "a fall, then a floor": (False, False, lambda s, k: 1 / s + s / k**1.5),
    "a sixth of a power": (False, False, lambda s, k: s ** (1 / 6)),
    "a log": (False, False, lambda s, k: math.log(s)),
    "half a power that wobbles": (False, False, lambda s, k: s**0.5 * (1.2 + math.sin(s + k))),
}
_UNDER_A_TILDE = {
    "a log": (True, True, lambda s, k: math.log(s)),
    "two logs": (True, False, lambda s, k: math.log(s) ** 2),
    "half a power": (False, True, lambda s, k: s**0.5),
    "a sixth of a power": (False, False, lambda s, k: s ** (1 / 6)),
}
_NOISES = {
    "none": None,
    "slight": lambda rng: math.exp(0.05 * rng.standard_normal()),
    "wide": lambda rng: math.exp(0.4 * rng.standard_normal()),
    "half-normal": lambda rng: abs(rng.standard_normal()),
}


def _curve(of, noise, parameter):
    def value(s, seed):
        return {"x": of(s) * (noise(np.random.default_rng([seed, round(s)])) if noise else 1)}

    if parameter is T:
        return (lambda T, seed: value(T, seed)) if noise else (lambda T: value(T, 0))
    return (lambda eps, seed: value(1 / eps, seed)) if noise else (lambda eps: value(1 / eps, 0))


def _order(rng, name, shape, *, tilde=False, **options):
    true, clear, ratio = shape
    scale, k = _between(rng, 0.1, 300), _between(rng, 30, 3e4)
    power = Rational(int(rng.choice([-2, -1, 0, 1, 2])), 2)
    noise = options.pop("noise", None) or str(rng.choice(list(_NOISES)))
    kind = options.pop("kind", None) or [O, O, Omega][rng.integers(3)]
    kind = Theta if name == "flat" else kind
    sign, foot = -1 if kind is Omega else 1, int(rng.choice([10, 20, 100]))
    parameter = T if rng.random() < 0.7 else eps
    s, factors = (T, [1, 4, 16, 64]) if parameter is T else (1 / eps, [1, "1/4", "1/16", "1/64"])
    trainer = _curve(lambda s: s ** float(power) * (scale * ratio(s, k)) ** sign, _NOISES[noise], parameter)
    on = Setting("curve", trainer, {parameter: foot if parameter is T else f"1/{foot}"})
    check = Scaling(
        "c", x, kind(s**power, tilde=tilde), on=on, ladders=[Ladder(parameter, factors)], **options
    )
    about = f"{check.formula()}: {name}, scale {scale:.2g}, k {k:.2g}, noise {noise}, from {foot}"
    return Known(about, check, true, clear)


def _held(rng, error):
    scale = _between(rng, 0.1, 300)
    on = Setting("curve", lambda n, a: {"x": scale * a ** (1 + error) / n}, {n: 10, a: "0.5"})
    check = Scaling("c", x, O(a / n), on=on, ladders=[Ladder(n, [1, 2, 4, 8])])
    return Known(f"a held parameter's power is off by {error}", check, not error, not error)


def orders(rng):
    for _ in range(6):
        yield from (_order(rng, *each) for each in _SHAPES.items())
    for _ in range(3):
        yield from (_order(rng, *each, tilde=True) for each in _UNDER_A_TILDE.items())
    yield from (_held(rng, error) for error in (0, 0, -0.5, 0.5, -3))


# Means. Each law is a draw and its mean.

_LAWS = {
    "uniform": (lambda rng, size=None: rng.random(size), 0.5),
    "exponential": (lambda rng, size=None: rng.exponential(size=size), 1),
    "chi-square": (lambda rng, size=None: rng.standard_normal(size) ** 2, 1),
    "log-normal": (lambda rng, size=None: rng.lognormal(size=size), math.exp(0.5)),
    "a coin": (lambda rng, size=None: 1.0 * (rng.random(size) < 0.3), 0.3),
    "rare zeros": (
        lambda rng, size=None: (rng.random(size) > 0.005) * rng.uniform(0.999, 1.001, size),
        0.995,
    ),
    "Pareto 3": (lambda rng, size=None: 1 + rng.pareto(3, size), 1.5),
}
_HEAVY = {
    "log-normal 3": (lambda rng: rng.lognormal(0, 3), math.exp(4.5)),
    "Pareto 1.05": (lambda rng: 1 + rng.pareto(1.05), 21),
    "a product": (lambda rng: np.prod((1 - rng.standard_normal(40) ** 2) ** 2), 2.0**40),
    "a lottery": (lambda rng: rng.random() + 1000 * (rng.random() < 0.02), 20.5),
}


def _drawn(draw, scale, salt):
    return Setting("law", lambda seed: {"x": scale * draw(np.random.default_rng([seed, salt]))}, {})


def _path(draw, scale, salt, bump):
    def path(steps, seed):
        times = np.arange(steps + 1)
        return {"y": scale * draw(np.random.default_rng([seed, salt]), steps + 1) * bump(times) / (times + 1)}

    return Setting("path", path, {steps: 30})


def means(rng):
    for name, (draw, mean) in (_LAWS | _HEAVY).items():
        for factor in (2, 1, 0.5):
            scale = _between(rng, 1e-6, 1e6)
            on = _drawn(draw, scale, int(rng.integers(2**30)))
            check = MeanBound("c", x <= _number(factor * mean * scale * (1 + 1e-9)), on=on)
            yield Known(f"{name} <= {factor} means", check, factor >= 1, factor != 1 and name in _LAWS)
    for name, (draw, mean) in _LAWS.items():
        scale, salt = _between(rng, 1e-6, 1e6), int(rng.integers(2**30))
        on, level = _drawn(draw, scale, salt), _number(mean * scale)
        yield Known(f"{name} >= half its mean", MeanBound("c", x >= level / 2, on=on), True, True)
        yield Known(f"{name} = its mean", MeanBound("c", Eq(x, level), on=on), True, False)
        yield Known(f"{name} = half its mean", MeanBound("c", Eq(x, level / 2), on=on), False, True)
        bounded = name in ("uniform", "a coin", "rare zeros")
        ranged = Observable("x", fixed=True, within=(0, 1.001 * scale if bounded else math.inf))
        yield Known(f"{name} >= twice its mean", MeanBound("c", ranged >= 2 * level, on=on), False, True)
        spike = int(rng.integers(1, 30))
        always = for_all(y <= 2 * level / (t + 1), during=(0, steps))
        for height in (1, 4):
            bump = partial(lambda times, at, by: np.where(times == at, by, 1), at=spike, by=height)
            check = MeanBound("c", always, on=_path(draw, scale, salt, bump))
            yield Known(f"{name} for all t, {height} at t = {spike}", check, height == 1, True)
    for name in ("flat", "a late start", "half a power", "a whole power", "a log"):
        for noise in ("wide", "half-normal"):
            yield _order(rng, name, _SHAPES[name], noise=noise, kind=O, in_expectation=True)


# Constants, hidden in an assumption or said to exist.


def _coins(n, seed, bias=0.5):
    return {"x": np.random.default_rng(seed).binomial(n, bias) / n}


def constants(rng):
    enough = Assumption("asm", [Item("n", n >= log(1 / delta), hidden=True)], cheapest=[n])
    tosses = Family("tosses", _coins, {delta: "0.01"}, inside=enough)
    for _ in range(4):
        hidden = _between(rng, 3, 300)
        gap = exact(f"{(2 * hidden) ** -0.5:.2g}")
        for name, level, true in (
            ("above", Rational(1, 2) + gap, True),
            ("below", Rational(1, 2) - gap, False),
        ):
            tail = TailBound("c", BinomialTail(n, Rational(1, 2), level * n) <= delta, on=tosses)
            yield Known(f"a tail {name} the mean, constant {hidden:.0f}", tail, true, True, enough)
            probe = Probe("c", x <= level, on=tosses, probability=1 - delta)
            yield Known(f"coins {name} the mean, constant {hidden:.0f}", probe, true, True, enough)
    for name in ("flat", "a lower-order term", "a late start", "half a power", "a whole power", "a log"):
        for sign in (1, -1):
            true, clear, ratio = _SHAPES[name]
            scale, k = _between(rng, 0.1, 300), _between(rng, 30, 3e4)
            of = partial(lambda s, *f: (f[1] * f[0](s, f[2])) ** f[3] / s**0.5)
            trainer = _curve(lambda s, of=of, f=(ratio, scale, k, sign): of(s, *f), _NOISES["slight"], T)
            C = Constant("C", "a universal constant", calibrate=x * sqrt(T))
            relation = x <= C / sqrt(T) if sign > 0 else x >= C / sqrt(T)
            check = Probe("c", relation, on=Setting("s", trainer, {T: 10}), sweep={T: [10, 100, 1000, 10000]})
            yield Known(f"{relation} for one C: {name}, scale {scale:.2g}", check, true, clear)


# Explicit bounds, with and without rounding behind them.


def _descent(steps, size, kind, rate, bias=0.0):
    target = size * np.array([0.3, 0.7])
    w, far = np.zeros(2, kind), []
    for _ in range(steps + 1):
        far.append(float(np.linalg.norm(w - target)) + bias * size)
        w = w - kind(1 - rate) * (w - target.astype(kind))
    return {"y": far}


def _warm(steps, size, rate):
    def loss(w):
        return (size + w**2) / 3

    return {"y": [loss(1e-2 * rate ** (k / 2)) - loss(0.0) for k in range(steps + 1)]}


def bounds(rng):
    for _ in range(4):
        size, rate = _between(rng, 1e-6, 1e6), float(f"{rng.uniform(0.3, 0.7):.2f}")
        falls = for_all(y <= y.at(0) * _number(rate) ** t, during=(0, steps))
        roomy = for_all(y <= 2 * y.at(0) * _number(rate) ** t, during=(0, steps))
        for name, relation, trainer, length, true, clear in [
            ("tight, in float32", falls, partial(_descent, kind=np.float32), 8, True, False),
            ("to the floor of float32", roomy, partial(_descent, kind=np.float32), 80, True, False),
            ("to the floor of float64", roomy, partial(_descent, kind=np.float64), 150, True, False),
            ("with room", roomy, partial(_descent, kind=np.float32), 8, True, True),
            ("a stall", roomy, partial(_descent, kind=np.float32, bias=0.01), 80, False, True),
            ("a stall in float64", roomy, partial(_descent, kind=np.float64, bias=1e-4), 80, False, True),
            ("a difference of large losses", falls, _warm, 80, True, False),
        ]:
            on = Setting("descent", partial(trainer, size=size, rate=rate), {steps: length})
            yield Known(f"{name}, size {size:.2g}", Probe("c", relation, on=on), true, clear)
        for factor in (2, 0.5):
            chance = float(rng.choice([0.05, 0.2]))
            on = _drawn(lambda rng: abs(rng.standard_normal()), size, int(rng.integers(2**30)))
            level = _number(factor * size * norm.isf(chance / 2))
            check = Probe("c", x <= level, on=on, probability=1 - _number(chance))
            yield Known(f"a quantile times {factor}, size {size:.2g}", check, factor > 1, True)


KINDS = {each.__name__: each for each in (orders, means, constants, bounds)}


def claims(kind, seed=0):
    return list(KINDS[kind](np.random.default_rng([seed, list(KINDS).index(kind)])))
