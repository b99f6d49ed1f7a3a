"""Comparisons of systems in the graph, as interpretations of the runs that they rest on."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from omkg.graph.alignments.cells import alignment_iri
from omkg.graph.campaigns.runs import StoredRun
from omkg.graph.change import Change
from omkg.graph.terms import Iri, node, now
from omkg.graph.vocabulary.measures import put_measure
from omkg.model.measure import Measure
from omkg.model.rows import Row
from omkg.model.version import VERSION

# The property for each column of the tables that `compare` gives.
_PAIR = {
    "a_value": "omkg:valueOfA",
    "b_value": "omkg:valueOfB",
    "change": "omkg:changeFromAToB",
    "low": "omkg:bootstrapLow",
    "high": "omkg:bootstrapHigh",
    "method": "omkg:significanceTest",
    "a_wins": "omkg:winsOfA",
    "b_wins": "omkg:winsOfB",
    "p": "omkg:pValue",
    "p_adjusted": "omkg:adjustedPValue",
    "b_better": "omkg:probabilityBBetter",
}
_CHANGES = {"gained": "omkg:cellsGained", "lost": "omkg:cellsLost"}
_STANDING = {
    "value": "omkg:comparedValue",
    "low": "omkg:bootstrapLow",
    "high": "omkg:bootstrapHigh",
    "mean_rank": "omkg:friedmanRank",
}
_OMNIBUS = {"friedman_p": "omkg:pValue", "critical_difference": "omkg:criticalDifference"}


@dataclass(frozen=True)
class StoredComparison:
    measure: Measure
    # Each system's runs, under the name that the rows give it.
    runs: Mapping[str, Sequence[StoredRun]]
    # Either pairs, with `a` and `b`, or standings, with `system`.
    rows: Sequence[Row]
    correction: str
    alpha: float
    # Whether its tests counted cells, and not only scores.
    from_cells: bool
    # The data sets that the scores were read from.
    datasets: Sequence[Iri]


def put_comparison(change: Change, iri: Iri, comparison: StoredComparison, digests: Sequence[str]) -> None:
    """It goes when any of its runs does. What was counted from cells is as private as they are."""
    runs = [run for listed in comparison.runs.values() for run in listed]
    campaigns, systems, tests = (
        sorted({getattr(run, role) for run in runs}) for role in ("campaign", "system", "test")
    )
    cells = [alignment_iri(run.iri) for run in runs]
    findings = {iri / number: row for number, row in enumerate(comparison.rows, 1)}
    names = list(comparison.runs)
    facts = {
        "rdfs:label": f"{comparison.measure.label} of "
        + (" and ".join(names) if len(names) == 2 else f"{len(names)} systems"),
        "omkg:comparedCampaign": campaigns,
        "omkg:comparedOn": tests,
        "omkg:comparedMeasure": put_measure(change, comparison.measure),
        "omkg:pValueCorrection": comparison.correction,
        "omkg:significanceLevel": float(comparison.alpha),
        "omkg:finding": list(findings),
        "omkg:comparedRun": [run.iri for run in runs],
        "prov:wasDerivedFrom": list(comparison.datasets),
        "omkg:inputDigest": list(digests),
        "prov:generatedAtTime": now(),
        "omkg:softwareVersion": VERSION,
    } | _facts(comparison.rows[0], _OMNIBUS)
    change.remove(iri)
    change.put(
        iri,
        [*campaigns, *systems, *(run.iri for run in runs), *(cells if comparison.from_cells else ())],
        [node(iri, "omkg:SystemComparison, omkg:Interpretation", facts), *_findings(comparison, findings)],
    )
    if counted := [node(at, None, _facts(row, _CHANGES)) for at, row in findings.items() if "gained" in row]:
        change.put(iri / "changes", [iri, *cells], counted)


def _findings(comparison: StoredComparison, findings: Mapping[Iri, Row]) -> Iterator[str]:
    for iri, row in findings.items():
        if "system" in row:
            system = comparison.runs[row["system"]][0].system
            yield node(iri, "omkg:RankFinding", {"omkg:comparedSystem": system} | _facts(row, _STANDING))
            continue
        a, b = (comparison.runs[row[side]] for side in "ab")
        facts = {
            "omkg:systemA": a[0].system,
            "omkg:systemB": b[0].system,
            "omkg:campaignOfA": a[0].campaign,
            "omkg:campaignOfB": b[0].campaign,
            "omkg:comparedOn": {run.test for run in (*a, *b) if run.test_name == row.get("test")},
            "omkg:significantlyBetter": row["winner"] and ("a" if row["winner"] == row["a"] else "b"),
        }
        yield node(iri, "omkg:PairFinding", facts | _facts(row, _PAIR))


def _facts(row: Row, properties: Mapping[str, str]) -> dict[str, object]:
    return {name: row.get(column) for column, name in properties.items()}
