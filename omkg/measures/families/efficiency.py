"""Measures that are taken while a matcher runs, not computed from its alignment."""

from dataclasses import replace

from omkg.measures.families.compliance import REPORT
from omkg.measures.family import Family
from omkg.model.measure import Measure

_SOURCE = f"{REPORT}, 3.1.2"

# A family each, because a result may come with any one of them alone.
EFFICIENCY = tuple(
    Family(measure.id, (measure,))
    for measure in (
        Measure("runtime", "Run time", "cost", "sum", "Wall time of the matcher.", _SOURCE, unit="s"),
        Measure("cpu_time", "CPU time", "cost", "sum", "CPU time of all its processes.", _SOURCE, unit="s"),
        Measure(
            "peak_memory",
            "Peak memory",
            "cost",
            "max",
            "The most memory that all its processes held at once.",
            _SOURCE,
            integer=True,
            unit="bytes",
        ),
    )
)
# What a matcher says that it used.
USAGE = tuple(
    Family(m.id, (replace(m, unknown_if=f"{m.id}_unreported", shown_with=(f"{m.id}_unreported",)),))
    for m in (
        Measure("tokens", "Tokens", "cost", "sum", "Tokens sent to and from language models.", integer=True),
        Measure("cost", "Cost", "cost", "sum", "What the run cost, in one currency for the whole campaign."),
        Measure("calls", "Calls", "cost", "sum", "Requests to a model or another service.", integer=True),
    )
)
UNREPORTED = tuple(
    Family(measure.id, (measure,))
    for measure in (
        Measure(
            used.unknown_if,
            f"{used.label} unreported",
            "neutral",
            "sum",
            f"Runs that did not report their {used.id} where others did. A total over any has no value.",
            integer=True,
        )
        for family in USAGE
        for used in family.measures
    )
)
# What quality is set against unless the user says: the first of these that a campaign has.
USUAL_COSTS = ("runtime", "cost", "tokens", "calls")
