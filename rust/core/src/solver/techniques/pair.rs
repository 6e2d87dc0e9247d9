//! Two entities hold two cells of a unit, hidden or naked.

use crate::solver::{Position, Sink};

pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    super::subset::find_sized(position, 2..=2, ["pair.hidden", "pair.naked"], sink);
}
