"""Fetching, from a loopback server that answers as MELT's repository is documented to. The data is made up."""

import csv
import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import quote_plus

import pytest
from support import pairs, write

import omkg
from omkg.formats.config.profiles import built_in_profiles
from omkg.formats.track.catalogue import known_tracks
from omkg.formats.track.places import open_track

SEALS = "http://www.seals-project.eu/ontologies/SEALSMetadata.owl#"
ONTOLOGY = "<http://{0}#a> a <http://www.w3.org/2002/07/owl#Class> ."
CASE = {"source": ONTOLOGY.format("s"), "target": ONTOLOGY.format("t"), "reference": pairs("a b")}


class Repository(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        status, body = self.server.files.get(self.path, (404, ""))
        self.send_response(200 if status == "cut" else status)
        self.send_header("Content-Length", str(len(body) + (status == "cut")))
        if status == 301:
            self.send_header("Location", body)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), Repository) as running:
        running.files, running.asked = {}, []
        running.url = f"http://127.0.0.1:{running.server_port}/tdrs/"
        threading.Thread(target=running.serve_forever, args=[0.01]).start()
        yield running
        running.shutdown()


def offer(server, track, cases):
    """Gives the address of each file, by case and role."""
    suite = f"/tdrs/testdata/persistent/{track}/suite/"
    items = "".join(
        f'<s:hasSuiteItem><rdf:Description rdf:about="urn:{n}"><d:identifier>{name}</d:identifier>'
        "</rdf:Description></s:hasSuiteItem>"
        for n, name in enumerate(cases)
    )
    namespaces = f'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:s="{SEALS}"'
    described = f'<s:Suite rdf:about="urn:suite"><d:identifier>suite</d:identifier>{items}</s:Suite>'
    server.files[suite] = (
        200,
        f'<rdf:RDF {namespaces} xmlns:d="http://purl.org/dc/terms/">{described}</rdf:RDF>',
    )
    paths = {
        (case, role): f"{suite}{quote_plus(case)}/component/{role}/" for case in cases for role in cases[case]
    }
    server.files |= {path: (200, cases[case][role]) for (case, role), path in paths.items()}
    return paths


def test_the_catalogue_has_melts_tracks(oaei):
    with (oaei.parent / "notes/melt-tracks.tsv").open() as table:
        listed = list(csv.DictReader(table, delimiter="\t"))
    own = {(each.id, each.version): each for each in known_tracks().values()}
    assert len(own) == len(listed) + 45
    for row in listed:
        track = own[row["id"], row["version"]]
        assert (track.repository, track.completeness == "complete") == (
            row["repository"],
            row["completeness"] == "COMPLETE",
        )
    assert {each.profile for each in own.values()} <= built_in_profiles().keys()


def test_from_nothing_to_a_score_in_two_commands(server, oaei, omkg_cli):
    files = {path.stem: path.read_text() for path in (oaei / "tracks/anatomy/mouse-human").iterdir()}
    ascii_only = {role: text.encode("ascii", "xmlcharrefreplace").decode() for role, text in files.items()}
    offer(server, "anatomy_track/anatomy_track-default", {"mouse-human-suite": ascii_only})
    assert omkg_cli("fetch", "anatomy", "--repository", server.url).exit_code == 0
    server.asked.clear()
    result = next((oaei / "results/anatomy-2018").rglob("AML*"))
    # The organisers' precision, which takes the track's profile. MELT's rules give 0.947.
    assert " 0.950 " in omkg_cli("evaluate", "anatomy", result, "--no-store").stdout
    assert server.asked == []


def test_a_fetched_track_has_checksums_and_all_its_roles(server, tmp_path):
    more = {"input": pairs("a"), "parameters": "depth: 2", "evaluationexclusion": pairs("c")}
    offer(server, "own/v+1", {"a b": CASE | more, "c": CASE})
    folder = Path(omkg.fetch("own/v 1", repository=server.url, into="here")[0]["folder"])
    sums = dict(line.split("  ")[::-1] for line in (folder / "SHA256SUMS").read_text().splitlines())
    assert len(sums) == 9 and sums["c/reference.rdf"] == hashlib.sha256(pairs("a b").encode()).hexdigest()
    for name in ("own/v 1", "own-v 1", "here"):
        with open_track(name) as track:
            assert [len(case.documents()) for case in track.cases] == [6, 3]
    (folder / "c/source.rdf").unlink()
    omkg.fetch("own/v 1", repository=server.url, into="here")
    assert (folder / "c/source.rdf").exists()
    write(folder / "c/reference.rdf", "mine")
    with pytest.raises(omkg.OmkgError, match="not what was fetched"):
        omkg.fetch("own/v 1", repository=server.url, into="here")
    assert (folder / "c/reference.rdf").read_text() == "mine"


@pytest.mark.parametrize(
    ("answer", "said"),
    [
        (("cut", pairs("a")), "broke off"),
        ((500, ""), "answered 500"),
        ((200, "<!DOCTYPE html><p>Sign in"), "a web page"),
        ((301, "http://localhost:1/"), "has moved"),
    ],
)
def test_a_broken_download_never_looks_whole_and_goes_on(server, answer, said):
    paths = offer(server, "food/v2", {"a": CASE, "b": CASE})
    server.files[paths["b", "reference"]], good = answer, server.files[paths["b", "reference"]]
    with pytest.raises(omkg.OmkgError, match=said):
        omkg.fetch("food-v2", repository=server.url)
    with pytest.raises(omkg.OmkgError, match="`omkg fetch food-v2` gets it"):
        omkg.evaluate("food-v2", {"A": {"a": []}}, save=False)
    server.files |= {paths["b", "reference"]: (301, "/moved"), "/moved": good}
    server.asked.clear()
    assert omkg.fetch("food-v2", repository=server.url)["cases"] == [2]
    assert paths["a", "source"] not in server.asked


def test_a_server_cannot_name_a_place_outside_the_track(server):
    offer(server, "food/v2", {"../out": CASE})
    with pytest.raises(omkg.OmkgError, match="cannot be a folder's name"):
        omkg.fetch("food-v2", repository=server.url)


def test_shared_ontologies_are_fetched_once_and_a_partial_reference_stays_partial(server):
    offer(server, "knowledgegraph/v4", {"s-t": CASE, "s-u": CASE})
    omkg.fetch("knowledge-graph", repository=server.url)
    assert sum(path.endswith("/source/") for path in server.asked) == 1
    cells = {"s-t": [("http://s#a", "http://t#a"), ("http://s#z", "http://t#z")]}
    for profile in (None, "melt"):
        assert omkg.evaluate("knowledge-graph", cells, system="A", profile=profile, save=False)["fp"] == [0]


def test_melts_cache_is_read_as_melt_leaves_it(server, tmp_path):
    cache = tmp_path / "oaei_track_cache/some.host/knowledgegraph/v3"
    files = {
        "ontologies/s": CASE["source"],
        "ontologies/t": CASE["target"],
        "references/s-t": CASE["reference"],
        "input/s-t": pairs("a"),
        "evaluationexclusion/s-t": "depth: 2",
    }
    for name, text in files.items():
        write(cache / f"{name}.rdf", text)
    for name in ("knowledge-graph-v3", "knowledgegraph/v3", cache):
        with open_track(name) as track:
            assert (track.name, track.completeness) == ("knowledge-graph-v3", "source-and-target")
            assert list(track.cases[0].documents()) == [
                "source",
                "target",
                "reference",
                "input",
                "parameters",
            ]
    (cache / "ontologies/t.rdf").unlink()
    with pytest.raises(omkg.OmkgError, match="is not whole"):
        omkg.evaluate(cache, {"A": []}, save=False)


def test_run_and_compare_take_a_name_and_its_profile(server, tmp_path):
    offer(server, "dh/2024all", {"a": CASE})
    omkg.fetch("digital-humanities", repository=server.url)
    omkg.run(write(tmp_path / "c.toml", 'tracks = ["digital-humanities"]'), matchers=["equal-names"])
    assert omkg.view("c", by="track,profile")[0]["profile"] == "digital-humanities"
    old, new = (
        write(tmp_path / name / "A.tsv", pairs(cells)).parent
        for name, cells in (("old", "a"), ("new", "a b"))
    )
    assert omkg.compare(old, new, track="digital-humanities")["change"] == pytest.approx([1 / 3])
