//! Why a deduction holds, as data. Wording comes later.

use super::{Lack, Position};
use crate::board::{Cell, Cells, IndexSet, MAX_SIDE, Piece, Unit};
use crate::rules::{Bound, Side, Usage};

/// An argument of a step's message.
#[derive(Clone, PartialEq, Debug)]
pub enum Arg {
    Piece(Piece),
    Pieces(IndexSet),
    Cell(Cell),
    Cells(Cells),
    Unit(Unit),
    Units(Vec<Unit>),
    Count(u32),
    /// Sets of cells that each hold one entity at most.
    Blocks(Vec<Cells>),
    Mentions(Vec<Mention>),
}

/// Something that a sentence points to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Mention {
    Piece(Piece, Cell),
    /// An entity that bears on the step through this unit.
    PieceIn(Piece, Unit),
    Unit(Unit),
}

#[derive(Clone, PartialEq, Debug)]
pub struct Reason {
    /// Names the message.
    pub key: &'static str,
    pub args: Vec<(&'static str, Arg)>,
    /// The cells to look at.
    pub sources: Cells,
    /// For each entity, the cells where it must already be ruled out.
    pub(crate) ruled_out: [Cells; MAX_SIDE],
    /// The cells whose pieces are counted.
    pub(crate) counted: Cells,
    /// None where the units alone are used.
    pub(crate) usage: Option<Usage>,
    /// The bounds that bind only because a piece cannot be excused.
    pub(crate) unexcused: Vec<Usage>,
    /// Whether it says outright that its targets are empty.
    pub(crate) empties: bool,
}

impl Reason {
    pub(crate) fn new(key: &'static str, sources: Cells) -> Self {
        Self {
            key,
            args: Vec::new(),
            sources,
            ruled_out: [Cells::NONE; MAX_SIDE],
            counted: Cells::NONE,
            usage: None,
            unexcused: Vec::new(),
            empties: false,
        }
    }

    pub(crate) fn with(mut self, name: &'static str, arg: Arg) -> Self {
        self.args.push((name, arg));
        self
    }

    pub(crate) fn ruling_out(
        mut self,
        entities: impl IntoIterator<Item = Piece>,
        cells: Cells,
    ) -> Self {
        entities.into_iter().for_each(|entity| self.ruled_out[entity] |= cells);
        self
    }

    pub(crate) fn counting(mut self, cells: Cells) -> Self {
        self.counted |= cells;
        self
    }

    /// Rests on `entity` having only its present candidates in `unit`.
    pub(crate) fn confining<const N: usize>(
        self,
        position: &Position<N>,
        entity: Piece,
        unit: Unit,
    ) -> Self {
        let elsewhere = position.grid().cells_of(unit) - position.candidates[entity];
        self.with("entity", Arg::Piece(entity))
            .with("unit", Arg::Unit(unit))
            .ruling_out([entity], elsewhere)
            .missing(position, entity, unit)
    }

    /// Where a unit holds several of an entity: rests on those that `unit` has, and says how many it lacks.
    pub(crate) fn missing<const N: usize>(
        self,
        position: &Position<N>,
        entity: Piece,
        unit: Unit,
    ) -> Self {
        if position.grid().quota() == 1 {
            return self;
        }
        self.counting(position.placed[entity] & position.grid().cells_of(unit))
            .with("missing", Arg::Count(position.lacking(unit, entity)))
    }

    /// Rests on those of `entity` that are placed in the units which `cells` could fill against `targets`.
    pub(crate) fn filling<const N: usize>(
        self,
        position: &Position<N>,
        entity: Piece,
        cells: Cells,
        targets: Cells,
    ) -> Self {
        let grid = position.grid();
        let units = grid.units.iter().map(|&unit| grid.cells_of(unit));
        let shared = units
            .filter(|&unit| grid.quota() > 1 && (unit & cells).any() && (unit & targets).any());
        self.counting(shared.collect::<Cells>() & position.placed[entity])
    }

    /// Rests on what a bound and its exception count, or can still count, from `holders`.
    pub(crate) fn bound_by<const N: usize>(
        mut self,
        position: &Position<N>,
        bound: &Bound,
        holders: Cells,
    ) -> Self {
        for part in bound.parts() {
            let reach = part.reach.seen_from(holders, position.board);
            let seen = reach & position.seen(part);
            for entity in part.entities.iter().filter(|_| part.side == Side::Least) {
                self.ruled_out[entity] |= reach - seen - position.candidates[entity];
            }
            self.counted |= seen;
        }
        let usage = bound.usage();
        if bound.unless.is_some() && !self.unexcused.contains(&usage) {
            self.unexcused.push(usage.clone());
        }
        Self { usage: Some(usage), ..self }
    }

    /// Rests on the partners around `holders` being only those placed and those still possible.
    pub(crate) fn limiting_partners<const N: usize>(
        self,
        position: &Position<N>,
        need: &Bound,
        holders: Cells,
    ) -> Self {
        self.bound_by(position, need, holders).with("partners", Arg::Pieces(need.sees()))
    }

    /// Rests on a piece on the board lacking partners.
    pub(crate) fn lacking<const N: usize>(self, position: &Position<N>, lack: &Lack) -> Self {
        self.with("piece", Arg::Piece(lack.need.each))
            .with("cell", Arg::Cell(lack.cell))
            .with("count", Arg::Count(lack.missing))
            .with("seen", Arg::Count(lack.need.count - lack.missing))
            .with("cells", Arg::Cells(lack.spots))
            .counting(Cells::of(lack.cell))
            .limiting_partners(position, lack.need, Cells::of(lack.cell))
    }
}
