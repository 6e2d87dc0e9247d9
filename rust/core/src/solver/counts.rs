//! Counts: sets of cells known to hold at least, or at most, so many more of some entities.
//!
//! The counting techniques know only these, so a new kind of unit or rule is one more origin here.

use super::must_be_taken::Proof;
use super::{Arg, Mention, Position, Reason};
use crate::board::{Cell, Cells, IndexSet, Piece, Unit};
use crate::rules::Bound;

/// At least `missing` of `cells` will hold one of `entities`.
#[derive(Clone, Copy)]
pub(crate) struct Demand<'a> {
    pub entities: IndexSet,
    pub cells: Cells,
    pub missing: u32,
    pub origin: Origin<'a>,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin<'a> {
    /// A unit lacks this entity.
    Entity(Unit, Piece),
    /// A unit lacks several entities, each in a cell of its own.
    Unit(Unit),
    /// A piece on the board lacks partners.
    Piece(&'a Bound, Cell),
    /// The cell must be taken.
    Taken(Cell),
}

/// A piece on the board that still lacks partners.
#[derive(Clone, Copy)]
pub(crate) struct Lack<'a> {
    pub need: &'a Bound,
    pub cell: Cell,
    pub missing: u32,
    /// The cells that can hold one of its partners.
    pub spots: Cells,
}

impl<'a> Lack<'a> {
    #[inline]
    pub fn takes_every_spot(&self) -> bool {
        if self.missing == 1 { self.spots.is_single() } else { self.spots.len() == self.missing }
    }

    #[inline]
    pub fn demand(self) -> Demand<'a> {
        let Self { need, cell, missing, spots } = self;
        Demand { entities: need.entities, cells: spots, missing, origin: Origin::Piece(need, cell) }
    }
}

/// A piece on the board may see at most `room` more of what `cap` counts, within `cells`.
#[derive(Clone, Copy)]
pub(crate) struct Limit<'a> {
    pub cap: &'a Bound,
    pub holder: Cell,
    pub cells: Cells,
    pub room: u32,
}

impl<'a, const N: usize> Position<'a, N> {
    #[inline]
    pub fn for_each_lack(&self, mut visit: impl FnMut(Lack<'a>)) {
        for need in self.rules.needs.iter() {
            let (seen, spots) = (self.seen(need), self.spots(need));
            let served =
                if need.count == 1 { need.reach.seeing(seen, self.board) } else { Cells::NONE };
            for cell in self.holders(need) - served {
                let around = need.reach.around(cell, self.board);
                let has = if need.count == 1 {
                    Some(0)
                } else {
                    (around & seen).len_up_to(need.count - 1)
                };
                if let Some(has) = has {
                    visit(Lack { need, cell, missing: need.count - has, spots: around & spots });
                }
            }
        }
    }

    /// Those that still have room, and candidates to fill it.
    #[inline]
    pub fn for_each_limit(&self, mut visit: impl FnMut(Limit<'a>)) {
        for cap in self.rules.caps.iter() {
            let (seen, spots) = (self.seen(cap), self.spots(cap));
            for holder in self.holders(cap) & cap.reach.seeing(spots, self.board) {
                let around = cap.reach.around(holder, self.board);
                let room = cap.count.saturating_sub((around & seen).len());
                visit(Limit { cap, holder, cells: around & spots, room });
            }
        }
    }

    #[inline]
    pub fn demand_of(&self, unit: Unit, entity: Piece) -> Option<Demand<'a>> {
        let cells = self.candidates[entity] & self.grid().cells_of(unit);
        let origin = Origin::Entity(unit, entity);
        let missing = || if self.grid().quota() == 1 { 1 } else { self.lacking(unit, entity) };
        cells.any().then(|| Demand {
            entities: IndexSet::of(entity),
            cells,
            missing: missing(),
            origin,
        })
    }

    /// How many entities `unit` lacks.
    #[inline]
    pub fn lacking_in(&self, unit: Unit) -> u32 {
        self.entities().map(|entity| self.lacking(unit, entity)).sum()
    }
}

impl Demand<'_> {
    pub fn candidates<const N: usize>(&self, position: &Position<N>) -> u32 {
        self.entities.iter().map(|entity| (position.candidates[entity] & self.cells).len()).sum()
    }

    /// Who makes the demand.
    pub fn mention(&self) -> Option<Mention> {
        match self.origin {
            Origin::Entity(unit, _) | Origin::Unit(unit) => Some(Mention::Unit(unit)),
            Origin::Piece(need, cell) => Some(Mention::Piece(need.each, cell)),
            Origin::Taken(_) => None,
        }
    }

    /// Adds what the demand rests on, and its arguments, to `reason`.
    pub fn support<const N: usize>(&self, position: &Position<N>, reason: Reason) -> Reason {
        let as_they_stand = |reason: Reason, cells: Cells| {
            let ruled_out = |reason: Reason, entity| {
                reason.ruling_out([entity], cells - position.candidates[entity])
            };
            position.entities().fold(reason, ruled_out)
        };
        match self.origin {
            Origin::Entity(unit, entity) => {
                reason.confining(position, entity, unit).with("cells", Arg::Cells(self.cells))
            }
            Origin::Unit(unit) => as_they_stand(reason, position.grid().cells_of(unit))
                .with("unit", Arg::Unit(unit))
                .with("count", Arg::Count(self.missing))
                .with("cells", Arg::Cells(self.cells)),
            Origin::Piece(need, cell) => reason
                .lacking(position, &Lack { need, cell, missing: self.missing, spots: self.cells }),
            Origin::Taken(cell) => {
                Proof::all(position, self.cells, as_they_stand(reason, self.cells))
                    .with("cell", Arg::Cell(cell))
            }
        }
    }
}

impl Limit<'_> {
    pub fn support<const N: usize>(&self, position: &Position<N>, reason: Reason) -> Reason {
        let holder = Cells::of(self.holder);
        reason.counting(holder).bound_by(position, self.cap, holder)
    }
}
