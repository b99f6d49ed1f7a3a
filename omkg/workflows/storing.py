"""Committing what was scored, which evaluate, measure and run share."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from omkg.formats.generated import read_manifest
from omkg.graph.access import set_blind, set_private
from omkg.graph.campaigns import put_campaign, read_campaign
from omkg.graph.change import Change
from omkg.graph.descriptions import put_generation
from omkg.graph.observations import put_observations, result_iri
from omkg.graph.runs import StoredRun, read_runs
from omkg.graph.store import Store
from omkg.measures.interoperability import INTEROPERABILITY, compliance
from omkg.measures.observe import recorded
from omkg.model.ontology import ALL
from omkg.workflows.recording import Entry, record
from omkg.workflows.scoring import ScoredCase


def commit(
    home: Store,
    entry: Entry,
    scored: Iterable[ScoredCase],
    *,
    blind: bool = False,
    private: bool = False,
    also: Callable[[Change], None] | None = None,
) -> None:
    """Store what was scored, in one commit with whatever `also` puts."""
    campaign, manifest = entry.campaign, read_manifest(entry.track)
    with home.write() as change:
        if also:
            also(change)
        record(change, home.shelf, entry, scored)
        if manifest and manifest.cases:
            references = [files["reference"] for files in entry.checksums.values() if "reference" in files]
            put_generation(change, campaign.track, manifest, campaign.tests, references)
        restrict(change, entry, blind=blind, private=private)
    if manifest and manifest.series == INTEROPERABILITY.id:
        _put_compliance(home, campaign.name)


def restrict(change: Change, entry: Entry, *, blind: bool, private: bool) -> None:
    """In the same commit as the data, so that it is never public in between."""
    for name, test in entry.campaign.tests.items() if blind else ():
        set_blind(change, test, entry.checksums[name].get("reference"))
    if private:
        set_private(change, entry.campaign.iri)


def _put_compliance(home: Store, name: str) -> None:
    """It compares a system's runs with each other, so it is worked out anew from all that are stored."""
    with home.write() as change:
        campaign = read_campaign(change.reader, name)
        recalls: dict[tuple[str, int], dict[StoredRun, float]] = {}
        for run in read_runs(change.reader, campaign):
            recall = change.reader.value(result_iri(run, "compliance") / ALL, "omkg:recall")
            recalls.setdefault((run.system_name, run.repeat), {})[run] = recall or 0.0
        for of_one_system in recalls.values():
            for run, score in compliance(of_one_system).items():
                put_observations(
                    change, run, INTEROPERABILITY.id, list(recorded({INTEROPERABILITY.id: score}))
                )
        put_campaign(
            change,
            replace(campaign, measures=tuple(dict.fromkeys([*campaign.measures, INTEROPERABILITY.id]))),
        )
