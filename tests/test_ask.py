"""`assay ask` over tables: what each route answers, and above all what it leaves alone."""

import json
from datetime import date

import pytest
import study_files
from deal_documents import CASH as PRICE
from deal_documents import PAYS, agreement
from fda_files import part_d, patent, patents, products
from fixtures import (
    CASH,
    NET_INCOME,
    OCF,
    REVENUE,
    SECURITIES,
    InlineXbrl,
    companyfacts,
    fact,
    file,
    form_13f,
    holding,
    html,
    ingest_all,
    quote,
    table,
)
from reports import article, pubmed, study

from assay.model.errors import AssayError
from assay.model.questions import Query, Reply
from assay.research import ask as asking
from assay.research.ask.periods import Calendar, When, take_periods
from assay.research.ask.question import Question
from assay.store.snapshot import Snapshot

NO_PAGE = Query(route="search", query="", status="not_found")
TODAY = date(2026, 1, 5)
YEAR, BEFORE = "2024-01-01/2024-12-31", "2023-01-01/2023-12-31"


def annual_report():
    xbrl = InlineXbrl(form="10-K", period="2024-12-31")

    def row(label, concept, *values, **dimensions):
        tagged = zip(values, (YEAR, BEFORE), strict=True)
        return label, *(xbrl.millions(concept, value, period, dimensions=dimensions) for value, period in tagged)

    rows = [
        row("Zorvexa", REVENUE, 300, 200, **{"srt:ProductOrServiceAxis": "x:ZorvexaMember"}),
        row("Quilvax 9", REVENUE, 100, 120, **{"srt:ProductOrServiceAxis": "x:Quilvax9Member"}),
        row("Total revenues", REVENUE, 400, 320),
        row("Cost of sales", "us-gaap:CostOfGoodsAndServicesSold", 100, 90),
        row("Plant closure charges", "x:Shutdown", 7, 3),
        row("Net loss", NET_INCOME, -50, -40),
    ]
    abroad = row("United States", REVENUE, 250, 210, **{"srt:StatementGeographicalAxis": "country:US"})
    return file(xbrl.document("<h1>FORM 10-K</h1>", table(*rows), table(abroad)), published="2025-02-15")


@pytest.fixture(scope="module")
def store(new_home):
    bolt = companyfacts(
        "BOLT",
        fact(REVENUE, BEFORE, 90, "2024-02-20", "10-K"),
        fact(REVENUE, BEFORE, 80, "2025-02-20", "10-K"),
        fact(REVENUE, YEAR, 100, "2025-02-20", "10-K"),
        fact(CASH, "2025-09-30", 60, "2025-11-05"),
        fact(SECURITIES, "2025-09-30", 60, "2025-11-05"),
        fact(OCF, "2025-07-01/2025-09-30", -20, "2025-11-05"),
    )
    arms = {"New": ("EXPERIMENTAL", "Zorvatinib"), "Old": ("ACTIVE_COMPARATOR", "Docetaxel")}
    papers = pubmed(
        article(1, "The objective response rate was 52% with zorvatinib.", issued="2024 Jun 2"),
        article(2, "The objective response rate was 41% with zorvatinib."),
    )
    deal = agreement(PRICE, f"{PAYS} a termination fee of $20,000,000.")
    books = products(), patents(patent(1, 2030, "S")), part_d("Zorvexa,Zorvatinib,Overall,2000000,1000000")
    ingest_all(
        home := new_home(),
        annual_report(),
        bolt,
        quote("BOLT", "2026-01-02", cap=100),
        file(form_13f(1263508, holding("BOLT"))),
        file(json.dumps(study_files.study(nct_id="NCT09000002"))),
        file(study(1, "Zorvatinib in Lung Cancer", arms, "Objective response rate")),
        file(papers),
        file(html("".join(f"<p>{line}</p>" for line in deal.split("\n"))), published="2025-05-05"),
        *(file(text, published="2025-06-01") for text in books),
    )
    return home


@pytest.fixture(scope="module")
def snapshot(store):
    with Snapshot(store, TODAY) as opened:
        yield opened


@pytest.fixture
def tables(monkeypatch, snapshot):
    """Asks the tables alone: pages have nothing to say."""
    monkeypatch.setattr(asking, "Searcher", lambda snapshot: None)
    monkeypatch.setattr(asking.passages, "reply", lambda *_, **__: Reply(queries=[NO_PAGE]))
    return lambda question, on=snapshot: asking.ask(on, question, lexical=True)


def said(answer):
    assert answer.withheld == 0
    return " ".join(sentence.text for sentence in answer.sentences)


@pytest.mark.parametrize(
    ("text", "periods"),
    [
        ("third quarter of fiscal 2025", [When(2025, 3, 3)]),
        ("FY24", [When(2024, 4, 12)]),
        ("at year end 2024", [When(2024, 4, 12)]),
        ("the first nine months of 2025", [When(2025, 3, 9)]),
        ("1H24", [When(2024, 2, 6)]),
        ("six months ended July 2, 2023", [When(day=date(2023, 7, 2), months=6)]),
        ("as of 12/31/2023", [When(day=date(2023, 12, 31))]),
        ("Q1 and Q2 2024", [When(2024, 1, 3), When(2024, 2, 3)]),
        ("2022 in the 2023 10-K", [When(2022, 4, 12)]),
        ("last year", [When(2025, 4, 12)]),
        ("the most recent quarter", [When(months=3)]),
    ],
)
def test_periods_are_read_as_people_write_them(text, periods):
    question = Question(text, text, {})
    assert (take_periods(question, TODAY), question.left) == (periods, [])


def test_a_fiscal_year_need_not_be_the_calendars():
    assert Calendar(9).words(date(2024, 12, 28), 3) == "in Q1 FY2025 (ended 2024-12-28)"
    assert Calendar(12).words(date(2023, 1, 1), 12) == "in FY2022 (ended 2023-01-01)"


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ("What did Acme's total sales come to in 2024?", "revenue came to $400.0M in FY2024"),
        ("acme top line fy24", "revenue came to $400.0M in FY2024"),
        ("How much money did Acme lose in 2023?", "net loss came to $40.0M"),
        ("Did ACME's net loss widen in 2024?", "net loss rose by $10.0M, or 25%"),
        ("How fast did Zorvexa sales grow in 2024?", "rose by $100.0M, or 50%"),
        ("Quilvax 9 revenue in 2023", "$120.0M"),
        ("What share of Acme's 2024 revenue came from Zorvexa?", "75%"),
        ("Acme's U.S. revenue in 2024", "$250.0M"),
        ("What was Acme's gross margin in 2024?", "75%"),
        ("What were Acme's plant closure charges in 2024?", "$7.0M"),
        ("What was Acme's best-selling product in 2023?", "Zorvexa revenue was the largest"),
        ("Who had more revenue in 2024, Bolt or Acme?", "exceeded Bolt Fictional Bio's ($100.0M) by $300.0M"),
        ("Combined revenue of Acme and Bolt in 2024", "$500.0M"),
        ("How much cash does Bolt have?", "$120.0M"),
        ("What is Bolt's runway?", "1.50 years"),
        ("Is BOLT in the danger zone?", "was in the Danger Zone"),
        ("Which companies are below cash?", "1 company below cash: BOLT"),
        ("Which specialists own Bolt?", "1,000 shares"),
        ("What is Harbor paying per share for Quill?", "$12.50 a share"),
        ("What is the break-up fee in the Quill deal?", "$20.0M"),
        ("How many patients are in the ZENITH trial?", "Enrollment: 300"),
        ("Is there a head-to-head trial of zorvatinib and docetaxel?", "against each other"),
        ("What is zelvatinib's mechanism of action?", "VEGFR inhibitor"),
        ("When does Zorvexa lose exclusivity?", "2030-01-09"),
        ("How much did Medicare spend on Zorvexa?", "$1.0M"),
        ("When is the next readout for zorvatinib?", "2026-06"),
        ("Has Bolt restated its financials?", "$90.0M"),
        ("Did Bolt restate any prior-period revenue?", "$90.0M"),
        ("Anything about smaller revenue at Bolt?", "restates revenue"),
        ("How fast did Zorvexa grow in 2024?", "or 50%"),
        ("Remind me, how much did Acme rake in from Zorvexa in 2024?", "$300.0M"),
        ("How much did Acme earn in 2024?", "net loss came to $50.0M"),
        ("What would Quill owe Harbor if it walked away?", "$20.0M"),
        ("Summarize the Harbor-Quill deal", "$12.50 a share"),
        ("How many subjects did they end up signing up for NCT09000002?", "Enrollment: 300"),
        ("Tell me about ZENITH", "Lead sponsor: "),
        ("What is the primary endpoint of NCT09000001?", "Objective response rate"),
        ("What did NCT09000001 show?", "41%"),
        ("Which trials test zorvatinib?", "NCT09000001"),
        ("Has anyone run zorvatinib against docetaxel?", "against each other"),
        ("Who else is working on VEGFR?", "elvatinib"),
        ("When can generics of Zorvexa enter the market?", "2030-01-09"),
        ("How did Medicare's bill for Zorvexa change?", "a change of -50%"),
        ("Is any smart money in Bolt?", "1,000 shares"),
    ],
)
def test_answers(tables, question, words):
    assert words in said(tables(question))


@pytest.mark.parametrize(
    "question",
    [
        "Why did Acme's revenue rise in 2024?",
        "How does Acme generate revenue?",
        "What will Acme's revenue be?",
        "What was Acme's revenue in 2027?",
        "What was Acme's revenue in December 2024?",
        "What was Acme's revenue in Q2 2024?",
        "What was Acme's revenue in Japan in 2024?",
        "What were Zorvexa's US sales in 2024?",
        "What were Bolt's Zorvexa sales in 2024?",
        "What was Acme's deferred revenue in 2024?",
        "What was Acme's adjusted net income in 2024?",
        "What was the gross margin on Zorvexa in 2024?",
        "What was Roche's revenue in 2024?",
        "What is Acme paying per share for Quill?",
        "What is the reverse termination fee in the Quill deal?",
        "Why was the ZENITH trial terminated?",
        "How many patients relapsed in ZENITH?",
        "How many patients completed ZENITH?",
        "How many patients did ZENITH enroll in Japan?",
        "What fee would Harbor pay if it walked away from Quill?",
        "What price did Harbor originally offer for Quill?",
        "When does Zorvexa lose exclusivity in Europe?",
        "When does the Zorvexa patent lawsuit end?",
        "Who is challenging Zorvexa's patents?",
        "How much revenue did Acme defer in 2024?",
        "How much cash did Bolt squander?",
        "How much did Acme spend on Zorvexa in 2024?",
        "Did Bolt restate its inventory?",
        "Did Bolt restate anything in 2019?",
    ],
)
def test_no_table_answers_another_question(tables, question):
    assert said(tables(question)) == ""


def test_a_verb_that_was_passed_over_is_named(tables):
    answer = tables("How much is Harbor shelling out per share for Quill?")
    assert "$12.50 a share" in said(answer)
    assert answer.warnings == ("the tables answered without reading “shelling”",)


@pytest.mark.parametrize("question", ["Why was ZENITH halted?", "Which questions did Acme dodge on its last call?"])
def test_pages_do_not_answer_what_only_a_table_can_tell(tables, question):
    answer = tables(question)
    assert (answer.answered, "search" in {query.route for query in answer.queries}) == (False, False)
    assert answer.warnings


def test_a_restated_value_gives_both_and_only_once_it_is_known(tables, store):
    answer = tables("Bolt's revenue in 2023")
    assert [sentence.label for sentence in answer.sentences] == [None, "Superseded"]
    assert "$80.0M in FY2023 (ended 2023-12-31), as restated" in said(answer)
    assert [bool(excerpt.caveat) for excerpt in answer.context] == [False, True]
    with Snapshot(store, date(2024, 6, 1)) as then:
        assert said(tables("Bolt's revenue in 2023", then)).endswith("$90.0M in FY2023 (ended 2023-12-31).")


def test_the_result_that_stands_comes_first(tables):
    first, second = tables("What was the ORR in NCT09000001?").sentences
    assert ("41%" in first.text, "52%" in second.text, second.label) == (True, True, "Superseded")


def test_companies_without_an_answer_are_named(tables):
    answer = tables("Compare the net income of Acme, Bolt and Roche in 2024")
    assert "$50.0M" in said(answer)
    assert [name for name in ("Acme", "Bolt", "Roche") if name in " ".join(answer.warnings)] == ["Bolt", "Roche"]


def test_a_stale_metric_is_given_as_last_known(tables, store):
    with Snapshot(store, date(2026, 12, 1)) as later:
        answer = tables("What is Bolt's runway?", later)
    assert "1.50 years on 2025-09-30" in said(answer)
    assert answer.warnings[0].startswith("stale: this was last known")


def test_it_gives_no_advice(tables):
    answer = tables("Should I buy Bolt, given its runway?")
    assert not answer.answered
    assert "never says whether to buy or sell" in answer.warnings[0]


@pytest.mark.parametrize(
    ("question", "cause"),
    [(" ?", "empty"), ("revenue " * 200, "limit is 1,000"), ("Bolt's cash on 2/31/2025", "not a date")],
)
def test_bad_questions_name_their_cause(tables, question, cause):
    with pytest.raises(AssayError, match=cause):
        tables(question)


def test_the_command(cli, store):
    options = "--lexical", "--home", store.root, "--as-of", TODAY
    answered = cli("ask", "Acme revenue in 2024", "--json", *options)
    answer = json.loads(answered.out)
    assert (answered.code, answer["answered"], answer["sentences"][0]["claim_class"]) == (0, True, "verified")
    assert "| Total revenues | 400,000" in cli("ask", "Acme revenue in 2024", "--context", *options).out
    refused = cli("ask", "Acme revenue in 2031", *options)
    assert refused.code == 1
    assert "No answer" in refused.out
    assert "facts: revenue of Acme Fictional Bio, FY2031: not found" in refused.out


@pytest.mark.parametrize("company", ["Moderna", "CRBU"])
def test_a_company_that_is_possibly_in_danger_is_not_cleared_by_an_older_verdict(corpus_home, tables, company):
    with Snapshot(corpus_home, TODAY) as today:
        answer = tables(f"Is {company} in the danger zone?", today)
    assert f"was possibly in the Danger Zone on {TODAY}" in said(answer)
