"""Drift on real reports, against a model-labelled key."""

import csv
import hashlib

from fixtures import sql


def test_real_changes_are_found_and_noise_is_not(corpus_home, shared):
    rows = sql(corpus_home, "SELECT new_doc_id, item, kind, concat_ws(' ', old_text, new_text) AS text FROM gold.drift")
    with (shared / "keys" / "drift.tsv").open() as lines:
        keys = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    found, noise = [], []
    for key in keys:
        digest = hashlib.sha256((shared / "corpus" / "sec" / key["new_path"]).read_bytes()).hexdigest()
        hits = [row for row in rows if digest.startswith(row["new_doc_id"]) and key["quote"] in row["text"]]
        if key["kind"] == "noise":
            noise.append(bool(hits))
        else:
            found.append((key["item"], key["kind"]) in {(row["item"], row["kind"]) for row in hits})
    assert sum(found) >= 0.9 * len(found) > 0
    assert sum(noise) <= 0.1 * len(noise)


def test_the_weightiest_finding_is_what_an_analyst_would_pick(corpus_home):
    query = "SELECT ticker, arg_max(summary, materiality) AS top FROM gold.findings WHERE detector = 'drift' GROUP BY 1"
    top = {row["ticker"]: row["top"] for row in sql(corpus_home, query)}
    assert "talc" in top["JNJ"]
    assert "clinical hold" in top["MRNA"]


def test_a_quarter_that_refers_to_the_annual_report_has_removed_no_risk(corpus_home):
    query = """SELECT extent, count(*) FILTER (kind = 'removed') AS removed
               FROM gold.section_similarity LEFT JOIN gold.drift USING (new_doc_id, section)
               WHERE section_similarity.item = 'II.1A' GROUP BY 1"""
    removed = {row["extent"]: row["removed"] for row in sql(corpus_home, query)}
    assert removed["reference"] == removed["updates"] == 0 < removed["full"]
