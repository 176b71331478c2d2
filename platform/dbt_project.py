"""The dbt project as a store runs it: a copy inside the store, with sources written from the table declarations."""

import hashlib
import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import yaml

import assay
from assay.model.errors import AssayError
from assay.model.table import SYSTEM_TIME
from assay.model.tables import TABLES
from assay.platform import DBT_PROJECT
from assay.store.home import Home

from .resources import Store


def _hash_of(root: Path, *patterns: str) -> str:
    files = sorted(path for pattern in patterns for path in root.glob(pattern))
    return hashlib.sha256(b"".join(path.name.encode() + path.read_bytes() for path in files)).hexdigest()[:16]


@cache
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
    patterns = "model/*.py", "evidence/*.*", "signals/**/*.py", "signals/**/*.toml", "checks/*.py"
    code = _hash_of(Path(assay.__file__).parent, *patterns)
    return f"{version('assay')}+{code}{project_hash()}"


@dataclass(frozen=True)
class DbtProject:
    folder: Path

    @classmethod
    def of(cls, home: Home) -> Self:
        home.create()
        project = cls(home.cache / "dbt" / project_hash())
        if not project._manifest.exists():
            # The graph needs dbt's manifest. A run writes one too, and a separate parse would double the wait.
            with Store.at(home).writing() as store:
                project.create_views(store)
        return project

    @property
    def _manifest(self) -> Path:
        return self.folder / "manifest.json"

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return dict(json.loads(self._manifest.read_bytes()))

    def tables_under(self, node: str) -> set[str]:
        """The silver tables that a model reads, itself or through others."""
        if node.startswith("source."):
            return {node.rpartition(".")[2]}
        return set().union(*map(self.tables_under, self.manifest["parent_map"][node]))

    def create_views(self, store: Store) -> None:
        """A view follows its tables by itself, so dbt, which takes seconds to start, runs only when a model changes."""
        created = store.con.execute("SELECT fingerprint FROM store.computed WHERE name = 'dbt'").fetchall()
        if created == [(self.folder.name,)] and self._manifest.exists():
            return
        store.con.execute("DELETE FROM store.computed WHERE name = 'dbt'")
        shutil.copytree(DBT_PROJECT, self.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        (self.folder / "models" / "sources.yml").write_text(_sources())
        self._dbt(store, "build", "--vars", "{create_only: true}")
        (self.folder / "target" / "manifest.json").replace(self._manifest)
        store.con.execute("INSERT INTO store.computed VALUES ('dbt', '', ?)", [self.folder.name])

    def _dbt(self, store: Store, *command: str) -> None:
        """Not through `DbtCliResource`, which cannot pass on the writer's lock: its dbt would outlive a killed run."""
        # The environment need not be activated, so PATH may lack it.
        executable = shutil.which("dbt", path=Path(sys.executable).parent) or "dbt"
        places = ["--project-dir", ".", "--profiles-dir", ".", "--target-path", "target", "--log-path", "target"]
        arguments = [executable, "--quiet", "--no-use-colors", "--no-send-anonymous-usage-stats", *command, *places]
        with store.lent() as lock:
            done = subprocess.run(arguments, cwd=self.folder, pass_fds=[lock], capture_output=True, text=True)
        if done.returncode:
            raise AssayError(f"dbt failed: {done.stdout}{done.stderr}".strip())
