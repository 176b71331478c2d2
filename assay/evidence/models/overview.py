"""Who plays each role, what they have used, and what is kept from them. No model is called."""

from typing import Any

from assay.evidence.models.calls import lacking
from assay.evidence.models.confidential import marked_files
from assay.evidence.models.records import LOG, REFUSALS
from assay.model.roles import ROLES, ModelSetting, Role
from assay.model.settings import Settings
from assay.store import logs
from assay.store.home import Home
from assay.store.snapshot import Row

_OUTCOMES = "answered", "cached", "refused", "failed"
_SPENT = "steps", "input_tokens", "output_tokens"


def overview(home: Home) -> dict[str, Any]:
    settings = Settings.read(home.settings).models
    return {
        "roles": [_role(role, settings.of(role)) for role in ROLES],
        "budget": {"command_steps": settings.command_steps, "command_tokens": settings.command_tokens},
        "usage": _usage(home),
        "confidential": [{"doc_id": entry.file_id, "name": entry.name} for entry in marked_files(home)],
    }


def _role(role: Role, setting: ModelSetting | None) -> Row:
    return {
        "role": role,
        "model": setting and setting.model,
        "provider": setting and setting.provider,
        "address": setting and setting.address,
        "local": setting and setting.is_local,
        "problem": setting and lacking(setting),
    }


def _usage(home: Home) -> list[Row]:
    """A row for each model that has played a role, whether or not it still does."""
    rows: dict[tuple[object, ...], Row] = {}
    for call in logs.read(home, LOG):
        who = {name: call[name] for name in ("role", "model", "address", "local")}
        row = rows.setdefault(tuple(who.values()), who | dict.fromkeys(_OUTCOMES + _SPENT, 0) | {"last_failure": None})
        outcome = call["outcome"]
        row["refused" if outcome in REFUSALS else outcome if outcome in _OUTCOMES else "failed"] += 1
        for name in _SPENT:
            row[name] += call[name]
        row["last_failure"] = call["reason"] or row["last_failure"]
    return sorted(rows.values(), key=lambda row: ROLES.index(row["role"]))
