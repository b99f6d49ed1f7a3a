"""Tracks and their test cases in the graph."""

import re
from collections.abc import Mapping

from omkg.formats.files import split_name
from omkg.graph.access import content
from omkg.graph.alignments.cells import put_reference
from omkg.graph.change import Change
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, checksum_of, known, node
from omkg.model.digests import text_digest
from omkg.model.run import CaseFacts
from omkg.model.track import TestCase, Track

# The checksum of each of a case's files, by role.
Checksums = Mapping[str, str]

_CLASSES = {"source": "OntologyFile", "target": "OntologyFile", "parameters": "ParameterFile"}


def put_track(change: Change, name: str) -> Iri:
    iri = change.base / "track" / name
    if not change.has(iri):
        change.put(iri, [], node(iri, "omkg:Track, dcat:DatasetSeries", {"rdfs:label": name}))
    return iri


def case_checksum(checksums: Checksums) -> str:
    """The same for the same files, wherever and under whatever name they are evaluated."""
    return text_digest(" ".join(f"{role}={sha}" for role, sha in sorted(checksums.items())))


def case_iri(track: Iri, name: str, checksums: Checksums) -> Iri:
    """A corrected reference makes another version of the case, beside the old one."""
    return track / name / case_checksum(checksums)[:12]


def put_case(
    change: Change, track: Iri, case: TestCase, checksums: Checksums, facts: CaseFacts | None = None
) -> Iri:
    """A case with no files stands for test data that published results only name."""
    iri = case_iri(track, case.name, checksums)
    if change.has(iri):
        return iri
    described = {
        "rdfs:label": case.name,
        "dcat:inSeries": track,
        "dcat:version": case_checksum(checksums)[:12] if checksums else None,
        "omkg:testGroup": _group(case.name),
        "omkg:entityCount": sum(side.entities for side in facts.ontologies.values()) or None
        if facts
        else None,
        "omkg:file": [iri / role for role in checksums],
    }
    statements = [node(iri, "omkg:TestCase, dcat:Dataset", described)]
    statements += [checksum_of(iri, case_checksum(checksums))] if checksums else []
    statements += [_file(iri, role, case, sha256, facts) for role, sha256 in checksums.items()]
    change.put(iri, [track], statements)
    if facts and facts.reference is not None:
        put_reference(change, iri, content(checksums["reference"]), facts.reference.cells, facts.labels)
    return iri


def _file(test: Iri, role: str, case: TestCase, sha256: str, facts: CaseFacts | None) -> str:
    path = case.documents()[role].path
    ontology = facts.ontologies.get(role) if facts else None
    described = {
        "omkg:role": role,
        "omkg:classification": known(f"omkg:{_CLASSES.get(role, 'AlignmentFile')}"),
        "dcterms:format": split_name(path.name)[1] or None,
        "dcat:byteSize": path.stat().st_size,
        "omkg:ontologyIri": (ontology and ontology.iri) or None,
        "omkg:entityCount": ontology and ontology.entities,
        "omkg:alignsOntology": [test / side for side in ("source", "target") if side in case.documents()]
        if role == "reference"
        else None,
    }
    return node(test / role, "omkg:TestFile, dcat:Distribution", described) + checksum_of(test / role, sha256)


def _group(name: str) -> str | None:
    """The benchmark's 1xx, 2xx and 3xx, and MultiFarm's language pairs."""
    if re.match(r"\d{3}(?!\d)", name):
        return f"{name[0]}xx"
    languages = re.fullmatch(r"\w+-\w+-([a-z]{2})-([a-z]{2})", name)
    return "-".join(sorted(languages.groups())) if languages else None


def stored_checksums(reader: Reader, test: Iri) -> dict[str, str]:
    rows = reader.select(
        "SELECT * { $test omkg:file ?file . ?file omkg:role ?role ; spdx:checksum/spdx:checksumValue ?sha256 }",
        test=test,
    )
    return {row["role"]: row["sha256"] for row in rows}


def stored_case(reader: Reader, file_store: FileStore, test: Iri) -> TestCase:
    name = reader.value(test, "rdfs:label")
    files = {
        role: file_store.get(sha, f"{name}/{role}") for role, sha in stored_checksums(reader, test).items()
    }
    return TestCase(name, **files)


def stored_track(reader: Reader, file_store: FileStore, track: Iri, tests: Mapping[str, Iri]) -> Track:
    return Track(
        reader.value(track, "rdfs:label"),
        tuple(stored_case(reader, file_store, test) for test in tests.values()),
    )
