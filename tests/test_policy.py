"""Passages on the IRA, most-favoured-nation pricing and tariffs."""

import pandas as pd
import pytest
from fixtures import file, html, ingest_all, sql

from assay.model.exposure import ProductRevenue
from assay.signals.findings import as_frame
from assay.signals.findings.policy import DETECTOR, policy_passages, policy_sentences

M = 10**6
SCENE = "We sell medicines to patients, and our products are paid for by Medicare under the law."
QUARTERS = ["company_key", "measure", "unit", "period_end", "value", "valid_from"]


def passages(*documents, turns=()):
    """Each document is its genre, its day and its pages."""
    held = pd.DataFrame(
        [(f"d{n}", "acme", genre, pd.Timestamp(day), "verified") for n, (genre, day, *_) in enumerate(documents)],
        columns=["doc_id", "company_key", "genre", "valid_from", "claim_class"],
    )
    pages = pd.DataFrame(
        [
            (f"d{n}", p, None, text)
            for n, (_, _, *texts) in enumerate(documents)
            for p, text in enumerate([*texts, SCENE], 1)
        ],
        columns=["doc_id", "page_no", "printed_page", "text"],
    )
    spoken = pd.DataFrame(turns, columns=["doc_id", "page_no", "speaker", "role", "part"])
    return dated(policy_passages(dated(policy_sentences(held, pages, spoken)), held))


def dated(frame):
    return frame.astype({"valid_from": "datetime64[us]"})


def read(text):
    return passages(("annual", "2026-02-01", text))


def findings(found, quarters=()):
    return DETECTOR(found, dated(pd.DataFrame(quarters, columns=QUARTERS)), as_frame(ProductRevenue, []))


@pytest.mark.parametrize(
    ("text", "amount", "value"),
    [
        ("We grew despite a $2 billion negative impact from the Part D redesign.", "$2 billion", 2000 * M),
        ("Our guidance includes about $200 million of tariff costs.", "about $200 million", 200 * M),
        ("We expect tariffs of up to $45 million this year.", "up to $45 million", 45 * M),
        ("The net impact of tariffs is now expected to be roughly $60 million.", "roughly $60 million", 60 * M),
        ("We see a tariff headwind of $50 million to $70 million in the year.", "$50 million to $70 million", 70 * M),
        ("We anticipate a $15-$20 million headwind from tariffs next year.", "$15-$20 million", 20 * M),
        ("The Medicare Part D redesign reduced our net product sales by $310 million.", "$310 million", 310 * M),
        ("Sales rose 9%, including a 4% headwind from the Part D redesign.", "4%", 0.04),
        ("Gross margin reflects a 120 basis point headwind from tariffs.", "120 basis point", 120),
        ("Tariffs are expected to have an impact of $0.15 per share in 2026.", "$0.15", 0.15),
        ("About 30% of our revenue is subject to tariffs at present.", "About 30%", 0.3),
        ("The Part D redesign under the IRA will lower revenue by about $1.1 billion.", "about $1.1 billion", 1100 * M),
        ("We accrued $12.5 million for Medicare inflation rebates in the year.", "$12.5 million", 12.5 * M),
        ("Our outlook assumes an unfavorable impact of $900 million from MFN pricing.", "$900 million", 900 * M),
        ("We paid $8.2 million in tariffs on components from China.", "$8.2 million", 8_200_000),
        ("The 25% tariff on imports will cost us approximately $30 million.", "approximately $30 million", 30 * M),
        ("Tariffs took effect on our imports in April. This will be a $40 million headwind.", "$40 million", 40 * M),
        ("We cut our estimate of the tariff impact from $400 million to $200 million.", "$200 million", 200 * M),
        ("Tariff-related costs were $3.1 million and $7.4 million for the two periods.", "$3.1 million", 3.1 * M),
        ("We estimate that the IRA will negatively impact 2026 sales by $250 million.", "$250 million", 250 * M),
    ],
)
def test_the_companys_own_amount_is_its_exposure(text, amount, value):
    [found] = read(text).query("nature == 'quantified'").itertuples()
    assert (found.amount, found.value) == (amount, value)


@pytest.mark.parametrize(
    ("text", "statement"),
    [
        ("The IRA creates a $2,000 out-of-pocket cap for Medicare beneficiaries.", "general"),
        ("Under the IRA, manufacturers owe a discount of 20% in the catastrophic phase.", "general"),
        ("The IRA exempts drugs with Medicare spending of less than $200 million.", "general"),
        ("The IRA imposes penalties of $1 million per day on drug manufacturers.", "general"),
        ("The President announced tariffs of 100% on branded drugs.", "general"),
        ("The United States imposed tariffs on $300 billion of Chinese goods.", "general"),
        ("CMS estimates $6 billion in savings from Medicare price negotiation.", "general"),
        ("We will invest $5 billion in new plants because of tariffs.", "general"),
        ("Zorvexa sales fell 48%, driven by biosimilars and the Part D redesign.", "effect"),
        ("Cost of sales rose $90 million due to higher volumes and tariffs.", "effect"),
        ("Sales bore a $70 million headwind from currency and tariffs.", "effect"),
        ("Revenue was $800 million despite the impact of tariffs.", "effect"),
        ("Our sales could decline due to tariffs on our suppliers.", "general"),
        ("In January, CMS selected Zorvexa for Medicare price negotiation.", "selected"),
        ("ZORVEXA was selected for the Medicare Drug Price Negotiation Program.", "selected"),
        ("We expect Zorvexa to be selected for negotiation under the IRA in 2027.", "selected"),
        ("Zorvexa may be selected for Medicare price negotiation.", "general"),
        ("The IRA allows price negotiation for products, including Zorvexa, after nine years.", "general"),
        ("Zorvexa is eligible to be selected for Medicare price negotiation.", "general"),
        ("Zorvexa was not selected for Medicare price negotiation.", "general"),
        ("In August 2023, CMS selected ten Part D drugs for negotiation under the IRA.", "general"),
        ("We signed an agreement with the U.S. government to lower drug prices.", "agreement"),
        ("Several manufacturers have signed MFN agreements with the administration.", "general"),
        ("We have not entered into an MFN agreement with the administration.", "general"),
        ("We are in talks toward our own MFN agreement.", "general"),
        ("We filed a lawsuit challenging the IRA as to drug prices.", "lawsuit"),
        ("A society filed a complaint against us to collect a tariff on blank discs.", "general"),
        ("The United States cut these tariffs to 7.5% effective in February.", "general"),
        ("Several companies filed suit against the IRA as to drug prices.", "general"),
        ("We do not expect tariffs to have a material impact on our results.", "unaffected"),
        ("We cannot assure you that tariffs will not have a material impact.", "general"),
        ("We do not yet know how tariffs will develop or whether they will have a material impact.", "general"),
    ],
)
def test_other_numbers_and_suppositions_are_no_exposure(text, statement):
    assert list(read(text).statement) == [statement]


@pytest.mark.parametrize(
    "text",
    [
        "The IRA imposes a 1% excise tax on our repurchases of shares.",
        "The Inflation Reduction Act includes a 15% corporate minimum tax.",
        "Shares held in an IRA or other retirement account may be tendered.",
        "The license has a most favored nation clause in favor of our partner.",
        "The notes give investors most-favored-nation rights in later financings.",
        "Hospitals in England are paid under the national tariff for each stay.",
        "We signed an agreement with the U.S. government to supply doses at a fixed price.",
        "How large is the impact of tariffs on your margins?",
    ],
)
def test_a_namesake_is_no_policy(text):
    assert read(text).empty


def test_an_analysts_words_are_not_the_companys():
    call = (
        "call",
        "2026-02-01",
        "I model a $90 million impact from tariffs.",
        "We see a $20 million impact from tariffs.",
    )
    turns = [("d0", 1, "Ann Lee", "analyst", "questions"), ("d0", 2, "Bo Ray", "executive", "questions")]
    assert passages(call, turns=turns)[["speaker", "value"]].to_numpy().tolist() == [["Bo Ray", 20 * M]]
    assert passages(call).empty


def test_only_what_an_earlier_document_would_have_said_is_new():
    risk, chosen = "The IRA may lower the prices of our drugs in {}.", "CMS selected {} for Medicare price negotiation."
    found = passages(
        ("annual", "2025-02-01", risk.format(2026), chosen.format("Zorvexa")),
        (
            "annual",
            "2026-02-01",
            risk.format(2027),
            chosen.format("Zorvexa"),
            chosen.format("Quilmab"),
            "Tariffs may raise what we pay.",
        ),
    )
    assert list(found.novelty) == ["unknown", "unknown", "repeated", "repeated", "new", "new topic"]
    assert sorted(findings(found).locator) == ["d0#p2", "d1#p3", "d1#p4"]


def test_silence_in_a_quarterly_report_makes_nothing_new():
    found = passages(
        ("quarterly", "2025-11-01", "Nothing."), ("annual", "2026-02-01", "Tariffs may raise what we pay.")
    )
    assert (list(found.novelty), len(findings(found))) == (["unknown"], 0)


def test_an_amount_is_told_once_and_a_changed_one_cites_the_last():
    said = "We expect an impact of ${} million from tariffs this year."
    found = passages(
        *(("release", f"2025-{month}-01", said.format(n)) for month, n in [("04", 40), ("07", 40), ("10", 20)])
    )
    told = findings(found)
    assert list(told.value) == [40 * M, 20 * M]
    assert told.before_quote[1] == said.format(40)


def test_an_amount_ranks_by_the_revenue_known_on_its_day():
    found = read("We expect an impact of $40 million from tariffs.")
    small, large, later = (
        findings(found, [("acme", "revenue", "USD", "2025-09-30", revenue * M, day)]).materiality[0]
        for revenue, day in [(100, "2025-11-01"), (10_000, "2025-11-01"), (100, "2026-03-01")]
    )
    assert small > later == findings(found).materiality[0] > large


def test_the_gold_view_has_a_passage_from_its_publication_and_none_from_a_contract(new_home):
    page = html("<p>We expect an impact of $40 million from tariffs.</p>")
    ingest_all(
        home := new_home(),
        file(page, ticker="ACME", form="EX-99.1", published="2025-11-05"),
        file(page.replace("40", "50"), ticker="ACME", form="EX-10.1", published="2025-11-05"),
    )
    assert sql(home, "SELECT ticker, topic, value FROM gold.policy_passages") == [
        {"ticker": "ACME", "topic": "tariffs", "value": 40 * M}
    ]
    assert sql(home, "FROM gold.policy_passages", as_of="2025-11-04") == []
    assert sql(home, "SELECT kind FROM gold.findings WHERE detector = 'policy'") == [{"kind": "policy_exposure"}]
