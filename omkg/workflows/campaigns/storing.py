"""Committing what was scored, which evaluate, measure and run share."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from omkg.formats.track.generated import read_manifest
from omkg.graph.access import guard_of, set_blind, set_private, withhold_with
from omkg.graph.campaigns import campaign_iri
from omkg.graph.campaigns.unaided import put_unaided
from omkg.graph.change import Change
from omkg.graph.terms import Iri
from omkg.graph.tracks.generation import put_generation
from omkg.measures.families.interoperability import INTEROPERABILITY
from omkg.model.generation import GUESSABLE_SEEDS, Manifest
from omkg.model.notices import notify
from omkg.scoring.cases import ScoredCase
from omkg.store.store import Store
from omkg.workflows.campaigns.planning import Evaluation
from omkg.workflows.campaigns.recording import record


@dataclass(frozen=True)
class Access:
    """What a new result is to be withheld as."""

    blind: bool = False
    private: bool = False
    # The campaign that gets the marks, if this one only serves it and is withheld with it.
    principal: Iri | None = None


def commit(
    home: Store,
    evaluation: Evaluation,
    scored: Sequence[ScoredCase],
    access: Access = Access(),
    *,
    unaided: str | None = None,
    also: Callable[[Change], None] | None = None,
) -> None:
    """Store what was scored, in one commit with its access marks and whatever `also` puts."""
    campaign, manifest = evaluation.campaign, read_manifest(evaluation.track)
    if manifest and manifest.series == INTEROPERABILITY.id:
        measures = tuple(dict.fromkeys([*campaign.measures, INTEROPERABILITY.id]))
        evaluation = replace(evaluation, campaign=replace(campaign, measures=measures))
    with home.write() as change:
        if also:
            also(change)
        record(change, home.file_store, evaluation, scored)
        if manifest and manifest.cases:
            references = [
                files["reference"] for files in evaluation.checksums.values() if "reference" in files
            ]
            put_generation(change, campaign.track, manifest, campaign.tests, references)
        if unaided:
            put_unaided(change, campaign.iri, campaign_iri(change.base, unaided))
        _withhold(change, evaluation, access)
    if manifest and access.blind:
        _check_seed(manifest, evaluation.track.name)


def _withhold(change: Change, evaluation: Evaluation, access: Access) -> None:
    campaign = evaluation.campaign
    marked = access.principal or campaign.iri
    if access.principal:
        withhold_with(change, campaign.iri, {campaign.iri: [access.principal]})
    if access.blind:
        guards = (
            guard_of(test, evaluation.checksums[name].get("reference"))
            for name, test in campaign.tests.items()
        )
        set_blind(change, marked, guards)
    if access.private:
        set_private(change, marked)


def _check_seed(manifest: Manifest, track: str) -> None:
    seed = json.loads(manifest.configuration).get("seed")
    if isinstance(seed, int) and seed in GUESSABLE_SEEDS:
        notify(
            f"{track} was generated with the seed {seed}, so anyone can guess its references. "
            "`omkg generate --blind` draws a secret one"
        )
