import json
import sys
from pathlib import Path
from urllib.parse import parse_qs

import pyoxigraph
import pytest
from serving import fetch, free_port, mock, running, served
from support import program, require, small_track, write

import omkg
from omkg import OmkgError, Store
from omkg.model.errors import RemoteError

REFERENCES = {"101": "a b c", "201": "a b"}
VIEWS = [
    {},
    {"by": "system,test"},
    {"by": "tool,group", "aggregate": "mean", "where": "year>=2018"},
    {"by": "system", "aggregate": "sd", "measures": "f1"},
    {"by": "system", "aggregate": "harmonic", "measures": "recall"},
    {"by": "test", "where": "system=LogMapLt", "measures": "f2"},
    {"by": "test,system", "measures": "f1", "derive": "rank,normalised,distance"},
]
GERBIL = """# Made-up results in the manner of GERBIL and HOBBIT.
PREFIX g: <http://w3id.org/gerbil/vocab#> PREFIX h: <http://w3id.org/hobbit/vocab#> PREFIX : <http://example.org/>
:t1 g:annotator :One ; g:dataset :Data ; g:microPrecision 0.5 ; g:microF1 0.25 ; g:macroF1 0.9 ; g:statusCode 0 .
:t2 g:annotator :Two ; g:dataset :Data ; g:microF1 0.0 ; g:statusCode -106 .
[] h:involvesSystemInstance :s3 ; h:involvesBenchmark :Data ; :fmeasure 0.75 .
:s3 <http://www.w3.org/2000/01/rdf-schema#label> "Three" .
"""


@pytest.fixture
def stores(tmp_path):
    """Two repositories with the same default base IRI and the same test data."""
    ours, theirs = tmp_path / "ours", tmp_path / "theirs"
    omkg.evaluate(
        *small_track(tmp_path / "a", REFERENCES, LogMapLt={"101": "a b=x", "201": "a b"}, Ann={"101": "c"}),
        "c-2018",
        store=ours,
    )
    omkg.evaluate(
        *small_track(tmp_path / "b", REFERENCES, LogMapLite=REFERENCES), "c-2018", measures="f2", store=theirs
    )
    return ours, theirs


def capped_endpoint(database, cap, failures=0):
    """Gives at most `cap` rows without saying so, after some failures that pass."""
    remaining = [failures]

    def respond(_, body):
        if remaining[0]:
            remaining[0] -= 1
            return 503, {}, b""
        solutions = database.query(parse_qs(body.decode())["query"][0], use_default_graph_as_union=True)
        answer = json.loads(solutions.serialize(format=pyoxigraph.QueryResultsFormat.JSON))
        del answer["results"]["bindings"][cap:]
        return 200, {"Content-Type": "application/sparql-results+json"}, json.dumps(answer).encode()

    return mock(respond)


def test_two_services_federate_and_harvest_without_echo(stores):
    ours, theirs = stores
    with (
        served(theirs, "--workers", 1) as there,
        served(ours, "--workers", 1, "--allow-service", f"{there}/sparql") as here,
    ):
        tools = "[] a omkg:Tool ; rdfs:label ?name"
        shared = f"SELECT ?name {{ {tools} SERVICE <{there}/sparql> {{ {tools} }} }}"
        assert fetch(here + "/sparql", "text/csv", query=shared)[2].split() == ["name", "LogMapLt"]
        assert omkg.query(shared, store=ours).column("name") == ["LogMapLt"]
        assert omkg.view("c-2018", endpoint=there + "/sparql") == omkg.view("c-2018", store=theirs)
        for _ in range(2):
            omkg.harvest(there, name="them", store=ours)
            omkg.harvest(here + "/dump", name="us", store=theirs)
        state = Store.at(ours).generations.state()
        omkg.harvest(there + "/sparql", name="them", store=ours)
        assert Store.at(ours).generations.state() == state
        with pytest.raises(OmkgError, match="is this store"):
            omkg.harvest(here, store=ours)
        assert "Harvested" in fetch(here + "/harvest/them/campaign/c-2018", "text/html")[2]
    assert omkg.listing(store=ours).column("campaign") == ["c-2018", "c-2018@them"]
    assert omkg.listing(store=theirs).column("campaign") == ["c-2018", "c-2018@us"]
    board = omkg.view("c-2018", by="tool", measures="tp", same_data=True, store=ours)
    assert [(row["tool"], row["origin"], row["tp"]) for row in board] == [
        ("LogMapLt", "them", 5),
        ("LogMapLt", "computed", 3),
        ("Ann", "computed", 1),
    ]
    assert len(omkg.explain_run("c-2018@them", store=ours)) == 5
    assert not omkg.validate(store=ours)
    omkg.remove("them", store=ours)
    assert omkg.listing(store=ours).column("campaign") == ["c-2018"]


def test_a_row_cap_and_passing_failures_lose_nothing(stores, tmp_path):
    ours, theirs = stores
    with capped_endpoint(Store.at(theirs).read_public().database, 37, failures=1) as address:
        omkg.harvest(address, name="them", store=ours)
    omkg.export(tmp_path / "them.nq", store=theirs)
    with pytest.warns(omkg.Notice, match="has not changed"):
        omkg.harvest(tmp_path / "them.nq", store=ours)


def test_a_whole_dump_brings_nothing_private(stores, tmp_path):
    ours, theirs = stores
    omkg.set_access("c-2018", "blind", store=theirs)
    omkg.export(tmp_path / "them.nq", store=theirs)
    omkg.harvest(tmp_path / "them.nq", store=ours)
    assert omkg.view("c-2018@them", store=ours)[0]["f2"] == 1
    assert not omkg.explain_run("c-2018@them", store=ours)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ('<http://127.0.0.1:8000/campaign/c-2018> <urn:x:p> "x"', "which is not theirs"),
        (
            "<https://them.example/x> <https://w3id.org/omkg/ns#campaign> <http://127.0.0.1:8000/campaign/c-2018>",
            "attaches its results to our",
        ),
        (
            '<https://them.example/campaign/c-2018> <https://w3id.org/omkg/ns#year> "soon"',
            "breaks omkg:CampaignShape",
        ),
    ],
)
def test_a_harvest_cannot_touch_our_statements(stores, tmp_path, statement, message):
    ours, theirs = stores
    omkg.init(base_iri="https://them.example/", store=theirs)
    omkg.export(tmp_path / "them.nq", store=theirs)
    with (tmp_path / "them.nq").open("a") as dump:
        dump.write(f"{statement} <https://them.example/campaign/c-2018> .\n")
    state = Store.at(ours).generations.state()
    with pytest.raises(OmkgError, match=message):
        omkg.harvest(tmp_path / "them.nq", store=ours)
    assert Store.at(ours).generations.state() == state


def test_gerbil_and_hobbit_results_through_the_mapping(tmp_path):
    database = pyoxigraph.Store()
    database.load(GERBIL, pyoxigraph.RdfFormat.TURTLE, to_graph=pyoxigraph.NamedNode("urn:x:g"))
    with capped_endpoint(database, 2) as address:
        omkg.harvest(address, name="live", mapping="gerbil")
    omkg.harvest(write(tmp_path / "dump.ttl", GERBIL), mapping="gerbil")
    for name in ("live", "dump"):
        rows = [
            tuple(row.values()) for row in omkg.view(f"results@{name}", by="system,origin", order="system")
        ]
        assert rows == [("One", name, 0.5, 0.25), ("Three", name, None, 0.75)]


def test_gerbils_old_namespace_swapped_names_and_parts(tmp_path):
    names = 'g:annotator "http://x/dataId/annotators/Data" ; g:dataset "http://x/dataId/corpora/Tool"'
    made_up = f"""PREFIX g: <http://gerbil.aksw.org/gerbil/vocab#>
        <urn:x:1> {names} ; g:microF1 0.25 . <urn:x:2> {names} ; g:microF1 0.75 ; g:subExperimentOf <urn:x:1> ."""
    omkg.harvest(write(tmp_path / "old.ttl", made_up), mapping="gerbil")
    (row,) = omkg.view("results@old", by="system,test")
    assert (row["system"], row["test"], row["f1"]) == ("Tool", "Data", 0.25)


def test_redirects_are_not_followed_and_silence_times_out():
    with (
        mock(lambda *_: (302, {"Location": "/elsewhere"}, b"")) as address,
        pytest.raises(RemoteError, match="moved to /elsewhere"),
    ):
        omkg.harvest(address)
    with pytest.raises(RemoteError, match="did not answer"):
        omkg.harvest(f"http://127.0.0.1:{free_port()}", timeout=0.2)


def assert_same_views(store, endpoint, tolerance):
    for options in VIEWS:
        local, remote = (
            omkg.view("c-2018", store=store, **options),
            omkg.view("c-2018", endpoint=endpoint, **options),
        )
        assert list(remote) == [pytest.approx(row, abs=tolerance) for row in local], options
    assert omkg.query("leaderboard", endpoint=endpoint).column("system") == ["LogMapLt", "Ann"]


def test_publishing_to_oxigraph_and_withdrawing(stores):
    server, address = Path(sys.executable).with_name("oxigraph"), f"127.0.0.1:{free_port()}"
    require(server.exists(), "the oxigraph server is not installed")
    url, cells = f"http://{address}", "ASK { GRAPH ?g { ?cell align:entity1 ?entity } }"
    with running([server, "serve", "--bind", address], url):
        omkg.publish(url + "/store", store=stores[0])
        assert_same_views(stores[0], url + "/query", 1e-12)
        assert omkg.query(cells, endpoint=url + "/query")[0]["answer"]
        omkg.set_access("c-2018", "blind", store=stores[0])
        assert omkg.publish(url + "/store", store=stores[0])[0]["sent"] == 0
        assert not omkg.query(cells, endpoint=url + "/query")[0]["answer"]


def test_publishing_to_virtuoso(stores, tmp_path, monkeypatch):
    port = free_port()
    settings = f"""[Database]\nDatabaseFile = v.db\n[Parameters]
ServerPort = 127.0.0.1:{free_port()}\nDisableUnixSocket = 1
[HTTPServer]\nServerPort = 127.0.0.1:{port}\nServerRoot = .\nServerThreads = 4\n[SPARQL]\nResultSetMaxRows = 100\n"""
    folder, url = write(tmp_path / "virtuoso" / "virtuoso.ini", settings).parent, f"http://127.0.0.1:{port}"
    with running([program("virtuoso-t"), "+foreground"], url + "/sparql", cwd=folder):
        with pytest.raises(RemoteError, match="401"):
            omkg.publish(url + "/sparql-graph-crud-auth", store=stores[0])
        # The account that a new Virtuoso database is documented to start with.
        monkeypatch.setenv("OMKG_USER", "dba")
        monkeypatch.setenv("OMKG_PASSWORD", "dba")
        omkg.publish(url + "/sparql-graph-crud-auth", store=stores[0])
        # Virtuoso prints six digits.
        assert_same_views(stores[0], url + "/sparql", 1e-5)
