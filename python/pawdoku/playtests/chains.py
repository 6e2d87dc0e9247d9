"""Whether a sampler's chains agree, so that an interval may be read from their draws."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pawdoku.support.correlation import Floats

MOST_R_HAT = 1.05
FEWEST_EFFECTIVE_DRAWS = 200
BATCH = 25
"""A chain's length must be an even multiple of this."""


@dataclass(frozen=True)
class Agreement:
    """One entry for each quantity."""

    r_hat: Floats
    effective_draws: Floats

    @property
    def holds(self) -> NDArray[np.bool_]:
        return (self.r_hat <= MOST_R_HAT) & (self.effective_draws >= FEWEST_EFFECTIVE_DRAWS)


def agreement(draws: Floats) -> Agreement:
    """Split R-hat, and the effective sample size by batch means, of chains × draws × quantities."""
    chains, length, quantities = draws.shape
    # Halves, so that chains which drift alike disagree too.
    halves = draws.reshape(2 * chains, length // 2, quantities)
    within = halves.var(axis=1, ddof=1).mean(axis=0)
    pooled = within * (1 - 2 / length) + halves.mean(axis=1).var(axis=0, ddof=1)
    batches = draws.reshape(-1, BATCH, quantities).mean(axis=1)
    return Agreement(np.sqrt(pooled / within), len(batches) * pooled / batches.var(axis=0, ddof=1))
