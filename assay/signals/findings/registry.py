"""Every detector. Each becomes an asset, and all of them fill the one table of findings."""

from assay.signals.findings import Detector, documents, labels, restatements, screen

DETECTORS: list[Detector] = [
    documents.DETECTOR,
    screen.DANGER_ZONE,
    screen.OWNERSHIP,
    restatements.DETECTOR,
    labels.DETECTOR,
]
