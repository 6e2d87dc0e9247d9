//! Applying the techniques, with no record of why: by any route (`gate`), by the one that a grade
//! counts (`rounds`), and with trial and error beside them (`trial`).

mod gate;
mod rounds;
mod trial;

use pawdoku_base::work::Meter;

use super::{Position, Uncounted, techniques};
use crate::rules::Technique;
pub(crate) use gate::Gate;
pub(crate) use rounds::Route;
pub(crate) use trial::yields_to_single_trials;

/// Applies every instance of the first of `techniques` that makes progress.
pub(crate) fn round<const N: usize>(
    position: &mut Position<N>,
    techniques: &[Technique],
    meter: &mut Meter,
) -> Option<Technique> {
    advance(position, techniques, false, meter)
}

/// The same, but where it `takes_any`, some instances may be left for later.
fn advance<const N: usize>(
    position: &mut Position<N>,
    techniques: &[Technique],
    takes_any: bool,
    meter: &mut Meter,
) -> Option<Technique> {
    if meter.is_stopped() {
        return None;
    }
    let mut conclusions = Uncounted::<N>::new();
    conclusions.takes_any = takes_any;
    for &technique in techniques {
        meter.work.passes += 1;
        techniques::find(technique, position, &mut conclusions);
        if conclusions.any() {
            conclusions.apply(position);
            return Some(technique);
        }
    }
    None
}
