"""Validation by pyshacl, the reference engine: slower than the gate, and independent of it."""

from collections.abc import Iterable
from typing import Any

from pyoxigraph import Quad, RdfFormat, Store, parse

from omkg.graph.validation.engines import Violation
from omkg.graph.validation.shapes import shapes_turtle
from omkg.model.errors import OmkgError
from omkg.model.namespaces import compact

_RESULTS = """PREFIX sh: <http://www.w3.org/ns/shacl#>
SELECT ?node ?shape (MIN(?text) AS ?message) {
    ?result sh:focusNode ?node ; sh:sourceShape ?shape .
    OPTIONAL { ?result sh:resultMessage ?text }
} GROUP BY ?result ?node ?shape"""


def violations(quads: Iterable[Quad], shapes: str | None = None) -> list[Violation]:
    """The union of the quads against omkg's shapes, or against other shapes in Turtle."""
    import pyshacl
    import rdflib
    from oxrdflib import OxigraphStore

    def union(statements: Iterable[Quad]) -> rdflib.Graph:
        store = Store()
        store.bulk_extend(Quad(quad.subject, quad.predicate, quad.object) for quad in statements)
        return rdflib.Graph(OxigraphStore(store=store), rdflib.graph.DATASET_DEFAULT_GRAPH_ID)

    # Both go through Oxigraph, or rdflib would take "a" and "a"^^xsd:string for different terms.
    data, rules = union(quads), rdflib.Graph() + union(parse(shapes or shapes_turtle(), RdfFormat.TURTLE))
    try:
        report: Any = pyshacl.validate(data, shacl_graph=rules, inplace=True)[1]
    except pyshacl.errors.ReportableRuntimeError as error:
        report = error
    if isinstance(report, Exception):
        raise OmkgError(f"the shapes cannot be applied: {report}")

    def named(shape: Any) -> str:
        owner = rules.value(None, rdflib.SH.property, shape) if isinstance(shape, rdflib.BNode) else shape
        return compact(str(owner or shape))

    found = (
        Violation(row.node.n3(), named(row.shape), str(row.message or "")) for row in report.query(_RESULTS)
    )
    return sorted(found, key=str)
