"""What each brand stands to lose: its exclusivity, its revenue and its Medicare price."""

from assay.model.exposure import Exclusivity, MedicareExposure, ProductRevenue
from assay.signals.exposure.exclusivity import exclusivity
from assay.signals.exposure.medicare import medicare_exposure
from assay.signals.exposure.revenue import product_revenue
from assay.store.derivation import Derivation

TABLES = [
    # It sees only the names that the FDA uses, so a filing or a trial that brings others does not recompute it.
    Derivation(
        Exclusivity.table,
        ["silver.fda_products", "silver.fda_protections", "staging.stg_fda_names"],
        exclusivity,
        by=None,
    ),
    Derivation(ProductRevenue.table, ["silver.segment_lines"], product_revenue),
    Derivation(
        MedicareExposure.table,
        ["silver.medicare_spending", "silver.exclusivity", "silver.product_revenue"],
        medicare_exposure,
        by=None,
    ),
]
