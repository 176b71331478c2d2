"""The demo's drugs in trials: six on one mechanism, a slipped study, an FDA date, a call and a fund's holdings."""

import json
from collections.abc import Iterator
from datetime import date

from assay.demo.universe import Company, DemoFile
from assay.model.locator import SYNTHETIC_MARK
from assay.model.metadata import Metadata

_COMPLETIONS = ["2026-02", "2026-03-20", "2026-09", "2027-01", "2026-02-27", "2027-06"]


def pipeline_files(companies: list[Company]) -> Iterator[DemoFile]:
    rivals = companies[10:40:5]
    for company, completion in zip(rivals, _COMPLETIONS, strict=True):
        yield _study(company, "2025-06-02", completion)
    yield _study(rivals[4], "2025-12-29", "2026-11")
    yield _fda_date(rivals[2])
    yield _call(rivals[0])
    holdings = "".join(f"{company.ticker},10000\n" for company in rivals[:3])
    yield DemoFile("holdings.csv", f"# {SYNTHETIC_MARK}\nticker,shares\n{holdings}", Metadata())


def _code(company: Company) -> str:
    return f"{company.ticker[:3]}-{100 + company.number}"


def _study(company: Company, posted: str, completion: str) -> DemoFile:
    # ClinicalTrials.gov has given out no number this high.
    nct_id, drug = f"NCT99{company.number:06}", _code(company)
    protocol = {
        "identificationModule": {"nctId": nct_id, "briefTitle": f"A Fictional Study of {drug} in Melanoma"},
        "statusModule": {
            "overallStatus": "RECRUITING",
            "primaryCompletionDateStruct": {"date": completion, "type": "ESTIMATED"},
            "lastUpdatePostDateStruct": {"date": posted},
        },
        "sponsorCollaboratorsModule": {"leadSponsor": {"name": company.name, "class": "INDUSTRY"}},
        "descriptionModule": {"briefSummary": f"{drug} is an anti-PD-1 monoclonal antibody."},
        "conditionsModule": {"conditions": ["Melanoma"]},
        "designModule": {"studyType": "INTERVENTIONAL", "phases": ["PHASE2"], "enrollmentInfo": {"count": 120}},
        "armsInterventionsModule": {
            "armGroups": [{"label": drug, "type": "EXPERIMENTAL"}],
            "interventions": [{"type": "BIOLOGICAL", "name": drug, "armGroupLabels": [drug]}],
        },
        "outcomesModule": {"primaryOutcomes": [{"measure": "Objective response rate", "timeFrame": "24 weeks"}]},
    }
    study = json.dumps({"note": SYNTHETIC_MARK, "protocolSection": protocol})
    return DemoFile(f"trials/{nct_id}_{posted}.json", study, Metadata())


def _fda_date(company: Company) -> DemoFile:
    filed = date(2025, 9, 15)
    text = f"""<!-- {SYNTHETIC_MARK} --><html><body><h1>FORM 8-K</h1><h2>Item 8.01. Other Events</h2>
<p>The FDA has accepted our application for {_code(company)}, and set a PDUFA target action date of March 13, 2026.</p>
</body></html>"""
    metadata = Metadata(cik=company.cik, form="8-K", published=filed, accession=company.accession(filed))
    return DemoFile(f"filings/{company.ticker}_8-K_{filed}.htm", text, metadata)


def _call(company: Company) -> DemoFile:
    turns = [
        ("Operator", "Welcome to the third quarter earnings call. I will now turn the call over to Dana Fiction."),
        ("Dana Fiction", f"Thank you. The study of {_code(company)} is enrolling well."),
        ("Question-and-Answer Session\n\nOperator", "Our first question comes from Robin Sample of Example Capital."),
        ("Robin Sample", f"What response rate have you seen so far with {_code(company)}?"),
        ("Dana Fiction", "We are not going to comment on the response rate at this time."),
        ("Operator", "This concludes the call. You may now disconnect."),
    ]
    heading = [
        f"{company.name} ({company.ticker}) Q3 2025 Earnings Call\n\n{SYNTHETIC_MARK}",
        "Company Participants\n\nDana Fiction - Chief Executive Officer",
        "Conference Call Participants\n\nRobin Sample - Example Capital",
    ]
    text = "\n\n".join([*heading, *(f"{speaker}\n\n{words}" for speaker, words in turns)])
    metadata = Metadata(cik=company.cik, form="call", period="2025Q3", published=company.quarters[-1].filed)
    return DemoFile(f"calls/{company.ticker}_2025Q3.txt", text, metadata)
