"""Factors, repeats and validators, on LogMap-LLM's files and the published tables, and on made-up data."""

import csv
import re
import statistics
import subprocess
from collections import defaultdict

import pandas
import pytest
from scipy import stats
from support import pairs, program, small_track, write

import omkg
from omkg.formats.published.columns import Headings
from omkg.formats.published.tables import read_table
from omkg.measures.catalogue import lookup
from omkg.model.track import Document

PATTERN = "{model}/*/{repeat}/*_{model}_{prompt}_results.csv"
MEASURES = {
    "accuracy": "Accuracy",
    "sensitivity": "Sensitivity",
    "specificity": "Specificity",
    "precision": "Precision",
}


@pytest.fixture(scope="module")
def validators(oaei, tmp_path_factory):
    """The store, and the authors' figures by model, prompt and repeat."""
    store, folder = tmp_path_factory.mktemp("llm") / "store", oaei / "recent/logmap-llm"
    omkg.evaluate(
        oaei / "tracks/anatomy", folder, "llm", pattern=PATTERN, measures=[*MEASURES, "youden"], store=store
    )
    stated = {}
    for file in folder.rglob("*_stats.txt"):
        model, repeat = file.parts[-4], int(file.parts[-2]) + 1
        prompt = re.fullmatch(f"human-mouse_{model}_(.*)_stats", file.stem)[1]
        stated[model, prompt, repeat] = {
            name: float(value) for name, value in list(csv.reader(file.open()))[1:]
        }
    return store, stated


def by_configuration(stated, name):
    values = defaultdict(list)
    for (model, prompt, _), figures in stated.items():
        values[model, prompt].append(figures[name])
    return values


def test_every_run_equals_its_authors_figures(validators):
    store, stated = validators
    rows = omkg.view("llm", by="system,model,prompt,run", store=store)
    assert (len(rows), len(set(rows["system"]))) == (48, 12)
    for row in rows:
        figures = stated[row["model"], row["prompt"], row["run"]]
        assert [row[name] for name in MEASURES] == pytest.approx(
            [figures[name] for name in MEASURES.values()]
        )
        assert row["youden"] == pytest.approx(figures["Sensitivity"] + figures["Specificity"] - 1)


def test_a_table_for_a_paper_has_means_and_deviations(validators, tmp_path):
    store, stated = validators
    table = omkg.view("llm", by="model,prompt", measures="accuracy,specificity", store=store)
    latex = omkg.render(table, "latex").decode()
    for row in table:
        values = by_configuration(stated, "Accuracy")[row["model"], row["prompt"]]
        mean, deviation = statistics.mean(values), statistics.stdev(values)
        assert (row["accuracy"], row["accuracy_sd"]) == pytest.approx((mean, deviation), abs=1e-12)
        assert rf"{mean:.3f} $\pm$ {deviation:.3f}" in latex
    assert (latex.count(r"\textbf"), latex.count("&")) == (2, 13 * 3)
    page = rf"\documentclass{{article}}\usepackage{{booktabs}}\begin{{document}}{latex}\end{{document}}"
    subprocess.run(
        [program("pdflatex"), "-halt-on-error", write(tmp_path / "t.tex", page)], cwd=tmp_path, check=True
    )


def test_effects_are_paired_over_the_other_factor(validators):
    store, stated = validators
    means = {key: statistics.mean(values) for key, values in by_configuration(stated, "Specificity").items()}
    large, small = (
        [means[key] for key in sorted(means) if key[0].endswith(end)] for end in ("flash", "lite")
    )
    paired = stats.ttest_rel(small, large).confidence_interval()
    table = omkg.effects("llm", "specificity", store=store)
    row = next(row for row in table if row["level"].endswith("lite"))
    # Of two levels, each lies half their difference from the mean.
    assert (row["low"], row["high"], row["pairs"]) == pytest.approx((paired.low / 2, paired.high / 2, 6))
    assert (row["mean"], len(table)) == (pytest.approx(statistics.mean(small)), 8)
    (row,) = omkg.compare("llm", by="model", measures="specificity", store=store)
    assert row["p"] == pytest.approx(stats.wilcoxon(small, large).pvalue)


def test_factors_choose_and_colour_systems(validators):
    store, _ = validators
    lite = "model=GEMINI-2.0-flash-lite"
    assert len(omkg.rank("llm", weights={"accuracy": 1}, where=lite, save=False, store=store)) == 6
    assert len(omkg.compare("llm", where=lite, save=False, store=store)) == 15
    picture = omkg.plot("runtime", "llm", cost="fp", by="model", where="prompt=direct_entity", store=store)
    assert len(picture.figure.axes[0].get_legend().get_texts()) == 2
    assert len(omkg.plot("effects", "llm", store=store).figure.axes[0].get_yticks()) == 8
    assert len(omkg.view("llm", by="prompt", pivot="model", measures="f1", store=store)) == 6
    with pytest.raises(omkg.OmkgError, match="Did you mean prompt"):
        omkg.view("llm", by="promt", store=store)


def test_an_ablation_tables_columns_are_factors(oaei):
    def read(name, **told):
        table = read_table(Document.at(oaei / f"recent/tables/{name}.csv"), Headings(lookup, told))
        return {
            (*table.systems[f.system].factors.items(), f.test, f.measure.id): f.value for f in table.figures
        }

    first = ("model", "gemini-1.5-flash"), ("prompt", "sequential_hierarchy"), "human-mouse", "youden"
    assert read("logmap-llm-all_runs_metrics")[first] == 0.2599
    costs = read("cost-reference-Agent-OM", Alignment="*/{test}/component/{stage}")
    stage = ("llm", "gpt-4o-2024-05-13"), ("stage", "llm_with_matching_agent")
    assert costs[(*stage, "mouse-human-suite", "tokens")] == 5884563


def test_a_tables_repeats_and_numbers(tmp_path):
    rows = "".join(f"A,{k},{seed},{k / 20 + seed / 100},1.5\n" for k in (10, 5) for seed in (1, 3))
    omkg.import_table(write(tmp_path / "t.csv", "System,k,Seed,F1,Tokens (M)\n" + rows))
    table = omkg.view("t", by="k", where="k>=5")
    assert (table["k"], table["tokens"]) == ([5, 10], [1_500_000] * 2)
    assert (table[0]["f1"], table[0]["f1_sd"]) == pytest.approx((0.27, 0.02 / 2**0.5))


@pytest.mark.parametrize("as_file", [False, True])
def test_one_frame_holds_a_whole_experiment(tmp_path, as_file):
    track, _ = small_track(tmp_path, {"one": "a b", "two": "a"})
    answers = {("small", 0): "yny", ("small", 1): "yyy", ("large", 0): "yyn", ("large", 1): "yyn"}
    frame = pandas.DataFrame(
        {
            "model": model,
            "seed": seed,
            "test": "one",
            "source": f"http://s#{name}",
            "target": f"http://t#{name}",
        }
        | {"answer": said == "y", "tokens": 10 * len(model + name) + (model == "large")}
        for (model, seed), own in answers.items()
        for name, said in zip("abc", own, strict=True)
    )
    frame.to_csv(tmp_path / "mine.csv", index=False)
    given = {
        "results": tmp_path / "mine.csv" if as_file else frame,
        "measures": "accuracy,tokens",
        "by": "model",
    }
    table = omkg.evaluate(track, campaign="c", **given)
    assert (table["model"], table["tokens"], table["missing"]) == (["large", "small"], [183, 180], [2, 2])
    assert table["accuracy"] + table["accuracy_sd"] == pytest.approx([1, 0.5, 0, 2**0.5 / 6])
    unsaved = omkg.evaluate(track, save=False, system="A", **given)
    assert [dict(row) for row in unsaved] == [pytest.approx(dict(row)) for row in table]
    notes = omkg.plot("runtime", "c", cost="tokens").notes
    assert "A total that lacks the tokens of some case is a lower bound." in notes


def test_a_factor_is_as_public_as_its_system(tmp_path):
    track, _ = small_track(tmp_path, {"one": "a"})
    file = write(tmp_path / "out.tsv", pairs("a"))
    omkg.evaluate(track, file, "open", system="A", factors="model=known")
    omkg.evaluate(track, file, "closed", system="A", factors={"model": 'undisclosed "}'}, private=True)
    assert omkg.view("closed", by="model")["model"] == ['undisclosed "}']
    omkg.export(tmp_path / "public.nq")
    public = (tmp_path / "public.nq").read_text()
    assert '"known"' in public and "undisclosed" not in public


def test_what_a_validator_did_not_judge_has_no_value():
    reference = [("s:a", "t:a"), ("s:b", "t:b")]

    def scored(cells, **details):
        (row,) = omkg.score(cells, reference=reference, measures="sensitivity,specificity,youden", **details)
        return row["sensitivity"], row["specificity"], row["youden"]

    assert scored([("s:a", "t:a"), ("s:a", "t:x")]) == (None, None, None)
    assert scored([("s:a", "t:a", True)]) == (1, None, None)
    judged = [
        ("s:a", "t:a", 0.9, True),
        ("s:b", "t:b", 0.4, True),
        ("s:a", "t:x", 0.1, False),
        ("s:b", "t:x", 0.3, True),
    ]
    assert (scored(judged), scored(judged, threshold=0.5)) == ((1, 0.5, 0.5), (0.5, 1, 0.5))


@pytest.mark.parametrize(
    "text",
    [
        'model,temperature,source,target,tokens\nsmall,0.5,s:a,t:a,"1,200"\nsmall,0.5,s:b,t:b,30',
        "temperature;model;source;target;tokens\n0,5;small;s:a;t:a;1.200\n0,5;SMALL;s:b;t:b;30",
        "model\ttemperature\tsource\ttarget\ttokens\nsmall\t0.5\ts:a\tt:a\t1\xa0200\nsmall\t0.5\ts:b\tt:b\t3e+01",
    ],
)
def test_an_experiment_as_a_spreadsheet_saves_it(tmp_path, text):
    track, _ = small_track(tmp_path, {"one": "a"})
    (row,) = omkg.evaluate(track, write(tmp_path / "mine.csv", text), measures="tokens", save=False)
    assert (row["system"], row["size"], row["tokens"]) == ("mine+small+temperature=0.5", 2, 1230)
