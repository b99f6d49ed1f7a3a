"""Declaring measures that are one total divided by another."""

from collections.abc import Mapping, Set

from omkg.model.measure import Direction, Measure, Ratio


def share(
    measure_id: str,
    label: str,
    part: str,
    whole: str | Mapping[str, float],
    definition: str,
    source: str,
    *,
    direction: Direction = "benefit",
    shown_with: tuple[str, ...] = (),
) -> Measure:
    ratio = Ratio({part: 1}, {whole: 1} if isinstance(whole, str) else whole)
    return Measure(measure_id, label, direction, ratio, definition, source, maximum=1, shown_with=shown_with)


def classical(
    prefix: str, label: str, meanings: tuple[str, str, str], source: str, whole: bool = True
) -> tuple[Measure, ...]:
    """Precision, recall and F1 over a family's own true positives, false positives and false negatives."""
    tp, fp, fn = (f"{prefix}_{name}" for name in ("tp", "fp", "fn"))
    parts: tuple[tuple[str, str, Direction], ...] = (
        (tp, "true positives", "benefit"),
        (fp, "false positives", "cost"),
        (fn, "false negatives", "cost"),
    )
    return (
        share(
            f"{prefix}_precision", f"{label} precision", tp, {tp: 1, fp: 1}, f"{tp} / ({tp} + {fp})", source
        ),
        share(f"{prefix}_recall", f"{label} recall", tp, {tp: 1, fn: 1}, f"{tp} / ({tp} + {fn})", source),
        share(
            f"{prefix}_f1",
            f"{label} F1",
            tp,
            {tp: 1, fp: 0.5, fn: 0.5},
            "The harmonic mean of the two.",
            source,
        ),
        *(
            Measure(part, f"{label} {name}", direction, "sum", meaning, source, integer=whole)
            for (part, name, direction), meaning in zip(parts, meanings, strict=True)
        ),
    )


def confusion(prefix: str, found: Set[object], expected: Set[object]) -> dict[str, float]:
    tp = len(found & expected)
    return {f"{prefix}_tp": tp, f"{prefix}_fp": len(found) - tp, f"{prefix}_fn": len(expected) - tp}
