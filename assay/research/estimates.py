"""The chance that a trial's result clears a bar, fitted on one pool of the comparison and tested on unseen sponsors."""

import math
from collections import Counter, defaultdict
from typing import Any, Protocol

from assay.model.errors import AssayError
from assay.model.identifiers import name_alias
from assay.model.locator import derived_class
from assay.research.assets import compare
from assay.research.comparability import UNKNOWN, pool_of
from assay.store.snapshot import Row, Snapshot

# Fixed by the protocol. Enrolment is rewritten when a trial stops early, and a mechanism is told more often of winners.
FEATURES = ("phase", "design", "indication", "biomarker", "ages")
_FOLDS, _RESAMPLES, _NAMED = 5, 2000, 10
_FEWEST = {"trials": 20, "sponsors": _FOLDS, "successes": 5, "failures": 5}
_STOPPED = ("TERMINATED", "WITHDRAWN")
_OF_TRIAL = ("nct_id", "drugs", "sponsor", "sponsor_group", "status", *FEATURES, "locator", "citation", "url")


class Estimator(Protocol):
    def fit(self, features: Any, successes: Any, /) -> Any: ...

    def predict_proba(self, features: Any, /) -> Any: ...


def estimates(
    snapshot: Snapshot,
    estimator: Estimator | None = None,
    *,
    at_least: float | None = None,
    at_most: float | None = None,
    pool: str | None = None,
    **filters: Any,
) -> Row:
    """A trial succeeds if the standing result of its best tested arm is `at_least`, or `at_most`, the bar."""
    bars = [bar for bar in (at_least, at_most) if bar is not None]
    if len(bars) != 1 or not math.isfinite(bars[0]):
        raise AssayError("say what counts as success with one number: --at-least or --at-most")
    if estimator is not None and not (hasattr(estimator, "fit") and hasattr(estimator, "predict_proba")):
        raise AssayError(f"{type(estimator).__name__} is no estimator of a chance: it needs fit and predict_proba")
    sign = 1 if at_most is None else -1
    rows = _tested(snapshot, filters)
    pool, pooled = _one_pool(rows, pool)
    # Arms, and the drugs of a combination, share a protocol and often a result, so a trial counts once.
    best = {row["nct_id"]: row for row in sorted(pooled, key=lambda row: sign * row["estimate"])}
    trials = [row | {"success": sign * row["estimate"] >= sign * bars[0]} for _, row in sorted(best.items())]
    counts = _enough(pool, trials)
    validation, held_out = _validate(estimator, trials)

    setting = pool_of(pooled[0], reported=False)
    others = [row for row in rows if row["nct_id"] not in best and pool_of(row, reported=False) == setting]
    # Those with a result come last, so that one decides why its trial is left out.
    unused = {row["nct_id"]: row for row in sorted(others, key=lambda row: bool(row["evidence_id"]))}
    left_out = {nct_id: reason for nct_id, row in sorted(unused.items()) if (reason := _unawaited(row))}
    awaited = [unused[nct_id] for nct_id in sorted(unused.keys() - left_out.keys())]
    seen = {feature for row in trials for feature in _features(row)}
    claim_class = derived_class(["assumption", *(row["claim_class"] for row in trials + awaited)])
    return {
        "pool": pool,
        "success": f"{'at least' if sign > 0 else 'at most'} {bars[0]:g}",
        "estimator": type(estimator).__name__ if estimator is not None else "LogisticRegression",
        "as_of": snapshot.as_of,
        "claim_class": claim_class,
        "validation": counts | validation,
        "trials": [
            {name: row[name] for name in (*_OF_TRIAL, "arm", "estimate", "quote", "claim_class", "success")} | tested
            for row, tested in zip(trials, held_out, strict=True)
        ],
        "estimates": [
            {name: row[name] for name in _OF_TRIAL}
            | {"probability": chance, "unseen": sorted(_features(row).keys() - seen), "claim_class": claim_class}
            for row, chance in zip(awaited, _chances(estimator, trials, awaited) if awaited else [], strict=True)
        ],
        "left_out": left_out,
    }


def _tested(snapshot: Snapshot, filters: Row) -> list[Row]:
    """The rows of tested drugs. A row's own company is the drug's owner, which need not be who runs the trial."""
    rows = [row for row in compare(snapshot, **filters)["rows"] if row["role"] == "tested" and row["endpoint"]]
    drugs = defaultdict(set)
    for row in rows:
        drugs[row["nct_id"]].add(row["drug"])
    trials = {
        trial["nct_id"]: {
            **trial,
            "sponsor_group": trial["parent"] or (trial["sponsor"] and name_alias(trial["sponsor"])),
            "drugs": sorted(drugs[trial["nct_id"]]),
        }
        for trial in snapshot.rows(
            "SELECT nct_id, status, results_posted_on, sponsor, company_key AS parent FROM gold.dim_trial"
        )
    }
    return [row | trials[row["nct_id"]] for row in rows]


def _flaw(row: Row) -> str | None:
    """Why a result cannot be held against the bar."""
    flaws = {
        "it has no result": not row["evidence_id"],
        "its result is a count, which grows with the trial": row["statistic"] == "count",
        "its result is of one cohort": row["cohort"],
        "its result is interim": row["maturity"] == "interim",
        "its sponsor is unknown": not row["sponsor_group"],
    }
    return next((flaw for flaw, holds in flaws.items() if holds), None)


def _unawaited(row: Row) -> str | None:
    if row["evidence_id"]:
        return _flaw(row) or "its result is another statistic"
    if row["results_posted_on"]:
        return "it has posted results, and none was read for this drug and endpoint"
    return "it stopped without a result" if row["status"] in _STOPPED else None


def _one_pool(rows: list[Row], chosen: str | None) -> tuple[str, list[Row]]:
    pools = defaultdict(list)
    for row in rows:
        if not _flaw(row):
            pools[", ".join(pool_of(row))].append(row)
    if not pools:
        flawed = Counter(flaw for flaw, _ in {(_flaw(row), row["nct_id"]) for row in rows})
        why = "".join(f"\n{count:>5}  {flaw}" for flaw, count in sorted(flawed.items(), key=str))
        raise AssayError(f"no trial that passes these filters has a result to fit on{why}")
    vague = {name for name, same in pools.items() if any(part.startswith(UNKNOWN) for part in pool_of(same[0]))}
    asked = [name for name in pools if chosen is None or name.casefold() == chosen.casefold()]
    if len(asked) == 1 and asked[0] not in vague:
        return asked[0], pools[asked[0]]
    if len(asked) > 1:
        reason = "results whose endpoint definitions or lines of therapy differ are never pooled"
    elif asked:
        reason = "results whose endpoint definition or line of therapy is unknown are never pooled"
    else:
        reason = f"no results are in a pool called {chosen!r}"
    sizes = Counter({name: len({row["nct_id"] for row in same}) for name, same in sorted(pools.items())})
    lines = [
        f"{reason}.",
        f"A fit needs {_FEWEST['trials']} trials in one pool. The largest has {max(sizes.values())}.",
    ]
    for heading, names in (("Choose one with --pool NAME", pools.keys() - vague), ("Too little is known of", vague)):
        listed = [f"{size:>5}  {name}" for name, size in sizes.most_common() if name in names]
        more = [f"       and {len(listed) - _NAMED} more. --endpoint and --line narrow this"] if listed[_NAMED:] else []
        lines += [f"{heading} (trials, name):", *listed[:_NAMED], *more] if listed else []
    raise AssayError("\n".join(lines))


def _enough(pool: str, trials: list[Row]) -> Row:
    successes = sum(row["success"] for row in trials)
    counts = {
        "trials": len(trials),
        "sponsors": len({row["sponsor_group"] for row in trials}),
        "successes": successes,
        "failures": len(trials) - successes,
    }
    if any(counts[name] < fewest for name, fewest in _FEWEST.items()):
        held = ", ".join(f"{name} {counts[name]} (needs {fewest})" for name, fewest in _FEWEST.items())
        raise AssayError(f"too little to fit on {pool}: {held}")
    return counts


def _features(row: Row) -> dict[str, int]:
    return {f"{name}={value}": 1 for name in FEATURES for value in (row[name] or "none stated").split("; ")}


def _chances(estimator: Estimator | None, trials: list[Row], asked: list[Row]) -> list[float]:
    """From a fresh copy of the estimator, so that no fold remembers another."""
    import numpy as np
    from sklearn.base import clone
    from sklearn.feature_extraction import DictVectorizer
    from sklearn.linear_model import LogisticRegression

    successes = np.array([row["success"] for row in trials], dtype=int)
    if successes.min() == successes.max():
        raise AssayError(f"too few sponsors differ in outcome: one fold would be fitted on {len(trials)} trials alike")
    columns = DictVectorizer(sparse=False)
    try:
        model = LogisticRegression() if estimator is None else clone(estimator, safe=False)
        model.fit(columns.fit_transform(map(_features, trials)), successes)
        chances = np.asarray(model.predict_proba(columns.transform(map(_features, asked))), dtype=float)
    except Exception as error:  # It is the user's code, and may lack its weights.
        raise AssayError(f"the estimator failed: {type(error).__name__}: {error}") from error
    if chances.shape != (len(asked), 2) or not ((chances >= 0) & (chances <= 1)).all():
        raise AssayError("predict_proba must give each trial two chances from 0 to 1: of failure, and of success")
    return [float(chance) for chance in chances[:, 1]]


def _validate(estimator: Estimator | None, trials: list[Row]) -> tuple[Row, list[Row]]:
    """The scores, and each trial's fold and chance from a fit that saw no trial of its sponsor."""
    import numpy as np
    from sklearn.metrics import roc_auc_score
    from sklearn.model_selection import StratifiedGroupKFold

    success = np.array([row["success"] for row in trials], dtype=int)
    _, sponsor = np.unique([row["sponsor_group"] for row in trials], return_inverse=True)
    chance, fold = np.zeros((2, len(trials)))
    aucs, pairs = [], []
    for number, (train, test) in enumerate(StratifiedGroupKFold(_FOLDS).split(success, success, sponsor), 1):
        if not len(test):
            continue
        chance[test] = _chances(estimator, [trials[n] for n in train], [trials[n] for n in test])
        fold[test] = number
        # Within folds: across them, a held-out success lowers its own fit's base rate, which drags the AUC down.
        if count := success[test].sum() * (1 - success[test]).sum():
            aucs.append(roc_auc_score(success[test], chance[test]))
            pairs.append(count)
    # The whole pool's rate is the best constant. Any guess might beat that of the training folds.
    loss, base_loss = (chance - success) ** 2, (success.mean() - success) ** 2
    # Sponsors are resampled whole, as their trials are not independent.
    gains, sizes = np.bincount(sponsor, base_loss - loss), np.bincount(sponsor)
    drawn = np.random.default_rng(0).integers(len(sizes), size=(_RESAMPLES, len(sizes)))
    low, high = np.quantile(gains[drawn].sum(axis=1) / sizes[drawn].sum(axis=1), [0.025, 0.975])
    scores = {
        "base_rate": float(success.mean()),
        "auc": float(np.average(aucs, weights=pairs)) if aucs else None,
        "brier": float(loss.mean()),
        "base_rate_brier": float(base_loss.mean()),
        "brier_gain_interval": [float(low), float(high)],
        "beats_base_rate": bool(round(low, 6) > 0),
    }
    return scores, [{"fold": int(n), "out_of_fold": float(p)} for n, p in zip(fold, chance, strict=True)]
