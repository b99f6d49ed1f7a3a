"""The weights that a group of experts gives to some criteria."""

from collections.abc import Mapping
from pathlib import Path

from omkg.graph.preferences.surveys import read_survey
from omkg.graph.preferences.weights import put_estimate
from omkg.model.location import StoreLike
from omkg.model.notices import progress
from omkg.model.weights import Engine, Method
from omkg.ranking.weights import fit
from omkg.store.store import Store
from omkg.views.ranking.preferences import Weighting, weighting
from omkg.workflows.ranking.surveys import find_surveys, flag_contradictions


def weights(
    *survey: str | Path,
    sheet: str | None = None,
    engine: Engine = "numpy",
    gamma_prior: tuple[float, float] = Method.gamma_prior,
    seed: int = Method.seed,
    importance: Mapping[str, float] | None = None,
    confidence: float = 0.5,
    save: bool = True,
    store: StoreLike = None,
) -> Weighting:
    """Estimate the weights of criteria from filled files, or from a stored survey, which then keeps the estimate.

    >>> _ = Path("panel.csv").write_text("criterion,best_to_other,other_to_worst\\nP,1,5\\nR,5,1")
    >>> first, second = omkg.weights("panel.csv")["mean"]
    >>> first > second
    True
    """
    home, method = Store.at(store), Method(engine, gamma_prior, seed)
    surveys, told, stored = find_surveys(survey, sheet, importance or {}, home)
    fits = [fit(each.with_importance(told), method) for each in progress(surveys, "Sampling", len(surveys))]
    for each in surveys:
        flag_contradictions(each)
    result = weighting(fits, confidence)
    if stored and save and home.can_keep("the estimate"):
        with home.write() as change:
            # An answer that came meanwhile has made it out of date.
            if read_survey(change.reader, surveys[0].name) == surveys[0]:
                put_estimate(change, fits[0])
    return result
