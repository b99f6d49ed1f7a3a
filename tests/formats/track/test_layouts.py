"""Results and tracks in layouts of their own. All data is made up."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import pairs, small_track, write

import omkg
from omkg.formats.patterns import Pattern
from omkg.formats.track.places import open_track
from omkg.model.names import tool_and_version

NAMES = st.text("abc.+( é", min_size=1, max_size=6)


@pytest.fixture
def track(tmp_path):
    """Its two cases differ in their namespaces."""
    write(tmp_path / "track/s-t/reference.tsv", pairs("a b"))
    write(tmp_path / "track/s-u/reference.tsv", on_u("a b c d"))
    return tmp_path / "track"


def on_u(names):
    return pairs(names).replace("//t#", "//u#")


def counts(table):
    return {row["system"]: row["tp"] for row in table}


@given(NAMES, NAMES, NAMES)
def test_a_pattern_gives_back_what_was_put_in(model, prompt, other):
    regex = Pattern("{model}/*_{model}_{prompt}.csv").regex()
    assert regex.fullmatch(f"{model}/{other}_{model}_{prompt}.csv").groupdict() == {
        "model": model,
        "prompt": prompt,
    }
    assert not regex.fullmatch(f"{model}/{other}_{model}x_{prompt}.csv")
    assert not regex.fullmatch(f"{model}/{other}/_{model}_{prompt}.csv")


@pytest.mark.parametrize("text", ["", "/a", "../{test}", "{a", "{a}{b}", "{a b}", "*{a}", "-".join("*" * 9)])
def test_a_bad_pattern_is_refused(text):
    with pytest.raises(omkg.OmkgError, match="the pattern"):
        Pattern(text)


def test_a_case_name_divides_a_stem_and_an_archives_folder_is_passed(track, tmp_path):
    write(tmp_path / "wrap/out/My-Tool-S_T.final.tsv", pairs("a"))
    write(tmp_path / "wrap/out/My-Tool-s-v.final.tsv", pairs("b"))
    archive = shutil.make_archive(tmp_path / "results", "zip", tmp_path / "wrap")
    with pytest.warns(omkg.Notice, match="1 file that the pattern does not place"):
        assert counts(omkg.evaluate(track, archive, pattern="{system}-{test}.final.tsv", save=False)) == {
            "My-Tool": 1
        }


@pytest.mark.parametrize("layout", ["{}/task{}.tsv", "{}-{}.tsv", "task{1}/{0}.tsv"])
def test_files_are_paired_by_their_entities(track, tmp_path, layout):
    for system, cells in (("A", "a"), ("B", "a b")):
        write(tmp_path / "results" / layout.format(system, 1), on_u(cells))
        write(tmp_path / "results" / layout.format(system, 2), pairs(cells))
    with pytest.warns(omkg.Notice, match="4 files paired with a case of another name"):
        assert counts(omkg.evaluate(track, tmp_path / "results", save=False)) == {"A": 2, "B": 4}


def test_a_file_that_fits_two_cases_is_not_paired(tmp_path):
    track, _ = small_track(tmp_path, {"small": "a", "whole": "a b"})
    with pytest.raises(omkg.FormatError, match="fit both small and whole"):
        omkg.evaluate(track, write(tmp_path / "out.tsv", pairs("a")), save=False)


def test_single_files_and_values_in_memory_go_under_a_systems_name(track, tmp_path):
    cells = [("http://s#a", "http://t#a", 0.5, True), ("http://s#b", "http://t#b", "=", 0.5, False)]
    omkg.evaluate(track, write(tmp_path / "out.tsv", on_u("a b c")), "c", system="File")
    omkg.evaluate(track, cells, "c", system="Cells")
    table = omkg.evaluate(track, {"Dict": {"S_T": cells, "s-u": tmp_path / "out.tsv"}}, "c")
    assert counts(table) == {"Dict": 4, "File": 3, "Cells": 1}
    for results, said in ((cells, "say whose"), ({"A": {"s-v": cells}}, "no test case is named 's-v'")):
        with pytest.raises(omkg.OmkgError, match=said):
            omkg.evaluate(track, results, "c")


def test_a_repeat_keeps_its_number_when_others_come(track, tmp_path):
    for batch, seed, cells in (("first", 42, "a"), ("first", 1337, "a b"), ("later", 7, "z")):
        write(tmp_path / f"{batch}/{seed}/s-t.tsv", pairs(cells))
        omkg.evaluate(track, tmp_path / batch, "c", pattern="{repeat}/{test}.tsv", system="A")
    rows = omkg.view("c", by="run")
    assert [(row["run"], row["tp"], row["missing"]) for row in rows] == [(1, 1, 1), (2, 2, 1), (3, 0, 1)]


@pytest.mark.parametrize(
    ("name", "tool", "version"),
    [
        ("logmap-kg-melt-oaei-2021-web-latest.tar.gz", "logmap-kg", "2021"),
        ("lsmatch-2.0-web-latest", "lsmatch", "2.0"),
        ("ALIN-Seals.zip", "ALIN", ""),
        ("simple-1.0-SNAPSHOT-seals_external.zip", "simple", "1.0-SNAPSHOT"),
        ("ALOD2Vec.zip", "ALOD2Vec", ""),
        ("gpt-4", "gpt-4", ""),
    ],
)
def test_package_names(name, tool, version):
    assert tool_and_version(name) == (tool, version)


def test_a_second_version_stands_beside_the_first(track, tmp_path):
    for version, cells in (("1.0", "a"), ("2.0", "a b")):
        write(tmp_path / f"{version}/s-t/tim-{version}-web-latest.tar.gz/systemAlignment.rdf", pairs(cells))
        omkg.evaluate(track, tmp_path / version, "c")
    rows = omkg.view("c", by="tool,version")
    assert [(row["tool"].lower(), row["version"], row["tp"]) for row in rows] == [
        ("tim", "1.0", 1),
        ("tim", "2.0", 2),
    ]


def test_a_manifest_divides_names_where_the_ontologies_exist(tmp_path):
    for name in ("gold/a-b-c.v2.tsv", "owl/a-b.owl", "owl/c.owl"):
        write(tmp_path / "t" / name, "")
    roles = 'reference = "gold/{source}-{target}.v2.tsv"\nsource = "owl/{source}.owl"\ntarget = "owl/{target}.owl"'
    write(tmp_path / "t/track.toml", roles)
    with open_track(shutil.make_archive(tmp_path / "track", "zip", tmp_path, "t")) as track:
        assert [(case.name, case.source.path.name) for case in track.cases] == [("a-b-c", "a-b.owl")]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('reference = "gold/{test}.rdf"', "reference: no file in .* matches"),
        ('reference = "../{test}.tsv"', "must be a path within"),
        ('folder = ".."', "outside the track's folder"),
        ('refrence = "x"', "Did you mean reference"),
    ],
)
def test_a_bad_manifest_names_its_key(tmp_path, line, said):
    write(tmp_path / "t/gold/a.tsv", "")
    with (
        pytest.raises(omkg.FormatError, match=said),
        open_track(write(tmp_path / "t/track.toml", line).parent),
    ):
        pass
