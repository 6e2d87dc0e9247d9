//! The one place that picks kernels.
//!
//! Any family can be applied count by count. A *kernel* applies some families faster, to the same
//! effect; `tests/kernels.rs` holds each against the general way.

use std::array::from_fn;
use std::sync::Arc;

use pawdoku_base::rule_file::MAX_PLAIN_SIDE;

use super::{Families, Family, Guard, Matching, RuleFile, Rules, Side, Units};
use crate::board::{Bands, Board, CellMap, Cells, Grid, IndexSet, MAX_SIDE, PLAIN, Piece, Span};

/// How many sets of tallies a state of the search has room for.
pub(crate) const TALLIES: usize = !PLAIN as usize;

/// How the exact search applies the families of the units.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Propagation {
    /// By pairing lines with 3×3 boxes, where the entities fill the board and no rule is about them.
    Sudoku(Bands),
    /// By the same pairing, between the rules' families.
    Pairing(Bands),
    /// By a look at all units at once, where they hold one of each.
    Scan,
    /// By keeping count of each unit's cells.
    Tally,
    /// As it does the rules' families.
    CountByCount,
}

/// A game's families, sorted by how they are applied. Cheap to copy.
#[derive(Clone, Debug)]
pub(crate) struct Plan {
    /// For each piece, the bans on entities that it guards. They need no counting, and are applied as it is put down.
    pub bans: Arc<[Vec<Family>]>,
    /// For each of up to two entities, and each again: what the first closes to the second from a cell,
    /// units aside. None unless that is the same on every board.
    closings: Option<Arc<[[CellMap<Cells>; 2]; 2]>>,
    /// The lower bounds between pieces.
    pub needs: Arc<[Family]>,
    /// The other upper bounds between pieces.
    pub caps: Arc<[Family]>,
    /// The entities that those are about, or count.
    pub capped: IndexSet,
    /// All other families of the rules, which are applied count by count.
    pub by_count: Arc<[Family]>,
    /// The needs that an entity's own cell decides, which close all other terrain to it from the start.
    pub grounds: Arc<[Family]>,
    /// The bans between clues and terrain, which no placement can mend or break.
    pub drawn_bans: Arc<[Family]>,
    /// For each piece, all the families that it guards.
    pub guarded_by: Arc<[Vec<Family>]>,
    /// The subjects whose numbers the generator may hide.
    pub hideable: IndexSet,
    /// The clues that have a density.
    scenery: IndexSet,
    pub(super) remedies: IndexSet,
    has_kernels: bool,
    keeps_lines_apart: bool,
    /// Where the only counts are quotas of lines and `caps`: the most cells that one of the latter can spare.
    pub most_spare: Option<u32>,
    is_small: bool,
    has_short_searches: bool,
    has_free_entities: bool,
    has_wide_counts: bool,
    weighs_ways: bool,
    /// What the families of the units agree on: how many of each entity a unit holds, or 0 for any, and of all.
    quotas: [u8; MAX_SIDE],
    load: usize,
    is_one_each: bool,
    bands: Option<Bands>,
    propagation: Propagation,
}

impl Plan {
    pub fn new(families: &Families, file: &RuleFile, grid: &Grid, with_kernels: bool) -> Self {
        let those = |is_meant: &dyn Fn(&Family) -> bool| -> Vec<Family> {
            families.of_rules.iter().filter(|family| is_meant(family)).cloned().collect()
        };
        let by_piece = |is_meant: &dyn Fn(&Family) -> bool| {
            let of = |piece| those(&|one| one.guard.piece() == Some(piece) && is_meant(one));
            (0..file.cast.drawn().end).map(of).collect()
        };
        let is_ban = |family: &Family| with_kernels && family.is_ban();
        let is_ground = |need: &Family| {
            let is_own_cell = need.scope.is_here() && need.unless.is_none();
            need.is_between_pieces
                && need.side == Side::Least
                && need.guard.entity().is_some()
                && is_own_cell
        };
        let (total, of_each) = families
            .of_unit(grid.units_in(Span::Rows)[0])
            .split_last()
            .expect("a unit has a total");
        let is_one_each = with_kernels && of_each.iter().all(|quota| quota.count == 1);
        let (is_dense, is_small) = (total.count as usize == grid.side, file.is_plain());
        let bands = Bands::of(grid.box_shape).filter(|_| is_one_each);
        let bans: Arc<[Vec<Family>]> = by_piece(&|one| is_ban(one) && !one.entities.is_empty());
        let has_free_entities = of_each.iter().any(|quota| quota.count == 0);
        let by_count = those(&|one| !one.is_between_pieces);
        let has_wide_counts =
            has_free_entities || !by_count.is_empty() || !families.matchings.is_empty();
        let mut of_lines =
            by_count.iter().filter(|one| one.scope.span().is_some_and(Span::is_of_lines));
        let keeps_lines_apart = with_kernels
            && of_lines.all(|one| one.entities.len() == 1 && (one.drawn | one.empty_of).is_empty());
        let caps = those(&|one| one.is_between_pieces && one.side == Side::Most && !is_ban(one));
        let has_only_lines_and_caps = with_kernels
            && families.of_rules.iter().all(|one| one.is_between_pieces && one.side == Side::Most)
            && families
                .of_units
                .iter()
                .all(|one| matches!(one.scope.span(), Some(Span::Rows | Span::Columns)));
        let most_spare = caps.iter().map(|cap| cap.scope.size - 1).fold(1, u32::max);
        // One piece to each of so few rows can stand in fewer ways than a search may try.
        let has_few_boards =
            is_one_each && of_each.len() == 1 && grid.side <= MAX_PLAIN_SIDE && !has_wide_counts;
        let has_short_searches = is_small || has_few_boards;
        let fills_lines = is_dense && of_each.len() < grid.side && !families.of_rules.is_empty();
        Self {
            closings: closings(&bans[..of_each.len()], grid).filter(|_| with_kernels),
            bans,
            needs: those(&|one| one.is_between_pieces && one.side == Side::Least).into(),
            capped: caps
                .iter()
                .flat_map(|cap| cap.entities.iter().chain(cap.guard.entity()))
                .collect(),
            caps: caps.into(),
            by_count: by_count.into(),
            grounds: those(&is_ground).into(),
            drawn_bans: those(&|one| {
                is_ban(one)
                    && matches!(one.guard, Guard::Drawn(_))
                    && one.entities.is_empty()
                    && !one.is_implied
            })
            .into(),
            guarded_by: by_piece(&|_| true),
            hideable: file.numbered(|rule| rule.hide),
            scenery: file
                .cast
                .clues()
                .filter(|&clue| file.pieces[clue].density.is_some())
                .collect(),
            remedies: remedies(families, file),
            has_kernels: with_kernels,
            keeps_lines_apart,
            most_spare: has_only_lines_and_caps.then_some(most_spare),
            is_small,
            has_short_searches,
            has_free_entities,
            has_wide_counts,
            weighs_ways: has_wide_counts || fills_lines,
            quotas: from_fn(|entity| of_each.get(entity).map_or(0, |one| one.count as u8)),
            load: total.count as usize,
            is_one_each,
            bands,
            propagation: match bands {
                _ if !with_kernels => Propagation::CountByCount,
                Some(bands) if is_dense && families.are_only_units() => Propagation::Sudoku(bands),
                Some(bands) => Propagation::Pairing(bands),
                None if is_one_each && (is_dense || has_short_searches) => Propagation::Scan,
                None => Propagation::Tally,
            },
        }
    }
}

fn remedies(families: &Families, file: &RuleFile) -> IndexSet {
    let of = |family: &Family| {
        let without =
            if let Guard::Without(pieces) = family.guard { pieces } else { IndexSet::default() };
        let counted = if family.side == Side::Least { family.drawn } else { family.empty_of };
        family.scope.blocked_by | counted | without
    };
    families.of_rules.iter().map(of).fold(IndexSet::default(), |all, more| all | more)
        & file.cast.drawn().collect()
}

fn closings(bans: &[Vec<Family>], grid: &Grid) -> Option<Arc<[[CellMap<Cells>; 2]; 2]>> {
    if bans.len() > 2 || bans.iter().flatten().any(|ban| !ban.scope.blocked_by.is_empty()) {
        return None;
    }
    let mut tables: Arc<[[_; 2]; 2]> =
        Arc::new(from_fn(|_| from_fn(|_| CellMap::filled(Cells::NONE))));
    for (entity, (table, bans)) in Arc::make_mut(&mut tables).iter_mut().zip(bans).enumerate() {
        for &cell in &grid.cells {
            table[1 - entity][cell] = Cells::of(cell);
            for ban in bans {
                table[ban.counted()][cell] |= ban.on(grid, &Board::BLANK).around(cell);
            }
        }
    }
    Some(tables)
}

/// The plan's answers. Where a build has only one, the compiler is told.
impl Rules {
    /// How many of `entity` every unit holds, if it has a quota.
    #[inline]
    pub fn quota(&self, entity: Piece) -> u32 {
        if PLAIN { 1 } else { self.plan.quotas[entity % MAX_SIDE].into() }
    }

    #[inline]
    pub(crate) fn has_quota(&self, entity: Piece) -> bool {
        self.quota(entity) > 0
    }

    #[inline]
    pub(crate) fn has_kernels(&self) -> bool {
        self.plan.has_kernels
    }

    /// Whether each count of a row or column is of one entity alone. Two of them then share all their cells,
    /// or one at most.
    #[inline]
    pub(crate) fn keeps_lines_apart(&self) -> bool {
        self.plan.keeps_lines_apart
    }

    /// Whether a state with room for `N` entities may be of a board that they fill.
    #[inline(always)]
    pub(crate) const fn may_be_dense<const N: usize>() -> bool {
        N > 2 || N == 2 && !PLAIN
    }

    /// Whether some entity has no quota.
    #[inline]
    pub(crate) fn has_free_entities(&self) -> bool {
        !PLAIN && self.plan.has_free_entities
    }

    /// Whether there is more to the game than quotas, and bounds between pieces.
    #[inline]
    pub(crate) fn has_wide_counts(&self) -> bool {
        !PLAIN && self.plan.has_wide_counts
    }

    /// Whether players go through the ways to meet a count, and drop those that break another. Where units
    /// hold few pieces, that would be most of trial and error.
    #[inline]
    pub(crate) fn weighs_ways(&self) -> bool {
        !PLAIN && self.plan.weighs_ways
    }

    /// Applies the techniques as `grader` did, for the steps that it has stored.
    pub(crate) fn go_back_to(&mut self, grader: u32) {
        if grader < 4 {
            self.grid.go_by_names();
        }
        self.plan.weighs_ways &= grader > 4;
    }

    #[inline]
    pub(crate) fn by_count(&self) -> &[Family] {
        if PLAIN { &[] } else { &self.plan.by_count }
    }

    #[inline]
    pub(crate) fn matchings(&self) -> &[Matching] {
        if PLAIN { &[] } else { &self.families.matchings }
    }

    /// The clues that are scenery, and no facts.
    #[inline]
    pub(crate) fn scenery(&self) -> IndexSet {
        if PLAIN { IndexSet::default() } else { self.plan.scenery }
    }

    /// How many entities a unit must hold in all.
    #[inline]
    pub(crate) fn load(&self) -> usize {
        self.plan.load
    }

    /// Whether a second solution is so cheap to look for that the generator should, and a random
    /// placement so likely to fit that planting may start anywhere.
    #[inline]
    pub(crate) fn is_small(&self) -> bool {
        PLAIN || self.plan.is_small
    }

    /// Whether the exact search is quick without learning from its dead ends.
    #[inline]
    pub(crate) fn has_short_searches(&self) -> bool {
        PLAIN || self.plan.has_short_searches
    }

    /// Whether each puzzle brings regions of its own.
    #[inline]
    pub(crate) fn may_have_regions(&self) -> bool {
        !PLAIN && self.file.layout.has_own_regions()
    }

    #[inline]
    pub(crate) fn units(&self) -> Units<'_> {
        Units { grid: &self.grid, bands: self.plan.bands }
    }

    /// The kernel for units that hold one of each entity.
    #[inline]
    pub(crate) fn one_each(&self) -> Option<Units<'_>> {
        (PLAIN || self.plan.is_one_each).then(|| self.units())
    }

    #[inline]
    pub(crate) fn propagation(&self) -> Propagation {
        match self.plan.propagation {
            Propagation::Tally | Propagation::CountByCount if PLAIN => Propagation::Scan,
            chosen => chosen,
        }
    }

    /// The kernel for the bans of `entity`, if there is room for `N` entities.
    #[inline(always)]
    pub(crate) fn closings<const N: usize>(&self, entity: Piece) -> Option<&[CellMap<Cells>; 2]> {
        self.plan.closings.as_ref().filter(|_| N <= 2).map(|tables| &tables[entity % 2])
    }

    /// Whether a table of what each unit's cells close is small enough to pay, for `N` entities.
    #[inline]
    pub(crate) const fn tables_threats<const N: usize>() -> bool {
        PLAIN || N == 1
    }

    /// How many of `N` layers a loop takes. Where they are few, that is quicker than counting them.
    #[inline(always)]
    pub(crate) fn layers<const N: usize>(&self) -> usize {
        if PLAIN { N } else { super::entities_of::<N>(self).end }
    }
}

/// Evaluates an expression with the constant `$n` set to the state size that fits the rules.
macro_rules! sized {
    ($rules:expr, $n:ident => $body:expr) => {
        match $rules.entities().end {
            // Each size is another copy of the solver, and WebAssembly is downloaded.
            #[cfg(not(target_family = "wasm"))]
            1 => {
                const $n: usize = 1;
                $body
            }
            #[cfg(any(feature = "plain", not(target_family = "wasm")))]
            2 => {
                const $n: usize = 2;
                $body
            }
            _ => {
                const $n: usize = $crate::board::MAX_SIDE;
                $body
            }
        }
    };
}
pub(crate) use sized;
