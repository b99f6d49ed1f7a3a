"""Sending the public graphs to a server that speaks the Graph Store Protocol."""

import json
from urllib.parse import urlencode
from urllib.request import Request

from omkg.formats.files import write_file
from omkg.graph.copying import as_text, triples_of
from omkg.graph.database.public import open_public
from omkg.graph.sparql.client import Client
from omkg.model.digests import text_digest
from omkg.model.errors import RemoteError
from omkg.model.location import StoreLike
from omkg.model.notices import progress
from omkg.model.table import Table
from omkg.store.store import Store


def publish(url: str, *, resend: bool = False, timeout: float = 300, store: StoreLike = None) -> Table:
    """Send what changed since the last time, and delete there what has since been removed or made private."""
    home, client = Store.at(store), Client(url, timeout, credentials=True)
    reader, revisions = open_public(home.generations)
    ledger = home.folder / "published" / f"{text_digest(url, 16)}.json"
    sent: dict[str, str] = json.loads(ledger.read_bytes()) if ledger.exists() else {}
    withdrawn = sorted(sent.keys() - revisions.keys())
    changed = sorted(graph for graph, revision in revisions.items() if resend or sent.get(graph) != revision)
    # Noted before they are sent, so that they can be withdrawn even if this process dies midway.
    sent |= dict.fromkeys(changed, "")
    write_file(ledger, json.dumps(sent).encode())
    try:
        for graph in withdrawn:
            _delete(client, graph)
            del sent[graph]
        for graph in progress(changed, "Publishing", len(changed)):
            body = as_text(triples_of(reader, graph)).encode()
            client.send(Request(_address(url, graph), body, {"Content-Type": "text/turtle"}, method="PUT"))
            sent[graph] = revisions[graph]
    finally:
        write_file(ledger, json.dumps(sent).encode())
    return Table.of(
        [{"sent": len(changed), "withdrawn": len(withdrawn), "unchanged": len(revisions) - len(changed)}]
    )


def _address(url: str, graph: str) -> str:
    return f"{url}{'&' if '?' in url else '?'}{urlencode({'graph': graph})}"


def _delete(client: Client, graph: str) -> None:
    try:
        client.send(Request(_address(client.url, graph), method="DELETE"))
    except RemoteError as error:
        if error.status != 404:
            raise
