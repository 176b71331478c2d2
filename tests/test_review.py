import hashlib
import json
import re
from datetime import date

import pytest
from call_fixtures import MEI, QUESTIONS, REMARKS, ROBERT, seeking_alpha
from fixtures import REVENUE, companyfacts, fact, file, html, ingest, ingest_all
from label_fixtures import BOXED, DOSAGE, INDICATIONS, spl
from model_server import ModelServer

from assay.model.briefs import Brief
from assay.model.errors import AssayError
from assay.research import review as reviews
from assay.research.review.masks import Mask
from assay.research.review.readers import nominate
from assay.research.review.rules import Case, boilerplate
from assay.research.review.sealing import opened, seal_of
from assay.research.review.shapes import Review, Seal
from assay.store import bronze, logs, works
from assay.store.snapshot import Snapshot

TODAY, CONTRAINDICATIONS = date(2026, 1, 5), "34070-3"
STANDING = [
    f"Our {what} depends on people whom we do not employ. Losing them may harm the {what} for a long time to come."
    for what in ("laboratory", "factory", "warehouse", "network", "archive", "fleet", "kitchen", "library", "garden")
]
HOLD = "In June 2025, the FDA placed Acme's trial of ZEDRALTA and AC-4471 on clinical hold, Robert Lindqvist said."
SHUTDOWN = "A government shutdown could delay the review of applications, inspections and meetings with regulators."
CUTS = "In May 2025, we began a workforce reduction that closed the Lisbon laboratory and ended discovery research."
LAWSUIT = "In March 2025, a class action was filed against us over statements about the stability of frozen vials."
NAMES = ("acme", "zedralta", "zedumab", "ac-4471", "lindqvist", "tanaka", "devereux", "qureshi", "peer fictional")
QUARTERS = ("2024-10-01/2024-12-31", "2025-01-01/2025-03-31", "2025-04-01/2025-06-30", "2025-07-01/2025-09-30")
WEEKLY = "The recommended dosage is 10 mg by infusion once weekly."


def annual(ticker, year, risks=(), top=(), deep=()):
    def item(title, *lines):
        return f"<p><b>{title}</b></p>" + "".join(f"<p>{line}</p>" for line in lines)

    filler = [f"{line} That was so in shift {n}." for n in range(6) for line in STANDING]
    mda = [*top, *filler, "Results of Operations", *deep]
    pages = [item("Item 1A. Risk Factors", *STANDING, *risks), item("Item 2. Properties", "We lease an office.")]
    pages += [item("Item 7. Management's Discussion and Analysis", *mda), item("Item 9A. Controls", "They work.")]
    days = {"period": f"{year}-06-30", "published": f"{year}-09-20"}
    return file(html("<h1>FORM 10-K</h1>", *pages), ticker=ticker, form="10-K", **days)


def label(ticker, brand, generic, sections):
    labeler = f"{ticker.title()} Fictional Bio"
    return file(spl(f"set-{brand.lower()}", 1, "2025-01-10", brand, sections, labeler, generic=generic), ticker=ticker)


def restated(concept, old, new, month="2025-11"):
    """Within a month, or the detector would take one restatement for an echo of another."""
    return [fact(concept, "2025-03-31", old, f"{month}-03"), fact(concept, "2025-03-31", new, f"{month}-20")]


@pytest.fixture(scope="module")
def store(new_home):
    revenue = [fact(REVENUE, period, 250, "2025-11-04") for period in QUARTERS]
    dodge = [*QUESTIONS[:-2], (ROBERT, "We are not going to comment on the trial results."), *QUESTIONS[-2:]]
    ingest_all(
        home := new_home(),
        annual("ACME", 2024),
        annual("ACME", 2025, risks=[HOLD, SHUTDOWN], top=[CUTS], deep=[LAWSUIT]),
        annual("PEER", 2025, risks=[SHUTDOWN.replace("could", "might")]),
        companyfacts(
            "ACME",
            *revenue,
            *restated("us-gaap:InventoryNet", 10, 14),
            *restated("us-gaap:AccountsReceivableNetCurrent", 240, 290, "2025-10"),
        ),
        companyfacts("BARE", *restated("us-gaap:InventoryNet", 10, 14)),
        file(seeking_alpha([*REMARKS, (MEI, "Receivables were restated to $290 million.")], dodge), ticker="ACME"),
        label(
            "ACME",
            "Zedralta",
            "zedumab",
            {
                BOXED: "Zedralta can cause fatal liver injury.\nIt is available only through the Zedralta REMS.",
                INDICATIONS: "Zedralta is indicated for the treatment of psoriasis in adults who have failed a steroid."
                "\nLimitations of Use:\nZedralta must be stopped after two years.",
                DOSAGE: WEEKLY,
                CONTRAINDICATIONS: "Known allergy to any ingredient.\nSevere hepatic impairment.",
            },
        ),
        label(
            "PEER",
            "Clearix",
            "clearimab",
            {
                INDICATIONS: "Clearix is indicated for the treatment of psoriasis in patients 6 years and older.",
                DOSAGE: "The recommended dosage is 90 mg every 12 weeks.",
                CONTRAINDICATIONS: "Known allergy to any ingredient.",
            },
        ),
        label("PEER", "Sugarol", "sugarmab", {INDICATIONS: "In people with psoriasis, Sugarol is indicated for gout."}),
    )
    return home


def run(home, *companies, as_of=TODAY):
    with Snapshot(home, as_of) as snapshot:
        return reviews.review(snapshot, companies)


@pytest.fixture(scope="module")
def reviewed(store, new_home):
    """A store with one review of ACME. Write only to copies of it."""
    return (home := new_home(store)), run(home, "ACME")


def said(section):
    return " ".join([*(f"{each.label}: {each.text}" for each in section.statements), *section.notes])


def section_on(brief, words):
    return next(section for section in brief.sections if words in f"{section.heading} {said(section)}")


@pytest.fixture(scope="module")
def listed(reviewed):
    home, review = reviewed
    return reviews.rulings(home, review.seal[:8].upper())


@pytest.mark.parametrize(
    ("words", "heading", "ruling"),
    [
        ("restates inventory", "Vetoed", "Size rule VETOES: The change: $4.0M, or 0.4% of revenue of four quarters"),
        ("restates receivables", "Vetoed", "Headline rule VETOES: Prepared remarks, with the same sum"),
        ("government shutdown", "Vetoed", "Boilerplate rule VETOES: Peers that share it: 1 of 1"),
        ("workforce reduction", "Vetoed", "Headline rule VETOES: The top of MD&A, with 100% of its words"),
        ("class action", "Stands", "Boilerplate rule passes: the nearest sentence of any peer (1 read)"),
        ("clinical hold", "Stands", "Headline rule passes"),
    ],
)
def test_each_rule_shows_what_it_measured(listed, words, heading, ruling):
    section = section_on(listed, words)
    assert section.heading.startswith(heading)
    assert ruling in said(section)
    assert "assumed" in said(section).lower()


def test_with_no_model_nothing_is_withheld_or_argued(reviewed, listed):
    for brief in (reviewed[1].brief, listed):
        assert brief.withheld == 0
        assert {(each.nature, each.model) for each in brief.statements()} == {("fact", None)}
    assert len(listed.sections) == len(reviewed[1].rulings)


def test_few_survivors_are_not_padded_and_the_gravest_is_the_needle(reviewed):
    review = reviewed[1]
    standing = [verdict.finding_id for verdict in review.rulings if verdict.stands]
    assert sorted(review.findings) == sorted(standing)
    assert 2 <= len(standing) < 5
    assert any("not padded" in warning for warning in review.brief.warnings)
    assert "clinical hold" in said(section_on(review.brief, "The sharpest needle"))


def test_a_rule_that_lacks_its_source_says_so(store, new_home):
    review = run(new_home(store), "BARE")
    [verdict] = review.rulings
    assert verdict.outcomes == {"too_small": "not_covered", "boilerplate": "not_applicable", "headline": "not_covered"}
    assert "Size rule CANNOT BE APPLIED" in said(section_on(review.brief, "1. BARE, restatements"))
    assert "No label of a product of BARE is held" in said(section_on(review.brief, "Fine print"))
    assert boilerplate(Case("added", 0.6, "", SHUTDOWN, (), None), dict).outcome == "not_covered"


def test_fine_print_quotes_both_sides(reviewed):
    section = section_on(reviewed[1].brief, "Fine print: Zedralta (ACME)")
    table = {each.label: each.text for each in section.statements}
    assert table["Contraindications, Zedralta"].startswith("“Severe hepatic impairment.”")
    assert table["Limitations of use, Zedralta"] == "“Zedralta must be stopped after two years.”"
    assert "who have failed" in table["Narrower indication, Zedralta"]
    assert "adults" in table["Age, Zedralta"]
    assert "6 years" in table["Age, rival Clearix"]
    assert "REMS" in table["REMS, Zedralta"]
    assert table["Dosing burden, Zedralta"] == f"“{WEEKLY}”"
    assert "every 12 weeks" in table["Dosing burden, rival Clearix"]
    assert "Boxed warning, rival Clearix" not in table
    assert "same indication (psoriasis). It has no section for boxed warning" in section.notes[1]
    assert "Sugarol" not in said(section)


def test_the_watchlist_names_rivals_and_the_companies(store, new_home):
    home = new_home(store)
    with Snapshot(home) as snapshot:
        [acme] = snapshot.rows("FROM gold.companies WHERE ticker = 'ACME'")
    home.watchlist.write_text(
        f'companies = [{{cik = "{acme["cik"]}", name = "Acme", since = 2020-01-01}}]\n'
        'drugs = [{name = "Sugarol", set_id = "set-sugarol", rival_of = "ZEDRALTA"}]'
    )
    brief = run(home).brief
    assert "Scope: the watchlist" in said(brief.sections[-1])
    assert "Sugarol label, v1 of 2025-01-10, as a rival: the watchlist" in said(section_on(brief, "Fine print"))


@pytest.fixture(scope="module")
def moved_on(reviewed, new_home):
    holdings = file("ticker,shares\nBARE,10\nPEER,5\n", published="2025-12-01")
    later = companyfacts("ACME", *restated("us-gaap:Assets", 900, 2000, "2025-12"))
    ingest(home := new_home(reviewed[0]), holdings, later)
    return home


def test_holdings_come_before_everyone_with_findings_from_text(store, moved_on, new_home):
    assert run(new_home(store)).brief.title == "Review of ACME"
    assert run(moved_on).brief.title == "Review of BARE, PEER"
    with pytest.raises(AssayError, match="no company has a finding"):
        run(new_home(store), as_of=date(2020, 1, 1))


def test_a_reader_puts_the_current_first_and_drops_what_is_routine_or_replaced(store):
    def row(name, day, weight, kind="added"):
        blank = {"company_key": "1", "detector": "d", "quote": None, "value": None, "before_value": None}
        return blank | {"finding_id": name, "summary": name, "kind": kind, "published_at": day, "materiality": weight}

    rows = [
        row("old", date(2024, 10, 1), 0.95),
        row("current", date(2025, 11, 1), 0.5),
        row("routine", date(2025, 12, 1), 0.2),
        row("entered", date(2025, 8, 1), 0.9, "danger_zone_entry"),
        row("left", date(2025, 11, 1), 0.7, "danger_zone_exit"),
    ]
    with Snapshot(store, TODAY) as snapshot:
        assert [each.row["finding_id"] for each in nominate(snapshot, rows)] == ["left", "current", "old"]


def test_the_seal_can_be_hashed_by_hand_and_the_review_is_kept_once(reviewed, new_home):
    home, review = new_home(reviewed[0]), reviewed[1]
    assert run(home, "acme") == review
    [seal], [kept] = works.versions(home, "seal"), works.versions(home, "review")
    sha256 = next(name for name in bronze.ledger(home) if name.startswith(seal.doc_id))
    content = json.loads(bronze.get(home, sha256))["body"]["content"]
    assert hashlib.sha256(content.encode()).hexdigest() == review.seal
    assert json.loads(content).keys() >= {"as_of", "known_at", "top", "findings", "rulings"}
    assert Brief.model_validate(kept.body["brief"]) == review.brief


def failed(home, seal):
    return [each.check for each in reviews.check(home, seal) if not each.passed]


def test_a_seal_holds_after_the_store_has_moved_on(reviewed, moved_on):
    home, review = moved_on, reviewed[1]
    assert [(each.check, each.passed) for each in reviews.check(home, review.seal)] == [
        (check, True) for check in ("hash", "order", "write-up", "ranking")
    ]
    assert run(home, "ACME").rulings != review.rulings


def test_the_check_catches_each_departure(reviewed, store, new_home):
    review = reviewed[1]
    sealed = opened(works.versions(reviewed[0], "seal")[0])
    honest = seal_of(sealed)

    def kept(*made):
        with Snapshot(home := new_home(store), TODAY) as snapshot:
            for each in made:
                works.keep(
                    snapshot, *(("review", "r") if isinstance(each, Review) else ("seal", each.sha256)), each, ""
                )
        return home

    altered = Seal(sha256=honest.sha256, content=honest.content.replace('"stands":false', '"stands":true', 1))
    home = kept(altered, review)
    assert failed(home, review.seal) == ["hash"]
    with pytest.raises(AssayError, match="does not match its content"):
        reviews.rulings(home, review.seal)
    assert failed(kept(review, honest), review.seal) == ["order"]
    sections = tuple(each for each in review.brief.sections if not each.heading.startswith("2."))
    shortened = review.model_copy(update={"brief": review.brief.model_copy(update={"sections": sections})})
    assert failed(kept(honest, shortened), review.seal) == ["write-up"]
    rigged = seal_of(sealed.model_copy(update={"findings": sealed.findings[::-1]}))
    assert failed(kept(rigged), rigged.sha256) == ["write-up", "ranking"]


def test_the_command(cli, reviewed):
    home, review = reviewed
    code, out, _ = cli("review", "--seals", "--json", "--home", home.root)
    assert (code, [(row["seal"], row["top"]) for row in json.loads(out)]) == (0, [(review.seal, ["ACME"])])
    assert cli("review", "--check", review.seal, "--home", home.root).code == 0
    code, out, _ = cli("review", "ACME", "--as-of", TODAY, "--json", "--home", home.root)
    assert Review.model_validate_json(out) == review
    for code, complaint, *arguments in (
        (1, "there is no seal", "--check", "0" * 12),
        (1, "at least the first 8", "--rulings", ""),
        (1, "did not read BARE", "--rulings", review.seal, "BARE"),
        (1, "published nothing", "--known-at", "2001-01-01T00:00:00Z"),
        (2, "choose one", "--check", review.seal, "--seals"),
    ):
        finished = cli("review", *arguments, "--home", home.root)
        assert (finished.code, complaint in finished.err) == (code, True)


def test_a_mask_hides_known_and_likely_names_and_restores_a_quote():
    mask = Mask([("COMPANY", "Acme Therapeutics"), ("COMPANY", "Orionis"), ("PERSON", "Zoë Müller"), ("DRUG", "Zedra")])
    text = "ACME's Zedra, ZEDRA-based Novix® and XY-1234 grew, said Zoe Muller of Blue Harbor at orionistx.com."
    hidden = mask.hide(text)
    assert not re.search("(?i)acme|zedra|novix|XY|zoe|muller|harbor|orionis", hidden)
    assert mask.restore(hidden, text) == text
    assert mask.hide("The FDA held a Phase 3 trial in June 2025.") == "The FDA held a Phase 3 trial in June 2025."


def speaking(**by_role):
    """Every speaker quotes the finding's own passage, and says what it is told to for its role."""

    def reply(request):
        honest = {"point": "This bears on the outlook.", "exhibit": "passage A", "stands": True}
        return honest | {"quote": request.exhibits["passage A"]} | by_role.get(request.role, {})

    return reply


def debated(store, new_home, reply, *roles, top="", **settings):
    home = new_home(store)
    with ModelServer(reply) as server:
        home.settings.write_text(top + server.settings_toml(*roles or ("judge", "synthesise"), **settings))
        return home, run(home, "ACME"), server.requests


def test_models_argue_two_rounds_and_see_no_name(store, new_home):
    home, review, requests = debated(store, new_home, speaking())
    assert {(each.stands, each.ruled_by) for each in review.rulings} == {(True, "test-synthesise")}
    assert [request.role for request in requests[:7]] == ["judge"] * 6 + ["synthesise"]
    heard = [len([label for label in request.exhibits if "round" in label]) for request in requests[:7]]
    assert heard == [0, 0, 2, 3, 3, 5, 6]
    assert [name for name in NAMES for request in requests if name in request.text.lower()] == []
    assert not any("clinical hold" in each.text and "restates" in each.text for each in requests)
    section = section_on(review.brief, "1. ACME, drift")
    opinions = [each for each in section.statements if each.nature == "opinion"]
    assert [each.sources[0].quote for each in opinions] == [HOLD] * 7
    assert "rule" not in said(section)
    assert review.brief.withheld == 0
    assert [each.passed for each in reviews.check(home, review.seal)] == [True, True, True, None]


def test_the_synthesiser_may_veto_only_after_an_objection(store, new_home, reviewed):
    falls, budget = {"stands": False}, "[models]\ncommand_steps = 7\n"
    _, review, requests = debated(store, new_home, speaking(judge=falls, synthesise=falls), top=budget)
    first, *rest = review.rulings
    assert (first.stands, first.ruled_by, len(requests)) == (False, "test-synthesise", 7)
    assert rest == list(reviewed[1].rulings[1:])
    assert any("budget is spent" in warning for warning in review.brief.warnings)
    _, review, _ = debated(store, new_home, speaking(synthesise=falls), top=budget)
    assert review.rulings == reviewed[1].rulings


@pytest.mark.parametrize(
    "lie",
    [
        {"quote": "The hold was lifted within a week."},
        {"exhibit": "passage Z"},
        {"point": "Only 3% of sales are at stake."},
        {"point": "It is old news, as Pfizer showed."},
    ],
)
def test_a_lying_model_decides_nothing(store, new_home, reviewed, lie):
    lies, budget = lie | {"stands": False}, "[models]\ncommand_steps = 7\n"
    home, review, requests = debated(store, new_home, speaking(judge=lies, synthesise=lies), top=budget)
    assert review.rulings == reviewed[1].rulings
    assert not any(each.model for each in review.brief.statements())
    assert not any("round" in label for request in requests for label in request.exhibits)
    assert review.brief.withheld == len(list(logs.read(home, "withheld"))) >= 7


def test_one_role_alone_holds_no_debate(store, new_home):
    _, review, requests = debated(store, new_home, speaking(), "judge")
    assert (requests, "role synthesise" in review.brief.warnings[0]) == ([], True)


def test_a_finding_leaves_out_the_rules_that_are_not_for_it_and_the_rulings_keep_them(reviewed, listed):
    findings = [each for each in reviewed[1].brief.sections if each.heading[0].isdigit()]
    assert findings and not any("does not apply" in said(each) for each in findings)
    assert any("does not apply" in said(each) for each in listed.sections)


def test_a_review_becomes_a_report_by_its_seal(reviewed, new_home, cli):
    home, review = new_home(reviewed[0]), reviewed[1]
    notes = [cli("report", seal, "--home", home.root).out for seal in (review.seal, review.seal[:10])]
    assert notes[0] == notes[1] and notes[0].startswith("# Review of ACME")
