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
    from omkg.formats.alignment.catalogue import read_alignment
    from omkg.formats.alignment.samples import read_sample
    from omkg.formats.alignment.writers import WRITERS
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
        list(writer.losses(alignment))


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
    "alignment-roles": (
        read_and_write,
        [
            'Source,Target,Prediction,Confidence (%),note\ns:a,t:b,True,90,x\ns:c,t:d,No,5,"y\nz"\n',
            ",source,source_iri,target_iri,kind,tokens\n0,a,s:a,t:b,class,12\n",
            "source\ttarget-cands\tscore-cands\ns:a\t['t:b', 't:c']\t[np.float64(0.5), 1]\n",
        ],
    ),
    "alignment-json": (
        read_and_write,
        [
            '[{"source": {"iri": "s:a", "label": "a"}, "target": "t:b", "score": 0.5, "match": true}]',
            '{"source": "s:a", "target-cands": ["t:b"], "score-cands": [1]}\n{"source": "s:c"}\n',
            '{"matches": [["s:a", "t:b", "<", 0.5]], "threshold": 1}',
            '{"s:a": {"t:b": 0.5}, "s:c": "t:d"}',
            '{"source": {"0": "s:a"}, "target": {"0": "t:b"}}',
            '{"columns": ["source", "target"], "data": [["s:a", "t:b"]]}',
        ],
    ),
    "sssom": (
        read_and_write,
        [
            "#curie_map:\n#  s: http://s#\n#license: l\n#creator_id:\n#  - s:me\n"
            "subject_id\tsubject_label\tpredicate_id\tobject_id\tsubject_type\tsimilarity_score\tconfidence\n"
            "s:a\ta\tskos:exactMatch\ts:b\t\t0.5\t\n\tc\tskos:closeMatch\ts:d\trdfs literal\t\t1\n",
            '{"curie_map": {"s": "http://s#"}, "creator_id": ["s:me"], "mappings": [{"subject_id": "s:a", '
            '"predicate_id": "owl:sameAs", "object_id": "s:b", "predicate_modifier": "Not", "author_id": ["s:me"]}]}',
            f"@prefix o: <{OWL}> . @prefix s: <https://w3id.org/sssom/> . <a:set> a s:MappingSet . "
            "[] o:annotatedSource "
            '<a:a> ; o:annotatedProperty o:sameAs ; o:annotatedTarget <b:b> ; s:confidence 0.5 ; s:subject_label "a" .',
        ],
    ),
    "obo": (
        read_ontology,
        [
            "format-version: 1.2\n\n[Term]\nid: X:1\nis_a: X:2\n\n[Typedef]\nid: p\nholds_over_chain: p X:3\n",
            '{"graphs": [{"id": "http://o", "nodes": [{"id": "X:1", "lbl": "a", "type": "CLASS"}], '
            '"edges": [{"sub": "X:1", "pred": "X:p", "obj": "X:2"}], "equivalentNodesSets": [{"nodeIds": ["X:1"]}], '
            '"logicalDefinitionAxioms": [{"definedClassId": "X:1", "genusIds": ["X:2", "X:3"]}]}]}',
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
            "Prefix: : <http://o#>\nOntology: <http://o>\nClass: A SubClassOf: B\n",
            "<a:s> <a:p> <a:o> <a:g> .\n",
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
    "results-document": (
        lambda document: read_table(document, Headings(lookup)),
        [
            "<h2>T</h2><table><tr><th rowspan=2>System<th colspan=2>P<tr><th>a<th>b<tr><td>A<td>0.5<td>1</table>",
            "# T\n| Test | P | | R |\n|-|-|-|-|\n| | A | B | A |\n| t | **0.5** | 1 | - |\n",
            '[{"system": "A", "metrics": {"f1": 0.5}}]',
            '{"pairs": [{"pair": "p", "tables": {"e": {"groupRow": [{"label": "g", "span": 3}], '
            '"colRow": ["System", "P", "P"], "rows": [["A", "0.5", 1]]}}}]}',
            "Track,Matcher,Type,Macro F1,# of TP,# of Correspondences,Time\nt,A,ALL,0.5,1,2,9\nt,A,CLASSES,0,0,0,-\n",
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
