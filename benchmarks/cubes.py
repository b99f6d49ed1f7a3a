"""Made-up campaigns of any size, written through the store's own gate."""

import random

from omkg import Store
from omkg.graph.campaigns import Campaign, campaign_iri, put_campaign
from omkg.graph.campaigns.observations import put_observations
from omkg.graph.campaigns.runs import StoredRun, put_run
from omkg.graph.tools.systems import put_system
from omkg.graph.tracks.cases import put_case, put_track
from omkg.measures.families.compliance import COMPLIANCE
from omkg.model.measure import Ratio, Scores
from omkg.model.profile import Profile
from omkg.model.run import Observation
from omkg.model.track import TestCase


def write_cube(store: Store, name: str, systems: int, tests: int) -> None:
    """Ten values for each system on each test."""
    chance = random.Random()
    with store.write() as change:
        track = put_track(change, name)
        cases = {f"t{index}": put_case(change, track, TestCase(f"t{index}"), {}) for index in range(tests)}
        campaign = Campaign(
            name,
            campaign_iri(change.base, name),
            track,
            cases,
            Profile(),
            measures=("precision", "recall", "f1"),
        )
        put_campaign(change, campaign)
        for system in (f"s{index}" for index in range(systems)):
            iri = put_system(change, system, "1")
            for test, case in cases.items():
                run = StoredRun(campaign.iri, iri, case, system, test)
                put_run(change, run)
                put_observations(change, run, COMPLIANCE.id, [_observation(chance)])


def _observation(chance: random.Random) -> Observation:
    values = {name: chance.randrange(200) for name in ("tp", "fp", "fn")}
    values["size"] = values["tp"] + values["fp"]
    ratios = {m.id: m.aggregate.of(values) for m in COMPLIANCE.measures if isinstance(m.aggregate, Ratio)}
    return Observation(COMPLIANCE.id, COMPLIANCE.measures, Scores(values | ratios))
