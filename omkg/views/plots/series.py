"""Which campaigns repeat one task over the years."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from omkg.graph.sparql.reader import Reader
from omkg.model.rows import Row

_DATED = """SELECT ?name ?year ?track ?origin ?profile {
    ?campaign a omkg:Campaign ; rdfs:label ?name ; omkg:year ?year ; omkg:origin ?origin ; omkg:track ?series .
    ?series rdfs:label ?track .
    OPTIONAL { ?campaign omkg:profile/rdfs:label ?profile }
} ORDER BY ?name"""


class Series(NamedTuple):
    """Scores of different series make no trend."""

    track: str
    origin: str
    profile: str
    # Where a track has several tasks in a year: the campaign's name without its year.
    task: str = ""


def dated_campaigns(reader: Reader) -> dict[str, tuple[Series, int]]:
    """The series and the year of each campaign that has a year."""
    rows = reader.select(_DATED)
    yearly = Counter((_series(row), row["year"]) for row in rows)
    crowded = {series for (series, _), count in yearly.items() if count > 1}
    tasks = {row["name"]: (_series(row)._replace(task=_task(row)), row["year"]) for row in rows}
    lasting = _lasting(tasks)
    # Published tables do not say what their test data was, so only their names tell one task from another.
    apart = {series._replace(task="") for series in lasting} | {s for s in crowded if s.origin == "published"}
    return {
        row["name"]: tasks[row["name"]] if _series(row) in crowded & apart else (_series(row), row["year"])
        for row in rows
    }


def over_the_years(reader: Reader, named: Sequence[str] = ()) -> list[str]:
    """The campaigns of each series that spans two years, or of the named campaigns' series if it does."""
    dated = dated_campaigns(reader)
    wanted = _lasting(dated)
    if named:
        wanted &= {dated[name][0] for name in named if name in dated}
    return [name for name, (series, _) in dated.items() if series in wanted]


def _series(row: Row) -> Series:
    return Series(row["track"], row["origin"], row["profile"] or "")


def _task(row: Row) -> str:
    return row["name"].replace(str(row["year"]), "YEAR")


def _lasting(dated: Mapping[str, tuple[Series, int]]) -> set[Series]:
    years = Counter(series for series, _ in set(dated.values()))
    return {series for series, count in years.items() if count > 1}
