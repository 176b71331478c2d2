"""Each check passes a sound warehouse, and fails one that has been spoiled in its own way."""

import json
import re
from datetime import date

import pandas as pd
import pytest
from fixtures import (
    CASH,
    OCF,
    companyfacts,
    fact,
    file,
    form_13f,
    gold,
    holding,
    ingest,
    quarterly_report,
    quote,
    writer,
)

import assay
from assay import checks
from assay.checks.inspection import Inspection
from assay.model.checks import Blocked, CheckResult, Failure
from assay.model.derived import Portfolio
from assay.model.settings import Settings
from assay.model.time import now
from assay.platform.dbt_project import code_hash
from assay.platform.graph import build_definitions
from assay.platform.instance import open_instance
from assay.platform.runs import run
from assay.signals import derivations
from assay.store import check_log, warehouse
from assay.store.shape import shaped
from assay.store.snapshot import Snapshot

DAY = "2026-01-05"
ACCESSION = "0000000001-25-001105"
SETTINGS = Settings(demo_clock=date.fromisoformat(DAY))


@pytest.fixture(scope="module")
def store(new_home):
    reports = [
        file(quarterly_report("ACME"), published="2025-11-05", accession=ACCESSION),
        file(quarterly_report("BOLT", cash=70), published="2025-11-06"),
    ]
    quotes = [quote("ACME", DAY, cap=310), quote("BOLT", DAY, cap=90)]
    ingest(home := new_home(), *reports, *quotes, file(form_13f(1263508, holding("ACME"))), scores=True)
    return home


@pytest.fixture
def copy(new_home, store):
    return new_home(store)


def failing(home, statement="", only=None, since=None):
    with writer(home) as con:
        assert not statement or con.execute(statement).fetchone() > (0,)
        inspection = Inspection(con, home, SETTINGS, "test", since)
        every = [checks.OF_BRONZE, *checks.BEFORE_PUBLISHING, *checks.dbt_tests.stored_tests(inspection)]
        return [str(f) for check in every if only in (None, check.name) for f in check.run(inspection).failures]


def test_a_sound_warehouse_raises_nothing(copy):
    assert failing(copy) == []


ACME = "company_key = (SELECT company_key FROM silver.companies WHERE ticker = 'ACME')"
LATEST = f"WHERE {ACME} AND valid_to IS NULL"
SPOILED = [
    ("rows_accounted", "DELETE FROM silver.holdings", "1 rows in silver.holdings, but found 0"),
    ("intervals_do_not_overlap", "INSERT INTO silver.quotes FROM silver.quotes", "two that are recorded"),
    ("intervals_do_not_overlap", "UPDATE silver.metrics SET valid_to = NULL", "two that are valid"),
    ("intervals_do_not_overlap", "UPDATE silver.facts SET valid_to = '2020-01-01'", "to 2020-01-01"),
    ("citations_hold", "UPDATE silver.holdings SET value = 5", "'1000' is not 5"),
    ("citations_hold", "UPDATE silver.findings SET locator = doc_id || '#p99'", "no such page"),
    ("citations_hold", "UPDATE silver.findings SET quote = 'We are out of cash'", "does not say 'We are out of cash'"),
    ("values_are_in_range", "UPDATE silver.scores SET probability = 1.5", "at most 1, but found 1.5"),
    ("values_are_in_range", "UPDATE silver.metrics SET verdict = 'fine'", "one of danger, possible"),
    ("values_are_plausible", f"UPDATE silver.metrics SET market_cap = 310 WHERE {ACME}", "ACME metrics market_cap"),
    (
        "terms_add_up",
        f"UPDATE silver.facts SET value = 1 {LATEST} AND measure = 'liquidity'",
        "151,000,000, but found 1",
    ),
    ("terms_add_up", "UPDATE silver.quarters SET period_start = '2025-01-01' WHERE period_start NOT NULL", "273 days"),
    ("terms_add_up", "UPDATE silver.facts SET locator = 'a#p1'", "but found a#p1"),
    ("nothing_is_known_early", "UPDATE silver.quarters SET valid_from = period_end", "or later, but found 2025-09-30"),
    ("figures_stay_with_their_company", f"UPDATE silver.facts SET company_key = 'x' WHERE {ACME}", "of its own"),
    (
        "figures_stay_with_their_company",
        "UPDATE silver.figures SET subject = 'x' WHERE item IS NULL OR item = 'cash'",
        "figures of x",
    ),
    (
        "figures_stay_with_their_company",
        "UPDATE silver.aliases SET company_key = 'x' WHERE alias = 'ticker:ACME'",
        "gives it ticker:ACME",
    ),
    *(
        ("no_row_is_lost", f"DELETE FROM silver.{table} WHERE {ACME}", f"ACME {table}")
        for table in ("facts", "quarters", "metrics", "scores")
    ),
    ("no_row_is_lost", "DELETE FROM silver.aliases", "facts cik:"),
    *(
        ("metrics_agree_with_sql", f"UPDATE silver.metrics SET {metric} = {wrong} WHERE {ACME}", f"ACME {metric} on")
        for metric, wrong in {
            "liquidity": "NULL",
            "annual_burn": "annual_burn / 4",
            "market_cap": "market_cap + 1",
            "burn_to_cap_ratio": "-burn_to_cap_ratio",
            "danger_zone": "NOT danger_zone",
            "below_cash": "NOT below_cash",
            "specialist_count": "coalesce(specialist_count, 0)",
            "ownership_tier": "2",
        }.items()
    ),
    (
        "metrics_agree_with_sql",
        f"DELETE FROM silver.metrics WHERE {ACME} AND valid_from = '2025-11-14'",
        "ACME rows on",
    ),
    ("metrics_agree_with_sql", "UPDATE silver.metrics SET verdict = 'generates cash'", "verdicts of danger"),
    (
        "metrics_agree_with_sql",
        "UPDATE silver.metrics SET market_cap = NULL, market_cap_basis = NULL",
        "market caps on",
    ),
    ("no_row_is_lost", "UPDATE silver.facts SET terms = split_part(terms, ' ', 1)", "ACME liquidity 2025-09-30 for"),
    ("gold_has_one_row_for_each", "DELETE FROM silver.companies WHERE ticker = 'BOLT'", "gold.scores: expected 4 rows"),
    ("gold_shows_no_later_day", "UPDATE silver.metrics SET quote_date = '2026-02-02'", "found 2026-02-02"),
    (
        "sources_are_fresh",
        "UPDATE silver.quotes SET valid_from = '2025-12-01'",
        "prices: expected some from the last 7",
    ),
]


@pytest.mark.parametrize(("check", "statement", "said"), SPOILED, ids=[f"{c}: {said}" for c, _, said in SPOILED])
def test_a_spoiled_warehouse_fails(copy, check, statement, said):
    assert said in " ".join(failing(copy, statement, check))


@pytest.mark.parametrize(
    ("check", "facts", "said"),
    [
        (
            "xbrl_matches_companyfacts",
            [fact(CASH, "2025-09-30", 90, "2025-11-05")],
            "90,000,000, as in companyfacts, but found 100,000,000",
        ),
        ("balances_keep_their_scale", [fact(CASH, "2025-06-30", 0.16, "2025-08-05")], "the order of 160,000"),
        (
            "quarters_match_year_to_date",
            [
                fact(OCF, "2025-01-01/2025-06-30", -40, "2025-08-05"),
                fact(OCF, "2025-01-01/2025-09-30", -50, "2025-11-05"),
            ],
            "-10,000,000, by the year to date, but found -23,500,000",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) and " " not in value else "",
)
@pytest.mark.slow
def test_a_filers_own_inconsistency_is_a_warning_on_that_company(copy, check, facts, said):
    ingest(copy, companyfacts("ACME", *facts), scores=True)
    [warning] = failing(copy)
    assert warning.startswith("ACME ")
    assert said in warning
    with Snapshot(copy) as snapshot:
        assert [result.blocking for result in checks.inspect_all(snapshot) if result.check == check] == [False]


def test_a_quarantined_securities_row_cannot_put_a_company_in_danger(copy):
    rows = [
        f"{ticker},{measure},{start},2025-09-30,{value},2025-11-05"
        for ticker, long_term in (("SOUND", "1000000"), ("TYPO", "9OO000000"))
        for measure, start, value in [
            ("cash", "", 10**7),
            ("short term investments", "", 10**7),
            ("long term investments", "", long_term),
            ("ocf", "2025-07-01", -(10**7)),
        ]
    ]
    ingest(copy, table(FACTS, *rows), quote("SOUND", DAY, cap=50), quote("TYPO", DAY, cap=50))
    with assay.open(copy.root, DAY) as reader:
        assert [row["verdict"] for row in reader.screen(["SOUND", "TYPO"])] == ["danger", "possible"]


def table(header, *rows):
    return file("\n".join([header, *rows]))


def reported(who, shares=10**7):
    rows = [("cash", "", 6 * 10**6), ("securities", "", 10**6), ("ocf", "2025-07-01", -2 * 10**6)]
    return [
        f"{who},{measure},{start},2025-09-30,{value},2025-11-05"
        for measure, start, value in [*rows, ("shares outstanding", "", shares)]
    ]


FACTS = "ticker,measure,start,end,value,filed"
PRICES = "ticker,date,close,split"


def test_no_market_cap_rests_on_a_sum_or_a_price_that_lacks_a_quarantined_row(copy):
    facts = [*reported("SOUND"), *reported("SPLIT"), *reported("CLASSES"), reported("CLASSES", "9O000000")[-1]]
    closes = [f"{ticker},{DAY},10," for ticker in ("SOUND", "SPLIT", "CLASSES")]
    ingest(
        copy,
        table(FACTS, *facts),
        table(PRICES, *closes, "SPLIT,2025-12-01,#REF!,0.05", "SOUND,2025-12-01,#REF!,1"),
        scores=True,
    )
    with assay.open(copy.root, DAY) as reader:
        caps = {row["ticker"]: row["market_cap"] for row in reader.screen(["SOUND", "SPLIT", "CLASSES"])}
    assert (caps, failing(copy)) == ({"SOUND": 10**8, "SPLIT": None, "CLASSES": None}, [])


def test_a_tie_an_absurd_number_or_a_bad_cash_cell_blocks_nothing(copy):
    typo = quarterly_report("TYPO", notes=[(CASH, 100, "2025-09-30")]).replace(">100,000<", ">1OO,000<", 1)
    prices = table(PRICES, "TIE,2025-11-10,0.75,0.1", "TIE,2025-11-11,0.7,", "TIE,2025-11-12,1E+305,")
    ingest(copy, table(FACTS, *reported("TIE", 10**8)), prices, file(typo, published="2025-11-05"), scores=True)
    with assay.open(copy.root, DAY) as reader:
        assert reader.screen("TYPO")[0]["liquidity"] == 151_000_000
    assert failing(copy) == []


def test_a_name_that_two_companies_share_books_figures_to_neither(copy):
    twins = (f"{cik},Twin Fictional Bio,{row}" for cik in (61, 62) for row in reported(f"T{cik}"))
    nameless = re.sub(
        r'<ix:nonNumeric name="dei:(EntityCentralIndexKey|TradingSymbol)".*?</ix:nonNumeric>',
        "",
        quarterly_report("TWIN"),
    )
    ingest(copy, table(f"cik,company,{FACTS}", *twins), file(nameless, published="2025-11-20"), scores=True)
    with assay.open(copy.root, DAY) as reader:
        assert [row["liquidity"] for row in reader.screen(["T61", "T62"])] == [7_000_000] * 2
    [warning] = failing(copy)
    assert "which two companies share" in warning


def test_a_warning_stands_until_its_subject_is_checked_again(home):
    def record(companies, *subjects):
        failures = [Failure(check="c", subject=str(s), company_key=s, expected="", observed="") for s in subjects]
        check_log.record(
            home,
            [
                CheckResult(
                    run_id="r", check="c", checked_at=now(), blocking=False, companies=companies, failures=failures
                )
            ],
        )
        return [failure.company_key for _, failure in check_log.standing_failures(home)]

    assert record(None, "a", "b", None) == ["a", "b", None]
    assert record(["a"], None) == ["b", None]
    assert record([]) == ["b"]


def test_only_the_companies_that_changed_are_checked_again(copy):
    with writer(copy) as con:
        con.execute("UPDATE silver.quarters SET value = value + 1 WHERE measure = 'total_assets'")
        since = warehouse.checked_until(con, copy, code_hash())
        assert warehouse.checked_until(con, copy, "other code") is None
    ingest(copy, quote("BOLT", "2026-01-02", cap=95), publish=False)
    assert {said.split()[0] for said in failing(copy, only="terms_add_up", since=since)} == {"BOLT"}


def test_an_altered_raw_file_is_found(copy):
    path = min((copy.bronze / "files").glob("*/*"))
    path.write_bytes(path.read_bytes() + b" ")
    [said] = failing(copy)
    assert f"expected the hash {path.name}" in said


PORTFOLIO = {
    "valid_from": pd.to_datetime(["2025-11-14"]),
    "valid_to": [None],
    "manager_cik": ["1"],
    "doc_id": ["a"],
    "period_end": pd.to_datetime(["2025-09-30"]),
}


@pytest.mark.parametrize(
    ("spoil", "said"),
    [
        (lambda rows: rows.drop(columns="doc_id"), "column 'doc_id' not in"),
        (lambda rows: rows.assign(manager_cik=1), "'manager_cik' to have type"),
        (lambda rows: rows.assign(period_end="2025-09-30"), "'period_end' to have type"),
        (lambda rows: rows.assign(valid_from=None), "'valid_from' contains null"),
    ],
)
def test_misshapen_rows_are_never_written(spoil, said):
    assert shaped(Portfolio.table, pd.DataFrame(PORTFOLIO)).schema == Portfolio.table.arrow_schema
    with pytest.raises(Blocked, match=said):
        shaped(Portfolio.table, spoil(pd.DataFrame(PORTFOLIO)))


def test_a_step_that_breaks_on_a_bad_input_is_a_failure_and_the_next_run_mends_the_input(copy, monkeypatch):
    sound = derivations.semper_maior
    with (
        monkeypatch.context() as patch,
        pytest.raises(Blocked, match="danger_zone findings: expected rows, but found the error"),
    ):
        patch.setattr(derivations, "semper_maior", lambda *given: sound(*given).assign(cash_runway_years=None))
        ingest(copy, quote("BOLT", "2026-01-02", cap=95))
    ingest(copy, scores=True)
    assert failing(copy) == []


@pytest.mark.slow
def test_a_fault_blocks_publication_leaves_its_record_and_no_trace_in_history(cli, copy, tmp_path, monkeypatch):
    before, sound = gold(copy, DAY), derivations.semper_maior
    (prices := tmp_path / "caps.csv").write_text("ticker,date,market_cap\nACME,2026-01-06,200000000")
    with monkeypatch.context() as patch:
        patch.setattr(
            derivations, "semper_maior", lambda *given: sound(*given).eval("burn_to_cap_ratio = -burn_to_cap_ratio")
        )
        code, out, err = cli("import", prices, "--home", copy.root)
    assert (code, out, gold(copy, DAY)) == (1, "", before)
    assert "nothing was published. values_are_in_range: ACME metrics burn_to_cap_ratio on 2026-01-06" in err
    blocking = [(result, failure) for result, failure in check_log.standing_failures(copy) if result.blocking]
    assert {failure.check for _, failure in blocking} == {"values_are_in_range", "metrics_agree_with_sql"}
    assert "burn_to_cap_ratio" in next((copy.logs / "data-docs").glob("validations/metrics/**/*.html")).read_text()
    with open_instance(copy) as instance:
        [blocked, *_] = instance.get_runs()
        events = [entry.dagster_event for entry in instance.all_logs(blocked.run_id) if entry.dagster_event]
        evaluations = [e.asset_check_evaluation_data for e in events if e.event_type_value == "ASSET_CHECK_EVALUATION"]
    assert (blocked.is_failure, blocked.run_id) == (True, blocking[0][0].run_id)
    assert {"values_are_in_range", "metrics_agree_with_sql"} < {e.check_name for e in evaluations if not e.passed}

    assert "caps.csv" in cli("status", "--home", copy.root).out.partition("Files that wait")[2]
    assert run(copy).published
    assert not [failure for result, failure in check_log.standing_failures(copy) if result.blocking]
    with assay.open(copy.root, "2026-01-06") as reader:
        assert reader.screen("ACME")[0]["burn_to_cap_ratio"] == 0.47
        assert reader.sql("FROM silver.metrics WHERE burn_to_cap_ratio < 0") == []


def test_every_check_is_described_and_documented(empty_home, pytestconfig):
    graph, manual = (
        build_definitions(empty_home).resolve_asset_graph(),
        (pytestconfig.rootpath / "docs/checks.md").read_text(),
    )
    specs = [graph.get_check_spec(key) for key in graph.asset_check_keys]
    assert {"terms_add_up", "shape_holds", "bronze_is_intact"} < {spec.name for spec in specs}
    assert [spec.name for spec in specs if not spec.description or f"`{spec.name}`" not in manual] == []


@pytest.mark.slow
def test_the_red_team_is_caught_every_time_and_a_clean_run_raises_nothing(cli):
    code, out, err = cli("redteam", "--json")
    rows = json.loads(out)
    assert [row["fault"] for row in rows if not (row["caught"] and row["expected"] and row["run_id"])] == []
    assert (code, len(rows) >= 12) == (0, True)
    assert "the clean run raised nothing" in err
