"""`assay models`."""

from assay.cli.options import HomeOption, Json
from assay.cli.output import harmless, print_json, print_table, warn
from assay.store.home import Home
from assay.store.snapshot import Row

_COUNTS = {
    "answered": "Answered",
    "cached": "Cached",
    "refused": "Refused",
    "failed": "Failed",
    "steps": "Requests",
    "input_tokens": "Tokens in",
    "output_tokens": "Tokens out",
}
_FILES_SHOWN = 20


def models(json: Json = False, home: HomeOption = None) -> None:
    """Show the model of each role, whether it is local, what it has used, and which files are confidential."""
    from assay.evidence.models.overview import overview

    store = Home.at(home)
    shown = overview(store)
    if json:
        print_json(shown)
        return
    print_table(["Role", "Model", "Where", "Local"], map(_role, shown["roles"]))
    print("\nOne command may use {command_steps:,} requests and {command_tokens:,} tokens.".format(**shown["budget"]))
    if usage := shown["usage"]:
        print()
        rows = ([row["role"], row["model"], *(f"{row[name]:,}" for name in _COUNTS)] for row in usage)
        print_table(["Role", "Model", *_COUNTS.values()], rows, numeric=_COUNTS.values())
        for row in usage:
            if row["last_failure"]:
                print(harmless("Last failure of {model} as {role}: {last_failure}".format(**row)))
    if files := shown["confidential"]:
        print(f"\nConfidential files, which only a local model may see: {len(files):,}\n")
        print_table(["doc_id", "File"], (file.values() for file in files[:_FILES_SHOWN]))
        if files[_FILES_SHOWN:]:
            warn("--json lists them all")
    for row in shown["roles"]:
        if row["problem"]:
            warn("the {role} model {model}: {problem}".format(**row), "warning")
    if unset := [row["role"] for row in shown["roles"] if not row["model"]]:
        warn(f"Assay works without these roles: {', '.join(unset)}. To set one, add [models.ROLE] to {store.settings}")


def _role(row: Row) -> list[str]:
    if not row["model"]:
        return [row["role"], "none", "", ""]
    return [row["role"], row["model"], row["address"] or "inside Assay", "yes" if row["local"] else "no"]
