"""Docker and SEALS, against stand-ins for `docker` and `java` that record how they were called."""

import os
import socket
import tempfile
from urllib.parse import unquote

import pytest
from matching import ANSWER, lines, web_matcher

from omkg.matchers import seals
from omkg.matchers.callbacks import ask_oracle
from omkg.matchers.environment import Environment
from omkg.matchers.kinds import located, with_seals_client
from omkg.model.errors import OmkgError
from omkg.model.notices import Notice
from omkg.model.oracle import OracleKnowledge
from omkg.model.tool import Matcher
from omkg.model.track import Document

DOCKER = """echo "$*" >> "$CALLS"
case "$1 $3" in
  load*) echo "${LOADED:-Loaded image: made-up:1.0}" ;;
  image*) case "$4 $6" in
    *Config*) echo "{\\"ExposedPorts\\": ${EXPOSED:-null}}" ;;
    *" made-up:1.0" | *" sha256:01") echo sha256:01 ;;
    *) exit 1 ;;
  esac ;;
  run*) while test $# -gt 0; do test "$1" = --env-file && cp "$2" "$CALLS.env"; shift; done ;;
  port*) echo "127.0.0.1:$PORT" ;;
  inspect*Running*) echo "${RUNNING:-true}" ;;
  inspect*OOMKilled*) echo "${KILLED:-false}" ;;
  exec*) printf '123000000\\nusage_usec %s\\n' "$(grep -c ^exec "$CALLS")500000" ;;
  logs*) echo "server started$LOGGED" ;;
esac"""
JAVA = """test "$1" = -version && { echo "openjdk version \\"$VERSION\\"" >&2; exit; }
printf '%s\\n' "$@" > "$CALLS"
echo ">>> Preparing environment ..."
test -z "$COMPLAINT" || { echo ">>> $COMPLAINT"; exit 1; }
test -z "$REPORTS" || printf '{"tokens": %s}' "$MATCHER_SEED" > "$MATCHER_USAGE"
shift 2
test "$SEALS_HOME" = "$(pwd -P)" && test -z "$(ls)" && test -f "$3/descriptor.xml" || exit 9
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
    load, start, *_, remove = (call for call in calls() if not call.startswith("image"))
    name = start.split()[3]
    assert load == f"load --input {tmp_path}/image.tar.gz"
    assert "--pull never --memory 1000000000" in start and start.endswith("127.0.0.1::8080 -- sha256:01")
    assert remove == f"rm --force --volumes {name}"


@pytest.fixture
def started(calls, monkeypatch):
    """The calls that start with a word. The container dies at once, so no server is needed."""
    monkeypatch.setenv("RUNNING", "false")
    return lambda word="run": [call for call in calls() if call.startswith(word)]


@pytest.mark.parametrize(
    ("exposed", "port"),
    [('{"53/udp": {}, "6234/tcp": {}, "9000/tcp": {}}', 6234), ('{"22/tcp": {}, "8080/tcp": {}}', 8080)],
)
def test_the_images_own_port_is_published(attempt, started, monkeypatch, exposed, port):
    monkeypatch.setenv("EXPOSED", exposed)
    assert attempt("docker:made-up")[0].cause.endswith(f"port {port}")
    assert f"--publish 127.0.0.1::{port} " in started()[0]


def test_an_image_is_loaded_once_also_by_older_podman(attempt, started, tmp_path, monkeypatch):
    monkeypatch.setenv("LOADED", "Loaded image(s): made-up:1.0,made-up:latest")
    for text in ("first", None, "changed"):
        if text:
            (tmp_path / "image.tar").write_text(text)
        attempt("image.tar")
    assert (len(started("load")), len(started())) == (2, 3)


def test_a_container_gets_volumes_and_the_named_variables(attempt, started, tmp_path):
    (tmp_path / "image.tar").touch()
    (tmp_path / "my a,b").mkdir()
    spec = "image.tar --volume my a,b:/models --volume=bin:/cache:rw"
    outcome, _ = attempt(spec, environment=Environment(named={"KEY": "a secret"}))
    assert f'--mount type=bind,"source={tmp_path}/my a,b",target=/models,readonly ' in started()[0]
    assert f"--mount type=bind,source={tmp_path}/bin,target=/cache " in started()[0]
    assert lines(tmp_path / "calls.env") == ["KEY=a secret"] and "secret" not in outcome.command
    with pytest.raises(OmkgError, match="KEY has several lines"):
        attempt(spec, environment=Environment(named={"KEY": "a\nB=c"}))
    for volume, message in (("absent:/models", "absent was not found"), ("bin", "expected --volume")):
        with pytest.raises(OmkgError, match=message):
            attempt(f"docker:made-up --volume {volume}")


@pytest.mark.parametrize(("killed", "status"), [("true", "out_of_memory"), ("false", "crashed")])
def test_a_container_that_dies(attempt, calls, monkeypatch, killed, status):
    monkeypatch.setenv("RUNNING", "false")
    monkeypatch.setenv("KILLED", killed)
    assert attempt("docker:made-up")[0].status == status
    assert calls()[-1].startswith("rm --force")


@pytest.fixture
def bundle(calls, tmp_path):
    (tmp_path / "bundle/conf").mkdir(parents=True)
    (tmp_path / "bundle/descriptor.xml").write_text("<package/>")
    (tmp_path / "bundle/conf/answer").write_text(ANSWER)
    (tmp_path / "client.jar").touch()
    return with_seals_client(located(Matcher("M", "bundle"), tmp_path), tmp_path / "client.jar")


@pytest.mark.parametrize("with_input", [False, True])
def test_the_seals_client_is_called_as_melt_calls_it(attempt, calls, case, bundle, with_input):
    given = Document.at(case / "reference.rdf") if with_input else None
    assert attempt(bundle, memory=2**31, input=given)[1] == ANSWER
    mode = (
        ["-oi", "source.rdf", "target.rdf", "input.rdf"] if with_input else ["-o", "source.rdf", "target.rdf"]
    )
    words = [os.path.basename(unquote(word)) for word in calls()]
    assert words == ["-Xmx1536m", "tmp", "-jar", "client.jar", "package", *mode, "-f", "alignment.rdf", "-z"]


def test_seals_home_is_real_where_the_temporary_folder_is_a_link(attempt, bundle, tmp_path, monkeypatch):
    (tmp_path / "link").symlink_to(tempfile.tempdir)
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "link"))
    assert attempt(bundle)[1] == ANSWER


def test_the_clients_complaint_is_the_cause(attempt, bundle, monkeypatch):
    monkeypatch.setenv("COMPLAINT", "Made up.")
    assert attempt(bundle)[0].cause == "it exited with code 1. The client said: Made up."


def test_another_java_than_8_must_be_named(bundle, monkeypatch):
    monkeypatch.setenv("VERSION", "1.8.0_412")
    seals.check(bundle)
    monkeypatch.setenv("VERSION", "17.0.8")
    with pytest.raises(OmkgError, match="needs Java 8, and java is Java 17"):
        seals.check(bundle)
    monkeypatch.setenv("OMKG_SEALS_JAVA", "java")
    with pytest.warns(Notice, match="is Java 17"):
        seals.check(bundle)


def test_a_seals_package_needs_the_client(calls):
    with pytest.raises(OmkgError, match="seals_client="):
        with_seals_client(Matcher("M", "seals:bundle"), None)


def test_a_seals_package_has_its_seed_and_reports_through_the_environment(attempt, bundle, monkeypatch):
    monkeypatch.setenv("REPORTS", "yes")
    assert attempt(bundle, seed=8)[0].usage.amounts == {"tokens": 8}


def test_a_container_that_dies_has_its_usage_in_its_log(attempt, started, monkeypatch):
    monkeypatch.setenv("LOGGED", '\nMatcher-Usage: {"cost": 1}\nmatcher-usage: {"cost": 2}')
    assert attempt("docker:made-up")[0].usage.amounts == {"cost": 3}


def test_a_container_shares_the_machines_network_to_reach_the_oracle(attempt, calls, monkeypatch):
    def reply(handler):
        handler.answer(200, str(ask_oracle(handler.headers["Matcher-Oracle"], "a", "x")))

    oracle = OracleKnowledge(0, frozenset({("a", "x", "=")}))
    with web_matcher(reply) as (port, _):
        monkeypatch.setenv("EXPOSED", f'{{"{port}/tcp": {{}}}}')
        with pytest.raises(OmkgError, match=f"needs port {port} here, which is in use"):
            attempt("docker:made-up", oracle=oracle)
        # The stand-in's server listens before its container starts.
        monkeypatch.setattr(socket, "create_server", lambda _: socket.socket())
        outcome, text = attempt("docker:made-up", oracle=oracle)
    assert text == "True" and "--network host" in outcome.command and "--publish" not in outcome.command
