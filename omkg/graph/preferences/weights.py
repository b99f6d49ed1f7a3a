"""Sets of weights in the graph."""

from collections.abc import Iterator, Mapping, Sequence

from omkg.graph.change import Change
from omkg.graph.preferences.surveys import survey_iri
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import Iri, node, now
from omkg.model.digests import digest
from omkg.model.survey import ANONYMOUS_GROUP
from omkg.model.version import VERSION
from omkg.ranking.weights import Fit, Weights

Facts = Mapping[str, object]


def describe_weight_set(iri: Iri, weights: Mapping[str, Facts], facts: Facts, classes: str = "") -> list[str]:
    """`weights` holds what is known of each criterion's weight."""
    members = [
        node(iri / name, "omkg:Weight", {"rdfs:label": name, **said}) for name, said in weights.items()
    ]
    listed = {**facts, "omkg:weight": [iri / name for name in weights]}
    return [node(iri, ", ".join(filter(None, ("omkg:WeightSet", classes))), listed), *members]


def describe_precedences(
    owner: Iri, members: Sequence[Iri], chances: Sequence[Sequence[float]]
) -> Iterator[str]:
    """Each pair in both directions, so that a query can start from either side."""
    for row, ahead in enumerate(members):
        for column, behind in enumerate(members):
            if row != column:
                iri = owner / "precedence" / f"{row + 1}-{column + 1}"
                facts = {"omkg:ahead": ahead, "omkg:behind": behind, "omkg:chance": chances[row][column]}
                yield node(owner, None, {"omkg:precedence": iri}) + node(iri, "omkg:Precedence", facts)


def put_weights(
    change: Change, iri: Iri, owner: Iri, weights: Weights, fit: Fit | None, measures: Sequence[Iri] = ()
) -> None:
    """Stated weights, or with `fit` a group's estimate, whose experts' own weights stay private."""
    members: dict[str, dict[str, object]] = {}
    columns = weights.mean.tolist(), weights.sd.tolist(), *weights.interval.tolist()
    for index, (name, mean, sd, low, high) in enumerate(zip(weights.criteria, *columns, strict=True)):
        members[name] = {"omkg:weightValue": mean, "omkg:weighs": measures[index] if measures else None}
        if fit:
            members[name] |= {"omkg:weightSd": sd, "omkg:credibleLow": low, "omkg:credibleHigh": high}
    if fit is None:
        change.put(iri, [owner], describe_weight_set(iri, members, {}))
        return
    credal = describe_precedences(iri, [iri / name for name in members], weights.credal.tolist())
    described = describe_weight_set(iri, members, _method(change, fit), "omkg:WeightEstimate")
    change.put(iri, [owner, *secrecy_of(fit)], [*described, *credal])
    change.put(iri / "own" / "weights", [iri, OPERATOR], list(_own(iri, fit)))


def secrecy_of(fit: Fit | None) -> list[Iri]:
    """The operator, as an owner of whatever would give away the answers of too small a group."""
    return [OPERATOR] if fit and len(fit.survey.answers) < ANONYMOUS_GROUP else []


def put_estimate(change: Change, fit: Fit) -> None:
    survey = survey_iri(change.base, fit.survey.name)
    iri = survey / "weights" / digest(fit.method, [answer.importance for answer in fit.survey.answers])
    put_weights(change, iri, survey, fit.weights, fit)


def _method(change: Change, fit: Fit) -> Facts:
    method, diagnostics = fit.method, fit.diagnostics
    return {
        "omkg:survey": survey_iri(change.base, fit.survey.name),
        "omkg:expertCount": len(fit.survey.answers),
        "omkg:engine": method.engine,
        "omkg:priorShape": float(method.gamma_prior[0]),
        "omkg:priorRate": float(method.gamma_prior[1]),
        "omkg:samplingSeed": method.seed,
        "omkg:drawCount": diagnostics.draws,
        "omkg:effectiveDraws": diagnostics.effective_draws,
        "omkg:rHat": diagnostics.r_hat,
        "omkg:divergences": diagnostics.divergences,
        "omkg:softwareVersion": VERSION,
        "dcterms:created": now(),
    }


def _own(group: Iri, fit: Fit) -> Iterator[str]:
    for answer, means in zip(fit.survey.answers, fit.own.tolist(), strict=True):
        members = {
            name: {"omkg:weightValue": mean} for name, mean in zip(fit.survey.criteria, means, strict=True)
        }
        facts = {
            "omkg:pseudonym": answer.expert,
            "omkg:importance": float(answer.importance),
            "dcterms:isPartOf": group,
        }
        yield from describe_weight_set(group / "own" / answer.expert, members, facts)


def put_published_weights(change: Change, campaign: Iri, weights: Mapping[str, float], citation: str) -> None:
    """As printed, unless they are far from summing to 1."""
    iri, total = campaign / "weights", sum(weights.values())
    divisor = 1 if abs(total - 1) < 0.015 else total
    members = {name: {"omkg:weightValue": min(1.0, weight / divisor)} for name, weight in weights.items()}
    described = describe_weight_set(iri, members, {"dcterms:bibliographicCitation": citation})
    change.put(iri, [campaign], [node(campaign, None, {"omkg:weightSet": iri}), *described])


def published_weights(reader: Reader, campaign: Iri) -> dict[str, float]:
    rows = reader.select(
        """SELECT * {
            $campaign omkg:weightSet ?set . ?set omkg:weight ?weight .
            ?weight rdfs:label ?name ; omkg:weightValue ?value
        } ORDER BY ?name""",
        campaign=campaign,
    )
    return {row["name"]: row["value"] for row in rows}
