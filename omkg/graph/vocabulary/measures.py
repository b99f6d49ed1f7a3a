"""Measures as properties. Built-in ones are in omkg's namespace, and users' own under the store's base."""

import re

from omkg.graph.change import Change
from omkg.graph.sparql.text import Source
from omkg.graph.terms import Iri, node
from omkg.measures.catalogue import MEASURES, lookup
from omkg.model.alignment import local_name
from omkg.model.errors import OmkgError
from omkg.model.measure import Measure, Ratio
from omkg.model.namespaces import OMKG, XSD

_PROPERTIES = {measure.id: Iri(OMKG + measure.property_name) for measure in MEASURES.values()}


def describe_measure(iri: Iri, measure: Measure) -> str:
    facts = {
        "dcterms:identifier": measure.id,
        "rdfs:label": measure.label,
        "rdfs:comment": measure.definition or None,
        "dcterms:source": measure.source or None,
        "rdfs:range": Iri(XSD + ("integer" if measure.integer else "double")),
        "omkg:direction": measure.direction,
        "omkg:aggregation": "ratio" if isinstance(measure.aggregate, Ratio) else measure.aggregate,
        "omkg:minimum": None if measure.minimum is None else float(measure.minimum),
        "omkg:maximum": None if measure.maximum is None else float(measure.maximum),
        "omkg:unit": measure.unit or None,
    }
    return node(iri, "qb:MeasureProperty, owl:DatatypeProperty", facts)


def put_measure(change: Change, measure: Measure) -> Iri:
    """The measure's property, described in the store if the vocabulary does not describe it."""
    if measure.id in _PROPERTIES:
        return _PROPERTIES[measure.id]
    home = change.base / "measure" / measure.id
    iri = Iri(OMKG + measure.property_name) if lookup(measure.id) else home
    if home in change.written:
        return iri
    if not re.fullmatch(r"[a-z][a-z0-9_]*", measure.id):
        raise OmkgError(f"a measure's id is lower-case letters, digits and `_`, not {measure.id!r}")
    stored = change.reader.value(iri, "omkg:direction")
    if stored is None:
        change.put(home, [], describe_measure(iri, measure))
    elif stored != measure.direction:
        raise OmkgError(f"this store has the measure {measure.id} as a {stored}, not a {measure.direction}")
    return iri


def measure_at(source: Source, iri: str) -> Measure:
    """The measure that a property stands for."""
    if iri.startswith(OMKG):
        snake = re.sub("[A-Z]", lambda letter: "_" + letter[0].lower(), iri.removeprefix(OMKG))
        if measure := lookup(snake):
            return measure
    rows = source.select(
        """SELECT * { GRAPH ?g {
            $property dcterms:identifier ?id ; rdfs:label ?label ; rdfs:range ?range ;
                omkg:direction ?direction ; omkg:aggregation ?aggregation .
            OPTIONAL { $property omkg:unit ?unit }
        } }""",
        property=Iri(iri),
    )
    # The id becomes a variable's name in views, and this row may come from another server.
    if not rows or not re.fullmatch(r"[a-z][a-z0-9_]*", str(rows[0]["id"])):
        raise OmkgError(f"the graph does not describe the measure {local_name(iri)}")
    row = rows[0]
    return Measure(
        row["id"],
        row["label"],
        row["direction"],
        row["aggregation"] if row["aggregation"] in ("sum", "min", "max") else "mean",
        minimum=None,
        integer=row["range"] == XSD + "integer",
        unit=row["unit"] or "",
    )
