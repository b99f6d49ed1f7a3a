"""Why a valid query may find less than its author expects."""

from collections.abc import Iterator, Mapping, Sequence
from difflib import get_close_matches

from omkg.graph.campaigns import campaign_names
from omkg.graph.sparql.reader import Reader
from omkg.graph.sparql.tokens import iris_in, tokens_of
from omkg.graph.terms import Iri, term
from omkg.graph.vocabulary.subjects import CELLS, CONFLICTS, term_subjects
from omkg.model.excerpts import excerpt
from omkg.model.namespaces import ALIGN, OMKG, compact
from omkg.views.resources.blindness import has_blind_cases
from omkg.views.resources.terms import vocabulary_terms

_MOST = 5


def remarks_on(public: Reader, query: str) -> list[str]:
    """All that the public should be told with the query's answer."""
    return [*unknown_terms(public, query), *withheld(public, query)]


def unknown_terms(reader: Reader, query: str) -> list[str]:
    """A sentence for each of the first omkg: terms that the store does not describe, with the nearest that it does."""
    unknown = [iri for iri in iris_in(query) if iri.startswith(OMKG) and not _about(reader, iri, "rdf:type")]
    known: dict[str, list[str]] = {}
    for iri in sorted(vocabulary_terms(reader)) if unknown else ():
        known.setdefault(_folded(iri), []).append(compact(iri))
    return [_unknown(iri, known) for iri in unknown[:_MOST]]


def _unknown(iri: str, known: Mapping[str, list[str]]) -> str:
    close = [name for folded in get_close_matches(_folded(iri), known, 1) for name in known[folded]]
    hint = f" Did you mean {' or '.join(close)}?" if close else ""
    return f"{excerpt(compact(iri))} is not in the vocabulary, so it matches nothing.{hint}"


def _folded(iri: str) -> str:
    return excerpt(iri.removeprefix(OMKG)).replace("_", "").casefold()


def _about(reader: Reader, iri: str, predicate: str) -> str:
    try:
        return str(reader.value(iri, predicate) or "")
    except ValueError:
        return ""


def withheld(public: Reader, query: str) -> Iterator[str]:
    """A sentence for each kind of thing that the query asks for and the public does not get.

    Only the public side is read, so no sentence depends on whether anything private exists.
    """
    iris = iris_in(query)
    own = [iri for iri in iris if iri.startswith(OMKG)]
    if secret := [iri for iri in own if "never public" in _about(public, iri, "rdfs:comment").lower()]:
        yield f"Withheld from every public answer: {_listed(list(map(compact, secret)))}."
    if any(map(_is_of_cells, iris)) and (blind := _blind_campaigns(public, query, iris)):
        yield f"The cells of {_listed(blind)} are withheld: the test cases are blind until they are released."


def _is_of_cells(iri: str) -> bool:
    return iri.startswith(ALIGN) or term_subjects().get(Iri(iri)) in (CELLS, CONFLICTS)


def _blind_campaigns(public: Reader, query: str, iris: Sequence[str]) -> list[str]:
    """Of the campaigns that the query names or, if it names none, of all."""
    campaigns = campaign_names(public)
    texts = {token.text.replace("'", '"') for token in tokens_of(query) if token.kind == "string"}
    named = [
        name
        for name, own in campaigns.items()
        if term(name) in texts or any(f"{iri}/".startswith(f"{own}/") for iri in iris)
    ]
    return [name for name in named or campaigns if has_blind_cases(public, campaigns[name])]


def _listed(names: Sequence[str]) -> str:
    return ", ".join(names[:_MOST]) + (", …" if len(names) > _MOST else "")
