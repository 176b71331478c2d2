"""Every table of a store."""

from assay.model import answers, calls, deals, derived, drift, footnotes, policy, reserves, segments  # noqa: F401
from assay.model.parsed import Printed
from assay.model.table import Record

TABLES = Record.tables()
PRINTED = Printed.tables()
