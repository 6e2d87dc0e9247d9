"""A progress bar on standard error, for work that turns out to be long."""

from __future__ import annotations

import sys
import time
from typing import TYPE_CHECKING, Self

if TYPE_CHECKING:
    from rich.progress import Progress

_DELAY_SECONDS = 0.3


class Bar:
    """Call it with the rows done in the present batch; `advance` closes a batch."""

    def __init__(self, label: str, total: int | None, show: bool | None) -> None:
        """With `show=None` the bar appears only on a terminal."""
        self._label, self._total = label, total
        self._show = bool(sys.stderr and sys.stderr.isatty()) if show is None else show
        self._due = time.monotonic() + _DELAY_SECONDS
        self._done = 0
        self._display: Progress | None = None

    def __call__(self, in_batch: int) -> None:
        if self._show and time.monotonic() >= self._due:
            self._display = self._display or self._start()
            self._display.update(
                self._display.task_ids[0], completed=self._done + in_batch, refresh=True
            )

    def advance(self, rows: int) -> None:
        self._done += rows
        self(0)

    def _start(self) -> Progress:
        from rich import progress
        from rich.console import Console

        display = progress.Progress(
            progress.TextColumn(self._label),
            progress.BarColumn(),
            progress.MofNCompleteColumn(),
            progress.TimeRemainingColumn(),
            console=Console(stderr=True),
            auto_refresh=False,
            transient=True,
            redirect_stdout=False,
        )
        display.add_task(self._label, total=self._total)
        display.start()
        return display

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._display:
            self._display.stop()
