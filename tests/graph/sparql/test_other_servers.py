"""A server whose default graph is empty, as Fuseki's is, and which may want credentials."""

from base64 import b64encode
from urllib.parse import parse_qs

import pyoxigraph
import pytest
from rdflib.plugins.sparql.parser import parseQuery
from rdflib.plugins.sparql.parserutils import CompValue
from serving import mock

import omkg
from omkg.graph.sparql.library import named_queries
from omkg.model.errors import OmkgError, RemoteError
from omkg.views.cube.dimensions import DIMENSIONS

BASIC = "Basic " + b64encode(b"ann:made-up secret").decode()


def endpoint(database, authorisation=None, challenge='Basic realm="made up"'):
    def respond(handler, body):
        if (sent := handler.headers["Authorization"]) != authorisation:
            return 401, {"WWW-Authenticate": challenge}, f"refused {sent}".encode()
        answer = database.query(parse_qs(body.decode())["query"][0])
        headers = {"Content-Type": "application/sparql-results+json"}
        return 200, headers, answer.serialize(format=pyoxigraph.QueryResultsFormat.JSON)

    return mock(respond)


@pytest.fixture(autouse=True)
def no_credentials(monkeypatch):
    for name in ("OMKG_USER", "OMKG_PASSWORD", "OMKG_TOKEN"):
        monkeypatch.delenv(name, raising=False)


def asks_the_default_graph(part):
    if isinstance(part, CompValue):
        return part.name == "TriplesBlock" or (
            part.name != "GraphGraphPattern" and any(map(asks_the_default_graph, part.values()))
        )
    return isinstance(part, list) and any(map(asks_the_default_graph, part))


def test_no_named_query_asks_the_default_graph():
    assert asks_the_default_graph(parseQuery("ASK { GRAPH ?g { ?a ?b ?c } FILTER EXISTS { ?a ?b 1 } }")[1])
    assert [
        name for name, query in named_queries().items() if asks_the_default_graph(parseQuery(query.text)[1])
    ] == []


def test_queries_and_views_give_the_stores_rows(demo_store):
    omkg.rank("demo", weights={"precision": 1, "recall": 1}, uncertain=True)
    views = [{"by": name} for name in DIMENSIONS]
    views += [{"where": "system=eager", "derive": "rank"}, {"aggregate": "macro"}, {"same_data": True}]
    with demo_store.read() as reader, endpoint(reader.database) as address:
        for name in ("rankings", "close-calls", "surveys", "tasks"):
            assert len(rows := reader.select(named_queries()[name].text)) > 0
            assert list(omkg.query(name, endpoint=address)) == list(rows)
        for view in views:
            assert omkg.view("demo", **view, endpoint=address) == omkg.view("demo", **view), view


@pytest.mark.parametrize(
    ("variables", "header"),
    [
        ({"OMKG_USER": "ann", "OMKG_PASSWORD": "made-up secret"}, BASIC),
        ({"OMKG_TOKEN": "secret"}, "Bearer secret"),
    ],
)
def test_credentials_go_to_the_endpoint_and_to_no_harvest(monkeypatch, variables, header):
    with endpoint(pyoxigraph.Store(), header) as address:
        with pytest.raises(RemoteError, match=r"answered 401.*Set OMKG_USER"):
            omkg.query("ASK {}", endpoint=address)
        for name, value in variables.items():
            monkeypatch.setenv(name, value)
        assert omkg.query("ASK {}", endpoint=address)[0]["answer"]
        with pytest.raises(RemoteError, match="refused None"):
            omkg.harvest(address)


@pytest.mark.parametrize(
    ("token", "challenge"), [("secret", 'Bearer realm="x"'), ("", 'Basic realm="x"'), ("sec\nret secret", "")]
)
def test_a_refusal_shows_no_credentials(monkeypatch, token, challenge):
    for name, value in (("USER", "ann"), ("PASSWORD", "made-up secret"), ("TOKEN", token)):
        monkeypatch.setenv(f"OMKG_{name}", value)
    with (
        endpoint(None, "other", challenge) as address,
        pytest.raises(OmkgError, match="OMKG_TOKEN") as raised,
    ):
        omkg.query("ASK {}", endpoint=address)
    assert "secret" not in str(raised.value) and BASIC not in str(raised.value)
