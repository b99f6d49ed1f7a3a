"""Storing a comparison, with the request from which it is worked out again."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from omkg.graph.campaigns import read_campaign
from omkg.graph.change import Change
from omkg.graph.interpretations.comparisons import StoredComparison, put_comparison
from omkg.graph.interpretations.requests import StoredRequest, put_request
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri
from omkg.model.table import Table
from omkg.store.derived.inputs import results_digest
from omkg.views.comparison.differences import TABLES, correction_of
from omkg.views.comparison.pairs import MCNEMAR, Procedure, SystemPairs
from omkg.views.comparison.stored import between, within
from omkg.views.results import Participant


@dataclass(frozen=True)
class ComparisonRequest:
    """The arguments of `compare` for a stored campaign."""

    campaign: str
    to: str | None
    systems: Sequence[str]
    measures: Sequence[str]
    tests: Sequence[str]
    show: str
    method: str | None
    correction: str
    alpha: float
    where: Sequence[str] = ()

    @property
    def procedure(self) -> Procedure:
        return Procedure(self.method, self.correction, self.alpha)

    def pairs(self, reader: Reader) -> SystemPairs:
        if self.to:
            return between(
                reader, self.campaign, self.to, self.systems, self.measures, self.tests, self.where
            )
        return within(reader, self.campaign, self.systems, self.measures, self.tests, self.where)


def store_comparison(change: Change, request: ComparisonRequest, compared: SystemPairs, table: Table) -> None:
    """One comparison for each measure."""
    names = [name for name in (request.campaign, request.to) if name]
    campaign, *other = (read_campaign(change.reader, name, with_tests=False).iri for name in names)
    digests = [results_digest(change.reader, name) for name in names]
    for measure in compared.measures:
        iri = put_request(
            change, campaign, "comparison", asdict(replace(request, measures=[measure.id])), other
        )
        _put(change, iri, request, replace(compared, measures=(measure,)), table, digests)


def compare_again(change: Change, stored: StoredRequest, digests: Sequence[str]) -> None:
    request = ComparisonRequest(**stored.options)
    compared = request.pairs(change.reader)
    _put(change, stored.result, request, compared, TABLES[request.show](compared, request.procedure), digests)


def _put(
    change: Change,
    iri: Iri,
    request: ComparisonRequest,
    compared: SystemPairs,
    table: Table,
    digests: Sequence[str],
) -> None:
    (measure,), tests = compared.measures, set(compared.tests)
    systems = [each for each in compared.systems if isinstance(each, Participant)]
    runs = {each.name: [run for run in each.stored if run.test_name in tests] for each in systems}
    rows = [row for row in table if row["measure"] == measure.id]
    correction = "none" if request.show == "ranks" else correction_of(request.procedure)
    from_cells = any(row.get("method") in MCNEMAR for row in rows)
    datasets = sorted({each.dataset_of(measure) for each in systems})
    put_comparison(
        change,
        iri,
        StoredComparison(measure, runs, rows, correction, request.alpha, from_cells, datasets),
        digests,
    )
