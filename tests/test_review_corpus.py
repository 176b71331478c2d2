from datetime import date

from assay.research import review as reviews
from assay.research.review.masks import masks
from assay.store.snapshot import Snapshot

TODAY = date(2026, 1, 5)
NAMES = {
    "JNJ": ("johnson", "stelara", "ustekinumab", "erleada", "intra-cellular"),
    "MRNA": ("moderna", "bancel", "spikevax", "mrna-1647"),
    "RYTM": ("rhythm", "imcivree", "setmelanotide", "rm-718", "rarestone"),
    "MRK": ("merck", "keytruda", "januvia", "davis", "mk-4482"),
}


def test_the_corpus_is_reviewed_with_nothing_withheld(corpus_home, new_home):
    with Snapshot(home := new_home(corpus_home), TODAY) as snapshot:
        review = reviews.review(snapshot, ["JNJ", "MRNA", "RYTM"])
    assert (len(review.findings), review.brief.withheld) == (5, 0)
    assert all((TODAY - each.published_at).days < 400 for each in review.rulings if each.finding_id in review.findings)
    assert "Talc" in review.brief.sections[1].statements[0].text
    assert reviews.rulings(home, review.seal).withheld == 0
    assert all(each.passed for each in reviews.check(home, review.seal))


def test_no_name_shows_through_the_masks(corpus_home):
    with Snapshot(corpus_home, TODAY) as snapshot:
        for ticker, names in NAMES.items():
            rows = snapshot.rows("FROM gold.findings WHERE ticker = ?", [ticker])
            [mask] = masks(snapshot, {rows[0]["company_key"]: rows}).values()
            seen = " ".join(mask.hide(row[text] or "") for row in rows for text in ("summary", "quote", "before_quote"))
            assert [name for name in names if name in seen.lower()] == []
