"""What else a store says that bears on the validity of some graphs.

Reading a term from the disk is the dear part, so the queries compare terms in the database and give only the few
that the graphs' own text lacks.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Any

from pyoxigraph import NamedNode, Store, Triple

from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known
from omkg.model.namespaces import PREFIXES

_TYPE = NamedNode(known("rdf:type"))
# Values that only these keywords constrain are valid or not whatever their class is.
_CLASSLESS = """SELECT DISTINCT ?path {
    ?shape sh:path ?path FILTER isIRI(?path)
    MINUS { ?any sh:targetObjectsOf|rdf:first ?path }
    MINUS { ?other sh:path ?path ; ?keyword ?value FILTER (?keyword NOT IN (
        sh:path, sh:minCount, sh:maxCount, sh:datatype, sh:nodeKind, sh:in, sh:minInclusive, sh:maxInclusive
    )) }
}"""
_SELF_CONTAINED = """SELECT DISTINCT ?path {
    ?shape sh:targetObjectsOf ?path
    MINUS { ?any sh:path|sh:targetSubjectsOf|rdf:first ?path }
    MINUS { ?other sh:targetObjectsOf ?path ; ?keyword ?value
        FILTER (?keyword NOT IN (rdf:type, sh:targetObjectsOf, sh:nodeKind)) }
}"""
_SUBJECTS = "{ SELECT DISTINCT ?s { VALUES ?g { $graphs } GRAPH ?g { ?s ?x ?y } } }"
_ELSEWHERE = f"""SELECT ?s ?p ?o {{
    {_SUBJECTS} LATERAL {{ GRAPH ?other {{ ?s ?p ?o }} }}
    MINUS {{ VALUES ?other {{ $graphs }} }} MINUS {{ VALUES ?p {{ $contained }} }}
}}"""
_CLASSES = "SELECT ?s ?class { VALUES ?g { $graphs } GRAPH ?g { ?s a ?class } }"
_REFERRED = f"""SELECT ?s ?class {{
    {{ SELECT DISTINCT ?s {{
        {{ {{ VALUES ?g {{ $graphs }} GRAPH ?g {{ ?x ?p ?s }} }} MINUS {{ VALUES ?p {{ $classless }} }} }}
        UNION {{ VALUES ?s {{ $more }} }}
    }} }}
    MINUS {_SUBJECTS} LATERAL {{ GRAPH ?any {{ ?s a ?class }} }}
}}"""


@dataclass(frozen=True)
class Irrelevant:
    """What need not be fetched, since it cannot change a verdict of SHACL Core."""

    # The properties of whose values no shape asks the class.
    classless: tuple[Iri, ...]
    # Those whose triples are valid or not on their own, and so were settled when they were written.
    self_contained: tuple[Iri, ...]


def irrelevant_to(shapes: Store) -> Irrelevant:
    def paths(query: str) -> tuple[Iri, ...]:
        rows: Any = shapes.query(query, prefixes=PREFIXES)
        return tuple(Iri(row["path"].value) for row in rows)

    return Irrelevant(paths(_CLASSLESS), paths(_SELF_CONTAINED))


@dataclass(frozen=True)
class Context:
    # What other graphs say about the subjects of these.
    elsewhere: Sequence[Triple]
    # What is referred to brings only its classes, for sh:class; it was checked when it was written.
    referred: Sequence[Triple]
    # The subjects of each class.
    members: dict[Any, set[Any]]


def context_of(reader: Reader, graphs: Sequence[Iri], irrelevant: Irrelevant) -> Context:
    rows = reader.solutions(_ELSEWHERE, graphs=graphs, contained=irrelevant.self_contained)
    elsewhere, classless = [Triple(*row) for row in rows], set(irrelevant.classless)
    values = {each.object for each in elsewhere if each.predicate.value not in classless}
    more = [Iri(value.value) for value in values if isinstance(value, NamedNode)]
    found = reader.solutions(_REFERRED, graphs=graphs, classless=irrelevant.classless, more=more)
    referred = [Triple(subject, _TYPE, kind) for subject, kind in found]
    members: dict[Any, set[Any]] = {}
    typed = ((each.subject, each.object) for each in elsewhere if each.predicate == _TYPE)
    for subject, kind in chain(reader.solutions(_CLASSES, graphs=graphs), typed):
        members.setdefault(kind, set()).add(subject)
    return Context(elsewhere, referred, members)
