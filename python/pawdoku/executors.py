"""Runs the generator's attempts on an executor or a Dask cluster."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator
from concurrent.futures import Executor, Future
from contextlib import contextmanager

from pawdoku import _engine, extras
from pawdoku.errors import PawdokuError
from pawdoku.rules import Rules

_ATTEMPTS_PER_TASK = 2048
_CONNECT_SECONDS = 10
_VERSIONS = (_engine.GENERATOR_VERSION, _engine.GRADER_VERSION)


def _attempts(rules: Rules, request: object, start: int, versions: tuple[int, int]) -> bytes:
    """Plain bytes come back, so workers need no shared disk and never use polars' threads."""
    if versions != _VERSIONS:
        raise PawdokuError(
            f"a worker has generator and grader versions {_VERSIONS}, not {versions}"
        )
    return _engine.Generator(rules._engine, request, 1).attempts(start, start + _ATTEMPTS_PER_TASK)


@contextmanager
def _connected(executor: Executor | str, cores: int) -> Iterator[tuple[Executor, int]]:
    if not isinstance(executor, str):
        yield executor, cores
        return
    extras.require("dask", "--scheduler")
    from distributed import Client

    try:
        client = Client(executor, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PawdokuError(f"no Dask scheduler answers at {executor}: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
        except TimeoutError:
            raise PawdokuError(f"the Dask cluster at {executor} has no workers") from None
        yield client.get_executor(pure=False), sum(client.nthreads().values())


def attempts_in_order(
    executor: Executor | str, rules: Rules, request: object, start: int, cores: int
) -> Iterator[bytes]:
    """Blocks of attempts from `start` on, until the iterator is closed."""
    pending: deque[Future[bytes]] = deque()
    with _connected(executor, cores) as (pool, cores):
        try:
            while True:
                while len(pending) < 2 * cores:
                    pending.append(pool.submit(_attempts, rules, request, start, _VERSIONS))
                    start += _ATTEMPTS_PER_TASK
                try:
                    block = pending.popleft().result()
                except PawdokuError:
                    raise
                except Exception as error:
                    raise PawdokuError(
                        f"a worker failed: {type(error).__name__}: {error}"
                    ) from error
                yield block
        finally:
            for future in pending:
                future.cancel()
