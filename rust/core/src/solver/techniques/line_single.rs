//! A row's or a column's entity has one cell left.

use super::box_single::find_in;
use crate::board::{Cells, UnitKind};
use crate::solver::{Position, Sink};

#[inline]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    find_in(position, UnitKind::Row, "line_single", Cells::alone_in_a_row, sink);
    find_in(position, UnitKind::Column, "line_single", Cells::alone_in_a_column, sink);
}
