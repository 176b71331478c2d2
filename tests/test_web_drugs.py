"""The workbench's pages on catalysts, crowding, the graph, comparisons, search and ask."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from types import SimpleNamespace
from urllib.parse import parse_qs, urlsplit

import icalendar
import pytest
from lxml import html

import assay
from assay.research import catalysts, crowding
from assay.search import models
from assay.search.highlights import highlighted
from assay.search.words import words
from assay.web.pages.drugs.catalysts import by_month

HOSTILE = "\"'><script>alert(1)</script>{{7*7}}"
LANDINGS = ["/catalysts", "/crowding", "/graph", "/compare", "/search", "/ask"]


def _opener(client, **times):
    def opened(path, status=200, **query):
        response = client.get(path, params=(query | times) or None)
        assert response.status_code == status, response.text
        return html.fromstring(response.text).find(".//main")

    return opened


@pytest.fixture(scope="module")
def client(browse, demo_home):
    return browse(demo_home)


@pytest.fixture(scope="module")
def page(client):
    return _opener(client)


@pytest.fixture(scope="module")
def real(browse, corpus_home):
    return _opener(browse(corpus_home), as_of="2026-01-05")


@pytest.fixture(scope="module")
def reader(demo_home):
    with assay.open(demo_home.root) as opened:
        yield opened


def said(element):
    return " ".join(element.text_content().split())


def cited(element):
    links = (urlsplit(link) for link in element.xpath(".//a/@href"))
    return {parse_qs(link.query)["at"][0] for link in links if link.path == "/source"}


def test_the_calendar_cites_each_catalyst_and_gives_a_vague_date_no_day(page, reader):
    rows = reader.catalysts(days=90, holdings=False)
    shown = page("/catalysts", scope="all")
    assert cited(shown) == {row["locator"] for row in rows}
    assert shown.xpath(".//time/@datetime") == ["2026-03-13", "2026-03-20"]
    february, march = shown.find_class("month")
    assert "any day from 1 Feb 2026 to 28 Feb 2026" in said(february)
    assert not february.xpath(".//table//a")
    assert [link[1:] for link in march.xpath(".//table//a/@href")] == march.xpath(".//article/@id")


def test_a_window_is_listed_once_and_stays_open_in_its_later_months():
    half = {"earliest_date": date(2026, 7, 1), "latest_date": date(2026, 12, 31), "date_precision": "half"}
    months = by_month([half], date(2026, 9, 15), date(2026, 11, 2))
    assert [(m.first.month, m.windows, m.still_open, m.days) for m in months] == [
        (9, [half], [], {}),
        (10, [], [half], {}),
        (11, [], [half], {}),
    ]


def test_the_download_has_the_events_that_the_filters_leave(client, page):
    shown = page("/catalysts", company="ZELIC", scope="all", type="pdufa", days=365)
    assert len(shown.find_class("event")) == 1
    response = client.get(shown.xpath(".//a[.='Download .ics']/@href")[0])
    [event] = icalendar.Calendar.from_ical(response.content).events
    assert response.headers["content-type"].startswith("text/calendar")
    assert event.start == date(2026, 3, 13)


def test_crowding_charts_a_mechanism_and_opens_to_its_programs(page):
    [bars, _] = json.loads(page("/crowding").xpath(".//@data-figure")[0])["data"]
    assert (bars["y"], bars["x"]) == (["PD-1 inhibitor"], [6])
    [opened] = page(bars["customdata"][0][0]).xpath(".//details[@open]")
    assert len(opened.xpath(".//tbody/tr")) == 6
    assert cited(opened)


def test_a_document_s_text_stays_text(page, monkeypatch):
    ahead, crowded = catalysts.catalysts, crowding.crowding

    def hostile(rows, *names):
        return [row | dict.fromkeys(names, HOSTILE) for row in rows]

    monkeypatch.setattr(
        catalysts, "catalysts", lambda *a, **k: (hostile(ahead(*a, **k).rows, "description", "quote", "date_words"), [])
    )
    monkeypatch.setattr(crowding, "crowding", lambda *a, **k: hostile(crowded(*a, **k), "mechanism"))
    for shown in (page("/catalysts", scope="all"), page("/crowding")):
        assert HOSTILE in said(shown)
        assert not shown.xpath(".//script")
    assert "<" not in json.loads(shown.xpath(".//@data-figure")[0])["data"][0]["y"][0]


def test_a_neighbourhood_draws_and_cites_each_of_the_node_s_edges(page, reader):
    graph = reader.graph("ZEL-120")
    own = [edge for edge in graph["edges"] if graph["centre"] in (edge["subject_id"], edge["object_id"])]
    shown = page("/graph", name="ZEL-120")
    assert len(shown.find_class("node")) == len(shown.xpath(".//svg/path")) == len(graph["nodes"]) - 1
    assert len(shown.xpath(".//tbody/tr")) == len(own)
    assert cited(shown) == {edge["locator"] for edge in own if edge["locator"]}
    followed = page(shown.find_class("node")[0].get("href"))
    assert ":" not in followed.xpath(".//input[@name='name']/@value")[0]


def test_a_path_runs_from_one_name_to_the_other(page):
    stops = [said(node[0]) for node in page("/graph", name="ZEL-120", to="ZCA-110").find_class("path")[0].iter("a")]
    assert (stops[0], len(stops), stops[-1]) == ("ZEL-120", 3, "ZCA-110")


def test_a_near_miss_offers_the_name_that_was_meant(page):
    [offer] = page("/graph", 404, name="ZCA-110", to="ZEL-12").xpath(".//*[@role='alert']//a[.='ZEL-120']/@href")
    assert page(offer).find_class("path")


def test_a_comparison_shows_its_rows_and_what_the_search_for_a_head_to_head_covered(page, reader):
    drugs = ["ZEL-120", "ZCA-110"]
    shown = page("/compare", drug=[*drugs, ""])
    assert len(shown.xpath(".//tbody/tr")) == len(reader.compare(drugs)["rows"]) == 2
    assert "none found" in said(shown)
    assert "Searched the 6 trials in this store" in said(shown)


def test_search_gives_the_reader_s_hits_with_their_words_marked_and_loads_no_model(page, reader, monkeypatch):
    monkeypatch.setattr(models, "_load", lambda *_: pytest.fail("a model was loaded"))
    shown = page("/search", q="ZELIC cash equivalents", form="")
    hits = reader.search_pages("ZELIC cash equivalents", lexical=True)
    assert [cited(hit) for hit in shown.find_class("hit")] == [{hit["locator"]} for hit in hits]
    assert [each.text_content() for each in shown.find_class("snippet")] == [hit["snippet"] for hit in hits]
    assert "cash" in said(shown.find(".//mark")).lower()
    assert hits[0]["company"] in said(shown.find(".//aside"))


def test_search_says_so_when_the_models_that_were_asked_for_are_missing(page, monkeypatch):
    monkeypatch.setattr(models, "_load", lambda *_: models.Unavailable("the models are not installed"))
    assert "the models are not installed" in said(page("/search", q="cash", models="true"))


def test_threads_take_turns_at_a_model(monkeypatch):
    both = threading.Barrier(2)

    def predict(pairs, **_):
        with pytest.raises(threading.BrokenBarrierError):
            both.wait(0.1)
        return [1.0] * len(pairs)

    monkeypatch.setattr(models, "_load", lambda *_: SimpleNamespace(predict=predict))
    roles = SimpleNamespace(setting=lambda _: None, name=str)
    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(lambda question: models.relevance(roles, question, ["a"], []), "xy")) == [[1.0], [1.0]]


def test_a_highlight_follows_stems_and_spellings_but_not_what_counts_against_a_page():
    sought = [([words("MK-3475"), words("study")], 1.0), ([words("nivolumab")], -1.0)]
    pieces = highlighted("Studies of MK3475, <b>nivolumab</b> and MK-1.", sought)
    assert [text for text, is_sought in pieces if is_sought] == ["Studies", "MK3475"]
    assert "".join(text for text, _ in pieces) == "Studies of MK3475, <b>nivolumab</b> and MK-1."


def test_an_answer_shows_its_sentences_and_queries_and_a_refusal_its_reason(page, reader):
    question = "How much cash does ZELIC have?"
    answer, shown = reader.ask(question, lexical=True), said(page("/ask", q=question))
    assert answer["sentences"][0]["text"] in shown
    assert answer["queries"][0]["query"][1:] in shown
    refused = said(page("/ask", q="Should I buy ZELIC?"))
    assert "No answer" in refused
    assert "never says whether to buy or sell" in refused


@pytest.mark.parametrize(
    ("path", "shows"), [("/graph", "node"), ("/compare", "comparison"), ("/search", "hit"), ("/ask", "citation")]
)
def test_a_starting_point_leads_somewhere_and_keeps_the_date(page, path, shows):
    link = page(path, as_of="2026-01-04").xpath(".//ul[@class='starts']//a/@href")[0]
    assert "as_of=2026-01-04" in link
    assert page(link).find_class(shows)


@pytest.mark.parametrize("path", LANDINGS)
def test_before_the_first_document_a_page_says_what_to_do(page, path):
    assert "import" in said(page(path, as_of="1990-01-01").find_class("empty")[0]).lower()


@pytest.mark.parametrize(
    ("path", "field", "status"),
    [
        ("/catalysts", "company", 404),
        ("/catalysts", "type", 404),
        ("/graph", "name", 404),
        ("/compare", "drug", 404),
        ("/compare", "line", 404),
        ("/search", "q", 200),
        ("/ask", "q", 200),
    ],
)
def test_what_was_typed_comes_back_in_the_form_as_text(page, path, field, status):
    shown = page(path, status, **{field: HOSTILE})
    assert shown.find(".//form").fields[field] == HOSTILE
    assert not shown.xpath(".//script")


@pytest.mark.parametrize(
    "path", ["/catalysts?days=-1", "/catalysts.ics?scope=x", "/crowding?min_companies=0", "/search?q=a&limit=1000"]
)
def test_a_value_out_of_range_is_refused(page, path):
    assert page(path, 422).xpath(".//*[@role='alert']")


def test_the_calendar_ends_with_the_last_date(page):
    assert page("/catalysts", as_of="9999-12-31").find_class("empty")


@pytest.mark.slow
def test_a_hub_is_capped_and_its_pages_hold_every_neighbour(real, corpus_home):
    overview = real("/graph", name="Merck")
    assert len(overview.find_class("node")) < 25
    assert overview.find_class("more")
    pages = [real("/graph", name="Merck", kind="drug", page=number) for number in range(1, 6)]
    drawn = [node.get("href") for shown in pages for node in shown.find_class("node")]
    with assay.open(corpus_home.root, as_of="2026-01-05") as opened:
        assert len(drawn) == len(set(drawn)) == len(opened.graph("Merck", kinds=["drug"])["nodes"]) - 1


@pytest.mark.slow
def test_real_rivals_come_with_their_warnings(real):
    shown = real("/compare", drug=["Keytruda", "Opdivo"])
    assert "ORR: they differ in indication, line of therapy" in said(shown)
    assert shown.xpath(".//a[@rel='next']")
