"""Tracks in the layouts that OAEI and MELT publish."""

from collections.abc import Mapping
from dataclasses import replace

from omkg.formats.alignment import catalogue as alignments
from omkg.formats.files import read_bytes, split_name
from omkg.formats.folders import Folder
from omkg.formats.ontology import ontologies
from omkg.model.alignment import local_name
from omkg.model.errors import FormatError
from omkg.model.roles import NO_ROLES, NamedRoles
from omkg.model.track import Document, TestCase, Track

_ROLES = {
    "source": "source",
    "target": "target",
    "onto": "target",
    "reference": "reference",
    "refalign": "reference",
    "input": "input",
    "evaluationexclusion": "exclusion",
    "parameters": "parameters",
    "pools": "pool",
    "local.test.cands": "pool",
}
_BENCHMARK_SOURCE = "101"


def read_track(folder: Folder, columns: NamedRoles = NO_ROLES) -> Track:
    """Find the test cases. No ontology is parsed yet."""
    cases = _cases(folder, columns) or _bare_references(folder)
    while not cases and len(folder.folders()) == 1:
        # An archive usually wraps everything in one folder.
        folder = folder.folders()[0]
        cases = _cases(folder, columns)
    if not cases:
        raise FormatError(
            folder.shown,
            "no test case found. Expected a folder per case holding source, target and reference files, "
            "or the folders ontologies/ and references/" + _advice(folder),
        )
    return Track(folder.name, tuple(sorted(map(_with_parameters, cases), key=lambda case: case.name)))


def _advice(folder: Folder) -> str:
    """The line of a manifest for the first folder that seems to hold references."""
    paths = [
        path
        for path, _ in folder.walk()
        if "ref" in path.lower() and split_name(path)[1] in alignments.EXTENSIONS
    ]
    if not paths:
        return ". For any other layout, write a track.toml"
    home, slash, name = paths[0].rpartition("/")
    is_named_for_role = name.lower().startswith("ref") and home
    example = (
        f"{home.rpartition('/')[0]}/{{test}}/{name}"
        if is_named_for_role
        else f"{home}{slash}{{test}}.{name.partition('.')[2]}"
    )
    return f'. For another layout, write a track.toml with a line such as reference = "{example.lstrip("/")}"'


def _bare_references(folder: Folder) -> list[TestCase]:
    """Nothing but references, in a folder that is called so or lies in one."""
    if not any(name.lower().startswith("ref") for name in folder.path.resolve().parts[-2:]):
        return []
    return [TestCase(name, reference=file) for name, file in _references(folder).items()]


def _references(folder: Folder) -> dict[str, Document]:
    """By the name of the case: without a mark that all have before their extension, as in `a-b.silver.rdf`."""
    named = _by_stem(folder.files(), alignments.EXTENSIONS)
    marks = {stem.partition(".")[2] for stem in named}
    is_marked = len(named) > 1 and len(marks) == 1
    return {stem.partition(".")[0] if is_marked else stem: file for stem, file in named.items()}


def _with_parameters(case: TestCase) -> TestCase:
    """MELT saves a case's parameters under the name of its exclusions."""
    if (
        case.exclusion is None
        or case.exclusion.path.suffix != ".rdf"
        or read_bytes(case.exclusion).lstrip()[:1] == b"<"
    ):
        return case
    from omkg.formats.config.parameters import read_parameters

    try:
        read_parameters(case.exclusion)
    except FormatError:
        return case
    return replace(case, exclusion=None, parameters=case.parameters or case.exclusion)


def _cases(folder: Folder, columns: NamedRoles) -> list[TestCase]:
    if paired := _paired_cases(folder):
        return paired
    if own := _cases_in(folder, columns):
        return own
    return [case for inner in folder.folders() for case in _cases_in(inner, columns)]


def _by_stem(documents: list[Document], extensions: tuple[str, ...]) -> dict[str, Document]:
    """Where a file comes in several formats, the first of the extensions wins."""
    named = [(*split_name(document.path.name), document) for document in documents]
    kept = sorted((entry for entry in named if entry[1] in extensions), key=lambda e: -extensions.index(e[1]))
    return {stem: document for stem, _, document in kept}


def _paired_cases(folder: Folder) -> list[TestCase]:
    """References named after the two ontologies that they join: conference and MultiFarm."""
    inner = {child.name.lower(): child for child in folder.folders()}
    references = next((child for name, child in inner.items() if name.startswith("reference")), None)
    named = _by_stem(inner.get("ontologies", folder).files(), ontologies.EXTENSIONS)
    available = {stem.casefold(): document for stem, document in named.items()}
    extras = {
        _ROLES[name]: _by_stem(inner[name].files(), (*alignments.EXTENSIONS, "yaml", "yml"))
        for name in ("input", "evaluationexclusion", "parameters")
        if name in inner
    }
    cases = []
    for name, reference in _by_stem((references or folder).files(), alignments.EXTENSIONS).items():
        if "-" in name or references:
            more = {role: files[name] for role, files in extras.items() if name in files}
            source, target = _pair(name.casefold(), available)
            cases.append(TestCase(name, source, target, reference, **more))
    return cases if references else [case for case in cases if case.source and case.target]


def _pair(name: str, available: Mapping[str, Document]) -> tuple[Document | None, Document | None]:
    words = name.split("-")
    splits = [("-".join(words[:cut]), "-".join(words[cut:])) for cut in range(1, len(words))]
    if len(words) == 4:
        # MultiFarm: cmt-conference-de-en joins cmt-de and conference-en.
        splits.insert(0, (f"{words[0]}-{words[2]}", f"{words[1]}-{words[3]}"))
    pairs = [(available.get(source), available.get(target)) for source, target in splits]
    return max(pairs, key=lambda pair: sum(map(bool, pair)), default=(None, None))


def _cases_in(folder: Folder, columns: NamedRoles) -> list[TestCase]:
    """The case that a folder holds, or the cases that its SEALS description lists."""
    files = _by_stem(folder.files(), (*alignments.EXTENSIONS, *ontologies.EXTENSIONS, "yaml", "yml"))
    if "metadata" in files and (suite := _seals_cases(folder, files["metadata"])):
        return suite
    roles = {_ROLES[stem.lower()]: document for stem, document in files.items() if stem.lower() in _ROLES}
    others = {stem.casefold(): document for stem, document in files.items() if stem.lower() not in _ROLES}
    if "onto" in files:
        roles |= _benchmark_source(folder, files["onto"])
    for inner in folder.folders():
        if inner.name == "refs_equiv":
            roles |= _bio_ml(folder, inner, others)
    if "reference" in roles and not roles.keys() & {"source", "target"}:
        roles |= _unnamed_ontologies(roles["reference"], list(others.values()), columns)
    complete = "reference" in roles or "pool" in roles or {"source", "target"} <= roles.keys()
    return [TestCase(folder.name, **roles)] if complete else []


def _benchmark_source(folder: Folder, target: Document) -> dict[str, Document]:
    path = folder.path.resolve().parent / _BENCHMARK_SOURCE / target.path.name
    name = f"{folder.shown.removesuffix(folder.name)}{_BENCHMARK_SOURCE}/{path.name}"
    return {"source": Document(path, name)} if path.is_file() else {}


def _bio_ml(folder: Folder, splits: Folder, others: Mapping[str, Document]) -> dict[str, Document]:
    """The whole reference; the profile decides whether the training cells leave it."""
    files = _by_stem(splits.files(), alignments.EXTENSIONS)
    names, dot, part = folder.name.casefold().partition(".")
    source, target = _pair(names.replace("-", f"{dot}{part}-", 1) + dot + part, others)
    reference = files.get("full") or files.get("test")
    found = {"reference": reference, "input": files.get("train"), "source": source, "target": target}
    return {role: document for role, document in found.items() if document}


def _unnamed_ontologies(
    reference: Document, others: list[Document], columns: NamedRoles
) -> dict[str, Document]:
    """Two ontologies under their own names, as anatomy's are: the reference shows which is the source."""
    pair = [document for document in others if split_name(document.path.name)[1] in ontologies.EXTENSIONS]
    if len(pair) > 2:
        pair = [document for document in pair if split_name(document.path.name)[1] != "json"]
    if len(pair) != 2:
        return {}
    cells = list(alignments.read_alignment(reference, columns).cells)[:20]

    def leaning(document: Document) -> int:
        data = read_bytes(document)
        found = [
            [name.encode() in data for name in (iri, local_name(iri))] for cell in cells for iri in cell[:2]
        ]
        return sum(map(sum, found[1::2])) - sum(map(sum, found[::2]))

    return dict(zip(("source", "target"), sorted(pair, key=leaning), strict=True))


def _seals_cases(folder: Folder, metadata: Document) -> list[TestCase]:
    from omkg.formats.ontology.rdf import read_triples

    facts: dict[tuple[str, str], list[str]] = {}
    for subject, predicate, value, _ in read_triples(read_bytes(metadata), metadata.name):
        facts.setdefault((subject.value, local_name(predicate.value)), []).append(value.value)
    suite = [node for node, predicate in facts if predicate == "hasDataItem"]
    cases = []
    for item in suite:
        roles = {
            _ROLES[role]: _located(folder, location, metadata)
            for data in facts[item, "hasDataItem"]
            for role in facts.get((data, "hasComponentType"), ())
            for location in facts.get((data, "isLocatedAt"), ())
            if role in _ROLES
        }
        name = facts.get((item, "identifier"), [local_name(item)])[0] if len(suite) > 1 else folder.name
        cases.append(TestCase(name, **roles))
    return cases


def _located(folder: Folder, location: str, metadata: Document) -> Document:
    path = (folder.path / location).resolve()
    if not path.is_relative_to(folder.path.resolve()) or not path.is_file():
        raise FormatError(metadata.name, f"it names {location!r}, which is not a file in its folder")
    return Document(path, f"{folder.shown}/{location}")
