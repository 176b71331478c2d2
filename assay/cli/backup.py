"""`assay backup` and `assay restore`."""

from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from assay.cli.options import HomeOption
from assay.cli.output import warn
from assay.model.errors import AssayError
from assay.model.progress import Reporter
from assay.model.settings import Settings
from assay.store.home import Home
from assay.store.snapshot import Snapshot

if TYPE_CHECKING:
    from assay.store.backup import Manifest


def backup(
    destination: Annotated[Path, typer.Argument(help="A new folder, outside the store.")], home: HomeOption = None
) -> None:
    """Copy all that the store cannot compute again. Runs, downloads and readers can go on meanwhile."""
    from assay.cli.progress import progress_bar
    from assay.store.backup import back_up

    store = Home.at(home)
    with progress_bar() as reporter:
        manifest = back_up(store, destination.expanduser().resolve(), reporter)
    print(f"Backed up {len(manifest.files):,} files to {destination}")
    # Settings that cannot be read are kept like any others.
    with suppress(AssayError):
        if secrets := Settings.read(store.settings).sources.secrets:
            warn(f"its assay.toml holds {', '.join(secrets)}, unencrypted. Keep the backup as you would keep those")
    _fail_if_lacking(manifest)


def restore(
    source: Annotated[Path, typer.Argument(help="A folder that `assay backup` wrote.")], home: HomeOption = None
) -> None:
    """Check a backup, and make a store of it in a new or empty folder."""
    from assay.cli.progress import progress_bar
    from assay.store import backup

    store = Home.at(home)
    with progress_bar() as reporter:
        manifest = backup.restore(source.expanduser().resolve(), store, partial(_ready, reporter=reporter), reporter)
    print(f"Restored {store.root} as it was at {manifest.taken_at:%F %R} UTC")
    warn(
        "`assay refresh` catches up. It uses the same webhook, folders and Delta tables as the store that was backed up"
    )
    _fail_if_lacking(manifest)


def _ready(home: Home, reporter: Reporter) -> None:
    from assay.platform.instance import open_instance
    from assay.search import index

    if home.snapshot.exists():
        with Snapshot(home) as snapshot:
            index.update(snapshot.con, home, reporter)
    # On another machine nothing could tell that such a run is dead, and it would hold the queue's only place for ever.
    with open_instance(home) as instance:
        for run in instance.get_runs():
            if not run.is_finished:
                instance.report_run_failed(run, "It was under way at the backup. The next run finishes the work.")


def _fail_if_lacking(manifest: "Manifest") -> None:
    for lacking in manifest.lacks:
        warn(f"{lacking} was already missing or altered in the store", "damaged")
    if manifest.lacks:
        raise AssayError("all else was copied. Import those originals again, or take the files from an older backup")
