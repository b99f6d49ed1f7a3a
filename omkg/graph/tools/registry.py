"""Registered tools: their metadata, their packages by checksum, and how to start them."""

import json
from pathlib import Path

from omkg.graph.access import set_private, withhold_with
from omkg.graph.change import Change
from omkg.graph.files import FileStore
from omkg.graph.sparql.reader import OPERATOR, Reader
from omkg.graph.terms import Iri, checksum_of, node
from omkg.graph.tools.systems import describe_system, put_system, put_tool, tool_iri, tool_name
from omkg.model.errors import OmkgError, unknown
from omkg.model.tool import Matcher, Tool

_VERSIONS = """SELECT ?system ?name ?version ?current {
    ?system omkg:tool $tool ; rdfs:label ?name ; doap:revision ?version ; omkg:published ?published
    BIND (EXISTS { $tool omkg:currentVersion ?system } AS ?current)
} ORDER BY ?version"""


def put_version(change: Change, tool: Tool, folder: Path, sha256: str | None) -> None:
    """Metadata can be corrected by registering again; a version's package cannot change."""
    home = tool_iri(change.base, tool_name(change.reader, tool.name))
    is_new, system = not change.has(home), put_system(change, tool.name, tool.version)
    if _package(change.reader, system) not in (None, sha256):
        raise OmkgError(
            f"{tool.name} {tool.version} is registered with another package. Give this one a new version"
        )
    change.put(
        system / "metadata",
        [system],
        _version(system, tool) + (checksum_of(system, sha256) if sha256 else ""),
    )
    if tool.published or not change.has(home / "metadata"):
        change.put(home / "metadata", [home if tool.published else system], _tool(home, tool))
    if tool.published:
        change.put(home / "current", [system], node(home, None, {"omkg:currentVersion": system}))
    else:
        set_private(change, home if is_new else system)
    if matcher := tool.matcher:
        launch = {
            "omkg:commandLine": matcher.spec,
            "omkg:installationScript": matcher.install or None,
            "omkg:outputFile": matcher.output or None,
            "omkg:matcherParameters": json.dumps(matcher.parameters, default=str),
            "omkg:toolFolder": str(folder),
        }
        change.put(system / "launch", [system, OPERATOR], node(system, None, launch))


def _tool(iri: Iri, tool: Tool) -> str:
    facts = {
        "omkg:shortName": tool.short_name,
        "dcterms:title": tool.long_name,
        "dcterms:description": tool.description,
        "dcterms:creator": tool.developer,
        "dcterms:type": tool.classification,
        "dcterms:rights": tool.license,
        "doap:homepage": Iri(tool.homepage),
        "doap:programming-language": tool.languages,
        "skos:altLabel": tool.aliases,
    }
    return node(iri, None, {key: value or None for key, value in facts.items()})


def _version(iri: Iri, tool: Tool) -> str:
    needs = (tool.programs, tool.servers)
    facts = {
        "omkg:published": tool.published,
        "omkg:matchesKind": tool.entities,
        "omkg:findsRelation": tool.relations,
        "omkg:outputFormat": tool.output_formats,
        "omkg:hardware": tool.hardware or None,
        "omkg:requiredMemory": tool.memory,
        "doap:os": tool.operating_systems,
        "omkg:requiredLibrary": tool.libraries,
        "omkg:requiredProgram": tool.programs,
        "omkg:requiredServer": tool.servers,
        "omkg:selfContained": False if any(needs) else None if None in needs else True,
    }
    return node(iri, None, facts)


def _package(reader: Reader, system: Iri) -> str | None:
    return reader.value(system / "checksum", "spdx:checksumValue")


def find_matcher(reader: Reader, file_store: FileStore, reference: str) -> tuple[Matcher, Path] | None:
    """The version that NAME@VERSION stands for, or with NAME alone the current one, and its folder."""
    name, _, version = reference.partition("@")
    rows = reader.select(_VERSIONS, tool=tool_iri(reader.base, tool_name(reader, name)))
    if not rows:
        return None
    chosen = [
        row for row in rows if (row["version"] == version if version else row["current"] or len(rows) == 1)
    ]
    if not chosen:
        raise unknown(f"version of {name}", version, rows.column("version"))
    system, version = chosen[0]["system"], chosen[0]["version"]
    if not reader.has(system / "launch"):
        raise OmkgError(f"{name} {version} is only described: its tool file has no `run`")
    keys = ("commandLine", "installationScript", "outputFile", "matcherParameters", "toolFolder")
    spec, install, output, parameters, folder = (reader.value(system, f"omkg:{key}") or "" for key in keys)
    sha256 = _package(reader, system)
    package = file_store.get(sha256, f"the package of {name} {version}") if sha256 else None
    name = chosen[0]["name"]
    return Matcher(name, spec, package, install, output, json.loads(parameters), name, version), Path(folder)


def put_namesake(change: Change, matcher: Matcher) -> None:
    """A registered version that runs under another name is still a version of its tool, and as private."""
    registered = put_system(change, matcher.tool, matcher.version)
    iri = change.base / "system" / matcher.name / matcher.version
    if not change.has(iri):
        describe_system(change, iri, matcher.name, matcher.version, put_tool(change, matcher.tool))
        withhold_with(change, iri, {iri: [registered]})
