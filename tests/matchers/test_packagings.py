"""Docker and SEALS, against stand-ins for `docker` and `java` that record how they were called."""

import os
from urllib.parse import unquote

import pytest
from matching import ANSWER, lines, web_matcher

from omkg.matchers.kinds import located, with_seals_client
from omkg.model.errors import OmkgError
from omkg.model.tool import Matcher
from omkg.model.track import Document

DOCKER = """echo "$*" >> "$CALLS"
case "$1 $3" in
  load*) echo "Loaded image: made-up:1.0" ;;
  port*) echo "127.0.0.1:$PORT" ;;
  inspect*Running*) echo "${RUNNING:-true}" ;;
  inspect*OOMKilled*) echo "${KILLED:-false}" ;;
  exec*) printf '123000000\\nusage_usec %s\\n' "$(grep -c ^exec "$CALLS")500000" ;;
  logs*) echo "server started" ;;
esac"""
JAVA = """printf '%s\\n' "$@" > "$CALLS"
test "$SEALS_HOME" = "$PWD" && test -z "$(ls)" && test -f "$3/descriptor.xml" || exit 9
package=$3
while test "$1" != -f; do shift; done
cp "$package/conf/answer" "$2"
"""


@pytest.fixture
def calls(tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    for name, script in (("docker", DOCKER), ("java", JAVA)):
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}")
        (tmp_path / "bin" / name).chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=os.pathsep)
    monkeypatch.setenv("CALLS", str(tmp_path / "calls"))
    for name in ("OMKG_SEALS_CLIENT", "OMKG_SEALS_JAVA"):
        monkeypatch.delenv(name, raising=False)
    return lambda: lines(tmp_path / "calls")


def test_a_saved_image_is_loaded_limited_asked_and_removed(attempt, calls, tmp_path, monkeypatch):
    (tmp_path / "image.tar.gz").write_text("made up")
    with web_matcher() as (port, _):
        monkeypatch.setenv("PORT", str(port))
        outcome, text = attempt("image.tar.gz", memory=10**9)
    assert (text, outcome.peak_memory, outcome.cpu_time, outcome.log) == (
        ANSWER,
        123e6,
        1,
        "server started\n",
    )
    load, start, *_, remove = calls()
    name = start.split()[3]
    assert load == f"load --input {tmp_path}/image.tar.gz"
    assert "--pull never --memory 1000000000" in start and start.endswith("127.0.0.1::8080 -- made-up:1.0")
    assert remove == f"rm --force --volumes {name}"


@pytest.mark.parametrize(("killed", "status"), [("true", "out_of_memory"), ("false", "crashed")])
def test_a_container_that_dies(attempt, calls, monkeypatch, killed, status):
    monkeypatch.setenv("RUNNING", "false")
    monkeypatch.setenv("KILLED", killed)
    assert attempt("docker:made-up")[0].status == status
    assert calls()[-1].startswith("rm --force")


@pytest.mark.parametrize("with_input", [False, True])
def test_the_seals_client_is_called_as_melt_calls_it(attempt, calls, case, tmp_path, with_input):
    (tmp_path / "bundle/conf").mkdir(parents=True)
    (tmp_path / "bundle/descriptor.xml").write_text("<package/>")
    (tmp_path / "bundle/conf/answer").write_text(ANSWER)
    (tmp_path / "client.jar").touch()
    matcher = with_seals_client(located(Matcher("M", "bundle"), tmp_path), tmp_path / "client.jar")
    assert attempt(matcher, input=Document.at(case / "reference.rdf") if with_input else None)[1] == ANSWER
    mode = (
        ["-oi", "source.rdf", "target.rdf", "input.rdf"] if with_input else ["-o", "source.rdf", "target.rdf"]
    )
    words = [os.path.basename(unquote(word)) for word in calls()]
    assert words == ["-jar", "client.jar", "package", *mode, "-f", "alignment.rdf", "-z"]


def test_a_seals_package_needs_the_client(calls):
    with pytest.raises(OmkgError, match="seals_client="):
        with_seals_client(Matcher("M", "seals:bundle"), None)
