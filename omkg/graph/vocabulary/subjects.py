"""What each term of the vocabulary is about. In ontology/*.ttl, a line `## Subject` heads its terms."""

import re
from functools import cache

from omkg.formats.files import built_in
from omkg.graph.terms import Iri, known

CELLS, CONFLICTS, MEASURES = "Cells", "Conflicts and repairs", "Measures"
_LINE = re.compile(r"^## (.+)|^(omkg:\S+) a ", re.MULTILINE)


@cache
def term_subjects() -> dict[Iri, str]:
    """The subject of each term but the measures, which the code describes."""
    subjects = {}
    for path in sorted(built_in("ontology").glob("*.ttl")):
        subject = path.stem.replace("-", " ").capitalize()
        for heading, name in _LINE.findall(path.read_text(encoding="utf-8")):
            if heading:
                subject = heading
            else:
                subjects[known(name)] = subject
    return subjects
