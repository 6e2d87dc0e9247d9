//! The cells that a symmetry of the board sends onto each other.

use pawdoku_base::generation::Pattern;

use super::{Cell, Cells};

/// Without a pattern, each cell is an orbit of its own.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Orbits {
    pub pattern: Option<Pattern>,
    pub side: usize,
}

impl Orbits {
    #[inline]
    pub fn are_single(self) -> bool {
        self.pattern.is_none()
    }

    /// The most cells that an orbit has.
    #[inline]
    pub fn order(self) -> usize {
        self.pattern.map_or(1, Pattern::order)
    }

    #[inline(never)]
    pub fn image(self, cells: Cells) -> Cells {
        let Some(pattern) = self.pattern else { return cells };
        let image = |cell: Cell| {
            let (row, column) =
                pattern.apply((cell.row() as i8, cell.column() as i8), self.side as i8 - 1);
            Cell::at(row as usize, column as usize)
        };
        cells.into_iter().map(image).collect()
    }

    /// `cells`, then each of their images in turn.
    #[inline]
    pub fn images(self, cells: Cells) -> impl Iterator<Item = Cells> {
        (0..self.order()).scan(cells, move |last, turns| {
            *last = if turns == 0 { *last } else { self.image(*last) };
            Some(*last)
        })
    }

    /// Every orbit that has one of `cells`.
    #[inline]
    pub fn through(self, cells: Cells) -> Cells {
        self.images(cells).collect()
    }

    /// The orbits that lie wholly in `cells`.
    pub fn within(self, cells: Cells) -> Cells {
        self.images(cells).fold(cells, |inner, image| inner & image)
    }

    /// Whether the image of each set is one of `sets`.
    pub fn permute(self, sets: &[Cells]) -> bool {
        sets.iter().all(|&cells| sets.contains(&self.image(cells)))
    }
}
