"""Fictional studies, as ClinicalTrials.gov's API v2 gives them."""

import json

from fixtures import name_of

NCT = "NCT09000001"


def study(
    posted="2025-01-10", completes="2027-03", status="RECRUITING", enrolled=300, nct_id=NCT, ticker="AAA", **more
):
    return {
        "protocolSection": {
            "identificationModule": {
                "nctId": nct_id,
                "briefTitle": "Zelvatinib in Kidney Cancer",
                "acronym": "ZENITH",
                "organization": {"fullName": name_of(ticker)},
            },
            "statusModule": {
                "overallStatus": status,
                "studyFirstSubmitDate": "2024-01-02",
                "primaryCompletionDateStruct": {"date": completes, "type": "ESTIMATED"},
                "lastUpdatePostDateStruct": {"date": posted},
                **more,
            },
            "sponsorCollaboratorsModule": {"leadSponsor": {"name": name_of(ticker), "class": "INDUSTRY"}},
            "descriptionModule": {"briefSummary": "Zelvatinib is a VEGFR inhibitor."},
            "conditionsModule": {"conditions": ["Kidney Cancer"]},
            "designModule": {
                "studyType": "INTERVENTIONAL",
                "phases": ["PHASE3"],
                "enrollmentInfo": {"count": enrolled, "type": "ESTIMATED"},
            },
            "armsInterventionsModule": {
                "armGroups": [{"label": "Old", "type": "ACTIVE_COMPARATOR"}, {"label": "New", "type": "EXPERIMENTAL"}],
                "interventions": [
                    {"type": "DRUG", "name": "Ormafenib", "armGroupLabels": ["Old"]},
                    {"type": "DRUG", "name": "Zelvatinib", "armGroupLabels": ["New"]},
                ],
            },
            "outcomesModule": {"primaryOutcomes": [{"measure": "Overall survival", "timeFrame": "3 years"}]},
            "eligibilityModule": {"eligibilityCriteria": "Inclusion:\n\n* ECOG \\<2"},
        }
    }


def some_fields(posted=None, **status):
    dated = {"lastUpdatePostDateStruct": {"date": posted}} if posted else {}
    return {"protocolSection": {"identificationModule": {"nctId": NCT}, "statusModule": status | dated}}


def page(*studies):
    return json.dumps({"studies": studies})
