"""The gate reads a write's own text, and must still see what the rest of the store says."""

import pytest
from pyoxigraph import RdfFormat
from pyoxigraph import Store as Database

import omkg
from omkg.graph.copying import statements_of
from omkg.graph.database.draft import DraftGeneration
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.graph.validation import shapes
from omkg.model.errors import ShapeError
from omkg.model.namespaces import PROLOGUE

TOOL = '<urn:t> a omkg:Tool ; rdfs:label "t" .'
SYSTEM = '<urn:s> a omkg:System ; rdfs:label "s" ; doap:revision "1" ; omkg:tool <urn:t> .'
TOO_HEAVY = "omkg:weight [ omkg:weightValue 2e0 ] ."
CELL = '<urn:c> align:entity1 <urn:a> ; align:entity2 <urn:b> ; align:relation "=" ; align:measure 1e0 .'


def database_of(trig):
    database = Database()
    database.load(PROLOGUE + trig, RdfFormat.TRIG)
    return database


def write(stored, new):
    draft = DraftGeneration(database_of(f"<urn:old> {{ {stored} }}"), Iri("urn:"), {}, "")
    change = draft.change()
    change.put(Iri("urn:new"), [], new)
    draft.apply(change)


@pytest.mark.parametrize(
    ("stored", "new"),
    [
        (TOOL, SYSTEM),
        (TOOL + SYSTEM, '<urn:s> rdfs:comment "its tool is named only in the other graph" .'),
        # The same number, which the database writes otherwise.
        (CELL, f"<urn:x> align:map <urn:c> . {CELL}"),
    ],
)
def test_a_write_may_rest_on_other_graphs(stored, new):
    write(stored, new)


@pytest.mark.parametrize(
    ("stored", "new", "shape"),
    [
        (TOOL, '<urn:t> rdfs:label "second" .', "Tool"),
        ('<urn:t> rdfs:label "no tool" .', SYSTEM, "System"),
        ("<urn:c> align:entity1 <urn:second> .", f"<urn:x> align:map <urn:c> . {CELL}", "Cell"),
        (f"<urn:w> a omkg:WeightSet ; {TOO_HEAVY}", '<urn:w> rdfs:comment "" .', "sum to 1"),
        ("", '<urn:c> omkg:sibling "no cell" .', "Counterpart"),
        ("", f"[] a omkg:WeightSet ; {TOO_HEAVY}", "sum to 1"),
    ],
)
def test_a_breach_that_the_text_alone_does_not_show(stored, new, shape):
    with pytest.raises(ShapeError, match=shape):
        write(stored, new)


def test_every_chunk_is_checked(monkeypatch):
    monkeypatch.setattr(shapes, "_CHUNK_CHARACTERS", 1)
    reader = Reader(
        database_of("".join(f"<urn:{n}> {{ <urn:{n}> a omkg:Tool }}" for n in range(5))), Iri("urn:")
    )
    assert len(list(shapes.stored_violations(reader, reader.graphs()))) == 5


def test_the_audit_applies_rules_to_subclasses_too(tmp_path):
    file = tmp_path / "weights.ttl"
    file.write_text(f"{PROLOGUE} <urn:w> a [ rdfs:subClassOf omkg:WeightSet ] ; {TOO_HEAVY}")
    assert "weights must sum to 1" in omkg.validate(file, audit=True)["message"]


def test_copying_renames_no_literal_and_no_entity():
    said = r'<urn:a> <urn:p> "<urn:a> .\n<urn:a> <urn:p> <urn:a> .", <urn:a> ; align:entity1 <urn:a> .'
    reader = Reader(database_of(f"<urn:g> {{ {said} }}"), Iri("urn:"))
    found = list(statements_of(reader, "urn:g", lambda iri: iri.replace("urn:a", "urn:b")))
    assert {subject for subject, _, _ in found} == {"<urn:b>"}
    assert sorted(value for _, _, value in found) == [
        r'"<urn:a> .\n<urn:a> <urn:p> <urn:a> ."',
        "<urn:a>",
        "<urn:b>",
    ]
