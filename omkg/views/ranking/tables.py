"""A ranking as tables and a graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import permutations

from omkg.model.measure import Measure
from omkg.model.rows import Row
from omkg.model.table import Table
from omkg.ranking.precedence import reduced
from omkg.ranking.problem import DecisionProblem
from omkg.views.plots.digraph import Digraph
from omkg.views.ranking.preferences import weight_rows

_ECP = Measure("ecp", "ECP", "benefit", maximum=1)


@dataclass(frozen=True, kw_only=True, repr=False)
class Ranking(Table):
    """A row per system, best first, with the rest of the analysis beside it."""

    # A row per criterion, with the measure that it stood for.
    weights: Table = field(repr=False)
    # A row per system and criterion: the score, and what it was scaled to.
    scores: Table = field(repr=False)
    # A row per ordered pair of systems: the probability that the first is better.
    outranking: Table = field(repr=False)
    # A row per system and rank that it may have.
    ranks: Table = field(repr=False)
    # A row per criterion: the nearest weights at which the winner loses its lead. Empty if there are none.
    sensitivity: Table = field(repr=False)
    graph: Digraph = field(repr=False)
    # Why each system that is not ranked is not.
    left_out: Mapping[str, str] = field(repr=False)
    # What a reader of the ranking should be told.
    notes: tuple[str, ...] = field(repr=False)


def ranking(
    problem: DecisionProblem, title: str, left_out: Mapping[str, str], notes: Sequence[str], confidence: float
) -> Ranking:
    rows = tuple(_standing(problem, index) for index in problem.order)
    columns = tuple(name for name in rows[0] if any(row[name] is not None for row in rows))
    names, chances = problem.systems, problem.outcome.outranking.tolist()
    in_order = [[chances[one][other] for other in problem.order] for one in problem.order]
    nodes = tuple((row["system"], f"ECP {row['ecp']:.3f}") for row in rows)
    return Ranking(
        columns,
        tuple({name: row[name] for name in columns} for row in rows),
        {"ecp": _ECP},
        keys=("system",),
        weights=Table.of(
            {"criterion": row["criterion"], "measure": measure.id, "direction": measure.direction, **row}
            for row, measure in zip(weight_rows(problem.weights), problem.measures, strict=True)
        ),
        scores=Table.of(
            {
                "system": names[index],
                "measure": m.id,
                "value": problem.scores[names[index]][m.id],
                "scaled": scaled,
            }
            for index in problem.order
            for m, scaled in zip(problem.measures, problem.scaled[index].tolist(), strict=True)
        ),
        outranking=Table.of(
            (
                {"system": names[one], "other": names[other], "probability": chances[one][other]}
                for one, other in permutations(problem.order, 2)
            ),
            ("system", "other", "probability"),
        ),
        ranks=Table.of(
            {"system": names[index], "rank": rank, "probability": chance}
            for index in problem.order
            for rank, chance in enumerate(problem.outcome.ranks[index].tolist(), 1)
            if chance
        ),
        sensitivity=_sensitivity(problem),
        graph=Digraph(f"Outranking of {title}", nodes, tuple(reduced(in_order, confidence))),
        left_out=left_out,
        notes=tuple(notes),
    )


def _standing(problem: DecisionProblem, index: int) -> Row:
    outcome, random = problem.outcome, problem.is_random
    return {
        "rank": problem.ranks[index],
        "system": problem.systems[index],
        "ecp": float(outcome.ecp[index]),
        "low": float(outcome.low[index]) if random else None,
        "high": float(outcome.high[index]) if random else None,
        "p_first": float(outcome.ranks[index, 0]) if random else None,
        "f1": problem.f1[index],
        "f1_rank": problem.f1_ranks[index],
        "expert_f": problem.expert_f[index],
    }


def _sensitivity(problem: DecisionProblem) -> Table:
    columns = ("winner", "challenger", "shift", "criterion", "weight", "changed")
    if (upset := problem.upset) is None:
        return Table(columns, ())
    about = problem.systems[problem.order[0]], problem.systems[upset.rival], upset.shift
    changes = zip(
        problem.weights.criteria, problem.weights.mean.tolist(), upset.weights.tolist(), strict=True
    )
    return Table.of(dict(zip(columns, (*about, *change), strict=True)) for change in changes)
