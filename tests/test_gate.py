"""A number that is not at its locator is never shown or published."""

from dataclasses import replace

import duckdb
import pytest
from fixtures import M, file, form_13f, gold, holding, ingest, quarterly_report, quote, sql

import assay
from assay.evidence import gate
from assay.model.errors import Unverified
from assay.model.locator import Passage
from assay.parsers import registry
from assay.platform.runs import run
from assay.store import texts

DAY = "2026-01-05"
COMMANDS = [["screen"], ["facts", "ACME"], ["explain", "ACME", "danger_zone"]]
OF_CASH = "WHERE item = 'cash'"


@pytest.fixture(scope="module")
def store(new_home):
    report = file(quarterly_report("ACME"), published="2025-11-05")
    ingest(home := new_home(), report, quote("ACME", DAY, cap=310), file(form_13f(1263508, holding("ACME"))))
    return home


@pytest.fixture
def copy(new_home, store):
    return new_home(store)


def tamper(home, statement):
    with duckdb.connect(home.snapshot) as con:
        assert con.execute(statement).fetchone() > (0,)


def withheld(cli, home, commands):
    """What each command says in place of an answer."""
    results = [cli(*command, "--json", "--as-of", DAY, "--home", home.root) for command in commands]
    assert [(result.code, result.out) for result in results] == [(1, "")] * len(commands)
    return [result.err for result in results]


@pytest.mark.parametrize(
    ("position", "printed", "scale", "value", "fault"),
    [
        pytest.param(5, "1,200", 3, 1_200_000, None, id="as printed"),
        pytest.param(5, "1,200", 3, -1_200_000, None, id="XBRL keeps the sign apart"),
        pytest.param(5, "1,200", 3, 1_200_001, "'1,200' is not 1,200,001", id="off by one"),
        pytest.param(5, "1,200", 0, 1_200_000, "'1,200' is not 1,200,000", id="another scale"),
        pytest.param(5, "-75", 0, -75, "it reads '1,2', not '-75'", id="elsewhere on the page"),
        pytest.param(16, "-75", 0, 75, "'-75' is not 75", id="a printed minus is never dropped"),
        pytest.param(99, "1,200", 0, 1200, "it reads '', not '1,200'", id="past the end"),
    ],
)
def test_a_number_is_read_again_at_its_position(position, printed, scale, value, fault):
    assert gate.fault(Passage("p1", "1", "Cash 1,200 flow -75"), position, printed, "dot", scale, value) == fault


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command[0])
def test_a_sound_store_passes(cli, store, command):
    code, out, _ = cli(*command, "--json", "--as-of", DAY, "--home", store.root)
    assert (code, "151000000" in out) == (0, True)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        pytest.param(f"UPDATE silver.figures SET value = 9e8 {OF_CASH}", "is not 900,000,000", id="another value"),
        pytest.param(
            f"UPDATE silver.figures SET value = 9e8, printed = '900,000' {OF_CASH}",
            "it reads '100,000'",
            id="another value and print",
        ),
        pytest.param(f"UPDATE silver.figures SET locator = doc_id || '#p3' {OF_CASH}", "it reads", id="another page"),
        pytest.param(f"UPDATE silver.figures SET locator = doc_id || '#p9' {OF_CASH}", "no such page", id="no page"),
        pytest.param(f"DELETE FROM silver.figures {OF_CASH}", "cited but not in the store", id="no figure"),
    ],
)
def test_an_operand_that_is_not_at_its_locator_withholds_every_answer(cli, copy, statement, cause):
    tamper(copy, statement)
    assert [said for said in withheld(cli, copy, COMMANDS) if cause not in said] == []


@pytest.mark.parametrize("table", ["quotes", "holdings"])
def test_dataset_rows_are_read_again_too(cli, copy, table):
    tamper(copy, f"UPDATE silver.{table} SET value = value + 1")
    assert [said for said in withheld(cli, copy, COMMANDS[::2]) if "#r" not in said] == []


def test_a_fact_that_its_sources_do_not_add_up_to_is_withheld(cli, copy):
    tamper(copy, "UPDATE silver.facts SET value = value + 1 WHERE measure = 'liquidity'")
    assert "its sources add up to 151,000,000" in withheld(cli, copy, [["facts", "ACME"]])[0]


@pytest.mark.parametrize("metric", ["liquidity", "annual_burn", "market_cap"])
def test_a_metric_that_its_sources_do_not_give_is_withheld(cli, copy, metric):
    tamper(copy, f"UPDATE silver.metrics SET {metric} = 2 * {metric}")
    assert [said for said in withheld(cli, copy, COMMANDS[::2]) if "withheld" not in said] == []


def test_altered_page_text_withholds_answers_until_it_is_read_again_from_bronze(cli, copy):
    [document] = sql(copy, "FROM gold.documents WHERE kind = 'filing'")
    path, commands = texts.path_of(copy, document["text_id"]), [*COMMANDS, ["page", f"{document['doc_id']}#p2"]]
    forged = texts.put(copy, document["doc_id"], [Passage("p2", "F-1", "| Cash and cash equivalents | 900,000 |")])
    texts.path_of(copy, forged).replace(path)
    assert [said for said in withheld(cli, copy, commands) if "missing or altered" not in said] == []
    path.unlink()
    ingest(copy)
    with assay.open(copy.root, DAY) as reader:
        assert reader.screen()[0]["liquidity"] == 151 * M


@pytest.mark.slow
def test_a_misread_number_stops_every_publication_and_readers_keep_the_last_snapshot(cli, copy, tmp_path, monkeypatch):
    sound, before = registry.PARSERS["html"], (copy.snapshot.read_bytes(), gold(copy, DAY))

    def misread(source):
        for draft in sound.parse(source):
            draft.passages[1] = draft.passages[1]._replace(text=draft.passages[1].text.replace("100,000", "700,000"))
            yield draft

    monkeypatch.setitem(registry.PARSERS, "html", replace(sound, parse=misread))
    (path := tmp_path / "report.htm").write_text(quarterly_report("BOLT"))
    code, out, err = cli("import", path, "--published", "2025-11-05", "--home", copy.root)
    assert (code, out) == (1, "")
    assert "nothing was published. citations_hold" in err
    assert "#p2: expected 100,000,000.0, but found that it reads '700,000', not '100,000'" in err
    with pytest.raises(Unverified, match="nothing was published"):
        run(copy)
    assert (copy.snapshot.read_bytes(), gold(copy, DAY)) == before
