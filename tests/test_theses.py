"""Theses: their files, conditions, evidence, flags and history."""

import json
import shutil
from datetime import date, timedelta

import pytest
from fixtures import (
    CASH,
    OCF,
    REVENUE,
    cik_of,
    companyfacts,
    fact,
    file,
    html,
    ingest,
    ingest_all,
    name_of,
    quarterly_report,
    quote,
    sql,
    submission,
)
from label_fixtures import WARNINGS, spl
from reports import article, pubmed
from study_files import NCT, study

from assay.model.conditions import EXAMPLES, Condition
from assay.model.errors import AssayError
from assay.model.settings import Settings
from assay.model.theses import Claim, Evidence, Thesis
from assay.model.time import now
from assay.research import digest, theses
from assay.research.theses import conditions, editing, files, versions
from assay.store import logs
from assay.store.home import Home
from assay.store.snapshot import Snapshot

MADE, LATER = date(2025, 5, 15), date(2025, 8, 15)
Q1, Q2 = "2025-01-01/2025-03-31", "2025-04-01/2025-06-30"


def filing(form, period, filed, text, ticker="AAA"):
    body = text if text.startswith("<") else html(f"<p>{text}</p>")
    return file(submission(form, cik_of(ticker), period, filed, (form, body), company=name_of(ticker)), ticker=ticker)


@pytest.fixture(scope="module")
def store(new_home):
    home = new_home()
    ingest_all(
        home,
        companyfacts(
            "AAA",
            fact(REVENUE, "2024-01-01/2024-03-31", 40, "2024-05-01"),
            fact(REVENUE, "2024-04-01/2024-06-30", 50, "2024-08-01"),
            fact(REVENUE, Q1, 50, "2025-05-01"),
            fact(REVENUE, Q1, 44, "2025-08-01"),
            fact(REVENUE, Q2, 45, "2025-08-01"),
        ),
        filing("10-Q", "2025-03-31", "2025-05-01", quarterly_report("AAA", 249, flow=-25, day="2025-03-31")),
        filing("10-Q", "2025-06-30", "2025-08-01", quarterly_report("AAA", 149, flow=-50, day="2025-06-30")),
        quote("AAA", "2025-05-09", 500),
        quote("AAA", "2025-08-08", 300),
        filing("10-Q", "2025-03-31", "2025-05-02", quarterly_report("BBB", 100, flow=5, day="2025-03-31"), "BBB"),
        filing("10-Q/A", "2025-03-31", "2025-06-02", quarterly_report("BBB", 80, flow=5, day="2025-03-31"), "BBB"),
        companyfacts(
            "CCC",
            fact(CASH, "2025-03-31", 10, "2025-05-01"),
            fact(OCF, Q1, -5, "2025-05-01"),
            fact("us-gaap:AvailableForSaleSecurities", "2025-03-31", 90, "2025-05-01"),
        ),
        filing("8-K", "2025-02-01", "2025-02-01", "The FDA set a PDUFA date of July 20, 2025 for zelvatinib."),
        filing(
            "8-K", "2025-06-10", "2025-06-10", "The FDA extended the PDUFA date for zelvatinib to October 20, 2025."
        ),
        file(json.dumps(study(completes="2026-03"))),
        file(json.dumps(study("2025-07-01", "2027-03", "SUSPENDED"))),
        file(spl("set-1", 1, "2025-01-01", "Zorvia", {WARNINGS: "Rash may occur.\nNo liver injury was seen."})),
        file(spl("set-1", 2, "2025-07-01", "Zorvia", {WARNINGS: "Rash may occur.\nFatal liver failure has occurred."})),
        file(pubmed(article(1, "At the data cutoff of September 1, 2024, ORR was 48%.", issued="2025 Feb 2"))),
        file(pubmed(article(2, "At the data cutoff of March 1, 2025, ORR was 31%.", issued="2025 Jul 2"))),
    )
    return home


@pytest.fixture
def home(store, tmp_path):
    """The shared snapshot, with a bronze and a folder of theses of its own."""
    for name in ("published", "texts", "bronze"):
        shutil.copytree(store.root / name, tmp_path / name)
    (tmp_path / "theses").mkdir()
    return Home(tmp_path)


@pytest.fixture(scope="module")
def days(store):
    return Snapshot(store, MADE), Snapshot(store, LATER)


def keep(home, *claims, day=MADE):
    return theses.save(Snapshot(home, day), Thesis(name="mine", company="AAA", claims=claims), "ann")


def flags(home, day=LATER, known_at=None):
    return theses.flags(Snapshot(home, day, known_at))


def quoted(snapshot, words, where="true"):
    query = f"SELECT locator FROM gold.pages JOIN gold.documents USING (doc_id) WHERE contains(text, ?) AND {where}"
    return Evidence(locator=snapshot.rows(query, [words])[0]["locator"], quote=words)


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Runway at least 18 months", {"what": "cash_runway_years", "comparison": ">=", "threshold": 1.5}),
        ("quarterly revenue≥$1.2B for MRK", {"test": "level", "threshold": 1.2e9, "subject": "MRK"}),
        ("operating cash flow > -$25 million", {"threshold": -25e6}),
        ("Revenue YoY growth above 12 %", {"test": "growth", "threshold": 0.12}),
        ("nct09000001 is Active, not recruiting or COMPLETED", {"among": ("active not recruiting", "completed")}),
        ("no new label change findings for Zorvia", {"what": "label_change", "subject": "Zorvia"}),
        ("review by 31 March 2027", {"day": date(2027, 3, 31)}),
        ("review by 3/31/2027", {"day": date(2027, 3, 31)}),
    ],
)
def test_a_condition_reads_as_people_write_it(text, read):
    assert {name: getattr(Condition.parse(text), name) for name in read} == read


@pytest.mark.parametrize(
    "text",
    [
        *("revenue >= 50", "revenue growth > 10", "revenue > 12%", "runway > $2M", "runway > 1,5", "revenu > $5M"),
        *("review by 03/04/2027", "review by March 2027", "verdict is fine", "runway > 1 and runway < 3", ""),
        *("__import__('os').getcwd()", "revenue > $1M; DROP TABLE facts"),
    ],
)
def test_a_doubtful_condition_is_refused(text):
    with pytest.raises(ValueError, match=r"written like|is unknown|one day|not a condition"):
        Condition.parse(text)


def test_a_condition_is_stored_as_its_words():
    assert Claim(text="x", conditions=EXAMPLES).model_dump(mode="json")["conditions"] == list(EXAMPLES)


@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        ("cash_runway_years >= 1.5", "holds", "broken"),
        ("runway > 5 for BBB", "holds", "holds"),
        ("runway > 2 for CCC", "unknown", "unknown"),
        ("revenue >= $50M", "holds", "broken"),
        ("revenue growth >= 20%", "holds", "broken"),
        ("inventory < $1B", "unknown", "unknown"),
        ("verdict is not danger", "holds", "broken"),
        ("verdict is not danger for NOBODY", "unknown", "unknown"),
        (f"{NCT} is not terminated or suspended", "holds", "broken"),
        (f"{NCT} completes by 2026-06-30", "holds", "broken"),
        (f"{NCT} completes by 2026-03-15", "unknown", "broken"),
        ("NCT09999999 is not terminated", "unknown", "unknown"),
        ("pdufa by 2025-07-31 for zelvatinib", "holds", "broken"),
        ("pdufa after 2025-07-31", "broken", "holds"),
        ("adcom by 2030-01-01", "unknown", "unknown"),
        ("no new restatement", "holds", "broken"),
        ("no new label_change for Zorvia", "holds", "broken"),
        ("no new trials for zelvatinib", "holds", "broken"),
        ("no new label_change for zelvatinib", "unknown", "unknown"),
        ("no new deflection", "unknown", "unknown"),
        ("no new restatment", "unknown", "unknown"),
        ("review by 2025-05-15", "holds", "stale"),
    ],
)
def test_a_condition_holds_breaks_or_is_unknown(days, text, before, after):
    settings = [conditions.Setting(snapshot, "AAA", lambda: days[0]) for snapshot in days]
    assert [conditions.check(Condition.parse(text), setting).state for setting in settings] == [before, after]


def test_old_data_decides_nothing(store, days):
    setting = conditions.Setting(Snapshot(store, date(2026, 6, 1)), "AAA", lambda: days[1])
    tried = ("runway > 0.1", "revenue > $1M", "no new restatement", "pdufa by 2025-12-31")
    assert {conditions.check(Condition.parse(text), setting).state for text in tried} == {"unknown"}


def test_each_way_of_being_overtaken_is_flagged_until_it_is_reviewed(home, days):
    then = days[0]
    evidence = {
        "value": Evidence(measure="revenue", period="2025-03-31", value="$50M"),
        "metric": Evidence(measure="runway", value="3"),
        "label": quoted(then, "No liver injury was seen"),
        "cut": quoted(then, "ORR was 48%"),
        "study": quoted(then, "Status: RECRUITING"),
        "report": quoted(then, "Balance Sheets", "ticker = 'AAA'"),
        "amended": quoted(then, "100,000", "ticker = 'BBB'"),
    }
    keep(home, *(Claim(id=name, text="It is so.", supporting=[piece]) for name, piece in evidence.items()))
    assert flags(home, MADE) == []
    found = {(flag.claim, flag.kind): flag for flag in flags(home)}
    assert found.keys() == {("value", "restated"), ("amended", "restated"), ("report", "stale")} | {
        (name, "superseded") for name in ("metric", "label", "cut", "study", "amended")
    }
    assert "$44.0M" in found["value", "restated"].statements[0].text
    assert "31%" in found["cut", "superseded"].statements[0].text
    assert "does not have the words" in found["label", "superseded"].reason
    assert list(logs.read(home, "withheld")) == []

    editing.review(Snapshot(home, date(2025, 7, 15)), "mine", "label", 0.2, "bo")
    editing.review(Snapshot(home, date(2025, 7, 15)), "mine", "value", None, "bo")
    assert {flag.claim for flag in flags(home)} == evidence.keys() - {"label"}


def test_false_evidence_is_withheld_logged_and_flagged_and_the_command_refuses_it(home, days, cli):
    page = quoted(days[0], "Rash may occur").locator
    false = [
        Evidence(locator=page, quote="It cures everything"),
        Evidence(measure="revenue", value="$77M"),
        Evidence(finding="0123456789abcdef"),
    ]
    keep(home, Claim(id="a", text="It works.", against=false))
    brief = theses.brief(Snapshot(home, MADE), "mine")
    assert (brief.withheld, len(list(logs.read(home, "withheld")))) == (3, 3)
    assert [warning.split(":")[0] for warning in brief.warnings] == ["Claim a, unverified"] * 3
    shown = brief.model_dump_json() + cli("thesis", "history", "mine", "--home", home.root).out
    assert "cures" not in shown and "$77M" not in shown
    before = (home.theses / "mine.toml").read_text()
    done = cli("thesis", "add", "mine", "a", "--locator", page, "--quote", "Rash may not occur", "--home", home.root)
    assert (done.code, (home.theses / "mine.toml").read_text()) == (1, before)


TYPED = """# My own words
Company = "aaa"
[[claims]]
text = "Sales hold — for now"  # keep this
Confidence = "70%"
made-on = "May 15, 2025"
conditions = "revenue >= $50M"
[[claims.for]]
measure = "Revenue"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(tmp_path, encoding):
    (path := tmp_path / "My Idea.TOML").write_bytes(TYPED.replace("\n", "\r\n").encode(encoding))
    claim = Claim(text="Sales hold — for now", confidence=0.7, made_on=MADE, conditions=["revenue >= $50M"])
    expected = claim.model_copy(update={"supporting": (Evidence(measure="revenue"),)})
    assert files.read(path) == Thesis(name="my-idea", company="aaa", claims=[expected])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it is empty"),
        ("company = AAA", "line 1"),
        (TYPED.replace("conditions", "condtions"), "claims 1, condtions: there is no such key"),
        (TYPED.replace('"70%"', "70"), "claims 1, confidence"),
        (TYPED + "quote = 'x'", "claims 1, for 1: evidence is one of"),
        (TYPED + TYPED[TYPED.index("[[") :], "two claims have the id"),
    ],
)
def test_a_broken_file_is_named_with_its_cause(tmp_path, text, cause):
    (path := tmp_path / "idea.toml").write_text(text)
    with pytest.raises(AssayError, match=f"idea.toml: .*{cause}"):
        files.read(path)


def test_edits_become_versions_and_a_broken_or_deleted_file_loses_nothing(home):
    def picked():
        pickup = theses.pick_up(Snapshot(home, LATER), "ann")
        return [(version.thesis.name, version.number) for version in pickup.kept], len(pickup.rejected)

    (path := home.theses / "mine.toml").write_text(TYPED)
    assert [picked(), picked()] == [([("mine", 1)], 0), ([], 0)]
    path.write_text(TYPED + "# Only a comment\n")
    assert picked() == ([], 0)
    path.write_text("company = ")
    (home.theses / "other.toml").write_text('company = "BBB"')
    assert (picked(), {flag.thesis for flag in flags(home)}) == (([("other", 1)], 1), {"mine"})
    path.unlink()
    assert (picked(), picked(), flags(home)) == (([("mine", 2)], 0), ([], 0), [])
    editing.restore(Snapshot(home, LATER), "mine", None, "bo")
    shutil.rmtree(home.theses)
    assert (picked(), files.read(path).claims[0].author) == (([], 0), "ann")
    assert [len(theses.of_company(Snapshot(home, LATER), cik_of(ticker))) for ticker in ("AAA", "CCC")] == [1, 0]


def test_history_has_two_times_and_the_past_stays_as_it_was(home, cli):
    def run(*words):
        done = cli("thesis", *words, "--json", "--home", home.root)
        assert done.code == 0, done.err
        return json.loads(done.out)

    (path := home.theses / "mine.toml").write_text(TYPED)
    run("save", "mine", "--as-of", MADE, "--by", "ann")
    past = ("show", "mine", "--as-of", LATER, "--known-at", now().isoformat())
    answer = run(*past)
    assert answer["sections"][1]["heading"] == "Claim sales-hold-for-now: broken"

    run("add", "mine", "sales-hold-for-now", "--measure", "revenue", "--against", "--as-of", LATER, "--by", "bo")
    assert "# keep this" in path.read_text() and 'value = "$45.0M"' in path.read_text()
    assert [run("list", "--as-of", day)[0]["version"] for day in (MADE, LATER)] == [1, 2]
    path.write_text(path.read_text().replace("$50M", "$10M"))
    assert "has changed" in run("show", "mine", "--as-of", LATER)["warnings"][0]
    run("save", "mine", "--as-of", "2025-06-01")
    assert [run("list", "--as-of", day)[0]["version"] for day in (MADE, LATER)] == [1, 3]
    assert run(*past) == answer
    _, second, third = run("history", "mine")
    assert (second["author"], [change["field"] for change in second["changes"]]) == ("bo", ["evidence against"])
    assert [(c["before"], c["after"]) for c in third["changes"]] == [
        ("revenue >= $50M", None),
        (None, "revenue >= $10M"),
    ]
    assert "begins on 2025-05-15" in cli("thesis", "show", "mine", "--as-of", "2025-01-01", "--home", home.root).err


def test_a_new_thesis_is_seeded_under_a_safe_name(home, cli):
    start = ("thesis", "new", "AAA", "--name", "../../My Idea", "--as-of", MADE, "--home", home.root)
    done = cli(*start)
    assert (done.code, done.err, [path.name for path in home.theses.iterdir()]) == (0, "", ["my-idea.toml"])
    assert "runway was 3 years" in done.out and "pdufa by 2025-07-20 for zelvatinib" in done.out.lower()
    assert cli(*start).code == 1
    assert cli("thesis", "new", "AAA", "--as-of", "2999-01-01", "--home", home.root).code == 2


def test_a_flag_is_told_once_even_if_only_the_calendar_moved(home, monkeypatch):
    def told(day):
        monkeypatch.setattr(digest, "Snapshot", lambda home: Snapshot(home, day))
        written = digest.write(home, Settings(sources={"webhook_url": "http://127.0.0.1:1/hook"}))
        return [flag.about for flag in written.flags] if written else []

    keep(home, Claim(id="a", text="Soon.", conditions=["review by 2025-05-16"]))
    assert [told(date(2025, 5, day)) for day in (16, 17, 18)] == [[], ["review by 2025-05-16"], []]
    body = json.loads(digest.waiting(home)[-1].read_text())
    assert body["thesis_flags"][0]["kind"] == "stale" and "**mine**, claim a, stale" in body["text"]


def test_a_review_meets_its_date_and_sets_the_next(home):
    keep(home, Claim(id="a", text="Soon.", conditions=[f"review by {MADE + timedelta(30)}"]))
    assert [flag.kind for flag in flags(home)] == ["stale"]
    [claim] = editing.review(Snapshot(home, LATER), "mine", "a", None, "bo").thesis.claims
    assert [condition.day for condition in claim.conditions] == [LATER + timedelta(30)]
    assert flags(home) == []
    assert f"review by {LATER + timedelta(30)}" in (home.theses / "mine.toml").read_text()


def test_claims_reach_gold_and_data_that_arrives_late_overtakes_what_was_seen(new_home):
    home = new_home()
    ingest(home, companyfacts("AAA", fact(REVENUE, Q1, 50, "2025-05-01")))
    seen = Evidence(measure="revenue", value="$50M")
    keep(home, Claim(id="a", text="So.", conditions=["no new restatement"], supporting=[seen]))
    keep(home, Claim(id="b", text="Or so.", confidence=0.5), day=LATER)
    ingest(home, companyfacts("AAA", fact(REVENUE, Q1, 40, str(MADE), "10-Q/A")))
    assert {flag.kind for flag in flags(home, MADE)} == {"broken", "restated"}
    query = "SELECT claim_id, confidence, conditions, evidence_for FROM gold.thesis_claims"
    rows = [[tuple(row.values()) for row in sql(home, query, day)] for day in ("2025-01-01", MADE, LATER)]
    assert rows == [[], [("a", None, ["no new restatement"], 1)], [("b", 0.5, [], 0)]]


@pytest.mark.slow
def test_the_refresh_and_the_night_take_in_files_and_tell_flags(new_home, cli):
    from assay.platform.instance import open_instance
    from assay.platform.sensors.tick import tick
    from assay.watch.poll import EVERYTHING

    home = new_home()
    ingest(home, companyfacts("AAA", fact(REVENUE, Q1, 50, "2025-05-01")))
    home.theses.mkdir()
    (home.theses / "mine.toml").write_text('[[claims]]\ntext = "Soon"\nconditions = ["review by 2025-01-01"]')
    (home.theses / "bad.toml").write_text("company = ")
    first, again = (cli("refresh", "--home", home.root) for _ in range(2))
    assert (first.code, again.code) == (1, 1) and "bad.toml: it is not TOML" in first.err
    assert "Thesis mine, claim soon, stale: review by 2025-01-01" in first.out and "Thesis" not in again.out
    assert "bad.toml" in (home.digests / "latest.md").read_text()
    assert sql(home, "SELECT claim_id FROM gold.thesis_claims") == [{"claim_id": "soon"}]
    (home.theses / "bad.toml").write_text('company = "AAA"')
    with open_instance(home) as instance:
        assert tick(home, instance, EVERYTHING, 5, 1).tags["assay/reason"] == "1 files to read"
    assert "bad" in versions.standing(Snapshot(home))
