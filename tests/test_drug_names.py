"""Brands, generics and codes, to drugs."""

import pandas as pd
import pytest

from assay.evidence.wording import moiety
from assay.model.identifiers import surrogate
from assay.signals.identity.drugs import drug_names, drugs

PRODUCTS = [
    ("fda", "ZORVEXA (COPACKAGED)", "ZORVATINIB MESYLATE", "NDA"),
    ("fda", "DUOVEX XR", "METFORMIN HYDROCHLORIDE; ZORVATINIB", "NDA"),
    ("fda", "OLDAPLATIN", "OLDAPLATIN", "ANDA"),
    ("fda", "Quilvo", "quilumab", "BLA"),
    ("fda", "Quilsim", "quilumab-abcd", "biosimilar"),
    ("fda", "Quiltec", "fam-quilumab dexotecan-nxki", "BLA"),
    ("medicare", "Duovex XR (J1234)*", "Zorvatin/Metform HCl*", None),
    ("label", "Constipation", "ARSENIC", ""),
]


def resolve(*given, lines=(), aliases=(), overrides=(), products=PRODUCTS):
    """Each intervention is a name, or a name and its other names. Unless it has an `arm`, it has one of its own."""
    given = [each if isinstance(each, dict) else {"name": each} for each in given]
    defaults = {"doc_id": "d", "other_names": None, "type": "DRUG"}
    segments = [("segment", line, None, None) for line in lines]
    names = drug_names(
        pd.DataFrame([*products, *segments], columns=["source", "brand", "ingredient", "application_type"]),
        pd.DataFrame([defaults | {"arm_no": n} | each for n, each in enumerate(given, 1)]),
        pd.DataFrame(aliases, columns=["name", "other"]),
        pd.DataFrame(
            [(*said, "drug", f"d#r{n}", 0) for n, said in enumerate(overrides)],
            columns=["name", "target", "kind", "locator", "retrieved_at"],
        ),
    )
    shown = drugs(names)
    assert set(shown.drug_key) == set(names.drug_key)
    return {name: " + ".join(sorted(rows)) for name, rows in _by_name(names.merge(shown)).items()}


def _by_name(names):
    found = {}
    for name, drug in zip(names.name, names.drug, strict=True):
        found.setdefault(name, []).append(drug)
    return found


def also(name, *others, **fields):
    return {"name": name, "other_names": "\n".join(others)} | fields


@pytest.mark.parametrize(
    ("ingredient", "drug"),
    [
        ("ZORVATINIB SODIUM PHOSPHATE", "zorvatinib"),
        ("Quilumab-Abcd*", "quilumab"),
        ("interferon beta-1a", "interferon beta-1a"),
        ("POTASSIUM CHLORIDE", "potassium chloride"),
        ("DIMETHYL FUMARATE", "dimethyl fumarate"),
        ("LUTETIUM LU 177 ZORVATATE", "lutetium zorvatate lu-177"),
    ],
)
def test_an_ingredient_loses_its_salt_and_suffix_unless_that_is_the_drug(ingredient, drug):
    assert moiety(ingredient) == drug


def test_products_resolve_under_the_names_that_their_sources_give():
    found = resolve()
    assert found["ZORVEXA (COPACKAGED)"] == found["ZORVATINIB MESYLATE"] == "zorvatinib"
    assert found["Quilsim"] == found["Quilvo"] == "quilumab"
    assert found["Quiltec"] == "quilumab dexotecan"
    assert found["Duovex XR (J1234)*"] == found["Zorvatin/Metform HCl*"] == "metformin + zorvatinib"
    assert "Constipation" not in found


@pytest.mark.parametrize(
    ("name", "drug"),
    [
        ("Zorvexa® 200 mg tablets", "zorvatinib"),
        ("Part 2: ABC 1234 10 mg/kg Q3W", "ABC 1234"),
        ("ABC-1234 in combination with Quilvo", "ABC-1234 + quilumab"),
        ("Newlimab/Oldaplatin", "newlimab + oldaplatin"),
        ("Newlimab (ABC-1234)", "newlimab"),
        ("Newlimab vedotin", "newlimab vedotin"),
        ("Placebo + quilumab", "quilumab"),
        ("Quilumab or placebo", "quilumab"),
        ("CAPOX", "capecitabine + oxaliplatin"),
        ("Tendovia Inj.", "Tendovia"),
        ("Placebo matching quilumab and zorvatinib", None),
        ("ABC-1234 Placebo", None),
        ("Standard of care", None),
        ("Investigator's choice of chemotherapy", None),
        ("Anti-CD19 CAR T cells", None),
        ("0.9% Sodium Chloride", None),
    ],
)
def test_an_intervention_names_its_drugs(name, drug):
    assert resolve(name).get(name) == drug


@pytest.mark.parametrize("kind", ["PROCEDURE", "DEVICE", "DIETARY_SUPPLEMENT", "OTHER"])
def test_what_is_no_drug_has_no_row(kind):
    assert "XYZ-100" not in resolve({"name": "XYZ-100", "type": kind})


def test_other_names_join_codes_and_brands_in_any_order():
    given = [also("ABC-1234", "XY-77001"), also("Newlimab", "ABC1234", "Novira®"), "XY-77001 low dose"]
    found = resolve(*given)
    assert {found[name] for name in ("ABC-1234", "XY-77001 low dose", "Novira®")} == {"newlimab"}
    assert found == resolve(*reversed(given))


@pytest.mark.parametrize(
    "given",
    [
        [also("ABC-1234", "Keytruda")],
        [also("ABC-1234", "oldaplatin")],
        [also("ABC-1234", "newlimab", "quilumab")],
        [also("ABC-1234 + newlimab", "newlimab")],
        [also("ABC-1234", "newlimab"), "ABC-1234 plus newlimab"],
        [also("ABC-1234", "XY-77001", arm_no=9), {"name": "XY-77001", "arm_no": 9}],
        [also("ABC-1234", "Checkblock"), also("AAA-1111", "Checkblock")],
        [also("newlimab", "ABC-1234"), also("otherlimab", "ABC-1234")],
    ],
    ids=["listed", "generic", "several", "combination", "given together", "one arm", "class", "two claim it"],
)
def test_a_partner_or_a_class_merges_nothing(given):
    found = resolve(*given, "ABC-1234")
    assert found["ABC-1234"] == "ABC-1234"
    assert found.get("XY-77001", "XY-77001") == "XY-77001"


def test_two_generics_stay_two_drugs():
    found = resolve(also("Newlimab", "quilumab"), aliases=[("newlimab", "zorvatinib")])
    assert (found["Newlimab"], found["quilumab"]) == ("newlimab", "quilumab")


def test_a_filing_joins_names_even_by_half_of_a_generic():
    found = resolve("Newlimab vedotin", aliases=[("newlimab", "ABC-1234"), ("Zorvia", "zorvatinib")])
    assert (found["ABC-1234"], found["Zorvia"]) == ("newlimab vedotin", "zorvatinib")


@pytest.mark.parametrize(
    ("line", "drug"),
    [
        ("Alliance revenue-Quilvo", "quilumab"),
        ("ZORVEXA / zorvatinib mesylate", "zorvatinib"),
        ("Duovex (outside the U.S.)", "metformin + zorvatinib"),
        ("Quilvo/Unheardof", None),
        ("Other products excluding Quilvo", None),
        ("Oncology", None),
    ],
)
def test_a_product_line_counts_only_if_all_of_it_is_known(line, drug):
    assert resolve(lines=[line]).get(line) == drug


def test_an_override_outranks_every_source_and_the_last_prevails():
    overrides = [("ABC-1234", "oldaplatin"), ("ABC-1234", "Quilvo"), ("Quilsim", None), ("XY-77001", "newlimab")]
    found = resolve("ABC-1234 5 mg", also("ABC-1234", "ZZ-9000"), "XY-77001", overrides=overrides)
    assert (found["ABC-1234 5 mg"], found["ZZ-9000"], found["XY-77001"]) == ("quilumab", "quilumab", "newlimab")
    assert "Quilsim" not in found


def test_a_key_rests_on_the_generic_name_alone():
    def key(name, ingredient):
        products = pd.DataFrame([{"source": "fda", "brand": name, "ingredient": ingredient, "application_type": "NDA"}])
        nothing = pd.DataFrame(columns=["name", "other"])
        return drug_names(products, nothing, nothing, nothing).set_index("name").drug_key[name]

    assert key("ZORVEXA", "ZORVATINIB MESYLATE") == key("Zorvia", "zorvatinib") == surrogate("drug", "zorvatinib")
