"""The real daemon, left alone with a loopback server on which things are published."""

import json

import dagster as dg
import pytest
from loopback import Loopback
from servers import assay_up, eventually, serving
from world import NEW_WARNING, TICKERS, ago, point_at, populate, publish_label, run_short_of_cash

import assay
from assay.platform.instance import open_instance

pytestmark = pytest.mark.slow


def test_the_daemon_notices_what_is_published_and_alerts_only_on_what_matters(home, cli):
    with Loopback() as server, open_instance(home) as instance:
        populate(server)
        point_at(server, home, poll_seconds=5)
        assert cli("add", *TICKERS, "--drug", "Zorvia", "--home", home.root).code == 0
        before, _ = len(instance.get_runs()), server.requests.clear()

        def runs():
            return instance.get_runs()[:-before][::-1]

        def alerts():
            return [[f["kind"] for f in json.loads(sent.body)["findings"]] for sent in server.asked("webhook")]

        def settle(count):
            """Wait for that many runs, and then until both services have been polled twice more."""
            eventually(lambda: sum(run.is_finished for run in runs()) >= count)
            for path, each in (("/submissions/", len(TICKERS)), ("history.json", 1)):
                enough = len(server.asked(path)) + 2 * each
                eventually(lambda: len(server.asked(path)) >= enough)  # noqa: B023
            assert [run.is_success for run in runs()] == [True] * count

        def work(asset, what):
            return (
                instance.get_latest_materialization_event(dg.AssetKey(asset)).asset_materialization.metadata[what].value
            )

        with serving(assay_up(home)):
            settle(0)

            run_short_of_cash(server)
            settle(1)
            assert (work("files", "parsed"), work("metrics", "recomputed")) == (
                3,
                1,
            )  # The report, its index and facts.
            with assay.open(home.root) as reader:
                assert [(row["verdict"], row["cash_runway_years"]) for row in reader.screen()] == [
                    ("danger", 1.5),
                    ("clear", 4),
                ]
            assert "Entered the Danger Zone" in (home.digests / "latest.md").read_text()

            publish_label(server, 2, ago(2), NEW_WARNING)
            settle(2)
            assert (work("files", "parsed"), work("metrics", "recomputed")) == (1, 0)
            assert "Fatal hepatitis" in (home.digests / "latest.md").read_text()

            publish_label(server, 3, ago(1), NEW_WARNING, carton="Green carton")
            settle(3)
            assert "Nothing moved" in (home.digests / "latest.md").read_text()

            server.refuse("edgar", "403", times=2)
            eventually(lambda: sum(request.status == 403 for request in server.requests) == 2)
            settle(3)

        sensors = [run.tags["dagster/sensor_name"] for run in runs()]
        assert sensors == ["filings_sensor", "labels_sensor", "labels_sensor"]
        assert alerts() == [["danger_zone_entry", "new_document"], ["label_change"]]
