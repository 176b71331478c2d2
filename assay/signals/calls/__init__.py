"""calls"""

from assay.store.derivation import Derivation

TABLES: list[Derivation] = []
