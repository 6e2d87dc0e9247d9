//! Turns one technique's instances into moves. A wide one is harder to see.

use crate::board::{Cell, Cells, IndexSet, Piece};
use crate::rules::Technique;
use crate::solver::{Position, Reason, Sink, techniques};

/// A move, with its rate before the player's attention is weighed.
#[derive(Clone, Copy)]
pub(super) struct Spotted {
    pub places: bool,
    pub entities: IndexSet,
    pub cells: Cells,
    pub rate: f64,
    pub single: Option<Single>,
    /// Whether it takes going through ways, and refuting some.
    pub is_weighed: bool,
}

/// A single stands out by how full the units of its cell are.
#[derive(Clone, Copy)]
pub(super) enum Single {
    Naked(Cell),
    /// With the kinds of `Singles` that it is, as bits.
    Hidden(Cell, u8),
}

pub(super) struct Spotter<'a> {
    found: &'a mut Vec<Spotted>,
    rate: f64,
    is_naked: bool,
    is_weighed: bool,
}

impl<'a> Spotter<'a> {
    pub fn new(rate: f64, found: &'a mut Vec<Spotted>) -> Self {
        Self { found, rate, is_naked: false, is_weighed: false }
    }

    pub fn find<const N: usize>(
        (technique, rate): (Technique, f64),
        position: &Position<N>,
        found: &'a mut Vec<Spotted>,
    ) {
        // With two entities to a cell there is no list to go through: one rule tells, as in any deduction.
        let is_naked = technique == Technique::NakedSingle && !position.rules.is_either_or();
        // And the ways to fill a line with two are patterns that players know by heart.
        let is_weighed = technique == Technique::SharedThreat
            && position.rules.weighs_ways()
            && !position.rules.is_either_or();
        techniques::find(technique, position, &mut Self { found, rate, is_naked, is_weighed });
    }

    #[inline]
    fn rule_out(&mut self, entities: IndexSet, cells: Cells, cases: u32) {
        if cells.any() {
            let rate = self.rate / f64::from(cases);
            self.found.push(Spotted {
                places: false,
                entities,
                cells,
                rate,
                single: None,
                is_weighed: self.is_weighed,
            });
        }
    }
}

impl Sink for Spotter<'_> {
    const WANTS_INSTANCES: bool = true;

    #[inline]
    fn place(&mut self, entity: Piece, cells: Cells, cases: u32, _: impl Fn(Cell) -> Reason) {
        let rate = self.rate * if self.is_naked { 1.0 } else { 1.0 / f64::from(cases) };
        for cell in cells {
            let (entities, single) =
                (IndexSet::of(entity), self.is_naked.then_some(Single::Naked(cell)));
            self.found.push(Spotted {
                places: true,
                entities,
                cells: Cells::of(cell),
                rate,
                single,
                is_weighed: self.is_weighed,
            });
        }
    }

    #[inline]
    fn eliminate(&mut self, entity: Piece, cells: Cells, cases: u32, _: impl FnOnce() -> Reason) {
        self.rule_out(IndexSet::of(entity), cells, cases);
    }

    fn eliminate_several(
        &mut self,
        entities: IndexSet,
        region: Cells,
        candidates: &[Cells],
        cases: u32,
        _: impl Fn() -> Reason,
    ) {
        let open = entities.iter().map(|entity| candidates[entity]).collect();
        self.rule_out(entities, region & open, cases);
    }
}
