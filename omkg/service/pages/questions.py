"""The best-worst questions as a form, which both the chooser and the expert survey ask."""

from collections.abc import Mapping, Sequence

from omkg.model.errors import OmkgError
from omkg.model.survey import SCALE

Form = Mapping[str, list[str]]


def comparisons(form: Form, criteria: Sequence[str], keys: Sequence[str]) -> dict[str, tuple[int, int]]:
    """By criterion: the best against it, and it against the worst. `keys` name each criterion's fields."""
    best, worst = (next(iter(form.get(name, ())), "") for name in ("best", "worst"))
    if best not in keys or worst not in keys or best == worst:
        raise OmkgError("Choose the criterion that matters most, and another that matters least.")

    def value(field: str, criterion: str) -> int:
        text = next(iter(form.get(field, ())), "")
        if text not in map(str, SCALE):
            raise OmkgError(f"Answer both questions about {criterion} with a number from 1 to 9.")
        return int(text)

    return {
        criterion: (
            1 if key == best else value(f"over_{key}", criterion),
            1 if key == worst else value(f"under_{key}", criterion),
        )
        for criterion, key in zip(criteria, keys, strict=True)
    }
