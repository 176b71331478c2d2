"""ctgov"""

from assay.parsers.draft import Parser

PARSERS: list[Parser] = []
