"""The `assay` command in a process of its own, which says what stage it is in and can be harmed there."""

import multiprocessing
import os
import pkgutil
import resource
import signal
import sys
import time
from contextlib import suppress
from functools import wraps

import psutil

# The function with whose first call each stage begins, in the order of a store's first run.
STAGES = {
    "warehouse": "assay.store.warehouse:restore",
    "dbt": "assay.platform.dbt_project:DbtProject._dbt",
    "instance": "assay.platform.runs:open_instance",
    "run": "dagster:DagsterInstance.create_run_for_job",
    "bronze": "assay.store.bronze:put",
    "parsing": "assay.store.loading:load",
    "silver": "assay.store.loading:_write",
    "deriving": "assay.store.derivation:Derivation.update",
    "publishing": "assay.store.warehouse:publish",
    "digest": "assay.research.digest:write",
}
PATIENCE = 240

# Each command is forked from a process that has done the slow imports, so that faults strike real work.
_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(["assay.cli", "assay.platform.runs", "assay.signals.scores.cards"])


class Victim:
    """It stops for good at the stage `pause`, and from the stage `fill` on it can write to no file."""

    def __init__(self, home, *arguments, pause=None, fill=None, pool=False):
        self._line, line = _FORKS.Pipe()
        self._output, output = _FORKS.Pipe(duplex=False)
        os.set_blocking(self._output.fileno(), False)
        arguments = ["assay", *map(str, arguments), "--home", str(home.root)]
        self._process = _FORKS.Process(target=_main, args=(arguments, line, output, pause, fill, pool))
        self._process.start()
        self._said = b""
        self.began = {}
        """When each stage so far began."""

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.family():
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def reach(self, stage):
        """Wait for a stage to begin. False if the command ends first."""
        with suppress(EOFError, ConnectionResetError):
            while stage not in self.began:
                assert self._line.poll(PATIENCE), self.said
                self.began.update(self._line.recv())
        return stage in self.began

    def linger(self, seconds):
        """Let it work for that long, or until its next stage, so that a machine's changing load moves no fault far."""
        self._line.poll(seconds)

    def kill(self):
        """Only the process itself, as the kernel does when memory runs out."""
        self._process.kill()
        return self.wait()

    def press_ctrl_c(self):
        os.killpg(self._process.pid, signal.SIGINT)
        return self.wait()

    def wait(self):
        self._process.join(PATIENCE)
        self.reach("end")
        return self._process.exitcode

    @property
    def running(self):
        return self._process.is_alive()

    @property
    def said(self):
        with suppress(BlockingIOError):
            self._said += os.read(self._output.fileno(), 2**20)
        return self._said.decode()

    def family(self):
        """The living among the process and all that it started."""
        found = []
        for process in psutil.process_iter():
            with suppress(ProcessLookupError, psutil.NoSuchProcess):
                if os.getsid(process.pid) == self._process.pid and process.status() != psutil.STATUS_ZOMBIE:
                    found.append(process)
        return found


def _main(arguments, line, output, pause, fill, pool):
    from assay.cli import main
    from assay.store.engines import embedded

    os.setsid()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for stream in (1, 2):
        os.dup2(output.fileno(), stream)
    os.set_inheritable(line.fileno(), False)
    if pool:
        embedded._WORTH_A_POOL = 0
    begun = set()

    def begin(stage):
        begun.add(stage)
        line.send({stage: time.monotonic()})
        if stage == fill:
            resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        if stage == pause:
            line.recv()

    def announcing(stage, function):
        @wraps(function)
        def announced(*given, **named):
            if stage not in begun:
                begin(stage)
            return function(*given, **named)

        return announced

    for stage, target in STAGES.items():
        owner, _, name = target.replace(":", ".").rpartition(".")
        owner = pkgutil.resolve_name(owner)
        setattr(owner, name, announcing(stage, getattr(owner, name)))
    sys.argv = arguments
    try:
        main()
    finally:
        begin("end")
