"""Every detector. Each becomes an asset, and all of them fill the one table of findings."""

from assay.signals.findings import (
    Detector,
    calls,
    deals,
    documents,
    drift,
    footnotes,
    labels,
    policy,
    reserves,
    restatements,
    screen,
    segments,
    working_capital,
)

DETECTORS: list[Detector] = [
    documents.DETECTOR,
    screen.DANGER_ZONE,
    screen.OWNERSHIP,
    restatements.DETECTOR,
    labels.DETECTOR,
    *drift.DETECTORS,
    *reserves.DETECTORS,
    working_capital.DETECTOR,
    *segments.DETECTORS,
    *footnotes.DETECTORS,
    *policy.DETECTORS,
    *calls.DETECTORS,
    *deals.DETECTORS,
]
