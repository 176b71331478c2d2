"""The workbench in Chromium, on the demo, as a portfolio manager uses it."""

import csv
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

import assay

DAGSTER = "http://127.0.0.1:3000"
EARLIER = "2025-06-30"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def address(served, demo_home):
    return served(demo_home, dagster_url=DAGSTER)


@pytest.fixture(scope="module")
def screened(demo_home):
    with assay.open(demo_home.root) as store:
        return store.screen()


@pytest.fixture
def page(browser, address):
    """On the screen. A script's error, a refused resource or a request to another host fails the test."""
    troubles = []
    with browser.new_context(base_url=address, viewport={"width": 1440, "height": 900}) as context:
        page = context.new_page()
        page.on("pageerror", troubles.append)
        page.on("console", lambda said: said.type == "error" and troubles.append(said.text))
        page.on("request", lambda asked: asked.url.startswith(address) or troubles.append(asked.url))
        page.goto("/")
        yield page
    assert troubles == []


def tile(page, name):
    return page.locator(".tiles > div", has=page.get_by_text(name, exact=True)).locator("strong a")


def test_from_the_screen_to_a_company_to_its_highlighted_page(page, screened, demo_home):
    company = next(row for row in screened if row["claim_class"] == "synthetic" and row["verdict"] == "danger")
    with assay.open(demo_home.root) as store:
        cash = store.explain(company["ticker"], "liquidity")["operands"][0]

    page.get_by_role("link", name=company["ticker"], exact=True).click()
    expect(page.get_by_role("heading", level=1)).to_contain_text(company["company"])
    expect(page.locator(".chart .main-svg").first).to_be_visible()
    tile(page, "Liquidity").click()
    page.locator(".leaf .number").first.click()

    expect(page.locator("#cited")).to_be_in_viewport()
    expect(page.locator("#cited")).to_contain_text(f"{cash['value'] / 1000:,.0f}")
    expect(page.get_by_text(cash["locator"])).to_be_visible()
    assert page.get_by_role("link", name="Dagster").get_attribute("href").startswith(f"{DAGSTER}/runs/")


def test_the_date_changes_the_figures_and_travels_with_each_link(page, screened, demo_home):
    ticker = screened[0]["ticker"]
    with assay.open(demo_home.root, as_of=EARLIER) as store:
        [then] = store.screen([ticker])
    assert then["balance_sheet_date"] != screened[0]["balance_sheet_date"]

    page.get_by_label("As of").fill(EARLIER)
    page.get_by_role("button", name="Apply").click()
    expect(page.locator(".lede")).to_contain_text(EARLIER)
    page.get_by_role("link", name=ticker, exact=True).click()
    expect(page.locator(".tiles")).to_contain_text(f"on {then['balance_sheet_date']}")
    tile(page, "Liquidity").click()
    page.locator(".leaf .number").first.click()
    expect(page.locator("#cited")).to_be_visible()
    assert parse_qs(urlsplit(page.url).query)["as_of"] == [EARLIER]

    page.get_by_role("searchbox", name="Go to a company").fill(ticker)
    page.keyboard.press("Enter")
    expect(page.locator(".tiles")).to_contain_text(f"on {then['balance_sheet_date']}")
    page.get_by_role("link", name="Today").click()
    expect(page.locator(".tiles")).to_contain_text(f"on {screened[0]['balance_sheet_date']}")


def test_a_point_of_the_scatter_opens_its_company(page, screened):
    expect(page.locator(".js-fill").first).to_be_visible()
    box = page.locator(".scatterlayer .point").first.bounding_box()
    page.mouse.move(*(middle := (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)))
    hovered = page.locator(".hovertext").text_content()
    page.mouse.click(*middle)
    assert (ticker := page.locator("h1 .symbol").inner_text()) in hovered
    assert ticker in [row["ticker"] for row in screened]


def test_a_tighter_threshold_reaches_the_export(page, screened):
    endangered = [row for row in screened if row["verdict"] == "danger"]
    still = [row["ticker"] for row in endangered if row["cash_runway_years"] < 1]
    assert 0 < len(still) < len(endangered)

    page.get_by_label("Runway under").fill("1")
    page.keyboard.press("Enter")
    expect(page.locator(".is-danger strong")).to_have_text(str(len(still)))
    page.locator("a.is-danger").click()
    expect(page.locator("a.is-danger")).to_have_attribute("aria-current", "true")
    with page.expect_download() as download:
        page.get_by_role("link", name="Export CSV").click()
    with download.value.path().open(encoding="utf-8-sig") as file:
        assert sorted(row["ticker"] for row in csv.DictReader(file)) == sorted(still)


def test_the_keyboard_alone_reaches_a_company(page, screened):
    page.keyboard.press("Tab")
    expect(page.get_by_role("link", name="Skip to the content")).to_be_in_viewport()
    page.keyboard.press("Enter")
    worst = page.get_by_role("link", name=screened[0]["ticker"], exact=True)
    for _ in range(40):
        page.keyboard.press("Tab")
        if worst.evaluate("link => link === document.activeElement"):
            break
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_contain_text(screened[0]["company"])


def test_no_page_of_the_menu_is_wider_than_a_phone(page, screened):
    page.set_viewport_size({"width": 375, "height": 700})
    paths = page.locator("nav.side a").evaluate_all("links => links.map(link => link.pathname)")
    assert len(paths) > 10

    def overflows(path):
        page.goto(path)
        return page.evaluate("document.documentElement.scrollWidth > innerWidth")

    assert list(filter(overflows, [*paths, f"/companies/{screened[0]['ticker']}"])) == []
