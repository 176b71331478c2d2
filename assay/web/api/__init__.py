"""The JSON API."""

from fastapi import FastAPI

from assay.web.snapshots import Snapshots


def application(snapshots: Snapshots) -> FastAPI:
    app = FastAPI()
    app.state.snapshots = snapshots
    return app
