import json
import shutil

import numpy as np
import pytest
from fixtures import cik_of, file, html, ingest, quote, table
from hypothesis import given, settings
from hypothesis import strategies as st
from label_fixtures import INDICATIONS, WARNINGS, spl

import assay
from assay.model.progress import Reporter
from assay.platform.dbt_project import code_hash
from assay.search import models
from assay.search.filters import Filters
from assay.search.passages import passages
from assay.search.periods import periods_in
from assay.search.searcher import Searcher
from assay.search.statements import statements_on
from assay.search.words import words
from assay.store import intake
from assay.store.snapshot import Snapshot
from assay.watch.due import due

COMPANIES = {
    "ACME": "Acme Block Therapeutics",
    "BJC": "Bolt & Jolt Corp",
    "ORR": "Rhythm Orchard Inc",
    "BMY": "Orchard Mills",
}
FLOWS = table(
    ("Depreciation", "1,100", "1,000"),
    ("Net cash used in operating activities", "(9,100)", "(8,200)"),
    ("Purchases of property and equipment", "(2,300)", "(1,400)"),
)


def report(ticker, year, *pages, form="10-K", period=None):
    marked = [f"<p>{page}</p><p>{number}</p>" for number, page in enumerate(pages, 11)]
    known = {"ticker": ticker, "cik": cik_of(ticker), "company": COMPANIES[ticker], "form": form}
    body = html(*marked) + f"<!-- {ticker} {year} {form} -->"
    return file(
        body,
        **known,
        period=period or str(year),
        published=f"{year + (form == '10-K')}-10-15",
        url=f"https://example.com/{year}",
    )


def acme(year):
    return report(
        "ACME",
        year,
        "<b>Item 1. Business</b></p><p>"
        "In KEYNOTE-189 (NCT02578680), pembrolizumab had an objective response rate of 48%.",
        "In KEYNOTE-407 (NCT02775435), pembrolizumab had an objective response rate of 58%, the best rate of response.",
        "<b>Item 1A. Risk Factors</b></p><p>"
        "The confirmed ORR may fall. Manufacturing may fail, and capital expenditures may rise.",
        "<b>Item 7. Management's Discussion and Analysis</b></p><p>"
        "Manufacturing improved. See the cash flow statement for capital expenditures.",
        f"<b>Consolidated Statements of Cash Flows</b></p>{FLOWS}<p>",
    )


@pytest.fixture(scope="module")
def store(new_home):
    label = spl(
        "00000000-0000-4000-8000-000000000001",
        1,
        "2023-01-10",
        "Zorvia",
        {INDICATIONS: "Treats gout.", WARNINGS: "Hepatotoxicity has occurred."},
    )
    ingest(
        home := new_home(),
        acme(2022),
        acme(2023),
        report("ACME", 2023, "Manufacturing was on schedule.", form="10-Q", period="2023Q2"),
        report(
            "BJC",
            2023,
            "Manufacturing, manufacturing and more manufacturing.",
            "Heart rhythm was normal. Heart block was rare.",
        ),
        report(
            "ORR", 2023, "Our manufacturing is done by others, whom we pay well for their many and various services."
        ),
        report("BMY", 2023, "We grind."),
        file(label),
        quote("GONE", "2023-01-05", cap=10),
    )
    return home


@pytest.fixture(scope="module")
def reader(store):
    with assay.open(store.root) as opened:
        yield opened


@pytest.fixture(scope="module")
def searcher(store):
    with Snapshot(store) as snapshot:
        yield Searcher(snapshot)


def cited(reader, query, **filters):
    return [hit["citation"].removeprefix("Acme Block Therapeutics ") for hit in reader.search_pages(query, **filters)]


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("FY2018 capex", ["FY2018"]),
        ("from FY21 to fiscal year 2022", ["FY2021", "FY2022"]),
        ("the quarter ended March 31, 2024, and 1H25", ["2024-03-31", "Q2 2025"]),
        ("2017-2019", ["FY2017", "FY2019"]),
        ("Q2 of FY2023, 2021 Q1, 3Q24 and Q4'22", ["Q2 2023", "Q1 2021", "Q3 2024", "Q4 2022"]),
        ("the third quarter of 2025", ["Q3 2025"]),
        ("MK-2010 cost $2019 for 2,020 patients, or 2021.5", []),
    ],
)
def test_periods_are_read_as_people_write_them(text, periods):
    assert [str(period) for _, period in periods_in(text)] == periods


@pytest.mark.parametrize(
    ("query", "companies"),
    [
        ("ACME cash", ["Acme Block Therapeutics"]),
        ("what is acme's cash", ["Acme Block Therapeutics"]),
        ("ABT against B&J", ["Acme Block Therapeutics", "Bolt & Jolt"]),
        ("bolt and jolt or BnJ", ["Bolt & Jolt"]),
        ("What is Rhythm's cash?", ["Rhythm Orchard"]),
        ("$ORR cash", ["Rhythm Orchard"]),
        ("What was the ORR?", []),
        ("BMY against BMI", ["Orchard Mills"]),
        ("does it upset heart rhythm", []),
        ("Rhythm of the heart, and heart block", []),
    ],
)
def test_companies_are_told_from_words(searcher, query, companies):
    assert searcher.search(query).route["companies"] == companies


def test_the_right_trial_of_a_drug_is_found_by_any_of_its_names(reader):
    assert cited(reader, "Keytruda ORR in Keynote 189 in FY2023")[0] == "10-K FY2023, p. 11"
    assert set(cited(reader, "MK3475 response rate in NCT02775435")) == {"10-K FY2022, p. 12", "10-K FY2023, p. 12"}


def test_a_trial_that_no_page_names_is_said_to_be_missing(searcher, reader):
    assert "names KEYNOTE-999" in searcher.search("response rate in KEYNOTE-999", stage="lexical").notes[0]
    assert cited(reader, "response rate", trial="KEYNOTE-999") == []


def test_related_terms_stay_apart(searcher, reader):
    assert list(searcher.search("confirmed ORR").route["synonyms"]) == ["confirmed objective response rate"]
    assert cited(reader, "cORR in 2023")[0] == "10-K FY2023, p. 13"
    assert "10-K FY2023, p. 11" not in cited(reader, "cORR in 2023")[:1]
    assert cited(reader, "ORR in 2023")[0] in ("10-K FY2023, p. 11", "10-K FY2023, p. 12")


def test_the_period_and_the_kind_of_document_choose_among_equals(reader):
    assert cited(reader, "Acme manufacturing in Q2 2023")[0] == "10-Q Q2 2023, p. 11"
    assert cited(reader, "Acme manufacturing in FY2022")[0].startswith("10-K FY2022")
    assert cited(reader, "Acme manufacturing, 2023 annual report")[0].startswith("10-K FY2023")


def test_a_statement_outranks_the_pages_that_mention_it(reader):
    assert cited(reader, "Acme FY2022 capex, from the cash flow statement")[0] == "10-K FY2022, p. 15"
    assert cited(reader, "Acme FY2022 free cash flow")[0] == "10-K FY2022, p. 15"


def test_a_discussion_of_a_statement_is_not_one():
    rows = "\n| Net cash from operating activities | 1,100 | 1,200 | 1,300 |" * 2
    assert statements_on(f"Acme, Inc. Consolidated Statements of Cash Flow s{rows}") == ["cash flow statement"]
    assert statements_on(f"Analysis of the Statements of Cash Flows{rows}") == []
    assert statements_on(f"Our statements of cash flows show the following:{rows}") == []


def test_a_question_about_two_companies_gets_hits_for_both(reader):
    assert [hit["ticker"] for hit in reader.search_pages("Acme and Rhythm manufacturing", limit=2)] == ["ACME", "ORR"]


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"ticker": "BJC"}, ["Bolt & Jolt 10-K FY2023, p. 11"]),
        ({"ticker": "B&J"}, ["Bolt & Jolt 10-K FY2023, p. 11"]),
        ({"form": "10q"}, ["10-Q Q2 2023, p. 11"]),
        ({"period": "2023Q2"}, ["10-Q Q2 2023, p. 11"]),
        ({"section": "Item 1A", "period": "2022"}, ["10-K FY2022, p. 13"]),
        ({"section": "MD&A", "period": "FY2022"}, ["10-K FY2022, p. 14"]),
        ({"drug": "Keytruda"}, []),
    ],
)
def test_a_filter_is_never_relaxed(reader, filters, found):
    assert cited(reader, "manufacturing", **filters) == found


def test_a_labels_pages_are_its_drugs_though_they_do_not_name_it(reader):
    [hit] = reader.search_pages("Does Zorvia cause liver injury?", section="warnings")
    assert hit["citation"].startswith("Zorvia label v1, ")
    assert "Hepatotoxicity" in hit["snippet"]


def test_what_the_store_lacks_is_said(searcher):
    assert searcher.search("GONE manufacturing", stage="lexical").notes == ["the store has no documents of GONE"]
    nowhere = searcher.search("manufacturing", Filters(["BJC"], sections=["Part II, Item 1A"]), stage="lexical")
    assert (nowhere.documents, nowhere.notes) == ([], ["the store has no page of Bolt & Jolt that meets the filters"])


def test_compared_drugs_take_turns(reader):
    first, second = reader.search_pages("Keytruda vs Zorvia", limit=2)
    assert (first["ticker"], second["citation"][:6]) == ("ACME", "Zorvia")


def test_a_quoted_phrase_is_required(reader):
    assert cited(reader, 'Acme "manufacturing improved"', period="2023") == ["10-K FY2023, p. 14"]
    assert cited(reader, 'Acme "manufacturing collapsed"') == []


def test_no_later_document_is_found(store):
    with assay.open(store.root, "2023-12-31") as earlier:
        assert set(cited(earlier, "manufacturing in 2023")) == {
            "10-K FY2022, p. 13",
            "10-K FY2022, p. 14",
            "10-Q Q2 2023, p. 11",
        }
    with assay.open(store.root, "2001-01-01") as before_all:
        assert cited(before_all, "manufacturing") == []


def test_search_shows_what_the_snapshot_does(new_home, store):
    copy, news = new_home(store), report("BJC", 2024, "A zeppelin was bought.")
    ingest(copy, news, publish=False)
    with assay.open(copy.root) as reader:
        assert cited(reader, "zeppelin") == []
    ingest(copy)
    with assay.open(copy.root) as reader:
        [hit] = reader.search_pages("zeppelin")
        [published] = reader.sql("SELECT max(published_at) AS moment FROM store.snapshots")
    intake.withdraw(copy, hit["doc_id"], "wrong")
    ingest(copy)
    with assay.open(copy.root) as now, assay.open(copy.root, known_at=published["moment"]) as then:
        assert (cited(now, "zeppelin"), cited(then, "zeppelin")) == ([], [hit["citation"]])


def test_a_lost_index_is_built_again(new_home, store, cli):
    shutil.rmtree((copy := new_home(store)).index)
    assert "`assay refresh` builds it" in cli("search", "manufacturing", "--home", copy.root).err
    assert due(copy, code_hash()).reason == "pages to index"


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.text()
    | st.lists(
        st.sampled_from(['"', "(", "AND", "*", "text:", "\\", "$", "&", "-", "\ud800", "Q1", "acme", "2023", " "])
    ).map("".join)
)
def test_any_text_is_a_valid_query(reader, query):
    assert all(hit["snippet"] in reader.page(hit["locator"])["text"] for hit in reader.search_pages(query, limit=1))


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.text("ab .\n", max_size=300))
def test_passages_are_verbatim_and_leave_nothing_out(text):
    assert all(piece in text and len(piece) <= 42 for piece in passages(text, 40))
    assert "".join("".join(passages(text, 40)).split()) == "".join(text.split())


def test_a_store_extends_the_vocabulary(new_home, store):
    copy = new_home(store)
    copy.vocabulary.write_text(
        '[drugs]\nKeytruda = ["XK-9"]\n[synonyms]\nmanufacturing = ["CMC"]\n[companies]\nBJC = ["Sparky"]'
    )
    with assay.open(copy.root) as reader:
        assert cited(reader, "XK-9 in KEYNOTE-189", period="2022", drug="xk9") == ["10-K FY2022, p. 11"]
        assert cited(reader, "Sparky's CMC") == ["Bolt & Jolt 10-K FY2023, p. 11"]
    copy.vocabulary.write_text("[synonyms]\nORR = 3")
    with assay.open(copy.root) as reader, pytest.raises(assay.AssayError, match=r"vocabulary\.toml: synonyms\.ORR"):
        reader.search_pages("ORR")


def test_the_command_says_what_it_understood_and_that_it_is_lexical(cli, store):
    code, out, err = cli(
        "search", "Acme's Keytruda ORR in KEYNOTE-189, FY22 10-K", "--json", "--limit", 1, "--home", store.root
    )
    [hit] = json.loads(out)
    assert (code, hit["page_no"], hit["url"], hit["locator"]) == (
        0,
        1,
        "https://example.com/2022",
        f"{hit['doc_id']}#p1",
    )
    assert "companies Acme Block Therapeutics; trials KEYNOTE-189; periods FY2022; kinds annual report" in err
    assert "this search is lexical" in err


class Topics:
    """Stands in for both models: a text is about the heart, or it is not."""

    def __init__(self):
        self.embedded = []

    def encode(self, texts, **_):
        self.embedded += texts
        return np.array([[1.0, 0] if {"heart", "cardiac"} & set(words(text)) else [0, 1.0] for text in texts])

    def predict(self, pairs, **_):
        return [9.0 if "by others" in text else -9.0 for _, text in pairs]


def test_the_models_find_pages_without_a_shared_word_and_embed_each_text_once(new_home, store, monkeypatch):
    model = Topics()
    monkeypatch.setattr(models, "_load", lambda *_: model)
    with Snapshot(new_home(store)) as snapshot:
        searcher = Searcher(snapshot)
        assert searcher.search("cardiac", stage="lexical").hits == []
        found = searcher.search("cardiac")
        assert (found.stage, [hit["citation"] for hit in found.hits]) == (
            "reranked",
            ["Bolt & Jolt 10-K FY2023, p. 12"],
        )
        hybrid, reranked = (
            [hit["ticker"] for hit in searcher.search("manufacturing", stage=s).hits] for s in ("hybrid", "reranked")
        )
        assert reranked.index("ORR") < hybrid.index("ORR")
        assert searcher.embed([], Reporter()) == len(searcher.pages)
    pages = [text for text in model.embedded if text not in ("cardiac", "manufacturing")]
    assert len(pages) == len(set(pages)) < len(searcher.pages)


@pytest.mark.slow
@pytest.mark.models
def test_the_real_models_answer_a_paraphrase(new_home, store):
    with Snapshot(new_home(store)) as snapshot:
        found = Searcher(snapshot).search("Were there cardiac arrhythmias?")
    if found.notes:
        pytest.skip(found.notes[0])
    assert found.hits[0]["citation"] == "Bolt & Jolt 10-K FY2023, p. 12"
