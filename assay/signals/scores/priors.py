"""Generated companies, with labels drawn from illustrative priors. A model trained on them can only repeat those."""

import numpy as np
import pandas as pd

from assay.model.scores import SYNTHETIC_INPUTS, ModelName

_ACQUIRED_BY_TIER = (0.05, 0.15, 0.35)
# Under one year, under two, and longer.
_DILUTED_BY_RUNWAY = (0.6, 0.35, 0.15)
_POPULATION, _SEED = 6000, 42


def population(model: ModelName, core_plus_holders: int) -> pd.DataFrame:
    random = np.random.default_rng(_SEED)
    cap = random.lognormal(20, 1.8, _POPULATION)
    liquidity = cap * random.lognormal(-1, 0.9, _POPULATION)
    runway = random.lognormal(0.9, 0.9, _POPULATION)
    specialists = np.where(random.random(_POPULATION) < 0.4, 0, random.poisson(3, _POPULATION).clip(1, 8))
    if model == "acquisition":
        priors = np.take(_ACQUIRED_BY_TIER, np.digitize(specialists, [1, core_plus_holders]))
    else:
        priors = np.take(_DILUTED_BY_RUNWAY, np.digitize(runway, [1, 2]))
    columns = [runway, liquidity / runway / cap, cap < liquidity, specialists, cap]
    return pd.DataFrame(dict(zip(SYNTHETIC_INPUTS["acquisition"], columns, strict=True))).assign(
        happened=random.random(_POPULATION) < priors
    )
