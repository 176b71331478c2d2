"""New phrases and dropped topics, and the drug names that they are counted under."""

from datetime import date, timedelta

import call_fixtures as calls
import pandas as pd
import pytest
from fixtures import file, ingest_all, sql

from assay.evidence.drugs import Drugs, stated_aliases
from assay.signals.findings.calls.topics import call_phrases

PLAIN = "Sales grew in the quarter."
ZORVEX = "Demand for Zorvex grew. " * 4
CODE = "We filed AB-123 in relapsed CLL. " * 4


def day(quarter):
    return date(2020, 1, 1) + timedelta(91 * quarter)


def call(quarter, remarks, answer=PLAIN, question="How is business?", conference=False):
    turns = [("executive", "remarks", remarks), ("analyst", "questions", question), ("executive", "questions", answer)]
    return [
        {
            **dict.fromkeys(["doc_id", "call_id"], f"call{quarter}{conference}"),
            **dict.fromkeys(["held_on", "valid_from"], day(quarter)),
            "company_key": "c",
            "quarter_no": None if conference else 8080 + quarter,
            "fiscal_period": None,
            "claim_class": "verified",
            "page_no": page_no,
            "speaker": "Mei Tanaka" if role == "executive" else "Paul Devereux",
            "role": role,
            "part": part,
            "text": text,
        }
        for page_no, (role, part, text) in enumerate(turns, 1)
        if text
    ]


def history(remarks, quarters=(0, 1, 2)):
    return [turn for quarter in quarters for turn in call(quarter, remarks)]


def trends(turns, aliases=()):
    names = pd.DataFrame(aliases, columns=["name", "other", "valid_from"]).assign(company_key="c")
    found = call_phrases(pd.DataFrame(turns[::-1]), names)
    return {row.phrase: row.trend for row in found.itertuples() if row.trend and row.category != "phrase"}


def last(remarks, **more):
    """A call as long as those before it."""
    return call(3, f"{remarks} {' '.join([PLAIN] * 6)}", **more)


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        pytest.param(history(ZORVEX) + last(""), {"Zorvex": "dropped"}, id="a product"),
        pytest.param(history("Bookings rose. " * 3) + last(""), {"bookings": "dropped"}, id="a metric"),
        pytest.param(history("Our NBRx rose. " * 3) + last("New prescriptions rose."), {}, id="a metric reworded"),
        pytest.param(history(ZORVEX) + last("", question=ZORVEX), {"Zorvex": "dropped"}, id="only analysts name it"),
        pytest.param(history(ZORVEX) + last("", answer=ZORVEX), {}, id="moved to the answers"),
        pytest.param(history(ZORVEX) + last("", answer=None), {}, id="half a call"),
        pytest.param(history(ZORVEX) + last("", conference=True), {}, id="a conference"),
        pytest.param(history(ZORVEX, [2]) + last(""), {}, id="too little history"),
        pytest.param(history(ZORVEX, [-9, -8, -7]) + last(""), {}, id="a gap of years"),
        pytest.param(history(ZORVEX) + last(ZORVEX.replace("Zorvex", "Zorvax")), {}, id="misheard"),
        pytest.param(history(CODE) + last("We await 123 in CLL."), {}, id="a code cut to its number"),
        pytest.param(history(PLAIN) + last("We saw LFTs rise. One LFT was high."), {"LFTs": "new"}, id="a warning"),
        pytest.param(history(PLAIN) + last(ZORVEX), {"Zorvex": "new"}, id="a new name"),
        pytest.param(history(PLAIN) + last("", question=ZORVEX), {}, id="an analyst's word"),
        pytest.param(history(PLAIN) + last("As Gunnar said, it grew. " * 5), {}, id="a person"),
        pytest.param(history(PLAIN) + call(2, ZORVEX, conference=True) + last(ZORVEX), {}, id="said at a conference"),
        pytest.param(history(CODE) + last("We launched Zorvex in relapsed CLL. " * 4), {}, id="renamed at launch"),
    ],
)
def test_trends(turns, expected):
    assert trends(turns) == expected


def test_an_alias_counts_only_once_it_is_public():
    turns = history("We filed AB-123. " * 4) + last(ZORVEX)
    assert trends(turns, [("Zorvex", "AB-123", day(3))]) == {}
    assert trends(turns, [("Zorvex", "AB-123", day(4))]) == {"AB-123": "dropped", "Zorvex": "new"}


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Sales of ZORVEX® (zedumab-abcd) rose.", ("ZORVEX", "zedumab")),
        ("We launched Zorvex, formerly AB-123, in May.", ("Zorvex", "AB-123")),
        ("AB-123, now known as zedumab, is in trials.", ("AB-123", "zedumab")),
        ("We study zedumab (AB-123).", ("zedumab", "AB-123")),
        ("We sell zedumab under the brand name Zorvex.", ("zedumab", "Zorvex")),
        ("It competes with zedumab (Globex).", None),
        ("See the License Agreement (zedumab).", None),
        ("We read out Zorvex (ABC-301).", None),
        ("We study lotinib plus zedumab (AB-123).", None),
        ("Our partner Globex, formerly Initech, agreed.", None),
    ],
)
def test_stated_aliases(text, names):
    assert [alias[:2] for alias in stated_aliases(text)] == ([names] if names else [])


def test_two_ingredients_stay_apart():
    drugs = Drugs([("Zorvex", "lotinib"), ("Zorvex", "zedumab"), ("MK 3475", "Newbrand")])
    assert "zedumab" not in drugs.names("lotinib")
    assert "keytruda" in drugs.names("Newbrand")


def test_a_store_counts_a_drug_under_the_names_that_its_calls_give(home):
    said = ["We filed AB-123 and we sell Quilora. " * 6] * 2 + ["Zorvex, formerly AB-123, is ours. " + ZORVEX * 4]
    titles = [f"Q{n} 2025 Earnings Call {month} 5, 2025" for n, month in enumerate(["May", "August", "November"], 1)]
    scripts = ([*calls.REMARKS, (calls.ROBERT, words)] for words in said)
    ingest_all(
        home, *(file(calls.seeking_alpha(s, title=t), ticker="ACME") for s, t in zip(scripts, titles, strict=True))
    )
    query = "SELECT phrase, trend, earlier_mentions FROM gold.call_phrases WHERE trend IS NOT NULL"
    assert sql(home, query) == [{"phrase": "Quilora", "trend": "dropped", "earlier_mentions": 12}]
    assert sql(home, query, as_of="2025-11-04") == []
