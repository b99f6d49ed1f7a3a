"""The names in a view's conditions, as the store spells them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from omkg.graph.sparql.text import Source
from omkg.graph.tools.systems import tool_names
from omkg.model.errors import unknown
from omkg.model.notices import notify
from omkg.model.ontology import ALL, KINDS
from omkg.model.rows import Row
from omkg.model.track import STATUSES
from omkg.views.cube.conditions import Condition
from omkg.views.cube.dimensions import DIMENSIONS, Dimension, find_dimension
from omkg.views.cube.patterns import runs
from omkg.views.cube.summary import CampaignSummary, factors_in

_FIXED = {"kind": (ALL, *KINDS), "status": STATUSES}
# What finds every value of a dimension in the store, without reading a run.
_STORED = {
    "system": "?x a omkg:System ; rdfs:label ?name",
    "tool": "?x a omkg:Tool ; rdfs:label ?name",
    "version": "?x a omkg:System ; doap:revision ?name",
    "test": "?x a omkg:TestCase ; rdfs:label ?name",
    "group": "?x omkg:testGroup ?name",
    "campaign": "?x a omkg:Campaign ; rdfs:label ?name",
    "track": "?x a omkg:Track ; rdfs:label ?name",
    "profile": "?x a omkg:Profile ; rdfs:label ?name",
    "origin": "?x a omkg:Harvest ; rdfs:label ?name",
}


def selections_of(
    source: Source, where: Sequence[Condition], summaries: Sequence[CampaignSummary], *, strict: bool = False
) -> Iterator[tuple[Dimension, Condition]]:
    """Each condition that is on a dimension, with that dimension. `strict` refuses every unknown name."""
    for condition in where:
        by = find_dimension(condition.name, factors_in(summaries))
        if by is None:
            continue
        if condition.operator in ("=", "!=") and (
            by.column in (*_FIXED, *_STORED) or (by.levels and not by.numeric)
        ):
            known = _known(source, by)
            meant = {value: _meant(source, by, value, known, summaries) for value in condition.values}
            for value in (value for value, found in meant.items() if not found):
                # Selecting it visibly gives nothing, but leaving it out would look like a success.
                if (
                    strict
                    or condition.operator == "!="
                    or by.column in _FIXED
                    or {"and", "or"} & set(value.split())
                ):
                    raise unknown(by.column, value, known)
                notify(str(unknown(by.column, value, known)))
            spelt = (name for value, found in meant.items() for name in found or [value])
            condition = replace(condition, values=tuple(dict.fromkeys(spelt)))
        yield by, condition


def _known(source: Source, by: Dimension) -> Sequence[str]:
    if by.column in _FIXED or by.levels:
        return _FIXED.get(by.column) or list(map(str, by.levels))
    stored = source.select(f"SELECT DISTINCT ?name {{ GRAPH ?x_graph {{ {_STORED[by.column]} }} }}")["name"]
    return [*stored, "computed", "published"] if by.column == "origin" else stored


def _meant(
    source: Source, by: Dimension, value: str, known: Sequence[str], summaries: Sequence[CampaignSummary]
) -> list[str]:
    """The values that differ from this one only in letter case or, for systems and tools, in spelling."""
    alike = [name for name in known if name.casefold() == value.strip().casefold()]
    if not value or alike == [value]:
        return [value]
    if by.levels:
        return [value] if value in alike else alike
    if by.column == "tool":
        alike = [name for name in known if name == tool_names(source).get(value.strip().casefold())]
    elif by.column == "system" and not alike:
        tool = tool_names(source).get(value.strip().casefold())
        alike = [
            row["system"] for row in _in_runs(source, summaries, "system", "tool") if row["tool"] == tool
        ]
    elif value in alike and value in (row[by.column] for row in _in_runs(source, summaries, by.column)):
        return [value]
    return alike


def _in_runs(source: Source, summaries: Sequence[CampaignSummary], *columns: str) -> Sequence[Row]:
    anchors = [(summary.campaign.iri, summary) for summary in summaries]
    where = runs([DIMENSIONS[name] for name in columns], [], anchors, STATUSES)
    return source.select(
        f"SELECT DISTINCT {' '.join(f'?{name}' for name in columns)} {{ {' '.join(where)} }}"
    )
