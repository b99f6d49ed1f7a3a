import json
import shutil

import pytest
from support import write

import omkg


@pytest.fixture
def handed_out(filled_demo, tmp_path):
    """The demo's track without its references, and one system's files."""
    shutil.copytree(filled_demo / "demo/libraries/ontologies", tmp_path / "track/ontologies")
    for case in ("town-campus", "town-archive"):
        sides = (f"ontologies/{name}.ttl" for name in case.split("-"))
        for role, path in zip(("source", "target"), sides, strict=True):
            write(tmp_path / "track" / case / f"{role}.ttl", (tmp_path / "track" / path).read_text())
        write(tmp_path / f"mine/{case}.tsv", (filled_demo / f"demo/results/Literal-{case}.tsv").read_text())
    return tmp_path / "mine", tmp_path / "track"


def test_a_valid_submission_needs_no_reference(handed_out, omkg_cli):
    results, track = handed_out
    ran = omkg_cli("check", shutil.make_archive(results, "zip", results), "--track", track)
    assert (ran.exit_code, ran.stdout.count(" ok")) == (0, 2)


def test_each_fault_is_named(handed_out, omkg_cli):
    results, track = handed_out
    with (results / "town-campus.tsv").open("a") as file:
        file.write("http://nowhere#x\thttp://nowhere#y\t1\n")
    (results / "town-archive.tsv").unlink()
    ran = omkg_cli("check", results, "--track", track)
    assert ran.exit_code == 1
    assert "no file for the case town-archive" in ran.stderr
    assert "source ontology lacks 1 source IRI, such as <http://nowhere#x>" in ran.stderr
    write(results / "town-archive.rdf", "<Alignment><map>")
    assert omkg.check(results, track)["status"] == ["unreadable", "invalid"]
    write(results / "town-archive-final.tsv", "source,target")
    with pytest.raises(omkg.FormatError, match="are both from this system for town-archive"):
        omkg.check(results, track)


def test_a_ranking_is_held_against_disos_pools(oaei, tmp_path):
    track = oaei / "recent/diso/ranking"
    pools = map(json.loads, (track / "stix-d3fend/pools.jsonl").read_text().splitlines())
    ranked = [{"qid": pool["qid"], "ranking": pool["candidates"][::-1]} for pool in pools]

    def checked():
        return omkg.check(write(tmp_path / "mine.jsonl", "\n".join(map(json.dumps, ranked))), track)

    assert [(row["size"], row["status"]) for row in checked()] == [(73, "ok")]
    lost = ranked[5]["ranking"].pop()
    assert f"lacks <{lost}>" in checked().errors[0]
