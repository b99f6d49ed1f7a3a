"""Writing an alignment in another format."""

from collections.abc import Mapping
from pathlib import Path
from typing import Literal

from omkg.formats.alignment.memory import AlignmentLike, File, as_alignment
from omkg.formats.alignment.writers import WRITERS
from omkg.formats.files import write_file
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.errors import OmkgError, unknown
from omkg.model.excerpts import excerpt
from omkg.model.notices import notify
from omkg.scoring.preparing import prepare, rules


def convert(
    alignment: AlignmentLike,
    output: File | None = None,
    *,
    to: Literal["alignment", "sssom", "tsv", "owl"] | None = None,
    source: File | None = None,
    target: File | None = None,
    columns: Mapping[str, str] | None = None,
) -> str:
    """The alignment as text in a format, which the output's suffix implies unless `to` names it.

    A notice names what the format has no place for. The ontologies tell
    OWL axioms on classes from those on properties and instances.

    >>> "<Cell" in omkg.convert([("http://s#a", "http://t#a")], "one.rdf")
    True
    """
    name = to or format_for(output)
    if name not in WRITERS:
        raise unknown("format", name, WRITERS)
    task = prepare(None, source, target, rules("default", None, columns))
    cells = as_alignment(alignment, "alignment", task.profile.columns)
    # SSSOM's own rows are written again whole, whatever scoring would make of them.
    if cells.remarks and not (name == "sssom" and cells.mapping_set):
        notify(f"{cells.name}: {'; '.join(cells.remarks)}")
    if lost := dict.fromkeys([*cells.unkept, *WRITERS[name].losses(cells)]):
        notify(f"{cells.name}: the format {name} has no place for {excerpt(', '.join(lost), 300)}")
    return write_alignment(cells, task, output, name)


def write_alignment(cells: Alignment, task: MatchingTask, output: File | None, to: str | None = None) -> str:
    """The alignment as text, which is also written to `output` if that is given."""
    kinds = {
        entity: kind for side in (task.target, task.source) if side for entity, kind in side.kinds.items()
    }
    text = "".join(WRITERS[to or format_for(output)].write(cells, kinds))
    if output:
        write_file(Path(output), text.encode())
    return text


def format_for(output: File | None) -> str:
    spelt = str(output or ".rdf").lower().removesuffix(".gz")
    for name, writer in WRITERS.items():
        if spelt.endswith(writer.suffixes):
            return name
    raise OmkgError(f"the suffix of {output} names no format; choose one of {', '.join(WRITERS)}")


def read_alignment(file: AlignmentLike, *, columns: Mapping[str, str] | None = None) -> Alignment:
    """The cells of a file in any format that omkg reads, or of values in memory.

    >>> len(omkg.read_alignment("demo/results/Literal-campus-archive.tsv"))
    2
    """
    return as_alignment(file, "alignment", rules("default", None, columns).columns)
