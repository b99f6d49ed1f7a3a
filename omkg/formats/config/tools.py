"""Tool files: TOML with the metadata of one version of a tool, and how to start it."""

import re

from omkg.formats.config.parameters import read_parameters
from omkg.formats.config.toml import TomlTable, read_toml
from omkg.model.errors import OmkgError
from omkg.model.ontology import KINDS
from omkg.model.tool import OPERATING_SYSTEMS, RELATIONS, SHORT_NAME, Matcher, Tool
from omkg.model.track import Document
from omkg.model.units import size_in_bytes

MATCHER_KEYS = ("run", "package", "install", "output", "parameters")
_TEXTS = (
    "short_name",
    "long_name",
    "description",
    "developer",
    "homepage",
    "license",
    "classification",
    "hardware",
)
_LISTS = ("aliases", "languages", "output_formats", "libraries")
_NEEDS = ("programs", "servers")
_CHOICES = {"entities": KINDS, "relations": RELATIONS, "operating_systems": OPERATING_SYSTEMS}
_KEYS = ("name", "version", "published", "memory", *_TEXTS, *_LISTS, *_NEEDS, *_CHOICES, *MATCHER_KEYS)


def read_tools(document: Document) -> list[Tool]:
    """One tool, or several as [[tool]] tables."""
    settings = read_toml(document)
    if "tool" not in settings.values:
        return [_tool(settings)]
    settings.only(["tool"])
    tables = enumerate(settings.list_of("tool", dict), 1)
    return [_tool(TomlTable(document, table, f"tool {number}.")) for number, table in tables]


def _tool(settings: TomlTable) -> Tool:
    settings.only(_KEYS)
    name = settings.required("name")
    tool = Tool(
        name,
        settings.required("version"),
        published=settings.get("published", bool, True),
        memory=settings.converted("memory", size_in_bytes),
        matcher=matcher_of(name, settings) if settings.values.keys() & set(MATCHER_KEYS) else None,
        **{key: settings.get(key, str, "") for key in _TEXTS},  # type: ignore[arg-type]
        **{key: settings.list_of(key, str) for key in _LISTS},  # type: ignore[arg-type]
        **{key: settings.list_of(key, str) for key in _NEEDS if key in settings.values},  # type: ignore[arg-type]
        **{key: settings.choices(key, allowed) for key, allowed in _CHOICES.items()},  # type: ignore[arg-type]
    )
    with settings.at("short_name"):
        if len(tool.short_name) > SHORT_NAME:
            raise OmkgError(f"at most {SHORT_NAME} characters fit in tables and figures")
    with settings.at("homepage"):
        if tool.homepage and not re.fullmatch(r'https?://[^\s<>"{}|\\^`]+', tool.homepage):
            raise OmkgError(
                f"expected an address that starts with http:// or https://, not {tool.homepage!r}"
            )
    return tool


def matcher_of(name: str, settings: TomlTable) -> Matcher:
    file = settings.file("parameters") if isinstance(settings.values.get("parameters"), str) else None
    return Matcher(
        name,
        settings.required("run"),
        settings.file("package"),
        settings.get("install", str, ""),
        settings.get("output", str, ""),
        read_parameters(file) if file else settings.table("parameters").values,
    )
