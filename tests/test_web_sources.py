"""The workbench's cited pages, findings, redlines and labels."""

import hashlib
from datetime import timedelta

import pytest
from lxml import html
from pdf_fixtures import lines, pdf, scan, table
from starlette.testclient import TestClient

from assay.evidence import quotes
from assay.parsers.pdf import ocr
from assay.store.snapshot import Snapshot
from assay.web.app import application

HOSTILE = '"><script>alert(1)</script>'


@pytest.fixture(scope="module")
def client(browse, demo_home):
    return browse(demo_home)


@pytest.fixture(scope="module")
def first(demo_home):
    with Snapshot(demo_home) as snapshot:
        yield lambda query: snapshot.rows(f"{query} LIMIT 1")[0]


@pytest.fixture(scope="module")
def page(client):
    def page(path, **params):
        response = client.get(path, params=params or None)
        assert response.status_code == 200, response.text
        return html.fromstring(response.text).get_element_by_id("main")

    return page


@pytest.fixture(scope="module")
def figure(first):
    return first(
        """FROM gold.figures JOIN gold.documents USING (doc_id)
           WHERE locator LIKE '%#p%' AND unit = 'USD' AND value > 1e6 ORDER BY figure_id"""
    )


def text(element):
    return " ".join(element.text_content().split())


def marks(main):
    return [text(mark) for mark in main.iter("mark")]


def links(main, start):
    return [href for href in main.xpath(".//a/@href") if href.startswith(start)]


def test_a_figure_is_marked_once_in_its_table(page, figure):
    main = page("/figures", terms=f"+{figure['figure_id']}")
    assert marks(main) == [figure["printed"]]
    assert "numeric" in main.get_element_by_id("cited").getparent().get("class")
    assert f"${figure['value']:,.0f}" in text(main)
    assert main.find_class("synthetic")


def test_an_edge_with_no_quote_marks_its_names_and_claims_no_quote(page, first):
    edge = first("FROM gold.triples WHERE predicate = 'tests' AND quote IS NULL ORDER BY triple_id")
    graph = page("/graph", name=edge["subject_id"])
    link = next(href for href in links(graph, "/source") if edge["locator"].replace("#", "%23") in href)
    assert edge["object_name"].lower() in " ".join(marks(main := page(link))).lower()
    assert "word for word" not in text(main)


def test_a_number_is_marked_only_if_the_page_states_it(page, figure):
    assert figure["printed"] in marks(page("/source", at=figure["locator"], value=figure["value"]))[0]
    wrong = page("/source", at=figure["locator"], value=figure["value"] * 1000)
    assert not marks(wrong)
    assert "does not state" in text(wrong)


def test_a_sum_shows_its_signed_operands_and_each_opens_its_source(page, first):
    quarter = first("FROM gold.financials WHERE terms LIKE '% -%' ORDER BY terms")
    main = page("/figures", terms=quarter["terms"])
    assert f"${abs(quarter['value']):,.0f}" in text(main.find_class("total")[0])
    assert "−" in text(main)
    operands = set(links(main, "/figures"))
    assert len(operands) == len(quarter["terms"].split())
    assert all(len(marks(page(link))) == 1 for link in operands)


def test_a_quote_that_is_not_there_marks_nothing_and_stays_text(page, figure):
    main = page("/source", at=figure["locator"], quote=HOSTILE)
    assert not marks(main)
    assert not main.xpath(".//script")
    assert "These words are not on this page" in text(main)
    assert HOSTILE in text(main)


def test_a_turn_names_its_speaker_and_grade(page, first):
    turn = first("FROM gold.call_turns WHERE role = 'executive' AND page_no > 1 ORDER BY locator")
    main = page("/source", at=turn["locator"])
    assert turn["speaker"] in text(main.find_class("speaker")[0])
    assert f"Grade {turn['grade']}" in text(main)
    assert main.xpath(".//a[@rel='prev']/@href")[0].endswith(f"p{turn['page_no'] - 1}")


def test_nothing_of_a_document_shows_before_it_was_public(client, figure):
    before = f"as_of={figure['published_at'] - timedelta(days=1)}"
    doc_id = figure["doc_id"]
    paths = (f"/source?at={doc_id}%23p1&", f"/figures?terms={figure['figure_id']}&", f"/documents/{doc_id}?")
    assert {client.get(path + before).status_code for path in (*paths, f"/documents/{doc_id}/original?")} == {404}


def test_the_original_is_only_ever_a_download(client, figure):
    response = client.get(f"/documents/{figure['doc_id']}/original")
    assert hashlib.sha256(response.content).hexdigest() == figure["sha256"]
    assert response.headers["content-type"] == "application/octet-stream"
    assert response.headers["content-disposition"].startswith("attachment;")
    assert response.headers["x-content-type-options"] == "nosniff"


def test_a_document_lists_its_items_and_pages_and_links_to_its_run(demo_home, first):
    item = first("FROM gold.section_pages JOIN gold.documents USING (doc_id) ORDER BY doc_id, page_no")
    client = TestClient(application(demo_home, "http://127.0.0.1:3000"), base_url="http://127.0.0.1")
    main = html.fromstring(client.get(f"/documents/{item['doc_id']}").text)
    run = first("FROM store.snapshots ORDER BY published_at")
    assert links(main, "http://127.0.0.1:3000") == [f"http://127.0.0.1:3000/runs/{run['run_id']}"]
    assert len(set(links(main, "/source"))) == item["page_count"]
    assert item["item"] in text(main.find_class("contents")[0])


def test_an_empty_window_leads_to_the_last_day_that_moved(page, first):
    last = first("SELECT max(published_at) AS day FROM gold.findings WHERE kind = 'label_change'")["day"]
    main = page("/changes", kind="label_change", as_of=last + timedelta(days=30))
    assert f"last moved on {last}" in text(main)
    moved = page(main.find_class("empty")[0].xpath(".//a/@href")[0])
    assert {text(tag) for tag in moved.find_class("tag")} == {"label change"}


def test_the_pages_of_what_moved_follow_each_other(page, demo_home):
    shown = [link for n in (1, 2) for link in links(page("/changes", since="2000-01-01", page=n), "/findings")]
    with Snapshot(demo_home) as snapshot:
        ranked = snapshot.rows("FROM gold.findings ORDER BY materiality DESC, published_at DESC, ticker, finding_id")
    assert shown == [f"/findings/{row['finding_id']}" for row in ranked[:50]]


def test_a_finding_has_both_sides_and_each_opens_its_marked_source(page, first):
    for kind, headings in (("deflection", ["Question", "Answer"]), ("restatement", ["Before", "After"])):
        row = first(f"FROM gold.findings WHERE kind = '{kind}' ORDER BY finding_id")
        sides = page(f"/findings/{row['finding_id']}").find_class("columns")[0]
        assert sides.xpath(".//h2/text()") == headings
        assert all(marks(page(side.xpath(".//a/@href")[0])) for side in sides)


def test_a_reports_redline_cites_both_sides(page, first):
    row = first("FROM gold.drift WHERE kind = 'reworded' ORDER BY materiality DESC, section DESC, change_no")
    main = page(f"/companies/{row['ticker']}/redlines", report=row["new_doc_id"], kind="reworded")
    cited = links(main.find_class("finding")[0], "/source")
    assert [row["old_doc_id"] in cited[0], row["new_doc_id"] in cited[1]] == [True, True]
    assert "No two reports" in text(page(f"/companies/{row['ticker']}/redlines", as_of="2001-01-01"))


def test_a_label_leads_to_its_redline_and_to_another_label(page, first):
    change = first("FROM gold.label_changes WHERE clinical ORDER BY new_version DESC, loinc")
    main = page(next(link for link in links(page("/labels"), "/labels/") if change["set_id"] in link))
    redline = page(links(main, f"/labels/{change['set_id']}/redline")[0])
    assert change["section"] in text(redline.xpath(".//details[@open]")[0].getparent())
    assert redline.xpath(".//details//ins")
    compared = page("/labels/compare", a=change["set_id"], b=main.xpath(".//select[@name='b']/option/@value")[1])
    statement = compared.xpath(".//td/a")[0]
    assert quotes.tokens(" ".join(marks(page(statement.get("href"))))) == quotes.tokens(text(statement))


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/source?at=nonsense", 422),
        ("/source?at=a%23p1&value=nan", 422),
        ("/source?at=a%23p1&value=many", 422),
        ("/source?at=a%23p1", 404),
        ("/figures?terms=+", 422),
        ("/figures?terms=-", 404),
        ("/changes?since=soon", 422),
        ("/changes?since=9999w&as_of=0001-01-01", 422),
        ("/changes?min_materiality=2", 422),
        ("/changes?page=0", 422),
        ("/crowding?page=1000001", 422),
        ("/?known_at=0001-01-01T00:00", 422),
        (f"/changes?company={HOSTILE}", 404),
        (f"/changes?kind={HOSTILE}", 200),
        ("/findings/none", 404),
        (f"/labels?q={HOSTILE}", 200),
        ("/labels/none/redline", 404),
        ("/labels/compare?a=&b=", 404),
    ],
)
def test_bad_input_gets_a_plain_answer(client, path, status):
    response = client.get(path)
    assert response.status_code == status
    assert "<script>alert" not in response.text


@pytest.mark.slow
def test_a_hostile_document_stays_text_and_a_scan_says_how_it_was_read(browse, home, tmp_path):
    from assay.platform.runs import run

    rows = ("", "2025", "2024"), (f"Cash {HOSTILE}", "1,204", "980"), ("Net loss", "(310)", "(275)")
    first_page = lines(f"The trial {HOSTILE} met its primary endpoint.") + table(*rows)
    path = tmp_path / '<b onload="x">.pdf'
    path.write_bytes(pdf(first_page, scan(lines("The second trial met its primary endpoint in all adults."))))
    run(home, [path])
    with Snapshot(home) as snapshot:
        [document] = snapshot.rows("FROM gold.documents")
    client, doc_id = browse(home), document["doc_id"]

    main = html.fromstring(client.get("/source", params={"at": f"{doc_id}#p1", "quote": HOSTILE}).text)
    assert marks(main) == [HOSTILE]
    assert not main.xpath("//main//script | //*[@onload]")
    assert [text(cell) for cell in main.xpath("//td[contains(@class, 'numeric')]")] == [
        "1,204",
        "980",
        "(310)",
        "(275)",
    ]
    assert '"' not in client.get(f"/documents/{doc_id}/original").headers["content-disposition"]
    scanned = client.get("/source", params={"at": f"{doc_id}#p2"}).text
    assert ("read by OCR" if ocr.MODELS else "no text that could be read") in scanned


def test_on_real_reports_a_rewording_has_a_redline_and_both_quotes_are_marked(browse, corpus_home):
    with Snapshot(corpus_home) as snapshot:
        [row] = snapshot.rows("FROM gold.findings WHERE kind = 'reworded' ORDER BY finding_id LIMIT 1")
    client = browse(corpus_home)
    main = html.fromstring(client.get(f"/findings/{row['finding_id']}").text)
    assert main.xpath(".//p[@class='redline']/ins | .//p[@class='redline']/del")
    cited = (html.fromstring(client.get(link).text) for link in dict.fromkeys(links(main, "/source")))
    marked = [quotes.tokens(" ".join(marks(page))) for page in cited]
    assert quotes.tokens(row["before_quote"]) in marked
    assert quotes.tokens(row["quote"]) in marked


def test_a_real_label_offers_its_rivals(browse, corpus_home):
    client = browse(corpus_home)
    main = html.fromstring(client.get("/labels/Nadolol").text)
    compared = html.fromstring(client.get(links(main, "/labels/compare")[0]).text)
    assert text(compared.find(".//h1")) == "Nadolol and Atenolol"
