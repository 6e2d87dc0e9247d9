"""The command line in a fork of a process that has imported it, which saves a second for each call."""

import multiprocessing
import os
import subprocess
import sys
import tempfile
from pathlib import Path

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["pawdoku.cli.running", "pawdoku.packs.assembly", __name__])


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
