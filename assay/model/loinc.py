"""The sections of a drug label, by the LOINC codes that FDA gives them."""

from typing import NamedTuple

BOXED_WARNING = "34066-1"
UNCLASSIFIED = "42229-5"
HOW_SUPPLIED = "34069-5"
PRODUCT_DATA = "48780-1"
PACKAGE_PANEL = "51945-4"

# The lines between which a page holds its section's excerpt in the Highlights of Prescribing Information.
HIGHLIGHTS = ("[Highlights]", "[End of highlights]")

# The weight of a change to a section, from 0 to 1. It is a rule of thumb.
_NOT_CLINICAL, _LOW, _MEDIUM, HIGH, BOXED = 0.0, 0.35, 0.6, 0.9, 1.0


class Kind(NamedTuple):
    name: str
    field: str
    """Its key in an openFDA record."""
    weight: float


def _kind(name: str, weight: float, field: str = "") -> Kind:
    return Kind(name, field or name.lower().replace(" ", "_"), weight)


# In the order of a label, which an openFDA record does not keep.
KINDS = {
    BOXED_WARNING: _kind("Boxed Warning", BOXED),
    "43683-2": _kind("Recent Major Changes", _NOT_CLINICAL),
    "55106-9": _kind("Active Ingredient", _MEDIUM),
    "55105-1": _kind("Purpose", _MEDIUM),
    "34067-9": _kind("Indications and Usage", HIGH),
    "34068-7": _kind("Dosage and Administration", _MEDIUM),
    "43678-2": _kind("Dosage Forms and Strengths", _MEDIUM),
    "34070-3": _kind("Contraindications", HIGH),
    "43685-7": _kind("Warnings and Precautions", HIGH, "warnings_and_cautions"),
    "34071-1": _kind("Warnings", HIGH),
    "50570-1": _kind("Do Not Use", HIGH),
    "50569-3": _kind("Ask a Doctor", _MEDIUM, "ask_doctor"),
    "50568-5": _kind("Ask a Doctor or Pharmacist", _MEDIUM, "ask_doctor_or_pharmacist"),
    "50567-7": _kind("When Using", _MEDIUM),
    "50566-9": _kind("Stop Use", _MEDIUM),
    "53414-9": _kind("Pregnancy or Breast Feeding", _MEDIUM),
    "50565-1": _kind("Keep Out of Reach of Children", _LOW),
    "54433-8": _kind("User Safety Warnings", _MEDIUM),
    "42232-9": _kind("Precautions", _MEDIUM),
    "34072-9": _kind("General Precautions", _MEDIUM),
    "34075-2": _kind("Laboratory Tests", _LOW),
    "34084-4": _kind("Adverse Reactions", _MEDIUM),
    "90374-0": _kind("Clinical Trials Experience", _MEDIUM),
    "90375-7": _kind("Postmarketing Experience", _MEDIUM),
    "34073-7": _kind("Drug Interactions", _MEDIUM),
    "34074-5": _kind("Laboratory Test Interactions", _LOW, "drug_and_or_laboratory_test_interactions"),
    "43684-0": _kind("Use in Specific Populations", _MEDIUM),
    "42228-7": _kind("Pregnancy", _MEDIUM),
    "34077-8": _kind("Teratogenic Effects", _MEDIUM),
    "34078-6": _kind("Nonteratogenic Effects", _MEDIUM),
    "34079-4": _kind("Labor and Delivery", _MEDIUM),
    "77290-5": _kind("Lactation", _MEDIUM),
    "34080-2": _kind("Nursing Mothers", _MEDIUM),
    "77291-3": _kind("Females and Males of Reproductive Potential", _MEDIUM),
    "34081-0": _kind("Pediatric Use", _MEDIUM),
    "34082-8": _kind("Geriatric Use", _MEDIUM),
    "88828-9": _kind("Renal Impairment", _MEDIUM),
    "88829-7": _kind("Hepatic Impairment", _MEDIUM),
    "42227-9": _kind("Drug Abuse and Dependence", _MEDIUM),
    "34085-1": _kind("Controlled Substance", _MEDIUM),
    "34086-9": _kind("Abuse", _MEDIUM),
    "34087-7": _kind("Dependence", _MEDIUM),
    "34088-5": _kind("Overdosage", _LOW),
    "34089-3": _kind("Description", _LOW),
    "51727-6": _kind("Inactive Ingredient", _LOW),
    "34090-1": _kind("Clinical Pharmacology", _LOW),
    "43679-0": _kind("Mechanism of Action", _LOW),
    "43681-6": _kind("Pharmacodynamics", _LOW),
    "43682-4": _kind("Pharmacokinetics", _LOW),
    "49489-8": _kind("Microbiology", _LOW),
    "66106-6": _kind("Pharmacogenomics", _LOW),
    "43680-8": _kind("Nonclinical Toxicology", _LOW),
    "34083-6": _kind("Carcinogenesis", _LOW, "carcinogenesis_and_mutagenesis_and_impairment_of_fertility"),
    "34091-9": _kind("Animal Toxicology", _LOW, "animal_pharmacology_and_or_toxicology"),
    "34092-7": _kind("Clinical Studies", _MEDIUM),
    "34093-5": _kind("References", _NOT_CLINICAL),
    HOW_SUPPLIED: _kind("How Supplied", _LOW),
    "44425-7": _kind("Storage and Handling", _LOW),
    "50741-8": _kind("Safe Handling Warning", _LOW),
    "60561-8": _kind("Other Safety Information", _LOW),
    "34076-0": _kind("Patient Counseling Information", _LOW, "information_for_patients"),
    "42231-1": _kind("Medication Guide", _LOW, "spl_medguide"),
    "42230-3": _kind("Patient Package Insert", _LOW, "spl_patient_package_insert"),
    "68498-5": _kind("Patient Medication Information", _LOW),
    "59845-8": _kind("Instructions for Use", _LOW),
    "71744-7": _kind("Health Care Provider Letter", _MEDIUM),
    "69718-5": _kind("Statement of Identity", _NOT_CLINICAL),
    "53413-1": _kind("Questions", _NOT_CLINICAL),
    UNCLASSIFIED: _kind("Unclassified Section", _LOW, "spl_unclassified_section"),
    PACKAGE_PANEL: _kind("Package Panel", _NOT_CLINICAL, "package_label_principal_display_panel"),
}


def kind_of(loinc: str) -> Kind:
    """FDA adds codes. One that is not listed is taken for clinical, so that no change to it goes unreported."""
    return KINDS.get(loinc) or _kind(f"Section {loinc}", _LOW)


def in_label_order(codes: set[str]) -> list[str]:
    return [code for code in KINDS if code in codes] + sorted(codes - KINDS.keys())
