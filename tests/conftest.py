import json
import os
import shutil
import subprocess
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

import httpx2
import pytest

from assay.search import models
from assay.sources.http import Client
from assay.store.home import Home

CORPUS_SPECIALISTS = [1263508, 1346824, 1224962, 1056807]
# Fixtures that take a run of Dagster or more to build.
SLOW_STORES = dict.fromkeys(["test_negatives", "test_press", "test_trace", "test_verify"], "store")
SLOW_STORES |= {"test_audit": "home", "test_bad_input": "imported", "test_current": "onboarded", "test_grades": "home"}
SLOW_STORES |= {"test_folders": "store"}
CORPUS_CATALOGS = ["screen", "filings", "deals", "calls", "labels", "drugs"]


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test is slow if its store is. One worker has all the tests of a big store, and the others go by file."""
    for item in items:
        on_corpus = "corpus_home" in item.fixturenames
        if on_corpus or SLOW_STORES.get(item.path.stem) in item.fixturenames:
            item.add_marker("slow")
        on_demo = "demo" in item.fixturenames
        item.add_marker(pytest.mark.xdist_group("corpus" if on_corpus else "demo" if on_demo else item.path.stem))


@pytest.fixture(scope="session", autouse=True)
def _no_real_store(tmp_path_factory):
    """A command that is given no --home must never find a person's own store."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ASSAY_HOME", str(tmp_path_factory.mktemp("unused")))
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_real_service():
    """A client whose URL was left at its default fails the test before it sends anything."""
    send = Client.send

    def only_here(client, request):
        if request.url.host != "127.0.0.1":
            pytest.fail(f"a test asked {request.url.host}. Use `loopback.settings_toml()`")
        return send(client, request)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Client, "send", only_here)
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_real_model():
    """The same for a model's server. The hub's client, which downloads the search models, is not asynchronous."""
    send = httpx2.AsyncClient.send

    async def only_here(client, request, **options):
        if request.url.host != "127.0.0.1":
            pytest.fail(f"a test asked {request.url.host}. Use `ModelServer.settings_toml()`")
        return await send(client, request, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(httpx2.AsyncClient, "send", only_here)
        yield


@pytest.fixture(autouse=True)
def _no_models(request, monkeypatch):
    """Only a test that is marked for them loads, or downloads, the search models."""
    if not request.node.get_closest_marker("models"):
        monkeypatch.setattr(models, "_load", lambda *_: models.Unavailable("the models are not installed"))


@pytest.fixture(scope="session")
def empty_home(tmp_path_factory):
    """A store after one run of the pipeline on nothing. It is shared, so write only to copies of it."""
    from assay.platform.runs import run

    run(home := Home(tmp_path_factory.mktemp("empty")))
    return home


@pytest.fixture(scope="session")
def new_home(empty_home, tmp_path_factory):
    """Makes a copy of a store, by default the empty one, which saves dbt's seconds."""

    def copy(original=empty_home):
        # Readers write these logs, so in a shared store they depend on which tests ran first.
        logs = shutil.ignore_patterns("sql.jsonl", "withheld.jsonl")
        return Home(shutil.copytree(original.root, tmp_path_factory.mktemp("copy") / "store", ignore=logs))

    return copy


@pytest.fixture
def home(new_home):
    return new_home()


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    # Spaces, quotes and brackets must not trouble dbt or DuckDB's file patterns.
    root = tmp_path_factory.mktemp("demo") / "an analyst's [store]"
    done = subprocess.run([sys.executable, "-m", "assay", "demo", "--home", root, "--json"], capture_output=True)
    assert done.returncode == 0, done.stderr
    return root, json.loads(done.stdout)


@pytest.fixture(scope="session")
def demo_home(demo):
    """It is shared, so write only to copies of it."""
    return Home(demo[0])


@pytest.fixture(scope="session")
def browse():
    """Makes a client of a store's workbench and API."""
    from starlette.testclient import TestClient

    from assay.web.app import application

    return lambda home: TestClient(application(home), base_url="http://127.0.0.1")


@pytest.fixture(scope="session")
def served():
    """Serves a store's workbench on a free port until the tests end, and gives its address."""
    from servers import workbench

    with ExitStack() as running:
        yield lambda home, **options: running.enter_context(workbench(home, **options))


@pytest.fixture(scope="module")
def browser():
    """Chromium, which can reach only 127.0.0.1. No `asyncio.run` works while it is open, so it ends with its file."""
    if not (chromium := shutil.which("chromium")):
        pytest.skip("there is no chromium on the PATH. On Debian: sudo apt-get install chromium")
    from playwright.sync_api import sync_playwright

    offline = ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1", "--no-proxy-server"]
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=chromium, args=offline) as opened:
        yield opened


@pytest.fixture(scope="session")
def shared():
    if not os.environ.get("ASSAY_SHARED"):
        pytest.skip("ASSAY_SHARED does not name the folder with the real corpus and its keys")
    return Path(os.environ["ASSAY_SHARED"])


@pytest.fixture(scope="session")
def corpus_home(shared, new_home):
    from assay.platform.runs import run

    home = new_home()
    home.settings.write_text(f"specialists = {CORPUS_SPECIALISTS}\n")
    outcome = run(home, catalogs=[shared / "corpus" / "catalogs" / f"{name}.csv" for name in CORPUS_CATALOGS])
    assert outcome.rejected == []
    return home


class Finished(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(monkeypatch, capsys):
    """Runs the `assay` command in this process."""
    from assay.cli import main

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["assay", *map(str, arguments)])
        # `assay --home` sets the variable, and this restores it afterwards.
        monkeypatch.setenv("ASSAY_HOME", os.environ["ASSAY_HOME"])
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main()
        return Finished(stopped.value.code, *capsys.readouterr())

    return call


@pytest.fixture
def loopback(monkeypatch):
    """The outside services. A store reaches them through `loopback.settings_toml()`."""
    from loopback import Loopback

    for credential in ("SEC_CONTACT", "TIINGO_KEY", "OPENFDA_KEY", "PUBMED_KEY"):
        monkeypatch.delenv(f"ASSAY_{credential}", raising=False)
    with Loopback() as server:
        yield server


@pytest.fixture
def connect(loopback, tmp_path, request):
    """Makes a client of the loopback, by default EDGAR's, which logs to `tmp_path`."""
    from assay.sources.edgar import Edgar

    def client(kind=Edgar, **settings):
        made = kind(loopback.settings(**settings).sources, tmp_path, tmp_path)
        request.addfinalizer(made.close)
        return made

    return client
