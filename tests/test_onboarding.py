"""From names to the watchlist."""

import json
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import pytest
from label_fixtures import INDICATIONS, spl

from assay.model.errors import AssayError
from assay.store.home import Home
from assay.watch import onboarding
from assay.watch.watchlist import Company, Watchlist


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


@pytest.fixture
def add(home, loopback):
    loopback.add_company(1, "ACME", "ACME THERAPEUTICS, INC.")
    loopback.add_company(2, "ACMB", "Acme Biologics Ltd", sic=2836)
    loopback.add_company(3, "BOLT-B", "Bolt Motors Corp", sic=3711)
    loopback.add_company(4, "PINK", "Pink Sheet Pharma", exchange="OTC")
    loopback.add_company(5, None, "Acquired Bio")
    return lambda *companies, **more: onboarding.add(home, loopback.settings(), companies, **more)


def set_id(number):
    return f"{number:08}-0000-0000-0000-000000000000"


def label(number, brand, **more):
    return spl(set_id(number), 1, "2025-01-05", brand, {INDICATIONS: "For pain."}, **more)


@pytest.mark.parametrize(
    ("typed", "cik"), [("acme", 1), ("2", 2), ("bolt.b", 3), ("Acme Therapeutics", 1), ("bolt", 3), ("CIK05", 5)]
)
def test_a_company_is_a_ticker_a_cik_or_a_name(add, home, typed, cik):
    added = add(typed)
    assert [int(company.cik) for company in added.companies] == [cik]
    assert Watchlist.read(home) == added


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("Acme Therapeutcs", r"Did you mean ACME \("),
        ("ACMX", "Did you mean ACME .*, ACMB"),
        ("BOLT", "Did you mean BOLT-B"),
        ("Zenith", "no company 'Zenith'. For a delisted company, give its CIK"),
        ("99", "no filer with CIK"),
        ("", "no company ''"),
        ("Pink Sheet", "could be PINK .*, PNKB"),
    ],
)
def test_one_doubtful_name_adds_nothing(add, home, loopback, typed, message):
    loopback.add_company(6, "PNKB", "Pink Sheet Bio")
    with pytest.raises(AssayError, match=message):
        add("ACME", typed)
    assert not Watchlist.read(home)


def test_real_names_resolve_among_all_of_edgars(add, loopback, shared):
    for cik, name, ticker, exchange in json.loads(
        (shared / "corpus/sec/index/company_tickers_exchange.json").read_text()
    )["data"][::-1]:
        loopback.add_company(cik, ticker, name, exchange=exchange)
    added = add("Merck", "Vertex Pharmaceuticals", "eli lilly", "RYTM")
    assert [company.ticker for company in added.companies] == ["MRK", "VRTX", "LLY", "RYTM"]
    with pytest.raises(AssayError, match="Did you mean MRNA"):
        add("Moderma")


def test_the_universe_is_the_listed_companies_of_its_industries(add):
    assert [company.ticker for company in add(universe="biotech").companies] == ["ACMB", "ACME"]


def test_adding_again_only_reaches_further_back_and_keeps_a_persons_notes(add, home):
    [first] = add("ACME", "acme", years=2).companies
    home.watchlist.write_text(home.watchlist.read_text().replace('"ACME"', '"ACME"  # our largest position'))
    assert not add("ACME", years=1)
    add("ACMB", "ACME", years=4)
    acme, _ = Watchlist.read(home).companies
    assert (acme.ticker, acme.since.year) == ("ACME", first.since.year - 2)
    assert "# our largest position" in home.watchlist.read_text()


def test_concurrent_adds_lose_nothing(home):
    lists = [Watchlist(companies=[Company(cik=cik, name="Bio", since=date.min)]) for cik in range(1, 9)]
    list(ThreadPoolExecutor(8).map(lambda watchlist: watchlist.add_to(home), lists))
    assert len(Watchlist.read(home).companies) == 8


def test_a_bad_edit_is_named(home):
    home.watchlist.write_text('[[companies]]\ncik = "x"\nname = "Acme"\nsince = 2020-01-01\n')
    with pytest.raises(AssayError, match=r"watchlist.toml: companies.0.cik: 'x' is not a CIK"):
        Watchlist.read(home)


@pytest.mark.parametrize("copies", [1, 20])
@pytest.mark.parametrize("typed", ["acmera", "acmeramab"])
def test_the_holders_label_is_pinned_and_its_rival_marked(add, home, loopback, copies, typed):
    for number in range(copies):
        loopback.add_label(label(100 + number, "Acmera", labeler="Repacker", repackaged=True))
    loopback.add_label(label(1, "Acmera"))
    loopback.add_label(label(2, "Boltiva"))
    loopback.add_label(label(3, "Boltiva Duo"))
    add(drugs=[typed], rivals=["Boltiva"])
    drugs = [(drug.name, drug.set_id, drug.rival_of) for drug in Watchlist.read(home).drugs]
    assert drugs == [("Acmera", set_id(1), None), ("Boltiva", set_id(2), "Acmera")]
    assert len(loopback.asked(".xml")) <= 3


def test_of_the_two_real_lipitor_labels_the_holders_is_pinned(add, loopback, shared):
    for path in (shared / "corpus/labels/spl/lipitor").iterdir():
        loopback.add_label(path.read_bytes())
    assert [drug.set_id[:8] for drug in add(drugs=["Lipitor"]).drugs] == ["c6e131fe"]


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ({"drugs": ["Acmira"]}, r"Did you mean Acmera\?"),
        ({"drugs": ["Twin"]}, f"has 2 labels.*\n  {set_id(2)}"),
        ({"drugs": ["Copied"]}, "only repackagers"),
        ({"drugs": [set_id(9)]}, "no label with the set id"),
        ({"drugs": ["Acmera"], "rivals": [set_id(1)]}, "its own rival"),
        ({"rivals": ["Acmera"]}, "exactly one --drug"),
        ({"universe": "tech"}, "Choose from: biotech"),
        ({"years": 0}, "years must be"),
    ],
)
def test_a_doubtful_drug_or_option_adds_nothing(add, home, loopback, asked, message):
    for number, brand in enumerate(["Acmera", "Twin", "Twin", "Copied"], 1):
        loopback.add_label(label(number, brand, repackaged=brand == "Copied"))
    with pytest.raises(AssayError, match=message):
        add("ACME", **asked)
    assert not Watchlist.read(home)


def test_a_refusal_is_not_an_unknown_name(add, loopback):
    loopback.refuse("dailymed", 429)
    with pytest.raises(AssayError, match="refused with status 429"):
        add(drugs=["Acmera"])
