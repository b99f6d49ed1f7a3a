"""What is withheld stays so until it is itself released."""

import json
import re
import shutil

import pytest
from matching import shell, write_case
from support import pairs, small_track, write

import omkg
from omkg import OmkgError, Store
from omkg.model.errors import AccessError, StoreError


@pytest.fixture
def inputs(tmp_path):
    return small_track(
        tmp_path, {"one": "a MARKER"}, Ann={"one": "a MARKER"}, Bee={"one": "a=x"}, Cee={"one": "a"}
    )


def public_text(store=None):
    return "\n".join(map(str, Store.at(store).read_public().database))


def test_a_release_that_would_reveal_another_is_refused(inputs):
    omkg.evaluate(*inputs, "trial", private=True)
    omkg.evaluate(*inputs, "contest", blind=True)
    for name in ("trial", "track"):
        with pytest.raises(AccessError, match="the campaign contest is blind"):
            omkg.set_access(name, "public")
    assert omkg.set_access("trial", "blind") == "blind"
    with pytest.warns(omkg.Notice, match="stay withheld while the campaign contest is blind"):
        assert omkg.set_access("trial", "public") == "blind"
    assert "MARKER" not in public_text()
    assert omkg.set_access("contest", "public") == "public"
    assert "MARKER" in public_text()


@pytest.mark.parametrize("marked", ["track", "c"])
def test_a_mended_reference_stays_blind_and_every_run_is_scored_again(inputs, marked):
    omkg.evaluate(*inputs, "c", measures="best_f1")
    omkg.set_access(marked, "blind")
    write(inputs[0] / "one" / "reference.tsv", pairs("MARKER a=x"))
    for name in ("Bee", "Cee"):
        (inputs[1] / "one" / f"{name}.tsv").unlink()
    table = omkg.evaluate(*inputs, "c")
    assert (table["system"], table["best_f1"]) == (["Bee", "Ann", "Cee"], pytest.approx([2 / 3, 0.5, 0]))
    assert omkg.query("earlier-results")["f1"] == pytest.approx([1, 0, 2 / 3])
    assert omkg.explain_run("c", "Bee")["verdict"] == ["right", "missed"]
    assert "MARKER" not in public_text() and not omkg.validate()
    omkg.remove("c")
    assert not list(Store.at().file_store.folder.iterdir())
    write(inputs[0] / "one" / "reference.tsv", pairs("MARKER a=y"))
    omkg.evaluate(*inputs, "another")
    assert "MARKER" not in public_text()
    omkg.set_access(marked, "public")
    assert "MARKER" in public_text()


def test_only_a_backup_holds_private_data_by_default(inputs, tmp_path):
    omkg.evaluate(*inputs, "c", blind=True)
    with pytest.warns(omkg.Notice, match=r"left out: the campaign c \(blind\)"):
        omkg.export(tmp_path / "x.ttl")
    assert "MARKER" not in (tmp_path / "x.ttl").read_text()
    for name in ("all.ttl", "all.nq"):
        omkg.export(tmp_path / name, include_private=True)
        assert "MARKER" in (tmp_path / name).read_text()
        omkg.import_rdf(tmp_path / name, store=tmp_path / f"{name}-store")
        assert "MARKER" not in public_text(tmp_path / f"{name}-store")


def test_the_service_refuses_while_it_is_behind_a_withdrawal_and_only_then(inputs, monkeypatch):
    def fail(_):
        raise StoreError("no room")

    omkg.evaluate(*inputs, "c")
    client = omkg.create_app(workers=1).test_client()
    paths = ("/health", "/dump", "/sparql?query=ASK{}", "/campaign/c")
    with monkeypatch.context() as patch:
        patch.setattr(Store, "refresh_public", fail)
        for command, status in (
            (lambda: omkg.evaluate(*inputs, "d"), 200),
            (lambda: omkg.set_access("c", "blind"), 503),
        ):
            with pytest.raises(StoreError):
                command()
            assert {client.get(path, buffered=True).status_code for path in paths} == {status}
    Store.at().refresh_public()
    assert (
        b"MARKER" not in client.get("/dump", buffered=True).data and client.get("/health").status_code == 200
    )


def test_a_consensus_campaign_is_withheld_with_its_sources(inputs):
    omkg.evaluate(*inputs, "c")
    omkg.consensus("c", into="agreed")
    omkg.set_access("c", "blind")
    assert not Store.at().read_public().ask("ASK { ?cell align:entity1 ?entity }")
    omkg.set_access("Cee", "private")
    assert "campaign/agreed" not in public_text()
    with pytest.raises(AccessError, match="the tool Cee is private"):
        omkg.set_access("agreed", "public")


def test_an_alias_neither_hides_nor_reveals(inputs):
    omkg.evaluate(*inputs, "c")
    omkg.set_access("Ann", "private")
    for names in (("Ann", "Bee"), ("Bee", "Ann")):
        with pytest.raises(AccessError, match="the tool Ann is private and the tool Bee is not"):
            omkg.alias(*names)
    omkg.alias("Renamed", "Ann")
    assert "Ann" not in public_text() and "Renamed" not in public_text()


def test_a_private_campaign_file_leaves_no_trace_and_takes_its_twin_along(tmp_path):
    write_case(tmp_path / "track" / "case")
    shutil.copy(
        next((tmp_path / "track" / "case").glob("reference.*")), tmp_path / "track" / "case" / "input.rdf"
    )
    write(tmp_path / "part.toml", 'description = "SECRET part"\nmeasures = ["f1_gain"]')
    plan = 'name = "hushed"\ndescription = "SECRET"\ninclude = ["part.toml"]\n'
    plan += 'tracks = ["track"]\nmatchers.N = "equal-names"'
    omkg.run(write(tmp_path / "plan.toml", plan), blind=True)
    assert "SECRET part" in public_text() and "hushed-unaided" in public_text()
    omkg.set_access("hushed", "private")
    assert "SECRET" not in public_text() and "hushed" not in public_text()
    assert omkg.set_access("hushed", "public") == "public"
    assert Store.at().read_public().ask("ASK { ?o omkg:f1Gain ?gain . ?cell align:entity1 ?entity }")


def test_a_blind_generated_track_has_a_secret_seed_and_resumes(tmp_path):
    plan = write(
        tmp_path / "plan.toml",
        'blind = true\nmatchers.N = "equal-names"\n[generate.g]\nseries = "scalability"\nsizes = [10]',
    )
    omkg.run(plan)
    with pytest.warns(omkg.Notice, match="1 finished run kept"):
        omkg.run(plan)
    (configuration,) = omkg.query("SELECT ?c { ?g omkg:generatorConfiguration ?c }")["c"]
    seed = json.loads(configuration)["seed"]
    assert seed > 2**60 and str(seed) not in public_text()


@pytest.mark.parametrize(
    ("blind", "env", "seen"), [(False, (), {"API_KEY"}), (True, (), set()), (True, "API_KEY", {"API_KEY"})]
)
def test_what_a_matcher_sees_of_the_environment(tmp_path, monkeypatch, blind, env, seen):
    for name in ("OMKG_PASSWORD", "OMKG_TOKEN", "API_KEY"):
        monkeypatch.setenv(name, "MARKER")
    write_case(tmp_path / "track" / "case")
    omkg.run(tmp_path / "track", "c", {"M": shell(f"env > {tmp_path}/seen")}, blind=blind, env=env)
    lines = (tmp_path / "seen").read_text().splitlines()
    assert {
        line.partition("=")[0] for line in lines if line.endswith("=MARKER") or line.startswith("OMKG")
    } == seen
    for spec, cause in (("true ${OMKG_TOKEN}", "does not get"), ("true ${sorce}", "Did you mean source")):
        with pytest.raises(OmkgError, match=cause):
            omkg.run(tmp_path / "track", "c", {"N": spec})


def test_a_python_package_is_copied_away_from_the_operators_folder(tmp_path, monkeypatch):
    write_case(tmp_path / "track" / "case")
    write(tmp_path / "mine" / "__init__.py", "")
    code = "import os, sys\ndef match(source, target):\n"
    code += "    return [(place, 'x') for place in (*sys.path, __file__) if place]"
    write(tmp_path / "mine" / "inner.py", code)
    monkeypatch.chdir(tmp_path)
    omkg.run("track", "c", {"M": "python:mine.inner:match"}, blind=True)
    sources = omkg.explain_run("c", verdicts="wrong")["source"]
    assert any(place.endswith("inner.py") for place in sources) and not any(
        str(tmp_path) in place for place in sources
    )


def test_a_restored_store_knows_what_it_published(inputs, tmp_path):
    omkg.evaluate(*inputs, "c")
    Store.at().ledgers.write("http://127.0.0.1:1/", {"urn:graph": "revision"})
    omkg.export(tmp_path / "backup.zip")
    omkg.import_rdf(tmp_path / "backup.zip", store=tmp_path / "new")
    assert Store.at(tmp_path / "new").ledgers.read("http://127.0.0.1:1/").keys() == {"urn:graph"}


@pytest.mark.parametrize("where", ["system=Ann,Bee,Cee", "tool!=cee"])
def test_a_rankings_conditions_name_nothing_private(inputs, where):
    omkg.evaluate(*inputs, "c")
    omkg.rank("c", weights={"f1": 1}, where=where)
    omkg.set_access("Cee", "private")
    assert omkg.query("rankings") and not re.search(r"\bcee\b", public_text(), re.IGNORECASE)


def test_a_private_import_is_released_by_its_names(inputs, tmp_path):
    omkg.evaluate(*inputs, "c", store=tmp_path / "other")
    omkg.export(tmp_path / "x.nq", store=tmp_path / "other")
    omkg.init()
    omkg.import_rdf(tmp_path / "x.nq", private=True)
    with pytest.raises(AccessError, match="the track track is private"):
        omkg.set_access("c", "public")
    omkg.set_access("track", "public")
    assert not any(name in public_text() for name in ("MARKER", "Ann", "campaign/c"))
    omkg.set_access("Ann", "public")
    with pytest.warns(omkg.Notice, match="some results of c stay withheld while the tool Bee is private and"):
        omkg.set_access("c", "public")
    assert Store.at().read_public().select("SELECT ?s { ?t omkg:systemName ?s }")["s"] == ["Ann"]
