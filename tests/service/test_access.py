"""Nothing private is reached by any route."""

import re
from urllib.parse import urldefrag

import pytest
from lxml import html
from support import small_track, write

import omkg
from omkg.service.pages.survey import RATES

SCRIPT = "<script>alert(1)</script>"
OWL = "PREFIX owl: <http://www.w3.org/2002/07/owl#> PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#> "
CUT = "/campaign/c/run/Unsure/one/1?verdict=cut"
DATA = (
    "/dump",
    "/sparql?format=csv&query=SELECT * { GRAPH ?g { ?s ?p ?o } }",
    "/sparql?query=SELECT * FROM <campaign/c/run/Ann/one/1/alignment> { ?s ?p ?o }",
    "/campaign/c/run/Ann/one/1/alignment?format=sssom",
    "/query/missed-by-all",
    "/query/found-by-one",
    "/query/conflicts",
    "/query/logs",
    "/plot?campaign=c&kind=precision-recall",
    CUT,
    "/campaign/c/run/Unsure/one/1/cut?format=ttl",
)


@pytest.fixture
def blind(tmp_path):
    """A blind campaign with conflicts, a comparison, an unreadable file, and a tool with a hostile name."""
    systems = {"Ann": {"one": "a MARKER b=a"}, SCRIPT.replace("/", "%2F"): {"one": "a"}}
    track, results = small_track(tmp_path, {"one": "a MARKER MARKER2"}, **systems)
    for side in ("source", "target"):
        axioms = ":a a owl:Class ; owl:disjointWith :b . :b a owl:Class . "
        axioms += f':MARKER a owl:Class ; rdfs:label "{SCRIPT}" .'
        write(track / "one" / f"{side}.ttl", f"{OWL} PREFIX : <http://{side[0]}#> {axioms}")
    write(results / "one" / "Broken.tsv", "http://s#a\thttp://t#a\tMARKER\n")
    write(
        results / "one" / "Unsure.tsv", "source\ttarget\tconfidence\nhttp://s#MARKER\thttp://t#MARKER\t0.1\n"
    )
    omkg.evaluate(
        track, results, "c", measures="min_removals,best_f1", threshold=0.5, blind=True, description=SCRIPT
    )
    omkg.compare("c", "Ann", SCRIPT)
    omkg.import_rdf(
        write(
            tmp_path / "home.ttl", "<tool/ann> <http://xmlns.com/foaf/0.1/homepage> <javascript:alert(1)> ."
        )
    )
    return omkg.create_app(workers=1).test_client()


def crawl(client):
    """Each page once, and each kind of link from it: yields the path and the reply."""
    seen, pending = (
        set(),
        [
            "/",
            "/search?q=a",
            f"/sparql?query=ASK {{ '{SCRIPT}' }}",
            f"/compare?campaign=c&a=Ann&b={SCRIPT}",
            "/choose?campaign=c&task=data-integration",
            *DATA,
        ],
    )
    while pending:
        url = pending.pop(0)
        shape = re.sub(r"(order|edit|where|measure|plot|kind)=[^&]*|format=(?!alignment|ttl)\w+", "", url)
        if shape in seen:
            continue
        seen.add(shape)
        reply = client.get(url, headers={"Accept": "text/html, */*;q=0.1"})
        assert reply.status_code < 500, url
        reply.get_data()
        yield url, reply
        if reply.mimetype == "text/html":
            links = html.fromstring(reply.text).xpath("//a/@href | //img/@src")
            pending += [urldefrag(link).url for link in links if link.startswith("/")]
        reply.close()


def test_a_blind_reference_shows_nowhere_until_it_is_released_and_hostile_names_stay_text(blind, tmp_path):
    visited = []
    for url, reply in crawl(blind):
        visited.append(url)
        assert b"MARKER" not in reply.data, url
        assert str(tmp_path).encode() not in reply.data, url
    assert {"/campaign/c", "/campaign/c/run/Ann/one/1", "/query/provenance"} <= set(visited)
    assert blind.get("/view?campaign=c").json[0]["tp"] == 2
    omkg.export(tmp_path / "public.nq", public=True)
    omkg.report("c", tmp_path / "report.html")
    assert "MARKER" not in (tmp_path / "public.nq").read_text() + (tmp_path / "report.html").read_text()

    omkg.set_access("c", "public")
    released = list(crawl(blind))
    revealing = {url for url, reply in released if b"MARKER" in reply.data}
    assert {*DATA[:6], "/campaign/c/run/Ann/one/1?verdict=missed", CUT} <= revealing
    assert [url for url, reply in released if url in DATA and "are withheld" in reply.text] == []
    assert_hostile_names_stay_text(released)


def assert_hostile_names_stay_text(replies):
    showing = 0
    for url, reply in replies:
        if reply.mimetype in ("text/html", "image/svg+xml"):
            page = html.fromstring(reply.data)
            assert not page.xpath("//script[not(@src)] | //*[starts-with(@href, 'javascript:')]"), url
            assert "script-src 'self';" in reply.headers["Content-Security-Policy"]
            showing += SCRIPT in page.text_content()
    assert showing > 10


def test_invited_experts_answer_in_private():
    first, second = (
        row["link"].removeprefix("http://127.0.0.1:8000")
        for row in omkg.invite("panel", 2, criteria="precision,recall,speed")
    )
    client = omkg.create_app(workers=1).test_client()
    # 2 × 2 against 8: by hand, the ratio is |4 − 8| / (64 − 8).
    answer = {"best": "0", "worst": "2", "over_1": "2", "over_2": "8", "under_0": "8", "under_1": "2"}
    assert "<strong>0.07</strong>" in client.post(first, data=answer).text
    assert "<strong>0.00</strong>" in client.post(first, data=answer | {"under_1": "4"}).text
    assert 'value="4" selected' in client.get(first).text
    assert "selected" not in client.get(second).text
    assert omkg.listing("surveys")[0]["answers"] == 1
    with client.get("/dump") as dump:
        assert "panel" in dump.text
        assert not re.search(r"/answer/|/invitation/|expert-[0-9a-f]{10}", dump.text)
    assert first.rpartition("/")[2] not in str(list(omkg.Store.at().read().database))

    # The first form was sent at revision 0. Sending it again must not undo the second.
    assert client.post(first, data=answer | {"seen": "0"}).status_code == 409
    assert 'value="4" selected' in client.get(first).text
    assert client.post(second, data=answer | {"over_1": "10"}).status_code == 400
    assert client.post(second, data=answer | {"padding": "x" * 20_000}).status_code == 413
    assert client.post("/answer/guessed", data=answer).status_code == 404
    assert [client.post(second, data=answer).status_code for _ in range(RATES[0] + 1)] == [200] * RATES[0] + [
        429
    ]
    omkg.close_survey("panel")
    assert client.get(first).status_code == 404
    assert omkg.listing("surveys")[0]["answers"] == 2


def test_an_invitation_needs_its_survey(tmp_path):
    with pytest.raises(omkg.OmkgError, match="InvitationShape"):
        omkg.import_rdf(write(tmp_path / "i.ttl", "<urn:x:i> a <https://w3id.org/omkg/ns#Invitation> ."))
