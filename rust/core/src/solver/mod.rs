//! The human solver: named techniques, applied in rounds.

mod gate;
mod hint;
mod position;
mod reason;
mod sink;
mod step;
pub(crate) mod techniques;
mod trace;
mod trial;

pub(crate) use gate::Gate;
pub use hint::{Move, next_move};
pub(crate) use position::{Knowledge, Lack, Position};
pub use reason::{Arg, Reason};
pub(crate) use sink::{Conclusions, Sink};
pub use step::{Step, instances};
pub use trace::{Trace, trace};
pub(crate) use trial::yields_to_single_trials;

use crate::board::{Board, Cells, MAX_SIDE};
use crate::rules::{Rules, Technique, sized};

/// For each entity, the cells that direct eliminations leave it on `board`.
pub fn direct_candidates(rules: &Rules, board: &Board) -> [Cells; MAX_SIDE] {
    Position::new(rules, board).candidates
}

/// Whether `technique` concludes anything on `board`, by the silent path that the generator takes.
pub fn makes_progress(rules: &Rules, technique: Technique, board: &Board) -> bool {
    sized!(rules, N => round::<N, false>(&mut Position::new(rules, board), &[technique], &mut 0).is_some())
}

/// Applies every instance of the first of `techniques` that makes progress.
pub(crate) fn round<const N: usize, const CASES: bool>(
    position: &mut Position<N>,
    techniques: &[Technique],
    passes: &mut u64,
) -> Option<(Technique, Conclusions<N, CASES>)> {
    let mut conclusions = Conclusions::new();
    for &technique in techniques {
        *passes += 1;
        techniques::find(technique, position, &mut conclusions);
        if conclusions.any() {
            conclusions.apply(position);
            return Some((technique, conclusions));
        }
    }
    None
}
