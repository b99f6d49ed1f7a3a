"""The Alignment format, read as XML because many real files are not valid RDF/XML."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from lxml import etree

from omkg.formats import markup
from omkg.formats.alignment import edoal
from omkg.formats.alignment.cells import Collector
from omkg.formats.alignment.relations import relation
from omkg.formats.markup import escape, local
from omkg.formats.tabular.sheets import number
from omkg.model.alignment import INCOMPATIBLE, NO_MATCH, Alignment, is_expression, local_name, namespace
from omkg.model.errors import FormatError
from omkg.model.excerpts import quoted
from omkg.model.namespaces import ALIGN, EDOAL, OWL, RDF, XSD

_CHUNK = 2**18
_FORMALISM = f"<formalism><Formalism><name>OWL</name><uri>{OWL}</uri></Formalism></formalism>"
_SIDES = ("entity1", "entity2")
_PARTS = frozenset((*_SIDES, "relation", "measure", "confidence"))
# Nearly every real cell has this one shape, all in ASCII and with nothing to unescape. Lifting those
# out with a pattern is several times faster than building elements; lxml checks and reads the rest.
_IRI = r"""["']([a-z]++:[!#-%(-;=?-~]++)["']"""
_RELATION = r"(?:<relation>([=?%]|&[lg]t;)</relation>\s*+)?"
_ATTRIBUTE = r"""(?: [a-z:]++=(?:"[!#-%(-;=?-~]*+"|'[!#-%(-;=?-~]*+'))?"""
_PLAIN_CELL = re.compile(
    rf"<map>\s*+<Cell{_ATTRIBUTE}>\s*+"
    rf"<entity1 rdf:resource={_IRI} ?/>\s*+<entity2 rdf:resource={_IRI} ?/>\s*+{_RELATION}"
    rf"<measure{_ATTRIBUTE}>(\d(?:\.\d*+)?(?:[eE]-\d\d?)?)</measure>\s*+{_RELATION}</Cell>\s*+</map>\s*+",
    re.ASCII,
)
_SPELLINGS = (None, "=", "?", "%", "&lt;", "&gt;")
# The relation stands before the measure or after it.
_SKIMMED_RELATIONS = {
    (before, after): relation(after or before) for before in _SPELLINGS for after in _SPELLINGS
}
# What matchers that print XML by hand forget to escape.
_UNESCAPED = re.compile(rb"&(?!#?[\w.-]{1,64};)|<(?<=<relation><)(?==?</relation>)")


class _Reader:
    def __init__(self, name: str) -> None:
        self.name = name
        self.collector = Collector(name)
        self.remarks: dict[str, None] = {}
        self.unkept: dict[str, None] = {}
        self.categories: dict[str, str] = {}
        self.parser = etree.XMLPullParser(["end"], tag=["{*}Cell", "{*}cell"], **markup.SAFE)

    def read(self, data: bytes, skim_from: int) -> Alignment:
        for start, end in _chunks(data, skim_from):
            chunk = data[start:end]
            self._feed(self._skim(chunk) if start >= skim_from else chunk)
        root = None
        with suppress(etree.XMLSyntaxError):
            root = self.parser.close()
        markup.check(self.parser.feed_error_log, self.name, at_end=True)
        self._take_cells()
        headers = [] if root is None else list(root.iter("{*}Alignment", "{*}alignment"))
        if root is None or not headers:
            raise FormatError(self.name, "this XML has no Alignment element")
        ontologies = _ontology(headers[0], "1"), _ontology(headers[0], "2")
        # RDF/XML need not name a cell's type. Those that do have been emptied by now.
        self._add(dict.fromkeys(side.getparent() for side in root.iter("{*}entity1", "{*}entity2")))
        alignment = self.collector.alignment(*ontologies, list(self.remarks), list(self.unkept))
        return replace(alignment, categories=self.categories)

    def _skim(self, chunk: bytes) -> bytes:
        """Take the plain cells, and give back the rest byte for byte (which Latin-1 guarantees)."""
        parts = _PLAIN_CELL.split(chunk.decode("latin-1"))
        relations = list(map(_SKIMMED_RELATIONS.__getitem__, zip(parts[3::6], parts[5::6], strict=True)))
        values = {text: float(text) for text in set(parts[4::6])}
        self.collector.add(parts[1::6], parts[2::6], relations, list(map(values.__getitem__, parts[4::6])))
        return "".join(parts[::6]).encode("latin-1")

    def _feed(self, chunk: bytes) -> None:
        # In UTF-16, and inside CDATA, these bytes mean something else.
        if b"\0" not in chunk and b"<![CDATA[" not in chunk:
            chunk, repairs = _UNESCAPED.subn(lambda found: escape(found[0].decode()).encode(), chunk)
            if repairs:
                self.remarks["unescaped & or < read as text"] = None
        with suppress(etree.XMLSyntaxError):
            self.parser.feed(chunk)
        markup.check(self.parser.feed_error_log, self.name)
        self._take_cells()

    def _take_cells(self) -> None:
        self._add(cell for _, cell in self.parser.read_events())

    def _add(self, elements: Iterable[Any]) -> None:
        if cells := list(map(self._take, elements)):
            self.collector.add(*zip(*cells, strict=True))

    def _take(self, cell: Any) -> tuple[str, str, str, float]:
        children = {local(child.tag).lower(): child for child in cell if isinstance(child.tag, str)}
        if len(children) < len(cell) or not children.keys() <= _PARTS:
            self._check_further_parts(cell)
        texts = {local(key): value for key, value in cell.items()}
        texts |= {tag: child.text for tag, child in children.items()}
        symbol = relation(
            ("relation" in children and edoal.named(children["relation"])) or texts.get("relation")
        )
        source, target = (edoal.read_entity(children[side]) if side in children else "" for side in _SIDES)
        if not (source and target) and symbol != INCOMPATIBLE:
            raise FormatError(self.name, f"a cell has no {_SIDES[bool(source)]}", f"line {cell.sourceline}")
        measure = (texts.get("measure") or texts.get("confidence") or "").strip() or "1"
        if (confidence := number(measure)) is None:
            raise FormatError(
                self.name, f"the measure {quoted(measure)} is not a number", f"line {cell.sourceline}"
            )
        for side, entity in zip(_SIDES, (source, target), strict=True):
            if entity and (category := edoal.stated_category(children[side])):
                self.categories[entity] = category
        cell.clear()
        return source or NO_MATCH, target or NO_MATCH, symbol, confidence

    def _check_further_parts(self, cell: Any) -> None:
        tags = [local(child.tag).lower() for child in cell if isinstance(child.tag, str)]
        for tag in tags:
            if tag in ("transformation", "linkkey"):
                self.remarks["transformations and link keys left out"] = None
            elif tag not in _PARTS:
                self.unkept[tag] = None
            elif tags.count(tag) > 1:
                raise FormatError(self.name, f"a cell has more than one {tag}", f"line {cell.sourceline}")


def read(data: bytes, name: str) -> Alignment:
    data = data.lstrip()
    # What looks like a cell may be inside a comment, CDATA, the DTD or an instruction, up to their last end.
    skim_from = max(data.rfind(end) for end in (b"-->", b"]>", b"?>")) + 1
    try:
        return _Reader(name).read(data, skim_from)
    except FormatError:
        # Skimming shifts the lines, so find the fault again in the whole text.
        return _Reader(name).read(data, len(data))


def _chunks(data: bytes, boundary: int) -> Iterator[tuple[int, int]]:
    """Spans that end between cells where they can, and once at the boundary."""
    start = 0
    while start < len(data):
        limit = boundary if start < boundary else len(data)
        cut = data.find(b"<map>", start + _CHUNK, limit)
        end = limit if cut < 0 else cut
        yield start, end
        start = end


def _ontology(header: Any, side: str) -> str:
    for element in header.iter(f"{{*}}onto{side}", f"{{*}}uri{side}"):
        if iri := edoal.named(element[0]) if len(element) else edoal.read_entity(element):
            return iri
    return ""


def write(alignment: Alignment) -> Iterator[str]:
    from omkg.formats.alignment.annotations import cell_annotations, set_annotations

    complex_ = any(is_expression(source) or is_expression(target) for source, target, _ in alignment.cells)
    yield (
        '<?xml version="1.0" encoding="utf-8"?>\n'
        f'<rdf:RDF xmlns="{ALIGN}" xmlns:rdf="{RDF}" xmlns:edoal="{EDOAL}">\n<Alignment>\n'
        f"  <xml>yes</xml>\n  <level>{'2EDOAL' if complex_ else 0}</level>\n  <type>**</type>\n"
    )
    yield from _ontologies(alignment, complex_)
    categories = edoal.categories(alignment) if complex_ else None
    yield _extensions(set_annotations(alignment), "  ")
    annotations = cell_annotations(alignment)
    for cell, confidence in alignment.cells.items():
        source, target, symbol = cell
        more = _extensions(annotations[cell], "      ") if cell in annotations else ""
        yield (
            f"  <map>\n    <Cell>\n      {_side('entity1', source, categories)}\n"
            f"      {_side('entity2', target, categories)}\n      <relation>{escape(symbol)}</relation>\n"
            f'      <measure rdf:datatype="{XSD}float">{confidence}</measure>\n{more}    </Cell>\n  </map>\n'
        )
    yield "</Alignment>\n</rdf:RDF>\n"


def _ontologies(alignment: Alignment, complex_: bool) -> Iterator[str]:
    """The Alignment API's EDOAL parser needs both, each with a formalism. A namespace stands for an unknown one."""
    for side, iri in enumerate((alignment.source_iri, alignment.target_iri)):
        tag = f"onto{side + 1}"
        if complex_:
            iri = iri or edoal.namespace_of(cell[side] for cell in alignment.cells) or f"urn:omkg:{tag}"
            yield f'  <{tag}><Ontology rdf:about="{escape(iri)}">{_FORMALISM}</Ontology></{tag}>\n'
        elif iri:
            yield f'  <{tag}><Ontology rdf:about="{escape(iri)}"/></{tag}>\n'


def _extensions(annotations: Iterable[tuple[str, str, bool]], indent: str) -> str:
    """The format lets an alignment and its cells have properties of any other vocabulary."""
    elements = []
    for iri, text, is_iri in annotations:
        name, value = local_name(iri), escape(re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", " ", text))
        rest = f' rdf:resource="{value}"/>' if is_iri else f">{value}</{name}>"
        elements.append(f'{indent}<{name} xmlns="{namespace(iri)}"{rest}\n')
    return "".join(elements)


def _side(tag: str, entity: str, categories: Mapping[str, str] | None) -> str:
    """In EDOAL, which has `categories`, every entity needs one. Where nothing tells which, it is a class."""
    if is_expression(entity):
        return f"<{tag}>{entity}</{tag}>"
    if categories is None:
        return f'<{tag} rdf:resource="{escape(entity)}"/>'
    return f'<{tag}><edoal:{categories.get(entity, "Class")} rdf:about="{escape(entity)}"/></{tag}>'
