"""A campaign's leaderboard from its stored totals, for where its runs are withheld."""

from omkg.graph.campaigns import Campaign
from omkg.graph.campaigns.totals import bound_sides
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.vocabulary.measures import measure_at
from omkg.model.measure import Measure, leading_measure
from omkg.model.rows import BOUND_SUFFIX, Row
from omkg.model.table import Table
from omkg.model.track import TALLIES, UNREADABLE


def totals_board(reader: Reader, campaign: Campaign, more: tuple[str, ...] = ()) -> Table:
    """The best first. `more` names measures beside the campaign's own."""
    totals, wanted = reader.subjects("omkg:totalOf", campaign.iri), dict.fromkeys((*campaign.measures, *more))
    stated = {
        name for total in totals for name, _ in reader.facts(total) if reader.value(name, "omkg:direction")
    }
    held = {(measure := measure_at(reader, iri)).id: (measure, iri) for iri in stated}
    measures = {name: held[name] for name in wanted if name in held}
    rows = [_row(reader, total, measures) for total in totals]
    if best := leading_measure(measure for measure, _ in measures.values()):
        rows.sort(key=lambda row: (UNREADABLE in row, row[best.id] is None, -best.sign * (row[best.id] or 0)))
    shown = {name: measure for name, (measure, _) in measures.items()}
    return Table.of(rows, ("system", *measures), measures=shown, keys=("system",))


def _row(reader: Reader, total: Iri, measures: dict[str, tuple[Measure, Iri]]) -> Row:
    row = {"system": reader.value(total, "omkg:systemName")}
    for name, (_, iri) in measures.items():
        row[name] = reader.value(total, iri)
        if sides := bound_sides(reader, total, iri):
            row[name + BOUND_SUFFIX] = sides[0] if len(sides) == 1 else "inexact"
    return row | {name: count for name in TALLIES if (count := reader.value(total, f"omkg:{name}Runs"))}


def submitting_teams(reader: Reader, campaign: Campaign) -> list[str]:
    """The systems whose results were submitted, and not run by the organiser."""
    totals = reader.subjects("omkg:totalOf", campaign.iri)
    return sorted(
        reader.value(each, "omkg:systemName")
        for each in totals
        if reader.value(each, "dcterms:dateSubmitted")
    )
