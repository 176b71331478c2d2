"""Dates in a company's words: which event each is for, and which replaces which."""

from datetime import date

import pandas as pd
import pytest

from assay.model.exposure import Exclusivity
from assay.model.identity import DrugName, Organisation
from assay.model.trials import Intervention, Trial
from assay.signals.catalysts.cues import told_in
from assay.signals.catalysts.statements import catalyst_statements
from assay.signals.catalysts.timeline import catalysts
from assay.signals.dates import periods
from assay.signals.findings import as_frame

SAID_ON = date(2026, 2, 10)


@pytest.mark.parametrize(
    ("words", "earliest", "latest", "precision"),
    [
        ("June 5, 2026", "2026-06-05", "2026-06-05", "day"),
        ("5 June 2026", "2026-06-05", "2026-06-05", "day"),
        ("Sept. 5, 2026", "2026-09-05", "2026-09-05", "day"),
        ("June 5th", "2026-06-05", "2026-06-05", "day"),
        ("6/5/2026", "2026-06-05", "2026-06-05", "day"),
        ("June 2026", "2026-06-01", "2026-06-30", "month"),
        ("2H 2026", "2026-07-01", "2026-12-31", "half"),
        ("1H27", "2027-01-01", "2027-06-30", "half"),
        ("Q3’26", "2026-07-01", "2026-09-30", "quarter"),
        ("second half of the year", "2026-07-01", "2026-12-31", "half"),
        ("first quarter of next year", "2027-01-01", "2027-03-31", "quarter"),
        ("third quarter", "2026-07-01", "2026-09-30", "quarter"),
        ("mid-2026", "2026-05-01", "2026-08-31", "range"),
        ("year-end 2026", "2026-10-01", "2026-12-31", "quarter"),
        ("end of the year", "2026-10-01", "2026-12-31", "quarter"),
        ("late 2026 or early 2027", "2026-09-01", "2027-04-30", "range"),
        ("Q4 2026/Q1 2027", "2026-10-01", "2027-03-31", "range"),
        ("2027", "2027-01-01", "2027-12-31", "year"),
    ],
)
def test_a_date_is_as_wide_as_its_words(words, earliest, latest, precision):
    text = f"It comes in {words}, we think."
    [found] = periods(text, SAID_ON)
    assert (str(found.earliest), str(found.latest), found.precision) == (earliest, latest, precision)
    assert text[found.start : found.end] == words


@pytest.mark.parametrize(
    "text",
    [
        "ABC-2026",
        "2026 patients",
        "it may work",
        "the first half of the trial",
        "the first quarter of fiscal 2027",
        "February 30, 2026",
        "$2026",
        "H1N1",
    ],
)
def test_these_are_no_dates(text):
    assert periods(text, SAID_ON) == []


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("The FDA set a PDUFA date of June 5, 2026.", "pdufa 2026-06-05"),
        ("The FDA set June 5, 2026 as the PDUFA goal date.", "pdufa 2026-06-05"),
        ("The FDA is expected to make a decision on approval by June 5, 2026.", "pdufa 2026-06-05"),
        ("We expect topline data in the Phase 3 trial in the first quarter of 2026.", "readout 2026-03-31"),
        ("We near our June 2026 PDUFA date.", "pdufa 2026-06-30"),
        ("The target action date for the FDA decision is June 5, 2026.", "pdufa 2026-06-05"),
        (
            "The PDUFA goal date for completion of the FDA's review of the NDA is set for June 5, 2026.",
            "pdufa 2026-06-05",
        ),
        (
            "Under the Prescription Drug User Fee Act, the FDA is to act by a goal date of May 1, 2026.",
            "pdufa 2026-05-01",
        ),
        ("The PDUFA date is June 5, 2026, with a launch in the third quarter of 2026.", "pdufa 2026-06-05"),
        ("If approved by its PDUFA date of June 5, 2026, it would be the first.", "pdufa 2026-06-05"),
        ("The FDA extended the PDUFA date from March 5, 2026 to June 5, 2026.", "pdufa 2026-06-05"),
        ("The FDA extended the PDUFA date of March 5, 2026 by three months to June 5, 2026.", "pdufa 2026-06-05"),
        ("The FDA extended the PDUFA date to June 5, 2026 from March 5, 2026.", "pdufa 2026-06-05"),
        ("The PDUFA date, originally March 5, 2026, is now June 5, 2026.", "pdufa 2026-06-05"),
        ("The PDUFA date of March 5, 2026 has been extended to June 5, 2026.", "pdufa 2026-06-05"),
        ("The FDA extended its review of the NDA by three months, to June 5, 2026.", "pdufa 2026-06-05"),
        ("The FDA does not plan an advisory committee, and set a PDUFA date of June 5, 2026.", "pdufa 2026-06-05"),
        (
            "The FDA is not planning to hold an advisory committee meeting and the PDUFA date is June 5, 2026.",
            "pdufa 2026-06-05",
        ),
        ("The FDA scheduled an advisory committee meeting for May 7, 2026.", "adcom 2026-05-07"),
        ("An FDA advisory committee will meet on May 7, 2026 to discuss the NDA.", "adcom 2026-05-07"),
        ("On May 7, 2026, the Oncologic Drugs Advisory Committee will review our BLA.", "adcom 2026-05-07"),
        (
            "The FDA’s advisory committee meets on May 7, 2026, before the June 5, 2026 PDUFA date.",
            "adcom 2026-05-07 pdufa 2026-06-05",
        ),
        ("We expect topline data in 2H 2026.", "readout 2026-12-31"),
        ("Topline results from the Phase 3 trial are expected by year-end 2026.", "readout 2026-12-31"),
        ("Phase 2 data expected mid-2026", "readout 2026-08-31"),
        ("In the third quarter of 2026, we expect to report topline data from the trial.", "readout 2026-09-30"),
        ("We plan to start a trial in Q2 2026, with topline data expected in 2027.", "readout 2027-12-31"),
        ("We expect topline data in Q2 2026 and an NDA in Q4 2026.", "readout 2026-06-30"),
        ("We expect topline data from the trial in Q2 2026, which could support an NDA.", "readout 2026-06-30"),
        ("We now expect topline data in Q1 2027, versus prior guidance of Q3 2026.", "readout 2027-03-31"),
        ("The PDUFA date was January 5, 2026.", ""),
        ("The PDUFA date was January 5.", ""),
        ("The FDA approved it ahead of its PDUFA date of June 5, 2026.", ""),
        ("If the NDA is accepted, we expect a PDUFA date in the fourth quarter of 2026.", ""),
        ("The FDA could extend the PDUFA date to September 5, 2026.", ""),
        ("Under PDUFA, the FDA's goal date is ten months from filing, through September 30, 2027.", ""),
        ("PDUFA was reauthorized, with goal dates until September 30, 2027.", ""),
        ("A competitor has a PDUFA date of June 5, 2026.", ""),
        ("The CDC's Advisory Committee on Immunization Practices meets on June 5, 2026, after the FDA.", ""),
        ("The FDA does not plan to hold an advisory committee meeting in 2026.", ""),
        ("Based on the Phase 2 data, we plan to initiate a Phase 3 trial in 2027.", ""),
        ("We expect the trial's results to support a submission in 2027.", ""),
        ("We expect our cash to last through topline data and into 2028.", ""),
        ("We expect top-line growth in 2027.", ""),
        ("We will report financial results and a clinical update on May 5, 2026.", ""),
        ("We do not expect topline data in 2026.", ""),
        ("We reported topline data in 2026 and plan more trials.", ""),
        ("We expect preclinical data from the study in 2027.", ""),
    ],
)
def test_a_date_belongs_to_its_event(text, told):
    found = [each for each in told_in(text, "", SAID_ON, is_news=True) if each.says != "over"]
    assert " ".join(f"{each.event} {each.period.latest}" for each in found) == told


def timeline(*filings):
    """Of one release on the first of each month."""
    texts = pd.DataFrame({"doc_id": [f"d{n}" for n in range(len(filings))], "text": filings}).assign(
        valid_from=pd.date_range("2026-01-01", periods=len(filings), freq="MS"),
        company_key="aaa",
        form="8-K",
        genre="other",
        claim_class="verified",
        date_basis="stated",
    )
    statements = catalyst_statements(texts, texts.assign(page_no=1, printed_page=None), texts)
    others = [as_frame(kind, []) for kind in (Trial, Intervention, Exclusivity, Organisation, DrugName)]
    return catalysts(statements[::-1], *others)


GOAL = (
    "The FDA accepted our NDA for zelvatinib for the treatment of kidney cancer. It set a PDUFA date of June 5, 2026."
)
EXTENDED = "The FDA extended the PDUFA date to September 5, 2026."
GUIDED = "We expect topline data from the Phase 3 trial of zelvatinib in kidney cancer in the second quarter of 2026."


@pytest.mark.parametrize(
    ("filings", "standing", "events"),
    [
        ([GOAL, GOAL], ["2026-06-05"], 1),
        ([GOAL, "The PDUFA date for ZV-101 is June 5, 2026."], ["2026-06-05"], 1),
        ([GOAL, "The PDUFA date for ZV-101 was extended from June 5, 2026 to July 1, 2026."], ["2026-07-01"], 1),
        ([GOAL, EXTENDED], ["2026-09-05"], 1),
        ([f"{GOAL} {EXTENDED}"], ["2026-09-05"], 1),
        ([GOAL, EXTENDED, f"{GOAL} {EXTENDED}", GOAL], ["2026-09-05"], 1),
        ([GOAL, "The PDUFA date for zelvatinib is September 5, 2026."], ["2026-09-05"], 1),
        ([GOAL, "We near the June 2026 PDUFA date for zelvatinib."], ["2026-06-05"], 1),
        ([GOAL, "The PDUFA date for ormafenib is August 1, 2026."], ["2026-06-05", "2026-08-01"], 2),
        ([GOAL, "The PDUFA date for zelvatinib in psoriasis is August 1, 2026."], ["2026-06-05", "2026-08-01"], 2),
        ([GOAL, "Today the FDA approved zelvatinib for the treatment of kidney cancer."], [], 1),
        ([GOAL, "On January 20, 2026, we received a complete response letter for zelvatinib."], [], 1),
        ([GOAL, "In June 2025, the FDA approved zelvatinib."], ["2026-06-05"], 1),
        ([GOAL, "Today the FDA approved zelvatinib for the treatment of psoriasis."], ["2026-06-05"], 1),
        ([GUIDED, "Topline results for zelvatinib are expected in 1H 2027."], ["2027-06-30"], 1),
        ([GUIDED, "We expect Phase 1 data for zelvatinib in 2027."], ["2026-06-30", "2027-12-31"], 2),
        ([GUIDED, "We expect data from a cohort of the zelvatinib trial in 2027."], ["2026-06-30", "2027-12-31"], 2),
        ([GUIDED, "Today we announced positive topline results for zelvatinib."], [], 1),
        (["Nothing lies ahead."], [], 0),
    ],
)
def test_a_later_word_on_an_event_replaces_the_earlier(filings, standing, events):
    found = timeline(*filings)
    assert sorted(map(str, found[found.valid_to.isna()].latest_date)) == standing
    assert found.catalyst_id.nunique() == events


def test_an_id_outlasts_a_slip():
    assert set(timeline(GOAL, EXTENDED).catalyst_id) == set(timeline(GOAL).catalyst_id)


def test_a_combination_loses_its_exclusivity_once():
    book = {
        "brand": "Duo",
        "company_key": None,
        "loe_date": date(2030, 1, 1),
        "loe_basis": "a patent",
        "locator": "b#r1",
        "discontinued": False,
        "patent_expiry": date(2037, 1, 1),
        "first_copy_on": None,
    }
    off_the_market = book | {"drug_key": "c", "brand": "Gone", "discontinued": True}
    rows = pd.DataFrame([*(book | {"drug_key": key} for key in "ab"), off_the_market]).assign(
        claim_class="background", valid_from=SAID_ON, valid_to=None
    )
    empty = [as_frame(kind, []) for kind in (Trial, Intervention, Organisation, DrugName)]
    [loss] = catalysts(pd.DataFrame({"doc_id": []}), *empty[:2], rows, *empty[2:]).itertuples()
    assert (loss.event_type, loss.drug_keys, loss.latest_date) == ("loe", "a b", date(2030, 1, 1))
    assert loss.description.endswith("Other patents run to 2037-01-01")
