"""Reading PubMed and reported results, on fictional text."""

from datetime import date

import pytest
from fixtures import parse, parse_all
from reports import article, pubmed

from assay.evidence import endpoints, indications
from assay.model.errors import Unreadable
from assay.signals.results import cuts, populations
from assay.signals.results.groups import group
from assay.signals.results.populations import biomarkers
from assay.signals.results.profiles import Profile
from assay.signals.results.statements import statements

TRIAL = Profile(
    "NCT09000001",
    title="Zorvatinib Versus Docetaxel in Previously Treated NSCLC",
    diseases=["NSCLC"],
    spellings={"zorvatinib": "zorvatinib", "docetaxel": "docetaxel"},
    lead={"zorvatinib"},
    controls=1,
    is_registered=True,
)


def test_each_article_is_a_document_with_its_address_and_date():
    marked = "In <i>EGFR</i>-mutant disease, counts fell below 10<sup>9</sup>/L (NCT09000002)."
    first, second = parse_all(pubmed(article(1, "ORR was 45%."), article(2, marked, trial=None)), url="https://e.test/")
    assert first.document.source_url == "https://pubmed.ncbi.nlm.nih.gov/1/"
    assert first.document.valid_from == date(2025, 6, 2)
    assert "RESULTS: In EGFR-mutant disease, counts fell below 10⁹/L" in second.passages[0].text
    assert [each.articles[0].nct_ids for each in (first, second)] == ["NCT09000001", "NCT09000002"]


@pytest.mark.parametrize(
    ("printed", "day"),
    [("2000 Spring", "2000-12-31"), ("1998 Dec-1999 Jan", "1999-01-31"), ("2004 Jan-Feb", "2004-02-29")],
)
def test_a_vague_date_counts_from_its_last_day(printed, day):
    assert str(parse(pubmed(article(1, "Text.", issued=printed))).document.valid_from) == day


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (pubmed(), "holds no PubMed article"),
        ("<eFetchResult><ERROR>ID list is empty!</ERROR></eFetchResult>", "ID list is empty"),
        (pubmed(article(1, "Text."))[:-40], "truncated"),
        (pubmed(article("", "Text.")), "has a PMID"),
    ],
)
def test_a_file_with_no_article_says_why(data, cause):
    with pytest.raises(Unreadable, match=cause):
        parse(data)


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("The confirmed objective response rate (ORR) was 45.2% (95% CI, 35.1 to 55.0).", "ORR 45.2"),
        ("Updated ORR was 52% (95% CI 41-63%) with a median PFS of 9.8 months.", "ORR 52; PFS 9.8"),
        ("Zorvatinib showed a 45% ORR and a 90% DCR.", "ORR 45; DCR 90"),
        ("ORR and DCR were 45% and 80%, respectively.", "ORR 45; DCR 80"),
        ("ORR was 12% and 45% with docetaxel and zorvatinib, respectively.", "ORR 12 control; ORR 45"),
        ("ORR was 45% and 20%, respectively.", ""),
        ("Median PFS was 9.1 vs 4.2 months (HR 0.55).", "PFS 9.1; PFS 4.2 control; PFS 0.55"),
        ("Median OS was shorter with docetaxel than with zorvatinib (7·1 vs 9·9 months).", "OS 7.1 control; OS 9.9"),
        ("Median OS was not reached with zorvatinib and 11.3 months with docetaxel.", "OS 11.3 control"),
        ("Zorvatinib reduced the risk of death by 30% (HR=0.70; p=0.01).", "OS 0.7"),
        ("The hazard ratio for hospitalisation was 0.70.", ""),
        ("The 12-month PFS rate was 55% and the 24-month OS rate was 40%.", "PFS month 12 55; OS month 24 40"),
        ("At week 16, 71% of patients receiving zorvatinib achieved PASI 75.", "PASI 75 week 16 71"),
        ("The mean change in body weight from baseline to week 68 was -14.9%.", "body weight week 68 -14.9"),
        ("Placebo-adjusted weight loss was 13.1%.", "body weight -13.1"),
        ("Weight loss of at least 5% was achieved by 86% of participants.", ""),
        ("Among patients with brain metastases, intracranial ORR was 33%.", "intracranial ORR 33 brain metastases"),
        ("Among patients with PD-L1 TPS ≥50%, ORR was 61%.", "ORR 61 PD-L1 ≥50"),
        ("In 80 evaluable patients with previously treated NSCLC, ORR was 41%.", "ORR 41"),
        ("At the 200 mg dose, ORR was 50% compared with 25% at the 100 mg dose.", "ORR 50 200 mg; ORR 25 100 mg"),
        ("ORR was 30% in Cohort B, with a median PFS of 5.2 months.", "ORR 30 cohort b; PFS 5.2 cohort b"),
        ("Among women, ORR was 50%, and among men, ORR was 20%.", "ORR 50 women; ORR 20 men"),
        ("ORR was 45%, compared with 20% in historical controls.", "ORR 45"),
        ("ORR was 45%, up from 38% at the last update.", "ORR 45"),
        ("Osimertinib achieved an ORR of 70%.", ""),
        ("The trial is powered to detect an ORR of 40%.", ""),
        ("Median overall survival is 11 months in this disease.", ""),
        ("Median PFS improved by 3.2 months.", ""),
        ("The improvement in median PFS was 3.2 months.", ""),
        ("Median PFS was similar between the risk groups (11.0 vs. 10.9 months).", ""),
        ("Median DOR was 8 months, and 60% of responses were ongoing.", "DOR 8"),
        ("The partial response rate was 33%.", ""),
        ("The CR/CRi rate was 33%.", ""),
    ],
)
def test_a_number_counts_only_where_words_tie_it_to_an_endpoint(sentence, expected):
    read = [(said, group(said.opening, said.about, TRIAL, set(), said.is_against)) for said in statements(sentence)]
    shown = ([said.endpoint, said.timepoint, f"{said.estimate:g}", *whose] for said, whose in read if whose)
    assert "; ".join(" ".join(filter(None, parts)) for parts in shown) == expected


def test_a_trials_own_endpoint_is_read():
    [said] = statements("The hunger score reduction was 2.1 points.", ["Hunger Score Reduction"])
    assert (said.endpoint, said.estimate, said.unit) == ("Hunger Score Reduction", 2.1, "points")


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("As of the March 1, 2025 data cutoff, all was well.", ["2025-03-01"]),
        ("At data cut-off (15 Sept 2024), all was well.", ["2024-09-15"]),
        ("The data cutoff date was March 2025.", ["2025-03"]),
        ("Through the database cutoff of 08-Nov-2017", ["2017-11-08"]),
        ("As of May 4, 2025, 80 patients were evaluable.", ["2025-05-04"]),
        ("As of May 4, 2025, cash for treating patients was $80 million.", []),
        ("Data cutoff: 03/04/2025.", []),
        ("The next data cutoff is set for a data cutoff of March 1, 2027.", []),
    ],
)
def test_data_cuts(sentence, expected):
    assert cuts.data_cuts(sentence, date(2025, 6, 1)) == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("Carcinoma, Non-Small-Cell Lung", "NSCLC"),
        ("Non Small Cell Lung Cancer Stage IV", "NSCLC"),
        ("Nonsmall cell lung carcinoma", "NSCLC"),
        ("Small-cell Lung Cancer", "SCLC"),
        ("Lung Cancer, Small Cell", "SCLC"),
        ("Triple Negative Breast Neoplasms", "triple-negative breast cancer"),
        ("Diabetes Mellitus, Type 2", "type 2 diabetes"),
        ("Syndrome, Fictional", "fictional syndrome"),
    ],
)
def test_a_disease_has_one_name(condition, expected):
    assert indications.of_trial([condition], "") == [expected]


@pytest.mark.parametrize(
    ("title", "eligibility", "expected"),
    [
        ("As First-Line Treatment", "", ["1L"]),
        ("After First-Line Therapy", "", ["2L+"]),
        ("In Previously Untreated Disease", "", ["1L"]),
        ("A Study", "Progressed on platinum", ["2L+"]),
        ("A Study", "Exclusion Criteria: progressed on platinum", []),
        ("A Study", "Cohort A: previously untreated. Cohort B: progressed on platinum", []),
    ],
)
def test_line_of_therapy(title, eligibility, expected):
    assert populations.line_of(title, eligibility) == expected


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        ("Progression-Free Survival (PFS) per RECIST 1.1 by BICR", "PFS"),
        ("Objective Response Rate (CR + PR)", "ORR"),
        ("Duration of Objective Response", "DOR"),
        ("Percent Change From Baseline in FEV1 at Week 12", "FEV1"),
        ("Area Under the FEV1 Curve", "Area Under the FEV1 Curve"),
        ("Correlation of Change in IgE With UAS7", "Correlation of Change in IgE With UAS7"),
        ("Time to Complete Response", "time to CR"),
        ("Correlation of ctDNA With Overall Survival", "Correlation of ctDNA With Overall Survival"),
    ],
)
def test_a_registered_measure_is_named(measure, expected):
    assert endpoints.registered(measure)[0] == expected


def test_a_drugs_code_is_no_biomarker():
    assert (biomarkers("A study of HRO761"), len(biomarkers("KRASG12C lung cancer"))) == ([], 1)
