"""What a sentence says of a drug: how it works, whose it is, and what went wrong."""

import pandas as pd
import pytest

from assay.signals.programs import vocabulary
from assay.signals.programs.claims import claims
from assay.signals.programs.mechanisms import CUE, described, description
from assay.signals.programs.statements import drug_statements


def read(sentence):
    return {found.name: str(found.mechanism) for found in described(sentence)} if CUE.search(sentence) else {}


@pytest.mark.parametrize(
    ("words", "mechanism"),
    [
        ("an anti-PD1 antibody", "PD-1 inhibitor"),
        ("a programmed cell death protein 1 (PD-1)-blocking antibody", "PD-1 inhibitor"),
        ("a humanized IgG4 monoclonal antibody against PD‑1", "PD-1 inhibitor"),
        ("a PD-1 agonist antibody", "PD-1 agonist"),
        ("an agonistic anti-CD40 antibody", "CD40 agonist"),
        ("an anti-CD40 antibody", "CD40 antibody"),
        ("a CD20-directed cytolytic antibody", "CD20 antibody"),
        ("a potent and selective, first-in-class inhibitor of Bruton’s tyrosine kinase (BTK)", "BTK inhibitor"),
        ("an oral BTK degrader", "BTK degrader"),
        ("a GLP-1R agonist", "GLP-1 agonist"),
        ("a GLP-1 receptor antagonist", "GLP-1 antagonist"),
        ("a dual GLP-1/GIP receptor agonist", "GIP x GLP-1 agonist"),
        ("an interleukin-6 (IL-6) receptor antagonist", "IL-6R inhibitor"),
        ("an anti-IL-6 antibody", "IL-6 inhibitor"),
        ("an interleukin-4 receptor alpha antagonist", "IL-4R inhibitor"),
        ("a TIGIT x PD-1 bispecific antibody", "PD-1 x TIGIT bispecific"),
        ("a bispecific antibody that binds PD-1 and TIGIT", "PD-1 x TIGIT bispecific"),
        ("a CD3xDLL3 bispecific", "DLL3 x CD3 bispecific"),
        ("a half-life extended DLL3-targeting T-cell engager", "DLL3 x CD3 bispecific"),
        ("a bispecific B-cell maturation antigen (BCMA)-directed CD3 T-cell engager", "BCMA x CD3 bispecific"),
        ("an antibody-drug conjugate (ADC) directed against CD276", "B7-H3 ADC"),
        ("a Trop-2-directed antibody and topoisomerase inhibitor conjugate", "TROP2 ADC"),
        ("an allogeneic anti-CD19 CAR T cell therapy", "CD19 CAR-T"),
        ("an siRNA targeting PCSK9", "PCSK9 silencer"),
        ("a KRASG12C inhibitor", "KRAS G12C inhibitor"),
        ("a CDK 4/6 inhibitor", "CDK4/6 inhibitor"),
        ("a selective QRX-7 inhibitor", "QRX7 inhibitor"),
        ("a kinase inhibitor", None),
        ("an FDA-approved oral inhibitor", None),
        ("a moderate CYP3A4 inhibitor", None),
        ("a bispecific antibody targeting PD-1", None),
        ("a dual inhibitor of BTK and another kinase", None),
        ("an antibody targeting HER2-positive tumors", None),
        ("an inhibitor of TNF production", None),
        ("an inhibitor of the CD40-CD154 interaction", None),
        ("an anti-PD-1 antibody fused to IL-2", None),
        ("a GLP-1 agonist and GIP antagonist", None),
        ("a non-JAK inhibitor", None),
        ("an alternative to a BTK inhibitor", None),
    ],
)
def test_a_mechanism_has_one_spelling_or_none(words, mechanism):
    assert read(f"QB-101 is {words}.").get("QB-101") == mechanism


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("A Study of QB-101 in Combination With an Anti-PD-1 Antibody", {}),
        ("QB-101 plus zorvalimab, an anti-PD-1 antibody, in adults", {"zorvalimab": "PD-1 inhibitor"}),
        (
            "QB-101 (anti-TIGIT) and the PD-1 inhibitor QB-202",
            {"QB-101": "TIGIT inhibitor", "QB-202": "PD-1 inhibitor"},
        ),
        ("QB-101 and QB-202 (anti-PD-1/TIGIT) were given", {}),
        ("QB-101 after a BTK inhibitor", {}),
        ("QB-101 in PD-1 inhibitor-resistant melanoma", {}),
        ("They had QB-101, a proteasome inhibitor, and an anti-CD38 antibody", {}),
        ("Patients who received QB-101, a BTK inhibitor, chemotherapy", {}),
        ("Either QB-101, a BTK inhibitor, or surgery", {}),
        ("QB-101 is not a JAK inhibitor", {}),
        ("a PD-1 inhibitor (QB-101 or QB-202)", {}),
        ("our oral TYK2 inhibitor, QB-101, met its goal", {"QB-101": "TYK2 inhibitor"}),
        ("zorvatamab vedotin, an ADC targeting Nectin-4", {"zorvatamab vedotin": "Nectin-4 ADC"}),
        ("ZORVIA (quenlotide) is an MC4R agonist", {"ZORVIA": "MC4R agonist", "quenlotide": "MC4R agonist"}),
    ],
)
def test_words_count_only_for_the_drug_to_which_they_are_attached(sentence, expected):
    assert read(sentence) == expected


@pytest.mark.parametrize(
    ("text", "mechanism"),
    [
        ("Humanized anti-IgE monoclonal antibody, 150 mg", "IgE inhibitor"),
        ("Given with an anti-PD-1 antibody", None),
        ("Anti-PD-1 antibody zorvalimab is given first", None),
    ],
)
def test_a_description_counts_if_it_opens_with_the_mechanism(text, mechanism):
    assert description(text) == (mechanism and vocabulary.as_mechanism(mechanism))


def test_the_list_spells_mechanisms_as_the_reader_does():
    known = vocabulary._data("known.toml")
    listed = {*known["marketed"], *known["candidates"], *known["stems"].values()}
    assert {each for each in listed if str(description(each)) != each} == set()


@pytest.mark.parametrize(
    ("drug", "mechanism"), [("zorvagliflozin", "SGLT2 inhibitor"), ("zorvatinib", None), ("April", None)]
)
def test_only_a_specific_stem_gives_a_mechanism(drug, mechanism):
    assert vocabulary.stem_mechanism(drug) == (mechanism and vocabulary.as_mechanism(mechanism))


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Our lead product candidate, QB-101, is a pill.", {"own"}),
        ("QB-101 is our wholly owned antibody.", {"own"}),
        ("We are developing QB-101 for gout.", {"own"}),
        ("Our competitor’s drug, QB-101, is a pill.", set()),
        ("Our partner's product candidate QB-101 is a pill.", set()),
        ("Our drug competes with QB-101.", set()),
        ("Our Phase 2b trial of QB-101 is enrolling.", {"own", "phase PHASE2"}),
        ("Our planned Phase 3 trial of QB-101 needs money.", {"own"}),
        ("We discontinued development of QB-101.", {"discontinued"}),
        ("We discontinued development of QB-101 in gout.", set()),
        ("The Phase III study of QB-101 did not meet its primary endpoint.", {"missed_primary_endpoint PHASE3"}),
        ("If QB-101 failed to meet its primary endpoint, our stock would fall.", set()),
        ("QB-101 met its goal, and QB-202 did not meet its primary endpoint.", set()),
        ("The FDA placed QB-101 on partial clinical hold.", {"clinical_hold"}),
        ("In May 2025 the FDA placed a clinical hold on QB-101.", {"clinical_hold"}),
        ("The FDA may place QB-101 on clinical hold.", set()),
        ("The FDA placed QB-101 on clinical hold, which it lifted in June.", {"hold_lifted"}),
        ("The FDA placed QB-101 on clinical hold, and has not lifted it.", {"clinical_hold"}),
    ],
)
def test_what_a_company_says_of_its_drug(sentence, expected):
    assert {f"{claim.topic} {claim.phase}".strip() for claim in claims(sentence)} == expected


def test_each_label_is_cited_for_its_own_words():
    labels = pd.DataFrame({"doc_id": ["a", "b"], "company_key": None, "valid_from": None, "claim_class": "verified"})
    sections = labels.assign(
        page_no=2, loinc="34067-9", text=["ZORVIA is a BTK inhibitor.", "QUENLO is a JAK inhibitor."]
    )
    nothing = pd.DataFrame(columns=["doc_id", "page_no", "intervention_no"])
    found = drug_statements(nothing, nothing, nothing, labels, sections)
    assert dict(zip(found.name, found.locator, strict=True)) == {"ZORVIA": "a#p2", "QUENLO": "b#p2"}
