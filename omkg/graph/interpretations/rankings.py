"""Rankings in the graph."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from omkg.graph.change import Change
from omkg.graph.preferences.weights import Facts, describe_precedences, put_weights, secrecy_of
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, node, now
from omkg.graph.vocabulary.measures import put_measure
from omkg.model.version import VERSION
from omkg.ranking.problem import DecisionProblem
from omkg.ranking.weights import Fit

_SYSTEMS = """SELECT ?name ?system {
    { SELECT DISTINCT ?system { ?run omkg:belongsTo $campaign ; omkg:system ?system } }
    ?system rdfs:label ?name
} ORDER BY ?name"""


@dataclass(frozen=True)
class Evidence:
    """What a ranking rests on."""

    campaign: Iri
    datasets: Sequence[Iri]
    # By name: every system that was considered, and the observations of those that are ranked.
    systems: Mapping[str, Iri]
    observations: Mapping[str, Sequence[Iri]]


def campaign_systems(reader: Reader, campaign: Iri) -> dict[str, Iri]:
    return {row["name"]: row["system"] for row in reader.select(_SYSTEMS, campaign=campaign)}


def put_ranking(
    change: Change,
    iri: Iri,
    problem: DecisionProblem,
    evidence: Evidence,
    fit: Fit | None,
    facts: Facts,
    *owners: Iri,
) -> None:
    """It belongs to every result that it used: it goes when one does, and is private while one is."""
    systems, used = [evidence.systems[name] for name in problem.systems], evidence.observations
    left_out = [iri for name, iri in evidence.systems.items() if name not in used]
    graphs = {Iri(observation.rpartition("/")[0]) for listed in used.values() for observation in listed}
    described = {
        **facts,
        "omkg:rankingOf": evidence.campaign,
        "omkg:weightSet": iri / "weights",
        "omkg:aggregatedBy": problem.aggregation,
        "omkg:uncertainScores": problem.uncertain,
        "omkg:samplingSeed": problem.seed if problem.is_random else None,
        "omkg:standing": [iri / "standing" / name for name in problem.systems],
        "omkg:leftOut": left_out,
        "omkg:challenger": problem.upset and systems[problem.upset.rival],
        "omkg:weightShift": problem.upset and min(1.0, problem.upset.shift),
        "omkg:softwareVersion": VERSION,
        "dcterms:created": now(),
    }
    statements = [
        node(iri, "omkg:Ranking, omkg:Interpretation", described),
        *_standings(iri, problem, systems, used),
    ]
    change.remove(iri)
    change.put(iri, [evidence.campaign, *owners, *secrecy_of(fit), *left_out, *sorted(graphs)], statements)
    pairs = describe_precedences(iri, systems, problem.outcome.outranking.tolist())
    change.put(iri / "outranking", [iri], pairs, standalone=True)
    measures = [put_measure(change, measure) for measure in problem.measures]
    put_weights(change, iri / "weights", iri, problem.weights, fit, measures)


def _standings(
    ranking: Iri, problem: DecisionProblem, systems: list[Iri], used: Mapping[str, Sequence[Iri]]
) -> Iterator[str]:
    outcome = problem.outcome
    for index, name in enumerate(problem.systems):
        iri = ranking / "standing" / name
        chances = {rank: chance for rank, chance in enumerate(outcome.ranks[index].tolist(), 1) if chance}
        facts = {
            "omkg:rankedSystem": systems[index],
            "omkg:ecp": float(outcome.ecp[index]),
            "omkg:credibleLow": float(outcome.low[index]) if problem.is_random else None,
            "omkg:credibleHigh": float(outcome.high[index]) if problem.is_random else None,
            "omkg:ecpRank": problem.ranks[index],
            "omkg:f1Rank": problem.f1_ranks[index],
            "omkg:expertF": problem.expert_f[index],
            "omkg:placing": [iri / rank for rank in chances],
            "prov:wasDerivedFrom": list(used[name]),
        }
        yield node(iri, "omkg:Standing", facts)
        for rank, chance in chances.items():
            yield node(iri / rank, "omkg:Placing", {"omkg:position": rank, "omkg:chance": chance})
