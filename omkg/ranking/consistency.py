"""How well the two halves of a best-worst answer agree."""

from dataclasses import dataclass

from omkg.model.survey import Answer

# Liang, Brunelli and Rezaei (2020), Omega 96:102175, Table 3: the highest acceptable ratio,
# by how much the best is preferred to the worst, for three to nine criteria.
THRESHOLDS = {
    3: (0.1667, 0.1667, 0.1667, 0.1667, 0.1667, 0.1667, 0.1667),
    4: (0.1121, 0.1529, 0.1898, 0.2206, 0.2527, 0.2577, 0.2683),
    5: (0.1354, 0.1994, 0.2306, 0.2546, 0.2716, 0.2844, 0.2960),
    6: (0.1330, 0.1990, 0.2643, 0.3044, 0.3144, 0.3221, 0.3262),
    7: (0.1294, 0.2457, 0.2819, 0.3029, 0.3144, 0.3251, 0.3403),
    8: (0.1309, 0.2521, 0.2958, 0.3154, 0.3408, 0.3620, 0.3657),
    9: (0.1359, 0.2681, 0.3062, 0.3337, 0.3517, 0.3620, 0.3662),
}


@dataclass(frozen=True)
class Consistency:
    """The input-based consistency ratio: 0 for an answer whose comparisons all agree."""

    ratio: float
    # None beyond nine criteria, for which none is published.
    threshold: float | None
    # Why the answer cannot be right as it stands, or nothing.
    contradiction: str = ""

    @property
    def acceptable(self) -> bool | None:
        if self.contradiction:
            return False
        return None if self.threshold is None else self.ratio <= self.threshold


def consistency(answer: Answer, criteria: tuple[str, ...]) -> Consistency:
    pairs = list(zip(answer.best_to_other, answer.other_to_worst, strict=True))
    bests = [pairs[criteria.index(answer.best)]] if answer.best else pairs
    worsts = [pairs[criteria.index(answer.worst)]] if answer.worst else pairs
    # Several criteria may share a 1; the other half of the answer then decides.
    best = min(bests, key=lambda pair: (pair[0], -pair[1]))
    worst = min(worsts, key=lambda pair: (pair[1], -pair[0]))
    spread = max(worst[0], best[1])
    error = max(abs(above * below - spread) for above, below in pairs)
    ratio = error / (spread * spread - spread) if spread > 1 else 0.0

    contradiction = ""
    if best[0] > 1 or worst[1] > 1:
        contradiction = f"no criterion is marked with 1 as the {'best' if best[0] > 1 else 'worst'}"
    elif (1, 1) in pairs and set(pairs) != {(1, 1)}:
        contradiction = f"{criteria[pairs.index((1, 1))]} is both best and worst"
    elif not {below for above, below in bests if above == 1} & {
        above for above, below in worsts if below == 1
    }:
        contradiction = f"best against worst is {worst[0]} in one half and {best[1]} in the other"
    return Consistency(ratio, _threshold(spread, len(pairs)), contradiction)


def _threshold(spread: int, criteria: int) -> float | None:
    if spread < 3 or criteria < 3:
        return 0.0
    return THRESHOLDS[spread][criteria - 3] if criteria <= 9 else None
