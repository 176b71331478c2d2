"""The FDA's lists of approved products, and Medicare's spending on them."""

from assay.parsers.fda import cms, drugsfda, orange, purple

PARSERS = [*orange.PARSERS, purple.PARSER, *drugsfda.PARSERS, cms.PARSER]
LAYOUTS = [
    orange.PRODUCTS,
    orange.PATENTS,
    orange.EXCLUSIVITIES,
    purple.LAYOUT,
    drugsfda.APPLICATIONS,
    drugsfda.PRODUCTS,
    drugsfda.SUBMISSIONS,
]
