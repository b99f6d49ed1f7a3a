"""Writing an alignment in another format."""

from pathlib import Path

from omkg.formats.alignment.catalogue import WRITERS
from omkg.formats.alignment.memory import AlignmentLike, File, as_alignment
from omkg.formats.files import write_file
from omkg.model.errors import OmkgError, unknown
from omkg.model.notices import notify
from omkg.model.profile import Profile
from omkg.scoring.preparing import prepare


def convert(
    alignment: AlignmentLike,
    output: File | None = None,
    *,
    to: str | None = None,
    source: File | None = None,
    target: File | None = None,
) -> str:
    """The alignment as text in a format, which the output's suffix implies unless `to` names it.

    The ontologies tell OWL axioms on classes from those on properties and instances.
    """
    name = to or format_for(output)
    if name not in WRITERS:
        raise unknown("format", name, WRITERS)
    cells, task = as_alignment(alignment, "alignment"), prepare(None, source, target, Profile())
    if cells.remarks:
        notify(f"{cells.name}: {'; '.join(cells.remarks)}")
    kinds = {
        entity: kind for side in (task.target, task.source) if side for entity, kind in side.kinds.items()
    }
    text = "".join(WRITERS[name].write(cells, kinds))
    if output:
        write_file(Path(output), text.encode())
    return text


def format_for(output: File | None) -> str:
    spelt = str(output or ".rdf").lower().removesuffix(".gz")
    for name, writer in WRITERS.items():
        if spelt.endswith(writer.suffixes):
            return name
    raise OmkgError(f"the suffix of {output} names no format; choose one of {', '.join(WRITERS)}")
