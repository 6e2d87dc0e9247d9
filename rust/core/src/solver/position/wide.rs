//! All the counts of a position, whatever they were lowered from, as bounds on entities in open cells.

use super::{Basis, Count, Pairs, Position, Site};
use crate::board::{Cells, IndexSet, Layers, LineCounts, PerLine, Span, union_of};
use crate::rules::{Family, Side};

const USUAL_COUNTS: usize = 48;

pub(crate) struct Counts<'a> {
    /// Those that still need some of their cells.
    pub lacks: Vec<Count<'a>>,
    /// Those that cannot take all of theirs.
    pub limits: Vec<Count<'a>>,
}

impl<'a> Counts<'a> {
    fn new() -> Self {
        Self { lacks: Vec::with_capacity(USUAL_COUNTS), limits: Vec::with_capacity(USUAL_COUNTS) }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, side: Side, count: Count<'a>) {
        match side {
            Side::Least => self.lacks.push(count),
            _ => self.limits.extend((count.left < count.cells.len()).then_some(count)),
        }
    }
}

impl<'a, const N: usize> Position<'a, N> {
    #[inline(never)]
    pub fn counts(&self) -> Counts<'a> {
        let (rules, mut counts) = (self.rules, Counts::new());
        for entity in self.rationed() {
            for unit in rules.grid.units_where(|unit| (unit & self.candidates[entity]).any()) {
                let count = self.count_in(unit, entity);
                [Side::Least, Side::Most].into_iter().for_each(|side| counts.add(side, count));
            }
        }
        self.for_each_lack(|lack| counts.add(Side::Least, lack));
        self.add_caps(&self.candidates, &mut counts);
        for family in rules.by_count() {
            self.for_each_count(family, false, &mut |side, count| counts.add(side, count));
        }
        if !rules.matchings().is_empty() {
            Pairs::of(self).add_counts(self, &mut counts);
        }
        counts
    }

    /// The same, but it may leave out those that can take part in no overlap. A limit tells something only
    /// to a count that has no more cells to spare.
    pub fn overlapping_counts(&self) -> Counts<'a> {
        let Some(most_spare) = self.rules.plan.most_spare else { return self.counts() };
        let (grid, mut counts) = (self.grid(), Counts::new());
        let mut near = [Cells::NONE; N];
        for entity in self.rationed() {
            let over =
                |spare: u32| PerLine::splat((self.rules.quota(entity) + spare).min(99) as u16);
            for span in [Span::Rows, Span::Columns] {
                let held = LineCounts::of(
                    self.candidates[entity] | self.placed[entity],
                    span == Span::Columns,
                );
                let narrow = held.at_least(over(1)) - held.at_least(over(most_spare + 1));
                near[entity] |= narrow & self.candidates[entity];
                for cell in narrow & grid.firsts_of(span) {
                    counts.add(Side::Least, self.count_in(grid.unit_through(span, cell), entity));
                }
            }
        }
        self.add_caps(&near, &mut counts);
        counts
    }

    /// The counts of the upper bounds between pieces that have two cells or more `near`.
    #[inline]
    fn add_caps(&self, near: &Layers<N>, counts: &mut Counts<'a>) {
        for cap in self.rules.plan.caps.iter().filter(|cap| !cap.is_ban()) {
            let (sight, seen, spots) = (self.sight(cap), self.seen(cap), self.spots(cap));
            let near = spots & union_of(near, cap.entities);
            if near.is_empty() {
                continue;
            }
            let watchers = sight.seeing_at_least(2, near);
            for cell in self.holders(cap) & watchers {
                let around = sight.around(cell);
                let left = cap.count.saturating_sub((around & seen).len());
                counts.add(Side::Most, Count::new(cap, Site::Cell(cell), around & spots, left));
            }
            self.for_each_run(cap, watchers | near & sight.seeing(near), counts);
        }
    }

    /// Those of one family that have open cells, each as a lack or a limit. With `only_tight` it may leave
    /// out those that have some to spare.
    #[inline]
    pub fn for_each_count(
        &self,
        family: &'a Family,
        only_tight: bool,
        visit: &mut impl FnMut(Side, Count<'a>),
    ) {
        if self.outlook().is_idle(family) {
            return;
        }
        let (outlook, sight) = (self.outlook(), self.sight(family));
        let seen = outlook.seen(family);
        let spots = outlook.available(family) - seen;
        let is_open =
            self.rules.is_about_empty_cells(family) && self.rules.is_met_by_any_entity(family);
        let open = self.open().only_if(is_open);
        let mut holders = (outlook.holders(family) & sight.seeing(spots)) | open;
        if family.side == Side::Least && family.count == 1 {
            holders -= sight.seeing(seen);
        }
        if only_tight && family.numbers.is_none() && family.count > 1 {
            holders = outlook.tight(family, holders);
        }
        for cell in holders {
            let (around, own) = (sight.around(cell), Cells::of(cell) & open);
            let left = outlook.bound(family, cell).saturating_sub((around & seen).len());
            let mut count = Count::new(family, Site::Cell(cell), (around & spots) | own, left);
            count.basis = if own.any() { Basis::OpenGuard } else { Basis::Guard };
            let side =
                if family.empty_of.is_empty() { family.side } else { self.turn_round(&mut count) };
            if count.cells.any() && (side == Side::Most || count.left > 0) {
                visit(side, count);
            }
        }
    }

    /// All the cells of a family's counts that are full, or that need every one: a kernel. `None` if it has none.
    #[inline]
    pub fn tight_cells(&self, family: &'a Family) -> Option<Cells> {
        let (outlook, sight, rules) = (self.outlook(), self.sight(family), self.rules);
        let is_open = rules.is_about_empty_cells(family) && rules.is_met_by_any_entity(family);
        if !rules.has_kernels()
            || !family.empty_of.is_empty()
            || is_open && family.scope.covers_here
        {
            return None;
        }
        if outlook.is_idle(family) {
            return Some(Cells::NONE);
        }
        let (seen, available) = (outlook.seen(family), outlook.available(family));
        if let Some(lines) = outlook.tight_lines(family, seen, available) {
            return Some(lines & (available - seen));
        }
        let mut holders = outlook.holders(family);
        // Numbers in cells are counted one by one, so those that are done with are left out.
        if family.numbers.is_some() && family.scope.span().is_none() {
            holders &= sight.seeing(available - seen);
        }
        if family.side == Side::Most {
            return Some(sight.seen_from(outlook.tight(family, holders)) & (available - seen));
        }
        let (spots, mut needed) = (available - seen, Cells::NONE);
        if is_open {
            let (served, near) = (sight.seeing(seen), sight.seeing(spots));
            needed = self.open() - served - near;
            holders = (holders & near) - served;
        }
        if holders.any()
            && let tight = outlook.just_reaching(family, available, holders)
            && tight.any()
        {
            needed |= sight.seen_from(tight) & spots;
        }
        Some(needed)
    }

    /// So many empty cells at least are so many taken ones at most. Gives the side that it then has.
    fn turn_round(&self, count: &mut Count) -> Side {
        count.entities =
            self.entities().filter(|&entity| !count.entities.contains(entity)).collect();
        count.left = count.cells.len().saturating_sub(count.left);
        count.cells &= self.candidates_of(count.entities);
        if count.family.side == Side::Least { Side::Most } else { Side::Least }
    }

    /// Where an entity that bounds its like would see just one too many, it and they cannot all stand:
    /// "no three in a row".
    fn for_each_run(&self, cap: &'a Family, near: Cells, counts: &mut Counts<'a>) {
        let is_on_itself =
            |&entity: &usize| cap.entities == IndexSet::of(entity) && cap.unless.is_none();
        let Some(entity) = cap.guard.entity().filter(is_on_itself) else { return };
        let (sight, seen, spots) = (self.sight(cap), self.seen(cap), self.spots(cap));
        let enough = sight.seeing_at_least(cap.count + 1, seen | spots);
        let more = sight.seeing_at_least(cap.count + 2, seen | spots);
        for cell in (self.candidates[entity] & enough & near) - more {
            let others = sight.around(cell) & spots;
            let count = Count::new(cap, Site::Cell(cell), others | Cells::of(cell), others.len());
            counts.add(Side::Most, Count { basis: Basis::OpenGuard, ..count });
        }
    }

    #[inline]
    pub fn candidates_of(&self, entities: IndexSet) -> Cells {
        union_of(&self.candidates, entities)
    }

    /// Takes the cells of a `limit` from what it counts.
    pub fn close_cells_of(&mut self, limit: &Count) {
        limit.entities.iter().for_each(|entity| self.candidates[entity] -= limit.cells);
    }

    /// Applies, all at once, the upper bounds that are full and that take a step of their own.
    pub fn close_full_counts(&mut self) {
        let before = *self;
        let indirect = self.rules.plan.caps.iter().filter(|cap| !cap.is_direct());
        let is_limit = |family: &&Family| (family.side == Side::Most) == family.empty_of.is_empty();
        for family in indirect.chain(self.rules.by_count().iter().filter(is_limit)) {
            if let Some(cells) = before.tight_cells(family) {
                family.entities.iter().for_each(|entity| self.candidates[entity] -= cells);
                continue;
            }
            before.for_each_count(family, true, &mut |_, limit| {
                if limit.left == 0 {
                    self.close_cells_of(&limit);
                }
            });
        }
    }
}
