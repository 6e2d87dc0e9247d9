//! A row, a column or a diagonal has as many cells left for an entity as it lacks.

use super::box_single::place;
use crate::board::{Unit, UnitKind};
use crate::solver::{Position, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let keys = ["line_single", "line_single.several"];
    let is_across = |unit: Unit| matches!(unit.kind(), UnitKind::Row | UnitKind::Diagonal);
    let is_column = |unit: Unit| unit.kind() == UnitKind::Column;
    for entity in position.entities() {
        place(position, entity, position.singles(entity)[1], is_across, keys, sink);
    }
    for entity in position.entities() {
        place(position, entity, position.singles(entity)[2], is_column, keys, sink);
    }
}
