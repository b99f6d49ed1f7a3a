"""Reading one unchanging state of the graph."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import pyoxigraph
from pyoxigraph import NamedNode, Quad, RdfFormat

from omkg.graph.sparql.text import bind
from omkg.graph.terms import Iri, known, value_of
from omkg.model.namespaces import PREFIXES
from omkg.model.table import Table

BELONGS_TO = NamedNode(known("omkg:belongsTo"))
# What belongs to the operator is never public: logs, paths, single experts' answers.
OPERATOR = known("omkg:Operator")


@dataclass(eq=False)
class Reader:
    """One state of the graph. Its queries see the union of the named graphs, and know omkg's prefixes."""

    database: pyoxigraph.Store
    base: Iri
    # Keeps the generation on disk for as long as this reader lives.
    hold: object = field(default=None, repr=False)

    def __enter__(self) -> "Reader":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Let go of the database and its generation, whoever still has this reader."""
        del self.database
        self.hold = None

    def select(self, query: str, /, **parameters: object) -> Table:
        """The solutions of one of omkg's own queries, with `$name` bound to each parameter."""
        return table_of(self.solutions(query, **parameters))

    def ask(self, query: str, /, **parameters: object) -> bool:
        return bool(self.solutions(query, **parameters))

    def update(self, update: str, /, **parameters: object) -> None:
        """Change a draft in place, past the shapes. Only a migration does."""
        self.database.update(bind(update, parameters), prefixes=PREFIXES)

    def solutions(self, query: str, /, **parameters: object) -> Any:
        """As Oxigraph gives them, with terms for values."""
        return self.database.query(
            bind(query, parameters), prefixes=PREFIXES, use_default_graph_as_union=True
        )

    def has(self, graph: str) -> bool:
        return self.database.contains_named_graph(NamedNode(graph))

    def graphs(self) -> list[Iri]:
        return [Iri(graph.value) for graph in self.database.named_graphs()]

    def quads(self, graph: str) -> Iterator[Quad]:
        return self.database.quads_for_pattern(None, None, None, NamedNode(graph))

    def text(self, graph: str) -> str:
        """As N-Triples."""
        return (self.database.dump(format=RdfFormat.N_TRIPLES, from_graph=NamedNode(graph)) or b"").decode()

    def values(self, subject: str, predicate: str) -> list[Any]:
        """The values of a property, given by its prefixed name or as an Iri."""
        iri = predicate if isinstance(predicate, Iri) else known(predicate)
        found = self.database.quads_for_pattern(NamedNode(subject), NamedNode(iri), None)
        return [value_of(quad.object) for quad in found]

    def facts(self, subject: str) -> Iterator[tuple[Iri, Any]]:
        """The IRI of each of its properties, with the value."""
        found = self.database.quads_for_pattern(NamedNode(subject), None, None)
        return ((Iri(quad.predicate.value), value_of(quad.object)) for quad in found)

    def value(self, subject: str, predicate: str) -> Any:
        return next(iter(self.values(subject, predicate)), None)

    def instances(self, name: str) -> list[Iri]:
        """The members of a class, given by its prefixed name."""
        return self.subjects("rdf:type", known(name))

    def subjects(self, predicate: str, value: str) -> list[Iri]:
        """All that have this IRI as a value of the property, given by its prefixed name."""
        found = self.database.quads_for_pattern(None, NamedNode(known(predicate)), NamedNode(value))
        return sorted({Iri(quad.subject.value) for quad in found if isinstance(quad.subject, NamedNode)})

    def dependents(self, owners: Iterable[str]) -> set[Iri]:
        """The owners, and every graph that belongs to one of them, directly or not."""
        found = set(map(Iri, owners))
        pending = list(found)
        while pending:
            for quad in self.database.quads_for_pattern(None, BELONGS_TO, NamedNode(pending.pop())):
                if (graph := Iri(quad.subject.value)) not in found:  # type: ignore[union-attr]
                    found.add(graph)
                    pending.append(graph)
        return found


def table_of(solutions: Any, most: int | None = None) -> Table:
    columns = tuple(variable.value for variable in solutions.variables)
    return Table(
        columns, tuple(dict(zip(columns, map(value_of, row), strict=True)) for row in islice(solutions, most))
    )
