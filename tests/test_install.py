"""The package as users get it, and Dagster's servers as they start them."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
from servers import assay_up, eventually, serving

pytestmark = pytest.mark.slow
CHECKOUT = Path(__file__).parents[1]


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_an_installed_copy_runs_the_demo_outside_the_checkout(origin, tmp_path):
    requirement = f"git+{CHECKOUT.as_uri()}"
    if origin == "wheel":
        subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, CHECKOUT], check=True)
        [requirement] = tmp_path.glob("*.whl")
    venv = tmp_path / "venv"
    subprocess.run([sys.executable, "-m", "venv", venv], check=True)
    subprocess.run([venv / "bin/pip", "install", "--no-deps", requirement], check=True)
    # Borrowing the dependencies saves minutes. The .pth file that points at the checkout does not come with them.
    [packages] = venv.glob("lib/*/site-packages")
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    (venv / "bin/dbt").symlink_to(Path(sys.executable).parent / "dbt")

    done = subprocess.run([venv / "bin/assay", "demo", "--json", "--home", "demo"], cwd=tmp_path, capture_output=True)
    assert done.returncode == 0, done.stderr
    assert len(json.loads(done.stdout)) == 50
    where = subprocess.check_output([venv / "bin/python", "-c", "import assay; print(assay.__file__)"], cwd=tmp_path)
    assert where.decode().startswith(str(venv))


def test_the_ui_lists_the_command_lines_run_and_can_launch_the_same_job(home):
    with serving(assay_up(home)) as ask:

        def runs():
            return ask("{ runsOrError { ... on Runs { results { jobName status } } } }")["runsOrError"]["results"]

        succeeded = {"jobName": "refresh", "status": "SUCCESS"}
        assert runs() == [succeeded]
        job = {
            "repositoryLocationName": "assay.platform.definitions",
            "repositoryName": "__repository__",
            "jobName": "refresh",
        }
        ask(
            "mutation ($run: ExecutionParams!) { launchRun(executionParams: $run) { __typename } }",
            run={"selector": job},
        )
        assert eventually(lambda: runs() == [succeeded, succeeded])


def test_dagster_dev_finds_the_graph_through_the_workspace_file(home):
    environment = os.environ | {"ASSAY_HOME": str(home.root), "DAGSTER_HOME": str(home.dagster)}
    with serving([Path(sys.executable).parent / "dagster", "dev"], cwd=CHECKOUT, env=environment) as ask:
        assert {"assetKey": {"path": ["gold", "financials"]}} in ask("{ assetNodes { assetKey { path } } }")[
            "assetNodes"
        ]
