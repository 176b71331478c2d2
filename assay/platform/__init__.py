"""The Dagster graph. Its code is the top-level `platform/` folder, which a wheel installs here."""

from pathlib import Path

_here = Path(__file__).parent
if (_here / "definitions.py").exists():
    DBT_PROJECT = _here / "dbt"
else:
    # In a checkout the folder cannot be a package of its own: it would shadow the standard `platform` module.
    __path__.append(str(_here.parents[1] / "platform"))
    DBT_PROJECT = _here.parents[1] / "dbt"
