import json
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import ExitStack
from urllib.parse import quote, urlsplit

import psutil
import pytest
import rdflib
from pyoxigraph import NamedNode, QueryResultsFormat, RdfFormat, parse, parse_query_results
from rdflib.plugins.stores.sparqlstore import SPARQLStore
from serving import fetch, free_port, served
from SPARQLWrapper import JSON, POST, TURTLE, SPARQLWrapper
from support import program, small_track

import omkg

NAMES = "SELECT ?name { ?tool a omkg:Tool ; rdfs:label ?name } ORDER BY ?name"
RUNAWAY = "SELECT (COUNT(*) AS ?n) { ?a ?b ?c . ?d ?e ?f . ?g ?h ?i . ?j ?k ?l }"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("endpoint"), free_port()
    store, log = folder / "store", folder / "log"
    omkg.init(
        base_iri=f"http://127.0.0.1:{port}",
        license="https://example.org/licence",
        publisher="Us",
        store=store,
    )
    inputs = small_track(folder, {"one": "a b"}, **{"Ann é%2F1": {"one": "a"}, "Bee": {"one": "a b=x"}})
    omkg.evaluate(*inputs, "c", measures="f2", store=store)
    limits = ("--query-timeout", 3, "--worker-memory", 900, "--result-size", 1)
    with log.open("w") as errors, served(store, *limits, port=port, stderr=errors) as address:
        yield address, store, log


def names(text):
    return [row["name"]["value"] for row in json.loads(text)["results"]["bindings"]]


def test_the_three_ways_to_send_a_query(service):
    url = service[0] + "/sparql"
    direct = fetch(url, data=NAMES.encode(), headers={"Content-Type": "application/sparql-query"})
    form = fetch(url, data=b"query=" + NAMES.encode())
    for status, headers, text in (fetch(url, query=NAMES), direct, form):
        assert (status, headers.get_content_type()) == (200, "application/sparql-results+json")
        assert headers["Access-Control-Allow-Origin"] == "*"
        assert names(text)[:2] == ["Ann é/1", "Bee"]


@pytest.mark.parametrize(
    ("path", "accept", "expected"),
    [
        ("/sparql?query=ASK%7B%7D", "application/json, text/html;q=0.1", "application/sparql-results+json"),
        ("/sparql?query=ASK%7B%7D", "application/xml, text/html;q=0.1", "application/sparql-results+xml"),
        ("/sparql?query=ASK%7B%7D", "text/html, application/xml;q=0.9, */*;q=0.8", "text/html"),
        ("/sparql", "application/json", "application/ld+json"),
        ("/campaign/c", "application/json", "application/ld+json"),
        ("/campaign/c", "application/json;q=0.5, text/turtle", "text/turtle"),
        ("/ns", "application/xml", "application/rdf+xml"),
        ("/dump", "text/html", "application/n-quads"),
        ("/dump", "text/html, application/trig;q=0.5", "application/trig"),
        ("/dump", "text/html, application/xml;q=0.9, */*;q=0.8", "application/n-quads"),
    ],
)
def test_a_client_gets_the_nearest_to_what_it_accepts(service, path, accept, expected):
    status, headers, _ = fetch(service[0] + path, accept)
    assert (status, headers.get_content_type()) == (200, expected)


def test_each_format_of_each_form(service):
    url = service[0] + "/sparql"
    for kind in (QueryResultsFormat.JSON, QueryResultsFormat.XML, QueryResultsFormat.TSV):
        assert (
            next(parse_query_results(fetch(url, kind.media_type, query=NAMES)[2], kind))[0].value == "Ann é/1"
        )
        assert bool(parse_query_results(fetch(url, kind.media_type, query="ASK {}")[2], kind))
    assert fetch(url, "text/csv", query=NAMES)[2].splitlines()[:2] == ["name", "Ann é/1"]
    for kind in (RdfFormat.TURTLE, RdfFormat.N_TRIPLES, RdfFormat.RDF_XML, RdfFormat.JSON_LD):
        for query in ("DESCRIBE <tool/bee>", "CONSTRUCT WHERE { <tool/bee> ?p ?o }"):
            assert "Bee" in {
                quad.object.value for quad in parse(fetch(url, kind.media_type, query=query)[2], kind)
            }
    assert "SPARQL11Query" in fetch(url)[2]


def test_dataset_parameters(service):
    url, bee = service[0] + "/sparql", service[0] + "/tool/bee"
    assert names(fetch(url, query=NAMES, **{"default-graph-uri": bee})[2]) == ["Bee"]
    graphs = "SELECT DISTINCT ?name { GRAPH ?name { ?s ?p ?o } }"
    assert names(fetch(url, query=graphs, **{"named-graph-uri": bee})[2]) == [bee]
    assert names(fetch(url, query=f"SELECT ?name FROM <{bee}> {{ ?s rdfs:label ?name }}")[2]) == ["Bee"]


@pytest.mark.parametrize(
    ("status", "request_"),
    [
        (400, {"query": "SELEC"}),
        (400, {"query": ["ASK {}", "ASK {}"]}),
        (400, {"query": "DROP ALL"}),
        (400, {"data": b"update=DROP ALL"}),
        (400, {"data": b"DROP ALL", "headers": {"Content-Type": "application/sparql-update"}}),
        (403, {"query": "ASK { SERVICE <http://127.0.0.1:9/> {} }"}),
        (406, {"query": "ASK {}", "accept": "text/turtle"}),
        # The declared length is enough. Sending that much would race with the server's hanging up.
        (413, {"data": b"", "headers": {"Content-Length": str(2**20 + 1)}}),
        (415, {"data": b"ASK {}", "headers": {"Content-Type": "text/plain"}}),
        (422, {"query": "SELECT * { ?a ?b ?c . ?d ?e ?f }"}),
    ],
)
def test_refusals(service, status, request_):
    assert fetch(service[0] + "/sparql", **request_)[0] == status


def test_usual_clients_work_unmodified(service):
    url = service[0] + "/sparql"
    wrapper = SPARQLWrapper(url, returnFormat=JSON)
    wrapper.setQuery(NAMES)
    assert wrapper.queryAndConvert()["results"]["bindings"][1]["name"]["value"] == "Bee"
    wrapper.setMethod(POST)
    wrapper.setReturnFormat(TURTLE)
    wrapper.setQuery("DESCRIBE <tool/bee>")
    assert b'"Bee"' in wrapper.queryAndConvert()
    graph = rdflib.Graph(SPARQLStore(url), rdflib.graph.DATASET_DEFAULT_GRAPH_ID)
    assert str(graph.value(rdflib.URIRef(service[0] + "/tool/bee"), rdflib.RDFS.label)) == "Bee"
    curl = [program("curl"), "-sSf", "--data-urlencode", f"query={NAMES}", url]
    assert names(subprocess.run(curl, check=True, capture_output=True).stdout)[1] == "Bee"


@pytest.mark.parametrize(
    ("query", "message"),
    [
        (RUNAWAY, "time limit"),
        ("ASK " + "{" * 20_000 + "}" * 20_000, "nested too deeply"),
        (
            "ASK { BIND ('0123456789' AS ?v0) "
            + " ".join(f"BIND (CONCAT({', '.join([f'?v{n}'] * 10)}) AS ?v{n + 1})" for n in range(9))
            + " FILTER (STRLEN(?v9) = 0) }",
            "too much memory|time limit",
        ),
    ],
    ids=["runaway", "nested", "hungry"],
)
def test_a_bad_query_fails_alone(service, query, message):
    url = service[0] + "/sparql"
    with ThreadPoolExecutor() as pool:
        bad = pool.submit(
            fetch, url, data=query.encode(), headers={"Content-Type": "application/sparql-query"}
        )
        while not bad.done():
            assert fetch(url, query=NAMES)[0] == 200
            wait([bad], 0.2)
    assert bad.result()[0] == 422
    assert any(part in bad.result()[2] for part in message.split("|"))
    assert fetch(url, query=NAMES)[0] == 200


def test_a_service_busy_with_queries_says_so_and_still_shows_pages(service):
    with ThreadPoolExecutor() as pool:
        replies = [pool.submit(fetch, service[0] + "/sparql", query=RUNAWAY) for _ in range(3)]
        assert fetch(service[0] + "/health")[0] == 200
        pages = []
        while not all(reply.done() for reply in replies):
            pages.append(fetch(service[0] + "/guide", "text/html", fresh=len(pages))[0])
            wait(replies, 0.3)
    assert set(pages) == {200}
    assert sorted(reply.result()[0] for reply in replies) == [422, 422, 503]
    assert [reply.result()[1]["Retry-After"] for reply in replies if reply.result()[0] == 503] == ["2"]


def connect(address):
    return socket.create_connection(("127.0.0.1", urlsplit(address).port), timeout=60)


def test_a_query_stops_when_its_client_hangs_up(service):
    address, _, log = service
    with connect(address) as client:
        client.sendall(f"GET /sparql?gone=1&query={quote(RUNAWAY)} HTTP/1.1\r\nHost: here\r\n\r\n".encode())
        # Once a later request has its answer, this one has been taken up.
        assert fetch(address + "/sparql", query=NAMES)[0] == 200
    for _ in range(600):
        if logged := [line for line in log.read_text().splitlines() if "gone=1" in line]:
            break
        time.sleep(0.1)
    assert logged[0].split()[-3] == "499"


def test_idle_connections_make_room_for_new_ones(service):
    with ExitStack() as stack:
        idle = [stack.enter_context(connect(service[0])) for _ in range(510)]
        assert fetch(service[0] + "/health")[0] == 200
        assert idle[0].recv(1) == b""


def test_unread_dumps_block_no_other(service):
    client = omkg.create_app(service[1], workers=1).test_client()
    with ExitStack() as stack:
        dumps = [stack.enter_context(client.get("/dump")) for _ in range(12)]
        assert {dump.status_code for dump in dumps} == {200}
        assert b"Bee" in dumps[-1].data
        assert dumps[0].data == dumps[-1].data


def test_triples_come_in_the_format_that_is_named(service):
    url, query = service[0] + "/sparql", "DESCRIBE <tool/bee>"
    assert fetch(url, query=query, format="json")[1].get_content_type() == "application/ld+json"
    assert fetch(url, query=query, format="csv")[0] == 406


def test_a_remark_names_the_nearest_term(service):
    status, headers, _ = fetch(service[0] + "/sparql", query="ASK { ?s omkg:précision ?o }")
    assert status == 200
    assert "Did you mean omkg:precision" in json.loads(headers["Omkg-Remarks"])[0]
    assert "Omkg-Remarks" not in fetch(service[0] + "/sparql", query=NAMES)[1]


def test_views_and_named_queries_as_data(service):
    address, store, log = service
    assert json.loads(fetch(address + "/view", campaign="c", by="system,test")[2]) == list(
        omkg.view("c", by="system,test", store=store)
    )
    assert (
        fetch(address + "/view", "text/csv", campaign="c", measures="tp")[2]
        == "system,tp\nAnn é/1,1\nBee,1\n"
    )
    assert json.loads(fetch(address + "/query/leaderboard", campaign="c")[2])[0]["system"] == "Ann é/1"
    assert fetch(address + "/view", campaign="nothing")[0] == 404
    assert "GET /query/leaderboard?campaign=c 200" in log.read_text()


def test_a_crawl_from_the_root_reaches_everything_and_only_what_answers(service):
    address, store, _ = service
    seen, pending = {address + "/"}, [address + "/"]
    while pending:
        iri = pending.pop()
        status, headers, text = fetch(iri, "application/n-triples, */*;q=0.1")
        assert status == 200, iri
        terms = (
            term
            for quad in parse(text, RdfFormat.from_media_type(headers.get_content_type()))
            for term in quad.triple
        )
        found = {
            term.value for term in terms if isinstance(term, NamedNode) and term.value.startswith(address)
        }
        pending += found - seen
        seen |= found
    minted = {
        quad.subject.value for quad in omkg.Store.at(store).read().database if address in str(quad.subject)
    }
    assert minted <= seen
    catalogue = fetch(address + "/.well-known/void")[2]
    assert all(
        part in catalogue for part in ("void:sparqlEndpoint", "dcat:Catalog", "example.org/licence", '"Us"')
    )
    assert "omkg:precision" in fetch(address + "/ns")[2]
    assert fetch(address + "/nothing/here")[0] == 404


def test_alignments_download(service, tmp_path):
    for name in ("alignment", "sssom"):
        (tmp_path / name).write_text(
            fetch(service[0] + "/campaign/c/run/Bee/one/1/alignment", format=name)[2]
        )
        assert (
            omkg.score(
                tmp_path / name, reference=[("http://s#a", "http://t#a"), ("http://s#b", "http://t#x")]
            )[0]["f1"]
            == 1
        )


def test_a_commit_appears_without_a_restart_and_changes_the_etag(service, tmp_path):
    address, store, _ = service
    for path in ("/campaign/c", "/dump"):
        tag = fetch(address + path)[1]["ETag"]
        assert fetch(address + path, headers={"If-None-Match": tag})[0] == 304
    assert (
        fetch(address + "/campaign/c", "application/ld+json")[1]["ETag"]
        != fetch(address + "/campaign/c")[1]["ETag"]
    )
    omkg.evaluate(*small_track(tmp_path, {"one": "a"}, Zed={"one": "a"}), "later", store=store)
    assert names(fetch(address + "/sparql", query=NAMES)[2])[-1] == "Zed"
    status, _, dump = fetch(address + "/dump", "application/trig", headers={"If-None-Match": tag})
    assert status == 200
    assert set(parse(dump, RdfFormat.TRIG)) == set(omkg.Store.at(store).read().database)


def test_under_a_path_prefix(service):
    client = omkg.create_app(service[1], workers=1).test_client()
    html = client.get(
        "/campaign/c", base_url="http://localhost/results", headers={"Accept": "text/html"}
    ).text
    assert 'href="/results/system/Bee/c"' in html
    assert 'href="/' not in html.replace('href="/results/', "")


def test_ctrl_c_stops_a_long_query(service):
    command = [sys.executable, "-m", "omkg", "--store", service[1], "query", RUNAWAY]
    with subprocess.Popen(
        command, stderr=subprocess.PIPE, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as asking:
        while not (workers := psutil.Process(asking.pid).children()) or workers[0].cpu_times().user < 0.5:
            time.sleep(0.05)
        asking.send_signal(signal.SIGINT)
        assert b"Traceback" not in asking.communicate(timeout=20)[1]
    assert not workers[0].is_running()
