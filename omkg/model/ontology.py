"""An ontology, as much of it as evaluation needs."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

# Results are reported for all cells and for each kind of entity.
ALL, CLASS, PROPERTY, INSTANCE = "all", "class", "property", "instance"
KINDS = (CLASS, PROPERTY, INSTANCE)


@dataclass(frozen=True, eq=False)
class Ontology:
    """An ontology together with the imports that were found beside it."""

    name: str
    iri: str = ""
    # Every axiom, for the reasoner and the generator. There is no owl:imports among them.
    ntriples: bytes = field(default=b"", repr=False)
    kinds: Mapping[str, str] = field(default_factory=dict, repr=False)
    labels: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    # By language, each entity's first label in it.
    languages: Mapping[str, Mapping[str, tuple[str, ...]]] = field(default_factory=dict, repr=False)
    # Stated named superclasses and superproperties, and an instance's classes.
    parents: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)
    # Classes that Bio-ML keeps only as context.
    unaligned: frozenset[str] = field(default=frozenset(), repr=False)
    imports: Mapping[str, Path] = field(default_factory=dict, repr=False)
    unresolved_imports: tuple[str, ...] = ()
