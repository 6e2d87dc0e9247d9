//! Where the exact search branches.

use super::state::State;
use crate::board::{Cell, Cells, Piece, Unit};
use crate::random::Random;
use crate::rules::{Rules, entities_of};

/// The cells of the rows that hold exactly two.
#[inline]
fn in_rows_of_two(cells: Cells) -> Cells {
    let rest = cells.without_row_firsts();
    cells - rest.without_row_firsts().whole_rows()
}

/// For each unit, how often it was left too few cells.
pub(super) type Failures = [u32; Unit::SLOTS];

impl<const N: usize> State<N> {
    /// A placement in the unit with the fewest alternatives for its failures. On a large sparse board,
    /// the narrowest choices alone can lie far from the trouble.
    pub(super) fn weighted_choice(
        &self,
        rules: &Rules,
        failures: &Failures,
    ) -> Option<(Piece, Cell)> {
        let (mut least, mut chosen) = ((1, 0), None);
        for (entity, tally) in entities_of::<N>(rules).zip(self.tallies.as_flattened()) {
            for &unit in &rules.grid.units {
                let spare = u64::from(tally.spare(rules.quota(entity), unit).unwrap_or(0));
                let (count, weight) = (spare + 1, u64::from(failures[unit.slot()]) + 1);
                if (spare > 0) & (count * least.1 < least.0 * weight) {
                    (least, chosen) = ((count, weight), Some((entity, unit)));
                }
            }
        }
        let (entity, unit) = chosen?;
        Some((entity, (self.undecided(entity) & rules.grid.cells_of(unit)).first()?))
    }

    /// The same for a board on which every cell is taken: the cell with the fewest entities for the
    /// failures of its units.
    pub(super) fn weighted_cell(
        &self,
        rules: &Rules,
        failures: &Failures,
    ) -> Option<(Piece, Cell)> {
        let possible = &self.possible[entities_of::<N>(rules)];
        let (mut least, mut chosen) = ((1, 0), None);
        for cell in self.depths(possible.len())[1] {
            let spare = possible.iter().filter(|cells| cells.contains(cell)).count() as u64 - 1;
            let units = rules.grid.units_of(cell).iter();
            let weight = 1 + units.map(|unit| u64::from(failures[unit.slot()])).sum::<u64>();
            if spare * least.1 < least.0 * weight {
                (least, chosen) = ((spare, weight), Some(cell));
            }
        }
        chosen.map_or_else(|| self.narrowest_choice(rules, |_| 0), |cell| self.first_in(cell))
    }

    /// Of the cells with two entities left, the one that shares a unit with most of the others.
    #[inline]
    pub(super) fn best_linked_choice(&self, rules: &Rules) -> Option<(Piece, Cell)> {
        let [_, twice, thrice] = self.depths(N);
        let with_two = twice - thrice;
        match with_two.into_iter().max_by_key(|&cell| (rules.grid.peers(cell) & with_two).len()) {
            Some(cell) => self.first_in(cell),
            None => self.narrowest_choice(rules, |_| 0),
        }
    }

    #[inline]
    fn first_in(&self, cell: Cell) -> Option<(Piece, Cell)> {
        Some((self.possible.iter().position(|cells| cells.contains(cell))?, cell))
    }

    #[inline]
    fn undecided(&self, entity: Piece) -> Cells {
        self.possible[entity] - self.settled[entity]
    }

    /// A placement among the fewest alternatives, or `None` when all is settled. `pick` says which of
    /// so many.
    #[inline]
    pub(super) fn narrowest_choice(
        &self,
        rules: &Rules,
        mut pick: impl FnMut(usize) -> usize,
    ) -> Option<(Piece, Cell)> {
        if Rules::may_be_dense::<N>()
            && rules.is_dense()
            && let Some(choice) = self.cell_with_two_entities(rules, &mut pick)
        {
            return Some(choice);
        }
        for entity in entities_of::<N>(rules).filter(|&entity| rules.quota(entity) == 1) {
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
            // With no pair in sight a dense board is still wide open, and any entity will do.
            if rules.is_dense() {
                break;
            }
        }
        Some((narrowest.1, narrowest.2.into_iter().nth(pick(narrowest.2.len() as usize))?))
    }

    fn cell_with_two_entities(
        &self,
        rules: &Rules,
        mut pick: impl FnMut(usize) -> usize,
    ) -> Option<(Piece, Cell)> {
        let [_, twice, thrice] = self.depths(entities_of::<N>(rules).end);
        let cell = (twice - thrice).first()?;
        let mut entities =
            entities_of::<N>(rules).filter(|&entity| self.possible[entity].contains(cell));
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
        // Those that are needed fit anywhere, while those that need them fit in few places after.
        let needed = rules.plan.needs.iter().find_map(|need| need.entities.only());
        let start = if count > 2 { 0 } else { needed.unwrap_or_else(|| random.below(count)) };
        let entity = (start..count).chain(0..start).find(|&entity| self.undecided(entity).any())?;
        Some((entity, self.undecided(entity).random_cell(random)?))
    }
}
