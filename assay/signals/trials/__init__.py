"""trials"""

from assay.signals.findings import Detector
from assay.store.derivation import Derivation

TABLES: list[Derivation] = []
DETECTORS: list[Detector] = []
