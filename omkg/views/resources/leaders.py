"""Who leads each campaign, from the stored totals."""

from collections.abc import Iterable
from dataclasses import dataclass

from omkg.graph.campaigns import Campaign, campaign_names, read_campaign
from omkg.graph.campaigns.totals import bound_sides
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.vocabulary.measures import measure_at
from omkg.model.excerpts import excerpt
from omkg.model.measure import SAME_SCORE, Measure, leading_measure
from omkg.model.rows import BOUND_SUFFIX, competes
from omkg.model.track import UNREADABLE

_CASE_COUNTS = """SELECT ?system ?cases ?unreadable {
    GRAPH ?total { ?total omkg:totalOf $campaign ; omkg:systemName ?system ; omkg:caseCount ?cases }
    OPTIONAL { GRAPH ?total { ?total omkg:unreadableRuns ?unreadable } }
}"""


@dataclass(frozen=True)
class Lead:
    """A campaign, and its best systems by the measure that its leaderboard is ordered by."""

    campaign: Campaign
    systems: int
    measure: Measure | None = None
    # Several if they tie, and none if no value may be called the best.
    leaders: tuple[str, ...] = ()
    value: float | None = None
    # How many test cases a leader has results on, and how many any system has, if it is more.
    partial: tuple[int, int] | None = None


def leads(reader: Reader, track: Iri | None = None) -> list[Lead]:
    """Of a track's campaigns, or of all: the latest year first, and those with no year last."""
    names = [
        name
        for name, iri in campaign_names(reader).items()
        if track in (None, reader.value(iri, "omkg:track"))
    ]
    campaigns = (read_campaign(reader, name, with_tests=False) for name in names)
    return sorted((_lead(reader, each) for each in campaigns), key=lambda each: -(each.campaign.year or 0))


def _lead(reader: Reader, campaign: Campaign) -> Lead:
    totals = reader.subjects("omkg:totalOf", campaign.iri)
    criteria = ((measure_at(reader, iri), iri) for iri in reader.values(campaign.iri, "omkg:criteria"))
    held = {measure.id: (measure, iri) for measure, iri in criteria}
    measure = leading_measure(held[name][0] for name in campaign.measures if name in held)
    values = _competing(reader, totals, held[measure.id][1]) if measure else {}
    if measure is None or not values:
        return Lead(campaign, len(totals))
    best = max(values.values(), key=lambda value: measure.sign * value)
    leading = [total for total, value in values.items() if abs(value - best) <= SAME_SCORE]
    leaders = tuple(sorted(reader.value(total, "omkg:systemName") for total in leading))
    cases = {total: reader.value(total, "omkg:caseCount") for total in totals}
    own, most = min(cases[total] for total in leading), max(cases.values())
    return Lead(campaign, len(totals), measure, leaders, best, (own, most) if own < most else None)


def on_fewer_cases(reader: Reader, campaign: Iri) -> str:
    """A sentence on the systems whose totals lack cases that others have, as published figures may. Or nothing."""
    totals = reader.select(_CASE_COUNTS, campaign=campaign)
    # Tables have a column for unreadable runs.
    cases = {row["system"]: row["cases"] for row in totals if not row["unreadable"]}
    most = max(cases.values(), default=0)
    fewer = ", ".join(f"{name} ({count})" for name, count in sorted(cases.items()) if 0 < count < most)
    return (
        f"Not comparable with totals over {most} test cases, since they have fewer: {excerpt(fewer, 500)}."
        if fewer
        else ""
    )


def _competing(reader: Reader, totals: Iterable[Iri], measure: Iri) -> dict[Iri, float]:
    """By total, the values that may be called the best."""
    values = {}
    for total in totals:
        row = {
            "value": reader.value(total, measure),
            "value" + BOUND_SUFFIX: bool(bound_sides(reader, total, measure)),
            UNREADABLE: reader.value(total, "omkg:unreadableRuns"),
        }
        if competes(row, "value"):
            values[total] = row["value"]
    return values
