"""The dbt project, as one store runs it: a copy inside the store, with its sources written from the table declarations."""

import hashlib
import json
import shutil
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Self

import yaml
from dagster_dbt import DbtCliResource
from filelock import FileLock

import assay
from assay.model.derived import TABLES
from assay.model.table import SYSTEM_TIME
from assay.platform import DBT_PROJECT
from assay.store.home import Home


def _hash_of(root: Path, *patterns: str) -> str:
    files = sorted(path for pattern in patterns for path in root.glob(pattern))
    return hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in files)).hexdigest()[:16]


def _sources() -> str:
    tables = [
        {
            "name": table.name,
            "description": table.description,
            "config": {"meta": {"dagster": {"asset_key": [table.name]}}},
            "columns": [
                {"name": c.name, "data_type": c.sql_type, "description": c.description}
                for c in table.columns + SYSTEM_TIME
            ],
        }
        for table in TABLES
    ]
    return yaml.safe_dump({"version": 2, "sources": [{"name": "silver", "tables": tables}]})


@cache
def project_hash() -> str:
    return hashlib.sha256((_hash_of(DBT_PROJECT, "**/*.sql", "**/*.yml") + _sources()).encode()).hexdigest()[:16]


@cache
def code_hash() -> str:
    """Of all that decides a derived value. When it changes, every company is recomputed and the differences written."""
    return _hash_of(Path(assay.__file__).parent, "signals/*.py") + project_hash()


@dataclass(frozen=True)
class DbtProject:
    folder: Path

    @classmethod
    def of(cls, home: Home) -> Self:
        home.create()
        project = cls(home.cache / "dbt" / project_hash())
        with FileLock(home.cache / "dbt.lock"):
            if not (project.folder / "manifest.json").exists():
                shutil.copytree(DBT_PROJECT, project.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
                (project.folder / "models" / "sources.yml").write_text(_sources())
                project.run("parse")
                (project.folder / "target" / "manifest.json").replace(project.folder / "manifest.json")
        return project

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return dict(json.loads((self.folder / "manifest.json").read_bytes()))

    def run(self, command: str) -> None:
        # The environment need not be activated, so PATH may lack it.
        executable = shutil.which("dbt", path=Path(sys.executable).parent) or "dbt"
        dbt = DbtCliResource(project_dir=str(self.folder), profiles_dir=str(self.folder), dbt_executable=executable)
        dbt.cli(["--quiet", command], target_path=Path("target")).wait()
