//! Small numbers, and sets of them.

/// Rows down and columns to the right.
pub type Offset = (i8, i8);

/// One for each ASCII letter and digit but `x`.
pub const MAX_PIECES: usize = 35;

/// A piece's place in its rule set: entities, clues, terrain, then marks, each in the rule file's order.
pub type Piece = usize;

// What else a rule can be about. These stand where pieces do, in `each` and in `sees`.
pub const EMPTY: Piece = 58;
pub const CELL: Piece = 59;
pub const ROW: Piece = 60;
pub const COLUMN: Piece = 61;
pub const REGION: Piece = 62;
pub const BOARD: Piece = 63;

/// The new number of a piece; what is no piece keeps its own.
#[inline]
pub fn renumbered(piece: Piece, numbers: &[usize]) -> Piece {
    numbers.get(piece).copied().unwrap_or(piece)
}

/// What a subject becomes on a board whose rows are made its columns.
pub fn transposed(subject: Piece) -> Piece {
    match subject {
        ROW => COLUMN,
        COLUMN => ROW,
        other => other,
    }
}

/// A set of pieces, or of other small indices.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug, Default)]
pub struct IndexSet(pub u64);

impl IndexSet {
    #[inline]
    pub fn of(index: usize) -> Self {
        Self(1 << index)
    }

    #[inline]
    pub fn contains(self, index: usize) -> bool {
        self.0 >> index & 1 == 1
    }

    #[inline]
    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        let mut rest = self.0;
        std::iter::from_fn(move || {
            (rest != 0).then(|| {
                let index = rest.trailing_zeros() as usize;
                rest &= rest - 1;
                index
            })
        })
    }

    /// The member that has `before` others below it, which must be fewer than the set has. It takes no
    /// branch, as a processor cannot guess a random choice.
    #[inline]
    pub fn nth(self, before: usize) -> usize {
        const ONES: u64 = u64::MAX / 255;
        // Of running totals, one to a byte: how many are at most `limit`.
        let passed = |totals: u64, limit: u64| {
            (((((limit * ONES) | ONES << 7) - totals) >> 7) & ONES).wrapping_mul(ONES) >> 56
        };
        let pairs = self.0 - ((self.0 >> 1) & (ONES * 0x55));
        let fours = (pairs & (ONES * 0x33)) + ((pairs >> 2) & (ONES * 0x33));
        let totals = ((fours + (fours >> 4)) & (ONES * 0x0F)).wrapping_mul(ONES);
        let start = 8 * passed(totals, before as u64);
        let left = before as u64 - (((totals << 8) >> start) & 0xFF);
        let spread = (((self.0 >> start) & 0xFF) * ONES) & 0x8040_2010_0804_0201;
        let bits = ((spread + ONES * 0x7F) >> 7) & ONES;
        (start + passed(bits.wrapping_mul(ONES), left)) as usize
    }

    /// The one member of a set that has exactly one.
    #[inline]
    pub fn only(self) -> Option<usize> {
        self.0.is_power_of_two().then(|| self.0.trailing_zeros() as usize)
    }
}

impl std::ops::BitOr for IndexSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl std::ops::BitAnd for IndexSet {
    type Output = Self;

    #[inline]
    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

impl FromIterator<usize> for IndexSet {
    #[inline]
    fn from_iter<I: IntoIterator<Item = usize>>(indices: I) -> Self {
        Self(indices.into_iter().fold(0, |set, index| set | 1 << index))
    }
}
