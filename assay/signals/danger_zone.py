"""The rule of the Danger Zone. The pipeline applies it, and so does a reader who tries other thresholds."""

from typing import NamedTuple

from assay.model.settings import Settings

IS_DANGER = {"danger": True, "possible": None, "clear": False, "generates cash": False, "unknown": None}


class Position(NamedTuple):
    """A company's means on one day. None is unknown, and so is any burn where liquidity is."""

    liquidity: float | None
    lower_bound: bool | None
    market_cap: float | None

    def in_zone(self, burn: float | None, settings: Settings) -> bool | None:
        if burn == 0:
            return False
        if burn is None or self.liquidity is None or self.market_cap is None:
            return None
        return self.liquidity / burn < settings.runway_years and burn / self.market_cap > settings.burn_to_cap

    def verdict(self, burn: float | None, settings: Settings) -> str:
        if burn == 0:
            return "generates cash"
        if (inside := self.in_zone(burn, settings)) is None:
            return "unknown"
        # More securities could only lengthen the runway, so a lower bound can clear a company but not condemn it.
        return "clear" if not inside else "possible" if self.lower_bound else "danger"

    def burns_disagree(self, quarter: float | None, ttm: float | None, settings: Settings) -> bool | None:
        if quarter is None or ttm is None:
            return None
        far_apart = max(quarter, ttm) > settings.burn_disagreement * min(quarter, ttm)
        return far_apart or {self.in_zone(quarter, settings), self.in_zone(ttm, settings)} == {True, False}
