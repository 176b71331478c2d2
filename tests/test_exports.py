"""`assay export parquet`, `csv`, `delta` and `databricks`."""

import csv
import hashlib
import json
import sys
from dataclasses import replace
from datetime import date

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
import sqlglot
from databricks.sql.exc import ServerOperationError
from deltalake import DeltaTable, write_deltalake
from deltalake.exceptions import DeltaError
from fake_databricks import FakeDatabricks

from assay.research import exports
from assay.research.exports import delta, files, statements
from assay.research.exports.origins import Origins
from assay.research.exports.tables import Gold
from assay.store.snapshot import Snapshot

TOKEN = "dapi-not-a-real-token"
EARLIER = "2025-06-30"
AWKWARD = '=1+1 it\'s "é😀" \\ \r :batch ${x}'


@pytest.fixture
def export(cli, demo_home):
    def run(*arguments, tables=(), home=demo_home, code=0):
        chosen = [word for name in tables for word in ("--table", name)]
        done = cli("export", *arguments, *chosen, "--json", "--home", home.root)
        assert done.code == code, done.err
        assert TOKEN not in done.out + done.err
        return done.err if code else json.loads(done.out)

    return run


@pytest.fixture
def snapshot(demo_home):
    with Snapshot(demo_home) as opened:
        yield opened


@pytest.fixture
def release(monkeypatch):
    """Makes `scores` whatever another release might."""
    original = Gold.table

    def become(sql):
        def table(gold, name):
            gold._queries["scores"] = sql
            return original(gold, name)

        monkeypatch.setattr(Gold, "table", table)

    return become


@pytest.fixture
def warehouse(monkeypatch):
    monkeypatch.setattr("databricks.sql.connect", (fake := FakeDatabricks()).connect)
    for name, value in ("SERVER_HOSTNAME", "127.0.0.1"), ("HTTP_PATH", "/sql"), ("TOKEN", TOKEN):
        monkeypatch.setenv(f"DATABRICKS_{name}", value)
    return fake


def rows(table):
    return sorted(table.to_pylist(), key=repr)


def view(home, name, as_of=None):
    with Snapshot(home, as_of and date.fromisoformat(as_of)) as snapshot:
        shown = snapshot.con.sql(f"FROM gold.{name}").to_arrow_table()
    return sorted(({**row, "synthetic": True} for row in shown.to_pylist()), key=repr)


def versions(done):
    return {table["table"]: (table["version"], table["changed"]) for table in done["tables"]}


def test_parquet_has_every_gold_view_and_a_manifest_that_vouches_for_it(export, demo_home, snapshot, tmp_path):
    done = export("parquet", tmp_path)
    names = {row["view_name"] for row in snapshot.rows("FROM duckdb_views() WHERE schema_name = 'gold'")}
    manifest = json.loads((tmp_path / files.MANIFEST).read_text())
    assert set(manifest) == {f"{name}.parquet" for name in (*names, "scored_universe")}
    assert {path.name for path in tmp_path.iterdir()} == {*manifest, files.MANIFEST}
    for name, entry in manifest.items():
        table = pq.read_table(tmp_path / name)
        assert entry["sha256"] == hashlib.sha256((tmp_path / name).read_bytes()).hexdigest()
        assert (entry["rows"], entry["snapshot"]) == (table.num_rows, done["snapshot"])
        assert table.schema.metadata[b"assay.synthetic"] == b"true"
        assert all(table["synthetic"].to_pylist())
    assert rows(pq.read_table(tmp_path / "pages.parquet")) == view(demo_home, "pages")


def test_the_stamp_reads_the_same_snapshot_again(export, demo_home, tmp_path):
    then = export("parquet", tmp_path, "--as-of", EARLIER, tables=["gold.financials"])
    assert rows(pq.read_table(tmp_path / "financials.parquet")) == view(demo_home, "financials", EARLIER)
    again = export("csv", tmp_path, "--as-of", then["as_of"], "--known-at", then["published_at"], tables=["scores"])
    assert then["snapshot"] == again["snapshot"] != export("csv", tmp_path, tables=["scores"])["snapshot"]
    assert "published nothing before" in export("csv", tmp_path, "--known-at", "2020-01-01T00:00:00", code=1)


def test_csv_keeps_text_as_text_and_has_a_header_without_rows(export, release, tmp_path):
    release("SELECT $$" + AWKWARD + "$$ AS said, -1.5 AS number, 'a' || chr(13) || '=b' AS broken")
    export("csv", tmp_path, tables=["scores", "decisions"])
    with (tmp_path / "scores.csv").open(newline="", encoding="utf-8") as written:
        assert list(csv.reader(written))[1:] == [[f"'{AWKWARD}", "-1.5", "a\r=b", "True"]]
    [header] = (tmp_path / "decisions.csv").read_text().splitlines()
    assert "decided_at" in header.split(",")


def test_a_failure_replaces_no_file(export, release, demo_home, tmp_path):
    export("csv", tmp_path, tables=["financials", "scores"])
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    release("SELECT error('broken') AS x FROM gold.scores")
    with Snapshot(demo_home, date(2025, 6, 30)) as then, pytest.raises((duckdb.Error, OSError), match="broken"):
        files.export(Gold(then, ["financials", "scores"]), tmp_path, "csv", str)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_lost_text_stops_an_export(export, new_home, demo_home, tmp_path):
    home = new_home(demo_home)
    max(home.texts.iterdir(), key=lambda path: path.stat().st_size).unlink()
    assert "missing or altered" in export("delta", tmp_path, tables=["pages"], home=home, code=1)
    assert list(tmp_path.iterdir()) == []


def test_mistakes_are_named(export, demo_home, tmp_path):
    assert "no table 'score'. Choose from aliases" in export("csv", tmp_path, tables=["score"], code=1)
    assert "would take in" in export("parquet", demo_home.texts, code=1)
    assert "would take in" in export("delta", demo_home.inbox.as_uri(), code=1)
    assert "no password or query" in export("delta", f"{tmp_path.as_uri()}?sig={TOKEN}", code=1)
    assert "has [ in it" in export("delta", tmp_path / "[lake]", code=1)
    assert "no period" in export("databricks", "--dry-run", "--schema", "a.b", code=2)


@pytest.mark.parametrize("kind", ["csv", "delta"])
def test_the_demo_never_replaces_real_data(export, empty_home, tmp_path, kind):
    assert not export(kind, tmp_path, tables=["scores"], home=empty_home)["synthetic"]
    assert "holds real data" in export(kind, tmp_path, tables=["scores"], code=1)


def test_a_limit_follows_only_a_column_that_is_repeated_unchanged(snapshot):
    found = Origins(snapshot).of("""
        SELECT m.verdict AS renamed, s.probability, s.probability * 100 AS percent, company_key, 'x' AS basis
        FROM ((gold.semper_maior_metrics AS m JOIN gold.companies USING (company_key))
            LEFT JOIN gold.scores AS s USING (company_key))
    """)
    nullable = {name: origin.column.nullable for name, origin in found.items()}
    assert nullable == {"renamed": False, "probability": True, "company_key": False}
    assert dict(found["probability"].column.limits) == {"min_value": 0, "max_value": 1}
    united = "SELECT company_key, basis FROM gold.scores UNION ALL SELECT company_key, verdict FROM silver.metrics"
    assert list(Origins(snapshot).of(united)) == ["company_key"]


def test_every_view_meets_its_constraints_in_delta(export, demo_home, tmp_path, caplog):
    done = export("delta", root := tmp_path / "an analyst's lake")
    assert "no constraints" not in caplog.text
    assert sum(table["rows"] for table in done["tables"]) > 1000
    assert rows(DeltaTable(root / "findings").to_pyarrow_table(engine="datafusion")) == view(demo_home, "findings")
    scores = DeltaTable(root / "scores").to_pyarrow_table(engine="datafusion").slice(0, 1)
    for column, value in ("probability", 1.5), ("basis", "guess"), ("model", None):
        with pytest.raises(DeltaError, match=f"assay_{column}"):
            bad = pa.Table.from_pylist([scores.to_pylist()[0] | {column: value}], scores.schema)
            write_deltalake(root / "scores", bad, mode="append")


def test_the_scored_universe_is_partitioned_by_tier(export, demo_home, tmp_path):
    export("delta", tmp_path, tables=["scored_universe"])
    universe = DeltaTable(tmp_path / "scored_universe").to_pyarrow_table(engine="datafusion").to_pylist()
    tiers = {0: "peripheral", 1: "core", 2: "core_plus", None: "unknown"}
    assert len(universe) == len(view(demo_home, "semper_maior_metrics"))
    assert {(row["ownership_tier"], row["tier"]) for row in universe} <= set(tiers.items())
    by_company = {row["company_key"]: row for row in universe}
    for score in view(demo_home, "scores"):
        assert by_company[score["company_key"]][f"{score['model']}_probability"] == score["probability"]
    # No fund had reported yet.
    export("delta", tmp_path, "--as-of", EARLIER, tables=["scored_universe"])
    folders = {path.name for path in (tmp_path / "scored_universe").glob("tier=*")}
    assert folders == {f"tier={tier}" for tier in tiers.values()}


def test_a_snapshot_is_one_commit_and_history_is_kept(export, demo_home, tmp_path):
    def run(*flags):
        return export("delta", tmp_path, *flags, tables=["financials"])

    then = run("--as-of", EARLIER)
    first, _ = versions(then)["financials"]
    assert versions(run("--as-of", EARLIER)) == {"financials": (first, False)}
    assert versions(run()) == {"financials": (first + 1, True)}
    old = DeltaTable(tmp_path / "financials", version=first)
    assert (
        rows(old.to_pyarrow_table(engine="datafusion"))
        == view(demo_home, "financials", EARLIER)
        != view(demo_home, "financials")
    )
    commits = {commit["version"]: commit for commit in DeltaTable(tmp_path / "financials").history()}
    assert (commits[first]["assay.snapshot"], commits[first]["assay.as_of"]) == (then["snapshot"], EARLIER)
    assert versions(run("--as-of", EARLIER)) == {"financials": (first + 2, True)}

    DeltaTable(tmp_path / "financials").alter.add_constraint({"theirs": "measure <> 'x'"})
    assert versions(run("--as-of", EARLIER)) == {"financials": (first + 3, False)}
    DeltaTable(tmp_path / "financials").delete("measure = 'cash'")
    assert versions(run("--as-of", EARLIER)) == {"financials": (first + 5, True)}
    assert "delta.constraints.theirs" in DeltaTable(tmp_path / "financials").metadata().configuration


def test_an_interrupted_export_resumes(export, monkeypatch, tmp_path):
    whole = Gold.batches

    def broken(gold, sql):
        yield from whole(gold, sql)
        if "scores" in sql:
            raise OSError("the drive went away")

    with monkeypatch.context() as patch:
        patch.setattr(Gold, "batches", broken)
        assert "went away" in export("delta", tmp_path, tables=["companies", "scores"], code=1)
    assert DeltaTable(tmp_path / "scores").count() == 0
    resumed = export("delta", tmp_path, tables=["companies", "scores"])
    assert versions(resumed) == {"companies": (2, False), "scores": (2, True)}


def test_delta_takes_a_new_column_and_no_other_change(export, release, tmp_path):
    release("SELECT company_key, probability FROM gold.scores")
    export("delta", tmp_path, tables=["scores"])
    release("SELECT company_key, basis, probability FROM gold.scores")
    export("delta", tmp_path, tables=["scores"])
    table = DeltaTable(tmp_path / "scores")
    assert table.to_pyarrow_table(engine="datafusion")["basis"].null_count == 0
    assert any("assay_basis" in name for name in table.metadata().configuration)
    release("SELECT company_key, probability::VARCHAR AS probability FROM gold.scores")
    said = export("delta", tmp_path, tables=["scores"], code=1)
    assert "probability is double there, and string here; " in said and "basis is string there, and missing" in said
    assert DeltaTable(tmp_path / "scores").version() == table.version()


def test_a_changed_limit_replaces_its_constraint_before_the_rows_are_written(snapshot, tmp_path):
    gold = Gold(snapshot)
    table, place = gold.table("scores"), str(tmp_path)

    def limited(most):
        column = replace(table.declared["probability"], limits=(("max_value", most),))
        return replace(table, declared={"probability": column})

    with pytest.raises(DeltaError, match="assay_probability"):
        delta._write(gold, limited(-1), place)
    assert DeltaTable(place).count() == 0
    assert delta._write(gold, limited(1), place).rows > 0
    assert len(delta._in_force(DeltaTable(place))) == 1


def test_a_delta_table_of_someone_else_is_left_alone(export, tmp_path):
    write_deltalake(tmp_path / "scores", pa.table({"ticker": ["MINE"]}))
    assert "did not make this table" in export("delta", tmp_path, tables=["scores"], code=1)
    assert DeltaTable(tmp_path / "scores").version() == 0


def test_a_missing_extra_is_named(export, warehouse, monkeypatch, tmp_path):
    monkeypatch.delitem(sys.modules, delta.__name__)
    monkeypatch.delattr(exports, "delta")
    for module in "deltalake", "databricks":
        monkeypatch.setitem(sys.modules, module, None)
    assert "'.[delta]'" in export("delta", tmp_path, code=1)
    assert "'.[databricks]'" in export("databricks", code=1)
    assert export("databricks", "--dry-run", tables=["scores"])["dry_run"]


def test_databricks_follows_the_snapshot_with_one_merge(export, warehouse, demo_home):
    chosen = ["financials", "pages", "semper_maior_metrics"]
    # Rows arrive, change and leave.
    for as_of in EARLIER, "2026-01-05", EARLIER:
        done = export("databricks", "--as-of", as_of, tables=chosen)
        for name in chosen:
            assert rows(warehouse.table(name)) == view(demo_home, name, as_of)
    assert warehouse.tables() == set(chosen)
    assert warehouse.properties['"workspace"."assay"."pages"']["assay.snapshot"] == done["snapshot"]
    export("databricks", "--as-of", EARLIER, tables=chosen)
    assert warehouse.changed[-3:] == [0, 0, 0]
    touching = [sql.split()[0] for sql in warehouse.sent if "`assay`.`pages`" in sql]
    assert touching == ["CREATE", "SHOW", "DESCRIBE", "MERGE", "ALTER"] * 4
    assert (warehouse.options["enable_telemetry"], warehouse.options["access_token"]) == (False, TOKEN)


def test_databricks_gets_long_text_and_repeated_rows_whole_even_if_inserts_land_twice(export, warehouse, release):
    release(f"""
        SELECT repeat($${AWKWARD}$$, n) AS "the `text`", ['a', NULL] AS list,
            TIMESTAMPTZ '2026-01-05 01:02:03.4Z' AS moment
        FROM unnest([1, 1, 60000]) AS sizes(n)
    """)
    warehouse.times = lambda sql: 2 if sql.startswith("INSERT") else 1
    export("databricks", tables=["scores"])
    assert sorted(warehouse.table("scores")["the `text`"].to_pylist()) == [AWKWARD, AWKWARD, AWKWARD * 60000]
    assert warehouse.table("scores")["list"].to_pylist() == [["a", None]] * 3
    release("SELECT '' AS \"the `text`\", ['a'] AS list, now() AS moment WHERE false")
    export("databricks", tables=["scores"])
    assert warehouse.table("scores").num_rows == 0


def test_a_failure_while_staging_leaves_the_table_and_hides_the_token(export, warehouse, demo_home):
    def refuse(sql):
        if sql.startswith("INSERT"):
            raise ServerOperationError(f"Bearer {TOKEN} has expired")
        return 1

    export("databricks", tables=["financials"])
    for times, said in (refuse, "Bearer *** has expired"), (lambda sql: not sql.startswith("INSERT"), "0 of 1 parts"):
        warehouse.times = times
        assert said in export("databricks", "--as-of", EARLIER, tables=["financials"], code=1)
        assert rows(warehouse.table("financials")) == view(demo_home, "financials")
        assert warehouse.tables() == {"financials"}


def test_databricks_takes_a_new_column_and_no_other_change(export, warehouse, release, empty_home):
    for columns in "company_key", "company_key, basis":
        release(f"SELECT {columns} FROM gold.scores")
        export("databricks", tables=["scores"])
    assert warehouse.table("scores")["basis"].null_count == 0
    release("SELECT company_key FROM gold.scores")
    assert "basis is string there, and missing here" in export("databricks", tables=["scores"], code=1)
    assert "holds the demo" in export("databricks", tables=["scores"], home=empty_home, code=1)
    warehouse.con.execute("CREATE TABLE workspace.assay.companies AS SELECT 'mine' AS ticker")
    assert "did not make this table" in export("databricks", tables=["companies"], code=1)


def test_a_dry_run_prints_what_is_sent_and_needs_no_credentials(export, cli, warehouse, demo_home, monkeypatch):
    flags = ["databricks", "--schema", "it's`odd", "--table", "scored_universe"]
    export(*flags)
    sent, warehouse.options = warehouse.sent, None
    for name in "DATABRICKS_HTTP_PATH", "DATABRICKS_TOKEN":
        monkeypatch.delenv(name)
    assert [each["sql"] for each in export(*flags, "--dry-run")["statements"]] == sent
    printed = cli("export", *flags, "--dry-run", "--home", demo_home.root).out
    assert all(f"\n{sql};" in printed for sql in sent)
    assert "needs DATABRICKS_HTTP_PATH, DATABRICKS_TOKEN" in export(*flags, code=1)
    assert warehouse.options is None


def test_text_is_quoted_for_databricks():
    text = "it's \\' ; --"
    assert sqlglot.parse_one(statements.literal(text), "databricks").name == text
    assert "${" not in statements.literal("${env:HOME}")


@pytest.mark.slow
def test_a_confidential_file_is_exported_with_a_note(cli, home, tmp_path):
    (memo := tmp_path / "memo.txt").write_text("The board met in private, and discussed the sale of the company.")
    assert cli("import", memo, "--confidential", "--home", home.root).code == 0
    code, _, err = cli("export", "csv", tmp_path, "--table", "pages", "--home", home.root)
    assert (code, "marked confidential, of which this store has 1" in err) == (0, True)
    assert "met in private" in (tmp_path / "pages.csv").read_text()


@pytest.mark.slow
def test_the_asset_follows_publishing_and_a_refresh_retries_it(cli, home, tmp_path):
    from assay.platform.graph import build_definitions

    def has_asset():
        return any(spec.key.path == ["delta_tables"] for spec in build_definitions(home).resolve_all_asset_specs())

    def run(*arguments):
        code, out, _ = cli(*arguments, "--json", "--home", home.root)
        return code, json.loads(out)

    before = home.settings_hash, has_asset()
    home.settings.write_text('[export]\ndelta = "lake"\ntables = ["documents"]\n')
    assert (before, has_asset()) == ((home.settings_hash, False), True)

    (lake := home.root / "lake").write_text("a file is in the way")
    (prices := tmp_path / "prices.csv").write_text("ticker,date,close\nACME,2025-11-14,4.5\n")
    code, outcome = run("import", prices)
    assert (code, outcome["published"], "the Delta export" in outcome["failures"][0]) == (1, True, True)

    lake.unlink()
    code, outcome = run("refresh")
    assert (code, outcome["run_id"], DeltaTable(lake / "documents").count()) == (0, None, 1)
    prices.write_text("ticker,date,close\nACME,2025-11-17,4.6\n")
    assert (run("import", prices)[0], DeltaTable(lake / "documents").count()) == (0, 2)
