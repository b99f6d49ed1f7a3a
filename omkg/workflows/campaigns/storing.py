"""Committing what was scored, which evaluate, measure and run share."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from omkg.formats.track.generated import read_manifest
from omkg.graph.access import set_blind, set_private
from omkg.graph.campaigns import put_campaign, read_campaign
from omkg.graph.campaigns.observations import put_observations, result_iri
from omkg.graph.campaigns.runs import StoredRun, read_runs
from omkg.graph.change import Change
from omkg.graph.tracks.generation import put_generation
from omkg.measures.families.interoperability import INTEROPERABILITY, compliance
from omkg.measures.observe import recorded
from omkg.model.ontology import ALL
from omkg.scoring.cases import ScoredCase
from omkg.store.store import Store
from omkg.workflows.campaigns.recording import Evaluation, record


def commit(
    home: Store,
    evaluation: Evaluation,
    scored: Iterable[ScoredCase],
    *,
    blind: bool = False,
    private: bool = False,
    also: Callable[[Change], None] | None = None,
) -> None:
    """Store what was scored, in one commit with whatever `also` puts."""
    campaign, manifest = evaluation.campaign, read_manifest(evaluation.track)
    with home.write() as change:
        if also:
            also(change)
        record(change, home.file_store, evaluation, scored)
        if manifest and manifest.cases:
            references = [
                files["reference"] for files in evaluation.checksums.values() if "reference" in files
            ]
            put_generation(change, campaign.track, manifest, campaign.tests, references)
        restrict(change, evaluation, blind=blind, private=private)
    if manifest and manifest.series == INTEROPERABILITY.id:
        _put_compliance(home, campaign.name)


def restrict(change: Change, evaluation: Evaluation, *, blind: bool, private: bool) -> None:
    """In the same commit as the data, so that it is never public in between."""
    for name, test in evaluation.campaign.tests.items() if blind else ():
        set_blind(change, test, evaluation.checksums[name].get("reference"))
    if private:
        set_private(change, evaluation.campaign.iri)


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
