"""The notes to the statements: where they are, what moved in them, and what happened after the period."""

from datetime import date

import pandas as pd
import pytest
from fixtures import ASSETS, CASH, OCF, InlineXbrl, file, ingest_all, sql, table

from assay.model.locator import Passage
from assay.signals.findings.footnotes import DETECTOR, note_amounts, note_spans, subsequent_events
from assay.signals.findings.footnotes.moves import moves
from assay.signals.findings.footnotes.outline import lines_of, notes_in
from assay.signals.findings.footnotes.topics import topics_of
from assay.signals.timelines import rows_of

BODY = "The company says something at length here."
TITLES = ("Organization", "Inventory", "Income Taxes", "Debt")
NO_FIGURES = pd.DataFrame(columns=["doc_id", "figure_id", "unit"])
NO_HEADINGS = pd.DataFrame(columns=["doc_id", "page_no", "position"])


def notes(*pages):
    held = {n: Passage(f"p{n}", None, text) for n, text in enumerate(pages, 1)}
    return notes_in(lines_of(held), held, set())


def report(title, text, year=2024):
    """The frames of an annual report whose second note has a title and a text."""
    day, doc_id = pd.Timestamp(year, 12, 31), f"{year:016}"
    row = {"doc_id": doc_id, "report_id": doc_id, "company_key": "c", "claim_class": "verified", "period_end": day}
    texts = pd.DataFrame([row | {"valid_from": day + pd.Timedelta(days=60)}])
    page = f"Notes to Financial Statements\n1. Organization\n{BODY * 4}\n2. {title}\n{text}"
    pages = pd.DataFrame([{"doc_id": doc_id, "page_no": 1, "printed_page": None, "text": page}])
    return texts, pages, note_spans(texts, pages, NO_HEADINGS)


@pytest.mark.parametrize(
    "style", ["{n}. {t}", "Note {n} — {t}", "NOTE {n}: {t}", "({n}) {t}", "{a}. {t}", "| {n}. | {t} |", "Note {n}\n{t}"]
)
def test_notes_are_found_however_they_are_numbered(style):
    text = "\n".join(f"{style.format(n=n, a='ABCD'[n - 1], t=title)}\n{BODY}" for n, title in enumerate(TITLES, 1))
    assert tuple(note.title for note in notes(text)) == TITLES


def test_notes_without_numbers_follow_their_announcement():
    text = "\n".join(f"{title.upper()}\n{BODY}" for title in TITLES)
    assert [note.title.title() for note in notes(f"Notes to Financial Statements\n{text}")] == list(TITLES)
    assert notes(text) == []


def test_a_list_of_contents_a_contract_and_a_tables_footnotes_are_no_notes():
    contents = "\n".join(f"Note {n}. {title} F-{n + 6}" for n, title in enumerate(TITLES, 1))
    own = "\n".join(f"{n}. {title}\n{BODY}\n(1) Net of fees\n{BODY}" for n, title in enumerate(TITLES, 1))
    contract = "\n".join(f"{n}. {title}\n{BODY}" for n, title in enumerate(["Position", "Salary", "Taxes"] * 3, 1))
    found = notes(contents, f"{own}\nItem 9. Changes in and Disagreements with Accountants\n{BODY}", contract)
    assert tuple(note.title for note in found) == TITLES
    assert found[-1].stop - found[-1].start == 4


@pytest.mark.parametrize(
    ("title", "topics"),
    [
        ("Legal Proceedings and Contingencies", ["legal", "contingencies"]),
        ("Liquidity and Management’s Plans", ["going_concern"]),
        ("Convertible Senior Notes", ["debt"]),
        ("Events after the reporting period", ["subsequent_events"]),
        ("Marketable Debt Securities", []),
        ("Loss Before Income Taxes", []),
        ("Liquidity Risk", []),
    ],
)
def test_a_title_gives_the_topics(title, topics):
    assert topics_of(title) == topics


def test_a_sub_note_ends_at_the_next_heading():
    _, pages, spans = report("Accounting Policies", f"{BODY}\nGoing Concern\nIt is in doubt.\nUse of Estimates\n{BODY}")
    [span] = rows_of(spans[spans.topic == "going_concern"])
    assert (span.number, span.parent) == ("2", "Accounting Policies")
    assert pages.text[0][span.position :][: span.length] == "Going Concern\nIt is in doubt.\n"


@pytest.mark.parametrize(
    ("sentence", "moved"),
    [
        ("As of December 31, {year}, we had accrued ${n} million for these cases.", [(20e6, 50e6)]),
        ("As of December 31, {last} and {year}, we had accrued ${n} million and $1 million.", []),
        ("As of December 31, {year}, the accrual had increased by ${n} million.", []),
        ("In March 2019, we accrued ${n} million for these cases.", []),
    ],
)
def test_an_untagged_amount_moves_only_as_the_balance_of_a_matching_sentence(sentence, moved):
    before, after = (
        rows_of(note_amounts(*report("Litigation", sentence.format(year=y, last=y - 1, n=n), y), NO_FIGURES))
        for y, n in ((2023, 20), (2024, 50))
    )
    ends = {"period_end": [date(2024, 12, 31)], "previous_end": [date(2023, 12, 31)], "annual": [True]}
    [latest] = rows_of(pd.DataFrame(ends))
    assert [(found["before_value"], found["value"]) for found in moves(latest, after, before, 400e6)] == moved
    assert list(moves(latest, after, before, 400e9)) == []


@pytest.mark.parametrize(
    ("title", "text", "events"),
    [
        ("Subsequent Events", "In January 2025, we sold shares for $30.5 million.", [("financing", 30.5e6)]),
        ("Subsequent Events", "We evaluated events through March 1, 2025 and found none.", []),
        ("Subsequent Events", "On February 3, 2025, we reduced our workforce by half.", [("restructuring", None)]),
        ("Subsequent Events", "In January 2025, we sold shares for $30,500.", [("financing", None)]),
        ("Acquisitions", "Subsequent to year end, we agreed to acquire Zed for $2 billion.", [("acquisition", 2e9)]),
        ("Acquisitions", "In November 2024, we agreed to acquire Zed for $2 billion.", []),
        ("Debt", "In June 2027, the loan of $50 million is scheduled to be repaid.", []),
    ],
)
def test_a_subsequent_event_is_something_done_after_the_period(title, text, events):
    found = subsequent_events(*report(title, text), NO_FIGURES)
    assert [(event.event, event.value) for event in rows_of(found)] == events


def frame(home, query, **when):
    return pd.DataFrame(sql(home, query, **when))


def quarterly(day, filed, debt, outlook):
    xbrl, start = InlineXbrl("ACME", period=day), f"{pd.Timestamp(day).to_period('Q').start_time:%F}"
    sheet = [("Cash", "$", xbrl.millions(CASH, 100, day)), ("Total assets", "$", xbrl.millions(ASSETS, 100, day))]
    flow = ("Net cash from operating activities", xbrl.millions(OCF, -25, f"{start}/{day}"))
    tags = {"Term loan, long-term": "us-gaap:LongTermDebtNoncurrent", "Total debt": "us-gaap:LongTermDebt"}
    loans = [(label, xbrl.millions(concept, debt - (label < "To"), day)) for label, concept in tags.items()]
    document = xbrl.document(
        "<h1>FORM 10-Q</h1>",
        f"<p><b>Balance Sheets</b></p>{table(*sheet)}<p><b>Statements of Cash Flows</b></p>{table(flow)}",
        f"<p><b>Notes to Financial Statements</b></p><p><b>1. Organization</b></p><p>{BODY}</p>"
        f"<p><b>Liquidity</b></p><p>{outlook}</p><p><b>2. Debt</b></p>{table(*loans)}",
    )
    return file(document, published=filed)


def test_the_views_and_findings_follow_the_reports(home):
    lasts = "We expect our cash to fund our operations into {}."
    doubt = " These conditions raise substantial doubt about our ability to continue as a going concern."
    ingest_all(
        home,
        quarterly("2025-03-31", "2025-05-05", 10, lasts.format("2027")),
        quarterly("2025-06-30", "2025-08-05", 40, lasts.format("the second quarter of 2026") + doubt),
    )
    found = "SELECT kind, summary FROM gold.findings WHERE detector = 'footnotes' ORDER BY published_at, kind"
    first, moved, raised, cut = frame(home, found).itertuples(index=False)
    assert first.summary.endswith("lasts to March 2026, 9 months sooner.")
    assert moved.summary == "Total debt rose from $10.0M at 2025-03-31 to $40.0M at 2025-06-30 (Note 2, Debt)."
    assert raised.kind == "going_concern_doubt"
    assert cut.summary.startswith("Runway guidance is shortened, from “into 2027”")

    then = {"as_of": "2025-06-01"}
    assert list(frame(home, found, **then).kind) == ["runway_guidance"]
    assert list(frame(home, "FROM gold.runway_guidance", **then).gap_months) == [9.1]
    assert sorted(frame(home, "FROM gold.note_amounts", **then).value) == [9e6, 10e6]
    [liquidity] = frame(home, "FROM gold.notes WHERE topic = 'going_concern'", **then).text
    assert liquidity.strip() == f"Liquidity\n{lasts.format(2027)}"


def test_a_store_without_reports_has_no_findings(home):
    ingest_all(home)
    assert frame(home, f"FROM gold.findings WHERE detector = '{DETECTOR.name}'").empty
