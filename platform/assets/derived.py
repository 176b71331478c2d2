"""One asset for each derived table. Its dependencies are the relations that it reads."""

import dagster as dg

from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.signals.derivations import derivations
from assay.store.derivation import Derivation

from ..dbt_project import code_hash
from ..resources import Store
from .describe import table_result, table_spec

_GROUPS = {"facts": "facts", "quarters": "facts", "portfolios": "metrics", "metrics": "metrics", "scores": "scores"}


def assets() -> list[dg.AssetsDefinition]:
    return [_asset(step) for step in derivations(Settings(), code_hash()).values()]


def _asset(step: Derivation) -> dg.AssetsDefinition:
    name = step.table.name
    deps = [dg.AssetKey(relation.removeprefix("silver.").split(".")) for relation in step.inputs]

    @dg.multi_asset(name=name, specs=[table_spec(step.table, _GROUPS[name], deps)])
    def derive(store: Store, reporter: dg.ResourceParam[Reporter]) -> dg.MaterializeResult[None]:
        reporter.progress(f"Computing {name}")
        recomputed = derivations(store.settings, code_hash(), store.home.models)[name].update(store.con)
        return table_result(store.con, step.table, recomputed=recomputed)

    return derive
