//! Scenery: what is drawn before the solution, so that its shapes do not point to it.
//!
//! A kind of scenery is one file with a [`Scenery`], and one line in [`choose`].

mod leading_clues;
mod regions;
mod reshape;
mod scattered_clues;
mod symmetric_maps;
mod terrain;

use pawdoku_base::work::Meter;

use super::plan::Plan;
use crate::board::{Board, Cells};
use crate::random::Random;
use crate::rules::Laid;
use crate::search::Leeway;
pub(super) use reshape::reshape;

/// An attempt draws its scenery up to this many times.
pub(super) const MAPS: u32 = 32;
/// Most cells that are drawn for a move hold their region or their patch together.
const DRAWS: usize = 64;

/// What a solution is planted on.
pub(super) struct Ground<'a, 'r> {
    pub rules: &'a mut Laid<'r>,
    pub start: Board,
    pub leeway: Leeway,
    /// How long planting may search.
    pub nodes: u64,
    /// Whether nothing is drawn, so that a failure is one of the rules.
    pub is_bare: bool,
}

/// One kind of scenery, in the style that one attempt keeps to.
pub(super) trait Scenery {
    /// Draws it anew, after so many were `tried` that had no solution. `None` if this draw fails.
    fn draw(&self, ground: &mut Ground, tried: u32, random: &mut Random) -> Option<()>;

    /// Finishes it around the solution.
    fn settle(&self, _: &mut Laid, _solution: &mut Board, _: &mut Random, _: &mut Meter) {}

    /// How many moves without progress it is worth, for each entity and each that shares its unit. None
    /// if it does not move.
    fn patience(&self) -> usize {
        0
    }

    /// Changes it at one of the cells `among`, and leaves a solution; false if it found no move.
    fn nudge(
        &self,
        _: &mut Laid,
        _among: Cells,
        _solution: &mut Board,
        _: &mut Random,
        _: &mut Meter,
    ) -> bool {
        false
    }

    /// Whether a move at a cell of a second solution does away with that.
    fn foils_rivals(&self) -> bool {
        false
    }
}

/// The scenery of one attempt.
pub(super) fn choose(plan: &Plan, index: u64, random: &mut Random) -> Vec<Box<dyn Scenery>> {
    fn boxed(kind: impl Scenery + 'static) -> Box<dyn Scenery> {
        Box::new(kind)
    }
    let kinds = [
        regions::Regions::choose(plan, random).map(boxed),
        terrain::Terrain::choose(plan, index, random).map(boxed),
        scattered_clues::ScatteredClues::choose(plan).map(boxed),
        leading_clues::LeadingClues::choose(plan).map(boxed),
    ];
    kinds.into_iter().flatten().collect()
}
