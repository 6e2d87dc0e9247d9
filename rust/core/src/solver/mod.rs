//! The human solver: named techniques, applied in rounds.

mod causes;
mod counts;
mod gate;
mod hint;
pub(crate) mod locked_sets;
#[cfg(feature = "plain")]
mod locked_table;
mod must_be_taken;
mod position;
mod reason;
mod rounds;
#[cfg(feature = "plain")]
mod segments;
mod singles;
mod sink;
mod step;
pub(crate) mod techniques;
mod trace;
mod tracer;
mod trial;
mod ways;

use counts::Lack;
pub(crate) use gate::Gate;
pub use hint::{Move, next_move};
pub(crate) use position::{Knowledge, Position};
pub use reason::{Arg, Mention, Reason};
pub(crate) use rounds::Route;
pub(crate) use sink::{Conclusions, Sink};
pub use step::{Step, instances};
use trace::Trace;
pub(crate) use trace::memory;
pub use trace::trace;
pub(crate) use trial::yields_to_single_trials;

use crate::board::{Board, Cells, MAX_SIDE};
use crate::rules::{Rules, Technique, sized};

/// For each entity, the cells that direct eliminations leave it on `board`.
pub fn direct_candidates(rules: &Rules, board: &Board) -> [Cells; MAX_SIDE] {
    Position::new(rules, board).candidates
}

/// Whether `technique` concludes anything on `board`, by the silent path that the generator takes.
pub fn makes_progress(rules: &Rules, technique: Technique, board: &Board) -> bool {
    sized!(rules, N => round(&mut Position::<N>::new(rules, board), &[technique], &mut 0).is_some())
}

/// Applies every instance of the first of `techniques` that makes progress.
pub(crate) fn round<const N: usize>(
    position: &mut Position<N>,
    techniques: &[Technique],
    passes: &mut u64,
) -> Option<Technique> {
    let mut conclusions = Conclusions::<N, false>::new();
    for &technique in techniques {
        *passes += 1;
        techniques::find(technique, position, &mut conclusions);
        if conclusions.any() {
            conclusions.apply(position);
            return Some(technique);
        }
    }
    None
}
