"""The gate for sentences: what it lets through, what it withholds, and what it logs."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import duckdb
import pytest
from fabrications import KINDS, fabrications, said
from fixtures import M, file, html, ingest, quarterly_report, quote, table

from assay.evidence.lookup import find_company
from assay.evidence.sentences import Gate
from assay.model.briefs import Section
from assay.model.sentences import Quantity, Sentence, Source, Statement, evaluate
from assay.research import wording
from assay.store import logs, works
from assay.store.snapshot import Snapshot

DAY = date(2026, 1, 5)
SALES = "Product sales increased to $48.2 million in 2024 from $31.5 million in 2023, driven by demand for Zelvora."
DOUBT = "We do not expect the FDA to approve Zelvora for children before March 31, 2027."
DEAL = "Acme acquired Bolt Pharma for $1.2 billion in cash."
BRAND = "We also sell VAXOLIN 20."
PROSE = [
    [SALES, DOUBT, "Research expenses were $77.9 million in 2024 and $60.4 million in 2023.", DEAL],
    ["We have not drawn on the $150.0 million term loan that we arranged in 2022.", "Royalties decreased by 12%."],
    ["The settlement was $9.75 million, of which insurers have paid $4.25 million so far.", BRAND],
]
TABLE = "<p>(in thousands)</p>" + table(("", "2024", "2023"), ("Licence revenue", "5,400", "2,100"))


@pytest.fixture(scope="module")
def store(new_home):
    pages = ["".join(f"<p>{sentence}</p>" for sentence in page) for page in PROSE]
    annual = file(html(*pages, TABLE), ticker="ACME", form="10-K", period="2024-12-31", published="2025-02-20")
    earlier = file(quarterly_report("ACME", cash=90), published="2025-11-05")
    restated = file(quarterly_report("ACME"), published="2025-12-01", form="10-Q/A")
    ingest(home := new_home(), annual, earlier, restated, quote("ACME", str(DAY), cap=310))
    return home


@pytest.fixture(scope="module")
def snapshot(store):
    with Snapshot(store, DAY) as opened:
        yield opened


@pytest.fixture(scope="module")
def at(snapshot):
    [report] = snapshot.rows("SELECT doc_id FROM gold.documents WHERE form = '10-K'")
    return lambda page_no, quote=None: Source(locator=f"{report['doc_id']}#p{page_no}", quote=quote)


@pytest.fixture(scope="module")
def fault(snapshot):
    gate = Gate(snapshot, "test")

    def judged(text, *sources, **fields):
        verdict = gate.judge(Sentence(text=text, sources=sources, **fields))
        return None if isinstance(verdict, Statement) else verdict.reason

    return judged


def assert_none_gets_through(snapshot, seed):
    gate, made = Gate(snapshot, "test"), fabrications(snapshot, 200, seed)
    assert {kind for kind, *_ in made} == set(KINDS)
    verdicts = gate.sift(sentence for *_, sentence in made)
    assert [(kind, passed.text) for (kind, *_), passed in zip(made, verdicts, strict=True) if passed] == []
    # A gate that withheld everything would do as well.
    assert [verdict for _, truth, _ in made if not isinstance(verdict := gate.judge(said(truth)), Statement)] == []


def test_none_of_200_seeded_fabrications_gets_through(snapshot):
    assert_none_gets_through(snapshot, seed=8)


def test_nor_does_any_that_is_made_from_the_corpus(corpus_home):
    with Snapshot(corpus_home) as real:
        assert_none_gets_through(real, seed=1)


def test_every_summary_of_a_finding_in_the_corpus_passes(corpus_home):
    with Snapshot(corpus_home) as real:
        gate = Gate(real, "test")
        assert len(gate.admit(map(wording.finding, real.rows("FROM gold.findings")))) > 1000
        assert gate.withheld == []


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Sales were $48.2 million in 2024.", None),
        ("Sales were $48M, by the 10-K's Note 12.", None),
        ("It “increased to … $31.5 million”.", None),
        ("Approval is not due before 2027-03-31.", None),
        ("Sales were $48.25 million.", "$48.25 million is not in its sources"),
        ("Sales were $48.2 billion.", "$48.2 billion is not in its sources"),
        ("Sales rose 53%.", "53% is not in its sources"),
        ("It has (7) drugs.", "7 is not in its sources"),
        ("Approval is not due before March 30, 2027.", "the date 2027-03-30"),
        ("Sales rose in 2019.", "the date 2019"),
        ('Sales "soared".', "do not say 'soared'"),
        ("Sales “soared, and the quote is never closed", "do not say 'soared"),
        ("  ", "it is empty"),
    ],
)
def test_quotes_numbers_and_dates_must_be_on_the_page(fault, at, text, reason):
    found = fault(text, at(1))
    assert reason in found if reason else found is None


def test_with_a_quote_only_its_numbers_are_cited(fault, at):
    assert "is not in its sources" in fault("Research cost $77.9 million.", at(1, SALES))


def test_a_quoted_row_takes_its_scale_from_its_table(fault, at):
    assert fault("Licences brought $5.4 million.", at(4, "Licence revenue | 5,400")) is None
    assert fault("Licences brought $5.4 billion.", at(4, "Licence revenue | 5,400"))


def test_a_computed_number_is_computed_again(fault, at, snapshot):
    now, then = (Quantity.read("sales", value * M, "USD", at(1).locator, SALES) for value in (48.2, 31.5))
    growth = now.growth(then)
    [passed] = Gate(snapshot, "test").admit([Sentence(text=f"Sales rose {growth}.", quantities=(growth,))])
    assert (passed.text, passed.claim_class, passed.locators) == ("Sales rose 53%.", "derived", (at(1).locator,))
    assert passed.citations[0].citation == "Acme Fictional Bio 10-K FY2024, unnumbered page 1"
    for wrong in ("Sales rose 54%.", "Sales rose $53.", "Sales changed by -53%."):
        assert "is not in its sources" in fault(wrong, quantities=(growth,))
    assert "has no value" in fault("It is 1.", quantities=(growth.model_copy(update={"formula": "after / 0"}),))
    assert "has no origin" in fault("It is 7.", at(1), quantities=(Quantity(name="seven", value=7),))


def test_an_assumption_is_labelled_unless_it_is_only_a_threshold(snapshot, at):
    classes = []
    for threshold in (False, True):
        least = Quantity.assumed("least", 0.35, "%", "a setting", threshold=threshold)
        sentence = Sentence(text="The bar is 35%.", sources=(at(1),), quantities=(least,))
        classes += [passed.claim_class for passed in Gate(snapshot, "test").admit([sentence])]
    assert classes == ["assumption", "verified"]


def test_a_metric_is_held_to_its_formula(snapshot, fault):
    runway = wording.metrics(snapshot, find_company(snapshot, "ACME"))["cash_runway_years"]
    assert (str(runway), fault(f"The runway is {runway}.", quantities=(runway,))) == ("1.61 years", None)
    assert "is given as 9" in fault("The runway is 9 years.", quantities=(runway.model_copy(update={"value": 9}),))


@pytest.mark.parametrize(
    ("text", "quote", "reason"),
    [
        ("Product sales rose to $48.2 million in 2024.", SALES, None),
        ("Acme says that it does not expect the FDA to approve Zelvora for children.", DOUBT, None),
        ("Product sales rose to $48.2 million in 2023.", SALES, "rearranges"),
        ("Product sales fell to $48.2 million.", SALES, "do not say 'fell'"),
        ("Bolt Pharma acquired Acme for $1.2 billion.", DEAL, "rearranges"),
        ("We expect the FDA to approve Zelvora.", DOUBT, "leaves out"),
        ("We expect the FDA to approve Zelvora.", "expect the FDA to approve Zelvora", "leaves out"),
        ("It says “expect the FDA to approve Zelvora”.", DOUBT, "leaves out"),
        ("Product sales rose in 2025.", SALES, "the date 2025"),
    ],
)
def test_a_model_may_only_abridge_its_quote(fault, at, text, quote, reason):
    found = fault(text, at(1, quote), model="m")
    assert reason in found if reason else found is None


def test_a_number_in_a_brand_is_no_amount(fault, at):
    settled = at(3, "The settlement was $9.75 million")
    assert fault("VAXOLIN 20 was settled for $9.75 million.", settled) is None
    assert "21" in fault("VAXOLIN 21 was settled for $9.75 million.", settled)
    assert "20" in fault("VAXOLIN 20 was settled in 20 days.", settled)


def test_an_opinion_reasons_freely_but_brings_in_no_name_or_number(fault, at):
    def opinion(text):
        return fault(text, at(1, SALES), model="m", nature="opinion")

    assert opinion("Growth that rests on Zelvora alone looks fragile.") is None
    assert "'Novartis'" in opinion("Growth looks fragile beside Novartis.")
    assert "'tripled'" in opinion("Sales have tripled.")
    assert "advice on a stock" in opinion("Growth looks fragile, so short the stock.")
    assert "may assume nothing" in fault("Sales will be $9 billion.", model="m", nature="assumption")


def test_what_was_not_yet_public_and_what_assay_wrote_are_no_evidence(new_home, store, at):
    home = new_home(store)
    with Snapshot(home, date(2025, 1, 1)) as before:
        assert "had been published" in Gate(before, "test").judge(Sentence(text="Sales rose.", sources=(at(1),))).reason
        work = works.keep(before, "memo", "ACME", Section(heading="Sales were 999"), "a person")
    ingest(home)
    with Snapshot(home, DAY) as after:
        circular = Sentence(text="Sales were 999.", sources=(Source(locator=f"{work.doc_id}#r1"),))
        assert "no evidence" in Gate(after, "test").judge(circular).reason


def test_the_log_has_the_claim_the_source_what_the_page_says_and_the_model(new_home, store, at, cli):
    home, wrong = new_home(store), SALES.replace("48.2", "84.2")
    with Snapshot(home, DAY) as snapshot:
        sentences = [Sentence(text=text, sources=(at(1, text),), model="liar") for text in (wrong, SALES)]
        assert [passed.text for passed in Gate(snapshot, "ask").admit(sentences)] == [SALES]
    [line] = json.loads(cli("audit", "withheld", "--json", "--home", home.root).out)
    assert [line[name] for name in ("output", "claim", "source", "model")] == ["ask", wrong, at(1).locator, "liar"]
    assert "$48.2 million" in line["page_says"]
    assert "liar" in cli("audit", "withheld", "--home", home.root).out


@pytest.mark.parametrize(
    ("change", "code", "claim"),
    [("summary = replace(summary, '11.1%', '50.0%')", 0, "50.0% larger"), ("value = value + 1", 1, "100,000,001")],
    ids=["a summary is withheld alone", "a stored value withholds all"],
)
def test_the_findings_pass_the_gate_too(new_home, store, cli, change, code, claim):
    home = new_home(store)
    with duckdb.connect(home.snapshot) as con:
        con.execute(f"UPDATE silver.findings SET {change} WHERE kind = 'restatement'")
    done = cli("findings", "ACME", "--detector", "restatements", "--as-of", DAY, "--home", home.root)
    assert (done.code, "50.0%" in done.out, "withheld" in done.out + done.err) == (code, False, True)
    assert claim in list(logs.read(home, "withheld"))[-1]["claim"]


def test_formulas_are_worked_out_in_many_threads_at_once():
    class Litter:
        """Its finalizer lets another thread run in the middle of a parse."""

        def __init__(self):
            self.itself = self

        def __del__(self):
            time.sleep(0.0001)

    def work(number, depth):
        if depth:
            return work(number, depth - 1)
        Litter()
        return evaluate(f"{number}" + " + abs(1)" * 100, {})

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(100), range(100))) == list(range(100, 200))
