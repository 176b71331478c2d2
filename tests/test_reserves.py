"""Gross-to-net numbers are read with their period, scale and sign, or not at all."""

import pandas as pd
import pytest

from assay.evidence import gate
from assay.model.locator import Passage
from assay.model.reserves import SALES
from assay.signals.findings.reserves.extraction import extract

M = 1e6
NO_TAGS = pd.DataFrame(columns=["locator", "unit", "notation"])


def extracted(*texts, end="2024-12-31", annual=True, doc_id="d", published="2025-03-01"):
    """The rows of a report with these pages. Each of them passes the gate."""
    dates = {"period_end": pd.Timestamp(end), "valid_from": pd.Timestamp(published)}
    about = {"company_key": "c", "annual": annual, "fiscal_period": None, "claim_class": "verified"}
    pages = [(doc_id, n, str(n), text) for n, text in enumerate(texts, 1)]
    frame = pd.DataFrame(pages, columns=["doc_id", "page_no", "printed_page", "text"])
    found = extract(pd.DataFrame([{"doc_id": doc_id, **dates, **about}]), frame, NO_TAGS)
    for row in found.itertuples():
        passage = Passage("p", None, texts[int(row.locator.rpartition("p")[2]) - 1])
        assert gate.fault(passage, row.position, row.printed, row.notation, row.scale, row.value) is None
        assert gate.quote_fault(passage, row.quote) is None
    return found


def read(*texts, account=None, **report):
    """Each deduction as "nature period millions"."""
    return [
        f"{row.nature} {f'{row.period_start}/' if row.period_start else ''}{row.period_end} {row.value / M:g}"
        for row in extracted(*texts, **report).itertuples()
        if row.nature not in SALES and account in (None, row.account)
    ]


YEAR, LAST_YEAR = "2024-01-01/2024-12-31", "2023-01-01/2023-12-31"
ROLLED = ["balance 2023-12-31 10", f"provision {YEAR} 50", f"payment {YEAR} 45", "balance 2024-12-31 15"]
ROLLFORWARDS = {
    "movements in rows": """| (in millions) | Rebates | Doubtful accounts | Total |
| Balance at January 1, 2024 | $10 | $1 | $11 |
| Provision | 50 | 2 | 52 |
| Credits and payments | (45) | (1) | (46) |
| Balance at December 31, 2024 | $15 | $2 | $17 |""",
    "a liability shown negative": """| (in millions) | Product returns |
| Balance at December 31, 2023 | $(10) |
| Provision for current sales | (50) |
| Returns processed | 45 |
| Balance at December 31, 2024 | $(15) |""",
    "the year over its rows": """| (in thousands) | Chargebacks |
| 2024 |  |
| Beginning balance | $10,000 |
| Amounts charged against product sales | 50,000 |
| Less: payments | 45,000 |
| Ending balance | $15,000 |""",
    "rows that are only dates": """| (in millions) | Rebates |
| December 31, 2023 | $10 |
| Provision related to sales made in: |  |
| Current year | 50 |
| Payments related to sales made in: |  |
| Prior years | (45) |
| December 31, 2024 | $15 |""",
    "the year in the column": """Changes in the accrual for customer discounts and rebates were as follows:
| ($ in millions) | 2024 |
| Balance January 1 | $10 |
| Current provision | 50 |
| Payments | (45) |
| Balance December 31 | $15 |""",
    "movements in columns": """| (in millions) | Opening balance | Additions | Deductions | Closing balance |
| Year ended December 31, 2024 |  |  |  |  |
| Allowance for sales returns | $10 | $50 | $45 | $15 |
| Inventory reserve | 3 | 1 | 1 | 3 |
| Total | $13 | $51 | $46 | $18 |""",
    "a footnote in its own cell": """| (in millions) | Opening balance | Accruals |  | Payments | Closing balance |
| 2024 |  |  |  |  |  |
| Accrued rebates | $10 | 50 | (2) | (45) | 15 |
| Doubtful accounts | 1 | 1 |  | (1) | 1 |
| Total | $11 | 51 |  | (46) | 16 |""",
    "a heading that a PDF took apart": """| (Dollars in Millions) |  |  | (2) |  |
Balance at
|  | Beginning of Period | Accruals | Payments/Credits |  |
End of Period
2024
| Accrued rebates | $10 | 50 | (45) | 15 |""",
    "years as rows": """| (in millions) | Beginning balance | Charged to revenue | Write-offs | Ending balance |
| Allowance for doubtful accounts: |  |  |  |  |
| 2024 | $1 | $2 | $(1) | $2 |
| Reserve for chargebacks: |  |  |  |  |
| 2024 | $10 | $50 | $(45) | $15 |""",
    "plain text": """                    SCHEDULE II (IN MILLIONS)
                              Balance at                               Balance
                               Beginning    Additions    Deductions     at End
                              ----------    ---------    ----------    -------
Year ended December 31, 2024
  Accrued rebates.........       $    10      $    50      $   (45)    $    15""",
}


@pytest.mark.parametrize("text", ROLLFORWARDS.values(), ids=ROLLFORWARDS)
def test_a_rollforward_is_read_in_any_layout(text):
    assert read(text) == ROLLED


def test_a_rollforward_that_does_not_add_up_is_left_out():
    assert read(ROLLFORWARDS["movements in rows"].replace("| 50 |", "| 60 |")) == []


def test_years_in_columns_and_a_release_apart_from_the_provision():
    text = """The following rolls forward our rebate and discount liabilities for the last two years:
| (in millions) | 2024 | 2023 |
| Rebate liabilities, beginning of year | $10 | $8 |
| Reduction of net sales | 53 | 30 |
| Adjustments for prior years | (3) | 2 |
| Cash payments | (45) | (30) |
| Rebate liabilities, end of year | $15 | $10 |"""
    found = read(text)
    assert {f"release {YEAR} 3", f"release {LAST_YEAR} -2", f"provision {YEAR} 53", "balance 2022-12-31 8"} < set(found)
    assert len(found) == 10


def test_stacked_quarters_have_their_own_periods_and_a_shared_balance_is_read_once():
    text = """| (in millions) | Rebates |
| Balance as of December 31, 2023 | $10 |
| Provision | 5 |
| Balance as of March 31, 2024 | 15 |
| Provision | 7 |
| Balance as of June 30, 2024 | $22 |"""
    found = read(text, end="2024-06-30", annual=False)
    assert found[1:4] == [
        "provision 2024-01-01/2024-03-31 5",
        "balance 2024-03-31 15",
        "provision 2024-04-01/2024-06-30 7",
    ]
    assert len(found) == 5


def test_a_quarterly_report_with_days_in_the_rows_and_years_in_the_columns():
    text = """The activity in our reserve for rebates was as follows (in millions):
|  | 2024 | 2023 |
| Balance at January 1 | $10 | $8 |
| Provision | 5 | 1 |
| Balance at June 30 | $15 | $9 |"""
    found = read(text, end="2024-06-30", annual=False)
    assert found[2:4] == ["provision 2024-01-01/2024-06-30 5", "provision 2023-01-01/2023-06-30 1"]


def test_headings_that_a_pdf_took_out_of_their_columns():
    text = """The activity in our sales allowances was as follows (in millions):
Year Ended December 31, 2024
Rebates and
Chargebacks
Product
Returns Total
| Beginning balance | $10 | $1 | $11 |
| Provision | 5 | 1 | 6 |
| Ending balance | $15 | $2 | $17 |"""
    assert list(extracted(text).account[:3]) == ["Rebates and Chargebacks", "Product Returns", "Total"]


def test_a_year_of_52_weeks_and_a_segment():
    text = """These tables show accrued rebates for the fiscal years ended December 29, 2024 and December 31, 2023.
Vaccines Segment
| (Dollars in Millions) | Balance at Beginning of Period | Accruals | Payments | Balance at End of Period |
| 2023 |  |  |  |  |
| Accrued rebates (1) | $10 | 50 | (45) | 15 |"""
    assert read(text, end="2024-12-29")[1] == "provision 2023-01-02/2023-12-31 50"
    assert set(extracted(text, end="2024-12-29").segment) == {"Vaccines"}


RECONCILIATION = """|  | Three Months Ended June 30, |  |  | Six Months Ended June 30, |  |  |
| (in millions) | 2024 | 2023 | % Change | 2024 | 2023 | % Change |
| Gross product sales | $100 | $80 | 25% | $190 | $150 | 27% |
| Rebates | (30) | (16) | 88% | (55) | (30) | 83% |
| Other | (5) | (4) | 25% | (9) | (8) | 13% |
| Net product sales | $65 | $60 | 8% | $126 | $112 | 13% |"""


def test_a_reconciliation_gives_provisions_for_each_column():
    assert read(RECONCILIATION, account="Other", end="2024-06-30", annual=False) == [
        "provision 2024-04-01/2024-06-30 5",
        "provision 2023-04-01/2023-06-30 4",
        "provision 2024-01-01/2024-06-30 9",
        "provision 2023-01-01/2023-06-30 8",
    ]


def test_a_number_printed_twice_has_two_rows_and_counts_once():
    found = extracted(RECONCILIATION, RECONCILIATION, end="2024-06-30", annual=False)
    assert found.groupby("locator").repeated.agg(set).to_dict() == {"d#p1": {False}, "d#p2": {True}}


def accrued(label, caption="Accrued expenses consist of the following (in millions):", head="December 31,"):
    return f"{caption}\n|  | {head} |  |\n|  | 2024 | 2023 |\n| Payroll | $7 | $6 |\n| {label} | 15 | 10 |"


@pytest.mark.parametrize(
    "label",
    [
        "Accrued rebates",
        "Gross-to-net accruals",
        "Product revenue reserves",
        "Sales discounts, rebates, and allowances",
        "Accrued sales deductions",
        "Reserve for product returns",
        "Revenue-related reserves for discounts and allowances",
        "Accrued variable consideration",
        "Government and other rebates",
        "Product sales allowances",
        "Product return accrual",
        "Accrued product revenue reserves (Note 3)",
    ],
)
def test_a_row_of_accrued_liabilities_is_a_balance(label):
    assert read(accrued(label)) == ["balance 2024-12-31 15", "balance 2023-12-31 10"]


@pytest.mark.parametrize(
    "text",
    [
        accrued("Allowance for doubtful accounts"),
        accrued("Allowance for doubtful accounts and cash discounts"),
        accrued("Unamortized debt discounts and fees"),
        accrued("Expected returns on plan assets"),
        accrued("Vendor rebates receivable"),
        accrued("Accrued rebates", "The components of our deferred tax assets were as follows (in millions):"),
        accrued("Accrued rebates", "Statements of Cash Flows (in millions)", "Year ended December 31,"),
        accrued("Accrued rebates").replace("| 2024 | 2023 |", "| 2024 |  |"),
    ],
)
def test_what_only_sounds_like_gross_to_net_is_left_out(text):
    assert read(text) == []


def test_a_table_without_a_scale_takes_the_reports_only_if_that_has_one():
    text, usual = (
        accrued("Accrued rebates", "Accrued expenses consist of the following at each date:"),
        "(in thousands)\n" * 5,
    )
    assert read(text, usual)[0] == "balance 2024-12-31 0.015"
    assert read(text, usual, "(in millions)\n" * 3) == []


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Sales in 2024 include a $12 million benefit from a reversal of prior-year rebates.", [f"release {YEAR} 12"]),
        (
            "Changes in estimates of rebates increased net product sales by $4.5 million and $2.0 million for the "
            "years ended December 31, 2024 and 2023, respectively.",
            [f"release {YEAR} 4.5", f"release {LAST_YEAR} 2"],
        ),
        (
            "In 2024, a change in estimate for product returns related to 2022 sales reduced revenue by $3 million.",
            [f"release {YEAR} -3"],
        ),
        (
            "In the fourth quarter of 2024, we released $6 million of our returns reserve.",
            ["release 2024-10-01/2024-12-31 6"],
        ),
        ("Accrued rebates were $1.2 billion as of December 31, 2024.", ["balance 2024-12-31 1200"]),
        ("These rebates reduced U.S. sales by $9 million in 2024.", [f"provision {YEAR} 9"]),
        (
            "Reserves for returns increased by $4 million to $7 million as of December 31, 2024.",
            ["balance 2024-12-31 7"],
        ),
        (
            "Chargeback reserves fell from $6 million at December 31, 2023 to $2 million at December 31, 2024.",
            ["balance 2023-12-31 6", "balance 2024-12-31 2"],
        ),
        (
            "In 2024, we recorded a $5 million reduction to net sales due to rebates related to prior period sales.",
            [f"release {YEAR} -5"],
        ),
        ("A 10% change in estimates of rebates would have increased sales by $5 million in 2024.", []),
        ("Sales increased by $40 million in 2024, due to demand and a reversal of rebates.", []),
        ("In 2024 we recorded a $5 million adjustment for changes in estimates of rebates.", []),
        ("We released $6 million of our returns reserve.", []),
        ("In 2024 we released $6 million of our tax valuation allowance, net of rebates.", []),
        ("Net sales, after provisions for rebates, were $90 million for the year ended December 31, 2024.", []),
        ("Receivables, less reserves for chargebacks, were $90 million as of December 31, 2024.", []),
    ],
)
def test_a_sentence_is_read_only_if_its_period_and_direction_are_plain(sentence, expected):
    assert read(sentence) == expected


@pytest.mark.parametrize(
    "text",
    [
        "",
        "rebates",
        "| rebates |  |\n|  | — |",
        "| Balance | 1 |\n| rebates | 5% |\n| Balance | 9% |",
        "rebates  " + "9" * 99,
    ],
)
def test_scraps_give_nothing(text):
    assert read(text) == []
