"""Reading a large ontology, beside pyoxigraph's bare parse of the same file."""

import random
import sys
from collections.abc import Iterator
from pathlib import Path

from benchmarks.harness import Result, process, scratch
from omkg.model.namespaces import OWL, RDF, RDFS

_BYTES = 100_000_000
_TERMS = "http://example.org/terms/"
_OMKG = """
import sys
from omkg.formats.ontology.ontologies import read_ontology
from omkg.model.track import Document
print(len(read_ontology(Document.at(sys.argv[1])).labels))
"""
_BARE = "import sys, pyoxigraph; print(sum(1 for _ in pyoxigraph.parse(path=sys.argv[1])))"
_AS_TURTLE = """
import sys, pyoxigraph as o
o.serialize(o.parse(path=sys.argv[1]), sys.argv[2], prefixes={"t": sys.argv[3], "owl": sys.argv[4]})
"""


def run() -> Iterator[Result]:
    with scratch() as folder:
        xml, turtle = folder / "large.rdf", folder / "large.ttl"
        classes = write_ontology(xml, _BYTES)
        process(sys.executable, "-c", _AS_TURTLE, xml, turtle, _TERMS, OWL)
        for syntax, path in (("RDF/XML", xml), ("Turtle", turtle)):
            ours, bare = (process(sys.executable, "-c", script, path) for script in (_OMKG, _BARE))
            assert int(ours.output) == classes
            yield Result(
                f"Read {path.stat().st_size / 1e6:.0f} MB of {syntax}: {int(bare.output):,} triples",
                f"{ours.cpu_seconds:.1f} s CPU, {ours.peak_bytes / 1e9:.2f} GB",
                peer=f"pyoxigraph's bare parse {bare.cpu_seconds:.1f} s CPU",
                ratio=bare.cpu_seconds / ours.cpu_seconds,
            )


def write_ontology(path: Path, size: int) -> int:
    """Shaped like an OBO ontology's release, of so many bytes. Gives the number of classes."""
    chance, classes, written = random.Random(), 0, 0
    with path.open("w") as stream:
        stream.write(
            f'<rdf:RDF xmlns:rdf="{RDF}" xmlns:rdfs="{RDFS}" xmlns:owl="{OWL}" xmlns:t="{_TERMS}">\n'
        )
        while written < size:
            classes += 1
            written += stream.write(_class(classes, chance.randrange(classes), chance.randrange(classes)))
        stream.write("</rdf:RDF>\n")
    return classes


def _class(number: int, parent: int, whole: int) -> str:
    return f"""  <owl:Class rdf:about="{_TERMS}C_{number}">
    <rdfs:label xml:lang="en">concept number {number}</rdfs:label>
    <rdfs:subClassOf rdf:resource="{_TERMS}C_{parent}"/>
    <rdfs:subClassOf>
      <owl:Restriction>
        <owl:onProperty rdf:resource="{_TERMS}part_of"/>
        <owl:someValuesFrom rdf:resource="{_TERMS}C_{whole}"/>
      </owl:Restriction>
    </rdfs:subClassOf>
    <t:definition>A kind of concept number {parent} that is part of concept number {whole}.</t:definition>
    <t:synonym>notion {number}</t:synonym>
    <t:xref>OTHER:{number}</t:xref>
  </owl:Class>
"""
