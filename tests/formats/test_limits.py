"""Past each limit on files, the refusal comes within a memory cap and a few seconds of CPU time."""

import gzip
import resource
import subprocess
import sys
import zipfile

import pytest
from support import pairs, write

RDF = 'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#"'
ENTITIES = '<!ENTITY e0 "0123456789">' + "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(10))
DEEP = 100_000


def sparse(path):
    with path.open("wb") as stream:
        stream.truncate(3 * 2**30)


def gzip_bomb(path):
    path.write_bytes(gzip.compress(bytes(2**24)) * 40)


def zip_bomb(path):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.rdf", bytes(2**26))


def capped():
    resource.setrlimit(resource.RLIMIT_DATA, (500 * 2**20,) * 2)
    resource.setrlimit(resource.RLIMIT_CPU, (10, 10))


ALIGNMENT = "score FILE -r small.tsv"
ONTOLOGY = "score small.tsv -r small.tsv --by kind --source FILE"
CASES = {
    "file size": (ALIGNMENT, sparse, "limit of 2 GiB"),
    "gzip": (ALIGNMENT, gzip_bomb, "unpacks to more than its limit"),
    "archive": ("evaluate FILE . --no-store", zip_bomb, "unpacks to more than its limit"),
    "workbook": (ALIGNMENT, zip_bomb, "unpacks to more than its limit"),
    "entities": (ALIGNMENT, f"<!DOCTYPE a [{ENTITIES}]><Alignment>&e10;</Alignment>", "entities expand"),
    "ontology entities": (
        ONTOLOGY,
        f"<!DOCTYPE a [{ENTITIES}]><rdf:RDF {RDF}>&e10;</rdf:RDF>",
        "entities expand",
    ),
    "xml depth": (ALIGNMENT, "<Alignment>" + "<a>" * DEEP, "nested more than 256"),
    "ontology xml depth": (ONTOLOGY, f"<rdf:RDF {RDF}>" + "<rdf:li>" * DEEP, "nested more than 2,048"),
    "owl/xml depth": (ONTOLOGY, "<Ontology>" + "<a>" * 999 + "</a>" * 999 + "</Ontology>", "more than 256"),
    "turtle depth": (ONTOLOGY, "@prefix : <a:> . :a :b " + "[ :b " * DEEP, "nested more than 2,048"),
    "json-ld depth": (ONTOLOGY, '{"a:b": ' * DEEP, "nested more than 256"),
    "functional depth": (
        ONTOLOGY,
        "Ontology(SubClassOf(<a:a> " + "ObjectComplementOf(" * DEEP,
        "nested more than 256",
    ),
    "survey size": (
        "weights FILE",
        "expert,criterion,best_to_other,other_to_worst\n"
        + "".join(f"e{n},a,1,2\ne{n},b,2,1\n" for n in range(5000)),
        "1,000",
    ),
}


@pytest.mark.parametrize("name", CASES)
def test_a_quick_refusal(tmp_path, name, monkeypatch):
    arguments, content, message = CASES[name]
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    write(tmp_path / "small.tsv", pairs("a"))
    content(tmp_path / "FILE") if callable(content) else write(tmp_path / "FILE", content)
    command = [sys.executable, "-m", "omkg", *arguments.split()]
    ran = subprocess.run(command, cwd=tmp_path, preexec_fn=capped, capture_output=True, text=True)
    assert ran.returncode == 1
    assert message in ran.stderr
    assert "Traceback" not in ran.stderr
