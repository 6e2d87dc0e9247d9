//! How a reason tells of any count: what it is about, what it lacks, and what that rests on.

use pawdoku_base::indices::{BOARD, CELL, EMPTY};

use super::{Arg, Mention, Reason, Running};
use crate::board::{Cell, Cells, Unit};
use crate::rules::{Family, Side};
use crate::solver::{Basis, Count, Pairs, Position, Site};

impl Reason {
    /// Rests on all that `family` and its exceptions see from `cell`.
    pub(crate) fn resting_on<const N: usize>(
        self,
        position: &Position<N>,
        family: &Family,
        cell: Cell,
    ) -> Self {
        self.resting_on_parts(position, family, cell, true)
    }

    /// A full upper bound does not depend on where else its pieces could go, so it has no use for `spots`.
    fn resting_on_parts<const N: usize>(
        mut self,
        position: &Position<N>,
        family: &Family,
        cell: Cell,
        spots: bool,
    ) -> Self {
        if position.rules.is_about_empty_cells(family) && !position.open().contains(cell) {
            self = self.ruling_out(position.entities(), Cells::of(cell));
        }
        for part in family.parts() {
            let around = part.on(position.grid(), position.board).around(cell);
            let counts_all = !part.empty_of.is_empty();
            for entity in
                position.entities().filter(|&entity| counts_all || part.entities.contains(entity))
            {
                let is_needed = spots || counts_all || part.side == Side::Least;
                self.ruled_out[entity] |= (around - position.candidates[entity]).only_if(is_needed);
                self.counted |= around & position.placed[entity];
            }
        }
        self.counting(Cells::of(cell).only_if(family.guard.piece().is_some()))
    }

    /// Rests on the settled pairs that bear on `cells`.
    pub(crate) fn resting_on_pairs<const N: usize>(
        self,
        position: &Position<N>,
        cells: Cells,
    ) -> Self {
        let settled = Pairs::behind(position, cells).into_iter();
        settled.fold(self, |reason, suitor| reason.resting_on(position, suitor.need, suitor.cell))
    }

    /// Its sentence ends with the rule's own.
    pub(crate) fn citing(self, family: &Family) -> Self {
        Self { usage: family.usage(), cites: true, ..self }
    }
}

impl Count<'_> {
    /// What it is about.
    pub(crate) fn subject<const N: usize>(&self, position: &Position<N>) -> Mention {
        let (rules, family) = (position.rules, self.family);
        let (cell, each) = match (self.site, family.usage()) {
            (Site::Unit(unit), _) => return Mention::Unit(unit),
            (Site::Cell(cell), usage) => (cell, usage.map_or(CELL, |usage| usage.each)),
        };
        let across = family.guard.piece().and_then(|layer| rules.across(layer, cell));
        match (rules.grid.unit_of(each, cell), across, family.numbers) {
            _ if self.basis == Basis::FreePartner => {
                let board = position.to_board();
                let partner =
                    family.sees().iter().find(|&piece| board.cells_of(piece).contains(cell));
                partner.map_or(Mention::Cell(cell), |piece| Mention::Piece(piece, cell))
            }
            (Some(unit), ..) => Mention::Unit(unit),
            (_, Some(other), _) => Mention::Mark(each, cell, other),
            _ if each == BOARD => Mention::Board,
            (.., Some(layer)) => Mention::Number(position.board.number(layer, cell), cell),
            _ if matches!(each, CELL | EMPTY) => Mention::Cell(cell),
            _ if self.basis == Basis::OpenGuard => Mention::Rule,
            _ => Mention::Piece(each, cell),
        }
    }

    /// The cells that a player looks at for it: all of a line, and otherwise its subject and its open cells.
    pub(crate) fn shown<const N: usize>(&self, position: &Position<N>) -> Cells {
        self.cells | self.place(position)
    }

    /// The cells of its subject.
    pub(crate) fn place<const N: usize>(&self, position: &Position<N>) -> Cells {
        match self.subject(position) {
            Mention::Unit(unit) => position.grid().cells_of(unit),
            Mention::Mark(_, one, other) => Cells::of(one) | Cells::of(other),
            Mention::Number(_, cell) | Mention::Cell(cell) | Mention::Piece(_, cell) => {
                Cells::of(cell)
            }
            _ => Cells::NONE,
        }
    }

    /// Whether a player needs the rule to follow it. A number, or a unit's quota, speaks for itself.
    pub(crate) fn needs_its_rule(&self) -> bool {
        let is_plain_number = self.family.numbers.is_some() && self.entities == self.family.sees();
        self.family.usage().is_some() && !(is_plain_number && self.family.unless.is_none())
    }

    /// Rests `reason` on it. Without `spots`, only on its being full.
    pub(crate) fn support<const N: usize>(
        &self,
        position: &Position<N>,
        reason: Reason,
        spots: bool,
    ) -> Reason {
        let family = self.family;
        let reason = match (self.site, self.basis) {
            (Site::Unit(unit), _) => {
                let cells = position.grid().cells_of(unit);
                return reason
                    .ruling_out(self.entities.iter(), cells - self.cells)
                    .counting(cells & position.seen(family));
            }
            (Site::Cell(_), Basis::FreePartner) => {
                let own = self
                    .cells
                    .into_iter()
                    .fold(reason, |reason, cell| reason.resting_on(position, family, cell));
                let sight = family.on(position.grid(), position.board);
                own.resting_on_pairs(position, sight.seen_from(self.cells))
            }
            (Site::Cell(cell), Basis::FreeSubject) => {
                let around = family.on(position.grid(), position.board).around(cell);
                reason.resting_on(position, family, cell).resting_on_pairs(position, around)
            }
            (Site::Cell(cell), _) => reason.resting_on_parts(position, family, cell, spots),
        };
        Reason { usage: family.usage(), cites: self.needs_its_rule(), ..reason }
    }

    /// How many of its pieces stand, where a player would count them along.
    pub(crate) fn standing<const N: usize>(&self, position: &Position<N>) -> u32 {
        let (family, outlook) = (self.family, position.outlook());
        match self.site {
            Site::Unit(_) => family.count.saturating_sub(self.left),
            Site::Cell(cell) if family.empty_of.is_empty() => {
                outlook.bound(family, cell).saturating_sub(self.left)
            }
            Site::Cell(cell) => {
                let placed: Cells =
                    self.entities.iter().map(|entity| position.placed[entity]).collect();
                (family.on(position.grid(), position.board).around(cell) & placed).len()
            }
        }
    }

    /// The pieces that a sentence says it counts.
    pub(crate) fn counted(&self) -> Arg {
        let is_as_written = self.family.empty_of.is_empty() && self.basis != Basis::FreePartner;
        Arg::Pieces(if is_as_written { self.family.sees() } else { self.entities })
    }

    /// A reason that starts from what it lacks.
    pub(crate) fn lacks<const N: usize>(
        &self,
        position: &Position<N>,
        key: &'static str,
    ) -> Reason {
        let running = |count, rises| {
            Arg::Running(Running { count, entities: self.entities, cells: self.cells, rises })
        };
        self.support(position, Reason::new(key, self.shown(position)), true)
            .with("subject", Arg::Mentions(vec![self.subject(position)]))
            .with("partners", self.counted())
            .with("count", running(self.left, false))
            .with("seen", running(self.standing(position), true))
            .with("cells", Arg::Cells(self.cells))
    }
}

impl<const N: usize> Position<'_, N> {
    /// What a count that it breaks is about.
    pub(crate) fn first_broken(&self) -> Option<Mention> {
        let mut families = self.rules.families.of_rules.iter().filter(|family| !family.is_implied);
        let of_a_rule = families.find_map(|family| {
            let cell = self.outlook().broken(family).first()?;
            Some(Count::new(family, Site::Cell(cell), Cells::NONE, 0).subject(self))
        });
        let is_broken = |&unit: &Unit| {
            self.rationed().any(|entity| {
                let count = self.count_in(unit, entity);
                let held = self.placed[entity] & self.grid().cells_of(unit);
                count.cells.len() < count.left || held.len() > count.family.count
            })
        };
        let bare = (self.grid().all - self.open() - self.taken()).only_if(self.rules.is_dense());
        let unit = || self.grid().units.iter().copied().find(is_broken).map(Mention::Unit);
        of_a_rule.or_else(unit).or(bare.first().map(Mention::Cell))
    }
}
