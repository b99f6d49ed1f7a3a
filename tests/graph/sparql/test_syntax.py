import pytest
from serving import mock

from omkg.graph.change import Change
from omkg.graph.sparql.queries import Request, tabulate
from omkg.model.errors import QueryError


def refusal(query, services=()):
    with pytest.raises(QueryError) as raised:
        tabulate(Change().reader, Request(query, services=services))
    return str(raised.value)


# A ▸ stands where the mark belongs.
@pytest.mark.parametrize(
    ("marked", "cause"),
    [
        ("SELECT * {\n  ?t a omkg:Total\n  ▸?t omkg:f1 ?f1 }", "a dot is missing"),
        ("SELECT * {\n\t?t a omkg:Total # }\n\t▸omkg:f1 ?f1 }", "a semicolon is missing"),
        ("SELECT * { ?a ?b '''two\nlines''' ▸; ?d ?e ?f }", "should be a dot"),
        ("SELECT * { ?t a omkg:Total ▸. omkg:f1 ?f1 }", "should be a semicolon"),
        ("▸SELCT * {}", "Did you mean SELECT?"),
        ("SELECT * { ?é ?b ?c . ▸filtr(?é) }", "Did you mean FILTER?"),
        ("SELECT * { ?a ▸f1 ?c }", "a property has a prefix"),
        (
            "SELECT * { ?a ▸omgk:f1 ?c }",
            "omgk: is not declared by a line PREFIX name: <IRI>. Did you mean omkg:?",
        ),
        ("SELECT * ▸{ ?a ?b ?c OPTIONAL { ?c ?d '}' }", "this { is never closed"),
        ("SELECT * {\n?a ?b ?c\n▸ORDER BY ?a", "to close the { on line 1"),
        ("SELECT * { ?a ?b ?c FILTER(?a > 1 ▸}", "a ) is missing"),
        ("SELECT * { ?a ?b ?c }▸}", "closes nothing"),
        ("SELECT * { ?a ?b ▸'x }", "string is never closed"),
        ("SELECT * { ?a ?b ?c . ?d ?e ▸}", "a variable or a value is missing"),
        ("SELECT ?a▸, ?b { ?a ?b ?c }", "does not belong here"),
        ("SELECT ?a ▸COUNT(*) { ?a ?b ?c }", "(COUNT(…) AS ?name)"),
        ("▸SELECT ?a (COUNT(*) AS ?n) { ?a ?b ?c }", "must stand in GROUP BY"),
        ("SELECT * { ?a ?b ?c BIND(1 AS ▸?a) }", "already in use"),
        ("SELECT * { ?a ?b ?c FILTER(?a ▸== 1) }", "one ="),
        ("SELECT * { ?a ?b ?c } LIMIT 1 ▸ORDER BY ?a", "in the order"),
        ("PREFIX x: <urn:x:> ▸INSERT DATA { x:a x:b x:c }", "updates are not accepted"),
        ("ASK { " + "?a ?b ?c . " * 50 + "?service ?b ?c ▸?d ?e ?f }", "a dot is missing"),
    ],
)
def test_a_syntax_error_names_its_line_place_and_cause(marked, cause):
    before, _, after = marked.partition("▸")
    first, line, mark = refusal(before + after).splitlines()
    assert f"Line {before.count(chr(10)) + 1}: " in first
    assert cause in first
    assert ("update" in first) == ("update" in cause)
    assert line[mark.index("^") :] == after.partition("\n")[0]
    assert len(line) < 130


def test_looking_for_the_cause_runs_no_mended_query():
    asked = []
    with mock(lambda handler, _: asked.append(handler.path) or (500, {}, b"")) as address:
        assert "a dot is missing" in refusal(f"ASK {{ SERVICE <{address}> {{ ?a ?b ?c ?d ?e ?f }} }}", None)
    assert asked == []
