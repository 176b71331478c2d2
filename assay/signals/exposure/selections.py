"""Medicare's selections for price negotiation, from the dated file beside this one."""

import tomllib
from datetime import date
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from assay.signals.exposure.common import brand_key


class Selection(NamedTuple):
    brand: str
    announced: date
    price_year: int
    source: str


@cache
def selections() -> dict[str, Selection]:
    """By the brand's key. Reports drop an inhaler's name, so Trelegy Ellipta is there as Trelegy too."""
    lists = tomllib.loads(files(__package__).joinpath("selections.toml").read_text("utf-8"))["list"]
    listed = {
        brand_key(brand): Selection(brand, one["announced"], one["price_year"], one["source"])
        for one in lists
        for brand in one["brands"]
    }
    return {key.split()[0]: selection for key, selection in listed.items()} | listed
