"""Linked data: whatever the store has minted answers at its IRI, as triples or as a page."""

from collections.abc import Callable
from itertools import chain, islice
from typing import Any

from pyoxigraph import NamedNode, Triple

from omkg.formats.alignment.writers import WRITERS
from omkg.graph.alignments.cells import as_alignment_format, read_stored_alignment
from omkg.graph.copying import triples_of
from omkg.graph.sparql.queries import LimitedBuffer
from omkg.graph.sparql.reader import BELONGS_TO, Reader
from omkg.graph.terms import Iri, known, slug
from omkg.graph.validation.shapes import shapes_turtle
from omkg.graph.vocabulary.ontology import VOCABULARY
from omkg.model.errors import NotFoundError
from omkg.service.messages import HTML, HttpReply, HttpRequest
from omkg.service.pages import campaigns, runs, tools, tracks
from omkg.service.rendering import RDF_TYPES, page, triples_reply, turtle_reply
from omkg.views.resources.facts import facts_of, mentions_of
from omkg.views.resources.terms import terms_by_subject

_PAGES: dict[str, Callable[[Reader, HttpRequest, Iri], HttpReply]] = {
    known("omkg:Campaign"): campaigns.campaign,
    known("omkg:Tool"): tools.tool,
    known("omkg:System"): tools.system,
    known("omkg:Track"): tracks.track,
    known("omkg:TestCase"): tracks.test_case,
    known("omkg:Run"): runs.run,
}
_DOWNLOADS = {name: WRITERS[name].media_type for name in ("alignment", "sssom", "tsv")}
_MENTIONS = 100


def resource(reader: Reader, request: HttpRequest) -> HttpReply:
    iri = Iri(reader.base + request.path[1:])
    if not _exists(reader, iri):
        raise NotFoundError(f"Nothing public is at {request.path[:200]}.")
    classes = reader.values(iri, "rdf:type")
    format_name = request.format(
        RDF_TYPES | HTML | (_DOWNLOADS if known("align:Alignment") in classes else {})
    )
    if format_name in RDF_TYPES:
        implied = as_alignment_format(reader, iri) if known("align:Alignment") in classes else ()
        return triples_reply(chain(_description(reader, iri), implied), format_name, request)
    if format_name in _DOWNLOADS:
        return _download(reader, request, iri, format_name)
    special = next((_PAGES[name] for name in classes if name in _PAGES), None)
    if special and not request.one("plain"):
        return special(reader, request, iri)
    label = reader.value(iri, "rdfs:label") or iri.removeprefix(reader.base)
    downloads = _DOWNLOADS if known("align:Alignment") in classes else ()
    facts, mentions = facts_of(reader, iri), mentions_of(reader, iri)
    return page(
        "resource", reader, request, iri=iri, label=label, facts=facts, mentions=mentions, downloads=downloads
    )


def _exists(reader: Reader, iri: str) -> bool:
    try:
        name = NamedNode(iri)
    except ValueError:
        return False
    patterns: Any = ((name, None, None), (None, None, name))
    return reader.has(iri) or any(next(reader.database.quads_for_pattern(*p), None) for p in patterns)


def _description(reader: Reader, iri: Iri) -> dict[Triple, None]:
    """What is said of it, the graph that it names, and what belongs to it, so that a crawler finds everything."""
    name, quads = NamedNode(iri), reader.database.quads_for_pattern
    said = [*quads(name, None, None), *reader.quads(iri), *quads(None, BELONGS_TO, name)]
    return dict.fromkeys(quad.triple for quad in said or islice(quads(None, None, name), _MENTIONS))


def _download(reader: Reader, request: HttpRequest, iri: Iri, format_name: str) -> HttpReply:
    writer, stream = WRITERS[format_name], LimitedBuffer(request.settings.result_size)
    for text in writer.write(read_stored_alignment(reader, iri), {}):
        stream.write(text.encode())
    name = reader.value(reader.value(iri, "prov:wasGeneratedBy") or iri, "rdfs:label") or "reference"
    return HttpReply(
        stream.getvalue(), writer.media_type, filename=slug(name.replace(" on ", "-")) + writer.suffixes[0]
    )


def vocabulary(reader: Reader, request: HttpRequest) -> HttpReply:
    format_name = request.format(RDF_TYPES | HTML)
    if format_name != "html":
        return triples_reply(triples_of(reader, VOCABULARY), format_name, request)
    return page(
        "vocabulary",
        reader,
        request,
        sections=terms_by_subject(reader),
        about=reader.value(VOCABULARY, "rdfs:comment"),
    )


def shapes(reader: Reader, request: HttpRequest) -> HttpReply:
    format_name = request.format(RDF_TYPES | HTML)
    if format_name != "html":
        return turtle_reply(shapes_turtle(), format_name, request)
    return page("shapes", reader, request, turtle=shapes_turtle())
