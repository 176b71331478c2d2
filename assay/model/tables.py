"""Every table of a store."""

from assay.model import (  # noqa: F401
    answers,
    calls,
    catalysts,
    deals,
    derived,
    drift,
    exposure,
    extraction,
    fda,
    footnotes,
    graph,
    identity,
    policy,
    press,
    programs,
    reserves,
    results,
    scores,
    segments,
    trials,
)
from assay.model.parsed import Cited, FromDocument, Printed
from assay.model.table import Record

TABLES = Record.tables()
PRINTED = Printed.tables()
PARSED = FromDocument.tables()
CITED = Cited.tables()
