"""Stores that earlier releases wrote. Each archive holds one, and that release's answer from every gold view."""

import json
import tarfile
from pathlib import Path

import pytest

import assay
from assay.platform.runs import run
from assay.store.home import Home

DAY = "2025-12-01"


@pytest.fixture(params=sorted((Path(__file__).parent / "stores").glob("*.tar.xz")), ids=lambda path: path.name)
def released(request, tmp_path):
    with tarfile.open(request.param) as archive:
        archive.extractall(tmp_path, filter="data")
    return Home.at(tmp_path)


def assert_answers_stand(home):
    """Later releases may add columns."""
    for moment, views in json.loads((home.root / "answers.json").read_text()).items():
        with assay.open(home.root, DAY, moment) as reader:
            for view, rows in views.items():
                columns = ", ".join(f'"{name}"' for name in rows[0]) if rows else "*"
                now = reader.sql(f"SELECT {columns} FROM gold.{view} ORDER BY ALL")
                assert json.loads(json.dumps(now, default=lambda day: day.isoformat())) == rows, (view, moment)


def test_it_is_read_as_it_is(released, cli):
    assert_answers_stand(released)
    for command in (
        ["screen"],
        ["explain", "ACME", "score"],
        ["explain", "ACME"],
        ["changes", "--since", "2025-01-01"],
        ["search", "net price"],
    ):
        done = cli(*command, "--home", released.root, "--as-of", DAY)
        assert (done.code, "acme" in done.out.lower()) == (0, True), done
    assert cli("audit", "--home", released.root).code == 0
    assert "Run `assay refresh`" in cli("catalysts", "--home", released.root).err
    assert "`assay refresh` runs the detector" in " ".join(cli("findings", "ACME", "--home", released.root).out.split())


@pytest.mark.slow
def test_a_refresh_brings_what_is_new_and_changes_no_past_answer(released, cli):
    assert run(released).rejected == []
    assert_answers_stand(released)
    with assay.open(released.root, DAY) as reader:
        assert [row["kind"] for row in reader.findings("ACME", "calls")] == ["deflection"]
    assert cli("audit", "verify", "--home", released.root).code == 0
