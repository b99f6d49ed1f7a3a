"""The weights that a group of experts gives to some criteria."""

from collections.abc import Mapping
from pathlib import Path

from omkg.graph.preferences.weights import put_estimate
from omkg.model.location import StoreLike
from omkg.model.notices import progress
from omkg.model.weights import Method
from omkg.ranking.weights import fit
from omkg.store.store import Store
from omkg.views.ranking.preferences import Weighting, weighting
from omkg.workflows.ranking.surveys import find_surveys, flag_contradictions


def weights(
    *survey: str | Path,
    sheet: str | None = None,
    engine: str = Method.engine,
    gamma_prior: tuple[float, float] = Method.gamma_prior,
    seed: int = Method.seed,
    importance: Mapping[str, float] | None = None,
    confidence: float = 0.5,
    save: bool = True,
    store: StoreLike = None,
) -> Weighting:
    """From filled files, or from a stored survey, with which the estimate is then stored."""
    home, method = Store.at(store), Method(engine, gamma_prior, seed)
    surveys, stored = find_surveys(survey, sheet, importance or {}, home)
    fits = [fit(each, method) for each in progress(surveys, "Sampling", len(surveys))]
    for each in surveys:
        flag_contradictions(each)
    result = weighting(fits, confidence)
    if stored and save:
        with home.write() as change:
            put_estimate(change, fits[0])
    return result
