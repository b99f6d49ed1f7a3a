"""Made-up ontologies of any size. Each entity follows from its number, so none is held in memory."""

import random
from collections.abc import Callable, Iterator, Mapping
from itertools import count, product
from math import gcd
from pathlib import Path

from omkg.generator.writing import BASE, PREFIXES, write_alignment, write_lines
from omkg.model.alignment import EQUIVALENT, Alignment, Cell
from omkg.model.generation import SCALABILITY, GeneratedCase

BRANCHING = 8
PROPERTY_SHARE = 20
WORD_BITS = 11
DESCRIPTION = "made-up names: 80% in another convention, 10% with a typing error, 10% replaced"


class Twins(Mapping[Cell, float]):
    """Two ontologies with the same structure and, as a mapping, the reference between them."""

    def __init__(self, size: int, seed: int) -> None:
        chance = random.Random(seed)
        syllables = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
        numbers = chance.sample(range(len(syllables) ** 3), 2**WORD_BITS)
        self.words = ["".join(syllables[n // 70**place % 70] for place in range(3)) for n in numbers]
        # An odd factor makes the numbering a bijection, so no name occurs twice.
        self.factor, self.offset = chance.getrandbits(3 * WORD_BITS) | 1, chance.getrandbits(3 * WORD_BITS)
        self.size, self.classes = size, size - size // PROPERTY_SHARE
        self.source_iri, self.target_iri = (f"{BASE}{size}/{side}" for side in ("source", "target"))

    def source_words(self, number: int) -> list[str]:
        code, mask = number * self.factor + self.offset, 2**WORD_BITS - 1
        return [self.words[code >> shift & mask] for shift in (2 * WORD_BITS, WORD_BITS, 0)]

    def target_words(self, number: int) -> list[str]:
        words = self.source_words(number)
        if number % 10 == 8:
            words[1] += "h"
        return [word[::-1] for word in reversed(words)] if number % 10 == 9 else words

    def source_name(self, number: int) -> str:
        return "".join(map(str.capitalize, self.source_words(number)))

    def target_name(self, number: int) -> str:
        return "_".join(self.target_words(number))

    def __iter__(self) -> Iterator[Cell]:
        source, target = self.source_iri, self.target_iri
        for number in range(self.size):
            yield f"{source}#{self.source_name(number)}", f"{target}#{self.target_name(number)}", EQUIVALENT

    def __getitem__(self, cell: Cell) -> float:
        return 1.0

    def __len__(self) -> int:
        return self.size

    def source(self) -> Iterator[str]:
        return self._rdf_xml(self.source_iri, self.source_name, self.source_words, 1)

    def target(self) -> Iterator[str]:
        # Another order, so that an entity's place in the file says nothing.
        stride = next(n for n in count(int(self.size * 0.618)) if gcd(n, self.size) == 1)
        return self._rdf_xml(self.target_iri, self.target_name, self.target_words, stride)

    def _rdf_xml(
        self, iri: str, name: Callable[[int], str], words: Callable[[int], list[str]], stride: int
    ) -> Iterator[str]:
        declared = " ".join(f'xmlns:{prefix}="{namespace}"' for prefix, namespace in PREFIXES.items())
        yield f'<?xml version="1.0" encoding="utf-8"?>\n<rdf:RDF {declared} xml:base="{iri}">\n'
        yield f'<owl:Ontology rdf:about="{iri}"><rdfs:comment>Made-up data.</rdfs:comment></owl:Ontology>\n'
        for place in range(1, self.size + 1):
            number = place * stride % self.size
            if number >= self.classes:
                kind, links = "ObjectProperty", {"domain": number * 7, "range": number * 13}
            else:
                kind, links = "Class", {"subClassOf": (number - 1) // BRANCHING} if number else {}
            body = "".join(
                f'<rdfs:{tag} rdf:resource="#{name(n % self.classes)}"/>' for tag, n in links.items()
            )
            label = f"<rdfs:label>{' '.join(words(number))}</rdfs:label>"
            yield f'<owl:{kind} rdf:about="#{name(number)}">{label}{body}</owl:{kind}>\n'
        yield "</rdf:RDF>\n"


def write_case(track: Path, size: int, seed: int) -> GeneratedCase:
    twins, folder = Twins(size, seed), track / f"scale-{size}"
    folder.mkdir()
    write_lines(folder / "source.rdf", twins.source())
    write_lines(folder / "target.rdf", twins.target())
    write_alignment(
        folder / "reference.rdf", Alignment(twins, "reference", twins.source_iri, twins.target_iri)
    )
    return GeneratedCase(folder.name, SCALABILITY, size, DESCRIPTION)
