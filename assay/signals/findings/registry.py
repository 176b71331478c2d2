"""Every detector. Each becomes an asset, and all of them fill the one table of findings."""

from assay.signals.findings import Detector, labels

DETECTORS: list[Detector] = [labels.DETECTOR]
