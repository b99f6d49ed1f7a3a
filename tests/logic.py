"""Small made-up ontologies for the tests of logical and structural measures."""

from pyoxigraph import RdfFormat, parse, serialize

from omkg.measures.catalogue import families_of, resolve
from omkg.measures.comparison import judge
from omkg.measures.families.coherence import merger_of
from omkg.measures.observe import observe
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.measure import Scores
from omkg.model.namespaces import OWL, PROLOGUE
from omkg.model.ontology import Ontology

S, T = "http://example.org/s#", "http://example.org/t#"

# Matching both Paper and Author puts a Document below a Person.
SOURCE = """:Paper rdfs:subClassOf :Document . :Author rdfs:subClassOf :Person .
    :Document owl:disjointWith :Person . :Review rdfs:subClassOf :Document ."""
TARGET = ":Article rdfs:subClassOf :Text . :Short rdfs:subClassOf :Article . :Human a owl:Class ."
# Axioms that leave every class in doubt, which sends every question to HermiT.
BEYOND_THE_GRAPH = " owl:Thing rdfs:subClassOf :Either . :Either owl:disjointUnionOf (:Left :Right) ."


def turtle(namespace, text):
    return f"{PROLOGUE} PREFIX : <{namespace}> {text}"


def ontology(namespace, text, **details):
    triples = (quad.triple for quad in parse(turtle(namespace, text), RdfFormat.TURTLE, lenient=True))
    return Ontology(namespace, ntriples=serialize(triples, format=RdfFormat.N_TRIPLES), **details)


def cell(text):
    """From `Paper = Article`."""
    source, relation, target = text.split()
    return OWL + "Thing" if source == "Thing" else S + source, T + target, relation


def alignment(text=""):
    """From `Paper = Article 0.9, Author < Human`."""
    rows = (row.split() for row in text.split(",") if row.strip())
    return Alignment({cell(" ".join(row[:3])): float(row[3]) if row[3:] else 1.0 for row in rows})


def task(source=SOURCE, target=TARGET, reference=None, **details):
    return MatchingTask(
        reference=None if reference is None else alignment(reference),
        load_source=lambda: ontology(S, source),
        load_target=lambda: ontology(T, target),
        **details,
    )


def merger(on):
    return merger_of(judge(alignment(), on))


def scores(found, on, *measures, system=""):
    """The values and bounds of the families of these measures."""
    found = alignment(found) if isinstance(found, str) else found
    observed = [each.scores for each in observe(judge(found, on, system), families_of(resolve(measures)))]
    return Scores(
        {name: value for each in observed for name, value in each.values.items()},
        {name: bound for each in observed for name, bound in each.bounds.items()},
    )


def values(found, on, *measures, **details):
    """These measures alone, in order; None where one has no value."""
    return tuple(map(scores(found, on, *measures, **details).values.get, measures))
