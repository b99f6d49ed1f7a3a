"""Campaign files: TOML that says which matchers to run on which tracks, and how."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from omkg.formats.config.toml import TomlTable, read_toml
from omkg.formats.config.tools import MATCHER_KEYS, matcher_of
from omkg.formats.files import checksum, read_text
from omkg.model.errors import FormatError, OmkgError
from omkg.model.generation import BENCHMARK, Generation
from omkg.model.grid import FactorGrid, check_size, levels_of
from omkg.model.limits import INCLUDED_FILES
from omkg.model.plan import CLASSIFICATIONS, CampaignPlan, Workflow
from omkg.model.tool import Matcher
from omkg.model.track import Document
from omkg.model.units import seconds, size_in_bytes

_SCALARS = {
    "repeat": int,
    "parallel": int,
    "blind": bool,
    "private": bool,
    "input": bool,
    "seed": int,
    "oracle": float,
}
_KEYS = (
    "name",
    "description",
    "creator",
    "classification",
    "include",
    "tracks",
    "generate",
    "matchers",
    "profile",
    "measures",
    "tests",
    "limits",
    "seals_client",
    *_SCALARS,
)
_MATCHER_KEYS = (*MATCHER_KEYS, "grid")
_GENERATOR_KEYS = ("series", "ontology", "seed", "tests", "alter", "sizes", "synonyms", "translations")


def read_plan(document: Document) -> CampaignPlan:
    return _read(document, CampaignPlan(), (), [])


def _read(document: Document, plan: CampaignPlan, within: tuple[Path, ...], seen: list[Path]) -> CampaignPlan:
    """Included files are read first. Tracks and matchers add up; of other settings, the last one counts."""
    path = document.path.resolve()
    seen.append(path)
    if path in within:
        raise FormatError(document.name, "it includes itself, directly or through another file")
    if len(seen) > INCLUDED_FILES:
        raise FormatError(document.name, f"a campaign may include at most {INCLUDED_FILES} files")
    settings, parts = read_toml(document), []
    settings.only(_KEYS)
    for included in settings.files("include"):
        plan = _read(included, plan, (*within, path), seen)
        parts += [plan.workflow] if plan.workflow else []
    workflow = Workflow(
        settings.get("name", str, "") or document.path.stem,
        read_text(document),
        checksum(path),
        settings.get("description", str, ""),
        settings.get("creator", str, ""),
        next(iter(settings.choices("classification", CLASSIFICATIONS)), "campaign"),
        tuple(parts),
    )
    matchers, generate = settings.table("matchers"), settings.table("generate")
    options = _options(settings, plan)
    with settings.at():
        plan = replace(plan, **options)
    return replace(
        plan,
        name=workflow.name,
        workflow=workflow,
        tracks=tuple(dict.fromkeys([*plan.tracks, *_tracks(settings)])),
        generate={**plan.generate, **{name: _generation(generate.table(name)) for name in generate.values}},
        unseeded=plan.unseeded.difference(generate.values).union(
            name for name in generate.values if "seed" not in generate.table(name).values
        ),
        matchers={
            **plan.matchers,
            **{name: (_matcher(matchers, name), path.parent) for name in matchers.values},
        },
    )


def _tracks(settings: TomlTable) -> Iterator[Path]:
    """Each counted from the campaign file's folder. One that is not there may be a fetched track's name."""
    for name in settings.list_of("tracks", str):
        beside = settings.document.path.parent / Path(name).expanduser()
        yield beside if beside.exists() else Path(name)


def _options(settings: TomlTable, plan: CampaignPlan) -> dict[str, Any]:
    options: dict[str, Any] = {
        key: settings.get(key, kind, getattr(plan, key)) for key, kind in _SCALARS.items()
    }
    options |= {key: settings.list_of(key, str) or getattr(plan, key) for key in ("measures", "tests")}
    if profile := settings.name_or_file("profile"):
        options["profile"] = profile
    if client := settings.file("seals_client"):
        options["seals_client"] = client.path
    limits = settings.table("limits")
    readers: dict[str, Callable[[Any], float]] = {"timeout": seconds, "memory": size_in_bytes}
    limits.only(readers)
    given: dict[str, Any] = {key: limits.converted(key, readers[key]) for key in limits.values}
    with limits.at():
        return options | {"limits": replace(plan.limits, **given)}


def _matcher(matchers: TomlTable, name: str) -> Matcher:
    if not isinstance(matchers.values[name], dict):
        return Matcher(name, matchers.required(name))
    table = matchers.table(name)
    with table.at():
        if any(
            isinstance(value, dict) or key.isdigit()
            for key, value in table.values.items()
            if key not in _MATCHER_KEYS
        ):
            raise OmkgError("a matcher's name needs quotes if it has a dot")
    table.only(_MATCHER_KEYS)
    return replace(matcher_of(name, table), grid=_grid(table.table("grid")))


def _grid(settings: TomlTable) -> FactorGrid:
    grid = {
        factor: settings.converted(factor, partial(levels_of, factor)) or {} for factor in settings.values
    }
    with settings.at():
        check_size(grid)
    return grid


def _generation(settings: TomlTable) -> Generation:
    settings.only(_GENERATOR_KEYS)
    amounts = settings.table("alter")
    return Generation(
        settings.get("series", str, BENCHMARK),
        settings.file("ontology"),
        settings.get("seed", int, 0),
        settings.list_of("tests", str),
        {name: amounts.get(name, float, 0.0) for name in amounts.values},
        settings.list_of("sizes", int),
        settings.file("synonyms"),
        settings.file("translations"),
    )
