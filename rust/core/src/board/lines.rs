//! How many cells of a set each row holds, or each column, for all lines at once.

use wide::u16x16;

use super::Cells;

/// A number for each line.
pub(crate) type PerLine = u16x16;

#[derive(Clone, Copy)]
pub(crate) struct LineCounts {
    counts: PerLine,
    are_columns: bool,
}

impl LineCounts {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn of(cells: Cells, are_columns: bool) -> Self {
        let rows = cells.to_rows();
        let x = if are_columns { transposed(rows) } else { rows };
        let x = x - ((x >> 1u32) & u16x16::splat(0x5555));
        let x = (x & u16x16::splat(0x3333)) + ((x >> 2u32) & u16x16::splat(0x3333));
        let x = (x + (x >> 4u32)) & u16x16::splat(0x0F0F);
        Self { counts: (x + (x >> 8u32)) & u16x16::splat(0x1F), are_columns }
    }

    /// The whole lines that hold their bound or more; they may spill past the board.
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn at_least(self, bounds: PerLine) -> Cells {
        self.lines(self.counts.min(bounds).simd_eq(bounds))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    pub fn exactly(self, bounds: PerLine) -> Cells {
        self.lines(self.counts.simd_eq(bounds))
    }

    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn lines(self, chosen: u16x16) -> Cells {
        Cells::from_rows(match self.are_columns {
            true => u16x16::splat(chosen.to_bitmask() as u16),
            false => chosen,
        })
    }
}

/// Swaps the corners of ever smaller squares.
#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn transposed(rows: u16x16) -> u16x16 {
    #[cfg_attr(not(target_family = "wasm"), inline(always))]
    fn swapped<const SIZE: usize>(x: u16x16, left: u16) -> u16x16 {
        let (rows, mut others, mut upper) = (x.to_array(), [0; 16], [0; 16]);
        for row in 0..16 {
            (others[row], upper[row]) =
                (rows[row ^ SIZE], if row & SIZE == 0 { u16::MAX } else { 0 });
        }
        let (others, upper, left) =
            (u16x16::from_array(others), u16x16::from_array(upper), u16x16::splat(left));
        x & !(upper ^ left)
            | (others << SIZE as u32) & upper & !left
            | (others >> SIZE as u32) & left & !upper
    }
    swapped::<1>(swapped::<2>(swapped::<4>(swapped::<8>(rows, 0x00FF), 0x0F0F), 0x3333), 0x5555)
}
