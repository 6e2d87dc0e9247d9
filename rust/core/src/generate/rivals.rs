//! Second solutions that are one swap away. A puzzle that admits one is ambiguous, which is far
//! quicker to see than the techniques stalling.

use crate::board::{Board, Cell, Cells, MAX_SIDE, PLAIN, Piece};
use crate::rules::{Rules, entities_of};

/// For each rival: the entity that moves, and the two cells that it moves to.
#[derive(Clone, Default)]
pub(super) struct Rivals(Vec<(Piece, Cells)>);

impl Rivals {
    /// None are kept where it takes more than bans between different pieces and boxes to judge a swap.
    /// Walls may come and go, so a swap is judged as if there were none.
    pub fn of<const N: usize>(rules: &Rules, solution: &[Cells; N]) -> Self {
        if !PLAIN || rules.is_dense() || !rules.needs.is_empty() || !rules.caps.is_empty() {
            return Self::default();
        }
        let grid = &rules.grid;
        let free = grid.all - solution.iter().copied().collect();
        let mut rivals = Vec::with_capacity(32);
        for entity in entities_of::<N>(rules) {
            let bans = &rules.entity_bans[entity];
            if bans.iter().any(|ban| ban.piece == entity) {
                continue;
            }
            let room = free
                - bans
                    .iter()
                    .map(|ban| ban.reach.seeing(solution[ban.piece], &Board::BLANK))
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

/// Whether the entity of the solution in `cell` can trade places with another, all along a chain of
/// units that `board` shows nothing of.
#[inline]
pub(super) fn can_trade_places<const N: usize>(
    rules: &Rules,
    solution: &[Cells; N],
    board: &Board,
    (entity, cell): (Piece, Cell),
) -> bool {
    let is_free = |other: Piece| {
        let both = solution[entity] | solution[other];
        let (mut chain, mut last) = (Cells::of(cell), rules.grid.peers(cell) & both);
        while last.any() && (last & board.filled()).is_empty() {
            chain |= last;
            last = (rules.grid.whole_units(last) & both) - chain;
        }
        last.is_empty()
    };
    let mut others = entities_of::<N>(rules).filter(|&other| other != entity);
    N > 2 && rules.has_only_units() && rules.grid.quota() == 1 && others.any(is_free)
}
