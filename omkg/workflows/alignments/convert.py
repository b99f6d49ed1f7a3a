"""Writing an alignment in another format."""

from pathlib import Path
from typing import Literal

from omkg.formats.alignment.catalogue import WRITERS
from omkg.formats.alignment.memory import AlignmentLike, File, as_alignment
from omkg.formats.files import write_file
from omkg.measures.task import MatchingTask
from omkg.model.alignment import Alignment
from omkg.model.errors import OmkgError, unknown
from omkg.model.notices import notify
from omkg.model.profile import Profile
from omkg.scoring.preparing import prepare


def convert(
    alignment: AlignmentLike,
    output: File | None = None,
    *,
    to: Literal["alignment", "sssom", "tsv", "owl"] | None = None,
    source: File | None = None,
    target: File | None = None,
) -> str:
    """The alignment as text in a format, which the output's suffix implies unless `to` names it.

    The ontologies tell OWL axioms on classes from those on properties and instances.

    >>> "<Cell" in omkg.convert([("http://s#a", "http://t#a")], "one.rdf")
    True
    """
    name = to or format_for(output)
    if name not in WRITERS:
        raise unknown("format", name, WRITERS)
    cells, task = as_alignment(alignment, "alignment"), prepare(None, source, target, Profile())
    if cells.remarks:
        notify(f"{cells.name}: {'; '.join(cells.remarks)}")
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


def read_alignment(file: File) -> Alignment:
    """The cells of a file in any format that omkg reads.

    >>> len(omkg.read_alignment("demo/results/Literal-campus-archive.tsv"))
    2
    """
    return as_alignment(file, str(file))
