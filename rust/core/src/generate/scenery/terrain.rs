//! Grows terrain in patches, and moves their shores.

use std::ops::RangeInclusive;

use pawdoku_base::work::Meter;

use super::{DRAWS, Ground, MAPS, Scenery};
use crate::board::{Board, Cells, Piece};
use crate::generate::facts::Limit;
use crate::generate::plan::Plan;
use crate::random::Random;
use crate::rules::{Laid, Rules};

/// From this map on, planting may add terrain where a piece needs it.
const FIRST_LOOSE_MAP: u32 = MAPS * 3 / 4;
/// A cell of terrain changes less than a cell of a region does.
const PATIENCE: usize = 6;
/// Where terrain alone must settle a puzzle, patches may never do. So one attempt in so many allows specks.
const SPECKS_EVERY: u64 = 64;

/// What one attempt's terrain keeps to.
pub(super) struct Terrain {
    /// The cells that each kind starts with.
    cover: u32,
    /// The cells that each kind is reshaped to.
    limits: RangeInclusive<u32>,
    allows_specks: bool,
}

/// The cells that have two or more of `cells` next to them.
fn hollows(cells: Cells) -> Cells {
    let ((right, left), (down, up)) = (cells.each_side(), cells.each_end());
    left & right | up & down | (left | right) & (up | down)
}

/// The cells in patches of one or two.
fn specks(cells: Cells) -> Cells {
    let joints = cells & hollows(cells);
    cells - joints - joints.neighbours()
}

/// How many more edges `cells` have with the rest of `all` than round patches would.
fn raggedness(cells: Cells, all: Cells) -> u32 {
    let ((right, left), (down, up)) = (cells.each_side(), cells.each_end());
    let edges: u32 =
        [right, left, down, up].map(|moved| ((moved & all) - cells).len()).iter().sum();
    edges.saturating_sub(cells.len() * 5 / 4)
}

impl Terrain {
    pub fn choose(plan: &Plan, attempt: u64, random: &mut Random) -> Option<Self> {
        let (cells, kinds) =
            (plan.rules.grid.cells.len() as u32, plan.rules.terrain().len() as u32);
        if kinds == 0 || plan.design.keeps_layers {
            return None;
        }
        let has_facts = Limit::ALL.into_iter().any(|limit| plan.most(limit) > 0);
        let allows_specks = !has_facts && attempt % SPECKS_EVERY == SPECKS_EVERY - 1;
        // Bare ground takes a share too.
        let share = |percent: u32| cells * percent / (50 * (kinds + 1));
        let limits = if allows_specks { 0..=cells } else { share(25)..=share(52) };
        Some(Self { cover: share(30 + random.below(16) as u32), limits, allows_specks })
    }

    /// Gives a cell at or beside one of `among` the terrain of a neighbour, if that keeps the
    /// patches as they should be, and `full` a solution.
    fn flip(&self, rules: &Rules, among: Cells, full: &mut Board, random: &mut Random) -> bool {
        let all = rules.grid.all;
        let near = if random.below(2) == 0 { among } else { among.neighbours() & all };
        let Some(cell) = near.random_cell(random).map(Cells::of) else { return false };
        let kind_of =
            |cell: Cells| rules.terrain().find(|&kind| (full.cells_of(kind) & cell).any());
        let new: Option<Piece> = if self.allows_specks {
            rules.terrain().nth(random.below(rules.terrain().len() + 1))
        } else {
            (cell.neighbours() & all).random_cell(random).map(Cells::of).and_then(kind_of)
        };
        let old = kind_of(cell);
        let flip = |full: &mut Board| {
            old.into_iter().chain(new).for_each(|kind| full.lay(kind, full.cells_of(kind) ^ cell));
        };
        let is_no_worse = |kind: Piece| {
            let (before, after) = (full.cells_of(kind), full.cells_of(kind) ^ cell);
            let fits = match after.len() < before.len() {
                true => after.len() >= *self.limits.start(),
                false => after.len() <= *self.limits.end(),
            };
            let is_patchy = || {
                specks(after).len() <= specks(before).len()
                    && raggedness(after, all) <= raggedness(before, all)
            };
            fits && (self.allows_specks || is_patchy())
        };
        if old == new || !old.into_iter().chain(new).all(is_no_worse) {
            return false;
        }
        flip(full);
        let is_kept = rules.keeps_rules(full);
        if !is_kept {
            flip(full);
        }
        is_kept
    }
}

impl Scenery for Terrain {
    /// Where maps keep failing, they thin out to nothing.
    fn draw(&self, ground: &mut Ground, tried: u32, random: &mut Random) -> Option<()> {
        let (rules, board) = (&**ground.rules, &mut ground.start);
        let left = (MAPS - 1 - tried).min(MAPS - FIRST_LOOSE_MAP);
        let cover = self.cover * left.pow(2) / (MAPS - FIRST_LOOSE_MAP).pow(2);
        let loose = rules.terrain().filter(|_| tried >= FIRST_LOOSE_MAP).collect();
        let maybe = rules.with_room_for(0..rules.cast.drawn().end, board);
        for _ in 0..cover {
            for kind in rules.terrain() {
                let (room, own) = (rules.room_for(kind, board, &maybe), board.cells_of(kind));
                let (lone, apart) = (specks(own).neighbours() & room, room - own.neighbours());
                let (starts_anew, bays) =
                    (own.is_empty() || random.below(3) == 0, hollows(own) & room);
                let choices = match () {
                    _ if lone.any() => lone,
                    _ if starts_anew && apart.any() && own.len() + 3 <= cover => apart,
                    _ if bays.any() && random.below(4) > 0 => bays,
                    _ => own.neighbours() & room,
                };
                board.lay(kind, own | choices.random_cell(random).into_iter().collect());
            }
        }
        (ground.leeway.pieces, ground.is_bare) = (ground.leeway.pieces | loose, false);
        Some(())
    }

    /// Grows what planting left as specks, and any kind that has too few cells.
    fn settle(&self, rules: &mut Laid, full: &mut Board, random: &mut Random, _: &mut Meter) {
        for kind in rules.terrain() {
            let mut refused = Cells::NONE;
            loop {
                let (own, room) = (full.cells_of(kind), rules.vacant_for(kind, full) - refused);
                let is_scarce = own.len() < self.cover.min(*self.limits.start());
                let choices = match (specks(own).neighbours() & room, own.neighbours() & room) {
                    (lone, _) if lone.any() && !self.allows_specks => lone,
                    (_, shore) if is_scarce => {
                        if shore.any() {
                            shore
                        } else {
                            room
                        }
                    }
                    _ => Cells::NONE,
                };
                let Some(cell) = choices.random_cell(random) else { break };
                refused |= Cells::of(cell);
                full.lay(kind, own | Cells::of(cell));
                if !rules.keeps_rules(full) {
                    full.lay(kind, own);
                }
            }
        }
    }

    fn patience(&self) -> usize {
        PATIENCE
    }

    fn nudge(
        &self,
        rules: &mut Laid,
        among: Cells,
        full: &mut Board,
        random: &mut Random,
        _: &mut Meter,
    ) -> bool {
        (0..DRAWS).any(|_| self.flip(rules, among, full, random))
    }
}
