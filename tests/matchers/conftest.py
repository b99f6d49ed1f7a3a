import tempfile

import pytest
from matching import write_case

from omkg.matchers.kinds import located
from omkg.matchers.packages import packed
from omkg.matchers.runner import MatcherJob, perform
from omkg.model.tool import Matcher, RunLimits
from omkg.model.track import Document


@pytest.fixture
def case(tmp_path):
    return write_case(tmp_path / "case")


@pytest.fixture
def attempt(tmp_path, case, monkeypatch):
    """Runs a matcher once, under a scratch path with awkward characters. Gives its outcome and its text."""
    scratch = tmp_path / 'it\'s a "scratch" $HOME 100% é'
    scratch.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(scratch))

    def attempt(matcher, timeout=60, memory=None, **given):
        if isinstance(matcher, str):
            matcher = located(Matcher("M", matcher), tmp_path)
        ontologies = Document.at(case / "source.rdf"), Document.at(case / "target.rdf")
        job = MatcherJob(
            packed(matcher, tmp_path / "packed"),
            "case",
            *ontologies,
            limits=RunLimits(timeout, memory),
            **given,
        )
        execution, data = perform(job)
        assert not list(scratch.iterdir())
        return execution.outcome, data.decode()

    return attempt
