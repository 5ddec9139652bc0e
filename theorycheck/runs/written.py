"""What the text of a trainer says of its arguments."""

from theorycheck.runs.trainer import Trainer, traits_of


def reads(trainer: Trainer, name: str) -> bool:
    return traits_of(trainer).reads(name)


def defaults(trainer: Trainer) -> dict[str, float]:
    return traits_of(trainer).defaults()


def numbers(trainer: Trainer) -> dict[str, float]:
    return traits_of(trainer).numbers()
