"""Fictional trials, and fictional reports of them."""

import json


def article(
    pmid, results, trial="NCT09000001", issued="2025 Jun 2", title="Zorvatinib in lung cancer", kind="", link=""
):
    bank = f"<DataBank><AccessionNumberList><AccessionNumber>{trial}</AccessionNumber></AccessionNumberList></DataBank>"
    return f"""<PubmedArticle><MedlineCitation><PMID>{pmid}</PMID><Article>
        <Journal><JournalIssue><PubDate><MedlineDate>{issued}</MedlineDate></PubDate></JournalIssue></Journal>
        <ArticleTitle>{title}.</ArticleTitle>
        <Abstract><AbstractText Label="RESULTS">{results}</AbstractText></Abstract>
        <DataBankList>{bank if trial else ""}</DataBankList>
        <PublicationTypeList><PublicationType>{kind or "Journal Article"}</PublicationType></PublicationTypeList>
        </Article><CommentsCorrectionsList>{link}</CommentsCorrectionsList></MedlineCitation></PubmedArticle>"""


def pubmed(*articles):
    return f'<?xml version="1.0"?><PubmedArticleSet>{"".join(articles)}</PubmedArticleSet>'


def study(number, title, arms, measure, acronym=None, allocation="RANDOMIZED", condition="NSCLC", posted=None):
    """`arms` gives each label its type and drugs, and `posted` each its rate."""
    drugs = dict.fromkeys(drug for _, *given in arms.values() for drug in given)
    protocol = {
        "identificationModule": {"nctId": f"NCT0900000{number}", "briefTitle": title, "acronym": acronym},
        "statusModule": {
            "overallStatus": "ACTIVE_NOT_RECRUITING",
            "lastUpdatePostDateStruct": {"date": "2025-01-06"},
            "primaryCompletionDateStruct": {"date": "2026-06", "type": "ESTIMATED"},
        },
        "sponsorCollaboratorsModule": {"leadSponsor": {"name": "Zorva Therapeutics"}},
        "conditionsModule": {"conditions": [condition]},
        "designModule": {"studyType": "INTERVENTIONAL", "phases": ["PHASE2"], "designInfo": {"allocation": allocation}},
        "armsInterventionsModule": {
            "armGroups": [{"label": label, "type": kind} for label, (kind, *_) in arms.items()],
            "interventions": [
                {"type": "DRUG", "name": drug, "armGroupLabels": [label for label in arms if drug in arms[label]]}
                for drug in drugs
            ],
        },
        "outcomesModule": {"primaryOutcomes": [{"measure": measure, "timeFrame": "Up to 3 years"}]},
        "eligibilityModule": {"minimumAge": "18 Years"},
    }
    outcome = {
        "type": "PRIMARY",
        "title": measure,
        "paramType": "NUMBER",
        "unitOfMeasure": "Percentage of participants",
        "groups": [{"id": label, "title": label} for label in posted or {}],
        "classes": [
            {"categories": [{"measurements": [{"groupId": k, "value": v} for k, v in (posted or {}).items()]}]}
        ],
    }
    results = {"resultsSection": {"outcomeMeasuresModule": {"outcomeMeasures": [outcome]}}} if posted else {}
    return json.dumps({"protocolSection": protocol, **results})
