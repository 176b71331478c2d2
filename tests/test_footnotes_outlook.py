"""Runway guidance and going-concern doubt, in the ways that filers word them."""

from datetime import date
from types import SimpleNamespace

import pytest

from assay.signals.findings.footnotes.doubt import stance_of
from assay.signals.findings.footnotes.guidance import guidance_in
from assay.signals.findings.footnotes.outlook import doubts, runways

PUBLISHED = date(2025, 3, 10)
LASTS = "We expect that our cash will be sufficient to fund our operations"
DOUBT = "substantial doubt about our ability to continue as a going concern"


def ranges(sentence, year_end_month=12):
    found = guidance_in(sentence, PUBLISHED, year_end_month)
    return [f"{horizon.basis} {horizon.earliest} {horizon.latest}" for _, horizon in found]


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("into 2027", "date 2027-01-01 2027-12-31"),
        ("through 2026", "date 2026-10-01 2026-12-31"),
        ("into the second half of 2026", "date 2026-07-01 2026-12-31"),
        ("through the second half of 2026", "date 2026-10-01 2026-12-31"),
        ("into mid-2026", "date 2026-05-01 2026-08-31"),
        ("into early 2028", "date 2028-01-01 2028-04-30"),
        ("into Q3 2026", "date 2026-07-01 2026-09-30"),
        ("into 1H27", "date 2027-01-01 2027-06-30"),
        ("until late in the first quarter of 2026", "date 2026-01-01 2026-03-31"),
        ("at least through the end of 2026", "date 2026-10-01 None"),
        ("through at least June 2026", "date 2026-06-01 None"),
        ("through March 31, 2026", "date 2026-03-31 2026-03-31"),
        ("into the second quarter of next year", "date 2026-04-01 2026-06-30"),
        ("for at least 24 months", "months 2027-03-10 None"),
        ("for at least 18 months from December 31, 2024", "months 2026-06-30 None"),
        ("for the next six to nine months", "months 2025-09-10 2025-12-10"),
        ("for at least twelve months from the issuance of these statements", "floor 2026-03-10 None"),
        ("for at least one year", "floor 2026-03-10 None"),
        ("through cash flow breakeven", "breakeven None None"),
    ],
)
def test_guidance_keeps_its_precision(words, expected):
    assert ranges(f"{LASTS} {words}.") == [expected]


def test_a_fiscal_year_needs_its_last_month():
    sentence = f"{LASTS} into the first quarter of fiscal 2027."
    assert ranges(sentence, 6) == ["date 2026-07-01 2026-09-30"]
    assert ranges(sentence, None) == []


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Cash of $90 million extends runway into 2027", ["date 2027-01-01 2027-12-31"]),
        ("Our cash will not be sufficient to fund operations beyond June 2025.", ["date 2025-06-01 2025-06-30"]),
        ("Our cash is not sufficient to fund operations for the next 12 months.", ["shortfall 2025-03-10 2026-03-10"]),
        ("Our cash will not be sufficient to fund operations through 2026.", ["shortfall 2025-03-10 2026-12-31"]),
        ("Our cash may not be sufficient to fund operations for the next 12 months.", []),
        ("If we raise more, our cash will fund our operations into 2028.", []),
        ("We previously said that cash would fund our operations into 2026.", []),
        (f"{LASTS} into 2024.", []),
        (f"{LASTS} and the loan, which is interest-only through 2028.", []),
        ("Cash paid for finance and operating leases over the next five years is below.", []),
    ],
)
def test_only_a_present_expectation_is_guidance(sentence, expected):
    assert ranges(sentence) == expected


@pytest.mark.parametrize(
    ("sentence", "stance"),
    [
        (f"These conditions raise {DOUBT}.", "raised"),
        (f"We may not find a lender, which raises {DOUBT}.", "raised"),
        (f"We do not have sufficient cash, and there is {DOUBT}.", "raised"),
        (f"We have not earned any revenue, raising {DOUBT}.", "raised"),
        (f"There is {DOUBT}, which could deter investors.", "raised"),
        (f"Our losses since 2019 raise {DOUBT}.", "raised"),
        (f"We evaluated whether there is {DOUBT}, and concluded that substantial doubt exists.", "raised"),
        (f"Our plans do not alleviate the {DOUBT}.", "raised"),
        ("A material uncertainty exists that may cast significant doubt on the Group’s ability to continue.", "raised"),
        (f"The offering has alleviated the {DOUBT}.", "alleviated"),
        (f"These plans, taken together, alleviate the {DOUBT}.", "alleviated"),
        (f"There is no longer {DOUBT}.", "alleviated"),
        (f"There is no {DOUBT}.", "denied"),
        (f"These conditions do not raise {DOUBT}.", "denied"),
        (f"We did not identify any conditions or events that raise {DOUBT}.", "denied"),
        (f"Our plans to alleviate the {DOUBT} include an offering.", None),
        (f"A sale of assets could alleviate the {DOUBT}.", None),
        (f"We evaluate whether there are conditions that raise {DOUBT}.", None),
        (f"If we cannot borrow, there will be {DOUBT}.", None),
        (f"A default could raise {DOUBT}.", None),
        (f"In the future there may be {DOUBT}.", None),
        (f"As of December 31, 2019, we concluded that there was {DOUBT}.", None),
        (f"Events that Raise {DOUBT.title()}", None),
        ("The Company’s licensee disclosed that there is substantial doubt about its ability to continue.", None),
    ],
)
def test_doubt_is_only_what_the_company_concludes_of_itself_now(sentence, stance):
    assert stance_of(sentence, 2024) == stance


def outlook(month, words=None, stance=None, report_id="r"):
    day = date(2025, month, 10)
    unknown = "basis counts_on gap_months runs_out_on ttm_runs_out_on annual_burn cash_runway_years"
    said = next(guidance_in(f"{LASTS} {words}.", day))[1]._asdict() if words else {}
    cited = dict.fromkeys(["locator", "quote", "stance_locator", "stance_quote", "company_key", "claim_class"], "x")
    dated = {"doc_id": month, "valid_from": day, "balance_sheet_date": month, "report_id": report_id}
    return SimpleNamespace(**dict.fromkeys(unknown.split()) | said, **cited, **dated, stance=stance)


@pytest.mark.parametrize(
    ("later", "is_lifted"),
    [
        (outlook(8, stance="alleviated"), True),
        (outlook(8, "into 2028"), True),
        (outlook(8, "into the first quarter of 2026"), False),
        (outlook(8, "into 2028", report_id=None), False),
        (outlook(8, "into 2028", stance="raised"), False),
        (outlook(8), False),
    ],
)
def test_silence_lifts_no_doubt(later, is_lifted):
    kinds = [finding["kind"] for finding in doubts([outlook(5, stance="raised"), later])]
    assert kinds == ["going_concern_doubt"] + ["going_concern_lifted"] * is_lifted


@pytest.mark.parametrize(
    ("before", "after", "start"),
    [
        ("into 2027", "into 2028", "Runway guidance is extended"),
        ("into 2027", "through 2026", "Runway guidance is shortened"),
        ("into 2027", "into the first half of 2027", "Runway guidance is narrowed"),
        ("into 2028", "for at least the next twelve months", "Runway guidance is replaced"),
        ("for at least 24 months", "for at least 24 months", "Management expects"),
    ],
)
def test_a_change_in_guidance_is_named(before, after, start):
    _, finding = runways([outlook(5, before), outlook(8, after)], {})
    assert finding["summary"].startswith(start)
