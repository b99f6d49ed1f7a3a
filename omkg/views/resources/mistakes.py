"""The kinds of a stored run's errors, and their counterparts."""

from collections import Counter

from omkg.graph.alignments.cells import LINKS, alignment_iri, reference_iri
from omkg.graph.alignments.mistakes import KIND_LINKS, mistakes_iri
from omkg.graph.alignments.patterns import cell_labels, cell_parts, in_graph
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, known, term
from omkg.measures.tallies import Tally
from omkg.model.run import ERROR_VERDICTS, UNMATCHED

_VARIABLES = """
  ?error ?counterpart_source ?counterpart_relation ?counterpart_target
  ?counterpart_source_label ?counterpart_target_label"""
_KINDS = "".join(f'\n    IF(?kind = {link}, "{kind}", ?unbound),' for kind, link in KIND_LINKS.items())
_KIND = f'BIND (COALESCE({_KINDS} "{UNMATCHED}") AS ?error)'
_COUNTS = """SELECT ?kind (COUNT(*) AS ?cells) {
    GRAPH $alignment { $alignment $link ?cell } OPTIONAL { GRAPH $errors { ?cell ?kind ?counterpart } }
} GROUP BY ?kind"""


def mistake_clauses(reader: Reader, run: Iri, verdict: str, *, scan: bool) -> tuple[str, list[str]]:
    """The variables and patterns that give a query's `?cell` its kind and counterpart, if it has any."""
    if verdict not in ERROR_VERDICTS or not reader.has(mistakes_iri(run)):
        return "", []
    errors = term(mistakes_iri(run))
    others = term(
        alignment_iri(run) if verdict == "missed" else reference_iri(reader.value(run, "omkg:test"))
    )
    linked = in_graph(errors, "?cell ?kind ?counterpart", scan=scan)
    other = "?counterpart" if scan else "?other"
    parts = cell_parts(others, other, "counterpart_", scan=scan)
    labels = cell_labels(others, other, "counterpart_", scan=scan)
    if scan:
        return _VARIABLES, [f"OPTIONAL {{ {' '.join([linked, *parts, *labels])} }}", _KIND]
    # `?other` is always bound, since otherwise it would match every cell.
    bound = f"BIND (COALESCE(?counterpart, {errors}) AS ?other)"
    # Oxigraph looks up an optional part only if that is a single pattern.
    optional = [f"OPTIONAL {{ {pattern} }}" for pattern in parts]
    return _VARIABLES, [f"OPTIONAL {{ {linked} }}", _KIND, bound, *optional, *labels]


def error_tally(reader: Reader, run: Iri) -> Tally:
    """The errors by verdict and kind. Where they are not sorted, the kind is blank."""
    graphs = {"alignment": alignment_iri(run), "errors": mistakes_iri(run)}
    kinds = {known(link): kind for kind, link in KIND_LINKS.items()}
    unlinked = UNMATCHED if reader.has(mistakes_iri(run)) else ""
    return Counter(
        {
            (verdict, kinds.get(row["kind"], unlinked)): row["cells"]
            for verdict in ERROR_VERDICTS
            for row in reader.select(_COUNTS, **graphs, link=known(LINKS[verdict]))
        }
    )
