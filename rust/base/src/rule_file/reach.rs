//! The reaches that have a name.

use crate::indices::Offset;

pub const ORTHOGONAL: [Offset; 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
pub const KING: [Offset; 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
const DIAGONAL: [Offset; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
const KNIGHT: [Offset; 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ReachName {
    Orthogonal,
    Diagonal,
    King,
    Knight,
    Up,
    Down,
    Left,
    Right,
}

impl ReachName {
    pub const ALL: [Self; 8] = {
        use ReachName::*;
        [Orthogonal, Diagonal, King, Knight, Up, Down, Left, Right]
    };

    pub fn name(self) -> &'static str {
        ["orthogonal", "diagonal", "king", "knight", "up", "down", "left", "right"][self as usize]
    }

    pub fn is_ray(self) -> bool {
        matches!(self, Self::Up | Self::Down | Self::Left | Self::Right)
    }

    /// In order.
    pub(super) fn offsets(self, side: usize) -> Vec<Offset> {
        let ray =
            |rows: i8, columns: i8| (1..side as i8).map(|n| (rows * n, columns * n)).collect();
        let mut offsets: Vec<Offset> = match self {
            Self::Orthogonal => ORTHOGONAL.into(),
            Self::Diagonal => DIAGONAL.into(),
            Self::King => KING.into(),
            Self::Knight => KNIGHT.into(),
            Self::Up => ray(-1, 0),
            Self::Down => ray(1, 0),
            Self::Left => ray(0, -1),
            Self::Right => ray(0, 1),
        };
        offsets.sort_unstable();
        offsets
    }
}
