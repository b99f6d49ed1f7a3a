"""The repository as a whole: its home page, its VoID and DCAT description, and search."""

from omkg.graph.campaigns import campaign_names
from omkg.graph.federation.catalogue import describe_catalogue
from omkg.graph.sparql.library import named_query
from omkg.graph.sparql.reader import Reader
from omkg.graph.sparql.text import bind
from omkg.graph.terms import Iri, now
from omkg.service.grids import grid
from omkg.service.messages import HTML, HttpReply, HttpRequest
from omkg.service.rendering import DUMP_TYPES, RDF_TYPES, page, turtle_reply
from omkg.views.resources.leaders import Lead, leads

_TOOLS = "SELECT ?tool ?name { ?tool a omkg:Tool ; rdfs:label ?name } ORDER BY LCASE(?name)"


def home(reader: Reader, request: HttpRequest) -> HttpReply:
    if request.format(RDF_TYPES | HTML) != "html":
        return catalogue(reader, request)
    iris = campaign_names(reader)
    campaigns = reader.select(named_query("campaigns").text)
    return page(
        "home",
        reader,
        request,
        campaigns=grid(campaigns, {"campaign": lambda row: iris[row["campaign"]]}),
        tracks=_tracks(reader),
        tools=reader.select(_TOOLS),
        year=now().year,
    )


def _tracks(reader: Reader) -> dict[tuple[str, Iri], dict[int | None, list[Lead]]]:
    """By each track's name and IRI, its campaigns by year, the latest first."""
    tracks: dict[tuple[str, Iri], dict[int | None, list[Lead]]] = {}
    for lead in leads(reader):
        track, year = lead.campaign.track, lead.campaign.year
        tracks.setdefault((reader.value(track, "rdfs:label"), track), {}).setdefault(year, []).append(lead)
    return dict(sorted(tracks.items(), key=lambda item: item[0][0].casefold()))


def catalogue(reader: Reader, request: HttpRequest) -> HttpReply:
    dumps = {f"dump?format={name}": media_type for name, media_type in DUMP_TYPES.items()}
    return turtle_reply(describe_catalogue(reader, request.origin, dumps), request.format(RDF_TYPES), request)


def search(reader: Reader, request: HttpRequest) -> HttpReply:
    text = request.one("q").strip()
    query = bind(named_query("search").text, {"text": text})
    return page("search", reader, request, text=text, found=reader.select(query) if text else (), query=query)
