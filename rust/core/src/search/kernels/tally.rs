//! Keeps count of an entity's `possible` cells in each unit, for boards that are large and sparse, or
//! hold several of each, and looks closer at the units that run short.

use wide::u8x16;

use crate::board::{Cell, Cells, Piece, Unit};
use crate::rules::Rules;
use crate::search::{Problem, State};

/// A unit with at most so many cells to spare is tried against the entity's ban on itself. Those of a
/// line lie further apart.
const MOST_SPARE: u8 = 4;
const MOST_SPARE_IN_A_LINE: u8 = 3;

#[derive(Clone, Copy)]
pub(in crate::search) struct Tally {
    counts: [u8; Unit::SLOTS],
    /// The units that have lost a cell since they were last tried against the ban, as bits.
    untried: u128,
}

impl Tally {
    /// A slot that has no unit keeps its count, and so never runs short.
    pub const UNCOUNTED: Self = Self { counts: [u8::MAX; Unit::SLOTS], untried: 0 };

    /// How many more cells `unit` has than it holds of the entity.
    #[inline]
    pub fn spare(&self, quota: u32, unit: Unit) -> Option<u32> {
        u32::from(self.counts[unit.slot()]).checked_sub(quota)
    }

    /// The units that have lost a cell since `before`, and have none to spare. Others that have few
    /// become untried.
    #[inline(always)]
    fn sort_out(&mut self, before: &Self, quota: u8) -> u128 {
        let (mut tight, mut narrow, mut changed) = (0, 0, 0);
        let [now, before] = [&*self, before].map(|tally| tally.counts.as_chunks::<16>().0);
        for (kind, (&now, &before)) in now.iter().zip(before).enumerate() {
            let (now, first) = (u8x16::from(now), kind * 16);
            let bits = |holds: u8x16| u128::from(holds.to_bitmask()) << first;
            let sparing = |most: u8| bits(now.min(u8x16::splat(quota + most)).simd_eq(now));
            let is_line = Unit::at(first).kind().is_line();
            tight |= sparing(0);
            narrow |= sparing(if is_line { MOST_SPARE_IN_A_LINE } else { MOST_SPARE });
            changed |= bits(!now.simd_eq(u8x16::from(before)));
        }
        self.untried = (self.untried | changed) & narrow & !tight;
        changed & tight
    }
}

#[inline(always)]
fn each_unit(mut bits: u128) -> impl Iterator<Item = Unit> {
    std::iter::from_fn(move || {
        let unit = (bits != 0).then(|| Unit::at(bits.trailing_zeros() as usize))?;
        bits &= bits - 1;
        Some(unit)
    })
}

impl<const N: usize> State<N> {
    /// The cells that some unit cannot spare, or `None` if one has too few.
    pub(in crate::search) fn tally(&mut self, problem: Problem, entity: Piece) -> Option<Cells> {
        // What plain counting forces costs less to follow, and changes the other units again.
        while let forced = self.count(problem.rules, entity)? - self.settled[entity]
            && forced.any()
        {
            self.settle(problem, entity, forced);
        }
        self.try_ban(problem, entity)
    }

    #[inline(always)]
    fn count(&mut self, rules: &Rules, entity: Piece) -> Option<Cells> {
        let (grid, quota, cells) = (&rules.grid, rules.quota(entity), self.possible[entity]);
        let lost = std::mem::replace(&mut self.scanned[entity], cells) - cells;
        let tally = &mut self.tallies.as_flattened_mut()[entity];
        let before = *tally;
        if self.is_new {
            for &unit in &grid.units {
                tally.counts[unit.slot()] = (grid.cells_of(unit) & cells).len() as u8;
            }
        } else {
            for cell in lost {
                grid.units_of(cell).iter().for_each(|unit| tally.counts[unit.slot()] -= 1);
            }
        }
        let mut forced = Cells::NONE;
        for unit in each_unit(tally.sort_out(&before, quota as u8)) {
            self.culprit = Some(unit);
            tally.spare(quota, unit)?;
            forced |= grid.cells_of(unit) & cells;
        }
        self.culprit = None;
        (self.settled[entity] - cells).is_empty().then_some(forced)
    }

    /// Cells that all ban each other hold one at most. So a unit that lacks n has one beyond any n - 1
    /// such blocks, and the entity cannot stand where it would ban all of that rest.
    #[inline]
    fn try_ban(&mut self, problem: Problem, entity: Piece) -> Option<Cells> {
        let (rules, grid, mut forced) = (problem.rules, &problem.rules.grid, Cells::NONE);
        let mut bans = rules.plan.bans[entity].iter();
        let Some(ban) = bans.find(|ban| ban.counted() == entity) else { return Some(forced) };
        let around = |cell| ban.on(grid, problem.maybe).around(cell);
        let (possible, settled) = (&mut self.possible[entity], self.settled[entity]);
        for unit in each_unit(std::mem::take(&mut self.tallies.as_flattened_mut()[entity].untried))
        {
            self.culprit = Some(unit);
            let open = (grid.cells_of(unit) & *possible) - settled;
            let blocks = rules.lacking(unit, entity, settled).checked_sub(1)?;
            let mut needs_one_of = |rest: Cells| {
                let banned = around(rest.first()?) & around(rest.last()?) & *possible;
                if banned.any() {
                    *possible -=
                        rest.into_iter().fold(banned, |banned, cell| banned & around(cell));
                }
                forced |= rest.only_if(rest.is_single());
                Some(())
            };
            needs_one_of(without_blocks(blocks, open, Cells::first, around))?;
            if blocks > 0 {
                needs_one_of(without_blocks(blocks, open, Cells::last, around))?;
            }
        }
        self.culprit = None;
        (forced - *possible).is_empty().then_some(forced)
    }
}

/// Each block takes the `next` cell that all of its cells so far have `around` them.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn without_blocks(
    count: u32,
    mut cells: Cells,
    next: impl Fn(Cells) -> Option<Cell>,
    around: impl Fn(Cell) -> Cells,
) -> Cells {
    for _ in 0..count {
        let mut fitting = cells;
        while let Some(cell) = next(fitting) {
            cells -= Cells::of(cell);
            fitting &= around(cell) & cells;
        }
    }
    cells
}
