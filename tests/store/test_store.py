import json

import pyoxigraph
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import write

from omkg import Store
from omkg.graph.sparql.text import bind
from omkg.graph.terms import Iri, node, slug, value_of
from omkg.model.errors import ShapeError, StoreError


def add_tool(store, name):
    with store.write() as change:
        iri = change.base / "tool" / name
        change.put(iri, [], node(iri, "omkg:Tool", {"rdfs:label": name}))


def tools(reader):
    return sorted(reader.select("SELECT ?name { ?tool a omkg:Tool ; rdfs:label ?name }").column("name"))


def test_a_reader_keeps_its_state_and_old_generations_are_swept():
    store = Store.at()
    add_tool(store, "a")
    early = store.read()
    for name in "bcd":
        add_tool(store, name)
    assert (tools(early), tools(store.read())) == (["a"], list("abcd"))
    del early
    add_tool(store, "e")
    assert [path.name for path in (store.folder / "generations").iterdir()] == ["5"]


@pytest.mark.parametrize("standalone", [False, True])
def test_a_violation_changes_nothing(standalone):
    store = Store.at()
    add_tool(store, "a")
    with (
        pytest.raises(ShapeError, match=r"<urn:bad> breaks omkg:ToolShape: rdfs:label fails MinCount"),
        store.write() as change,
    ):
        change.remove(change.base / "tool" / "a")
        change.put(Iri("urn:bad"), [], node("urn:bad", "omkg:Tool"), standalone)
    assert tools(store.read()) == ["a"]
    assert len(list((store.folder / "generations").iterdir())) == 1


def test_refusals(tmp_path):
    with pytest.raises(StoreError, match="there is no store"):
        Store.at().read()
    with pytest.raises(StoreError, match="not an omkg store"):
        add_tool(Store.at(write(tmp_path / "thesis" / "draft.tex", "x").parent), "a")
    add_tool(Store.at(), "a")
    pointer = Store.at().folder / "store.json"
    pointer.write_text(json.dumps(json.loads(pointer.read_text()) | {"format": 3}))
    with pytest.raises(StoreError, match="store format 3"):
        Store.at().read()


@given(
    st.text()
    | st.sampled_from(['" } DROP ALL #', "\\u0022", "$value"])
    | st.integers(-(2**60), 2**60)
    | st.floats(allow_nan=False, allow_infinity=False)
)
def test_a_parameter_stays_one_term(value):
    query = bind('SELECT ($value AS ?v) ("$value" AS ?w) {} # $value', {"value": value})
    ((found, untouched),) = pyoxigraph.Store().query(query)
    assert (value_of(found), untouched.value) == (value, "$value")


@given(st.text(min_size=1), st.text(min_size=1))
def test_names_give_distinct_plain_path_steps(one, other):
    assert (slug(one) == slug(other)) == (one == other)
    assert slug(one).isascii()
    assert not set(slug(one)) & set('/%?#<> "')
    assert not slug(one).startswith(".")
