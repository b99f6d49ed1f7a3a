"""The figures that MELT and OAEI published. The corpus's expected/README.md explains each exception."""

import pytest
from support import expected

import omkg

KINDS = {"ALL": "all", "CLASSES": "class", "PROPERTIES": "property", "INSTANCES": "instance"}


def evaluated(oaei, track, results, profile, **options):
    table = omkg.evaluate(
        oaei / "tracks" / track,
        oaei / "results" / results,
        profile=profile,
        save=False,
        by="system,test",
        **options,
    )
    return {(row["test"], row["system"]): row for row in table}


def assert_printed(row, published, *names):
    for name in names:
        assert row[name] == pytest.approx(float(published[name]), abs=0.00051), (published["system"], name)


def test_melts_counts_for_every_case_and_kind(melt_2018):
    table = omkg.view("anatomy", "conference", by="system,test,kind", store=melt_2018)
    ours = {(row["test"].lower(), row["system"], row["kind"]): row for row in table}
    published = expected("melt_cells.csv")
    assert len(published) == len(ours) == 1064
    for row in published:
        found = ours[row["testcase"].lower(), row["system"], KINDS[row["type"]]]
        assert [found[name] for name in ("tp", "fp", "fn")] == [
            int(row[name]) for name in ("tp", "fp", "fn")
        ], row
        if row["track"] == "anatomy" and row["type"] == "ALL":
            assert found["recall_plus"] == pytest.approx(float(row["residual_recall"]))


@pytest.mark.parametrize("average", ["micro", "macro"])
def test_melts_averages(melt_2018, average):
    table = omkg.view("anatomy", "conference", by="system,kind", aggregate=average, store=melt_2018)
    ours = {(row["campaign"], row["system"], row["kind"]): row for row in table}
    published = expected("melt_aggregated.csv")
    assert len(published) == 104
    for row in published:
        for name in ("precision", "recall"):
            value = ours[row["track"], row["system"], KINDS[row["type"]]][name]
            assert value == pytest.approx(float(row[f"{average}_{name}"]), abs=1e-9)


def test_the_leaderboard_query_ranks_conference(melt_2018):
    table = omkg.query("leaderboard", {"campaign": "conference"}, store=melt_2018)
    published = [
        row for row in expected("melt_aggregated.csv") if (row["track"], row["type"]) == ("conference", "ALL")
    ]
    published.sort(key=lambda row: -float(row["micro_f1"]))
    assert table.column("system") == [row["system"] for row in published]
    assert table.column("f1") == pytest.approx([float(row["micro_f1"]) for row in published])


def test_anatomy(oaei):
    ours = evaluated(oaei, "anatomy", "anatomy-2018", "anatomy", measures="recall_plus")
    for row in expected("anatomy_2018.csv"):
        if row["system"] == "SANOM":
            row |= {"precision": 0.892, "recall": 0.853, "recall_plus": 0.656}
        assert_printed(ours.pop(("mouse-human", row["system"])), row, "precision", "recall", "recall_plus")
    assert not ours


def test_largebio(oaei):
    ours = evaluated(oaei, "largebio", "largebio-2018", "largebio")
    for row in expected("largebio_2018.csv"):
        if row["system"] == "POMAP++":
            row["precision"] = 2187 / 2234
        assert_printed(ours.pop((row["testcase"], row["system"])), row, "precision", "recall")
    assert [row["status"] for row in ours.values()] == ["missing"] * 3


def test_phenotype(oaei):
    ours = evaluated(oaei, "phenotype", "phenotype-2018", "phenotype")
    for row in expected("paper_table5_phenotype_hp_mp.csv"):
        assert_printed(ours.pop(("hp-mp", row["system"])), row, "precision", "recall")
    assert not ours


def test_materials_science(oaei):
    ours = evaluated(oaei, "mse", "oaei2023-mse_alignments.zip", "melt")
    for row in expected("mse_2023.csv"):
        if (row["testcase"], row["system"]) == ("secondTestCase", "Matcha"):
            row["precision"] = 66 / 87
        assert_printed(ours.pop((row["testcase"], row["system"])), row, "size", "precision", "recall", "f1")
    assert not ours


def test_conference_classes_with_the_backwards_file_turned(oaei):
    inputs = oaei / "tracks/conference", oaei / "results/conference-2018"
    table = omkg.evaluate(*inputs, profile="conference", by="system,kind", save=False)
    (row,) = (row for row in table if (row["system"], row["kind"]) == ("Holontology", "class"))
    assert (row["tp"], row["fp"], row["fn"]) == (142, 24, 117)


def test_bio_ml_leaves_out_the_training_cells(oaei, tmp_path):
    (tmp_path / "Oracle.tsv").symlink_to(oaei / "tracks/bio-ml/omim-ordo/refs_equiv/full.tsv")
    for profile, size in (("bio-ml", 2605), ("bio-ml-unsupervised", 3721)):
        with pytest.raises(omkg.OmkgError, match="needs both ontologies"):
            omkg.evaluate(oaei / "tracks/bio-ml", tmp_path, profile=profile, save=False)
        (row,) = omkg.evaluate(
            oaei / "tracks/bio-ml", tmp_path, profile=profile, skip_unmet_rules=True, save=False
        )
        assert (row["tp"], row["fp"], row["fn"]) == (size, 0, 0)
