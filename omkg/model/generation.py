"""What the test generator is asked for, and what it says of its product."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field

from omkg.model.track import Document

BENCHMARK, SCALABILITY, INTEROPERABILITY = SERIES = ("benchmark", "scalability", "interoperability")
GUESSABLE_SEEDS = range(-(2**32), 2**32)
SIZES = (10_000, 100_000, 1_000_000)


@dataclass(frozen=True)
class Generation:
    """The generator's configuration. The same one gives the same files."""

    series: str = BENCHMARK
    ontology: Document | None = None
    seed: int = 0
    tests: tuple[str, ...] = ()
    # Amounts from 0 to 1 by alteration, for one test of the user's own.
    alter: Mapping[str, float] = field(default_factory=dict)
    sizes: tuple[int, ...] = ()
    synonyms: Document | None = None
    translations: Document | None = None


@dataclass(frozen=True)
class GeneratedCase:
    name: str
    group: str
    # The number of classes, properties and instances in the source ontology.
    size: int
    description: str


@dataclass(frozen=True)
class Manifest:
    """The test generator metadata of section 4.4 of the SEALS report."""

    series: str
    description: str
    # JSON, with files named by their checksum rather than their path.
    configuration: str
    cases: tuple[GeneratedCase, ...]


def secret_seed() -> int:
    """A seed that nobody can guess, and that a signed 64-bit integer holds."""
    return 2**62 + secrets.randbelow(2**62)
