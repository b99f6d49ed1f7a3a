"""Lists of what a store holds, and of what omkg offers."""

from collections.abc import Callable, Iterable
from typing import Literal

from omkg.formats.config.profiles import built_in_profiles
from omkg.graph.sparql.library import named_queries
from omkg.measures.catalogue import MEASURES, family_of, own_families
from omkg.model.errors import unknown
from omkg.model.location import StoreLike
from omkg.model.profile import Profile
from omkg.model.rows import Row
from omkg.model.table import Table
from omkg.store.store import Store
from omkg.views.cube.dimensions import DIMENSIONS

STORED = ("campaigns", "tracks", "tests", "systems", "surveys", "tasks", "private")


def _measures() -> Iterable[Row]:
    own = (each for name, family in own_families().items() for each in family.measures if each.id == name)
    for measure in (*MEASURES.values(), *own):
        family = family_of(measure)
        needs = ", ".join(family.needs) if family.compute else "a run, or a table"
        yield {"measure": measure.id, "label": measure.label, "direction": measure.direction, "needs": needs}
    yield {
        "measure": "f0.5, f2, f_alpha_0.3, …",
        "label": "F for any β or α",
        "direction": "benefit",
        "needs": "reference",
    }


def _profiles() -> Iterable[Row]:
    usual = vars(Profile())
    for name, profile in built_in_profiles().items():
        rules = [
            f"{rule}={value}"
            for rule, value in vars(profile).items()
            if rule != "name" and value != usual[rule]
        ]
        yield {"profile": name, "differs_from_default": "; ".join(rules)}


_BUILT_IN: dict[str, Callable[[], Iterable[Row]]] = {
    "measures": _measures,
    "profiles": _profiles,
    "dimensions": lambda: ({"dimension": name, "meaning": each.meaning} for name, each in DIMENSIONS.items()),
    "queries": lambda: (
        {"query": each.name, "parameters": ", ".join(each.parameters), "answers": each.question}
        for each in named_queries().values()
    ),
}
LISTS = (*STORED, *_BUILT_IN)


def listing(
    what: Literal[
        "campaigns",
        "tracks",
        "tests",
        "systems",
        "surveys",
        "tasks",
        "private",
        "measures",
        "profiles",
        "dimensions",
        "queries",
    ] = "campaigns",
    *,
    store: StoreLike = None,
) -> Table:
    """List what the store holds, or what omkg offers.

    >>> "demo" in omkg.listing("campaigns")["campaign"]
    True
    """
    if what in _BUILT_IN:
        return Table.of(_BUILT_IN[what]())
    if what not in STORED:
        raise unknown("list", what, LISTS)
    return Store.at(store).read().select(named_queries()[what].text)
