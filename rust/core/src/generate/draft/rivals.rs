//! Second solutions that are one swap away. A puzzle that admits one is ambiguous, which is far
//! quicker to see than the techniques stalling.

use crate::board::{Board, Cell, Cells, MAX_SIDE, Piece};
use crate::rules::{Rules, entities_of};

/// For each rival: the entity that moves, and the two cells that it moves to.
#[derive(Clone, Default)]
pub(super) struct Rivals(Vec<(Piece, Cells)>);

impl Rivals {
    /// None are kept where it takes more than bans between different pieces and boxes to judge a swap.
    /// Walls may come and go, so a swap is judged as if there were none.
    pub fn of<const N: usize>(rules: &Rules, solution: &[Cells; N]) -> Self {
        if !rules.is_small()
            || rules.is_dense()
            || !rules.plan.needs.is_empty()
            || !rules.plan.caps.is_empty()
        {
            return Self::default();
        }
        let grid = &rules.grid;
        let free = grid.all - solution.iter().copied().collect();
        let mut rivals = Vec::with_capacity(32);
        for entity in entities_of::<N>(rules) {
            let bans = &rules.plan.bans[entity];
            if bans.iter().any(|ban| ban.counted() == entity) {
                continue;
            }
            let room = free
                - bans
                    .iter()
                    .map(|ban| ban.on(grid, &Board::BLANK).seeing(solution[ban.counted()]))
                    .collect();
            let mut columns = [0; MAX_SIDE];
            solution[entity]
                .into_iter()
                .zip(&mut columns)
                .for_each(|(cell, column)| *column = cell.column());
            let stacks = columns.map(|column| grid.main_units(Cell::at(0, column))[0]);
            let band = |row| grid.main_units(Cell::at(row, 0))[0];
            for a in 0..grid.side {
                for b in 0..a {
                    let moved =
                        Cells::of(Cell::at(a, columns[b])) | Cells::of(Cell::at(b, columns[a]));
                    let keeps_boxes = (band(a) == band(b)) | (stacks[a] == stacks[b]);
                    if keeps_boxes & (moved - room).is_empty() {
                        rivals.push((entity, moved));
                    }
                }
            }
        }
        Self(rivals)
    }

    /// Whether some rival uses only `candidates`.
    pub fn any_within<const N: usize>(&self, candidates: &[Cells; N]) -> bool {
        self.0
            .iter()
            .fold(false, |any, &(entity, moved)| any | (moved - candidates[entity]).is_empty())
    }
}
