//! Sight one way across a board that has walls and fences, from many cells at once.

use crate::board::{Cells, Grid};

#[derive(Clone, Copy)]
pub(super) struct Ray {
    /// Up, left, right or down.
    way: usize,
    /// The cells that no fence keeps it from entering.
    within: Cells,
    /// Those that it goes on to from the cell before.
    open: Cells,
}

impl Ray {
    /// An edge is named by the cell to its left, or above it.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn new(way: usize, is_step: bool, walls: Cells, fences: Cells, grid: &Grid) -> Self {
        let within = grid.all - if way < 2 { fences } else { fences.step(way) };
        Self { way, within, open: (within - walls.step(way)).only_if(!is_step) }
    }

    /// From each of `cells` up to the first wall, which it takes in, or the first fence.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn cast(self, cells: Cells) -> Cells {
        (cells.step(self.way) & self.within).flooded(self.open, self.way)
    }

    /// Where it goes on to, after it has reached `cells`.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn onward(self, cells: Cells) -> Cells {
        (cells.step(self.way) & self.open).flooded(self.open, self.way)
    }
}
