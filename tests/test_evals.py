"""`assay eval` on a store small enough to work each rank out by hand. The demo's gate is in test_demo."""

import hashlib
import json
from types import SimpleNamespace

import numpy as np
import pytest
from fixtures import cik_of, file, html, ingest
from label_fixtures import DOSAGE, spl

from assay.search import models
from assay.search.evals import golden

HEADER = 'name = "trial"\nversion = "3"\n'
DAY = "2024-06-01"


def report(ticker, name, form, period, published, *pages):
    known = {"ticker": ticker, "cik": cik_of(ticker), "form": form, "period": period, "published": published}
    return file(html(*(f"<p>{page}</p>" for page in pages)), f"reports/{name}", **known)


def label(version, effective, dose):
    return file(spl("00000000-0000-4000-8000-000000000001", version, effective, "Zorvia", {DOSAGE: dose}))


@pytest.fixture(scope="module")
def store(new_home):
    listed = {"accessionNumber": ["a", "b"], "form": ["10-Q", "8-K"], "items": ["", ""]}
    listed |= {"filingDate": ["2024-05-01", "2024-05-20"], "reportDate": ["2024-03-31", "2024-05-20"]}
    # Pages of one length that say a word ever less often, so that page n ranks nth.
    ladder = ["ladder " * (12 - n) + "rung " * n for n in range(12)]
    ingest(
        home := new_home(),
        report("ACME", "acme-22.htm", "10-K", "2022-12-31", "2023-03-01", "walrus"),
        report("ACME", "acme-23.htm", "10-K", "2023-12-31", "2024-03-01", *ladder),
        report("ACME", "acme-q1.htm", "10-Q", "2024-03-31", "2024-05-01", "otter"),
        report("ACME", "acme-q1a.htm", "10-Q/A", "2024-03-31", "2024-05-15", "beaver"),
        report("ACME", "acme-8k.htm", "8-K", "2020-01-06", "2020-01-06", "heron"),
        report("BOLT", "bolt-q3.htm", "10-Q", "2023-09-30", "2023-11-01", "badger"),
        report("BOLT", "bolt-21.htm", "10-K", "2021-12-31", "2022-03-01", "marten"),
        file(json.dumps({"cik": cik_of("BOLT"), "filings": {"recent": listed}})),
        label(1, "2020-01-10", "Swallow whole."),
        label(2, "2023-01-10", "Chew well."),
    )
    home.settings.write_text('[search]\nembedding_model = ""\n')
    return home


def question(text, *pages, **more):
    fields = [f'text = "{text}"', f"pages = {json.dumps(pages)}", *(f"{key} = {value}" for key, value in more.items())]
    return "{ " + ", ".join(fields) + " }"


def rung(*pages, **more):
    return question("ladder", *(f"acme-23.htm#p{page}" for page in pages), **more)


@pytest.fixture
def run(cli, store, tmp_path):
    def call(*options, floors="", as_of=DAY, **questions):
        lines = "".join(f"{name} = {asked}\n" for name, asked in questions.items())
        (tmp_path / "set.toml").write_text(f"{HEADER}[floors]\n{floors}\n[questions]\n{lines}")
        return cli("eval", tmp_path / "set.toml", *options, "--as-of", as_of, "--home", store.root)

    return call


@pytest.fixture
def lexical(run):
    return lambda *options, **given: json.loads(run("--stage", "lexical", "--json", *options, **given).out)[0]


def ranks(report):
    return [answer["rank"] for answer in report["stages"][0]["answers"]]


def test_recall_and_mrr_follow_from_the_ranks(lexical, tmp_path):
    report = lexical(a=rung(1), b=rung(5), c=rung(6), d=rung(10), e=rung(11))
    [stage] = report["stages"]
    assert ranks(report) == [1, 5, 6, 10, None]
    assert (stage["recall@1"], stage["recall@5"], stage["recall@10"]) == (0.2, 0.4, 0.8)
    assert stage["mrr"] == pytest.approx((1 + 1 / 5 + 1 / 6 + 1 / 10) / 5)
    assert report["version"] == "3"
    assert report["sha256"] == hashlib.sha256((tmp_path / "set.toml").read_bytes()).hexdigest()


def test_any_page_answers_a_part_and_every_part_must_be_answered(lexical):
    both, half = rung(2, and_pages=["acme-23.htm#p7"]), rung(1, and_pages=["bolt-21.htm#p1"])
    assert ranks(lexical(either=rung(9, 3), both=both, half=half)) == [3, 7, None]


def test_a_doc_id_names_a_page_as_its_file_does(lexical):
    locator = lexical(a=rung(1))["stages"][0]["answers"][0]["locator"]
    assert ranks(lexical(a=question("ladder", locator))) == [1]


def test_held_out_questions_and_kinds_are_scored_apart(lexical):
    questions = {"a": rung(1, kind='"legal"'), "b": rung(4, holdout="true")}
    [stage] = lexical(**questions)["stages"]
    assert {split: figures["mrr"] for split, figures in stage["splits"].items()} == {"tuning": 1, "holdout": 0.25}
    assert {kind: figures["mrr"] for kind, figures in stage["kinds"].items()} == {"legal": 1, "other": 0.25}
    assert ranks(lexical("--no-holdout", **questions)) == [1]


def test_a_question_whose_pages_the_store_lacks_is_named_and_not_scored(lexical):
    report = lexical(
        whole=rung(1),
        enough=question("ladder", "absent.htm#p1", "acme-23.htm#p1"),
        absent=question("ladder", "absent.htm#p1"),
        beyond=rung(13),
        half=rung(1, and_pages=["absent.htm#p2"]),
    )
    lacks = {each["question"]: each["lacks"] for each in report["unscored"]}
    assert lacks == {"absent": ["absent.htm#p1"], "beyond": ["acme-23.htm#p13"], "half": ["absent.htm#p2"]}
    assert (report["questions"], report["scored"], report["stages"][0]["mrr"]) == (5, 2, 1)


def test_a_question_is_asked_on_the_earlier_of_its_day_and_the_readers(lexical):
    early, late = (question("ladder otter", "acme-q1.htm#p1", as_of=day) for day in ("2024-04-01", "2024-05-02"))
    assert [each["question"] for each in lexical(early=early, late=late)["unscored"]] == ["early"]
    assert lexical(late=late, as_of="2024-04-01")["scored"] == 0
    assert lexical("--known-at", "2020-01-01", late=late)["scored"] == 0


def test_a_stage_without_its_model_has_no_figure(run):
    code, out, _ = run("--json", a=rung(1))
    stages = json.loads(out)[0]["stages"]
    assert (code, [stage["stage"] for stage in stages if "mrr" in stage]) == (0, ["bm25", "routed", "lexical"])
    assert ["switched off" in stage["not_run"] for stage in stages[3:]] == [True, True]


def test_a_missing_reranker_leaves_the_hybrid_figure(run, monkeypatch):
    def embedder_only(kind, _):
        if kind == "CrossEncoder":
            raise models.Unavailable("no reranker")
        return SimpleNamespace(encode=lambda texts, **_: np.ones((len(texts), 1)))

    monkeypatch.setattr(models, "_model", embedder_only)
    hybrid, reranked = json.loads(run("--json", a=rung(1)).out)[0]["stages"][3:]
    assert (hybrid["mrr"], "mrr" in reranked, "no reranker" in reranked["not_run"]) == (1, False, True)


@pytest.mark.parametrize(
    ("floors", "options", "failure"),
    [
        ("lexical.mrr = 0.5", [], None),
        ("lexical.mrr = 0.51", [], "lexical mrr is 0.500, below its floor of 0.51"),
        ("lexical.mrr = 0.51", ["--stage", "bm25"], None),
        ("hybrid.mrr = 0.1", [], "hybrid has a floor for mrr, but was not run"),
    ],
)
def test_a_missed_floor_exits_1(run, floors, options, failure):
    code, _, err = run(*options, floors=floors, a=rung(2))
    assert (code, err.partition("failed: trial: ")[2].strip()) == (1 if failure else 0, failure or "")


def test_a_set_with_nothing_to_score_fails(run, cli, store):
    code, _, err = run(a=question("ladder", "absent.htm#p1"))
    assert (code, "no question can be scored" in err) == (1, True)
    code, out, err = cli("eval", "--home", store.root)
    assert (code, out, "no shipped set" in err) == (1, "", True)


@pytest.mark.parametrize(
    ("text", "as_of", "reason"),
    [
        ("ladder", DAY, None),
        ("walrus", DAY, "the store has a later 10-K, of 2024-03-01"),
        ("walrus", "2024-02-29", None),
        ("otter", DAY, "the store has a later 10-Q/A, of 2024-05-15"),
        ("beaver", DAY, None),
        ("badger", DAY, "the filing index lists a later 10-Q, of 2024-05-01"),
        ("badger", "2024-03-25", None),
        ("badger", "2024-03-26", "it is 146 days old, and the next report was due within 145 days"),
        ("marten", DAY, "it is 823 days old, and the next report was due within 415 days"),
        ("marten in 2021", DAY, None),
        ("heron", DAY, None),
        ("swallow", DAY, "the label has a later version, v2"),
        ("swallow", "2022-01-01", None),
        ("chew", DAY, None),
    ],
)
def test_an_answer_from_an_overtaken_source_is_flagged(lexical, text, as_of, reason):
    [stage] = lexical(a=question(text, "acme-8k.htm#p1"), as_of=as_of)["stages"]
    [answer] = stage["answers"]
    assert (bool(answer["locator"]), answer["stale"], stage["stale"]) == (True, reason, bool(reason))


def test_the_table_lists_what_was_missed_stale_not_run_and_not_scored(run):
    questions = {
        "low": rung(6),
        "silent": question("zebra", "acme-22.htm#p1"),
        "old": question("walrus", "acme-22.htm#p1"),
        "gone": question("walrus", "absent.htm#p1"),
    }
    out = " ".join(run("--stage", "lexical", "--stage", "hybrid", "--misses", "--stale", **questions).out.split())
    assert "3 of 4 questions scored" in out
    assert "lexical 3 0.333 0.333 0.667 0.389 1 Not run: hybrid:" in out
    assert "gone (absent.htm#p1) Missed by lexical: low (rank 6): ladder" in out
    assert "silent (not found): zebra first hit: none Stale sources of lexical: old:" in out


def test_financebench_is_read_in_place_with_pages_counted_from_zero(tmp_path):
    line = {"financebench_id": "id_1", "question": "Capex?", "company": "Acme", "answer": "$5"}
    line["evidence"] = [{"doc_name": "ACME_2023_10K", "evidence_page_num": page} for page in (0, 41)]
    (path := tmp_path / "questions.jsonl").write_text(json.dumps(line) + "\n\n")
    [asked] = golden.read(str(path)).questions.values()
    assert (asked.text, asked.parts) == ("Capex?", [(("ACME_2023_10K.pdf", 1), ("ACME_2023_10K.pdf", 42))])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "No such file or directory. Give a set's file, or one of: answers, answers-blind, biotech, demo, "),
        ("name = ", "is not a golden set: Invalid value"),
        ("name = '\xff'", "can't decode"),
        ("", "version: Field required"),
        (f"{HEADER}[questions]", "questions: Dictionary should have at least 1 item"),
        (f"{HEADER}questions.a = {question('x')}", "questions.a: a question needs at least one page"),
        (f"{HEADER}questions.a = {question(' ', 'd#p1')}", "questions.a.text"),
        (f"{HEADER}questions.a = {question('x', 'd#p0')}", "'d#p0' is not written like DOC_ID#p12"),
        (f"{HEADER}questions.a = {rung(1, holdot='true')}", "questions.a.holdot"),
        (f"{HEADER}questions.a = {rung(1)}\nfloors.lexicon.mrr = 1", "floors.lexicon"),
        (f"{HEADER}questions.a = {rung(1)}\nfloors.bm25.mrr = 60", "less than or equal to 1"),
        ('{"financebench_id": "a", "question": "x"}', "line 1: evidence: Field required"),
        ('{"financebench_id": "a", "question": "x", "evidence": []}\n' * 2, "line 2 repeats a"),
    ],
)
def test_a_malformed_set_is_refused_with_its_cause(cli, tmp_path, content, cause):
    if content is not None:
        (tmp_path / "set").write_text(content, encoding="latin-1")
    code, out, err = cli("eval", tmp_path / "set")
    assert (code, out) == (1, "")
    assert cause in err


def test_an_unknown_stage_is_wrong_usage(cli):
    code, _, err = cli("eval", "--stage", "psychic")
    assert (code, "psychic" in err) == (2, True)


@pytest.mark.parametrize("name", golden.SHIPPED)
def test_a_shipped_set_goes_by_its_name_and_says_who_labelled_it(name):
    shipped = golden.read(name)
    assert (shipped.name, shipped.labelling.startswith("Model-labelled")) == (name, True)
