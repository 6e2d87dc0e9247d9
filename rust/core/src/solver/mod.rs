//! The human solver: named techniques, applied in rounds.
//!
//! A `position` is what a player knows, and offers each family's counts as they now stand. The
//! `techniques` read a position and report what follows. `solving` applies them, silently and fast.
//! `telling` applies them again and records why, for steps and hints.

mod position;
mod solving;
pub(crate) mod techniques;
mod telling;

use position::{Basis, Count, Pairs, Site, taken};
pub(crate) use position::{Knowledge, Position};
pub(crate) use solving::{Gate, Route, round, yields_to_single_trials};
pub(crate) use techniques::{Conclusions, Sink, Uncounted};
pub(crate) use telling::memory;
pub use telling::{
    Arg, Mention, Move, Reason, Running, Step, Written, instances, next_move, trace,
};

use pawdoku_base::work::Meter;

use crate::board::{Board, Layers, MAX_SIDE};
use crate::rules::{Rules, Technique, sized};

/// For each entity, the cells that direct eliminations leave it on `board`.
pub fn direct_candidates(rules: &Rules, board: &Board) -> Layers {
    Position::<MAX_SIDE>::new(rules, board).candidates
}

/// Whether `technique` concludes anything on `board`, by the silent path that the generator takes.
pub fn makes_progress(rules: &Rules, technique: Technique, board: &Board) -> bool {
    let meter = &mut Meter::unwatched();
    sized!(rules, N => round(&mut Position::<N>::new(rules, board), &[technique], meter).is_some())
}
