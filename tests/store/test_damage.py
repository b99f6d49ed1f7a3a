"""Damage is refused and nothing more is lost; a store works where it cannot be written or linked."""

import csv
import io
import shutil

import pyoxigraph
import pytest
from support import as_reader, small_track, write

import omkg
from omkg import Store
from omkg.graph.database.generations import Generations
from omkg.model.errors import StoreError


@pytest.fixture
def inputs(tmp_path):
    made = small_track(tmp_path, {"one": "a b"}, Ann={"one": "a"}, Bee={"one": "a b=x"})
    omkg.evaluate(*made, "c")
    return made


def test_a_store_without_its_pointer_is_left_alone(inputs):
    folder = Store.at().folder
    (folder / "store.json").unlink()
    for command in (lambda: omkg.view("c"), lambda: omkg.evaluate(*inputs, "d"), omkg.init):
        with pytest.raises(StoreError, match=r"is missing.*Copy .*1/store\.json in its place"):
            command()
    shutil.copy(folder / "generations" / "1" / "store.json", folder)
    assert omkg.view("c")["system"] == ["Ann", "Bee"]


@pytest.mark.parametrize("text", ["", "{}", "[1]"])
def test_damaged_revisions_are_refused_and_a_backup_still_works(inputs, tmp_path, text):
    write(Store.at().folder / "generations" / "1" / "revisions.json", text)
    with pytest.raises(StoreError, match=r"revisions\.json is damaged"):
        omkg.evaluate(*inputs, "d")
    omkg.export(tmp_path / "backup.zip")
    omkg.import_rdf(tmp_path / "backup.zip", store=tmp_path / "new")
    assert omkg.view("c", store=tmp_path / "new") == omkg.view("c")


@pytest.mark.parametrize("measure", ["best_f1", "agreement"])
def test_a_truncated_kept_file_is_not_scored_until_it_is_given_again(inputs, measure):
    for kept in Store.at().file_store.folder.glob("*/content.tsv"):
        kept.write_text("".join(kept.read_text().splitlines(keepends=True)[:2]))
    with pytest.raises(StoreError, match="is damaged"):
        omkg.measure("c", measure)
    omkg.evaluate(*inputs, "c")
    assert omkg.measure("c", measure)[measure] == pytest.approx(
        {"best_f1": [2 / 3, 0.5], "agreement": [0.5, 0.5]}[measure]
    )


def test_a_read_only_store_answers_every_reading_command(inputs, tmp_path):
    folder = Store.at().folder
    as_reader(folder, "report", "c", "-o", tmp_path / "report.html")
    assert "Ann" in (tmp_path / "report.html").read_text()
    assert (
        "read-only, so the ranking is not stored"
        in as_reader(folder, "rank", "c", "--weights", "f1=1").stderr
    )


def test_a_commit_where_there_are_no_hard_links(inputs):
    class Unlinkable:
        def backup(self, _):
            raise OSError("Operation not permitted")

    generations = Generations(Store.at().folder)
    with generations.locked(), generations.open()[1] as reader:
        graphs = set(reader.database.named_graphs())
        reader.database = Unlinkable()
        assert set(generations.clone(reader).named_graphs()) == graphs


def test_moving_the_store_leaves_other_addresses_on_its_server(tmp_path):
    omkg.init(base_iri="https://example.org/", license="https://example.org/terms")
    omkg.import_tool(
        write(tmp_path / "t.toml", 'name = "T"\nversion = "1"\nhomepage = "https://example.org/tool/t"')
    )
    omkg.init(base_iri="https://example.net/")
    iris = {
        quad.object.value
        for quad in Store.at().read().database
        if isinstance(quad.object, pyoxigraph.NamedNode)
    }
    assert {iri for iri in iris if "example.org" in iri} == {
        "https://example.org/terms",
        "https://example.org/tool/t",
    }


def test_a_carriage_return_starts_no_formula():
    text = omkg.render(omkg.Table.of([{"source": "a\r=1+1", "target": " =2"}]), "csv").decode()
    assert list(csv.reader(io.StringIO(text, newline=""))) == [["source", "target"], ["a\r=1+1", "' =2"]]


def test_a_damaged_public_side_is_made_again(inputs):
    Store.at().read_public()
    write(Store.at().folder / "public" / "store.json", "{")
    assert Store.at().read_public().ask("ASK { ?t a omkg:Total }")
