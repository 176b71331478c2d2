"""Loss of exclusivity, Medicare's spending and selections, and revenue at risk."""

import json
from datetime import date

import pandas as pd
import pytest
from fda_files import exclusivities, licence, lines, part_b, part_d, patent, patents, product, products, purple
from fixtures import REVENUE, InlineXbrl, M, file, ingest_all, parse, sql, table

import assay
from assay.model.exposure import ProductRevenue
from assay.model.fda import Product, Protection, Spending
from assay.signals.exposure import exclusivity, medicare_exposure
from assay.signals.exposure.revenue import products_in
from assay.signals.findings import as_frame

NAMES = pd.DataFrame(
    [
        ("ZORVATINIB", "z", None),
        ("quilumab", "q", None),
        ("APIXABAN", "a", None),
        ("ACME FICTIONAL BIO INC", None, "acme"),
    ],
    columns=["name", "drug_key", "company_key"],
)


def frames(*files):
    """A file is its text, or its text and its day."""
    dated = [one if isinstance(one, tuple) else (one, "2025-06-01") for one in files]
    read = [parse(text, published=day) for text, day in dated]
    return [
        pd.DataFrame(
            [vars(row) | {"doc_id": f"d{n}"} for n, one in enumerate(read) for row in getattr(one, kind.table.name)],
            columns=list(kind.model_fields),
        )
        for kind in (Product, Protection, Spending)
    ]


def protected(*files):
    return exclusivity(*frames(*files)[:2], NAMES)


def spent(*files):
    return medicare_exposure(frames(*files)[2], protected(*files), as_frame(ProductRevenue, []))


GENERIC = {"number": 210001, "brand": "ZORVATINIB", "kind": "A", "approved": "Feb 2, 2024"}
OLD_PATENT = patents(patent(1, 2023, "S"))


@pytest.mark.parametrize(
    ("files", "day", "basis"),
    [
        ([patents(patent(1, 2030, "S"), patent(2, 2038, "P"))], "2030-01-09", "substance patent 1"),
        ([patents(patent(1, 2030), patent(2, 2038, "P"))], "2038-01-09", "last patent: formulation patent 2"),
        ([patents(patent(1, 2030, "S"), patent("1*PED", 2030, day="Jul 9"))], "2030-07-09", "with pediatric"),
        ([patents(patent(1, 2030, "S"), patent(2, 2035, "SD"), patent("2*PED", 2036))], "2030-01-09", "patent 1"),
        ([patents(patent(1, 2030, "S"), patent(2, 2035, "S", no=2))], "2030-01-09", "patent 1"),
        ([OLD_PATENT, exclusivities("NCE~Mar 5, 2025", "I-9~Mar 5, 2028")], "2025-03-05", "new chemical entity"),
        (
            [OLD_PATENT, exclusivities("NCE~Mar 5, 2025", "PED~Sep 5, 2025", "PED~Sep 5, 2028")],
            "2025-09-05",
            "pediatric",
        ),
        ([OLD_PATENT, exclusivities("ODE-1~Mar 5, 2027", "ODE-2~Mar 5, 2031")], "2027-03-05", "orphan"),
        ([exclusivities("NCE~Mar 5, 2025")], "None", "unknown"),
        ([(patents(patent(1, 2030, no=2)), "2019-01-01")], "None", "unknown"),
        ([patents(patent(1, 2030, no=2))], "None", "no patent"),
    ],
)
def test_a_drugs_loss_says_what_it_rests_on(files, day, basis):
    row = protected(products(), *files).sort_values("valid_from").iloc[-1]
    assert str(row.loe_date) == day
    assert basis in row.loe_basis


@pytest.mark.parametrize(
    ("year", "strength", "day", "copies"),
    [(2030, "5MG", "2030-01-09", 1), (2023, "5MG", "2024-02-02", 1), (2023, "80MG", "2023-01-09", 0)],
)
def test_a_generic_of_its_strength_brings_no_date_forward(year, strength, day, copies):
    listed = products(product(), product(**GENERIC, strength=strength))
    [row] = protected(listed, patents(patent(1, year, "S"))).itertuples()
    assert (str(row.loe_date), row.copies) == (day, copies)


def test_a_generic_that_is_older_than_the_brand_is_no_copy_of_it():
    listed = products(product(), product(**GENERIC | {"approved": "May 23, 1984"}))
    [row] = protected(listed, patents(patent(1, 2030, "S"))).itertuples()
    assert (row.copies, "generic" in row.loe_basis) == (0, False)


@pytest.mark.parametrize(
    ("rows", "day"),
    [
        ([licence()], "2028-09-04"),
        ([licence(until="4-Mar-29")], "2029-03-04"),
        ([licence(), licence(125001, "Quilera", "1-Jun-10")], "2022-06-01"),
        ([licence(approved="1-Jun-10"), licence(761002, "Copyvo", "2-Feb-24", "Quilvo")], "2024-02-02"),
        ([licence(20001)], "None"),
    ],
)
def test_a_biologic_has_twelve_years_from_its_molecules_first_licence(rows, day):
    assert str(protected(purple(*rows)).set_index("brand").loe_date["QUILVO"]) == day


def test_eligibility_counts_from_the_moietys_first_approval():
    found = protected(products(product(), product(200002, "ZORVEXA XR", "Jan 1, 2024")), purple(licence()))
    assert dict(zip(found.brand, map(str, found.negotiable_from), strict=True)) == {
        "ZORVEXA": "2027-03-05",
        "ZORVEXA XR": "2027-03-05",
        "QUILVO": "2027-09-04",
    }


@pytest.mark.parametrize("order", [1, -1])
def test_an_edition_replaces_the_last_and_lends_earlier_days_only_a_name(order):
    files = [(patents(patent(1, 2035, "S")), "2021-01-01"), patents(patent(2, 2030, "S")), products()]
    old, new = protected(*files[::order]).sort_values("valid_from").itertuples()
    assert (old.loe_date.year, old.company_key, old.approved_on, old.valid_to) == (2035, None, None, new.valid_from)
    assert (new.loe_date.year, new.company_key) == (2030, "acme")


def test_an_expired_substance_patent_is_not_forgotten():
    old = patents(patent(1, 2024, "S"), patent("1*PED", 2024, day="Jul 9"), patent(2, 2039))
    found = protected(products(), (old, "2021-01-01"), patents(patent(2, 2039)))
    assert set(found.loe_date) == {date(2024, 7, 9)}


def test_drugs_at_fda_is_joined_and_a_tentative_approval_is_no_product():
    found = protected(
        lines("ApplNo\tApplType\tSponsorName", "200001\tNDA\tACME", "200002\tNDA\tOTHER"),
        lines(
            "ApplNo\tForm\tStrength\tDrugName\tActiveIngredient",
            *(f"{named}\tZORVATINIB" for named in ("200001\tT\t5\tZORVEXA", "200002\tT\t5\tWAITEX")),
        ),
        lines("ApplNo\tSubmissionType\tSubmissionStatus\tSubmissionStatusDate", "200001\tORIG\tAP\t2020-03-05"),
    )
    assert list(zip(found.brand, found.approved_on, strict=True)) == [("ZORVEXA", date(2020, 3, 5))]


PEN = ["Zorvexa,Zorvatinib,Overall,10,20", "Zorvexa Pen,Zorvatinib,Overall,,5"]


@pytest.mark.parametrize(
    ("files", "spending"),
    [
        pytest.param([part_d(*PEN), products()], 25, id="presentations add up"),
        pytest.param([part_d(*PEN)], 25, id="without the FDA's books"),
        pytest.param([part_d(*PEN, "Zorvatinib,Zorvatinib,Overall,9,9")], 25, id="a generic is no brand"),
        pytest.param([part_d(*PEN), (part_d("Zorvexa,Zorvatinib,Overall,10,30"), "2025-07-01")], 30, id="a new file"),
        pytest.param(
            [part_d(*PEN), (part_d("Zorvexa,Zorvatinib,Overall,10,30", as_json=True), "2025-07-01")], 35, id="a reply"
        ),
        pytest.param([part_d(*PEN), part_d("Zorvexa,Zorvatinib,Acme,10,20", as_json=True)], 25, id="a page of makers"),
        pytest.param([part_d("Zorvexa,Zorvatinib,Acme,4,7", "Zorvexa,Zorvatinib,Beta,6,8")], 15, id="no total"),
    ],
)
def test_spending_is_counted_once(files, spending):
    found = spent(*files)
    [row] = found[found.valid_to.isna()].itertuples()
    assert (row.brand, row.part_d_year, row.part_d_spending, row.part_d_prior) == ("ZORVEXA", 2023, spending, 10)


def test_a_selection_takes_in_other_forms_from_its_announcement():
    forms = [product(n, brand, ingredient="APIXABAN") for n, brand in enumerate(["ELIQUIS", "ELIQUIS SPRINKLE"], 1)]
    found = spent(products(*forms, product(3, "ELIQUIS DUO")))
    assert sorted(found.brand) == ["ELIQUIS", "ELIQUIS SPRINKLE"]
    assert set(found.valid_from) == {date(2023, 8, 29)}


@pytest.mark.parametrize(
    ("label", "names"),
    [
        ("Alliance revenue-Zorvexa/Quilvo", ["zorvexa", "quilvo"]),
        ("Zorvexa alliance revenues and direct sales", ["zorvexa"]),
        ("ZORVEXA® (zorvatinib), net", ["zorvexa"]),
        ("Zorvexa (Outside the U.S. and Canada)", []),
        ("Other oncology", []),
        ("Net product sales", []),
    ],
)
def test_a_line_names_its_products(label, names):
    assert products_in(label) == names


def annual_report(year, eliquis, said=""):
    xbrl, period = InlineXbrl(form="10-K", period=f"{year}-12-31"), f"{year}-01-01/{year}-12-31"
    rows = [
        (name, xbrl.millions(REVENUE, value, period, dimensions={"srt:ProductOrServiceAxis": f"x:{name}Member"}))
        for name, value in [("Eliquis", eliquis), ("Zorvexa", 100)]
    ]
    rows.append(("Total revenues", xbrl.millions(REVENUE, eliquis + 100, period)))
    return file(xbrl.document("<h1>FORM 10-K</h1>", table(*rows), f"<p>{said}</p>"), published=f"{year + 1}-02-15")


@pytest.fixture(scope="module")
def store(new_home):
    dated = [
        products(),
        patents(patent(1, 2030, "S")),
        part_b("J1,Zorvexa (J1)*,Zorvatinib*,1000000,1500000"),
        part_d("Zorvexa,Zorvatinib,Overall,2000000,1000000"),
    ]
    said = "Under the Inflation Reduction Act, CMS selected Zorvexa for Medicare price negotiation."
    reports = [annual_report(2022, 300), annual_report(2023, 400, said)]
    ingest_all(home := new_home(), *reports, *(file(text, published="2025-06-01") for text in dated))
    return home


def test_the_view_joins_all_four_and_shows_nothing_early(store):
    columns = (
        "brand, loe_date, part_b_growth, part_d_growth, shared_code, negotiation, earliest_price_year, revenue_share"
    )
    query = f"SELECT {columns} FROM gold.exposure WHERE ticker = 'ACME' ORDER BY brand"
    assert [tuple(row.values()) for row in sql(store, query, "2025-06-01")] == [
        ("ELIQUIS", None, None, None, False, "selected", None, 0.8),
        ("ZORVEXA", date(2030, 1, 9), 0.5, -0.5, True, "too new", 2030, 0.2),
    ]
    assert [row["revenue_share"] for row in sql(store, query, "2023-08-29")] == [0.75]
    assert sql(store, query, "2023-08-28") == []


def test_revenue_at_risk_rests_on_what_was_known(store):
    with assay.open(store.root) as reader:
        found = sorted(reader.changes("2020-01-01", kinds=["revenue_at_risk"]), key=lambda row: row["drug"])
    assert [(row["drug"], str(row["published_at"]), row["value"]) for row in found] == [
        ("Eliquis", "2023-08-29", 300 * M),
        ("Zorvexa", "2024-02-15", 100 * M),
    ]
    assert "75.0% of sales" in found[0]["summary"]


def test_the_command_cites_rows_that_can_be_opened(store, cli):
    def run(*arguments):
        return cli(*arguments, "--home", store.root).out

    [row] = json.loads(run("exposure", "--drug", "zorvatinib", "--json"))
    assert "Jan 9, 2030" in run("page", row["locator"])
    shown = run("exposure", "ACME")
    assert "2030-01-09: substance patent 1" in shown
    assert "$1.5M in 2023, +50.0% on 2022" in shown
    assert run("exposure", "--drug", "nothing") == ""
