"""The seeds of a campaign's repeats, which count up from the first one's."""

from collections.abc import Sequence
from itertools import product

from omkg.graph.campaigns.executions import read_first_seeds
from omkg.graph.sparql.reader import Reader
from omkg.model.errors import OmkgError
from omkg.model.plan import FIRST_SEED, CampaignPlan
from omkg.model.tool import Matcher
from omkg.workflows.campaigns.planning import Evaluation
from omkg.workflows.running.journal import Journal


def first_seed(
    plan: CampaignPlan, matchers: Sequence[Matcher], evaluation: Evaluation, reader: Reader, journal: Journal
) -> int:
    """The one that is asked for, or else the one that the campaign began with."""
    campaign, systems = evaluation.campaign, [matcher.name for matcher in matchers]
    stored = read_first_seeds(reader, campaign.iri)
    if plan.seed is None:
        waiting = filter(None, map(journal.get, product(systems, campaign.tests, [1])))
        begun = (each.seed for each in waiting if each.seed is not None)
        return next(iter(stored.values())) if stored else next(begun, FIRST_SEED)
    for system, seed in stored.items():
        if seed != plan.seed and system not in systems:
            raise OmkgError(
                f"{system} ran in {campaign.name} with the seed {seed}, and a campaign's systems share their "
                "seeds. Leave `seed=` out, or choose another campaign"
            )
    return plan.seed
