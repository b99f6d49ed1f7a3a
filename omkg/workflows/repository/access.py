"""Withholding and releasing."""

from collections.abc import Iterable, Sequence
from typing import Literal, get_args

from omkg.graph.access import Mark, read_marks, set_blind, set_private, stored_guard, tests_of, withheld_by
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import Iri
from omkg.model.errors import AccessError, OmkgError
from omkg.model.location import StoreLike
from omkg.model.names import check_choice
from omkg.model.notices import notify
from omkg.store.store import Store
from omkg.workflows.repository.lookup import Kind, described, find

AccessLevel = Literal["public", "blind", "private"]


def set_access(
    name: str, level: AccessLevel, *, kind: Kind | None = None, store: StoreLike = None
) -> AccessLevel:
    """Say who may see something, and give the level that it now has, with all other marks taken together.

    `blind` shows a campaign's or a track's scores, but not its references or any cells. `public` releases those too.
    A release that would reveal something else that is withheld is refused.

    >>> omkg.set_access("demo", "blind")
    'blind'
    """
    check_choice("level of access", level, get_args(AccessLevel))
    home = Store.at(store)
    home.read().close()
    with home.write() as change:
        reader, marks = change.reader, read_marks(change.reader)
        found, iri = find(reader, name, kind, removed=[mark.resource for mark in marks])
        if level == "blind" and found not in ("campaign", "track"):
            raise OmkgError(f"only a campaign or a track can be blind, and {name} is a {found}")
        if level == "private":
            set_private(change, iri)
            return level
        own, others = [m for m in marks if m.resource == iri], [m for m in marks if m.resource != iri]
        hiding = _holding(reader, others, [iri])
        blinding = _holding(reader, others, [stored_guard(reader, test) for test in tests_of(reader, iri)])
        if level == "public":
            _check_release(reader, name, iri, own, others, hiding, blinding)
        else:
            set_blind(change, iri)
        for mark in own:
            if level == "public" or not mark.blind:
                change.remove(mark.iri)
        if hiding:
            notify(f"nothing of {name} is public while {_listed(reader, hiding)}")
        elif blinding and level == "public":
            notify(
                f"{name} is released, but its references and cells stay withheld while {_listed(reader, blinding)}"
            )
        runs = reader.select("SELECT ?run { ?run omkg:belongsTo $iri ; a omkg:Run }", iri=iri)["run"]
        if found == "campaign" and not hiding and (partly := _holding(reader, others, runs)):
            notify(f"some results of {name} stay withheld while {_listed(reader, partly)}")
    return "private" if hiding else "blind" if blinding else level


def _holding(reader: Reader, marks: Iterable[Mark], resources: Sequence[Iri]) -> list[Mark]:
    """The marks that withhold any of the resources."""
    return [
        mark for mark in marks if resources and not withheld_by(reader, mark.withheld).isdisjoint(resources)
    ]


def _check_release(
    reader: Reader,
    name: str,
    iri: Iri,
    own: Sequence[Mark],
    others: Sequence[Mark],
    hiding: Sequence[Mark],
    blinding: Sequence[Mark],
) -> None:
    if iri in reader.dependents([OPERATOR]):
        raise AccessError(f"{name} is for the store's operator alone, and is never public")
    if hiding:
        raise AccessError(f"{name} cannot be public while {_listed(reader, hiding)}")
    if (rules := reader.value(iri, "omkg:challenge")) and own and not reader.value(rules, "omkg:closedAt"):
        raise AccessError(f"{name} still takes submissions; `omkg challenge close` it first")
    # Of two that are blind on the same references, either may be released first: the other's mark still holds them.
    if blinding and not any(mark.blind for mark in own):
        raise AccessError(
            f"{name} cannot be public while {_listed(reader, blinding)}, since that would reveal its references. "
            "Release that first; the level blind shows the scores alone"
        )
    if not own:
        inside = reader.dependents([iri])
        if parts := [mark for mark in others if mark.resource in inside]:
            raise AccessError(f"{name} is not withheld itself, so nothing changed: {_listed(reader, parts)}")
        notify(f"{name} was not withheld, so nothing changed")


def _listed(reader: Reader, marks: Sequence[Mark]) -> str:
    said = [f"{described(reader, mark.resource)} is {'blind' if mark.blind else 'private'}" for mark in marks]
    return " and ".join(said[:5]) + (", and more" if len(said) > 5 else "")
