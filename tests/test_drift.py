import json

import pandas as pd
import pytest
from fixtures import file, html, ingest_all, sql

from assay.evidence.gate import quote_fault
from assay.model.locator import Passage
from assay.signals.findings.drift import DETECTOR, rows, similarity
from assay.signals.timelines import rows_of

STANDING = [
    f"Our {what} depends on people whom we do not employ. Losing them may harm the {what} for a long time to come."
    for what in [
        "laboratory",
        "factory",
        "warehouse",
        "network",
        "archive",
        "fleet",
        "kitchen",
        "library",
        "garden",
        "harbour",
        "observatory",
    ]
]
RISK = [
    "We rely on a single mill for purified kelp, and its loss could halt production.",
    "The mill lies on a flood plain. No other site is licensed to extract the compound. Qualifying one takes years.",
]
NO_CHANGE = "There have been no material changes to the risk factors in our Annual Report on Form 10-K."
UPDATES = "Except as set forth below, there have been no material changes to the risk factors in our Form 10-K."
ITEMS = {"10-K": ("1", "1A", "7"), "10-Q": ("I.1", "II.1A", "I.2"), "20-F": ("4", "3", "5")}


def report(end, risks=(), mda=(), other=(), form="10-K", standing=STANDING):
    """A page for each Item. A form feed starts another."""
    texts = ["\n".join(lines) for lines in (other, [*standing, *risks], [*STANDING, *mda])]
    pages = [(item, page) for item, text in zip(ITEMS[form], texts, strict=True) for page in text.split("\f")]
    return {"id": end, "form": form, "pages": pages}


def staged(*reports):
    members, pages = [], []
    for n, new in enumerate(reports):
        annual = [each for each in reports[:n] if each["form"] != "10-Q"][-1:]
        earlier = reports[max(0, n - 1) : n] if new["form"] == "10-Q" else ()
        for each in {each["id"]: each for each in (new, *earlier, *annual)}.values() if n else ():
            end = pd.Timestamp(each["id"])
            members.append((new["id"], each["id"], each["id"], each["form"], end, end + pd.Timedelta(days=40)))
        for number, (item, text) in enumerate(new["pages"], 1):
            pages.append((new["id"], number, None, text, json.dumps([[item, 0, len(text)]]), "[]"))
    frame = pd.DataFrame(members, columns=["doc_id", "report_id", "source_id", "form", "period_end", "valid_from"])
    return (
        frame.assign(company_key="1", claim_class="verified", annual=frame.form != "10-Q"),
        pd.DataFrame(pages, columns=["source_id", "page_no", "printed_page", "text", "spans", "headings"]),
    )


def drift(*reports):
    """The last report's rows. Every quote must hold."""
    found = rows_of(rows.drift(*staged(*reports)))
    pages = {f"{r['id']}#p{n}": Passage("", None, text) for r in reports for n, (_, text) in enumerate(r["pages"], 1)}
    for row in found:
        for locator, *claim in (
            (row.locator, row.quote, row.value),
            (row.before_locator, row.before_quote, row.before_value),
        ):
            assert not locator or quote_fault(pages[locator], *claim) is None
    return [row for row in found if row.doc_id == reports[-1]["id"]]


def findings(*reports):
    return rows_of(DETECTOR(rows.drift(*staged(*reports))))


def years(old, new, section="risks"):
    return report("2023-12-31", **{section: [old]}), report("2024-12-31", **{section: [new]})


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("During 2023, we advanced several programs.", "During 2024, we advanced several programs."),
        ("As of February 1, 2024, we held no debt.", "As of January 31, 2025, we held no debt."),
        ("We expect trial costs to rise in 2024.", "We expect trial costs to rise in 2025."),
        ("Sales rose in the year ended December 31, 2023.", "Sales rose in the six months ended June 30, 2024."),
        ("Our leases are described in Note 7 below.", "Our leases are described in Note 9 below."),
        ("Post-marketing studies could fail; costs rise.", "Postmarketing studies may fail, and costs rise."),
        ("Fires, floods and strikes may close plants.", "Strikes, fires and floods may close plants."),
        (
            "Rivals may launch cheaper drugs first. Payers may refuse to cover ours.",
            "Rivals may launch cheaper drugs first, and payers may refuse to cover ours.",
        ),
        (
            "Rivals may launch cheaper drugs first, and payers may refuse to cover ours.",
            "Rivals may launch cheaper drugs first. In addition, payers may refuse to cover ours.",
        ),
        ("Rivals may launch cheaper drugs before we do.", "Rivals may launch cheaper\fdrugs before we do."),
        (f"{RISK[0]}\n{RISK[1]}", f"{RISK[1]}\n{RISK[0]}"),
    ],
)
def test_noise_is_no_change(old, new):
    assert drift(*years(old, new)) == []


def test_a_date_that_left_with_its_clause_has_not_moved():
    enrolment = "we expect to complete enrollment in the weekly trial in adults with the rare disease"
    old, new = f"We expect data in late 2024, and {enrolment}.", f"We{enrolment[2:]} in the first half of 2026."
    assert [(row.kind, row.reason) for row in drift(*years(old, new))] == [("reworded", "wording")]


@pytest.mark.parametrize(
    ("old", "new", "opening"),
    [
        (
            "Our cash is sufficient to fund operations into 2027.",
            "We do not believe our cash is sufficient to fund operations into 2026.",
            "Cash is no longer",
        ),
        (
            "Our patent for the drug expires in 2034.",
            "Our patent for the drug expires in 2029.",
            "Date moved from 2034",
        ),
        (
            "Trials are slow.",
            "In October 2024, the FDA told us to stop dosing after two patients died.",
            "New on safety",
        ),
        (
            "Trials are slow.",
            "In 2024 our competitor Acme received a complete response letter for its product.",
            "Named for the first",
        ),
        ("Trials are slow.", "We have never been the subject of a clinical hold for the drug.", None),
    ],
)
def test_what_is_denied_or_befell_a_rival_is_not_the_companys_trouble(old, new, opening):
    said = [row.summary[: len(opening or "")] for row in findings(*years(old, new))]
    assert said == [opening] * bool(opening)


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        ("The accrual for the lawsuit over our drug is ${} million.", ["reworded"]),
        ("The discussion on page {} of our report to holders is incorporated herein by reference.", []),
    ],
)
def test_a_short_section_is_compared_unless_it_only_points_elsewhere(text, kinds):
    reports = [
        {"id": f"{year}-12-31", "form": "10-K", "pages": [("7", text.format(n))]}
        for year, n in [(2023, 12), (2024, 95)]
    ]
    assert [row.kind for row in drift(*reports)] == kinds


def test_text_that_moved_between_items_is_no_change():
    assert drift(report("2023-12-31", risks=RISK), report("2024-12-31", other=RISK)) == []
    assert drift(report("2023-12-31", other=RISK), report("2024-12-31", mda=RISK)) == []


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        (
            "We could be required to refund payers.",
            "We have been and could be required to refund payers.",
            "became fact",
        ),
        ("We do not expect to borrow in 2024.", "We expect to borrow in 2025.", "negation"),
        ("Our cash will fund operations into 2026.", "Our cash will fund operations into 2027.", "date"),
        ("We expect topline data in late 2024.", "We expect topline data in the first half of 2025.", "date"),
        ("Returns were less than 2% of sales in 2023.", "Returns were approximately 2% of sales in 2024.", "amount"),
        ("We expect 2024 revenue of $900 million.", "We expect 2025 revenue of $600 million.", "amount"),
        ("In May 2023, we received a warning letter.", "In July 2024, we received a warning letter.", "event"),
        ("Strikes or floods may raise our costs.", "Strikes, tariffs or floods may raise our costs.", "topic"),
    ],
)
def test_a_few_words_can_be_news(old, new, reason):
    [row] = drift(*years(old, new))
    assert (row.kind, row.reason, row.old_text, row.new_text) == ("reworded", reason, old, new)
    assert row.materiality >= 0.45


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Research costs increased by $4 million in 2023.", "Research costs increased by $9 million in 2024."),
        ("We had accrued expenses of $4 million.", "We had accrued expenses of $9 million."),
        ("The patent for Alphex will expire in May 2024.", "The patent for Betamab will expire in June 2025."),
        ("We expect to start the trial in 2025.", "We expect to start the trial in the third quarter of 2025."),
        ("Our plants may not meet the standard.", "Our plants may fail to meet the standard."),
    ],
)
def test_routine_changes_are_listed_but_are_no_findings(old, new):
    reports = years(old, new, "mda")
    assert ([row.kind for row in drift(*reports)], findings(*reports)) == (["reworded"], [])


def test_a_changed_reserve_has_both_values_and_cites_the_page_of_each():
    words = "Our cash covers debt of $3.0 billion and{}the ${} billion reserve for kelp claims."
    [found] = findings(*years(words.format(" ", "2.0"), words.format("\f", "4.5"), "mda"))
    assert (found.before_value, found.value, found.locator) == (2e9, 4.5e9, "2024-12-31#p4")
    assert found.summary.startswith("Reserve for kelp claims went from $2.0 billion to $4.5 billion")


@pytest.mark.parametrize(
    ("sentence", "is_grave"),
    [
        ("In June 2024, the FDA placed our lead trial on clinical hold.", True),
        ("These losses raise substantial doubt about our ability to continue as a going concern.", True),
        ("There is substantial doubt about our ability to continue as a going concern.", True),
        ("We have identified a material weakness in our controls.", True),
        ("The FDA may place our lead trial on clinical hold.", False),
        ("If we received a complete response letter, our launch would slip.", False),
        ("We have not identified a material weakness in our controls.", False),
        ("In June 2024, the FDA lifted the clinical hold on our lead trial.", False),
    ],
)
def test_only_what_has_happened_changes_the_thesis(sentence, is_grave):
    [row] = drift(*years("", sentence))
    assert (row.kind, row.materiality >= 0.85) == ("added", is_grave)


def test_a_risk_factor_comes_and_goes_as_one_finding():
    reports = report("2022-12-31"), report("2023-12-31", RISK), report("2024-12-31")
    added, removed = findings(*reports)
    assert (added.kind, added.after, removed.kind, removed.before) == (
        "added",
        " ".join(RISK),
        "removed",
        " ".join(RISK),
    )
    assert removed.locator == "2023-12-31#p2"
    assert len(drift(*reports)) == 4


def test_a_quarter_that_refers_to_the_annual_report_has_removed_nothing():
    reports = report("2023-12-31", RISK, mda=RISK), report("2024-03-31", [NO_CHANGE], form="10-Q", standing=())
    assert drift(*reports) == []
    risks, _ = rows_of(similarity.similarities(*staged(*reports)))
    assert (risks.extent, risks.cosine) == ("reference", None)


def test_updates_are_compared_with_the_last_full_statement_and_found_once():
    reports = (
        report("2023-12-31"),
        report("2024-03-31", [NO_CHANGE], form="10-Q", standing=()),
        report("2024-06-30", [UPDATES, STANDING[0], *RISK], form="10-Q", standing=()),
        report("2024-09-30", [UPDATES, STANDING[0], *RISK], form="10-Q", standing=()),
        report("2024-12-31", RISK),
    )
    assert {(row.kind, row.old_doc_id, row.item) for row in drift(*reports[:3])} == {("added", "2023-12-31", "II.1A")}
    assert (len(drift(*reports[:4])), len(drift(*reports))) == (0, 4)
    assert [found.doc_id for found in findings(*reports)] == ["2024-06-30"]


def test_a_quarter_that_repeats_the_risk_factors_is_compared_in_full():
    found = drift(report("2023-12-31", RISK), report("2024-03-31", form="10-Q"))
    assert [row.kind for row in found] == ["removed"] * 4


def test_a_foreign_report_is_compared_from_its_risk_factors_on():
    old = report(
        "2023-12-31", form="20-F", standing=["The crown fell against the dollar.", "D. Risk Factors", *STANDING]
    )
    new = report("2024-12-31", RISK[:1], form="20-F", standing=["D. Risk Factors", *STANDING])
    assert [(row.item, row.kind) for row in drift(old, new)] == [("3.D", "added")]


def test_nothing_to_compare_gives_no_rows():
    members, pages = staged(*years("", RISK[0]))
    assert rows.drift(members[:0], pages[:0]).empty
    assert DETECTOR(rows.drift(members, pages[:0])).empty


def test_gold_shows_drift_from_the_day_of_the_newer_report(home):
    def filed(year, *risks):
        pages = ["<p><b>Item 1A. Risk Factors</b></p>", "<p><b>Item 2. Properties</b></p><p>We lease an office.</p>"]
        pages[0] += "".join(f"<p>{text}</p>" for text in (*STANDING, *risks))
        days = {"period": f"{year}-12-31", "published": f"{year + 1}-02-20"}
        return file(html("<h1>FORM 10-K</h1>", *pages), ticker="ACME", form="10-K", **days)

    ingest_all(home, filed(2024, *RISK))
    ingest_all(home, filed(2023))
    changed = "SELECT DISTINCT ticker, item, kind FROM gold.drift"
    assert sql(home, changed) == [{"ticker": "ACME", "item": "1A", "kind": "added"}]
    assert sql(home, changed, as_of="2025-02-19") == []
    [alike] = sql(home, "SELECT cosine, jaccard FROM gold.section_similarity")
    assert 0 < alike["jaccard"] < alike["cosine"] < 1
    assert sql(home, "SELECT after FROM gold.findings WHERE detector = 'drift'") == [{"after": " ".join(RISK)}]
