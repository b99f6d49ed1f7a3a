"""The kinds of a stored run's errors, and their counterparts."""

from collections import Counter

from omkg.graph.alignments.cells import LINKS, alignment_iri, reference_iri
from omkg.graph.alignments.mistakes import KIND_LINKS, mistakes_iri
from omkg.graph.sparql.reader import Reader
from omkg.graph.sparql.text import bind
from omkg.graph.terms import Iri, known
from omkg.measures.tallies import Tally
from omkg.model.run import ERROR_VERDICTS, UNMATCHED

_VARIABLES = """
  ?error ?counterpart_source ?counterpart_relation ?counterpart_target
  ?counterpart_source_label ?counterpart_target_label"""
_KINDS = "".join(f'\n    IF(?kind = {link}, "{kind}", ?unbound),' for kind, link in KIND_LINKS.items())
# `?other` is always bound, since otherwise it would match every cell.
_PATTERNS = f"""
  OPTIONAL {{ GRAPH $errors {{ ?cell ?kind ?counterpart }} }}
  BIND (COALESCE({_KINDS} "{UNMATCHED}") AS ?error)
  BIND (COALESCE(?counterpart, $errors) AS ?other)
  OPTIONAL {{ GRAPH $others {{
    ?other align:entity1 ?counterpart_source ; align:relation ?counterpart_relation ; align:entity2 ?counterpart_target
  }} }}
  OPTIONAL {{ GRAPH $others {{ ?other omkg:label1 ?counterpart_source_label }} }}
  OPTIONAL {{ GRAPH $others {{ ?other omkg:label2 ?counterpart_target_label }} }}"""
_COUNTS = """SELECT ?kind (COUNT(*) AS ?cells) {
    GRAPH $alignment { $alignment $link ?cell } OPTIONAL { GRAPH $errors { ?cell ?kind ?counterpart } }
} GROUP BY ?kind"""


def mistake_clauses(reader: Reader, run: Iri, verdict: str) -> tuple[str, str]:
    """The variables and patterns that give a query's `?cell` its kind and counterpart, if it has any."""
    if verdict not in ERROR_VERDICTS or not reader.has(mistakes_iri(run)):
        return "", ""
    others = alignment_iri(run) if verdict == "missed" else reference_iri(reader.value(run, "omkg:test"))
    return _VARIABLES, bind(_PATTERNS, {"errors": mistakes_iri(run), "others": others})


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
