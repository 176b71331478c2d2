"""Which documents describe a deal, which of their terms are final, and the findings and views."""

# ruff: noqa: E501 (a clause is easier to read on one line)
from datetime import date

import pandas as pd
import pytest
from deal_documents import (
    BUYER,
    CASH,
    COMPANY,
    OFFER,
    PARTIES,
    PAYS,
    PLUS,
    SIGNED,
    TARGET,
    agreement,
    extracted,
    picked,
    recommendation,
    report,
    terms,
)
from fixtures import file, html, ingest_all, sql, submission

from assay.signals.findings.deals import DETECTOR


@pytest.mark.parametrize(
    ("document", "structure", "status"),
    [
        (agreement("“Acquisition Proposal” means any tender offer or exchange offer by another."), "merger", None),
        (agreement("Merger Sub shall commence a tender offer (as it may be amended, the “Offer”)."), "tender", None),
        (report(SIGNED, "Merger Sub will first commence a tender offer."), "tender", None),
        (report(SIGNED, "The Company will commence a tender offer for its notes."), "merger", None),
        (report(SIGNED, "On May 9, Parent completed its acquisition of the Company."), "merger", "completed"),
        (report(SIGNED, "On June 9, the Company terminated the Merger Agreement."), "merger", "terminated"),
        (report(SIGNED, "A fee is due if Parent has terminated the Merger Agreement."), "merger", None),
    ],
)
def test_structure_and_status(document, structure, status):
    assert picked(terms(document), "structure", "status") == (structure, status)


@pytest.mark.parametrize(
    ("background", "reasons"),
    [
        ("Background of the Offer", "Reasons for the Recommendation"),
        ("Background and Reasons for the Recommendation", "Reasons"),
        ("Background of the Offer and the Merger; Reasons for the Recommendation", "Reasons for the Recommendation"),
    ],
)
def test_the_background_is_passed_over(background, reasons):
    document = recommendation(
        "See “Item 4—Background of the Offer” below.",
        OFFER,
        background,
        "On May 1, Parent asked that the Company pay Parent a termination fee of $35 million and one CVR of up to $3.00.",
        reasons,
        "The Company must pay Parent a termination fee of $20 million. The advisor's range was $9.10 to $15.75 per share.",
    )
    assert picked(terms(document), "cash_per_share", "has_cvr", "termination_fee") == (12.5, False, 20e6)


@pytest.mark.parametrize(
    "amendment",
    [
        "The parties have increased the Offer Price from $12.50 per Share to $14.00 per Share.",
        "The parties have increased the Offer Price to $14.00 per Share, in cash, from $12.50 per Share.",
    ],
)
def test_an_amended_price_is_the_new_one(amendment):
    assert terms(recommendation(OFFER, amendment))["cash_per_share"] == 14


LICENCE = f"On May 4, 2025, {TARGET} (the “Company”) entered into a License Agreement with {BUYER} (“Harbor”)."


@pytest.mark.parametrize(
    ("sentences", "upfront", "milestones"),
    [
        ("The Company will receive an upfront payment of $50 million and up to $1.2 billion in development and sales milestones.", 50, 1200),
        ("Harbor will pay the Company $50.0 million upfront, and milestone payments of up to $300 million. The market may reach $9 billion.", 50, 300),
        ("The Company granted Harbor a license. It is eligible for up to $100 million in regulatory milestones and up to $200 million in sales milestones.", None, 300),
        ("The Company will receive a $50 million upfront payment and up to $90 million in milestones per target.", 50, None),
        ("The Company will receive up to $900 million in upfront and milestone payments.", None, None),
        ("The Company will receive $50 million in cash upfront and a $25 million equity investment, and is eligible for milestones.", 50, None),
        ("Harbor will pay the Company an upfront fee of $50 million and up to an additional $400 million upon the achievement of milestones, including $30 million for the first milestone.", 50, 400),
    ],
)  # fmt: skip
def test_licences(sentences, upfront, milestones):
    found = terms(report(LICENCE, sentences))
    assert picked(found, "structure", "target", "acquirer", "has_cvr") == ("licence", TARGET, BUYER, None)
    assert picked(found, "upfront", "milestones") == (upfront and upfront * 1e6, milestones and milestones * 1e6)


def test_a_sale_of_assets():
    signed = LICENCE.replace("a License", "an Asset Purchase")
    found = terms(report(signed, "Harbor will acquire the rights to QL-1 for $80 million at closing."))
    assert picked(found, "structure", "target", "acquirer", "upfront") == ("assets", TARGET, BUYER, 80e6)


@pytest.mark.parametrize(
    "document",
    [
        "",
        f"FORM 10-K\n{SIGNED} {CASH}",
        f"PROSPECTUS\n{SIGNED} {CASH}",
        f"CREDIT AGREEMENT\nThis Agreement is among {PARTIES}. {SIGNED}",
        f"TENDER AND SUPPORT AGREEMENT\n{SIGNED} {CASH}",
        f"STOCK PURCHASE AGREEMENT\nThis Agreement is between {COMPANY} and {BUYER} (“Purchaser”).",
        f"Quill Announces First Quarter 2025 Financial Results\n{SIGNED} {CASH}",
        report(SIGNED, CASH, item="Item 2.02 Results of Operations."),
        report(f"{COMPANY} entered into a Credit Agreement with Elm Bank, N.A. to fund a deal.", SIGNED),
    ],
)
def test_a_document_with_no_deal_of_its_own(document):
    assert terms(document) == {}


def test_an_exhibit_of_another_deal_adds_nothing():
    other = agreement(CASH, parties=PARTIES.replace(TARGET, "Other Labs, Inc."))
    assert "cash_per_share" not in terms(report(SIGNED), other)


def test_findings_name_the_parties_and_are_not_repeated():
    later = [
        extracted(recommendation(OFFER, sentence), doc_id=doc_id, day=date(2025, 6, 1))
        for doc_id, sentence in (("b", "It is extended."), ("c", "The price was increased from $12.50 to $14.00."))
    ]
    aliases = pd.DataFrame(columns=["alias", "company_key"])
    found = DETECTOR(pd.concat([*later, extracted(recommendation(OFFER))]), aliases)
    assert list(zip(found.doc_id, found.summary, strict=True)) == [
        (doc_id, f"Harbor Pharma offers to acquire Quill Therapeutics by tender offer for ${price} a share in cash.")
        for doc_id, price in (("a", "12.50"), ("c", "14.00"))
    ]


def test_a_submission_is_one_deal_from_the_day_of_its_filing(home):
    def pages(text):
        return html("".join(f"<p>{line}</p>" for line in text.split("\n")))

    exhibit = agreement(f"{PLUS} to receive up to $4.00.", f"{PAYS} a termination fee of $20 million.")
    parts = ("8-K", pages(report(SIGNED))), ("EX-2.1", pages(exhibit))
    bare = agreement(CASH, parties=PARTIES.replace(TARGET, "Other Labs, Inc."))
    ingest_all(home, file(submission("8-K", 77, "2025-05-04", "2025-05-05", *parts, company=TARGET)), file(pages(bare)))
    deals = "SELECT form, target, cash_per_share, termination_fee FROM gold.deals JOIN gold.documents USING (doc_id)"
    assert [tuple(row.values()) for row in sql(home, f"{deals} ORDER BY target")] == [
        (None, "Other Labs, Inc.", 12.5, None),
        ("8-K", TARGET, 12.5, 20e6),
    ]
    assert sql(home, deals, as_of=date(2025, 5, 4)) == []
    findings = "SELECT kind, value FROM gold.findings WHERE detector = 'deals' AND company IS NOT NULL ORDER BY kind"
    assert [tuple(row.values()) for row in sql(home, findings)] == [
        ("cvr", 4),
        ("deal", 12.5),
        ("termination_fee", 20e6),
    ]
