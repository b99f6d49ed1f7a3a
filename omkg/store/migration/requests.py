"""The requests behind format 1's rankings and comparisons, as far as their results tell."""

from collections.abc import Sequence
from dataclasses import asdict, replace

from omkg.formats.config.task_profiles import task_profiles
from omkg.graph.campaigns import read_campaign
from omkg.graph.campaigns.runs import read_runs
from omkg.graph.change import Change
from omkg.graph.interpretations.requests import put_request, request_iri
from omkg.graph.preferences.surveys import read_survey
from omkg.graph.preferences.weights import published_weights
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.vocabulary.measures import measure_at
from omkg.model.names import assignments
from omkg.model.rows import Row

_WEIGHTS = """SELECT * {
    $set omkg:weight ?weight . ?weight rdfs:label ?name ; omkg:weightValue ?value ; omkg:weighs ?measure
} ORDER BY ?name"""
_IMPORTANCE = "SELECT * { ?own dcterms:isPartOf $set ; omkg:pseudonym ?expert ; omkg:importance ?importance }"
_PAIRS = """SELECT * {
    $comparison omkg:finding ?finding .
    ?finding omkg:systemA/rdfs:label ?a ; omkg:systemB/rdfs:label ?b ; omkg:campaignOfA ?old ; omkg:campaignOfB ?new .
    OPTIONAL { ?finding omkg:significanceTest ?method }
    BIND (EXISTS { ?finding omkg:comparedOn ?test } AS ?by_test)
} ORDER BY STRLEN(STR(?finding)) ?finding"""
_RANKED = "SELECT ?name { $comparison omkg:finding/omkg:comparedSystem/rdfs:label ?name } ORDER BY ?name"


def recover_requests(change: Change) -> None:
    reader = change.reader
    for kind, name, recover in (
        ("ranking", "omkg:Ranking", _ranking),
        ("comparison", "omkg:SystemComparison", _comparison),
    ):
        for iri in reader.instances(name):
            if (
                iri.startswith(change.base / "campaign" + "/")
                and reader.has(iri)
                and not reader.has(request_iri(iri))
            ):
                options, (campaign, *others) = recover(reader, iri)
                put_request(change, campaign, kind, options, others, result=iri)


def _ranking(reader: Reader, iri: Iri) -> tuple[dict[str, object], list[Iri]]:
    from omkg.views.cube.summary import read_summary
    from omkg.views.ranking.criteria import measure_for
    from omkg.views.ranking.systems import RankingRequest

    campaign, weights = reader.value(iri, "omkg:rankingOf"), reader.value(iri, "omkg:weightSet")
    name, used = reader.value(campaign, "rdfs:label"), reader.select(_WEIGHTS, set=weights)
    summary, measures = (
        read_summary(reader, name),
        {row["name"]: measure_at(reader, row["measure"]) for row in used},
    )
    request = RankingRequest(
        name,
        seed=reader.value(iri, "omkg:samplingSeed") or 0,
        aggregation=reader.value(iri, "omkg:aggregatedBy"),
        uncertain=bool(reader.value(iri, "omkg:uncertainScores")),
        where=sorted(reader.values(iri, "omkg:restrictedTo")),
        average="mean" if reader.value(iri, "omkg:averagedBy") == "mean" else RankingRequest.average,
        criteria={key: each.id for key, each in measures.items() if measure_for(summary, key) != each},
    )
    source = reader.value(iri, "rdfs:label").removeprefix(f"{name} by ")
    task = next(
        (each for each in task_profiles() if each.iri in reader.values(iri, "prov:wasDerivedFrom")), None
    )
    offered: Sequence[str]
    if survey := reader.value(weights, "omkg:survey"):
        answered = read_survey(reader, reader.value(survey, "rdfs:label"))
        stated = {answer.expert: answer.importance for answer in answered.answers}
        counted = {row["expert"]: row["importance"] for row in reader.select(_IMPORTANCE, set=weights)}
        request, offered = (
            replace(
                request,
                survey=answered.name,
                engine=reader.value(weights, "omkg:engine"),
                gamma_prior=(
                    reader.value(weights, "omkg:priorShape"),
                    reader.value(weights, "omkg:priorRate"),
                ),
                seed=reader.value(weights, "omkg:samplingSeed"),
                importance={
                    expert: value for expert, value in counted.items() if stated.get(expert) != value
                },
            ),
            answered.criteria,
        )
    elif task:
        request, offered = (
            replace(request, task=task.name),
            [need for need in task.needs if need != "automatic"],
        )
    elif source == "its published weights":
        offered = list(published_weights(reader, campaign))
    else:
        request = replace(request, weights=_stated(source) or {row["name"]: row["value"] for row in used})
        offered = list(request.weights or ())
    request = replace(request, without=[each for each in offered if each not in measures])
    return asdict(request), [campaign, survey] if survey else [campaign]


def _stated(label: str) -> dict[str, float] | None:
    """The weights in a label such as precision=2,recall=1."""
    try:
        return {name: float(value) for name, value in assignments(label.split(","), free_names=True).items()}
    except ValueError:
        return None


def _comparison(reader: Reader, iri: Iri) -> tuple[dict[str, object], list[Iri]]:
    from omkg.store.derived.comparisons import ComparisonRequest

    pairs = reader.select(_PAIRS, comparison=iri)
    campaigns = (
        list(dict.fromkeys([pairs[0]["old"], pairs[0]["new"]]))
        if pairs
        else reader.values(iri, "omkg:comparedCampaign")
    )
    first, *later = (read_campaign(reader, reader.value(each, "rdfs:label")) for each in campaigns)
    tests = sorted({reader.value(test, "rdfs:label") for test in reader.values(iri, "omkg:comparedOn")})
    named = _systems(pairs, bool(later)) if pairs else reader.select(_RANKED, comparison=iri)["name"]
    everyone = len(named) > 2 and set(named) == {run.system_name for run in read_runs(reader, first)}
    by_test = bool(pairs and pairs[0]["by_test"])
    method = pairs[0]["method"] if pairs else None
    usual = "wilcoxon" if len(tests) > 1 and not by_test else "mid-p"
    correction = reader.value(iri, "omkg:pValueCorrection")
    request = ComparisonRequest(
        first.name,
        later[0].name if later else None,
        [] if everyone else named,
        [measure_at(reader, reader.value(iri, "omkg:comparedMeasure")).id],
        [] if set(tests) == first.tests.keys() else tests,
        "ranks" if not pairs else "tests" if by_test else "pairs",
        None if method == usual else method,
        "holm" if not pairs or method == "nemenyi" else correction,
        reader.value(iri, "omkg:significanceLevel"),
    )
    return asdict(request), campaigns


def _systems(pairs: Sequence[Row], between_campaigns: bool) -> list[str]:
    """The systems that were named to get these pairs."""
    distinct = list(dict.fromkeys((row["a"], row["b"]) for row in pairs))
    if len(distinct) == 1:
        return list(distinct[0])
    if between_campaigns:
        return []
    if len({a for a, _ in distinct}) == 1:
        return [distinct[0][0]]
    return list(dict.fromkeys(name for pair in distinct for name in pair))
