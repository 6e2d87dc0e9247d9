//! Why a deduction holds, as data. Wording comes later.

use crate::board::{Cell, Cells, IndexSet, MAX_SIDE, Piece, Unit};
use crate::rules::{Family, Side, Usage};
use crate::solver::{Count, Position};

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
    Running(Running),
    /// Sets of cells that each hold one entity at most.
    Blocks(Vec<Cells>),
    Mentions(Vec<Mention>),
}

/// A number that falls, or rises, with each of some entities that is placed in some cells.
#[derive(Clone, Copy, PartialEq, Debug)]
pub struct Running {
    pub count: u32,
    pub(super) entities: IndexSet,
    pub(super) cells: Cells,
    pub(super) rises: bool,
}

impl Arg {
    /// How many more of `entity` go in `cells`.
    pub(crate) fn lack(count: u32, entity: Piece, cells: Cells) -> Self {
        Self::among(count, IndexSet::of(entity), cells)
    }

    pub(crate) fn among(count: u32, entities: IndexSet, cells: Cells) -> Self {
        Self::Running(Running { count, entities, cells, rises: false })
    }
}

/// Something that a sentence points to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub enum Mention {
    Piece(Piece, Cell),
    /// An entity that bears on the step through this unit.
    PieceIn(Piece, Unit),
    Unit(Unit),
    Cell(Cell),
    Number(u32, Cell),
    /// With the two cells beside it, in order.
    Mark(Piece, Cell, Cell),
    Board,
    /// The one that the sentence cites.
    Rule,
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
    /// Whether its sentence needs that of its rule.
    pub(crate) cites: bool,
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
            cites: false,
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
        if !position.rules.holds_several() {
            return self;
        }
        let cells = position.grid().cells_of(unit);
        self.counting(position.placed[entity] & cells)
            .with("missing", Arg::lack(position.lacking(unit, entity), entity, cells))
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
        let shared = units.filter(|&unit| {
            position.rules.holds_several() && (unit & cells).any() && (unit & targets).any()
        });
        self.counting(shared.collect::<Cells>() & position.placed[entity])
    }

    /// Rests on what a bound and its exception count, or can still count, from `holders`.
    pub(crate) fn bound_by<const N: usize>(
        mut self,
        position: &Position<N>,
        bound: &Family,
        holders: Cells,
    ) -> Self {
        for part in bound.parts() {
            let reach = position.sight(part).seen_from(holders);
            let seen = reach & position.seen(part);
            for entity in part.entities.iter().filter(|_| part.side == Side::Least) {
                self.ruled_out[entity] |= reach - seen - position.candidates[entity];
            }
            self.counted |= seen;
        }
        let usage = bound.usage();
        let is_new = |usage: &Usage| bound.unless.is_some() && !self.unexcused.contains(usage);
        let unexcused = usage.clone().filter(is_new);
        self.unexcused.extend(unexcused);
        Self { usage, ..self }
    }

    /// Rests on the partners around `holders` being only those placed and those still possible.
    pub(crate) fn limiting_partners<const N: usize>(
        self,
        position: &Position<N>,
        need: &Family,
        holders: Cells,
    ) -> Self {
        self.bound_by(position, need, holders).with("partners", Arg::Pieces(need.sees()))
    }

    /// Says how many partners are still wanted, how many there are, and where the rest can go.
    pub(crate) fn wanting(self, partners: &Count) -> Self {
        let &Count { family, cells, left, .. } = partners;
        let running =
            |count, rises| Arg::Running(Running { count, entities: family.entities, cells, rises });
        self.with("count", running(left, false))
            .with("seen", running(family.count - left, true))
            .with("cells", Arg::Cells(cells))
    }
}
