"""Every detector. Each becomes an asset, and all of them fill the one table of findings."""

from assay.signals import trials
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
    drift.DETECTOR,
    reserves.DETECTOR,
    working_capital.DETECTOR,
    segments.DETECTOR,
    footnotes.DETECTOR,
    policy.DETECTOR,
    calls.DETECTOR,
    deals.DETECTOR,
    trials.DETECTOR,
]
