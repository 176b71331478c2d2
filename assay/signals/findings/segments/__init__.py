"""segments"""

from assay.signals.findings import Detector

DETECTORS: list[Detector] = []
