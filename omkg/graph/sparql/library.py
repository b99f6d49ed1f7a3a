"""The named queries in queries/."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

from omkg.formats.files import built_in
from omkg.graph.sparql.text import bind
from omkg.model.errors import unknown


@dataclass(frozen=True)
class NamedQuery:
    name: str
    question: str
    # What each parameter means, from comments of the form `# $name: meaning`.
    parameters: Mapping[str, str]
    text: str

    def bound(self, values: Mapping[str, object]) -> str:
        """A parameter that is not given stays a variable, and so matches everything."""
        for name in values:
            if name not in self.parameters:
                raise unknown(f"parameter of {self.name}", name, self.parameters)
        return bind(self.text, values)


def named_queries() -> dict[str, NamedQuery]:
    return queries_in(".")


@cache
def queries_in(folder: str) -> dict[str, NamedQuery]:
    """By name, those in one folder of queries/."""
    queries = {}
    for path in sorted((built_in("queries") / folder).glob("*.rq")):
        text = path.read_text(encoding="utf-8")
        parameters = dict(re.findall(r"^# \$(\w+): *(.*)", text, re.MULTILINE))
        queries[path.stem] = NamedQuery(path.stem, text.partition("\n")[0].lstrip("# "), parameters, text)
    return queries


def named_query(name: str) -> NamedQuery:
    if name not in named_queries():
        raise unknown("query", name, named_queries())
    return named_queries()[name]
