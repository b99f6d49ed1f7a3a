"""The best-worst questions as a form, which both the chooser and the expert survey ask."""

from collections.abc import Mapping
from typing import NamedTuple

from omkg.model.errors import OmkgError
from omkg.model.measure import Measure
from omkg.model.survey import SCALE, Answer

Form = Mapping[str, list[str]]

# Their definitions are formulas, which an expert in another field need not know.
_IN_WORDS = {
    "precision": "The share of the found correspondences that are right",
    "recall": "The share of the right correspondences that were found",
    "f1": "The harmonic mean of precision and recall",
}


class Criterion(NamedTuple):
    """As a survey names it, and as a form shows it."""

    name: str
    label: str
    meaning: str = ""

    @classmethod
    def of(cls, name: str, measure: Measure | None) -> "Criterion":
        """A name that someone chose stays; a measure's id gives way to its label."""
        if measure is None:
            return cls(name, name)
        better = {"benefit": "More is better.", "cost": "Less is better."}.get(measure.direction, "")
        definition = _IN_WORDS.get(measure.id, measure.definition).removesuffix(".")
        meaning = f"{definition}. {better}" if definition else better
        return cls(name, measure.label if name == measure.id else name, meaning.strip())


def read_answer(form: Form, criteria: Mapping[str, Criterion]) -> Answer:
    """`criteria` has each under the key that names its fields."""
    best, worst = (next(iter(form.get(name, ())), "") for name in ("best", "worst"))
    if best not in criteria or worst not in criteria or best == worst:
        raise OmkgError(
            "Of the criteria in use, choose the one that matters most, and another that matters least."
        )

    def value(prefix: str, key: str) -> int:
        text = next(iter(form.get(f"{prefix}_{key}", ())), "")
        if text not in map(str, SCALE):
            raise OmkgError(f"Answer both questions about {criteria[key].label} with a number from 1 to 9.")
        return int(text)

    return Answer(
        "you",
        tuple(1 if key == best else value("over", key) for key in criteria),
        tuple(1 if key == worst else value("under", key) for key in criteria),
        best=criteria[best].name,
        worst=criteria[worst].name,
    )


def form_of(answer: Answer, criteria: Mapping[str, Criterion]) -> Form:
    """The fields as they were sent. Where the most or the least was not stored, only a lone 1 tells it."""
    form: dict[str, list[str]] = {}
    for end, prefix, stated, values in (
        ("best", "over", answer.best, answer.best_to_other),
        ("worst", "under", answer.worst, answer.other_to_worst),
    ):
        given = dict(zip(criteria, values, strict=True))
        form |= {f"{prefix}_{key}": [str(value)] for key, value in given.items()}
        meant = [key for key in criteria if (criteria[key].name == stated if stated else given[key] == 1)]
        form[end] = meant if len(meant) == 1 else []
    return form
