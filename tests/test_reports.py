"""One payload, five forms, and a person's approval."""

import json
import re
from datetime import date

import pytest
from fixtures import fact, facts_table, file, ingest, quarterly_report, quote
from lxml import html
from markdown_it import MarkdownIt
from model_server import ModelServer

from assay.model.decisions import Decision
from assay.model.theses import Claim, Thesis
from assay.model.time import now
from assay.research import theses
from assay.research.deciding import decide
from assay.store import intake, logs
from assay.store.snapshot import Snapshot

DAY = "2026-01-05"
NAME = "Acme <script>alert(1)</script> *Bio* [x](javascript:y)"
MARKDOWN = ("note", "memo", "dispatch")


@pytest.fixture(scope="module")
def store(new_home):
    about = {"ticker": "ACME", "company": NAME}
    first = file(quarterly_report("ACME", cash=90), published="2025-11-05", url="javascript:alert(1)", **about)
    amended = file(
        quarterly_report("ACME"), published="2025-12-01", form="10-Q/A", url="https://example.com/a b", **about
    )
    sales = facts_table(
        "ACME",
        fact("us-gaap:Revenues", "2024-07-01/2024-09-30", 8, "2024-11-05"),
        fact("us-gaap:Revenues", "2025-07-01/2025-09-30", 10, "2025-11-05"),
    )
    ingest(home := new_home(), first, amended, sales, quote("ACME", DAY, cap=310))
    return home


@pytest.fixture
def home(new_home, store):
    return new_home(store)


@pytest.fixture
def report(cli, home):
    def run(*arguments, day=DAY):
        done = cli("report", *arguments, "--as-of", day, "--home", home.root)
        assert done.code == 0, done.err
        return json.loads(done.out) if "--json" in arguments else done.out

    return run


def decided(home, report_id, action="accept"):
    decide(home, Decision(action=action, target=report_id, who="a reviewer", decided_at=now(), reason="Read it"))


def test_every_form_comes_from_the_one_payload_with_links_and_classes(report, tmp_path):
    payload = report("ACME", "--json", "--out", tmp_path)
    said = [each for section in payload["brief"]["sections"] for each in section["statements"]]
    assert (payload["brief"]["withheld"], all(each["locators"] for each in said)) == (0, True)
    assert "is in the Danger Zone" in said[0]["text"]
    files = {path.name.partition("-")[2]: path.read_text() for path in tmp_path.iterdir()}
    pages = [MarkdownIt().enable("table").render(files[f"{name}.md"]) for name in MARKDOWN] + [files["dashboard.html"]]
    for page in map(html.fromstring, pages):
        words = " ".join(page.text_content().split())
        assert "Revenue was $10.0M in the quarter to 2025-09-30, up 25% on a year before." in words
        assert all(word in words for word in ("Nobody has approved", "derived", "10-Q/A", "p. F-1", NAME))
        links = set(page.xpath("//a/@href"))
        assert links == {"https://example.com/a%20b"} | {f"#{anchor}" for anchor in page.xpath("//@id")}
        assert page.xpath("//script") == []
    graphic = json.loads(files["infographic.json"])
    items = [item for panel in graphic["panels"] for item in panel["items"]]
    assert [item["text"] for item in items] == [each["text"] for each in said]
    [series] = [panel["items"] for panel in graphic["panels"] if panel["heading"] == "Revenue by quarter"]
    assert [(item["label"], item["numbers"][0]["value"]) for item in series] == [
        ("2024-09-30", 8e6),
        ("2025-09-30", 1e7),
    ]
    assert {n for item in items for n in item["sources"]} == {source["number"] for source in graphic["sources"]}
    assert "runway: 1.61 years = liquidity / annual" in files["dispatch.md"]


def test_it_is_a_draft_until_a_person_approves_those_very_sentences(report, home, cli):
    report_id, before = report("ACME", "--json")["report_id"], now().isoformat()
    [item] = json.loads(cli("audit", "--json", "--home", home.root).out)
    assert (item["id"], item["kind"]) == (report_id, "report")
    decided(home, report_id)
    assert "Approved by a reviewer" in report("ACME")
    assert "DRAFT" not in report(report_id, "--format", "html")
    assert report(report_id, "--json", "--known-at", before)["status"] == "draft"
    other = report("ACME", "--json", day="2025-11-20")
    assert (other["status"], "100.0M" in json.dumps(other)) == ("draft", False)
    decided(home, other["report_id"], "reject")
    assert [row["status"] for row in report("--json")] == ["rejected", "approved"]


def test_an_approval_lapses_when_a_source_is_withdrawn(report, home):
    payload = report("ACME", "--json")
    decided(home, payload["report_id"])
    cited = re.search(r'"(\w+)#p2"', json.dumps(payload["brief"]["sections"][0]))[1]
    intake.withdraw(home, cited, "a wrong file")
    ingest(home)
    opened = report(payload["report_id"], "--json")
    assert (opened["status"], cited in json.dumps(opened)) == ("draft", False)
    assert "fail it now" in opened["brief"]["warnings"][0]


def test_a_models_reading_is_gated_and_marked(report, home):
    thoughts = [
        {"sentence": "A runway of 1.61 years leaves little room for delay.", "exhibits": ["S1"]},
        {"sentence": "A runway of 4.5 years is ample.", "exhibits": ["S1"]},
        {"sentence": "The cash is sound.", "exhibits": ["S99"]},
    ]
    with ModelServer([{"thoughts": thoughts}]) as server:
        home.settings.write_text(server.settings_toml("synthesise"))
        note = report("ACME")
    assert re.search(r"little room for delay.*assumption, opinion of .*test-synthesise", note)
    assert [line["claim"] for line in logs.read(home, "withheld")] == [each["sentence"] for each in thoughts[1:]]
    assert "is ample" not in note


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["ZZZZ"], "no company"),
        (["abcdef0123"], "no report, review or memo"),
        (["ACME", "--as-of", "2020-01-01"], "nothing"),
    ],
)
def test_with_nothing_to_report_it_says_so(cli, store, arguments, cause):
    done = cli("report", *arguments, "--home", store.root)
    assert (done.code, done.out, cause in done.err) == (1, "", True)


def test_a_thesis_warns_once_at_the_top_and_lists_its_flags_with_its_claims(report, home):
    claims = [Claim(id=name, text="It is large.", conditions=["revenue >= $1B"]) for name in "ab"]
    with Snapshot(home, date.fromisoformat(DAY)) as snapshot:
        theses.save(snapshot, Thesis(name="mine", company="ACME", claims=claims), "ann")
    top, rest = report("ACME").split("## Where it stands")
    assert top.count("Thesis: mine") == 1 and "broken" not in top
    assert "Claim a, broken" in rest and "Claim b, broken" in rest
