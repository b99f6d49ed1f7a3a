"""Answers and the weights that follow from them, as tables and graphs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from omkg.model.rows import Row
from omkg.model.survey import Answer, Survey
from omkg.model.table import Table
from omkg.ranking.consistency import consistency
from omkg.ranking.precedence import reduced
from omkg.ranking.weights import Fit, Weights
from omkg.views.plots.digraph import Digraph


@dataclass(frozen=True, kw_only=True, repr=False)
class Weighting(Table):
    """A row per survey and criterion, with the rest of the analysis beside it."""

    # A row per expert and criterion, with the expert's own mean weight and consistency.
    experts: Table = field(repr=False)
    # A row per ordered pair of criteria: the probability that the first matters more.
    credal: Table = field(repr=False)
    diagnostics: Table = field(repr=False)
    # The credal ranking of each survey, by name.
    graphs: Mapping[str, Digraph] = field(repr=False)


def weighting(fits: Sequence[Fit], confidence: float) -> Weighting:
    group = Table.of({"survey": fit.survey.name, **row} for fit in fits for row in weight_rows(fit.weights))
    return Weighting(
        group.columns,
        group.rows,
        experts=Table.of(row for fit in fits for row in _expert_rows(fit)),
        credal=Table.of(row for fit in fits for row in _credal_rows(fit)),
        diagnostics=Table.of(map(_diagnostics_row, fits)),
        graphs={fit.survey.name: _credal_graph(fit, confidence) for fit in fits},
    )


def weight_rows(weights: Weights) -> list[Row]:
    columns = weights.criteria, weights.mean.tolist(), weights.sd.tolist(), *weights.interval.tolist()
    names = ("criterion", "mean", "sd", "low", "high")
    return [dict(zip(names, values, strict=True)) for values in zip(*columns, strict=True)]


def answer_row(survey: Survey, answer: Answer) -> Row:
    checked = consistency(answer, survey.criteria)
    return {
        "survey": survey.name,
        "expert": answer.expert,
        "importance": answer.importance,
        "consistency_ratio": checked.ratio,
        "threshold": checked.threshold,
        "acceptable": checked.acceptable,
        "contradiction": checked.contradiction or None,
    }


def _expert_rows(fit: Fit) -> list[Row]:
    return [
        {"survey": fit.survey.name, "expert": answer.expert, "criterion": criterion, "mean": mean, **about}
        for answer, means in zip(fit.survey.answers, fit.own.tolist(), strict=True)
        for about in [answer_row(fit.survey, answer)]
        for criterion, mean in zip(fit.survey.criteria, means, strict=True)
    ]


def _credal_rows(fit: Fit) -> list[Row]:
    names, chances = fit.survey.criteria, fit.weights.credal.tolist()
    return [
        {
            "survey": fit.survey.name,
            "criterion": names[one],
            "other": names[other],
            "probability": chances[one][other],
        }
        for one, other in permutations((-fit.weights.mean).argsort().tolist(), 2)
    ]


def _diagnostics_row(fit: Fit) -> Row:
    return {
        "survey": fit.survey.name,
        "experts": len(fit.survey.answers),
        "engine": fit.method.engine,
        "prior_shape": fit.method.gamma_prior[0],
        "prior_rate": fit.method.gamma_prior[1],
        "seed": fit.method.seed,
        "draws": fit.diagnostics.draws,
        "effective_draws": round(fit.diagnostics.effective_draws),
        "r_hat": fit.diagnostics.r_hat,
        "divergences": fit.diagnostics.divergences,
    }


def _credal_graph(fit: Fit, confidence: float) -> Digraph:
    nodes = tuple((row["criterion"], f"{row['mean']:.3f}") for row in weight_rows(fit.weights))
    edges = reduced(fit.weights.credal.tolist(), confidence)
    return Digraph(f"Credal ranking of the criteria of {fit.survey.name}", nodes, tuple(edges))
