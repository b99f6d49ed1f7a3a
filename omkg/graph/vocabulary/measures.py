"""Measures as properties. Built-in ones are in omkg's namespace; others in their own, or under the store's base."""

import re
from collections.abc import Iterable
from dataclasses import replace

from omkg.graph.change import Change
from omkg.graph.sparql.text import Source
from omkg.graph.terms import Iri, node
from omkg.measures.catalogue import MEASURES, is_built_in, lookup
from omkg.model.alignment import local_name
from omkg.model.errors import OmkgError
from omkg.model.measure import MEASURE_ID, Measure, Ratio, property_name
from omkg.model.namespaces import OMKG, XSD

_PROPERTIES = {measure.id: Iri(OMKG + measure.property_name) for measure in MEASURES.values()}


def describe_measure(base: Iri, iri: Iri, measure: Measure) -> str:
    """Turtle for a measure's property, with a ratio's terms under `base`."""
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
    described = [node(iri, "qb:MeasureProperty, owl:DatatypeProperty", facts)]
    if isinstance(ratio := measure.aggregate, Ratio):
        described.append(node(iri, None, {"omkg:valueWhenEmpty": float(ratio.empty)}))
        for side, terms in (("numerator", ratio.numerator), ("denominator", ratio.denominator)):
            for part, coefficient in terms.items():
                term = base / "measure" / measure.id / side / part
                said = {
                    "omkg:part": _property(base, lookup(part) or replace(measure, id=part)),
                    "omkg:coefficient": float(coefficient),
                }
                described += [node(iri, None, {f"omkg:{side}": term}), node(term, "omkg:RatioTerm", said)]
    return "".join(described)


def _property(base: Iri, measure: Measure) -> Iri:
    if is_built_in(measure.id):
        return Iri(OMKG + measure.property_name)
    return (
        Iri(measure.namespace + measure.property_name) if measure.namespace else base / "measure" / measure.id
    )


def measure_graphs(change: Change, ids: Iterable[str]) -> list[Iri]:
    """The graphs that describe those of the measures that are not built in. What names one belongs to its graph."""
    homes = (change.base / "measure" / name for name in ids if not is_built_in(name))
    return [home for home in homes if change.has(home)]


def put_measure(change: Change, measure: Measure) -> Iri:
    """The measure's property, described in the store if the vocabulary does not describe it."""
    home = change.base / "measure" / measure.id
    if measure.id in _PROPERTIES:
        # A store may have defined a measure such as `tokens` before omkg did. Its tables keep that one.
        is_own = measure != MEASURES[measure.id] and change.reader.has(home)
        return home if is_own else _PROPERTIES[measure.id]
    iri = _property(change.base, measure)
    if home in change.written:
        return iri
    if not MEASURE_ID.fullmatch(measure.id):
        raise OmkgError(f"a measure's id is lower-case letters, digits and `_`, not {measure.id!r}")
    stored = change.reader.value(iri, "omkg:direction")
    if not change.has(home) and stored is None:
        change.put(home, [], describe_measure(change.base, iri, measure))
    elif stored is None:
        raise OmkgError(f"this store has another measure named {measure.id}, in another namespace")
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
            OPTIONAL { $property rdfs:comment ?definition }
        } }""",
        property=Iri(iri),
    )
    # The id becomes a variable's name in views, and this row may come from another server.
    if not rows or not MEASURE_ID.fullmatch(str(rows[0]["id"])):
        raise OmkgError(f"the graph does not describe the measure {local_name(iri)}")
    row = rows[0]
    return Measure(
        row["id"],
        row["label"],
        row["direction"],
        row["aggregation"] if row["aggregation"] in ("sum", "min", "max") else _ratio(source, iri) or "mean",
        row["definition"] or "",
        minimum=None,
        integer=row["range"] == XSD + "integer",
        unit=row["unit"] or "",
        namespace="" if iri.endswith(f"/measure/{row['id']}") else iri.removesuffix(property_name(row["id"])),
    )


def _ratio(source: Source, iri: str) -> Ratio | None:
    rows = source.select(
        """SELECT * {
            GRAPH ?g { $property ?side ?term ; omkg:valueWhenEmpty ?empty }
            GRAPH ?g { ?term omkg:part ?part ; omkg:coefficient ?times }
            GRAPH ?h { ?part dcterms:identifier ?id }
        } ORDER BY ?id""",
        property=Iri(iri),
    )
    if not rows or not all(MEASURE_ID.fullmatch(str(name)) for name in rows["id"]):
        return None
    sides = (
        {r["id"]: float(r["times"]) for r in rows if r["side"] == OMKG + side}
        for side in ("numerator", "denominator")
    )
    return Ratio(next(sides), next(sides), float(rows[0]["empty"]))
