"""Challenges on a real server. All data is made up, and each name in a reference starts with Z."""

import io
import json
import subprocess
import sys
import time
import urllib.request
import zipfile
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path
from typing import NamedTuple

import pytest
from challenges import send, settled, zipped
from serving import fetch, free_port, running, served
from support import pairs, small_track, write

import omkg
from omkg.model.errors import OmkgError, RemoteError

pytestmark = pytest.mark.filterwarnings("ignore::omkg.Notice")
REFERENCES = {"one": "Za Zb Zc Zd", "two": "Ze Zf"}
NUMBERS = count()


def files(one="Za Zb Zq", two="Ze"):
    """By default 3 right of 4 found and 6 expected, so F1 is 0.6."""
    return {"one.tsv": pairs(one), "two.tsv": pairs(two)}


class Host(NamedTuple):
    address: str
    store: omkg.Store
    track: Path
    log: Path

    def open(self, *teams, **rules):
        """A new challenge's name, and its teams' links."""
        name = f"contest-{next(NUMBERS)}"
        omkg.open_challenge(name, self.track, store=self.store, **rules)
        return name, *omkg.invite_teams(name, *teams, address=self.address, store=self.store)["link"]

    def leaderboard(self, name):
        status, _, text = fetch(f"{self.address}/query/leaderboard", campaign=name, format="json")
        assert status == 200, text
        return {row["system"]: round(row["f1"], 6) for row in json.loads(text)}

    def public(self):
        return "\n".join(map(str, self.store.read_public().database))


@pytest.fixture(scope="module")
def host(tmp_path_factory):
    folder = tmp_path_factory.mktemp("challenge")
    store, track = omkg.init(store=folder / "store"), small_track(folder, REFERENCES)[0]
    with (folder / "log").open("w") as log, served(folder / "store", "--workers", 1, stderr=log) as address:
        yield Host(address, store, track, folder / "log")


def test_the_latest_counts_unless_the_team_picks_another(host):
    name, link = host.open("Eager", per_day=2)
    first = send(link, files())[1]["sent"]
    assert settled(link)["submissions"][0]["totals"]["f1"] == pytest.approx(0.6)
    assert host.leaderboard(name) == {"Eager": 0.6}
    send(link, {"all.zip": zipped({"out/one.tsv": pairs("Za"), "out/two.tsv": pairs("Zq")})})
    assert [each["counts"] for each in settled(link)["submissions"]] == [False, True]
    assert host.leaderboard(name) == {"Eager": 0.25}
    assert fetch(link, data=f"pick={first}".encode())[0] == 200
    assert [each["counts"] for each in settled(link)["submissions"]] == [True, False]
    assert host.leaderboard(name) == {"Eager": 0.6}
    status, refusal = send(link, files("Zc"))
    assert (status, refusal[:42]) == (429, "the quota of 2 submissions in 24 hours is ")
    sent = omkg.challenge_submissions(name, store=host.store)
    assert (sent["team"], sent["state"], sent["counts"]) == (["Eager"] * 2, ["scored"] * 2, [True, False])
    assert "not run by the organiser: Eager" in fetch(f"{host.address}/campaign/{name}", "text/html")[2]


@pytest.mark.parametrize(
    ("sent", "message"),
    [
        ({"one.tsv": pairs("Za")}, "two"),
        ({**files(), "two.tsv": b"\x00\x01\x02"}, "two.tsv"),
        ({"all.zip": b"not an archive"}, "all.zip"),
        ({"all.zip": zipped(dict.fromkeys(map(str, range(10_001)), ""))}, "at most 10,000 files"),
        ({}, "choose a file"),
    ],
    ids=["a case left out", "no text", "no archive", "too many files", "nothing"],
)
def test_an_invalid_submission_is_told_why_and_uses_no_quota(host, invalid_link, sent, message):
    status, refusal = send(invalid_link, sent)
    assert (status, message in refusal, str(host.track.parent) in refusal) == (400, True, False)
    assert (settled(invalid_link)["left"], settled(invalid_link)["submissions"]) == (5, [])


@pytest.fixture(scope="module")
def invalid_link(host):
    return host.open("Careless")[1]


def test_the_quota_holds_under_simultaneous_uploads_and_the_same_files_count_once(host):
    _, varied, same = host.open("Varied", "Same", per_day=3)
    uploads = [(varied, files(f"Za Zq{number}")) for number in range(7)] + [(same, files())] * 5
    with ThreadPoolExecutor(len(uploads)) as pool:
        statuses = [status for status, _ in pool.map(lambda upload: send(*upload), uploads)]
    assert (sorted(statuses[:7]), statuses[7:]) == ([200] * 3 + [429] * 4, [200] * 5)
    assert [(len(state["submissions"]), state["left"]) for state in map(settled, (varied, same))] == [
        (3, 0),
        (1, 2),
    ]


def test_only_totals_show_until_the_release(host, tmp_path):
    name, link, other = host.open("Hidden", "Rival", hide_leaderboard=True, description="<b>Welcome</b>")
    for file, text in files().items():
        write(tmp_path / "out" / file, text)
    assert omkg.submit(link, tmp_path / "out")["f1"] == [pytest.approx(0.6)]
    assert (host.leaderboard(name), "Hidden" in host.public()) == ({}, False)
    page = fetch(other, "text/html")[2]
    assert ("Hidden" in page, "&lt;b&gt;Welcome" in page) == (False, True)
    with pytest.raises(OmkgError, match="clos"):
        omkg.set_access(name, "public", store=host.store)

    assert omkg.close_challenge(name, store=host.store)["f1"] == [pytest.approx(0.6)]
    assert host.leaderboard(name) == {"Hidden": 0.6}
    assert not host.store.read_public().ask(
        "ASK { ?run omkg:campaign/rdfs:label $name ; omkg:test ?case }", name=name
    )
    assert "#Z" not in host.public() + fetch(link, "text/html")[2]
    assert send(other, files())[0] == send(link, files("Zd"))[0] == 403
    # Someone who never got the answer may ask again.
    assert send(link, files())[0] == 200
    with pytest.raises(OmkgError, match="frozen"):
        omkg.evaluate(host.track, tmp_path / "out", name, system="Late", store=host.store)
    with pytest.raises(OmkgError, match="frozen"):
        omkg.run(host.track, name, ["Late=false"], store=host.store)


def test_a_link_is_secret_and_can_be_withdrawn(host, tmp_path):
    name, link = host.open("Loser")
    token, (_, headers, page) = link.rpartition("/")[2], fetch(link, "text/html")
    assert (headers["Referrer-Policy"], headers["Access-Control-Allow-Origin"]) == ("no-referrer", None)
    assert send(link, files(), {"Origin": "http://elsewhere.example"})[0] == 403
    assert send(link, files(), {"Sec-Fetch-Site": "cross-site"})[0] == 403
    assert fetch(link + "x")[0] == 404
    omkg.export(tmp_path / "all.nq", include_private=True, store=host.store)
    assert token not in page + host.log.read_text() + (tmp_path / "all.nq").read_text()
    assert "/submit/" in host.log.read_text()
    omkg.withdraw_teams(name, "loser", store=host.store)
    with pytest.raises(RemoteError, match="withdrawn") as refusal:
        omkg.submit(link, write(tmp_path / "one.tsv", pairs("Za")))
    assert token not in str(refusal.value)
    (anew,) = omkg.invite_teams(name, "LOSER", address=host.address, store=host.store)["link"]
    assert (settled(anew)["team"], fetch(link)[0]) == ("Loser", 404)


def test_the_organisers_results_and_a_teams_never_replace_each_other(host, tmp_path):
    name, link = host.open("Team")
    results = small_track(tmp_path, {}, Mine={"one": "Za", "two": "Ze"})[1]
    omkg.evaluate(host.track, results, name, store=host.store)
    with pytest.raises(OmkgError, match="your own results of Mine"):
        omkg.invite_teams(name, "Mine", store=host.store)
    with pytest.raises(OmkgError, match="Team is a team"):
        omkg.evaluate(host.track, results / "one" / "Mine.tsv", name, system="Team", store=host.store)
    send(link, files())
    settled(link)
    omkg.remove(name, system="Team", store=host.store)
    assert (settled(link)["submissions"], host.leaderboard(name)) == ([], {"Mine": 0.5})


def test_a_deadline_holds_until_it_is_moved(host):
    name, link = host.open("Late", closes="2020-01-01")
    assert send(link, files()) == (403, f"{name} took submissions until 2020-01-01 23:59:59 UTC\n")
    omkg.open_challenge(name, host.track, closes="2099-01-01 12:00 AoE", store=host.store)
    assert "2099-01-02 00:00:00 UTC" in fetch(link, "text/html")[2]
    assert send(link, files())[0] == 200


def test_the_test_data_has_no_answers_and_coherence_follows_later(host, tmp_path):
    prefixes = (
        "@prefix owl: <http://www.w3.org/2002/07/owl#> . @prefix s: <http://s#> . @prefix t: <http://t#> ."
    )
    case = tmp_path / "logical" / "only"
    write(case / "source.ttl", f"{prefixes} s:a a owl:Class . s:b a owl:Class ; owl:disjointWith s:a .")
    write(case / "target.ttl", f"{prefixes} t:a a owl:Class . t:b a owl:Class .")
    write(case / "reference.tsv", pairs("a b"))
    name, link = host._replace(track=case.parent).open("Bold", measures="unsatisfiable")
    with urllib.request.urlopen(f"{link}?download=1") as reply:
        (tmp_path / "data.zip").write_bytes(data := reply.read())
    members = zipfile.ZipFile(io.BytesIO(data)).namelist()
    assert sorted(members) == ["only/source.ttl", "only/target.ttl", "profile.ttl", "track.toml"]
    answer = write(tmp_path / "only.tsv", pairs("a b=a"))
    assert not omkg.check(answer, track=tmp_path / "data.zip").errors
    assert omkg.submit(link, answer)["f1"] == [0.5]
    # s:a, s:b and t:a become one class, which is disjoint with itself.
    asked = "SELECT ?count { ?total omkg:unsatisfiableClasses ?count }"
    for _ in range(600):
        if found := host.store.read_public().select(asked):
            break
        time.sleep(0.1)
    assert found["count"] == [3]
    assert "Unsatisfiable" in fetch(f"{host.address}/campaign/{name}", "text/html")[2]
    assert omkg.close_challenge(name, store=host.store)["unsatisfiable_classes"] == [3]


def test_a_killed_server_loses_no_acknowledged_submission_and_no_quota(tmp_path):
    store, port = omkg.init(store=tmp_path / "store"), free_port()
    address = f"http://127.0.0.1:{port}"
    host = Host(address, store, small_track(tmp_path, REFERENCES)[0], tmp_path / "log")
    name, link = host.open("Eager", per_day=1)
    command = [sys.executable, "-m", "omkg", "serve", "--port", port, "--workers", 1]
    # While this lock is held, nothing is scored.
    with (
        store.inbox.locked("scoring"),
        running(command, f"{address}/health", start_new_session=True) as server,
    ):
        assert send(link, files())[1]["submissions"][0]["state"] == "queued"
        subprocess.run(["kill", "-9", "--", f"-{server.pid}"], check=True)
    with running(command, f"{address}/health"):
        assert (settled(link)["left"], host.leaderboard(name)) == (0, {"Eager": 0.6})
        assert send(link, files("Zc"))[0] == 429
    omkg.close_challenge(name, store=store)
    omkg.set_access(name, "public", store=store)
    assert all(f"#{marker}" in host.public() for marker in ("Zd", "Zq"))
