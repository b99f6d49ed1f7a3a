"""The repository as a whole: its home page, its VoID and DCAT description, and search."""

from omkg.graph.campaigns import campaign_names
from omkg.graph.catalogue import describe_catalogue
from omkg.graph.reader import Reader
from omkg.graph.sparql import bind, named_query
from omkg.graph.terms import now
from omkg.service.dump import DUMP_TYPES
from omkg.service.exchange import HTML, Reply, Visit
from omkg.service.grids import grid
from omkg.service.rendering import RDF_TYPES, page, turtle_reply

_TOOLS = "SELECT ?tool ?name { ?tool a omkg:Tool ; rdfs:label ?name } ORDER BY LCASE(?name)"


def home(reader: Reader, visit: Visit) -> Reply:
    if visit.format(RDF_TYPES | HTML) != "html":
        return catalogue(reader, visit)
    iris = campaign_names(reader)
    campaigns = reader.select(named_query("campaigns").text)
    return page(
        "home",
        reader,
        visit,
        campaigns=grid(campaigns, {"campaign": lambda row: iris[row["campaign"]]}),
        tracks=len(set(campaigns.column("track"))),
        tools=reader.select(_TOOLS),
        year=now().year,
    )


def catalogue(reader: Reader, visit: Visit) -> Reply:
    return turtle_reply(describe_catalogue(reader, visit.origin, DUMP_TYPES), visit.format(RDF_TYPES), visit)


def search(reader: Reader, visit: Visit) -> Reply:
    text = visit.one("q").strip()
    query = bind(named_query("search").text, {"text": text})
    return page("search", reader, visit, text=text, found=reader.select(query) if text else (), query=query)
