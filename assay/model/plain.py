"""Values as JSON can hold them."""

import math
from datetime import date, time
from decimal import Decimal
from typing import Any


def plain(value: Any) -> Any:
    match value:
        case dict():
            return {str(key): plain(item) for key, item in value.items()}
        case list() | tuple():
            return [plain(item) for item in value]
        case date() | time():
            return value.isoformat()
        case float() | Decimal():
            return float(value) if math.isfinite(value) else None
    return value if isinstance(value, str | int | None) else str(value)
