"""`spark-submit assay-spark.py ...`: the `assay` command, on the session that was submitted."""

import io
import sys
from contextlib import redirect_stderr

from assay import cli
from assay.store.engines.session import is_submitted


class _Stderr(io.TextIOBase):
    """That of `spark-submit` itself. It sends this process's own to stdout, where it would spoil --json."""

    def __init__(self) -> None:
        from pyspark.java_gateway import launch_gateway

        self._stream = launch_gateway().jvm.java.lang.System.err  # type: ignore[no-untyped-call]

    def write(self, text: str) -> int:
        self._stream.print(text)
        return len(text)


def main() -> None:
    if not is_submitted():
        sys.exit("assay: give this script to spark-submit, as in `spark-submit $(which assay-spark.py) refresh`")
    with redirect_stderr(_Stderr()):
        cli.main()
