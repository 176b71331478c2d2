import csv
import json
import re
import subprocess
import sys

import pytest
from fixtures import file, gold, ingest, parse, sql, writer
from label_fixtures import (
    ADDRESS,
    ADVERSE,
    BOXED,
    DOSAGE,
    INDICATIONS,
    PANEL,
    POPULATIONS,
    PREGNANCY,
    SUPPLIED,
    WARNINGS,
    openfda,
    openfda_record,
    spl,
)

import assay
from assay.model.metadata import Metadata
from assay.model.settings import Settings
from assay.platform.dbt_project import code_hash
from assay.signals.derivations import derivations
from assay.signals.labels.changes import changes
from assay.signals.labels.text import Label
from assay.store import intake

LIVER = "Liver failure has been reported [bold]."
FIRST = {
    INDICATIONS: "Zorvex treats gout in adults.",
    DOSAGE: "<table><tr><td>Weight</td><td>Dose</td></tr><tr><td>40 kg</td><td>20 mg</td></tr></table>",
    WARNINGS: "Rash can occur.\nStop Zorvex if it spreads.",
    POPULATIONS: {PREGNANCY: "There are no data."},
    ADDRESS: "Acme, 1 Main Street, Salem, MA 01970",
    PANEL: "30 tablets",
}
MOVED = FIRST | {ADDRESS: "Acme, 9 Elm Road, Dover, NH 03820", PANEL: "90 tablets"}
WARNED = MOVED | {WARNINGS: f"Rash can occur.\n{LIVER}\nStop Zorvex if it spreads.", BOXED: "It can harm the liver."}
FILES = [
    file(spl("zorvex-set", 1, "2023-01-10", "Zorvex", FIRST)),
    file(openfda(openfda_record("zorvex-set", 2, "2024-02-01", "Zorvex", MOVED))),
    # Backdated, and held in both forms.
    file(spl("zorvex-set", 10, "2023-06-01", "Zorvex", WARNED)),
    file(openfda(openfda_record("zorvex-set", 10, "2023-06-01", "Zorvex", WARNED))),
    file(spl("copied-set", 1, "2023-03-01", "Zorvex", FIRST, labeler="Boxit LLC", repackaged=True)),
    file(spl("quelm-set", 1, "2023-03-01", "Quelm", {WARNINGS: "Rash can occur."}, labeler="Bolt"), ticker="BOLT"),
    file(spl("other-set", 1, "2023-03-01", "Quelm", {WARNINGS: "None."}, labeler="Gen Labs, a division of Acme Bio")),
    file(json.dumps({"0": {"cik_str": 42, "ticker": "ACME", "title": "Acme Bio Inc"}}), published="2020-01-01"),
]
VIEWS = ("labels", "label_sections", "label_changes", "findings")


@pytest.fixture(scope="module")
def store(new_home):
    ingest(home := new_home(), *FILES)
    return home


@pytest.fixture
def labels(cli, store):
    return lambda *arguments: cli("labels", *arguments, "--home", store.root)


def label(data):
    read = parse(data)
    pages = {n: passage.text for n, passage in enumerate(read.passages, 1)}
    return Label.of(vars(read.label_documents[0]), map(vars, read.label_sections), pages)


def natures(code, old, new):
    before, after = (label(spl("a", 1, "2024-01-01", "Zorvex", {code: text})) for text in (old, new))
    return [change.nature for change in changes(before, after)]


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        (DOSAGE, "Give 10 mg, then 20 mg.", "Give 20 mg, then 10 mg."),
        (DOSAGE, "Give eight tablets.", "Give eighty tablets."),
        (DOSAGE, "Take it with food.", "Take it without food."),
        (WARNINGS, "It causes hypotension.", "It causes hypertension."),
        (WARNINGS, "Treat symptomatic patients.", "Treat asymptomatic patients."),
        (WARNINGS, "Test the liver and kidneys.", "Test the liver or kidneys."),
        (WARNINGS, "It may be fatal.", "It is fatal."),
        (WARNINGS, "Made in Spain. Use is safe.", "Made in Spain. Use is not safe."),
        (INDICATIONS, "For the treatment of gout.", "For the prevention of gout."),
        (ADVERSE, "Rash was seen in 40 (12) patients.", "Rash was seen in 40 (21) patients."),
        (SUPPLIED, "10 mg: bottles of 30", "10 mg: bottles of 30\n80 mg: bottles of 30"),
        (SUPPLIED, "Store bottles of 30 at 25 C.", "Store bottles of 30 at 5 C."),
        (ADDRESS, "Stop the drug when any rash appears. " * 4, "Stop the drug when any fever appears. " * 4),
    ],
)
def test_a_small_edit_can_be_clinical(code, old, new):
    assert natures(code, old, new) == ["clinical"]


@pytest.mark.parametrize(
    ("code", "old", "new"),
    [
        (WARNINGS, "Rash occurs [see Dosage (2.1)].", "Rash occurs [see Dosage and Use (2.3), Table 4]."),
        (WARNINGS, "Patiens on zorvexmab will be tested.", "The patients on Zorvex are tested."),
        (
            DOSAGE,
            "Swallow it whole with some water. Rest for an hour or so after each of the doses.",
            "Rest for an hour or so after each of the doses. Swallow it whole with some water.",
        ),
        (ADVERSE, "To report, contact Acme at 1-800-555-0100.", "To report, contact Bolt Inc. at 1-877-555-0199."),
        (WARNINGS, "Rest.\nMade for you.\nDistributed by Acme, Basel", "Rest.\nMade for you.\nMarketed by Bolt, Cork"),
        (WARNINGS, "Rest.\nAcme\n1 Main Street\nSalem, MA 01970", "Rest.\nBolt\n9 Elm Road\nDover, NH 03820"),
        (SUPPLIED, "10 mg: bottles of 30", "10 mg: bottles of 30\n10 mg: cartons of 100, NDC 0000-0001-02"),
    ],
)
def test_an_edit_that_says_nothing_of_the_drug_is_editorial(code, old, new):
    assert natures(code, old, new) == ["editorial"]


def test_only_clinical_sections_raise_findings_and_their_quotes_stand(store):
    changed = sql(store, "SELECT new_version, loinc FROM gold.label_changes WHERE clinical ORDER BY ALL")
    assert [tuple(row.values()) for row in changed] == [(10, BOXED), (10, WARNINGS)]
    first, boxed, warning = sql(store, "FROM gold.findings WHERE set_id = 'zorvex-set' ORDER BY published_at, summary")
    assert (first["kind"], first["materiality"]) == ("new_document", 0.1)
    assert (boxed["before"], boxed["materiality"] > warning["materiality"] > 0.7) == ("No such section", True)
    assert (warning["drug"], warning["before"], warning["quote"]) == ("Zorvex", "Not stated", LIVER)
    with assay.open(store.root) as reader:
        page = reader.page(warning["locator"])
    assert (page["citation"], LIVER in page["text"]) == ("Zorvex label v10, Warnings and Precautions", True)


def test_versions_follow_their_numbers_and_count_once(store):
    def held(day):
        rows = sql(store, "FROM gold.labels WHERE set_id = 'zorvex-set' ORDER BY version", day)
        return [(row["version"], row["read_from"], row["current"]) for row in rows]

    assert held("2024-01-31") == [(1, "spl", True)]
    assert held("2024-02-01") == [(1, "spl", False), (2, "openfda", False), (10, "spl", True)]


def test_the_order_of_import_changes_no_answer(store, home):
    ingest(home, *FILES[3:5])
    ingest(home, *reversed(FILES))
    for day in ("2023-07-01", "2025-01-01"):
        assert gold(home, day, views=VIEWS) == gold(store, day, views=VIEWS)


def test_a_new_version_recomputes_only_its_own_label(store, new_home, monkeypatch):
    home = new_home(store)
    with monkeypatch.context() as patch:
        patch.setattr("fixtures.derivations", lambda *_: {})
        ingest(home, file(spl("copied-set", 2, "2024-05-01", "Zorvex", WARNED, repackaged=True)), publish=False)
    steps = derivations(Settings(), code_hash())
    with writer(home) as con:
        assert [steps[name].update(con) for name in ("label_versions", "label_changes", "labels findings")] == [1, 1, 1]


def test_a_label_finds_its_company_and_makes_none(store):
    tickers = {row["set_id"]: row["ticker"] for row in sql(store, "FROM gold.labels")}
    assert tickers == {"zorvex-set": None, "copied-set": None, "quelm-set": "BOLT", "other-set": "ACME"}
    assert sql(store, "SELECT count(*) AS n FROM gold.companies") == [{"n": 2}]
    assert sql(store, "FROM gold.semper_maior_metrics") == []


def test_list_shows_the_latest_versions(labels):
    rows = json.loads(labels("list", "zorvex", "--json").out)
    assert [(row["role"], row["version"], row["last_clinical_change"]) for row in rows] == [
        ("repackager", 1, None),
        ("holder", 10, "2024-02-01"),
    ]
    assert "Boxed Warning, Warnings and Precautions" in labels("list", "--versions").out
    assert "holds no label" in labels("list", "--as-of", "2020-06-01").err


def test_diff_redlines_the_holders_label(labels):
    assert f"{{+{LIVER}+}}" in labels("diff", "zorvexmab", "--section", "warnings").out
    quiet = labels("diff", "Zorvex", "--from", "v1", "--to", "2").out
    assert ("No clinical change." in quiet, "Elm Road" in quiet) == (True, False)
    assert "[-30-]{+90+} tablets" in labels("diff", "Zorvex", "--to", "2", "--all").out
    assert json.loads(labels("diff", "Zorvex", "--section", "pregnancy", "--json").out)["sections"] == []


@pytest.mark.parametrize("copy", ["Zorvex", "zorvex boxit", "COPIED-S"])
def test_compare_shows_what_a_copy_lacks(labels, copy):
    sections = json.loads(labels("compare", "Zorvex", copy, "--json").out)["sections"]
    assert {s["loinc"]: (s["only_a"][-1], bool(s["b"])) for s in sections if s["only_a"] or s["only_b"]} == {
        BOXED: ("It can harm the liver.", False),
        WARNINGS: (LIVER, True),
    }


def test_compare_prints_rivals_side_by_side(labels, monkeypatch):
    monkeypatch.setenv("COLUMNS", "120")
    out = labels("compare", "Zorvex", "Quelm Bolt", "--section", WARNINGS, "--full").out
    assert re.search(r"Rash can occur\. +Rash can occur\.", out)
    assert f"+ {LIVER}" in out


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["diff", "Zorvx"], "Did you mean Zorvex"),
        (["diff", "Quelm"], "quelm-set  Quelm (Bolt)"),
        (["diff", "Zorvex", "--from", "7"], "holds v1, v2, v10"),
        (["diff", "Zorvex", "--from", "10", "--to", "1"], "v10 is later than v1"),
        (["diff", "Zorvex", "--as-of", "2023-12-31"], "before v1 to compare"),
        (["diff", "Zorvex", "--section", "weather"], "Choose from Boxed Warning (34066-1)"),
        (["compare", "quelm-set", "quelm-set"], "names the first label again"),
    ],
)
def test_a_name_that_fits_nothing_gets_suggestions(labels, arguments, said):
    code, _, err = labels(*arguments)
    assert (code, said in err) == (1, True), err


def test_reading_labels_imports_nothing_heavy(store):
    command = [sys.executable, "-X", "importtime", "-m", "assay", "labels", "diff", "Zorvex", "--home", store.root]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert not re.findall(r"\| +(dagster|dbt|torch)$", done.stderr, re.M)


@pytest.fixture(scope="module")
def real(shared, new_home):
    home = new_home()
    ingest(home, *intake.arrivals(home, [], [shared / "corpus" / "catalogs" / "labels.csv"], Metadata()))
    with assay.open(home.root) as reader:
        yield reader


def test_every_real_pair_of_versions_matches_the_key(real, shared):
    with (shared / "keys" / "labels.tsv").open() as key:
        pairs = [row for row in csv.DictReader(key, delimiter="\t") if "inomax" in row["new_path"]]
    assert len(pairs) == 9
    for pair in pairs:
        version = re.search(r"_v(\d+)", pair["new_path"])[1]
        found = real.sql(f"SELECT loinc FROM gold.label_changes WHERE clinical AND new_version = {version}")
        assert {row["loinc"] for row in found} == set(filter(None, pair["changed_loinc"].split(","))), version
        assert real.label_diff("INOmax", new=int(version))["clinical_change"] == (pair["clinical_change"] == "true")


def test_every_real_quote_stands_on_its_page(real):
    pages = {row["locator"]: row["text"] for row in real.sql("FROM gold.pages")}
    found = real.sql("FROM gold.findings WHERE kind = 'label_change'")
    assert len(found) == 36
    for finding in found:
        quotes = {side: finding[f"{side}quote"] for side in ("", "before_") if finding[f"{side}quote"]}
        assert quotes
        assert all(quote in pages[finding[f"{side}locator"]] for side, quote in quotes.items())


def test_the_real_repackagers_copy_lacks_a_warning(real):
    compared = real.label_compare("Lipitor", "Lipitor PD-Rx", "warnings")
    assert (compared["a"]["role"], compared["b"]["role"]) == ("holder", "repackager")
    assert "immune-mediated necrotizing myopathy" in compared["sections"][0]["only_a"][0]
