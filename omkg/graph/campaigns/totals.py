"""Each system's totals for a campaign, in one graph that needs no join."""

from collections.abc import Mapping
from dataclasses import dataclass

from pyoxigraph import RdfFormat, parse

from omkg.graph.campaigns import Campaign
from omkg.graph.campaigns.observations import bound_facts
from omkg.graph.change import Change
from omkg.graph.terms import Iri, node, value_of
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


def total_iri(campaign: Iri, system_name: str) -> Iri:
    return campaign / "total" / system_name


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
    }
    facts.update((f"omkg:{name}Runs", count) for name, count in totals.tallies.items())
    facts.update([*totals.values.items(), *bound_facts(totals.bounds).items()])
    owners, turtle = [campaign.iri, totals.system], node(iri, "omkg:Total", facts)
    stated = parse(PROLOGUE + turtle + node(iri, None, {"omkg:belongsTo": owners}), RdfFormat.TURTLE)
    if set(change.reader.facts(iri)) != {(quad.predicate.value, value_of(quad.object)) for quad in stated}:
        change.put(iri, owners, turtle)
