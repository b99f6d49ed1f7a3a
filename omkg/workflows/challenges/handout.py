"""A challenge's test data for its participants: all but what holds answers."""

import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path

from omkg.formats.alignment.catalogue import read_alignment, read_pool
from omkg.formats.config.profiles import to_statements
from omkg.formats.files import replacing
from omkg.formats.track.catalogue import is_plain_name
from omkg.formats.track.manifest import manifest_text
from omkg.formats.track.places import MANIFEST
from omkg.formats.track.saving import saved
from omkg.graph.campaigns import read_campaign
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import Reader
from omkg.graph.terms import Iri, node, slug
from omkg.graph.tracks.cases import stored_track
from omkg.model.candidates import Candidates, Question
from omkg.model.digests import digest
from omkg.model.profile import Profile
from omkg.model.track import TestCase

_ROLES = ("source", "target", "input", "parameters")
_CATALOGUE = "catalog-v001.xml"


def packed_test_data(reader: Reader, files: FileStore, name: str, folder: Path) -> Path:
    """A zip archive in the folder, made unless it is there. It is a track that `omkg check` and `omkg run` take."""
    campaign = read_campaign(reader, name)
    profile = campaign.profile or Profile()
    path = folder / f"{digest(sorted(campaign.tests.items()), repr(profile))[:32]}.zip"
    if path.exists():
        return path
    track = stored_track(reader, files, campaign.track, campaign.tests)
    secret = {
        each.path.parent.name for case in track.cases for each in (case.reference, case.exclusion) if each
    }
    rules: dict[str, object] = {Iri(rule): value for rule, value in to_statements(profile).items()}
    with replacing(path) as stream, zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(MANIFEST, manifest_text({"name": track.name, "profile": "profile.ttl"}))
        archive.writestr("profile.ttl", node("urn:omkg:profile", "omkg:Profile", rules))
        for case in track.cases:
            home = case.name if is_plain_name(case.name) else slug(case.name)
            for member, data in (*_given(case, secret), *_pool(case, profile)):
                archive.writestr(f"{home}/{member}", data)
    return path


def _given(case: TestCase, secret: set[str]) -> Iterator[tuple[str, bytes]]:
    """A kept file's folder is named for its checksum. Whatever an ontology imports, answers stay behind."""
    imports: dict[str, Path] = {}
    listed = b""
    for role, document in case.documents().items():
        home = document.path.parent
        if role in _ROLES and home.name not in secret:
            yield role + document.path.suffix, document.path.read_bytes()
            imports |= {
                each.name: each for each in home.glob("imports/[!.]*") if each.name[:64] not in secret
            }
            if (home / _CATALOGUE).is_file():
                listed += (
                    (home / _CATALOGUE).read_bytes().removeprefix(b"<catalog>").removesuffix(b"</catalog>")
                )
    yield from ((f"imports/{name}", path.read_bytes()) for name, path in imports.items())
    if imports:
        yield _CATALOGUE, b"<catalog>" + listed + b"</catalog>"


def _pool(case: TestCase, profile: Profile) -> Iterator[tuple[str, bytes]]:
    """A pool that came with its answers is written anew, and sorted, since its order may show them."""
    given = case.pool or case.reference
    read = (read_pool if case.pool else read_alignment)(given, profile.columns) if given else None
    if (
        given is None
        or not isinstance(read, Candidates)
        or not any(each.candidates for each in read.questions)
    ):
        return
    if not read.has_answers:
        yield "pools" + given.path.suffix, given.path.read_bytes()
        return
    asked = tuple(
        Question(each.source, "", each.id, tuple(sorted(each.candidates))) for each in read.questions
    )
    with tempfile.TemporaryDirectory() as scratch:
        yield "pools.tsv", saved(Candidates(questions=asked), Path(scratch), "").path.read_bytes()
