"""Each system's totals for a campaign, in one graph that needs no join."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from pyoxigraph import NamedNode, RdfFormat, parse

from omkg.graph.campaigns import Campaign
from omkg.graph.campaigns.observations import bound_facts
from omkg.graph.change import Change
from omkg.graph.copying import as_text, triples_of
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known, node, value_of
from omkg.model.namespaces import PROLOGUE


@dataclass(frozen=True)
class SystemTotals:
    system: Iri
    name: str
    # By the measure's property.
    values: Mapping[Iri, float]
    bounds: Mapping[Iri, str]
    cases: int
    repeats: int
    # The numbers of missing, failed and unreadable runs.
    tallies: Mapping[str, int]
    # Of the runs that they are the totals of.
    digest: str
    submitted: datetime | None = None


def total_iri(campaign: Iri, system_name: str) -> Iri:
    return campaign / "total" / system_name


def bound_sides(reader: Reader, total: Iri, measure: Iri) -> list[str]:
    """From which sides the total's value of the measure is only a bound. Empty if it is exact."""
    return [side for side in ("lower", "upper") if measure in reader.values(total, f"omkg:{side}BoundOn")]


def put_totals(change: Change, campaign: Campaign, totals: SystemTotals) -> None:
    """Writes nothing if the stored ones are the same."""
    iri = total_iri(campaign.iri, totals.name)
    facts: dict[str, object] = {
        "omkg:totalOf": campaign.iri,
        "omkg:totalFor": totals.system,
        "omkg:campaignName": campaign.name,
        "omkg:systemName": totals.name,
        "omkg:caseCount": totals.cases,
        "omkg:repeatCount": totals.repeats,
        "omkg:inputDigest": totals.digest,
        "dcterms:dateSubmitted": totals.submitted and totals.submitted.replace(microsecond=0),
    }
    facts.update((f"omkg:{name}Runs", count) for name, count in totals.tallies.items())
    facts.update([*totals.values.items(), *bound_facts(totals.bounds).items()])
    _put_if_other(change, iri, [campaign.iri, totals.system], node(iri, "omkg:Total", facts))


def copy_totals(change: Change, whole: Reader, iri: Iri) -> None:
    """Without the digest of the runs, against which a team could try guesses at their scores."""
    withheld = (
        name
        for name, _ in whole.facts(iri)
        if _is_measure(whole, name) and not _is_measure(change.reader, name)
    )
    left_out = set(map(NamedNode, (known("omkg:inputDigest"), known("omkg:belongsTo"), *withheld)))
    kept = (each for each in triples_of(whole, iri) if left_out.isdisjoint((each.predicate, each.object)))
    _put_if_other(change, iri, whole.values(iri, "omkg:belongsTo"), as_text(kept))


def _is_measure(reader: Reader, iri: Iri) -> bool:
    return reader.value(iri, "omkg:direction") is not None


def _put_if_other(change: Change, iri: Iri, owners: Sequence[Iri], turtle: str) -> None:
    stated = parse(PROLOGUE + turtle + node(iri, None, {"omkg:belongsTo": list(owners)}), RdfFormat.TURTLE)
    if set(change.reader.facts(iri)) != {(quad.predicate.value, value_of(quad.object)) for quad in stated}:
        change.put(iri, owners, turtle)
