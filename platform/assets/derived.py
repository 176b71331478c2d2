"""One asset for each derived table. Its dependencies are the relations that it reads."""

from collections.abc import Iterator

import dagster as dg

from assay.model.derived import Finding, Metrics, Unread
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.signals.derivations import OF_DRUGS, derivations
from assay.signals.findings.registry import DETECTORS
from assay.store.derivation import Derivation, standing

from .. import checks
from ..dbt_project import code_hash
from ..resources import Store
from .describe import describe, table_result, table_spec

_GROUPS = {"facts": "facts", "quarters": "facts", "portfolios": "metrics", "metrics": "metrics"}
_GROUPS |= dict.fromkeys(["past_years", "outcomes", "model_cards", "scores"], "scores")
_GROUPS |= {"label_versions": "labels", "label_changes": "labels"}
_GROUPS |= {step.name: "findings" for detector in DETECTORS for step in detector.tables}
_GROUPS |= {"call_sources": "findings"} | {step.name: "drugs" for step in OF_DRUGS}
_DETECTOR_DOCS = {detector.name: detector.find.__doc__ for detector in DETECTORS}


def assets() -> list[dg.AssetsDefinition]:
    steps = derivations(Settings(), code_hash()).values()

    @dg.multi_asset(specs=[table_spec(Finding.table, "findings", [_key(step) for step in steps if step.detector])])
    def findings(store: Store) -> dg.MaterializeResult[None]:
        return table_result(store.con, Finding.table)

    @dg.multi_asset(specs=[table_spec(Unread.table, "findings", [_key(step) for step in steps if step.extracts_for])])
    def unread(store: Store) -> dg.MaterializeResult[None]:
        return table_result(store.con, Unread.table)

    return [*map(_asset, steps), findings, unread]


def _key(step: Derivation) -> dg.AssetKey:
    return dg.AssetKey(["detectors", step.detector] if step.detector else step.name)


def _asset(step: Derivation) -> dg.AssetsDefinition:
    read = dict.fromkeys([*step.inputs, *step.watched])
    deps = [dg.AssetKey(relation.removeprefix("silver.").split(".")) for relation in read]
    spec = table_spec(step.table, _GROUPS.get(step.table.name, step.table.name), deps)
    relation = str(step.table)
    if step.detector:
        spec = spec.replace_attributes(key=_key(step), description=_DETECTOR_DOCS[step.detector])
        relation = f"(FROM {standing(relation)} WHERE detector = '{step.detector}')"

    @dg.multi_asset(name="_".join(spec.key.path), specs=[spec], check_specs=[checks.shape_spec(spec)])
    def derive(
        context: dg.AssetExecutionContext, store: Store, reporter: dg.ResourceParam[Reporter]
    ) -> Iterator[dg.AssetCheckResult | dg.MaterializeResult[None]]:
        reporter.progress(f"Computing {step.table.name}")
        derivation = derivations(store.settings, code_hash(), store.engine)[step.name]
        recomputed = yield from checks.in_shape(context, store, lambda: derivation.update(store.con))
        metadata = describe(store.con, relation, step.table.docs)
        if step.table is Metrics.table:
            metadata["engine"] = store.engine.name
        yield dg.MaterializeResult(
            metadata=metadata | {"dagster/table_name": str(step.table), "recomputed": recomputed}
        )

    return derive
