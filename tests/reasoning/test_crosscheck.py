"""The OAEI 2018 alignments against separately computed figures. The benchmark checks all 266."""

import csv
import zipfile

import pytest

import omkg
from omkg.reasoning.hermit.worker import WORKER

MEASURES = {
    "unsatisfiable_classes": "newly_unsatisfiable",
    "min_removals": "min_removals",
    "conservativity_violations": "conservativity_violations",
}


@pytest.mark.filterwarnings("ignore::omkg.Notice")
@pytest.mark.parametrize("case", ["cmt-conference", "confof-iasted", "edas-ekaw", "mouse-human"])
def test_counts_match_with_no_java_on_the_path(case, oaei, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("JAVA_HOME", raising=False)
    if case == "cmt-conference":
        WORKER.stop()
    with (oaei / "crosschecks" / "coherence.csv").open() as table:
        rows = [row for row in csv.DictReader(table) if row["test_case"] == case]
    if case == "mouse-human":
        sides = [oaei / "tracks" / "anatomy" / case / f"{side}.rdf" for side in ("source", "target")]
        files = [oaei / "results" / "anatomy-2018" / f"{row['system']}.rdf" for row in rows]
    else:
        named = {
            path.stem.lower(): path for path in (oaei / "tracks" / "conference" / "ontologies").iterdir()
        }
        sides = [named[name] for name in case.split("-")]
        files = [oaei / "results" / "conference-2018" / f"{row['system']}-{case}.rdf" for row in rows]

    table = omkg.score(*files, source=sides[0], target=sides[1], measures=list(MEASURES))

    assert len(rows) >= 12
    assert not [name for name in table.columns if name.endswith("_bound")]
    assert table.column("inconsistent") == [row["inconsistent"] == "yes" for row in rows]
    for ours, theirs in MEASURES.items():
        assert table.column(ours) == [int(row[theirs]) if row[theirs] else None for row in rows]


@pytest.mark.filterwarnings("ignore::omkg.Notice")
def test_disos_counts_without_assertions(oaei, tmp_path):
    """The organisers publish LogMap's 0, by JFact. AML's 847 is rustdl's."""
    home = oaei / "recent" / "diso"
    with zipfile.ZipFile(home / "_DISO_OM_ontologies.zip") as archive:
        source, target = (archive.extract(f"{name}.owl", tmp_path) for name in ("brick", "smartenv"))
    files = [home / "results" / f"{system}-brick-smartenv_2026.rdf" for system in ("AML", "LogMap")]

    table = omkg.score(*files, source=source, target=target, profile="diso", measures="unsatisfiable_classes")

    assert table.column("unsatisfiable_classes") == [847, 0]
    assert not [name for name in table.columns if name.endswith("_bound")]
