"""`assay up`: its ports, its token, and how its processes end."""

import os
import re
import signal
import socket
import subprocess
import sys
import threading
from contextlib import contextmanager, nullcontext, suppress

import httpx
import psutil
import pytest
import uvicorn
from servers import assay_up, eventually, free_port

from assay.cli import up
from assay.cli.tether import tethered

# Like Dagster, it has a child that would outlive it.
FAMILY = "import subprocess, sys; subprocess.run([sys.executable, '-c', 'import time; time.sleep(300)'])"


def running(processes):
    def is_running(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return list(filter(is_running, processes))


@pytest.fixture
def taken():
    with socket.create_server(("127.0.0.1", 0)) as held:
        yield held.getsockname()[1]


@pytest.fixture
def started(cli, monkeypatch, tmp_path):
    """Runs the command as far as serving, where Ctrl-C is pressed. No Dagster starts."""

    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(uvicorn.Server, "run", interrupt)
    monkeypatch.setattr(up, "tethered", lambda *_: nullcontext())
    monkeypatch.setattr(up, "WEB_PORT", free_port())
    monkeypatch.delenv("ASSAY_TOKEN", raising=False)
    return lambda *flags: cli("up", "--port", free_port(), *flags, "--home", tmp_path)


def test_it_prints_both_addresses_and_by_default_no_token(started):
    code, _, err = started()
    assert code == 0
    assert re.fullmatch(rf"Workbench +http://127.0.0.1:{up.WEB_PORT}\nDagster +http://127.0.0.1:\d+\nCtrl-C.*\n", err)
    assert "Dagster" not in started("--only", "workbench").err


def test_the_default_port_gives_way_to_dagster_or_any_other_program(started, taken, monkeypatch):
    code, _, err = started("--port", up.WEB_PORT)
    assert (code, f"Dagster    http://127.0.0.1:{up.WEB_PORT}" in err, "is taken" in err) == (0, True, True)
    monkeypatch.setattr(up, "WEB_PORT", taken)
    code, _, err = started()
    assert (code, bool(re.search(r"is on (\d+)\nWorkbench +http://127.0.0.1:\1\n", err))) == (0, True)


@pytest.mark.parametrize("flag", ["--port", "--web-port"])
def test_a_port_that_was_asked_for_and_is_taken_is_an_error(started, taken, flag):
    code, _, err = started(flag, taken)
    assert (code, f"cannot listen on port {taken}" in err) == (1, True)


def test_only_a_token_that_it_made_is_printed(started, monkeypatch):
    assert re.search(r"^Token +[\w-]{32}$", started("--allow-host", "assay.example").err, re.M)
    monkeypatch.setenv("ASSAY_TOKEN", "a-token-for-these-tests")
    err = started().err
    assert ("as in ASSAY_TOKEN" in err, "a-token" in err, "ASSAY_TOKEN" in os.environ) == (True, False, False)


@pytest.mark.parametrize("killed", [None, "keeper", "command"])
def test_a_tethered_command_leaves_nothing_behind(killed):
    ended, before = threading.Event(), set(psutil.Process().children())
    with tethered([sys.executable, "-c", FAMILY], ended.set):
        [keeper] = set(psutil.Process().children()) - before
        family = eventually(lambda: len(found := keeper.children(recursive=True)) == 2 and found, pause=0.05)
        if killed:
            (keeper if killed == "keeper" else family[0]).kill()
            assert ended.wait(60)
    assert eventually(lambda: not running([keeper, *family]), 60, 0.05)


@contextmanager
def both_up(home, log):
    dagster = f"http://127.0.0.1:{(port := free_port())}"
    with log.open("w") as output:
        process = psutil.Popen([*assay_up(home), "--port", str(port)], stderr=output, stdout=subprocess.DEVNULL)
    family = []
    try:

        def answers():
            assert process.poll() is None, log.read_text()
            with suppress(httpx.TransportError):
                return httpx.get(f"{dagster}/server_info", trust_env=False).is_success

        eventually(answers)
        family = process.children(recursive=True)
        workbench = re.search(r"Workbench +(\S+)", log.read_text())[1]
        assert httpx.get(f"{workbench}/alive", trust_env=False).text == "ok"
        yield process, family
    finally:
        for each in running([process, *family]):
            each.kill()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("whom", "how", "code"),
    [
        ("workbench", signal.SIGINT, 0),
        ("workbench", signal.SIGTERM, 0),
        ("workbench", signal.SIGKILL, -signal.SIGKILL),
        ("dagster", signal.SIGKILL, 1),
    ],
)
def test_the_end_of_either_ends_both(new_home, demo_home, tmp_path, whom, how, code):
    with both_up(new_home(demo_home), tmp_path / "log") as (process, family):
        (process if whom == "workbench" else family[1]).send_signal(how)
        assert process.wait(90) == code
        assert eventually(lambda: not running(family), 60)
