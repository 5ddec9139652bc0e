"""O, Omega and Theta, judged by the constant that they need along a ladder.

A slope over a short ladder is not an order: a bounded ratio can climb for long, and a log climbs slowly.
"""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from theorycheck.checks.rules.means import carried_by_few, mean_exceeds
from theorycheck.checks.rules.ruling import FAIL_LEVEL, Ruling, unsettled
from theorycheck.checks.scaling.climb import Climb, Needed
from theorycheck.runs.trainer import ROUNDING
from theorycheck.settings.ladder import FEWEST_RUNGS
from theorycheck.terms.printing.plain import figure

LARGE, GROWTH = 100, 30
"""An order fails only once the constant that it needs is over the first, and has grown by the second."""

SIGNS_AGAINST = {"O": (1,), "Omega": (-1,), "Theta": (1, -1)}
"""The directions in which a growing log(measured / printed) counts against each order."""

_FIRM, _FIRM_LEVEL = 0.04, 0.005
"""An exponent below what a logarithm has on all but the longest ladders, and the level that shows it."""
_FURTHER = "a proof, or a longer ladder, as under a larger --profile"


@dataclass(frozen=True)
class Outlook:
    """A ladder's ruling so far, and what the next runs should add to it."""

    ruling: Ruling
    wants: Literal["nothing", "rungs", "seeds"] = "rungs"
    constant: float = math.nan
    """The constant needed at the last rung."""
    grown: float = 1.0
    """If it is still growing: by how much at least, since its lowest rung."""
    ended: bool = False
    """Further rungs would measure only rounding."""


def _bounded(needed: Needed, tolerance: float) -> Outlook | None:
    """None if it is measurably growing, and shows no sign of an end."""
    tail = min(max(FEWEST_RUNGS, math.ceil(0.6 * len(needed))), len(needed))
    if needed.is_erratic():
        slope, late, centres = needed.about_a_line(), needed[-tail:].about_a_line(), needed.centres
        level = slope.high() <= tolerance and late.value <= tolerance and min(np.diff(centres[-4:])) < 0
        if level and (late.low() <= 0 or max(centres[-2:]) <= max(centres[-tail:-2])):
            return Outlook(Ruling("pass", "moves up and down with no trend"))
        if slope.error > _FIRM / 10 and any(each.high() > 0 for each in needed.steps()[-4:]):
            return None
    *_, before, last = needed.steps()
    least = min(_FIRM, 0.5 / (needed.distance[-1] + 3))
    bends_up = last.low() > before.high() + _FIRM / 4
    if before.high() < 0 and last.high() < 0:
        if needed.has_rebounded() and np.argmax(needed.centres) >= len(needed) - tail:
            return None
        after_a_climb = needed.centres[-1] > needed.centres[0] + 1
        return Outlook(Ruling("pass", "is falling"), "rungs" if bends_up or after_a_climb else "nothing")
    if not needed.grows_lately(tail):
        slope, scattered = needed.exponent(-tail), needed[-tail:].about_a_line()
        if scattered.error > 2 * slope.error and scattered.high() > tolerance:
            return None
        if slope.high() > tolerance:
            return Outlook(unsettled("is too noisy to be judged", by="more seeds"), "seeds")
        firm = slope.high(_FIRM_LEVEL) <= least and needed.exponent(-3).high() <= tolerance
        wants: Literal["nothing", "rungs", "seeds"] = "rungs" if bends_up else "nothing" if firm else "seeds"
        return Outlook(Ruling("pass", f"does not grow: its exponent is at most {slope.high():z.2f}"), wants)
    if any(needed.is_flat(rungs, least, _FIRM_LEVEL / 10) for rungs in range(FEWEST_RUNGS, tail)):
        return Outlook(Ruling("pass", "has levelled off"), "nothing")
    if needed.levels_off():
        return Outlook(Ruling("pass", "is levelling off"), "nothing" if last.high() <= _FIRM else "rungs")
    return None


def _as_a_log(climb: Climb, needed: Needed, tolerance: float, log_power: int) -> Outlook | None:
    """Growth that a tilde hides. On a ladder a small power is no steeper than a log, but it does not bend."""
    tail = slice(-max(FEWEST_RUNGS, math.ceil(0.6 * len(needed))), None)
    for logarithm in climb.logarithms() if log_power else ():
        without_it = replace(needed, logs=needed.logs - log_power * np.log(logarithm)[:, None])
        forgiven = _bounded(without_it, tolerance)
        left = needed[tail].power_beside(logarithm[tail])
        most = min(left.high(_FIRM_LEVEL), needed[tail].exponent().high(_FIRM_LEVEL) - tolerance / 4)
        if forgiven and forgiven.ruling.verdict == "pass" and left.low() <= _FIRM and most <= tolerance:
            return Outlook(Ruling("pass", "grows as a logarithm, which the tilde hides"))
    return None


def _by_its_gains(climb: Climb, side: int, tolerance: float) -> Outlook | None:
    """Against a log, even a bounded ratio such as 1 - 1/log T nears its limit too slowly to be seen to."""
    gains = climb.gains() if climb.log_only else None
    found = gains and _bounded(replace(gains, logs=side * gains.logs), tolerance)
    if found and found.ruling.verdict == "pass":
        return Outlook(Ruling("pass", "is bounded, as both sides gain in proportion"))
    return None


def _reply(climb: Climb, side: int, level: float) -> str:
    """What the authors could still say to a constant that has run away."""
    last = climb.measured[-1] / climb.printed[-1]
    if min(last) < 0:
        return "the quantity is negative, and the claim may not be about its size"
    if side < 0 and climb.in_expectation:
        return "an event too rare for these runs could keep the mean up"
    if side < 0 and np.ptp(last) and last.max() > 0.9 * last.sum() and np.median(last) < last.max() / LARGE:
        return "the runs differ so widely that rare ones could keep the mean up"
    if side > 0 and climb.by_mean and np.ptp(last):
        sure = mean_exceeds(last, LARGE, level) and (climb.in_expectation or np.median(last) > LARGE)
        return "" if sure else "too few runs show it"
    return ""


def _unbounded(climb: Climb, side: int, tolerance: float, log_power: int, level: float) -> Outlook:
    needed = climb.needed(side)
    rising = needed[min(int(np.argmin(needed.centres)), len(needed) - FEWEST_RUNGS) :]
    grown, exponent = math.exp(min(rising.rise().low(), 700)), rising.exponent()
    told = f"has grown {figure(math.exp(min(rising.rise().value, 700)))} times"
    spans = (np.log(each[-1] / each[-2]) / np.diff(needed.distance)[-1] for each in climb.logarithms())
    a_power = exponent.low(level) > tolerance + log_power * max(spans, default=0)
    if not (a_power and rising.keeps_rising()):
        return Outlook(unsettled(f"{told}, and may yet level off", by=_FURTHER), grown=grown)
    told += f" with exponent {exponent.value:.2g}"
    large = rising.last().low() > math.log(LARGE)
    if not large or grown < GROWTH:
        short = f"{told}, but a fail needs it surely over {LARGE}, and surely grown {GROWTH} times"
        return Outlook(unsettled(short, by=_FURTHER, leans="fail" if large else None), grown=grown)
    if reply := _reply(climb, side, level):
        return Outlook(unsettled(f"{told}, but {reply}", by="a proof"), grown=grown)
    return Outlook(Ruling("fail", f"{told}, which is not falling"), grown=grown)


def _one_side(climb: Climb, side: int, tolerance: float, log_power: int, level: float) -> Outlook:
    if not climb.sizes[-1] and side > 0 and not np.any(climb.measured[-1]):
        return Outlook(Ruling("pass", "the quantity is 0 at the last rung"), "nothing", 0.0)
    vanished, climb = not climb.sizes[-1], climb[climb.sizes > 0]
    if len(climb.parameter) < FEWEST_RUNGS:
        return Outlook(unsettled(f"fewer than {FEWEST_RUNGS} rungs have a usable value", by=_FURTHER))
    if side < 0 and min(climb.measured[-1] if not climb.in_expectation else [climb.measured[-1].mean()]) < 0:
        return Outlook(unsettled("the quantity is negative", by="a claim about its size"), "nothing")
    needed = climb.needed(side)
    found = None if vanished else _bounded(needed, tolerance)
    if not (vanished or (found and found.ruling.verdict == "pass")):
        found = (
            _as_a_log(climb, needed, tolerance, log_power) or _by_its_gains(climb, side, tolerance) or found
        )
    found = found or _unbounded(climb, side, tolerance, log_power, level)
    if found.ruling.verdict != "pass" and found.grown == 1 and needed.rise().low() > math.log(GROWTH):
        found = replace(found, grown=math.exp(min(needed.rise().low(), 700)))
    constant = math.exp(min(needed.centres[-1], 700))
    subject = f"the constant that it needs{' from below' * (side < 0)}, {figure(constant)},"
    reason = f"{subject} {found.ruling.reason}"
    return replace(found, ruling=replace(found.ruling, reason=reason), constant=constant)


def _hides_its_mean(climb: Climb) -> bool:
    """Whether a few runs carry the mean at the last two rungs, or at half of them."""
    heavy = carried_by_few(climb.measured[np.any(climb.measured, axis=1)])
    return bool(heavy.size and (np.all(heavy[-2:]) or heavy.mean() >= 0.5))


def _above_rounding(climb: Climb) -> int:
    """How many rungs come before the first whose value is within its rounding, and has stopped falling."""
    if climb.rounding is None:
        return len(climb.parameter)
    with np.errstate(all="ignore"):
        falls = np.concatenate([[0.0, 0.0], -np.diff(np.log(climb.sizes)) / np.diff(climb.distance)])
    steady = (falls[1:] > 0.1) & (falls[1:] >= 0.9 * falls[:-1])
    lost = (climb.sizes > 0) & (climb.sizes <= 2 * climb.rounding) & ~steady
    # What has fallen this far and then stays, or rises again, may be rounding that the trainer has magnified.
    peak = np.maximum.accumulate(climb.sizes)
    fallen = (climb.sizes > 0) & (climb.sizes <= np.minimum(peak / 1e3, 1e-6 * np.maximum(peak, 1)))
    for rung in np.flatnonzero(fallen[:-2]):
        lost[rung] |= min(climb.sizes[rung + 1 :]) > climb.sizes[rung] / 2
    return int(np.argmax(lost)) if lost.any() else len(lost)


def _both_sides(climb: Climb, kind: str, tolerance: float, log_power: int, level: float) -> Outlook:
    sides = SIGNS_AGAINST[kind]
    found = [_one_side(climb, side, tolerance, log_power, level / len(sides)) for side in sides]
    order = ("fail", "inconclusive", "pass"), ("rungs", "seeds", "nothing")
    return min(
        found, key=lambda each: (order[0].index(each.ruling.verdict), order[1].index(each.wants), -each.grown)
    )


def grown_over(climb: Climb, kind: str) -> float:
    """How much the needed constant has surely grown, on a ladder too short for a ruling."""
    climb = climb[np.isfinite(climb.sizes) & (climb.sizes > 0)]
    rises = (climb.needed(side).rise().low() for side in SIGNS_AGAINST[kind] if len(climb.parameter) > 1)
    return math.exp(min(max(rises, default=0), 700))


def _to_its_rounding(climb: Climb, kind: str, tolerance: float, log_power: int, level: float) -> Outlook:
    """Rounding lifts a value, so it can neither refute an upper bound nor support a lower one."""
    found, sound_rungs = _both_sides(climb, kind, tolerance, log_power, level), _above_rounding(climb)
    if sound_rungs == len(climb.parameter) or (found.ruling.verdict == "pass" and kind == "O"):
        return found
    floor = "the values then stall where rounding could explain them"
    vanished = max(climb.sizes[sound_rungs:]) <= ROUNDING * max(1, *climb.sizes)
    if kind == "O" and vanished and sound_rungs:
        falls = Ruling("pass", "the quantity falls to the last digits of float64")
        return Outlook(falls, "nothing", ended=True)
    stalled = Outlook(unsettled(floor, by="a trainer with more digits, or a proof"), "nothing", ended=True)
    if sound_rungs < FEWEST_RUNGS:
        return replace(stalled, grown=grown_over(climb[:sound_rungs], kind))
    before = _both_sides(climb[:sound_rungs], kind, tolerance, log_power, level)
    if before.ruling.verdict == found.ruling.verdict != "inconclusive":
        return replace(before, ended=True)
    if before.grown == 1:
        return stalled
    ruling = replace(stalled.ruling, reason=f"{before.ruling.reason}; {floor}")
    return replace(stalled, ruling=ruling, constant=before.constant, grown=before.grown)


def judge_scaling(
    climb: Climb, kind: str, tolerance: float, log_power: int = 0, level: float = FAIL_LEVEL
) -> Outlook:
    """`tolerance` is the exponent that noise may hide. A tilde forgives log^`log_power` of what moves."""
    if not (np.isfinite(climb.measured).all() and np.all(np.isfinite(climb.printed) & (climb.printed > 0))):
        sound = "a ladder on which the quantity is finite and the formula positive"
        return Outlook(unsettled("a side has no usable value on some rung", by=sound), "nothing", ended=True)
    if climb.in_expectation and not np.ptp(climb.measured, axis=1).any():
        alike = "every seed gave the same values, which says nothing of a mean"
        by = "a trainer that uses its seed, or many more seeds"
        return Outlook(unsettled(alike, by=by), "seeds", ended=True)
    found = _to_its_rounding(climb, kind, tolerance, log_power, level)
    if found.ruling.verdict == "pass" and kind != "Omega" and climb.in_expectation and _hides_its_mean(climb):
        heavy = "a few runs carry the mean, so rarer ones could make it far larger"
        return Outlook(unsettled(heavy, by="a proof, or many more seeds"), "seeds")
    return found
