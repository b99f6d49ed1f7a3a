"""Profiles as Turtle: the built-in ones, users' own, and the ones stored with campaigns."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, replace
from functools import cache
from pathlib import Path
from typing import Any, get_args

from omkg.formats.alignment.relations import relation
from omkg.formats.files import built_in, read_text, split_name
from omkg.formats.tabular.sheets import number
from omkg.model.alignment import local_name
from omkg.model.errors import FormatError, unknown
from omkg.model.measure import property_name
from omkg.model.namespaces import OMKG, PROLOGUE
from omkg.model.ontology import KINDS
from omkg.model.profile import Profile
from omkg.model.track import Document

# A profile's statements: the values of each property, by its IRI.
Statements = Mapping[str, list[str]]

_RULES = {OMKG + property_name(rule.name): rule for rule in fields(Profile) if rule.name != "name"}
_BASED_ON = OMKG + "basedOn"


def read_profile(profile: str | Path | Profile) -> Profile:
    """A built-in profile by name, or the one in a Turtle file."""
    if isinstance(profile, Profile):
        return profile
    if profile == "default":
        return Profile()
    if str(profile).lower() in built_in_profiles():
        return built_in_profiles()[str(profile).lower()]
    if not Path(profile).is_file():
        raise unknown("profile or file", str(profile), built_in_profiles())
    described = _statements(Document.at(profile))
    if len(described) != 1:
        raise FormatError(str(profile), f"expected one omkg:Profile, found {len(described)}")
    return from_statements(split_name(str(profile))[0], next(iter(described.values())), str(profile))


@cache
def built_in_profiles() -> dict[str, Profile]:
    described = _statements(Document.at(built_in("ontology") / "profiles.ttl"))
    named = {local_name(node).removeprefix("profile-"): statements for node, statements in described.items()}
    return {name: from_statements(name, statements, name) for name, statements in named.items()}


def _statements(document: Document) -> dict[str, Statements]:
    from omkg.formats.ontology.rdf import read_triples

    nodes: dict[str, dict[str, list[str]]] = {}
    for subject, predicate, value, _ in read_triples(
        (PROLOGUE + read_text(document)).encode(), document.name
    ):
        nodes.setdefault(subject.value, {}).setdefault(predicate.value, []).append(
            getattr(value, "value", "")
        )
    return {
        node: facts for node, facts in nodes.items() if any(OMKG + "Profile" in v for v in facts.values())
    }


def from_statements(name: str, statements: Statements, file: str) -> Profile:
    bases = [local_name(base).removeprefix("profile-") for base in statements.get(_BASED_ON, ())]
    if bases and bases[0] not in built_in_profiles():
        raise FormatError(file, str(unknown("profile", bases[0], built_in_profiles())))
    rules = dict(_rules(statements, file))
    return replace(built_in_profiles()[bases[0]] if bases else Profile(), name=name, **rules)


def _rules(statements: Statements, file: str) -> Iterator[tuple[str, Any]]:
    for iri, values in statements.items():
        if iri in _RULES:
            yield _RULES[iri].name, _value(_RULES[iri], values, file)
        elif iri.startswith(OMKG) and iri != _BASED_ON:
            raise FormatError(file, str(unknown("rule", local_name(iri), map(local_name, _RULES))))


def _value(rule: Any, values: list[str], file: str) -> Any:
    def refuse(expected: Iterable[str]) -> FormatError:
        return FormatError(
            file, f"omkg:{property_name(rule.name)} takes {' or '.join(expected)}, not {values}"
        )

    if rule.name == "drop_kind" and not set(values) <= set(KINDS):
        raise refuse(KINDS)
    if isinstance(rule.default, tuple):
        return tuple(sorted(map(relation, values) if rule.name.endswith("_relation") else values))
    if isinstance(rule.default, float):
        if len(values) > 1 or number(values[0]) is None:
            raise refuse(["one number"])
        return number(values[0])
    if isinstance(rule.default, bool):
        values = [{"1": "true", "0": "false"}.get(value, value) for value in values]
    allowed = ("true", "false") if isinstance(rule.default, bool) else get_args(rule.type)
    if len(values) > 1 or values[0] not in allowed:
        raise refuse(allowed)
    return values[0] == "true" if isinstance(rule.default, bool) else values[0]


def to_statements(profile: Profile) -> dict[str, Any]:
    """Every rule by its property's IRI, defaults included, so that a stored profile stands alone."""
    return {iri: getattr(profile, rule.name) for iri, rule in _RULES.items()}
