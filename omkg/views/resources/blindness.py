"""Which test cases and campaigns are blind, as far as the public side itself shows."""

from omkg.graph.alignments.cells import reference_iri
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri


def is_blind(reader: Reader, test: Iri) -> bool:
    """Whether the case lists a reference whose cells are not here."""
    return test / "reference" in reader.values(test, "omkg:file") and not reader.has(reference_iri(test))


def has_blind_cases(reader: Reader, campaign: Iri) -> bool:
    return any(is_blind(reader, test) for test in reader.values(campaign, "omkg:testCase"))
