"""The screen, a company's pages, a metric's workings and the top bar's box."""

import csv
import io
import json
import shutil
from datetime import date, timedelta

import duckdb
import lxml.html
import openpyxl
import pytest

import assay
from assay.model.settings import Settings
from assay.research.explain import METRICS, leaves
from assay.research.spreadsheets import as_xlsx
from assay.signals.danger_zone import Position
from assay.store.home import Home
from assay.web.plots import Point, over_time

HOSTILE = '=HYPERLINK("x")<script>alert(1)</script>\'<a href="//x">'
TABS = ["overview", "reported", "findings", "catalysts", "brands", "documents"]


@pytest.fixture(scope="module")
def client(browse, demo_home):
    return browse(demo_home)


@pytest.fixture(scope="module")
def reader(demo_home):
    with assay.open(demo_home.root) as opened:
        yield opened


@pytest.fixture(scope="module")
def screened(reader):
    return reader.screen()


@pytest.fixture(scope="module")
def altered(browse, demo_home, screened, tmp_path_factory):
    """The worst company has a hostile name, the next a lower bound, and the last a false liquidity."""
    home = Home(shutil.copytree(demo_home.root, tmp_path_factory.mktemp("altered") / "store"))
    first, second, *_, last = (row["company_key"] for row in screened)
    with duckdb.connect() as con:
        con.execute(f"ATTACH '{home.snapshot}' AS held")
        con.execute("UPDATE held.silver.companies SET company = ? WHERE company_key = ?", [HOSTILE, first])
        con.execute("UPDATE held.silver.metrics SET liquidity_lower_bound = true WHERE company_key = ?", [second])
        con.execute("UPDATE held.silver.metrics SET liquidity = liquidity + 1e6 WHERE company_key = ?", [last])
    return browse(home)


def page(client, url):
    response = client.get(url)
    assert response.status_code == 200, response.text
    return lxml.html.fromstring(response.text)


def tickers(html):
    return html.xpath("//section[contains(@class, 'listing')]//a[@class='ticker']/text()")


def figures(html):
    return [json.loads(figure) for figure in html.xpath("//@data-figure")]


def exported(client, query):
    return list(csv.DictReader(io.StringIO(client.get(f"/screen.csv?{query}").content.decode("utf-8-sig"))))


def test_the_screen_lists_and_plots_what_the_library_gives(client, screened):
    html = page(client, "/")
    assert tickers(html) == [row["ticker"] for row in screened]
    assert html.xpath("//nav[@class='verdicts']//strong/text()") == ["12", "0", "35", "3", "0"]
    [figure] = figures(html)
    zone, *traces = figure["data"]
    assert (max(zone["x"]), min(zone["y"])) == (2, 0.25)
    links = {link for trace in traces for [link] in trace.get("customdata", [])}
    assert links == {f"/companies/{row['company_key']}" for row in screened if row["annual_burn"]}
    assert not html.xpath("//p[contains(@class, 'notice')]")


def test_filters_and_order_hold_in_the_table_and_in_both_exports(client, demo_home):
    query = "verdict=danger&verdict=clear&tier=2&cap_from=100&cap_to=&name=&sort=cap&desc=1&as_of=2025-12-01"
    with assay.open(demo_home.root, as_of="2025-12-01") as then:
        wanted = then.screen(verdicts=["danger", "clear"], tiers=[2], min_cap=1e8, sort="cap", descending=True)
    html = page(client, f"/?{query}")
    assert tickers(html) == [row["ticker"] for row in wanted] != []
    as_csv, as_book = html.xpath("//a[starts-with(@href, '/screen.')]/@href")
    rows = exported(client, as_csv.partition("?")[2])
    header, *lines = openpyxl.load_workbook(io.BytesIO(client.get(as_book).content)).active.values
    assert list(header) == list(rows[0])
    assert [line[header.index("market_cap")] for line in lines] == pytest.approx([row["market_cap"] for row in wanted])
    assert [row["locators"].split() for row in rows] == [row["locators"] for row in wanted]
    assert {(row["as_of"], row["runway_threshold_years"]) for row in rows} == {("2025-12-01", "2.0")}
    assert all(", p. " in row["citations"] or ", row " in row["citations"] for row in rows)


def test_verdicts_follow_other_thresholds_down_to_their_workings(client, screened):
    query = "runway_years=3&burn_percent=40&verdict=danger"
    inside = [r for r in screened if r["annual_burn"] and r["cash_runway_years"] < 3 and r["burn_to_cap_ratio"] > 0.4]
    html = page(client, f"/?{query}")
    assert sorted(tickers(html)) == sorted(row["ticker"] for row in inside)
    assert "These are your thresholds" in html.text_content()
    assert {(row["danger_zone"], row["burn_to_cap_threshold"]) for row in exported(client, query)} == {("True", "0.4")}
    newly = next(row for row in inside if row["verdict"] == "clear")
    [link] = html.xpath(f"//a[contains(@href, '{newly['company_key']}/explain/danger_zone')]/@href")
    assert page(client, link).xpath("//ul[@class='tree']/li/p/strong/text()") == ["Danger"]
    assert "your thresholds" not in page(client, "/?runway_years=2&burn_percent=25&tier=1").text_content()


@pytest.mark.parametrize(
    ("liquidity", "lower_bound", "cap", "burn", "verdict"),
    [
        (100, False, 200, 100, "danger"),
        (100, True, 200, 100, "possible"),
        (200, True, 200, 100, "clear"),
        (100, False, 400, 100, "clear"),
        (100, False, None, 0, "generates cash"),
        (900, False, None, 100, "unknown"),
        (None, None, 200, None, "unknown"),
    ],
)
def test_the_rule(liquidity, lower_bound, cap, burn, verdict):
    assert Position(liquidity, lower_bound, cap).verdict(burn, Settings()) == verdict


def test_a_lower_bound_is_only_possible_at_any_threshold(altered, screened):
    html = page(altered, "/?runway_years=5&verdict=possible")
    assert tickers(html) == [screened[1]["ticker"]]
    assert "≥" in html.xpath("string(//tbody)")


def test_a_stale_store_offers_its_last_fresh_day(client):
    html = page(client, "/?as_of=2028-01-01")
    assert "is stale" in html.xpath("string(//section[contains(@class, 'listing')])")
    [link] = html.xpath("//p[contains(@class, 'stale')]/a/@href")
    day = date.fromisoformat(link.partition("as_of=")[2])
    unknown = "//a[@class='is-unknown']/strong/text()"
    assert int(page(client, link).xpath(unknown)[0]) <= 5
    assert int(page(client, f"/?as_of={day + timedelta(days=1)}").xpath(unknown)[0]) > 5


def test_hostile_text_stays_text(altered, screened):
    for url in ("/?verdict=danger", f"/companies/{screened[0]['ticker']}", f"/?name={HOSTILE.replace('=', '%3D')}"):
        html = page(altered, url)
        assert HOSTILE in html.text_content()
        assert not html.xpath("//script[not(@src)] | //a[@href='//x']")
        assert "<script" not in json.dumps(figures(html))
    assert exported(altered, "verdict=danger")[0]["company"] == f"'{HOSTILE}"
    cell = openpyxl.load_workbook(io.BytesIO(altered.get("/screen.xlsx?verdict=danger").content)).active["C2"]
    assert (cell.value, cell.data_type) == (HOSTILE, "s")
    assert openpyxl.load_workbook(io.BytesIO(as_xlsx([{"a": "x\x00y"}], "T"))).active["A2"].value == "x y"


def test_a_number_that_its_sources_do_not_bear_out_is_withheld(altered, screened):
    company = f"/companies/{screened[-1]['ticker']}"
    for url in ("/", "/screen.csv", "/screen.xlsx", company, f"{company}/explain/liquidity"):
        assert altered.get(url).status_code == 409, url


@pytest.mark.parametrize(
    "url",
    [
        *(f"/?{query}" for query in ("runway_years=0", "burn_percent=nan", "cap_to=x", "tier=7", "page=0", "page=9")),
        *("/?sort=ticker;drop", "/screen.csv?verdict=fine", "/companies/nobody", "/companies/%00"),
        *(f"/companies/ZCAUL{rest}" for rest in ("?tab=x", "?tab=reported&measure=x", "/explain/x")),
    ],
)
def test_bad_parameters_are_refused(client, url):
    assert client.get(url).status_code in (404, 422)


def test_a_company_s_points_open_their_sources(client, screened):
    worst = screened[0]
    html = page(client, f"/companies/{worst['company']}?as_of=2026-01-05")
    liquidity, burn, runway = (figure["data"][0] for figure in figures(html))
    latest = [liquidity["y"][0] * 1e6, burn["y"][0] * 1e6, runway["y"][0]]
    assert latest == pytest.approx([worst["liquidity"], worst["annual_burn"], worst["cash_runway_years"]])
    assert liquidity["customdata"][0][0].startswith("/figures?as_of=2026-01-05&terms=")
    [link] = runway["customdata"][2]
    assert link in html.xpath("//table//a/@href")
    assert page(client, link).xpath("//ul[@class='tree']/li/p/strong/text()") == [f"{runway['y'][2]:.2f} years"]
    assert "synthetic" in html.xpath("string(//h2[contains(., 'Acquisition score')])")


def test_one_endless_runway_does_not_flatten_the_others():
    known = {f"2025-0{n}-01": Point(years, "", "/", False) for n, years in ((9, 1.0), (6, 900.0), (3, 2.0))}
    assert over_time([*known, "2024-12-01"], known, 2)["data"][0]["y"] == [1, 10, 2, None]


@pytest.mark.parametrize("tab", TABS)
def test_each_tab_has_an_empty_state_before_anything_was_published(client, tab):
    assert page(client, f"/companies/ZCAUL?tab={tab}").xpath("//nav[@class='tabs']/a[@aria-current]")
    assert page(client, f"/companies/ZCAUL?tab={tab}&as_of=1990-01-01").xpath("//p[@class='empty']")


def test_workings_reach_each_figure_and_the_run(browse, demo_home, reader):
    client = browse(demo_home)
    client.app.state.dagster_url = "http://127.0.0.1:3000"
    html = page(client, "/companies/ZHAUL/explain/acquisition_probability")
    cited = {figure["citation"] for figure in leaves(reader.explain("ZHAUL", "score"))}
    assert set(html.xpath("//li[@class='leaf']//a[@class='citation']/text()")) == cited
    [run] = html.xpath("//a[starts-with(@href, 'http://127.0.0.1:3000/runs/')]/@href")
    assert run.rpartition("/")[2] in {row["run_id"] for row in reader._snapshot.rows("FROM store.snapshots")}


@pytest.mark.parametrize(
    ("words", "place"),
    [
        ("0123456789abcdef#p27", "/source?"),
        ("zcaul", "/companies/"),
        ("Calyxulex", "/companies/"),
        ("going concern", "/search?"),
        ("//x.org", "/search?"),
    ],
)
def test_the_box_keeps_the_date(client, words, place):
    found = client.get("/go", params={"q": words, "as_of": "2026-01-02"}, follow_redirects=False).headers["location"]
    assert found.startswith(place)
    assert "as_of=2026-01-02" in found


def test_the_box_on_real_names(browse, corpus_home):
    client = browse(corpus_home)
    places = {"vertex": "/companies/0000875320", "cash": "/search", "MK-3475": "/graph", "ticker:NGM": "/companies/"}
    places["amoxicillin"] = "/labels"
    for words, place in places.items():
        assert client.get("/go", params={"q": words}, follow_redirects=False).headers["location"].startswith(place)


def test_a_restatement_stands_beside_the_first_report(browse, corpus_home):
    html = page(browse(corpus_home), "/companies/JNJ?tab=reported&restated=1&measure=revenue&as_of=2026-01-05")
    assert html.xpath("//tbody[1]//a[@class='number']/text()") == ["$25,530M", "$21,519M"]


@pytest.mark.parametrize("company", ["VRTX", "MRK", "SKYE", "ABVX", "ticker:NGM"])
def test_every_kind_of_company_has_its_pages(browse, corpus_home, company):
    """Big pharma, a stale one, one known from a dataset, one from its holders alone, and one from a price list."""
    client = browse(corpus_home)
    urls = [f"?tab={tab}&" for tab in TABS] + [f"/explain/{name}?" for name in METRICS if company != "ticker:NGM"]
    for url in urls:
        text = page(client, f"/companies/{company}{url}as_of=2026-01-05").xpath("string(//main)")
        assert "None" not in text.replace("None: it generates cash", "").replace("None of", ""), url
