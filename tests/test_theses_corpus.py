"""Theses that are back-dated on the real corpus."""

from datetime import date

import pytest

from assay.model.theses import Claim, Evidence, Thesis
from assay.research import theses
from assay.research.coverage import KINDS
from assay.store.snapshot import Snapshot

pytestmark = pytest.mark.slow
TODAY = date(2026, 1, 5)


def test_a_restatement_and_a_later_label_overtake_evidence(corpus_home, new_home):
    home = new_home(corpus_home)
    then = Snapshot(home, date(2023, 8, 15))
    [sales] = then.rows("FROM gold.financials WHERE ticker = 'JNJ' AND measure = 'revenue' AND value = 25530e6")
    [label] = then.rows("FROM gold.labels WHERE brand = 'INOmax' AND version = 6")
    evidence = {
        "value": Evidence(measure="revenue", period="2023-07-02", value="$25.5B"),
        "quote": Evidence(locator=sales["locator"], quote="25,530"),
        "label": Evidence(locator=f"{label['doc_id']}#p2", quote="INOmax"),
    }
    claims = [Claim(id=name, text="It is so.", supporting=[piece]) for name, piece in evidence.items()]
    theses.save(then, Thesis(name="old", company="JNJ", claims=claims), "ann")
    found = {(flag.claim, flag.kind): flag for flag in theses.flags(Snapshot(home, TODAY))}
    assert found.keys() == {("value", "restated"), ("quote", "restated"), ("quote", "stale"), ("label", "superseded")}
    assert all("$21,519M" in found[name, "restated"].statements[0].text for name in ("value", "quote"))


def test_every_kind_of_finding_can_be_watched(corpus_home):
    found = Snapshot(corpus_home, TODAY).rows("SELECT DISTINCT kind, detector FROM gold.findings")
    assert [row for row in found if KINDS.get(row["kind"]) != row["detector"] and row["kind"] != "new_document"] == []
