"""Runs in the store, at `runs/TRAINER/VARIANT/RUN/BATCH`.

TRAINER is its fields and source. VARIANT is its equipment, or without any its libraries' versions.
A batch is used only while the files, variables and libraries that its run read are as they were.
Each training adds a batch and changes none, so two commands cannot lose each other's measurements.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from functools import cache

from theorycheck.digests import digest
from theorycheck.runs.machine.devices import processor
from theorycheck.runs.machine.equipment import Equipment, equipment_of, equipped
from theorycheck.runs.request import Measured, Measurement, Run, Wanting, by_run
from theorycheck.runs.store.batch import DataUsed, StoredBatch
from theorycheck.runs.store.entry import Origin, StoredEntry
from theorycheck.runs.store.fingerprint import Code, Fingerprint, trainer_fingerprint, versions_digest
from theorycheck.runs.store.held import held_by
from theorycheck.runs.store.identity import identity
from theorycheck.runs.store.reads.inputs import ABSENT, OF_VARIABLES, Input, Reads, present_value
from theorycheck.runs.store.reads.seal import Seal
from theorycheck.runs.store.reads.variables import ALL, OF_THE_SESSION
from theorycheck.runs.store.store import Store, StoreError
from theorycheck.runs.trainer import Trainer, traits_of
from theorycheck.terms.printing.in_full import in_full

_Found = dict[Measurement, tuple[Measured, Origin | None]]


@cache
def _measurement_key(measurement: Measurement) -> str:
    formula, *rest = (getattr(measurement, each.name) for each in fields(measurement))
    return digest(in_full(formula), *map(str, rest))


@dataclass(frozen=True)
class _Trainer:
    """A trainer without its equipment."""

    key: str
    secret: str
    fingerprint: Fingerprint
    readable: bool


@dataclass(frozen=True)
class _Variant:
    trainer: _Trainer
    key: str
    code: Code
    origin: Origin
    """Of a run that is made now."""

    def key_of(self, run: Run) -> str:
        values = (f"{name}={number.numerator:x}/{number.denominator:x}" for name, number in run.values)
        return f"{self.key}/{digest(str(run.seed), *values)}"


@dataclass
class StoredRuns:
    store: Store
    origins: list[Origin] = field(default_factory=list)
    """Of all the runs that have been got or put."""
    _reads: set[Reads] = field(default_factory=set)
    _trainers: dict[Trainer, _Trainer] = field(default_factory=dict)
    _variants: dict[Trainer, _Variant] = field(default_factory=dict)
    _values: dict[Input, str] = field(default_factory=dict)
    _standing: dict[tuple[str, str], bool] = field(default_factory=dict)
    _seals: dict[tuple[str, Reads], Seal] = field(default_factory=dict)

    def get(self, run: Run, measurements: Iterable[Measurement]) -> dict[Measurement, Measured]:
        """Those that the store has."""
        wanted = set(measurements)
        found = self._read(run, wanted)
        equipment = equipment_of(run.trainer)
        if equipment and equipment.borrowed and len(found) < len(wanted):
            raise StoreError(
                f"runs from {equipment.hardware} left the store during this command; run it again"
            )
        for _, origin in found.values():
            self._note(origin)
        return {measurement: result for measurement, (result, _) in found.items()}

    def put(
        self, run: Run, results: Mapping[Measurement, Measured], reads: Reads, origin: Origin | None = None
    ) -> None:
        """`origin` is for a run of a trainer without equipment that another machine made."""
        variant, equipment = self._variant(run.trainer), equipment_of(run.trainer)
        origin = origin or variant.origin
        self._note(origin)
        self._reads.add(reads)
        if reads.unseen:
            reason = f"{reads.unseen}, so what its runs depend on cannot be told"
            self.store.warn(f"{reason}, and they are not stored")
        elif results and self._unedited(variant.trainer.fingerprint):
            inputs = self._seal(variant, reads, origin, equipped=equipment is not None)
            measured = {_measurement_key(measurement): result for measurement, result in results.items()}
            data = DataUsed.of(equipment.data) if equipment else None
            batch = StoredBatch(measured=dict(sorted(measured.items())), inputs=inputs, data=data)
            key = f"{variant.key_of(run)}/{digest(str(inputs), *batch.measured)}"
            self.store.put(key, batch.model_dump(exclude_defaults=True), variant.code, origin)

    def unlike_here(self, reads: Reads) -> str:
        """A file or variable of this machine's that another machine's run did not find as it is here."""
        for each, value in reads.values:
            of_the_session = each.kind in OF_VARIABLES and OF_THE_SESSION.fullmatch(each.name)
            if not of_the_session and self._value(each) not in (value, ABSENT):
                return "environment" if each.name == ALL else each.name
        return ""

    def reads(self) -> Reads:
        """Of all the runs that have been got or put."""
        return Reads.of_all([Reads(tuple(self._values.items())), *self._reads])

    def borrowable(self, trainer: Trainer) -> list[Equipment]:
        """What the stored runs of this unequipped trainer were made with, in a fixed order."""
        found = []
        for variant in self.store.keys(self._trainer(trainer).key):
            entry = next((each for run in self.store.keys(variant) for each in self._batches(run)), None)
            if entry and (origin := entry.origin) and entry.value.data:
                device, software = "cuda" if origin.gpu else "cpu", tuple(sorted(origin.software.items()))
                data = entry.value.data.without_pixels()
                found.append(Equipment(data, origin.hardware, device, None, software, borrowed=True))
        return found

    def answers(self, asker: Wanting) -> bool:
        """Whether everything that it asks for is stored."""
        try:
            requests = next(asker)
            while True:
                found = {run: self._read(run, wanted) for run, wanted in by_run(requests).items()}
                if any(each.measurement not in found[each.run] for each in requests):
                    return False
                requests = asker.send([found[each.run][each.measurement][0] for each in requests])
        except StopIteration:
            return True

    def _batches(self, run: str) -> Iterator[StoredEntry]:
        entries = (self.store.entry(batch, StoredBatch.model_validate) for batch in self.store.keys(run))
        return filter(None, entries)

    def _read(self, run: Run, measurements: Iterable[Measurement]) -> _Found:
        variant = self._variant(run.trainer)
        keys = {measurement: _measurement_key(measurement) for measurement in measurements}
        found: _Found = {}
        for entry in self._batches(variant.key_of(run)) if variant.trainer.readable else ():
            held = entry.value.measured
            new = {each: (held[key], entry.origin) for each, key in keys.items() if key in held}
            if new and self._stands(variant.trainer, entry.value.inputs):
                found = new | found
            if len(found) == len(keys):
                break
        return found

    def _value(self, each: Input) -> str:
        if each not in self._values:
            self._values[each] = present_value(each)
        return self._values[each]

    def _stands(self, trainer: _Trainer, inputs: Seal | None) -> bool:
        if inputs is None:
            return False
        if (key := (trainer.key, repr(inputs))) not in self._standing:
            self._standing[key] = inputs.holds(trainer.secret, self._value)
            if self._standing[key]:
                self._reads.add(Reads(libraries=tuple(inputs.libraries.items())))
        return self._standing[key]

    def _seal(self, variant: _Variant, reads: Reads, origin: Origin, *, equipped: bool) -> Seal:
        """Equipment names its own libraries. Those of a cluster's worker may not be the ones in the key."""
        others = {
            name: each for name, each in origin.software.items() if each != variant.origin.software.get(name)
        }
        libraries = tuple({**dict(reads.libraries), **others}.items())
        reads = replace(reads, libraries=() if equipped else libraries)
        if (key := (variant.trainer.secret, reads)) not in self._seals:
            self._seals[key] = Seal.of(reads, variant.trainer.secret)
        return self._seals[key]

    def _note(self, origin: Origin | None) -> None:
        if origin and origin not in self.origins:
            self.origins.append(origin)

    def _unedited(self, fingerprint: Fingerprint) -> bool:
        if edited := fingerprint.edited():
            reason = f"{edited} changed after Python started"
            self.store.warn(f"{reason}, so the store is not used until a restart")
        return edited is None

    def _trainer(self, bare: Trainer) -> _Trainer:
        if bare not in self._trainers:
            fingerprint = trainer_fingerprint(bare)
            held = identity(bare) if traits_of(bare).declared else held_by(bare)
            key, secret = f"runs/{digest(held, fingerprint.code.source)}", digest("inputs", held)
            self._trainers[bare] = _Trainer(key, secret, fingerprint, self._unedited(fingerprint))
        return self._trainers[bare]

    def _variant(self, trainer: Trainer) -> _Variant:
        if trainer not in self._variants:
            equipment = equipment_of(trainer)
            bare = self._trainer(equipped(trainer, None) if equipment else trainer)
            self._variants[trainer] = _variant_of(bare, equipment)
        return self._variants[trainer]


def _variant_of(trainer: _Trainer, equipment: Equipment | None) -> _Variant:
    code = trainer.fingerprint.code
    if equipment is None:
        # Such runs differ between machines in their last digits at most, so any machine's will do.
        key = f"{trainer.key}/{versions_digest(code.libraries)}"
        return _Variant(trainer, key, code, Origin(processor(), False, code.libraries))
    software = dict(equipment.software)
    if not equipment.borrowed:
        software = {**code.libraries, **(software if equipment.on_gpu else {})}
    origin = Origin(equipment.hardware, equipment.on_gpu, software)
    name = digest(equipment.data.sha256, origin.hardware, str(origin.gpu), versions_digest(software))
    # Such runs need none of today's libraries, since their equipment can be borrowed.
    return _Variant(trainer, f"{trainer.key}/{name}", replace(code, libraries={}), origin)
