"""Copying another repository's results."""

import re
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import Request

import pyoxigraph
from pyoxigraph import Quad

from omkg.formats.files import built_in, read_bytes, read_text, split_name, unpacked
from omkg.graph.copying import staged
from omkg.graph.federation.catalogue import SITE_DUMP, SITE_VOID
from omkg.graph.federation.harvested import harvestable, open_harvest, put_harvested
from omkg.graph.federation.mapped import apply_mapping, put_mapped
from omkg.graph.interpretations.requests import keep_requests
from omkg.graph.repository import Repository, read_repository
from omkg.graph.sparql.client import Client
from omkg.graph.sparql.endpoint import Endpoint
from omkg.graph.sparql.library import named_query
from omkg.graph.sparql.reader import Reader
from omkg.graph.sparql.text import bind
from omkg.graph.terms import Iri
from omkg.model.digests import text_digest
from omkg.model.errors import OmkgError, RemoteError
from omkg.model.location import StoreLike
from omkg.model.notices import notify, progress
from omkg.model.table import Table
from omkg.model.track import Document
from omkg.model.units import Amount, seconds
from omkg.store.migration import upgraded
from omkg.store.store import Store

_GRAPHS_AT_ONCE = 100
# What static hosts say to a POST. 200 is a page in place of results.
_NO_ENDPOINT = (200, 301, 302, 307, 308, 403, 404, 405, 501)
_DUMP = re.compile(r"/dump$|\.(nq|trig|ttl|nt|rdf|jsonld)(\.gz)?$")


def harvest(
    origin: str | Path,
    *,
    name: str | None = None,
    mapping: str | Path | None = None,
    timeout: Amount = 60,
    store: StoreLike = None,
) -> Table:
    """From an endpoint, a static site or a dump. Campaigns arrive as `its name@name`; harvesting again replaces them.

    `mapping` is a CONSTRUCT query for another vocabulary: a file, or `gerbil`.

    >>> _ = omkg.evaluate("demo/libraries", "demo/results", "theirs", store="other")
    >>> omkg.export("other.nq", store="other")
    >>> omkg.harvest("other.nq")["campaign"]
    ['theirs@other']
    """
    home, location = Store.at(store), str(origin)
    remote = location.startswith(("http://", "https://"))
    name = name or (urlsplit(location).netloc if remote else split_name(location)[0])
    if mapping:
        source = _open(location, remote, seconds(timeout))
        results = apply_mapping(_mapping_text(mapping), source)
        if not results:
            raise OmkgError(f"the mapping finds no result in {location}")
        with home.write() as change:
            if iri := open_harvest(change, name, f"mapped {name}", map(repr, results)):
                put_mapped(change, iri, name, results)
                keep_requests(change)
    else:
        source, repository = _find(location, remote, seconds(timeout), home)
        theirs = (
            _download(source, repository.iri)
            if isinstance(source, Endpoint)
            else Reader(source.database, repository.iri)
        )
        graphs = harvestable(upgraded(theirs))
        content = (graph + text_digest("".join(sorted(theirs.text(graph).split("\n")))) for graph in graphs)
        with home.write() as change:
            if iri := open_harvest(change, name, repository.id, content):
                put_harvested(change, iri, name, theirs, graphs)
                keep_requests(change)
    if iri is None:
        notify(f"{name} has not changed since it was last harvested")
    listed = home.read().select(named_query("campaigns").text)
    return Table.of((row for row in listed if row["campaign"].endswith(f"@{name}")), listed.columns)


def _open(location: str, remote: bool, timeout: float) -> Endpoint | Reader:
    base = Iri("http://omkg.invalid/")
    if not remote:
        return staged(read_bytes(Document.at(location)), location, base)
    path = urlsplit(location).path
    if _DUMP.search(path):
        accepted = {"Accept": "application/n-quads, application/trig, text/turtle;q=0.5"}
        answer = Client(location, timeout).send(Request(location, headers=accepted))
        return staged(unpacked(answer.body, location), location, base)
    # A service's home page stands for its endpoint.
    return Endpoint(
        location.rstrip("/") + "/sparql" if location.endswith("/") or not path else location, timeout
    )


def _find(location: str, remote: bool, timeout: float, home: Store) -> tuple[Endpoint | Reader, Repository]:
    """Another omkg's data. Where an address answers but is no endpoint, it may be a static site's."""

    def at(place: str) -> tuple[Endpoint | Reader, Repository]:
        source = _open(place, remote, timeout)
        return source, _repository(source, location, home)

    above, _, last = location.rpartition("/")
    if not remote and Path(location).is_dir():
        return at(str(Path(location) / SITE_DUMP))
    if remote and last in ("index.html", SITE_VOID):
        return at(f"{above}/{SITE_DUMP}")
    try:
        return at(location)
    except RemoteError as error:
        if error.status in _NO_ENDPOINT and not _DUMP.search(location):
            with suppress(RemoteError):
                return at(f"{location.rstrip('/')}/{SITE_DUMP}")
        raise


def _mapping_text(mapping: str | Path) -> str:
    shipped = built_in("queries") / "mappings" / "gerbil.rq"
    return read_text(Document.at(shipped if mapping in ("gerbil", "hobbit") else mapping))


def _repository(source: Endpoint | Reader, location: str, home: Store) -> Repository:
    theirs, ours = read_repository(source), read_repository(home.read(or_empty=True))
    if theirs is None:
        raise OmkgError(f"{location} is not an omkg repository; another vocabulary needs `mapping=`")
    if ours and ours.id == theirs.id:
        raise OmkgError(f"{location} is this store, or a copy of it")
    return theirs


def _download(endpoint: Endpoint, base: Iri) -> Reader:
    """Their graphs, less those that they harvested themselves."""
    marks = ("?g omkg:belongsTo ?owner", "?g rdfs:label ?name", "?measure omkg:direction ?direction")
    listing = f"SELECT ?g {{ {' UNION '.join(f'{{ GRAPH ?g {{ {mark} }} }}' for mark in marks)} }}"
    named = {term.value for solution in endpoint.all_solutions(listing) for _, term in solution}
    graphs = sorted(Iri(g) for g in named if g.startswith(base) and not g.startswith(base / "harvest" + "/"))
    batches = [graphs[start : start + _GRAPHS_AT_ONCE] for start in range(0, len(graphs), _GRAPHS_AT_ONCE)]
    database = pyoxigraph.Store()
    for batch in progress(batches, "Harvesting", len(batches)):
        rows = map(
            dict,
            endpoint.all_solutions(bind("VALUES ?g { $graphs } GRAPH ?g { ?s ?p ?o }", {"graphs": batch})),
        )
        database.bulk_extend(Quad(row["s"], row["p"], row["o"], row["g"]) for row in rows)
    return Reader(database, base)
