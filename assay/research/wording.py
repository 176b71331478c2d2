"""Metrics and findings as quantities and sentences, for the gate to check again."""

from assay.evidence import gate
from assay.model.sentences import Quantity, Sentence, Source, Workings
from assay.research.screen import TERMS, metrics_of, worked_out
from assay.store.snapshot import Row, Snapshot


def metrics(snapshot: Snapshot, company: Row) -> dict[str, Quantity]:
    """Those that are known, by their names in `gold.semper_maior_metrics`. Raises AssayError if it has none."""
    row = metrics_of(snapshot, company)
    known = worked_out(snapshot, row, gate.verify(snapshot, (row[terms] for terms in TERMS)))
    # The screen's number is the one that is shown, and the gate holds it to the formula.
    return {name: quantity.model_copy(update={"value": row[name]}) for name, quantity in known.items()}


def finding(row: Row) -> Sentence:
    """A row of `gold.findings`, as its summary with all that it rests on."""
    workings = Workings.model_validate_json(row.get("workings") or "{}")
    sides = (side for side in ("", "before_") if row[f"{side}locator"])
    own = (Source(locator=row[f"{side}locator"], quote=row[f"{side}quote"]) for side in sides)
    return Sentence(
        text=row["summary"],
        sources=(*own, *workings.sources),
        quantities=workings.quantities,
        dates=workings.dates,
        claim_class=row["claim_class"],
    )
