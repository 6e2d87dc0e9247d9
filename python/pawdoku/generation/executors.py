"""Runs the generator's attempts on an executor or a Dask cluster."""

from __future__ import annotations

import asyncio
import warnings
from collections import deque
from collections.abc import Iterator, Mapping
from concurrent.futures import Executor, Future
from contextlib import contextmanager, suppress
from importlib.metadata import version
from typing import Any

from pawdoku import engine
from pawdoku.errors import PawdokuError
from pawdoku.rules import Rules
from pawdoku.support import extras
from pawdoku.support.options import log

_ATTEMPTS_PER_TASK = 2048
_CONNECT_SECONDS = 10
_VERSIONS = (engine.GENERATOR_VERSION, engine.GRADER_VERSION)


def _attempts(
    rules: Rules, request: Mapping[str, object], start: int, versions: tuple[int, int]
) -> bytes:
    """Plain bytes come back, so workers need no shared disk and never use polars' threads."""
    if versions != _VERSIONS:
        raise PawdokuError(
            f"a worker has generator and grader versions {_VERSIONS}, not {versions}"
        )
    return rules._game.generator(request, 1).attempts(start, start + _ATTEMPTS_PER_TASK, 1)


@contextmanager
def _connected(executor: Executor | str, cores: int) -> Iterator[tuple[Executor, int]]:
    if not isinstance(executor, str):
        yield executor, cores
        return
    extras.require("dask", "--scheduler")
    import distributed

    # Dask's own finaliser waits for a client that never started, and then prints a traceback.
    connect: Any = type("Client", (distributed.Client,), {"__del__": lambda _: None})
    same_version = f"it must run the same version of Dask as here, {version('distributed')}"
    try:
        with warnings.catch_warnings(record=True) as mismatches:
            warnings.simplefilter("ignore")
            warnings.simplefilter("always", distributed.versions.VersionMismatchWarning)
            client = connect(executor, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PawdokuError(f"no Dask scheduler answers at {executor}: {_cause(error)}") from None
    except Exception as error:
        raise PawdokuError(
            f"the Dask scheduler at {executor} cannot be used; {same_version}"
        ) from error
    if mismatches:
        log.warning(
            "warning: the Dask cluster at %s has other versions of some libraries", executor
        )
    try:
        client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
        yield client.get_executor(pure=False), sum(client.nthreads().values())
    except Exception as error:
        if client.status != "running":
            raise PawdokuError(f"the Dask scheduler at {executor} has stopped") from error
        if isinstance(error, TimeoutError):
            raise PawdokuError(f"the Dask cluster at {executor} has no workers") from None
        advice = f"; {same_version}" * bool(mismatches)
        raise PawdokuError(
            f"the Dask cluster at {executor} failed: {_cause(error)}{advice}"
        ) from error
    finally:
        with suppress(Exception):
            client.close()


def _cause(error: BaseException) -> str:
    name = "" if isinstance(error, PawdokuError | OSError) else f"{type(error).__name__}: "
    return name + " ".join(str(error).split())


def attempts_in_order(
    executor: Executor | str, rules: Rules, request: Mapping[str, object], start: int, cores: int
) -> Iterator[bytes]:
    """Blocks of attempts from `start` on, until the iterator is closed."""
    pending: deque[Future[bytes]] = deque()
    with _connected(executor, cores) as (pool, cores):
        try:
            while True:
                while len(pending) < 2 * cores:
                    pending.append(pool.submit(_attempts, rules, request, start, _VERSIONS))
                    start += _ATTEMPTS_PER_TASK
                yield pending.popleft().result()
        except PawdokuError:
            raise
        except (Exception, asyncio.CancelledError) as error:
            raise PawdokuError(f"a worker failed: {_cause(error)}") from error
        finally:
            with suppress(Exception):
                for future in pending:
                    future.cancel()
