"""What a plot or a report says of the systems that it marks or leaves out."""

from collections.abc import Sequence
from typing import Any

from omkg.model.measure import Measure
from omkg.model.notices import plural
from omkg.model.rows import Row, bound_in, sign_of
from omkg.views.results import Participant, Selection


def left_out(reason: str, participants: Sequence[Participant]) -> list[str]:
    return (
        [f"Left out, because {reason}: {', '.join(each.name for each in participants)}."]
        if participants
        else []
    )


def unreadable(selection: Selection) -> list[str]:
    """The note for the systems that `Selection.readable` leaves out."""
    return left_out(
        "a result could not be read", [each for each in selection.participants if each.unreadable]
    )


def absences(participants: Sequence[Participant]) -> list[str]:
    """The note for the dagger that `marked` puts on a name."""
    said = ", ".join(
        f"{each.name} ({plural(len(each.absent), 'run')})" for each in participants if each.absent
    )
    return [f"† A missing or failed result counts as an empty alignment: {said}."] if said else []


def marked(participant: Participant, row: Row | None = None, measures: Sequence[Measure] = ()) -> str:
    """What follows a name: a dagger if results are missing, and each value that is only a bound."""
    signs = ((measure, sign_of(bound_in(row or {}, measure.id))) for measure in measures)
    bounds = "".join(f" ({measure.id} {sign})" for measure, sign in signs if sign)
    return f"†{bounds}" if participant.absent else bounds


def the_best(ranked: Sequence[Any], most: int) -> tuple[Sequence[Any], list[str]]:
    """As many as a plot can tell apart, and a note if there are more."""
    note = f"Only the best {most} of {len(ranked)} are drawn; choose others by name."
    return ranked[:most], [note] if len(ranked) > most else []
