"""Alterations of names, labels and comments."""

import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from urllib.parse import unquote

from omkg.generator.axioms import COMMENT, LABEL, OBO, OWL, Axiom, Draft, is_blank
from omkg.generator.chance import Chance
from omkg.model.notices import notify
from omkg.model.ontology import CLASS, PROPERTY

# From a name or word, as lower-case words with spaces between them, to what replaces it.
Lexicon = Mapping[str, str]

PROSE = frozenset(
    {
        COMMENT,
        f"{OBO}hasDefinition>",
        "<http://purl.obolibrary.org/obo/IAO_0000115>",
        "<http://purl.org/dc/elements/1.1/description>",
        "<http://purl.org/dc/terms/description>",
        "<http://www.w3.org/2004/02/skos/core#definition>",
    }
)
LABELS = (LABEL, "<http://www.w3.org/2004/02/skos/core#prefLabel>")
WORD = re.compile(r"[^\W_]+")
HUMP = re.compile(r"(?<=[a-z\d])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
IDENTIFIER = re.compile(r"\d{3}")


def phrase_of(name: str) -> str:
    return " ".join(WORD.findall(HUMP.sub(" ", name))).lower()


@dataclass(frozen=True)
class Rewording:
    """Renames entities through a lexicon: by their whole name if it is listed, else word by word."""

    lexicon: Lexicon

    def __call__(self, draft: Draft, amount: float, chance: Chance) -> Draft:
        labels = _labels(draft)

        def phrase(term: str) -> str:
            name = unquote(draft.name(term))
            return phrase_of(labels[term] if term in labels and IDENTIFIER.search(name) else name)

        def reworded(term: str) -> str:
            old = phrase(term)
            return self.lexicon.get(old) or " ".join(self.lexicon.get(word, word) for word in old.split())

        if all(reworded(term) == phrase(term) for term in draft.of_kind(CLASS, PROPERTY)):
            notify("the word list changes no name. Its first column must hold the ontology's own words")
        return _rename(draft, amount, chance, reworded)

    def comments(self, draft: Draft, amount: float, chance: Chance) -> Draft:
        def reworded(text: str) -> str:
            return WORD.sub(lambda word: self.lexicon.get(word[0].lower(), word[0]), text)

        prose = (axiom for axiom in draft.axioms if axiom.predicate in PROSE and axiom.object[0] == '"')
        old = chance.share("prose", amount, prose)
        return draft.edit(
            old, [axiom._replace(object=literal(reworded(text_of(axiom.object)))) for axiom in old]
        )


def scramble(draft: Draft, amount: float, chance: Chance) -> Draft:
    return _rename(draft, amount, chance, chance.word)


def change_convention(draft: Draft, amount: float, chance: Chance) -> Draft:
    """CamelCase becomes snake_case, and the reverse. Labels stay."""

    def other(name: str) -> str:
        words = phrase_of(unquote(name)).split()
        camel = "_" in name or name.islower()
        return "".join(map(str.capitalize, words)) if camel else "_".join(words)

    chosen = chance.share("rename", amount, draft.of_kind(CLASS, PROPERTY))
    return replace(draft, names={**draft.names, **{term: other(draft.name(term)) for term in chosen}})


def remove_comments(draft: Draft, amount: float, chance: Chance) -> Draft:
    """Every annotation of a class or property but its label goes, and any other comment."""
    described = set(draft.of_kind(CLASS, PROPERTY))
    remarks = (
        axiom
        for axiom in draft.axioms
        if (axiom.subject in described and not axiom.is_logical and axiom.predicate not in LABELS)
        or (axiom.predicate in PROSE and not is_blank(axiom.subject))
        or (is_blank(axiom.subject) and axiom.mentions({f"{OWL}annotatedSource>"}))
    )
    return draft.edit(chance.share("comments", amount, remarks))


def literal(text: str) -> str:
    # JSON and N-Triples escape strings alike.
    return json.dumps(text, ensure_ascii=False)


def text_of(term: str) -> str:
    return json.loads(term[: term.rindex('"') + 1], strict=False)


def _labels(draft: Draft) -> dict[str, str]:
    labelled = (axiom for axiom in reversed(draft.axioms) if axiom.predicate in LABELS)
    return {axiom.subject: text_of(axiom.object) for axiom in labelled if axiom.object[0] == '"'}


def _rename(draft: Draft, amount: float, chance: Chance, phrase: Callable[[str], str]) -> Draft:
    """Labels, synonyms and identifiers would give the old name away, so they go too."""
    phrases = {term: phrase(term) for term in chance.share("rename", amount, draft.of_kind(CLASS, PROPERTY))}
    telling = [
        a for a in draft.axioms if a.subject in phrases and not a.is_logical and a.predicate not in PROSE
    ]
    labels = [
        Axiom(a.subject, a.predicate, literal(phrases[a.subject])) for a in telling if a.predicate in LABELS
    ]
    names = {term: "_".join(WORD.findall(text)) for term, text in phrases.items()}
    return replace(draft.edit(telling, labels), names={**draft.names, **names})
