"""Fuzz one of omkg's own parsers with atheris. Any outcome but a result or an OmkgError is a bug.

`python tests/fuzz.py` lists them, and `python tests/fuzz.py NAME -max_total_time=120` runs one. All seeds are made up.
"""

import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["omkg.formats", "omkg.model"]):
    from omkg.formats.alignment.catalogue import WRITERS, read_alignment
    from omkg.formats.alignment.samples import read_sample
    from omkg.formats.config.campaigns import read_plan
    from omkg.formats.config.profiles import read_profile
    from omkg.formats.config.tools import read_tools
    from omkg.formats.ontology.ontologies import read_ontology
    from omkg.formats.published.columns import Headings
    from omkg.formats.published.tables import read_table
    from omkg.formats.survey.answers import read_surveys
    from omkg.measures.catalogue import lookup
    from omkg.model.alignment import Alignment
    from omkg.model.errors import OmkgError
    from omkg.model.track import Document

EXPRESSION = (
    '<edoal:Class><edoal:not><edoal:Class rdf:about="http://t#c"></edoal:Class></edoal:not></edoal:Class>'
)
CELLS = {("http://s#a", "http://t#b", "="): 0.9, ("http://s#c", "http://t#d", "<"): 1.0}
OWL = "http://www.w3.org/2002/07/owl#"


def written(name, cells=CELLS):
    return "".join(WRITERS[name].write(Alignment(cells), {}))


def read_and_write(document):
    alignment = read_alignment(document)
    for writer in WRITERS.values():
        "".join(writer.write(alignment, {})).encode()


PARSERS = {
    "alignment-xml": (
        read_and_write,
        [written("alignment"), written("alignment", {("http://s#a", EXPRESSION, ">"): 1.0})],
    ),
    "alignment-text": (
        read_and_write,
        [
            *map(written, ("tsv", "sssom", "owl")),
            "http://s#a|http://t#b|=|0.5|CLS\n",
            "Title\nsource;target;score\ns:a;t:b;0,5\n",
            "SrcEntity\tTgtEntity\tTgtCandidates\ns:a\tt:b\t[('t:b', 0.5), ('t:c', 0.7)]\n",
        ],
    ),
    "ontology": (
        read_ontology,
        [
            f"@prefix o: <{OWL}> . <a:o> o:imports <a:other> . <a:A> a o:Class . <a:i> a <a:A> .",
            "Prefix(:=<a:>) Ontology(<a:o> SubClassOf(:A ObjectSomeValuesFrom(:p :B)))",
            f'<Ontology xmlns="{OWL}"><Declaration><Class IRI="a:A"/></Declaration></Ontology>',
            f'<Class xmlns="{OWL}" xmlns:r="http://www.w3.org/1999/02/22-rdf-syntax-ns#" r:about="a:A"/>',
            '{"@id": "a:i", "@type": "a:A"}',
        ],
    ),
    "profile": (
        lambda document: read_profile(document.path),
        [
            '[] a omkg:Profile ; omkg:basedOn omkg:profile-melt ; omkg:minimumConfidence 0.5 ; omkg:dropKind "class" .'
        ],
    ),
    "results-table": (
        lambda document: read_table(document, Headings(lookup)),
        [
            "Title\nSystem;Test;Time (min);Prec.;Recall %;Coherent;Satisfaction\n"
            "A;t;1:30;0,5;50%;yes;good\nB;t;≈ 2 h;-;1;no;poor\n"
        ],
    ),
    "survey": (
        lambda document: read_surveys([document]),
        ["expert,criterion,best_to_other,other_to_worst,importance\ne,a,1,3,2\ne,b,3,1,2\n"],
    ),
    "sample": (
        read_sample,
        ["task,verdict,relation,source,target,test,seed\njudge,yes,=,s:a,t:b,t,1\njudge,,=,s:c,t:d,t,1\n"],
    ),
    "campaign": (
        read_plan,
        [
            'profile = "melt"\nmeasures = ["f2"]\nlimits = { timeout = "5min", memory = "4GB" }\n'
            '[generate.g]\nontology = "input.toml"\ntests = ["201-4"]\n'
            '[matchers.m]\nrun = "edit-distance"\nparameters = { threshold = 0.6 }\n'
        ],
    ),
    "tool": (
        read_tools,
        ['[[tool]]\nname = "T"\nversion = "1"\nrun = "t ${source}"\nhomepage = "https://example.org"\n'],
    ),
}


def main():
    if len(sys.argv) < 2:
        return print(*PARSERS)
    read, seeds = PARSERS[sys.argv[1]]
    warnings.simplefilter("ignore")
    folder = Path(tempfile.mkdtemp(prefix="omkg-fuzz-"))
    for name in ("seeds", "work"):
        (folder / name).mkdir()
    for index, seed in enumerate(seeds):
        (folder / "seeds" / str(index)).write_text(seed)
    document = Document.at(folder / "work" / ("input.toml" if read in (read_plan, read_tools) else "input"))

    def attempt(data):
        document.path.write_bytes(data)
        with suppress(OmkgError):
            read(document)

    atheris.Setup(
        [sys.argv[0], str(folder / "seeds"), f"-artifact_prefix={folder}/", "-timeout=20", *sys.argv[2:]],
        attempt,
    )
    return atheris.Fuzz()


if __name__ == "__main__":
    main()
