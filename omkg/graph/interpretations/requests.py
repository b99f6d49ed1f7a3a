"""What was asked of a stored ranking or comparison, so that it can be worked out again."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from omkg.graph.change import Change
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import Iri, node
from omkg.model.digests import digest


@dataclass(frozen=True)
class StoredRequest:
    # The ranking or the comparison, which is absent while it cannot be worked out.
    result: Iri
    # "ranking" or "comparison".
    kind: str
    options: Mapping[str, Any]
    # The campaigns, and any survey, that it is about.
    owners: tuple[Iri, ...]


def request_iri(result: Iri) -> Iri:
    return result / "request"


def read_requests(reader: Reader) -> list[StoredRequest]:
    return [
        StoredRequest(
            Iri(iri.rpartition("/")[0]),
            reader.value(iri, "dcterms:type"),
            json.loads(reader.value(iri, "omkg:requestOptions")),
            tuple(sorted(set(reader.values(iri, "omkg:belongsTo")) - {OPERATOR})),
        )
        for iri in reader.instances("omkg:Request")
    ]


def put_request(
    change: Change,
    campaign: Iri,
    kind: str,
    options: Mapping[str, Any],
    owners: Iterable[Iri] = (),
    result: Iri | None = None,
) -> Iri:
    """Gives the IRI of the result. The same request has the same one, so asking again replaces the answer.

    It may name private systems, so it belongs to the operator.
    """
    text = json.dumps(options)
    same = (
        each.result
        for each in read_requests(change.reader)
        if (each.kind, each.options) == (kind, json.loads(text))
    )
    result = result or next(same, campaign / kind / digest(text))
    facts = {"dcterms:type": kind, "omkg:requestOptions": text}
    change.put(
        request_iri(result), [campaign, *owners, OPERATOR], node(request_iri(result), "omkg:Request", facts)
    )
    return result


def keep_requests(change: Change) -> None:
    """Keep each request whose campaigns the change removes only to write them anew."""
    for request in read_requests(change.reader):
        if all(map(change.has, request.owners)):
            change.removed.discard(request_iri(request.result))
