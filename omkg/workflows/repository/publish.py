"""Sending the public graphs to a server that speaks the Graph Store Protocol."""

from urllib.parse import urlencode
from urllib.request import Request

from omkg.graph.sparql.client import Client
from omkg.model.errors import RemoteError
from omkg.model.location import StoreLike
from omkg.model.notices import progress
from omkg.model.table import Table
from omkg.model.units import Amount, seconds
from omkg.store.store import Store


def publish(url: str, *, resend: bool = False, timeout: Amount = 300, store: StoreLike = None) -> Table:
    """Send the public graphs to the address of a Graph Store, such as http://localhost:7878/store.

    Only what changed since the last time is sent, and what has since been removed or withheld is deleted there.

    >>> omkg.publish("localhost:7878/store")
    Traceback (most recent call last):
    omkg.model.errors.OmkgError: an address starts with http:// or https://, and holds no user name or password
    """
    home, client = Store.at(store), Client(url, seconds(timeout), credentials="always")
    reader, revisions = home.open_public()
    sent = home.ledgers.read(url)
    withdrawn = sorted(sent.keys() - revisions.keys())
    changed = sorted(graph for graph, revision in revisions.items() if resend or sent.get(graph) != revision)
    # Noted before they are sent, so that they can be withdrawn even if this process dies midway.
    sent |= dict.fromkeys(changed, "")
    home.ledgers.write(url, sent)
    try:
        for graph in withdrawn:
            _delete(client, graph)
            del sent[graph]
        for graph in progress(changed, "Publishing", len(changed)):
            body = reader.text(graph).encode()
            client.send(Request(_address(url, graph), body, {"Content-Type": "text/turtle"}, method="PUT"))
            sent[graph] = revisions[graph]
    finally:
        home.ledgers.write(url, sent)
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
