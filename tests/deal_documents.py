"""Fictional deal documents, and the terms that are read from them."""

from datetime import date

import pandas as pd

from assay.signals.findings.deals.terms import deal_terms
from assay.signals.timelines import rows_of

TARGET, BUYER = "Quill Therapeutics, Inc.", "Harbor Pharma plc"
SUB = "Heron Merger Sub, Inc., a Delaware corporation and a wholly owned subsidiary of Parent (“Merger Sub”)"
COMPANY = f"{TARGET}, a Delaware corporation (the “Company”)"
PARTIES = f"{BUYER}, a public limited company organized under the laws of Ireland (“Parent”), {SUB}, and {COMPANY}"
MERGER = "Merger Sub shall be merged with and into the Company (the “Merger”)."
CONVERTED = "Each share of common stock, par value $0.05 per share, of the Company shall be converted into"
RECEIVE = f"{CONVERTED} the right to receive"
CASH = f"{RECEIVE} $12.50 in cash, without interest (the “Merger Consideration”)."
PLUS = f"{RECEIVE} $12.50 in cash, plus one contingent value right (a “CVR”)"
PAYS = "If this Agreement is terminated, the Company shall pay to Parent"
SIGNED = f"On May 4, 2025, {PARTIES} entered into an Agreement and Plan of Merger (the “Merger Agreement”). {MERGER}"
OFFER = (
    f"This Schedule relates to the tender offer by Heron Corp., a Delaware corporation (“Purchaser”) and a subsidiary "
    f"of {BUYER} (“Parent”), to purchase all outstanding Shares at a price of $12.50 per Share, net to the seller."
)


def agreement(*clauses, parties=PARTIES, merger=MERGER):
    preamble = f"This Agreement and Plan of Merger (this “Agreement”) is made as of May 4, 2025 among {parties}."
    return "\n".join(["AGREEMENT AND PLAN OF MERGER", preamble, "RECITALS", merger, *clauses])


def report(*paragraphs, item="Item 1.01 Entry into a Material Definitive Agreement."):
    return "\n".join(["FORM 8-K", item, *paragraphs])


def recommendation(*paragraphs):
    cover = "SCHEDULE 14D-9\nSolicitation/Recommendation Statement under the Securities Exchange Act of 1934"
    return "\n".join(
        [cover, TARGET.upper(), "(Name of Subject Company)", f"The subject company is {COMPANY}.", *paragraphs]
    )


def extracted(*documents, doc_id="a", day=date(2025, 5, 5)):
    """The terms of a file with these parts. A form feed ends a page."""
    ids = [doc_id, *(f"{doc_id}-{n}" for n in range(2, len(documents) + 1))]
    parts = pd.DataFrame({"part_id": ids}).assign(
        doc_id=doc_id, form=None, company_key=None, claim_class="verified", valid_from=day
    )
    pages = [
        (doc_id, part_id, page_no, None, text)
        for part_id, document in zip(ids, documents, strict=True)
        for page_no, text in enumerate(document.split("\f"), 1)
    ]
    return deal_terms(parts, pd.DataFrame(pages, columns=["doc_id", "part_id", "page_no", "printed_page", "text"]))


def terms(*documents):
    return {row.term: row.words or row.value or row.holds for row in rows_of(extracted(*documents))}


def picked(found, *names):
    return tuple(found.get(name) for name in names)
