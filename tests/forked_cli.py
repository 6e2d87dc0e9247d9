"""The command line in a fork of a process that has imported it, which saves a second for each call."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_SLOW_TO_IMPORT = "cli.running", "packs.assembly", "playtests.findings", "playtests.report"
_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload([__name__, *(f"pawdoku.{name}" for name in _SLOW_TO_IMPORT)])


def _main(arguments, folder, environment, outputs):
    from pawdoku.cli import main

    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv = ["pawdoku", *arguments]
    main()


def run(arguments, folder):
    with tempfile.TemporaryDirectory() as scratch:
        outputs = [Path(scratch, name) for name in ("out", "err")]
        process = _CONTEXT.Process(target=_main, args=(arguments, folder, {**os.environ}, outputs))
        process.start()
        process.join()
        texts = (path.read_text(encoding="utf-8") for path in outputs)
        return subprocess.CompletedProcess(arguments, process.exitcode, *texts)
