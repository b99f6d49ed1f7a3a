"""The check that lets SERVICE call only listed addresses."""

from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from serving import mock

from omkg.graph.change import Change
from omkg.graph.sparql.queries import Request, tabulate
from omkg.model.errors import AccessError, OmkgError, QueryError

EMPTY = b'{"head": {"vars": []}, "results": {"bindings": [{}]}}'


@pytest.fixture(scope="module")
def remote():
    """A server of our own on loopback, and the paths that it was asked for."""
    asked = []

    def respond(handler, _):
        asked.append(handler.path)
        failing = handler.path == "/failing"
        return (
            (500, {}, b"internal secret")
            if failing
            else (200, {"Content-Type": "application/sparql-results+json"}, EMPTY)
        )

    with mock(respond) as address:
        yield address, asked


def run(query, services):
    return tabulate(Change().reader, Request(query, services=services))


gaps = st.sampled_from(["", " ", "\n", "\t", " # SERVICE <{ok}>\n", "#\r", "# \\u000A"])
openings = st.sampled_from(
    [
        "",
        "OPTIONAL {{ ?s ?p 1 }}",
        "VALUES ?x {{ <{no}> }}",
        "BIND ('SERVICE <{ok}>' AS ?y)",
        'BIND ("""#\n""" AS ?service)',
        "FILTER (1<2)",
        "SERVICE <{ok}> {{}}",
        "?s ?p 1",
        "{{}} UNION {{}} .",
    ]
)
keywords = st.sampled_from(["SERVICE", "service", "sErViCe SILENT", "SERVICESILENT", "\\u0053ERVICE"])
targets = st.sampled_from(
    ["<{no}>", "<{ok}>", "<{ok}/../forbidden>", "<{ok}?x>", ":forbidden", "<forbidden>", "?x", "service:"]
)
wrappers = st.sampled_from(
    ["%s", "LATERAL {{ %s }}", "FILTER EXISTS {{ %s }}", "{{ SELECT * {{ %s }} }}", "SERVICE <{ok}> {{ %s }}"]
)


@settings(max_examples=500)
@given(
    st.tuples(openings, gaps, keywords, gaps, targets, gaps), wrappers, st.sampled_from(["ASK", "SELECT *"])
)
def test_no_query_reaches_an_unlisted_address(remote, parts, wrapper, form):
    address, asked = remote
    prologue = "BASE <{root}/> PREFIX : <{root}/> PREFIX service: <{no}> "
    query = (prologue + form + " {{ " + wrapper % ("".join(parts) + "{{}}") + " }}").format(
        root=address, ok=address + "/allowed", no=address + "/forbidden"
    )
    asked.clear()
    with suppress(OmkgError):
        run(query, [address + "/allowed"])
    assert set(asked) <= {"/allowed"}, query


def test_listed_addresses_and_the_mere_word_pass(remote):
    address, asked = remote
    asked.clear()
    assert (
        len(
            run(
                f"SELECT * {{ SERVICE SILENT <{address}/a> {{}} BIND ('service' AS ?service) }}",
                [f"{address}/a"],
            )
        )
        == 1
    )
    assert len(run(f"SELECT * {{ SERVICE <{address}/b> {{}} }}", None)) == 1
    assert asked == ["/a", "/b"]
    assert not run("SELECT * { ?s a sd:Service }", [])
    with pytest.raises(AccessError):
        run(f"ASK {{ SERVICE <{address}/b> {{}} }}", [f"{address}/a"])


def test_a_remote_error_is_not_passed_on_to_the_public(remote):
    failing = remote[0] + "/failing"
    with pytest.raises(QueryError) as raised:
        run(f"SELECT * {{ SERVICE <{failing}> {{}} }}", [failing])
    assert "secret" not in str(raised.value)
