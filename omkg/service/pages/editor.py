"""The SPARQL endpoint as a browser sees it: a query field, and the first results."""

from omkg.graph.sparql import queries
from omkg.graph.sparql.library import named_queries
from omkg.graph.sparql.reader import Reader
from omkg.graph.sparql.tokens import gives_triples
from omkg.model.errors import OmkgError, QueryError
from omkg.model.namespaces import PREFIXES
from omkg.service.grids import grid
from omkg.service.messages import HttpReply, HttpRequest
from omkg.service.pages.guide import first_queries
from omkg.service.rendering import page
from omkg.views.remarks import remarks_on

_ROWS_ON_A_PAGE = 1000


def editor(reader: Reader, request: HttpRequest, query: queries.Request) -> HttpReply:
    first = first_queries()
    example = (named_queries() | first).get(request.one("example"), next(iter(first.values())))
    results = problem = None
    if query.text:
        try:
            # One more than fits shows whether there are more.
            results = grid(queries.tabulate(reader, query, _ROWS_ON_A_PAGE + 1), most=_ROWS_ON_A_PAGE)
        except OmkgError as error:
            problem = error
    return page(
        "sparql",
        reader,
        request,
        status=400 if isinstance(problem, QueryError) else 200,
        text=query.text or request.one("edit") or example.text,
        example=example,
        examples={"First queries": first.values(), "Ready-made questions": named_queries().values()},
        prefixes=PREFIXES,
        results=results,
        triples=gives_triples(query.text),
        remarks=remarks_on(reader, query.text) if results else (),
        problem=problem,
    )
