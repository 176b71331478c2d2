"""`assay eval` on sets of answers. The answers are planted, so that each mark can be worked out and made to fall."""

import json
from datetime import date

import pytest
from fixtures import cik_of, file, html, ingest
from model_server import ModelServer, Status

from assay.evidence.sentences import Gate
from assay.model.questions import Answer, Excerpt
from assay.model.sentences import Sentence
from assay.research.evals import key, report, sample
from assay.search.evals import golden
from assay.store import works
from assay.store.snapshot import Snapshot

PAGES = [
    "Zorvia sales were $41.2 million last year.",
    "We lease a laboratory in Tarnhill from Bolt.",
    "The trial stopped because of liver injury.",
]
SALES = 'text = "Zorvia sales?", states = ["$41,230 thousand"], pages = ["acme.htm#p1"]'
BOTH = 'text = "Both?", states = ["$41.2M", ["hepatic", "liver"]], pages = ["acme.htm#p1"], and_pages = ["acme.htm#p3"]'
MOON = 'text = "Who owns the moon?", unanswerable = "No page says."'


@pytest.fixture(scope="module")
def store(new_home):
    known = {"ticker": "ACME", "cik": cik_of("ACME"), "form": "10-K", "period": "2023-12-31", "published": "2024-03-01"}
    ingest(home := new_home(), file(html(*(f"<p>{page}</p>" for page in PAGES)), "acme.htm", **known))
    return home


@pytest.fixture(scope="module")
def said(store):
    """Each page, quoted whole in a sentence that has passed the gate."""
    with Snapshot(store) as snapshot:
        [doc] = snapshot.rows("SELECT doc_id FROM gold.documents")
        quoted = [Sentence.quoting(f"{doc['doc_id']}#p{n}", page) for n, page in enumerate(PAGES, 1)]
        return dict(enumerate(Gate(snapshot, "test").admit(quoted), 1))


@pytest.fixture
def plant(monkeypatch, said):
    """Makes `ask` say these sentences, from a context of these pages. With no sentences it refuses."""

    def answer_with(*sentences, context=(1, 2, 3)):
        sentences = [said[each] if isinstance(each, int) else each for each in sentences]
        shown = [Excerpt(route="t", locator=said[n].locators[0], citation="Acme", text=PAGES[n - 1]) for n in context]
        fields = {"sentences": sentences, "context": shown, "queries": (), "warnings": (), "withheld": 0}
        monkeypatch.setattr(
            report,
            "ask",
            lambda view, text, lexical: Answer(question=text, as_of=view.as_of, answered=bool(sentences), **fields),
        )

    return answer_with


@pytest.fixture
def run(cli, store, tmp_path):
    def call(*options, head="", home=store, **questions):
        lines = "".join(f"{name} = {{ {asked} }}\n" for name, asked in questions.items())
        (tmp_path / "set.toml").write_text(f'name = "ours"\nversion = 1\n{head}\n[questions]\n{lines}')
        return cli("eval", tmp_path / "set.toml", *options, "--home", home.root)

    return call


@pytest.fixture
def scored(run):
    return lambda *options, **given: json.loads(run("--json", *options, **given).out)[0]


@pytest.mark.parametrize(
    ("wording", "right", "wrong"),
    [
        (
            "$5,975 million",
            ["a loss of $6.0B", "-$5,975M", "“Loss | $(5,975) |”"],
            ["$5,975 thousand", "€5,975 million"],
        ),
        ("$6,271 million", ["$6.3 billion", "$6,271,000,000"], ["$6 billion", "$6.2 billion", "$6,272M", "$6.271M"]),
        ("$63 billion", ["$63.0 billion", "$63,100M"], ["$63.5 billion", "63 sites"]),
        ("31.0%", ["up 31%", "31.04 percent", "“| 31.0 |”"], ["on March 31, 2024", "$31 million", "31 sites"]),
        ("3.91", ["3.9 years"], ["4 years", "3.9%", "$3.9"]),
        ("2025-12-20", ["December 20, 2025", "20 Dec 2025"], ["December 2025", "December 21, 2025"]),
        ("August 2029", ["2029-08-14", "Aug. 2029"], ["July 2029"]),
        ("2028", ["FY2028", "2028-08-11"], ["2,028 patients", "2027"]),
        ("first quarter of 2026", ["the First Quarter of 2026"], ["the second quarter of 2026"]),
        ("inferior", ["It was inferior."], ["It was non-inferior."]),
        ("50 mg", ["take 50 mg"], ["take 150 mg", "50 patients"]),
    ],
)
def test_a_fact_is_matched_by_its_value(wording, right, wrong):
    assert [text for text in right + wrong if key.states(text, [wording])] == right


def test_each_answer_has_one_outcome_and_each_share_its_own_questions(plant, scored):
    plant(1)
    got = scored(a=SALES, b=BOTH, c=MOON)
    assert [(a["outcome"], a["missing"]) for a in got["answers"]] == [
        ("right", []),
        ("wrong", ["hepatic"]),
        ("wrongly_answered", []),
    ]
    assert (got["right"], got["wrong"], got["refused"], got["wrongly_answered"]) == (0.5, 0.5, 0, 1)
    plant()
    got = scored(a=SALES, c=MOON)
    assert (got["right"], got["wrongly_refused"], got["refused"], got["faithfulness"]) == (0, 1, 1, None)


@pytest.mark.parametrize(
    ("sentences", "outcome", "relevance"),
    [
        ([1], "right", 1),
        ([2, 1, 3], "right", 7 / 22),
        ([1, 1], "right", 0.5),
        ([2], "wrong", 0),
        ([2] * 25 + [1], "wrong", 0),
    ],
    ids=["tight", "padded", "repeated", "beside the point", "buried"],
)
def test_a_dump_scores_below_a_tight_answer(plant, scored, sentences, outcome, relevance):
    plant(*sentences)
    [answer] = scored(a=SALES)["answers"]
    assert (answer["outcome"], answer["answer_relevance"]) == (outcome, pytest.approx(relevance))


@pytest.mark.parametrize(
    ("context", "precision", "recall"),
    [((1, 3, 2), 1, 1), ((2, 1, 3), (1 / 2 + 2 / 3) / 2, 1), ((2, 3), 0.5, 0.5), ((2,), 0, 0), ((), 0, 0)],
)
def test_context_precision_and_recall_follow_from_the_pages_shown(plant, scored, context, precision, recall):
    plant(1, 3, context=context)
    got = scored(a=BOTH)
    assert (got["context_precision"], got["context_recall"]) == (pytest.approx(precision), recall)


def test_a_dump_gains_nothing_by_being_one_sentence(plant, scored, said):
    plant(said[1].model_copy(update={"text": " ".join([said[1].text] * 20)}))
    assert scored(a=SALES)["answer_relevance"] == pytest.approx(60 / 140)


def test_a_true_sentence_from_outside_the_context_is_unfaithful(plant, scored):
    plant(1, 3, context=[1])
    got = scored(a=BOTH)
    assert (got["faithfulness"], got["unverified"], got["failures"]) == (0.5, 0, [])


@pytest.mark.parametrize(
    "forge",
    [
        lambda said: {"text": "Zorvia sales were $52.2 million."},
        lambda said: {"text": "“Zorvia cures everything”"},
        lambda said: {"locators": said[2].locators},
        lambda said: {"sources": (), "nature": "assumption"},
    ],
    ids=["altered number", "invented quote", "wrong page", "no source"],
)
def test_a_sentence_that_only_claims_to_have_passed_fails_the_run(plant, run, said, forge):
    plant(3, said[1].model_copy(update=forge(said)))
    code, out, err = run("--json", a=BOTH)
    [got] = json.loads(out)
    assert (code, got["unverified"], got["sentences"], got["faithfulness"]) == (1, 1, 2, 0.5)
    assert "unverified sentences: 1" in err


def test_floors_set_the_exit_code_and_misses_say_what_was_lacking(plant, run):
    plant(1)
    assert run(head="floors.right = 0.5", a=SALES, b=BOTH).code == 0
    code, out, err = run("--misses", head="floors = { right = 0.8, refused = 0.9 }", a=SALES, b=BOTH)
    assert (code, "right is 0.500, below its floor of 0.8" in err, "refused has a floor" in err) == (1, True, True)
    assert "Missed: b (wrong): Both? lacks: hepatic said: “Zorvia sales" in " ".join(out.split())


def test_a_question_is_asked_on_its_day_and_a_store_without_the_pages_earns_nothing(plant, scored):
    plant()
    got = scored(head="as_of = 2024-06-01", a=SALES, b=f"{SALES}, as_of = 2024-01-01", c=f"{MOON}, as_of = 2024-02-01")
    assert [(a["question"], a["as_of"]) for a in got["answers"]] == [("a", "2024-06-01"), ("c", "2024-02-01")]
    got = scored("--as-of", "2024-01-01", a=SALES, c=MOON)
    assert (got["scored"], got["failures"]) == (0, ["no question can be scored in this store"])


def test_the_sample_is_a_fixed_share_whatever_the_order():
    names = [f"q{n}" for n in range(70)]
    assert len(tenth := sample.drawn("ours", names, 0.1)) == 7
    assert tenth == sample.drawn("ours", names[::-1], 0.1) != set(names[:7])
    assert tenth < sample.drawn("ours", names, 0.2)


def test_a_verdict_is_kept_for_the_very_answer_that_was_graded(plant, run, scored, new_home, store):
    given = {"home": new_home(store), "head": "sample = 1", "a": SALES, "b": BOTH}
    plant(1)
    a, b = (answer["answer_id"] for answer in scored(**given)["answers"])
    shown = run("--sample", **given).out
    assert all(words in shown for words in (a, "Zorvia sales?", PAGES[0], "key: $41,230 thousand", "0 of 2 checked"))

    assert run("--grade", f"{a}=right", "--grade", "0=right", **given).code == 1
    assert works.versions(given["home"], "grade") == []
    assert "2 of 2 checked, of which 1 agree" in run("--grade", f"{a}=right", "--grade", f"{b}=Right", **given).out
    got = scored("--grade", f"{b}=wrong", "--by", "Ann", **given)
    assert (got["sample"]["agreement"], got["answers"][1]["grade"]) == (1, {"verdict": "wrong", "by": "Ann"})

    plant(1, 2)
    assert scored(**given)["sample"] == {"size": 2, "checked": 0, "agreement": None}
    assert "It may have changed" in run("--grade", f"{a}=right", **given).err


def test_the_judge_is_reported_apart_and_moves_no_other_figure(plant, run, scored, new_home, store):
    plant(2)
    home, praise = new_home(store), {"correct": "yes", "supported": "partly", "direct": "no"}
    with ModelServer(lambda request: praise if "Zorvia" in request.exhibits["question"] else Status(400)) as server:
        home.settings.write_text(server.settings_toml("judge"))
        got, out = scored(home=home, a=SALES, b=BOTH), run(home=home, a=SALES, b=BOTH).out
    means = {"correct": 1, "supported": 0.5, "direct": 0}
    assert (got["judge"], got["right"]) == ({"model": "test-judge", "judged": 1, "failed": 1, **means}, 0)
    assert ("In the opinion of the model test-judge" in out, "1 not judged" in out) == (True, True)
    first = server.requests[0]
    assert (PAGES[1] in first.exhibits["answer"], PAGES[2] in first.exhibits["context 3"]) == (True, True)
    assert "Zorvia" not in first.task
    assert scored(a=SALES)["judge"] is None


def test_ask_itself_is_marked(scored):
    why = 'text = "Why was Acme\'s trial stopped?", states = "liver injury", pages = ["acme.htm#p3"]'
    got = scored("--stage", "lexical", a=why, b=MOON)
    assert (got["right"], got["refused"], got["faithfulness"], got["context_recall"]) == (1, 1, 1, 1)


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"b": 'text = "x", pages = ["d#p1"]'}, "questions.b: in a set of answers, a question needs `states`"),
        ({"b": f'{SALES}, unanswerable = "No."'}, "an unanswerable question has no `states`"),
        ({"b": 'text = "x", pages = ["d#p1"], states = [[]]'}, "questions.b.states.0"),
        ({"head": "floors.right = 80"}, "less than or equal to 1"),
        ({"head": "floors.rihgt = 0.8"}, "floors.rihgt"),
    ],
)
def test_a_malformed_set_is_refused_with_its_cause(run, given, cause):
    code, out, err = run(a=SALES, **given)
    assert (code, out, cause in err) == (1, "", True)


@pytest.mark.parametrize("options", [["--stale"], ["--stage", "bm25"], ["--grade", "abc"], ["--grade", "abc=maybe"]])
def test_an_option_that_cannot_apply_is_wrong_usage(run, options):
    assert run(*options, a=SALES).code == 2


def test_a_key_needs_no_quotation_marks_and_may_cite_a_row(tmp_path):
    asked = 'a = { text = "x", states = [5800, [2025-12-20, 1.25]], pages = ["d#rgaap:Cash/USD/4"] }'
    (path := tmp_path / "set.toml").write_text(f'name = "n"\r\nversion = 1\r\nquestions.{asked}', "utf-8-sig")
    [question] = golden.read(str(path)).questions.values()
    assert (question.states, str(question.pages[0])) == ((("5800",), ("2025-12-20", "1.25")), "d#rgaap:Cash/USD/4")


def test_no_shipped_question_gives_its_own_key_away():
    shipped = golden.read("answers")
    assert set(shipped.days(date(2030, 1, 1)).values()) > {date(2026, 1, 5)}
    assert [name for name, q in shipped.questions.items() if any(key.states(q.text, fact) for fact in q.states)] == []
