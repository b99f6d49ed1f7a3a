"""What some measures need besides a test case: the reasoner's limits, a judged sample, unaided results."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from omkg.formats.alignment.catalogue import read_alignment
from omkg.measures.catalogue import MeasureChoice, family_of, is_built_in, measure_names, resolve
from omkg.measures.families.assistance import GAIN
from omkg.measures.family import Family
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.budget import Budget
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure
from omkg.model.sample import Sample
from omkg.model.track import Document
from omkg.model.units import Amount, seconds, size_in_bytes

NEEDS = {
    "sample": "a judged sheet from `omkg sample` (`sample=`)",
    "unaided": "the results of a run without the input alignment (`unaided=`)",
}


@dataclass(frozen=True)
class MeasureInputs:
    """Plain values only, so that they can go to another process with a job."""

    budget: Budget = field(default_factory=Budget)
    sample: Sample | None = None
    # By system and test case.
    unaided: Mapping[tuple[str, str], Document] | None = None
    # The measures that this evaluation asks for, as against those that the campaign already had.
    measures: tuple[Measure, ...] = ()

    def equip(self, task: MatchingTask, name: str = "") -> MatchingTask:
        def load_unaided(system: str) -> Alignment | None:
            document = (self.unaided or {}).get((system, name))
            return read_alignment(document, task.profile.columns) if document else None

        load = None if self.unaided is None else load_unaided
        return replace(task, name=name, budget=self.budget, sample=self.sample, load_unaided=load)

    def gives(self, need: str) -> bool:
        return need in NEEDS and getattr(self, need) is not None

    def renews(self, family: Family, is_bounded: Callable[[], bool]) -> bool:
        """Whether a stored result is worked out again.

        It is if it rests on an input given anew, or is asked for and is only a bound or a user's own.
        """
        asked = any(family_of(measure).id == family.id for measure in self.measures)
        own = not is_built_in(family.measures[0].id)
        return any(map(self.gives, family.needs)) or (asked and (own or is_bounded()))


def budget_of(timeout: Amount | None, memory: Amount | None) -> Budget:
    if timeout is None and memory is None:
        return Budget()

    return Budget(
        Budget.seconds if timeout is None else seconds(timeout),
        Budget.megabytes if memory is None else size_in_bytes(memory) // 10**6,
    )


def _judged(sheet: str | Path) -> Sample:
    from omkg.formats.alignment.samples import read_sample

    return read_sample(Document.at(sheet))


def measure_inputs(
    measures: MeasureChoice,
    timeout: Amount | None = None,
    memory: Amount | None = None,
    sample: str | Path | None = None,
    unaided: Mapping[tuple[str, str], Document] | None = None,
) -> MeasureInputs:
    """An input brings the measures that rest on it. A measure whose input is not given is refused."""
    judged = _judged(sample) if sample else None
    implied = {
        "sample_precision": judged and any(verdict is not None for verdict in judged.verdicts.values()),
        "sample_recall": judged and any(judged.true_cells.values()),
        **{measure.id: unaided for measure in GAIN.measures},
    }
    chosen = resolve([*measure_names(measures), *(name for name, given in implied.items() if given)])
    inputs = MeasureInputs(budget_of(timeout, memory), judged, unaided, chosen)
    for measure in chosen:
        for need in family_of(measure).needs:
            if need in NEEDS and not inputs.gives(need):
                raise OmkgError(f"{measure.id} needs {NEEDS[need]}")
    return inputs
