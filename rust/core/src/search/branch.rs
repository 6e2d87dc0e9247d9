//! Where the exact search branches.

use super::state::State;
use crate::board::{Cell, Cells, Piece};
use crate::random::Random;
use crate::rules::{Rules, entities_of};

/// The cells of the rows that hold exactly two.
#[inline]
fn in_rows_of_two(cells: Cells) -> Cells {
    let rest = cells.without_row_firsts();
    cells - rest.without_row_firsts().whole_rows()
}

impl<const N: usize> State<N> {
    #[inline]
    fn undecided(&self, entity: Piece) -> Cells {
        self.possible[entity] - self.settled[entity]
    }

    /// A placement among the fewest alternatives, or `None` when all is settled. `pick` says which of
    /// so many.
    #[inline]
    pub(super) fn narrowest_choice(&self, rules: &Rules, mut pick: impl FnMut(usize) -> usize) -> Option<(Piece, Cell)> {
        if N > 2
            && rules.is_dense()
            && let Some(choice) = self.cell_with_two_entities(rules, &mut pick)
        {
            return Some(choice);
        }
        for entity in entities_of::<N>(rules).filter(|_| rules.grid.quota() == 1) {
            if let Some(cell) = in_rows_of_two(self.undecided(entity)).into_iter().nth(pick(2)) {
                return Some((entity, cell));
            }
        }
        let mut narrowest = (u32::MAX, 0, Cells::NONE);
        for entity in entities_of::<N>(rules) {
            let undecided = self.undecided(entity);
            if undecided.is_empty() {
                continue;
            }
            for &unit in &rules.grid.units {
                let cells = undecided & rules.grid.cells_of(unit);
                match cells.len() {
                    0 => {}
                    2 => return Some((entity, cells.into_iter().nth(pick(2))?)),
                    count if count < narrowest.0 => narrowest = (count, entity, cells),
                    _ => {}
                }
            }
        }
        Some((narrowest.1, narrowest.2.into_iter().nth(pick(narrowest.2.len() as usize))?))
    }

    fn cell_with_two_entities(&self, rules: &Rules, mut pick: impl FnMut(usize) -> usize) -> Option<(Piece, Cell)> {
        let [mut once, mut twice, mut thrice] = [Cells::NONE; 3];
        for possible in self.possible {
            thrice |= twice & possible;
            twice |= once & possible;
            once |= possible;
        }
        let cell = (twice - thrice).first()?;
        let mut entities = entities_of::<N>(rules).filter(|&entity| self.possible[entity].contains(cell));
        Some((entities.nth(pick(2))?, cell))
    }

    /// Any placement still open, each cell of its entity as likely as another.
    #[inline]
    pub(super) fn random_choice(
        &self,
        rules: &Rules,
        random: &mut Random,
    ) -> Option<(Piece, Cell)> {
        let count = entities_of::<N>(rules).len();
        let start = if N > 2 { 0 } else { random.below(count) };
        let entity = (start..count).chain(0..start).find(|&entity| self.undecided(entity).any())?;
        Some((entity, self.undecided(entity).random_cell(random)?))
    }
}
