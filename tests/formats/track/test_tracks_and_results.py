import shutil
import zipfile

import pytest
from support import pairs, write

from omkg.formats.folders import opened
from omkg.formats.track.naming import Naming
from omkg.formats.track.results import open_results
from omkg.formats.track.tracks import read_track
from omkg.model.errors import FormatError
from omkg.model.notices import Notice
from omkg.model.track import TestCase, Track


def track_at(path):
    with opened(path) as folder:
        return read_track(folder)


def placed(path, *cases):
    with open_results(path, Track("track", tuple(map(TestCase, cases))), Naming()) as submissions:
        return submissions


@pytest.mark.parametrize(
    ("name", "count", "case", "files"),
    [
        ("anatomy/mouse-human", 1, "mouse-human", "source.rdf target.rdf reference.rdf"),
        ("benchmark", 13, "206", "101/onto.rdf 206/onto.rdf 206/refalign.rdf"),
        ("bio-ml", 1, "omim-ordo", "full.tsv train.tsv"),
        ("complex", 3, "gbo-gmo", "source.rdf target.rdf reference.rdf"),
        ("conference", 21, "cmt-confOf", "cmt.owl confOf.owl cmt-confOf.rdf"),
        ("doremus", 1, "9-heterogeneities", "PP-1.owl BnF-1.owl refalign.rdf"),
        ("knowledgegraph", 1, "memory-alpha-stexpanded", "reference.rdf"),
        ("largebio", 2, "fma-nci-small", "source.rdf reference.rdf"),
        ("multifarm", 6, "cmt-conference-fr-ar", "cmt-fr.owl conference-ar.owl cmt-conference-fr-ar.rdf"),
    ],
)
def test_published_layouts(oaei, name, count, case, files):
    cases = {each.name: each for each in track_at(oaei / "tracks" / name).cases}
    assert len(cases) == count
    for document, ending in zip(cases[case].documents().values(), files.split(), strict=True):
        assert str(document.path).endswith(ending)


def test_a_zipped_track_with_ontologies_under_their_own_names(tmp_path):
    write(tmp_path / "wrap/anatomy/reference.rdf", pairs("a=x b=y"))
    write(tmp_path / "wrap/anatomy/human.owl", "<http://t#x> a <http://t#y> .")
    write(tmp_path / "wrap/anatomy/mouse.owl", "<http://s#a> a <http://s#b> .")
    (case,) = track_at(shutil.make_archive(tmp_path / "track", "zip", tmp_path / "wrap")).cases
    assert (case.source.path.name, case.target.path.name) == ("mouse.owl", "human.owl")


def test_the_2017_archives(oaei):
    anatomy = placed(oaei / "results/oaei2017-anatomy-alignments.zip", "mouse-human")
    assert len(anatomy) == 12
    assert "YAM-BIO" in {submission.system for submission in anatomy}
    cases = [case.name for case in track_at(oaei / "tracks/conference").cases]
    conference = placed(oaei / "results/conference2017-results.zip", *cases)
    assert sum(submission.system == "ONTMAT" for submission in conference) == 20
    assert len(conference) == 9 * 21 + 20


@pytest.mark.parametrize(
    "path",
    [
        "My Tool-a-b.rdf",
        "My Tool_A_B_2018.tsv.gz",
        "a-b/My Tool.rdf",
        "a-b/My Tool-a-b.rdf",
        "My Tool/a-b.sssom.tsv",
        "My Tool/a-b/match.result.tsv",
        "track_v1/a-b/My%20Tool/systemAlignment.rdf",
        "My Tool-track-a-b.rdf",
    ],
)
def test_result_layouts(tmp_path, path):
    for name in (path, "README.txt", ".DS_Store", "aggregated/x-a-b.csv"):
        write(tmp_path / "results" / name, "")
    assert [(s.system, s.test) for s in placed(tmp_path / "results", "a-b", "a-c", "b")] == [
        ("My Tool", "a-b")
    ]


def test_melt_times(tmp_path):
    write(tmp_path / "t_v1/a/One/systemAlignment.rdf", "")
    write(
        tmp_path / "t_v1/a/One/performance.csv",
        "Type,Precision (P),Time\nALL,0.5,2500000000\nCLASSES,0.5,-\n",
    )
    write(tmp_path / "a/Two.rdf", "")
    write(tmp_path / "a/Two_log.txt", "…\nMELT: Matcher finished within 12 seconds\n")
    assert {s.system: s.recorded for s in placed(tmp_path, "a", "b")} == {
        "One": {"runtime": 2.5},
        "Two": {"runtime": 12},
    }


def test_files_for_other_cases_are_named_and_left_out(tmp_path):
    for name in ("X-small.rdf", "X-whole.rdf", "Y.rdf"):
        write(tmp_path / name, "")
    with pytest.warns(Notice, match="1 file for no case.*X-whole"):
        assert [submission.system for submission in placed(tmp_path, "small")] == ["X", "Y"]


def test_refusals(tmp_path):
    for name in ("X-a.rdf", "a/X.rdf"):
        write(tmp_path / name, "")
    with pytest.raises(FormatError, match="are both from X for a"):
        placed(tmp_path, "a", "b")
    with pytest.raises(FormatError, match="no alignment here is named for a case"):
        placed(tmp_path, "c", "d")
    with pytest.raises(FormatError, match="no test case found"):
        track_at(tmp_path)
    with pytest.raises(FormatError, match="whole zip archive"):
        track_at(tmp_path / "X-a.rdf")


def test_an_archive_cannot_write_outside_its_folder(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("../escaped.rdf", "x")
        archive.writestr(str(tmp_path / "absolute.rdf"), "x")
    with opened(tmp_path / "a.zip") as folder:
        assert len(list(folder.path.rglob("*.rdf"))) == 2
        assert not (folder.path.parent / "escaped.rdf").exists()
    assert not (tmp_path / "absolute.rdf").exists()
