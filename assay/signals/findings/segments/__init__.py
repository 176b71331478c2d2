"""The same period, stated differently by segment or product in two reports."""

from assay.model.segments import SegmentLine
from assay.signals.findings import Detector
from assay.signals.findings.segments.lines import segment_lines
from assay.signals.findings.segments.telling import segment_changes
from assay.store.derivation import Derivation

_FIGURES = "staging.stg_segment_figures"
_LINES = Derivation(SegmentLine.table, [_FIGURES, "staging.stg_pages"], segment_lines, by="doc_id", watched=[_FIGURES])

DETECTOR = Detector("segments", ["silver.segment_lines"], segment_changes, tables=[_LINES])
