"""Calls into libraries that abort when they fail, made in a process of their own."""

from __future__ import annotations

import os
import pickle
import subprocess
import sys
from contextlib import suppress
from importlib import import_module
from typing import Any, Self


class IsolatedError(Exception):
    """The call raised, or took its process down."""


class Isolated:
    """One function of one module. The process starts with the first call, and again after a crash.

    `multiprocessing` would run the caller's script a second time.
    """

    def __init__(self, module: str, function: str) -> None:
        self._command = [sys.executable, "-P", "-m", __name__, module, function]
        self._process: subprocess.Popen[bytes] | None = None
        self._unanswered = 0

    def _send(self, arguments: object, keywords: object) -> subprocess.Popen[bytes]:
        process = self._process = self._process or subprocess.Popen(
            self._command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(map(os.path.abspath, sys.path))},
        )
        assert process.stdin
        pickle.dump((arguments, keywords), process.stdin)
        process.stdin.flush()
        self._unanswered += 1
        return process

    def send_ahead(self, *arguments: object, **keywords: object) -> None:
        """A call that is not waited for, and whose result is dropped."""
        with suppress(OSError):
            self._send(arguments, keywords)

    def __call__(self, *arguments: object, **keywords: object) -> Any:
        try:
            replies = self._send(arguments, keywords).stdout
            assert replies
            result, error = [pickle.load(replies) for _ in range(self._unanswered)][-1]
            self._unanswered = 0
        except (OSError, EOFError, pickle.UnpicklingError):
            self.__exit__()
            raise IsolatedError("the library crashed, perhaps for want of memory") from None
        if error:
            raise IsolatedError(error)
        return result

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if process := self._process:
            self._process, self._unanswered = None, 0
            with suppress(BrokenPipeError), process:
                process.kill()


def cap_memory(limit: int) -> None:
    """For an isolated function to call, so that its process fails before the machine does."""
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > limit:
            resource.setrlimit(resource.RLIMIT_DATA, (limit, hard))


def _serve(module: str, function: str) -> None:
    # What the library prints must not mix with the replies.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    while sys.stdin.buffer.peek(1):  # type: ignore[union-attr]
        arguments, keywords = pickle.load(sys.stdin.buffer)
        reply: tuple[object, str | None]
        try:
            reply = getattr(import_module(module), function)(*arguments, **keywords), None
        except BaseException as error:  # A Rust library's panic is no Exception.
            reply = None, (str(error).strip() or type(error).__name__).splitlines()[0]
        pickle.dump(reply, replies)
        replies.flush()


if __name__ == "__main__":
    _serve(*sys.argv[1:])
