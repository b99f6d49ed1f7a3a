"""Precision and recall estimated from a sample that someone has judged.

The seed gives every possible cell a place in one random order. An alignment's sample is the first few
cells of each confidence band in that order. So systems share most of their samples, a sheet need not
say who found a cell, and the sample of any alignment can be recognised again from the seed alone.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable
from hashlib import blake2b
from itertools import takewhile
from typing import NamedTuple

from omkg.measures.comparison import Comparison
from omkg.measures.families.compliance import count
from omkg.measures.families.shares import share
from omkg.measures.family import Family
from omkg.model.alignment import Cell, Cells, turn
from omkg.model.measure import Measure, Scores
from omkg.model.sample import Sample

BANDS = (0.5, 0.75, 0.9)
LEAST_PER_BAND = 2
# The normal distribution's 97.5% point.
_Z = 1.959963984540054


class Estimate(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float


def place(seed: int, words: Iterable[str]) -> bytes:
    return blake2b("\n".join((str(seed), *words)).encode(), digest_size=8).digest()


def cell_place(seed: int, cell: Cell) -> bytes:
    return place(seed, min(cell, turn(cell)))


def strata(cells: Cells, seed: int) -> list[list[Cell]]:
    bands: dict[int, list[Cell]] = {}
    for cell in sorted(cells, key=lambda cell: cell_place(seed, cell)):
        bands.setdefault(bisect_right(BANDS, cells[cell]), []).append(cell)
    return list(bands.values())


def draw(cells: Cells, size: int, seed: int) -> list[Cell]:
    """`size` cells, shared among the bands in proportion, but at least two from each."""
    bands = strata(cells, seed)
    taken = [min(LEAST_PER_BAND, len(band)) for band in bands]
    for _ in range(min(size, len(cells)) - sum(taken)):
        taken[min(range(len(bands)), key=lambda band: taken[band] / len(bands[band]))] += 1
    return [cell for band, number in zip(bands, taken, strict=True) for cell in band[:number]]


def wilson(value: float, size: float) -> Estimate:
    """Wilson's score interval, which stays honest near 0 and 1. An infinite size is a census."""
    spread = _Z**2 / size
    centre, margin = value + spread / 2, math.sqrt(spread * value * (1 - value) + spread**2 / 4)
    low, high = ((centre + sign * margin) / (1 + spread) for sign in (-1, 1))
    return Estimate(value, max(0.0, min(value, low)), min(1.0, max(value, high)))


def estimate_precision(cells: Cells, sample: Sample) -> tuple[Estimate, int] | None:
    """The estimate and the number of verdicts behind it. None if some band has no verdict."""
    verdicts = {turn(cell): verdict for cell, verdict in sample.verdicts.items()} | dict(sample.verdicts)
    right = variance = 0.0
    used = 0
    for band in strata(cells, sample.seed):
        drawn = (verdicts[cell] for cell in takewhile(verdicts.__contains__, band))
        judged = [verdict for verdict in drawn if verdict is not None]
        if not judged:
            return None
        right += len(band) * sum(judged) / len(judged)
        variance += (len(band) / len(cells)) ** 2 * (1 / len(judged) - 1 / len(band))
        used += len(judged)
    # Kish's effective size, with the correction for a finite population.
    size = len(cells) or 1
    value, low, high = wilson(right / size, 1 / variance if variance else math.inf)
    # Out to whole cells, or a small alignment's last unjudged cell could never be wrong.
    low, high = math.floor(round(low * size, 9)) / size, math.ceil(round(high * size, 9)) / size
    return Estimate(value, low, high), used


def _totals(name: str, estimate: Estimate, size: int) -> dict[str, float]:
    return {name + end: value * size for end, value in zip(("", "_low", "_high"), estimate, strict=True)}


def _precision(comparison: Comparison) -> Scores | None:
    sample, cells = comparison.task.sample, comparison.proposed
    assert sample
    if not (result := estimate_precision(cells, sample)):
        comparison.note(
            f"no estimate of precision: {sample.name} judges no drawn cell in one of the confidence bands"
        )
        return None
    counts = {"sample_population": len(cells), "sample_judged": result[1]}
    return Scores(counts | _totals("sample_right", result[0], len(cells)))


def _recall(comparison: Comparison) -> Scores | None:
    task = comparison.task
    assert task.sample
    true = task.sample.true_cells.get(task.name)
    if not true:
        if task.sample.true_cells:
            comparison.note(
                f"no estimate of recall: {task.sample.name} has no target found for this test case"
            )
        return None
    found = sum(
        task.key(cell) in comparison.proposed or task.key(turn(cell)) in comparison.proposed for cell in true
    )
    # The cells of one entity were drawn together, so they count as one draw.
    estimate = wilson(found / len(true), len({cell[0] for cell in true}))
    return Scores({"sample_true": len(true)} | _totals("sample_found", estimate, len(true)))


def _estimated(name: str, part: str, whole: str, definition: str) -> tuple[Measure, ...]:
    source, measure_id = "After van Hage, Isaac and Aleksovski 2007", f"sample_{name}"
    ends = {"_low": "lower", "_high": "upper"}
    limits = tuple(measure_id + end for end in ends)
    return (
        share(measure_id, f"Estimated {name}", part, whole, definition, source, shown_with=limits),
        *(
            share(
                measure_id + end,
                f"Estimated {name}, {word} limit",
                part + end,
                whole,
                f"The {word} end of its 95% Wilson interval.",
                source,
            )
            for end, word in ends.items()
        ),
        *(
            Measure(
                part + end,
                f"Estimated {name} as cells{word}",
                "benefit",
                "sum",
                f"{measure_id}{end} × {whole}",
            )
            for end, word in (("", ""), ("_low", ", lower limit"), ("_high", ", upper limit"))
        ),
    )


SAMPLED = (
    Family(
        "sample_precision",
        (
            *_estimated(
                "precision", "sample_right", "sample_population", "Σ W_h p_h over the confidence bands h."
            ),
            count(
                "sample_population", "Cells sampled from", "neutral", "The cells that the estimate speaks of."
            ),
            count("sample_judged", "Cells judged", "neutral", "The verdicts behind the estimate."),
        ),
        _precision,
        needs=("sample",),
    ),
    Family(
        "sample_recall",
        (
            *_estimated(
                "recall", "sample_found", "sample_true", "The share of the sampled true cells that A has."
            ),
            count("sample_true", "True cells sampled", "neutral", "True cells of the drawn source entities."),
        ),
        _recall,
        needs=("sample",),
    ),
)
