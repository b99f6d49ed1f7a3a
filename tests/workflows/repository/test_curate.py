import pytest
from rdflib import URIRef
from support import small_track, write

import omkg
from omkg import OmkgError, Store
from omkg.model.errors import ShapeError


@pytest.fixture
def inputs(tmp_path):
    return small_track(tmp_path, {"one": "a MARKER"}, Ann={"one": "a MARKER"}, Bee={"one": "a=x"})


def quads(store=None):
    return set(Store.at(store).read().database)


def public_text():
    return "\n".join(map(str, Store.at().read_public().database))


def test_removal_leaves_a_whole_store_and_drops_unused_files(inputs):
    omkg.evaluate(*inputs, "c")
    omkg.evaluate(*inputs, "d")
    omkg.remove("c", system="Bee")
    assert [omkg.view(name).column("system") for name in "cd"] == [["Ann"], ["Ann", "Bee"]]
    with pytest.raises(OmkgError, match="2 runs would go with the tool Ann"):
        omkg.remove("Ann")
    omkg.remove("d")
    assert omkg.listing().column("campaign") == ["c"]
    assert not any("/campaign/d" in str(quad) for quad in quads())
    assert len(list(Store.at().file_store.folder.iterdir())) == 1
    assert not omkg.validate()
    omkg.remove("track", cascade=True)
    assert not omkg.listing()


def test_aliases_join_stored_and_later_systems(inputs, tmp_path):
    omkg.evaluate(*inputs, "c-2020")
    omkg.alias("Ann", "Bee", "Cee")
    omkg.evaluate(
        *small_track(tmp_path / "later", {"one": "a"}, cee={"one": "a"}, LogMapLite={"one": ""}), "c-2021"
    )
    listed = [tuple(row.values()) for row in omkg.listing("systems")]
    assert listed == [
        ("Ann", "Ann", "2020"),
        ("Ann", "Bee", "2020"),
        ("Ann", "cee", "2021"),
        ("LogMapLt", "LogMapLite", "2021"),
    ]
    assert omkg.view("c-2021", where="tool=bee").column("system") == ["cee"]
    assert not omkg.validate()


def test_a_blind_reference_is_hidden_in_every_campaign_until_released(inputs, tmp_path):
    omkg.evaluate(*inputs, "open")
    assert "MARKER" in public_text()
    renamed = inputs[0].rename(tmp_path / "renamed")
    omkg.evaluate(renamed, inputs[1], "blind", blind=True)
    assert "MARKER" not in public_text()
    assert "#precision" in public_text()
    assert "reference" in omkg.listing("private").column("what")
    omkg.remove("blind")
    omkg.evaluate(renamed, inputs[1], "blind")
    assert "MARKER" not in public_text()
    omkg.set_access("blind", "public")
    assert "MARKER" in public_text()


@pytest.mark.parametrize(
    ("name", "gone"), [("Bee", "Bee"), ("hushed", "hushed"), ("track", "campaign/hushed")]
)
def test_private_things_leave_no_trace_on_the_public_side(inputs, name, gone):
    omkg.evaluate(*inputs, "hushed")
    omkg.set_access(name, "private")
    assert gone not in public_text()
    omkg.set_access(name, "public")
    assert gone in public_text()


def test_a_private_campaign_hides_its_test_data_and_participants_even_once_removed(inputs):
    omkg.evaluate(*inputs, "c", private=True)
    assert not any(name in public_text() for name in ("MARKER", "tool/ann", "track/track"))
    omkg.remove("c")
    assert not any(name in public_text() for name in ("MARKER", "tool/ann", "track/track"))


def test_errors_that_quote_paths_are_never_public(inputs):
    write(inputs[1] / "one" / "Broken.rdf", "")
    omkg.evaluate(*inputs, "c")
    assert any(str(inputs[1]) in str(quad) for quad in quads())
    assert str(inputs[1]) not in public_text()


@pytest.mark.parametrize("name", ["dump.nq", "dump.trig.gz", "dump.zip"])
def test_export_and_import_restore_an_equal_store(inputs, tmp_path, name):
    omkg.init(base_iri="https://example.org/oaei", title="Ours", publisher="An organisation")
    omkg.evaluate(*inputs, "c", blind=True)
    omkg.export(tmp_path / name, include_private=not name.endswith("zip"))
    omkg.import_rdf(tmp_path / name, store=tmp_path / "copy")
    assert quads(tmp_path / "copy") == quads()
    assert omkg.import_rdf(tmp_path / name) == 0
    if name.endswith("zip"):
        assert omkg.measure("c", "f2", store=tmp_path / "copy")[0]["f2"] == 1
    else:
        with pytest.raises(OmkgError, match="not the file behind them"):
            omkg.measure("c", "f2", store=tmp_path / "copy")


def test_the_demo_restores_whole_and_conforms(demo_store, tmp_path):
    omkg.export(tmp_path / "dump.nq", include_private=True)
    omkg.import_rdf(tmp_path / "dump.nq", store=tmp_path / "copy")
    assert len(quads(tmp_path / "copy")) == len(quads())
    assert omkg.view("demo", store=tmp_path / "copy") == omkg.view("demo")
    assert not omkg.validate(store=tmp_path / "copy")


def test_imported_triples_are_validated_and_never_overwrite(inputs, tmp_path):
    omkg.evaluate(*inputs, "c")
    before = quads()
    label = "<http://www.w3.org/2000/01/rdf-schema#label>"
    with pytest.raises(ShapeError, match=r"tool/ann> breaks omkg:ToolShape: rdfs:label fails MaxCount"):
        omkg.import_rdf(write(tmp_path / "notes.ttl", f'<tool/ann> {label} "Second" .'))
    with pytest.raises(OmkgError, match="another version of the graph"):
        omkg.import_rdf(write(tmp_path / "notes.trig", f'<tool/ann> {{ <a:b> {label} "x" }}'))
    assert quads() == before
    omkg.import_rdf(write(tmp_path / "notes.ttl", f'<a:b> {label} "fine" .'))
    assert str(Store.at().dataset().value(URIRef("a:b"), URIRef(label[1:-1]))) == "fine"


def test_a_store_moves_to_its_public_base(inputs):
    omkg.evaluate(*inputs, "c", blind=True)
    before = omkg.view("c")
    omkg.init(base_iri="http://s")
    omkg.init(base_iri="https://example.org/r/")
    assert not any("127.0.0.1" in str(quad) for quad in quads())
    assert omkg.view("c") == before == omkg.evaluate(*inputs, "c")
    assert "MARKER" not in public_text()
    assert not omkg.validate()
