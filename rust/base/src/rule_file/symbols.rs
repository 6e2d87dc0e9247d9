//! What each character of puzzle text stands for.

use std::ops::Range;

use super::PieceName;
use crate::indices::{MAX_PIECES, Piece};

pub const MARKED: u8 = MAX_PIECES as u8;
pub const OPEN: u8 = MARKED + 1;
pub const UNKNOWN: u8 = OPEN + 1;

/// For each byte: a piece, `MARKED`, `OPEN` or `UNKNOWN`.
#[derive(Clone, Debug)]
pub struct Symbols(pub [u8; 256]);

impl Symbols {
    /// For the layer of text that holds `layer`, some of `pieces`.
    pub fn new(pieces: &[PieceName], layer: Range<Piece>) -> Self {
        let mut table = [UNKNOWN; 256];
        let fixed = b".0_-*".map(|blank| (blank, OPEN)).into_iter().chain([(b'x', MARKED)]);
        for (symbol, meaning) in fixed.chain(layer.map(|piece| (pieces[piece].symbol, piece as u8)))
        {
            table[usize::from(symbol.to_ascii_lowercase())] = meaning;
            table[usize::from(symbol.to_ascii_uppercase())] = meaning;
        }
        Self(table)
    }

    #[inline]
    pub fn knows(&self, character: char) -> bool {
        u8::try_from(character).is_ok_and(|byte| self.0[usize::from(byte)] != UNKNOWN)
    }

    pub fn count_in(&self, text: &str) -> usize {
        text.chars().filter(|&character| self.knows(character)).count()
    }
}
