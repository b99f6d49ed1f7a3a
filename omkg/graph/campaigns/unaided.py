"""Which campaign holds the same systems' runs without the input alignment."""

from omkg.graph.change import Change
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, node


def unaided_of(reader: Reader, campaign: Iri) -> Iri | None:
    return reader.value(campaign, "omkg:unaidedCampaign")


def put_unaided(change: Change, campaign: Iri, unaided: Iri) -> None:
    """The link belongs to both campaigns, so that it names neither while one is private."""
    if unaided_of(change.reader, campaign) != unaided:
        change.put(
            campaign / "unaided", [campaign, unaided], node(campaign, None, {"omkg:unaidedCampaign": unaided})
        )
