import gzip
import io
from contextlib import suppress

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import expected, write

import omkg
from omkg.formats.alignment import xml as alignment_xml
from omkg.formats.alignment.catalogue import read_alignment
from omkg.formats.alignment.writers import WRITERS
from omkg.model.alignment import Alignment
from omkg.model.errors import FormatError, OmkgError
from omkg.model.track import Document

A, B, C, D = "http://s#a", "http://t#b", "http://s#c", "http://t#d"
TWO = {(A, B, "="): 0.9, (C, D, "<"): 0.25}
OPENING = (
    '<rdf:RDF xmlns="http://knowledgeweb.semanticweb.org/heterogeneity/alignment" '
    'xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:e="http://ns.inria.org/edoal/1.0/"><Alignment>\n'
)


def xml(body, prolog=""):
    return f"{prolog}{OPENING}{body}</Alignment></rdf:RDF>"


def cell(source=A, target=B, relation="=", measure="0.9"):
    return (
        f'<map><Cell><entity1 rdf:resource="{source}"/><entity2 rdf:resource="{target}"/>'
        f"<relation>{relation}</relation><measure>{measure}</measure></Cell></map>\n"
    )


@pytest.fixture
def read(tmp_path):
    def reading(content, name="file"):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_alignment(Document(tmp_path / name, name))

    return reading


def test_every_dialect_of_the_corpus(oaei):
    refusals = {"zero-bytes.rdf": "empty", "truncated.xml": "line 662.*truncated"}
    rows = expected("formats.csv")
    assert len(rows) == len(list((oaei / "formats").iterdir()))
    for row in rows:
        document = Document.at(oaei / "formats" / row["file"])
        if row["file"] in refusals:
            with pytest.raises(FormatError, match=refusals[row["file"]]):
                read_alignment(document)
        else:
            assert len(read_alignment(document)) == int(row["distinct_cells"]), row["file"]


def test_the_corpus_keeps_its_iris_and_relations(oaei):
    def cells(path):
        return read_alignment(Document.at(oaei / path)).cells.keys()

    assert cells("formats/logmap-tabs.tsv") == cells("tracks/anatomy/mouse-human/reference.rdf")
    assert cells("formats/owl-bridge-axioms.ttl") == cells("tracks/conference/references/cmt-confOf.rdf")
    assert any(target.endswith("#catégorie") for _, target, _ in cells("formats/latin1.rdf"))
    assert sum("&" in source for source, _, _ in cells("formats/unescaped-ampersand.rdf")) == 2
    assert sorted(relation for *_, relation in cells("formats/relation-raw-gt.rdf")) == ["<"] * 4 + [">"] * 11
    counts = {path.name: len(cells(path)) for path in (oaei / "sssom").iterdir()}
    assert counts == {"mp_hp_mgi_all.sssom.tsv": 770, "cob-to-external.tsv": 89, "mondo-nando.sssom.tsv": 3}


@pytest.mark.parametrize(
    "text",
    [
        f"{A}|{B}|=|0.9|CLS\n{C}|{D}|<|0.25|CLS\n",
        f"{A}\t{B}\t0.9\n\n {C} \t{D}\t0.25\t<\n",
        f"\ufeffMy results, 2027\r\n\r\nSource;Target;Score;Relation\r\n{A};{B};0,9;=\r\n;;;\r\n{C};{D};25%;<\r\n",
        f'sep=,\nid,ENTITY 2,entity_1,conf,rel\n1,{B},{A},"0,9",Equivalence\n2,{D},{C},.25,subsumedby\n',
        f"# a comment\n<{A}>,=,<{B}>,0.9\n<{C}>,<,<{D}>,2.5e-1\n",
        f"0\t{A}\t{B}\t=\t0.9\r1\t{C}\t{D}\tskos:broadMatch\t0.25\r",
        "#curie_map:\t\t\n#  s: http://s#\t\t\n#  t: 'http://t#'\nsubject_id\tpredicate_id\tobject_id\tconfidence\n"
        "s:a\towl:sameAs\tt:b\t0.9\ns:c\trdfs:subClassOf\tt:d\t0.25\n",
        xml(cell() + cell(C, D, "&lt;", "0.25") + f"<!-- {cell(C, B)} -->"),
        "\n  "
        + xml(
            cell(relation=" equivalence ", measure="0,9") + cell(C, D, "<", " 0.25 "), "<?xml version='1.0'?>"
        ),
        xml(
            cell("&s;a") + cell("&s;c", D, "<![CDATA[<]]>", "0.25"), '<!DOCTYPE r [<!ENTITY s "http://s#">]>'
        ),
    ],
)
def test_files_as_people_save_them(read, text):
    assert read(text).cells == TWO
    assert read(gzip.compress(text.encode())).cells == TWO


def test_utf_16_xml_and_a_workbook(read):
    assert read(xml(cell() + cell(C, D, "&lt;", "0.25")).encode("utf-16")).cells == TWO
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (["Results"], ["source", "target", "relation", "score"], [A, B, None, 0.9], [C, D, "<", 0.25]):
        book.active.append(row)
    book.save(saved)
    assert read(saved.getvalue()).cells == TWO


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("  \n", "empty"),
        ("Traceback: it crashed\n", "not an alignment|expected two IRIs"),
        (f"{A}\t{B}\n{C}\n", "line 2, column 2: the target is missing"),
        (f"{A}\t{B}\t0.9\n\n{C}\t{D}\thigh\n", "line 3, column 3: the confidence 'high'"),
        (f"{A}\t{B}\t0.9\n{C}\t{D}\tnan\n", "not a number"),
        (f"{A}\t{B}\tmaybe\n", "add a header"),
        (f"source,target\n{A},{B}\nsource,target\n", "line 3.*not an IRI"),
        (f"source,target,score\n{A},{B},0,85\n", "decimal comma"),
        ("subject_id\tpredicate_id\tobject_id\nX:1\towl:sameAs\tY:1\n", "line 2, column 1: the prefix 'X'"),
        (
            "predicate_id\tobject_id\tjustification\nowl:sameAs\tY:1\tZ:1\n",
            "the column subject_id is missing",
        ),
        (xml(cell() * 3 + cell(measure="high")), "line 5: the measure 'high'"),
        (xml("<map><Cell><entity1 rdf:resource='a:b'/></Cell></map>"), "no entity2"),
        (xml(cell() * 3)[:-30], "truncated"),
        (xml(cell() * 3).removesuffix("</Alignment></rdf:RDF>"), "truncated"),
        ("<html><body>404</body></html>", "not RDF"),
        (gzip.compress(b"x" * 1000, mtime=0)[:-9], "truncated gzip"),
        (f"{A}é\t{B}".encode("latin-1"), "UTF-8"),
    ],
)
def test_bad_files_name_the_place_and_cause(read, text, message):
    with pytest.raises(FormatError, match=f"^file.*({message})"):
        read(text)


def test_external_entities_are_not_read(read, tmp_path):
    secret = write(tmp_path / "secret", "=")
    with pytest.raises(FormatError, match="external entities are never read"):
        read(xml(cell(relation="&x;"), f'<!DOCTYPE r [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'))


def test_what_is_unusual_is_noted_and_a_repeat_keeps_its_best_confidence(read):
    alignment = read(xml(cell(measure="0.2") + cell(measure="1.18") + cell(measure="0.5")))
    assert alignment.cells == {(A, B, "="): 1.18}
    assert alignment.remarks == ("2 repeated cells counted once", "1 confidence outside 0 to 1")


def test_sssom_denials_and_metadata_beside_the_file(read, tmp_path):
    write(tmp_path / "set.sssom.yml", "curie_map:\n  s: http://s#\n  t: http://t#\n")
    rows = "s:a\tskos:exactMatch\tt:b\tNot\ns:c\tskos:exactMatch\tsssom:NoTermFound\t\n"
    alignment = read("subject_id\tpredicate_id\tobject_id\tpredicate_modifier\n" + rows, "set.sssom.tsv")
    assert set(alignment.cells) == {(A, B, "not ="), (C, "null", "%")}


def test_edoal_is_compared_by_structure(read):
    def complex_(operator, *operands):
        inner = "\n ".join(f'<e:Relation rdf:about="http://t#{name}"/>' for name in operands)
        body = f'<e:Relation><e:{operator} rdf:parseType="Collection">{inner}</e:{operator}></e:Relation>'
        return read(
            xml(f'<Cell><entity1><e:Relation rdf:about="{A}"/></entity1><entity2>{body}</entity2></Cell>')
        )

    assert complex_("and", "p", "q") == complex_("and", "q", "p") != complex_("or", "p", "q")
    assert complex_("compose", "p", "q") != complex_("compose", "q", "p")
    with pytest.raises(OmkgError, match="cannot hold its 1 complex cell"):
        omkg.convert(complex_("and", "p", "q"), to="sssom")


def test_complex_references_survive_conversion(oaei, read):
    for case, count in (("cmt-conference", 35), ("cmt-ekaw", 34), ("gbo-gmo", 118)):
        original = read_alignment(Document.at(oaei / "tracks/complex" / case / "reference.rdf"))
        assert len(original) == count
        assert (
            read(omkg.convert(original, to="alignment")) == read(omkg.convert(original, to="tsv")) == original
        )


names = st.text("abZ09_é漢&'(),;|%-./", min_size=1, max_size=6)
relations = st.sampled_from(["=", "=", "<", ">", "?", "%", "Related", "not ="])
confidences = st.sampled_from([1.0, 0.5, 0.0, 1e-05]) | st.floats(0, 1).map(lambda value: round(value, 9))
cells = st.tuples(names.map("http://s#{}".format), names.map("http://t/{}".format), relations)
alignments = st.dictionaries(cells, confidences, max_size=8).map(Alignment)


@given(alignment=alignments, name=st.sampled_from(["alignment", "sssom", "tsv"]))
def test_what_is_written_reads_back(tmp_path_factory, alignment, name):
    path = write(tmp_path_factory.getbasetemp() / "written", "".join(WRITERS[name].write(alignment, {})))
    assert read_alignment(Document.at(path)) == alignment


@given(alignments)
def test_skimming_plain_cells_agrees_with_parsing_them(alignment):
    data = "".join(alignment_xml.write(alignment)).encode()
    assert alignment_xml.read(data, "skimmed") == alignment_xml.read(
        data + b"<!-- ends all skimming -->", "parsed"
    )


@pytest.mark.parametrize(
    ("odd", "difference"),
    [
        ("", {}),
        (f"{A}\t{B}\t0.9\n", {(A, B, "="): 0.9}),
        (f"{A}\t{B}\n{C}\t{D}\t0,25\t\n", {(A, B, "="): 1, (C, D, "="): 0.25}),
        (f'#{A}\t{B}\t1\n\t\t\n"{C}"\t {D}\t1\n', {(C, D, "="): 1}),
        (f"{A}\t{B}\tlow\n", "line 8003, column 3"),
    ],
)
def test_a_long_table_reads_as_a_short_one_does(read, odd, difference):
    cells = {(f"{A}{n}", f"{B}{n}", "="): n / 8000 for n in range(8000)}
    rows = "".join(f"{source}\t{target}\t{value}\r\n" for (source, target, _), value in cells.items())
    text = f"A title\r\nSrcEntity\tTgtEntity\tScore\r\n{rows}{odd}"
    if isinstance(difference, str):
        with pytest.raises(FormatError, match=difference):
            read(text)
    else:
        assert read(text).cells == cells | difference


@given(st.data())
def test_a_cut_or_damaged_file_is_read_or_refused(tmp_path_factory, data):
    whole = "".join(WRITERS[data.draw(st.sampled_from(list(WRITERS)))].write(Alignment(TWO), {})).encode()
    at = data.draw(st.integers(0, len(whole) - 2))
    path = tmp_path_factory.getbasetemp() / "damaged"
    path.write_bytes(whole[:at] + data.draw(st.binary(max_size=3)) + whole[at + 1 :])
    with suppress(FormatError):
        assert len(read_alignment(Document.at(path))) <= 3
    if whole.startswith(b"<?xml"):
        path.write_bytes(whole[:at])
        with pytest.raises(FormatError):
            read_alignment(Document.at(path))


def test_owl_axioms_follow_the_kinds_and_read_back(read):
    alignment = Alignment({(A, B, "="): 0.9, (C, D, ">"): 1.0})
    text = "".join(WRITERS["owl"].write(alignment, {A: "property", C: "class"}))
    assert f"<{A}> <http://www.w3.org/2002/07/owl#equivalentProperty> <{B}>" in text
    assert f"<{D}> <http://www.w3.org/2000/01/rdf-schema#subClassOf> <{C}>" in text
    assert read(text) == alignment
