"""The application profiles in ontology/tasks.ttl."""

from dataclasses import dataclass
from functools import cache

from omkg.formats.files import built_in
from omkg.formats.ontology.rdf import read_triples
from omkg.formats.tabular.spellings import key
from omkg.model.alignment import local_name
from omkg.model.errors import unknown

NEEDS = ("speed", "automatic", "precision", "recall")


@dataclass(frozen=True)
class TaskProfile:
    name: str
    label: str
    iri: str
    # Low, medium and high are 1, 3 and 5.
    needs: dict[str, int]


@cache
def task_profiles() -> tuple[TaskProfile, ...]:
    nodes: dict[str, dict[str, str]] = {}
    for subject, predicate, value, _ in read_triples(
        (built_in("ontology") / "tasks.ttl").read_bytes(), "tasks.ttl"
    ):
        nodes.setdefault(subject.value, {})[local_name(predicate.value)] = value.value
    return tuple(
        TaskProfile(
            local_name(iri).removeprefix("task-"),
            facts["label"],
            iri,
            {need: int(facts[f"needs{need.title()}"]) for need in NEEDS},
        )
        for iri, facts in nodes.items()
    )


def task_profile(name: str) -> TaskProfile:
    for profile in task_profiles():
        if key(name) in (key(profile.name), key(profile.label)):
            return profile
    raise unknown("task", name, (profile.name for profile in task_profiles()))
