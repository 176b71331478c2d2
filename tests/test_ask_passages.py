from datetime import date

import pytest
from call_fixtures import seeking_alpha
from fixtures import cik_of, file, html, ingest, table
from label_fixtures import BOXED, DOSAGE, INDICATIONS, spl
from model_server import ModelServer, Status

from assay.evidence.sentences import Gate
from assay.model.sentences import Quantity, Sentence
from assay.research.ask.passages import reply, weighing, worded
from assay.search.models import Unavailable
from assay.search.searcher import Searcher
from assay.store.snapshot import Snapshot

COMPANIES = {"ACME": "Acme Biologics", "BOLT": "Bolt Therapeutics"}
STAFF = "How many employees does Acme have?"


def known(ticker):
    return {"ticker": ticker, "cik": cik_of(ticker), "company": COMPANIES[ticker]}


def report(ticker, year, *pages):
    body = html(*(f"<p>{page}</p><p>{number}</p>" for number, page in enumerate(pages, 11)))
    return file(body, **known(ticker), form="10-K", period=str(year), published=f"{year + 1}-02-15")


def label(version, dose):
    sections = {
        BOXED: "Zedumab can cause fatal liver failure.",
        INDICATIONS: "Zorvex is indicated for the treatment of lupus in adults.",
        DOSAGE: f"The recommended dose is {dose} mg once daily.",
    }
    set_id = "00000000-0000-4000-8000-000000000001"
    return file(spl(set_id, version, f"202{version}-03-01", "Zorvex", sections, generic="zedumab"))


@pytest.fixture(scope="module")
def store(new_home):
    sales = table(("(in millions)", "2024", "2023"), ("Zorvex", "$412", "$300"), ("Plimab", "$77", "$91"))
    ingest(
        home := new_home(),
        report("ACME", 2023, "We had 310 employees at the end of 2023."),
        report(
            "ACME",
            2024,
            "We had 425 employees at the end of 2024. Our employees may leave us.",
            "Interest expense increased in 2024. The increase was due to a new lease in Dublin.",
            f"Product sales were as follows:</p>{sales}<p>We compete with Corvane, which sells a cheaper drug.",
            "In March 2024, we licensed ACM-101 from Harbor University. We paid an upfront fee of $12 million, and",
            "will owe royalties on its sales.",
            "In Europe we also compete with Dunmore, the maker of an older tablet.",
        ),
        report("BOLT", 2024, "We had 88 employees at the end of 2024. Our talc reserve was $9 million."),
        file(seeking_alpha(), **known("ACME"), form="CALL", published="2025-11-05"),
        label(1, 20),
        label(2, 40),
        whole=True,
    )
    return home


@pytest.fixture(scope="module")
def snapshot(store):
    with Snapshot(store, date(2025, 12, 1)) as snapshot:
        yield snapshot


@pytest.fixture(scope="module")
def ask(snapshot):
    searcher = Searcher(snapshot)
    return lambda question: reply(snapshot, searcher, question, lexical=True)


def shown(snapshot, made):
    gate = Gate(snapshot, "test")
    return " ".join(statement.text for statement in gate.admit(made.sentences)), gate.withheld


@pytest.mark.parametrize(
    ("question", "said", "unsaid"),
    [
        (STAFF, ["425 employees"], "310"),
        ("what is acme's headcount", ["425 employees"], "may leave"),
        ("How many employees did Acme have in 2023?", ["310 employees"], "425"),
        ("How many employees do Acme and Bolt have?", ["425 employees", "88 employees"], "310"),
        ("Why did Acme's interest expense rise in 2024?", ["Interest expense increased", "new lease"], "Zorvex"),
        ("What were Acme's Zorvex sales in 2024?", ["2024 | 2023", "$412"], "Plimab"),
        ("What upfront fee did Acme pay for ACM-101?", ["$12 million, and will owe royalties"], "employees"),
        ("How much did Acme fork out upfront for ACM-101?", ["$12 million"], "employees"),
        ("How many employees are on Acme's payroll?", ["425 employees"], "310"),
        ("What is the starting dose of Zorvex?", ["40 mg"], "20 mg"),
        ("What is the dose of zedumab?", ["40 mg"], "20 mg"),
        ("What is Zorvex's black box warning?", ["liver failure"], "lupus"),
        ("What did Acme say about gross margin on the call?", ["Mei Tanaka", "85%"], "Devereux"),
    ],
)
def test_the_answer_is_the_passage_that_says_it(snapshot, ask, question, said, unsaid):
    text, withheld = shown(snapshot, ask(question))
    assert ([words for words in said if words not in text], unsaid in text, withheld) == ([], False, [])


@pytest.mark.parametrize(
    "question",
    [
        "How many employees does Corvane have?",
        "How many employees do Acme and Corvane have?",
        "How many employees did Acme have in 2019?",
        "How many employees does Acme have in Japan?",
        "What were Acme's Zorvex sales in 2027?",
        "How much of Acme's 2024 Zorvex sales came from the US?",
        "What were Acme's Zorvex sales in Q2 2024?",
        "How large is Acme's talc reserve?",
        "Why did Acme's interest expense fall in 2024?",
        "When did Acme license ACM-202?",
        "When did Acme acquire Bolt?",
        "What is the price of Zorvex?",
        "What is the dose of Zorvex for asthma?",
        "Corvane total product sales 2024",
        "What is the average salary of Acme's employees?",
        "What is the capital of France?",
        "",
        '"\ud800 (* \\',
    ],
)
def test_without_support_there_are_only_the_queries(ask, question):
    made = ask(question)
    assert (made.sentences, made.queries[0].route) == ([], "search")
    assert "not_found" in [query.status for query in made.queries if query.route == "passages"]


def test_what_is_overtaken_comes_later_and_says_why(ask):
    made = ask("What is the dose of Zorvex?")
    caveats = [excerpt.caveat for excerpt in made.context if " mg" in excerpt.text]
    assert (caveats, made.warnings) == ([None, "the label has a later version, v2"], [])


def test_a_word_that_no_quote_has_is_named(ask):
    assert ask("How much did Acme fork out upfront for ACM-101?").warnings == ["no quote has the question's “fork”"]


def test_a_close_rival_is_quoted_too(snapshot, ask):
    text, _ = shown(snapshot, ask("Who does Acme compete with?"))
    assert ("Corvane" in text, "Dunmore" in text) == (True, True)


@pytest.fixture
def reranked(snapshot, monkeypatch):
    def reranked(question, logit):
        monkeypatch.setattr(weighing, "relevance", lambda _, __, texts, ___: list(map(logit, texts)))
        return reply(snapshot, Searcher(snapshot), question, lexical=False)

    return reranked


@pytest.mark.parametrize(("liked", "other"), [("Corvane", "Dunmore"), ("Dunmore", "Corvane")])
def test_the_reranker_chooses_among_passages_with_the_same_words(snapshot, reranked, liked, other):
    text, _ = shown(snapshot, reranked("Who does Acme compete with?", lambda text: 8 if liked in text else -8))
    assert (liked in text, other in text) == (True, False)


def test_the_reranker_can_refuse_but_cannot_answer_for_another_period(reranked):
    assert not reranked(STAFF, lambda _: -11).sentences
    assert not reranked("How many employees did Acme have in 2019?", lambda _: 11).sentences


def test_without_the_reranker_the_words_decide_and_it_says_so(ask, reranked):
    def missing(_):
        raise Unavailable("it is switched off")

    made = reranked(STAFF, missing)
    assert made.sentences == ask(STAFF).sentences
    assert made.warnings == ["these passages were chosen by their words alone: it is switched off"]


def test_an_answer_from_a_stale_report_warns(store):
    with Snapshot(store, date(2026, 12, 1)) as later:
        [warning] = reply(later, Searcher(later), STAFF, lexical=True).warnings
    assert "10-K FY2024 may be out of date" in warning


@pytest.fixture
def word(store, snapshot):
    def word(made, answer, question=STAFF):
        with ModelServer([answer] * 4) as server:
            store.settings.write_text(server.settings_toml("synthesise"))
            try:
                return worded(snapshot, question, made)
            finally:
                store.settings.unlink()

    return word


def proposing(text, locator, quote):
    return {"answers": True, "sentences": [{"text": text, "grounds": [{"locator": locator, "quote": quote}]}]}


def honest(made):
    return proposing("Acme had 425 employees.", made.context[0].locator, "We had 425 employees")


def test_with_no_model_nothing_changes(snapshot, ask):
    assert worded(snapshot, STAFF, made := ask(STAFF)) is made


def test_a_model_words_the_answer_but_replaces_nothing_that_code_computed(snapshot, ask, word):
    made = ask(STAFF)
    staff = Quantity.read("staff", 425, "", made.context[0].locator)
    made.sentences.insert(0, Sentence(text=f"Its staff is {staff}.", quantities=(staff,)))
    assert shown(snapshot, word(made, honest(made))) == ("Its staff is 425. Acme had 425 employees.", [])


def test_a_model_rescues_a_question_that_the_rules_refused(snapshot, ask, word):
    made = ask(question := "How many employees draw wages and perks at Acme?")
    assert not made.sentences
    assert shown(snapshot, word(made, honest(made), question)) == ("Acme had 425 employees.", [])


@pytest.mark.parametrize(
    ("text", "page", "quote"),
    [
        ("Acme had 524 employees.", 1, "We had 425 employees"),
        ("Acme had 900 employees.", 1, "We had 900 employees"),
        ("Acme had 425 employees.", 3, "We had 425 employees"),
    ],
)
def test_a_lie_reaches_the_log_and_the_quote_stands(snapshot, ask, word, text, page, quote):
    made = ask(STAFF)
    said, withheld = shown(snapshot, word(made, proposing(text, f"{made.context[0].locator[:-1]}{page}", quote)))
    assert (said, [line.claim for line in withheld]) == (shown(snapshot, made)[0], [text])


def test_a_page_that_the_model_was_not_shown_cannot_answer(ask, word):
    made, other = ask(STAFF), ask("How many employees does Bolt have?").context[0].locator
    assert word(made, proposing("Bolt had 88 employees.", other, "We had 88 employees")).sentences == made.sentences


@pytest.mark.parametrize(("answer", "warning"), [(Status(400), "no model worded"), ({"answers": False}, "no answer")])
def test_a_model_that_fails_or_doubts_leaves_the_quote_and_a_warning(ask, word, answer, warning):
    after = word(made := ask(STAFF), answer)
    assert after.sentences == made.sentences
    assert warning in after.warnings[-1]
