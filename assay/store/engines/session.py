"""A Spark session: the one that `spark-submit` gave this process, or a local one that ends with the run."""

import os
import shutil
import signal
import sys
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from importlib.util import find_spec
from pathlib import Path
from subprocess import TimeoutExpired
from typing import TYPE_CHECKING, Any

from assay.model.errors import AssayError

if TYPE_CHECKING:
    from pyspark.sql import SparkSession

_OTHERWISE = 'or remove `engine = "spark"` from assay.toml. Nothing is lost: `assay refresh` then resumes'
_PRIVATE = {"spark.driver.bindAddress": "127.0.0.1", "spark.driver.host": "127.0.0.1", "spark.ui.enabled": "false"}
# Spark's default of 1 GB cannot hold the largest file that Assay admits.
_HEAP = "3g"
_STOP_SECONDS = 20


def is_submitted() -> bool:
    return "PYSPARK_GATEWAY_PORT" in os.environ


@contextmanager
def session(cores: int | None, log: Path) -> Iterator["SparkSession"]:
    if not find_spec("pyspark"):
        raise AssayError(f"Spark is not installed. Install Assay with its `spark` extra, {_OTHERWISE}")
    from pyspark import SparkConf, SparkContext
    from pyspark.sql import SparkSession

    with ExitStack() as started:
        SparkContext._ensure_initialized(gateway=None if is_submitted() else started.enter_context(_jvm(cores, log)))
        # Now that there is a JVM, this holds whatever it was started with.
        conf = SparkConf().setIfMissing("spark.app.name", "assay")
        if is_local := conf.get("spark.master", "local").startswith("local"):
            for name, value in _PRIVATE.items():
                conf.setIfMissing(name, value)
        on_ctrl_c = signal.getsignal(signal.SIGINT)
        spark = SparkSession.builder.config(conf=conf).getOrCreate()
        started.callback(_stop, spark)
        # Spark takes Ctrl-C for itself, and would leave the run no way to tell it from a failure.
        if threading.current_thread() is threading.main_thread():
            signal.signal(signal.SIGINT, on_ctrl_c)
        if is_local:
            # The `python3` on the PATH may not be the one that has Assay.
            spark.sparkContext.pythonExec = sys.executable
        yield spark


def _stop(spark: "SparkSession") -> None:
    from py4j.protocol import Py4JError

    # If the JVM has died, the run has a better error to tell.
    with suppress(Py4JError, OSError):
        spark.stop()


@contextmanager
def _jvm(cores: int | None, log: Path) -> Iterator[Any]:
    """pyspark's own would write to this process's stdout and stderr, and last as long as it does."""
    from pyspark import SparkConf, SparkContext
    from pyspark.errors import PySparkRuntimeError
    from pyspark.java_gateway import launch_gateway

    java_home = os.environ.get("JAVA_HOME")
    if not shutil.which(Path(java_home, "bin", "java") if java_home else "java"):
        where = f"in JAVA_HOME ({java_home})" if java_home else "on the PATH"
        raise AssayError(f"Spark needs Java 17 or later, and there is none {where}. Install it, {_OTHERWISE}")
    local = {"spark.master": f"local[{cores or '*'}]", "spark.driver.memory": _HEAP} | _PRIVATE
    # Without it, Spark looks up this machine's name, and fails where that has no address.
    os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
    log.parent.mkdir(exist_ok=True)
    with log.open("wb") as output:
        try:
            conf = SparkConf(loadDefaults=False).setAll(list(local.items()))
            gateway = launch_gateway(conf, {"stdout": output, "stderr": output})  # type: ignore[no-untyped-call]
        except PySparkRuntimeError:
            raise AssayError(f"Spark did not start: {log} says why. It needs Java 17 or later, {_OTHERWISE}") from None
    try:
        yield gateway
    finally:
        gateway.shutdown()
        # So that a later run in this process starts another.
        SparkContext._gateway = SparkContext._jvm = None
        try:
            # It ends when its stdin closes, and so also when this process is killed.
            gateway.proc.communicate(timeout=_STOP_SECONDS)
        except TimeoutExpired:
            gateway.proc.kill()
            gateway.proc.wait()
