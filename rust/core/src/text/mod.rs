//! Puzzle text: reading it leniently and writing it in one form.

mod blocks;
mod entries;
mod files;
mod find;
mod grids;
mod layered;
mod layers;
mod lines;
mod names;
mod parts;
mod puzzlink;
mod records;
mod regions;
mod terrain;

use std::ops::Range;

use pawdoku_base::rule_file::symbols::{MARKED, OPEN, UNKNOWN};

use crate::board::{Board, Cell, Cells, MAX_CELLS, MAX_SIDE, Piece};
use crate::rules::{Laid, RuleSet, Rules};
pub use find::{Findings, Found, Holds};
pub use records::Joined;

const MAX_TEXT_BYTES: usize = 16 * 1024;

#[derive(Clone, PartialEq, Eq, Debug, thiserror::Error)]
pub enum TextError {
    #[error("{}cell {cell}: unknown symbol {found:?}; expected one of {known}",
        line.map_or(String::new(), |line| format!("line {line}, ")))]
    UnknownSymbol { line: Option<usize>, cell: Cell, found: char, known: String },
    #[error("found {found} cells, but a {side}×{side} board has {}", side * side)]
    WrongLength { found: usize, side: usize },
    #[error("line {line} has {found} cells, but a row has {side}")]
    WrongRow { line: usize, found: usize, side: usize },
    #[error(
        "{0:?} is a number: a spreadsheet has rounded the puzzle and its digits are lost; format the column as text and enter it again"
    )]
    Rounded(String),
    #[error("puzzle text may be at most {MAX_TEXT_BYTES} bytes")]
    TooLong,
    #[error("{0}")]
    Layers(String),
}

fn is_layout(character: char) -> bool {
    character.is_whitespace()
        || matches!(character, '|' | '+' | '\u{feff}' | '\u{2500}'..='\u{257f}')
}

fn is_rounded_number(text: &str) -> bool {
    text.len() < 40 && text.contains(['e', 'E']) && text.replace(',', ".").parse::<f64>().is_ok()
}

impl RuleSet {
    /// The one puzzle in `text`, whatever borders, titles and other fields stand around it, and
    /// the rules for its side and regions.
    #[inline]
    pub fn read(&self, text: &str) -> Result<(Laid<'_>, Board), TextError> {
        if let Some(puzzle) = self.read_own_line(text) {
            return Ok(puzzle);
        }
        if self.is_layered() {
            return self.read_layered(text, None);
        }
        let rules = self.usual();
        rules.read_boxed(text).map(|board| (rules, board))
    }

    /// The same for a plain board as it is written back, which a lean build reads too.
    pub fn read_tidy(&self, text: &str) -> Option<(Laid<'_>, Board)> {
        self.read_tidy_sketch(text)
            .and_then(|(rules, board, is_whole)| is_whole.then_some((rules, board)))
    }

    /// Another board of `puzzle`, which `rules` are for. It need not repeat any layer but the cells.
    pub fn read_beside(
        &self,
        rules: &Rules,
        puzzle: &Board,
        text: &str,
    ) -> Result<Board, TextError> {
        if !self.is_layered() {
            return rules.read_boxed(text);
        }
        let (own, board) = self.read_layered(text, Some((rules, puzzle)))?;
        if own.grid.side != rules.grid.side || own.grid.regions() != rules.grid.regions() {
            return Err(TextError::Layers(
                "the board has another side or other regions than the puzzle".into(),
            ));
        }
        if rules.terrain().any(|kind| board.cells_of(kind) != puzzle.cells_of(kind)) {
            return Err(TextError::Layers("the board has other terrain than the puzzle".into()));
        }
        Ok(board)
    }

    /// A map that rules without regions of their own would pass over. Their boxes are no such map.
    fn is_foreign_map(&self, text: &str) -> bool {
        !self.has_regions() && text.len() <= MAX_TEXT_BYTES && self.usual().is_foreign_map(text)
    }

    /// Otherwise the side is fixed, and a puzzle is its cells alone.
    #[inline]
    fn is_layered(&self) -> bool {
        self.has_terrain() || self.file.layout.box_shape().is_none() || self.has_entries
    }

    #[inline]
    fn has_terrain(&self) -> bool {
        !self.file.cast.terrain().is_empty()
    }

    fn has_regions(&self) -> bool {
        self.file.layout.has_own_regions()
    }

    /// The names of a puzzle's layers that are grids.
    pub fn layers(&self) -> Vec<&'static str> {
        let (regions, terrain) = (self.has_regions(), self.has_terrain());
        [Some("cells"), regions.then_some("regions"), terrain.then_some("terrain")]
            .into_iter()
            .flatten()
            .collect()
    }
}

impl Rules {
    fn read_boxed(&self, text: &str) -> Result<Board, TextError> {
        if let Some(board) = self.read_plain(text.as_bytes()) {
            return Ok(board);
        }
        if text.len() > MAX_TEXT_BYTES {
            return Err(TextError::TooLong);
        }
        self.check_zeros(text)?;
        match &self.find_puzzles(text.lines()).puzzles[..] {
            [only] if self.is_foreign_map(only.after.trim_start_matches(':')) => {
                Err(TextError::Layers(
                    "the text has a map of regions, but these rules have boxes".into(),
                ))
            }
            [only] if !only.has_rival => self.read_cells(&only.text),
            _ => self.read_cells(text),
        }
    }

    /// Some programs count digits from 0, and have `null` for an open cell.
    fn check_zeros(&self, text: &str) -> Result<(), TextError> {
        let words = || text.split(layers::is_separator);
        let is_mixed = text.starts_with('[')
            && [".", "0"].iter().all(|blank| words().any(|word| word == *blank));
        match is_mixed && !self.has_numbers() {
            true => layers::fault(
                "the array has both 0 and other open cells; if it counts from 0, add 1 to each digit",
            ),
            false => Ok(()),
        }
    }

    fn is_foreign_map(&self, text: &str) -> bool {
        let Ok(labels) = layers::layer(text, "") else { return false };
        let (grid, side) = (&self.grid, labels.len().isqrt());
        let label = |cell: Cell| labels[usize::from(grid.number[cell])];
        let is_a_region = |area: &Cells| {
            area.into_iter().all(|cell| Some(label(cell)) == area.first().map(label))
        };
        parts::looks_like_a_map(&labels, false)
            && parts::distinct(&labels).len() >= side
            && match grid.box_shape {
                // A hash has more labels.
                None => parts::distinct(&labels).len() == side,
                Some(_) => side == grid.side && !grid.areas().iter().all(is_a_region),
            }
    }

    /// Reads text that is all cells and layout.
    fn read_cells(&self, text: &str) -> Result<Board, TextError> {
        if let Some(board) = self.read_plain(text.as_bytes()) {
            return Ok(board);
        }
        let symbols = self.strip_layout(text)?;
        let (found, side) = (symbols.len(), self.grid.side);
        self.read_plain(&symbols).ok_or(TextError::WrongLength { found, side })
    }

    /// Reads exactly one symbol for each cell.
    fn read_plain(&self, symbols: &[u8]) -> Option<Board> {
        if symbols.len() != self.grid.cells.len() {
            return None;
        }
        // Listed first, with no branch on what a cell holds.
        let (mut shown, mut count) = ([(OPEN, Cell::default()); MAX_CELLS], 0);
        for (&symbol, &cell) in symbols.iter().zip(&self.grid.cells) {
            let meaning = self.symbols.0[usize::from(symbol)];
            shown[count] = (meaning, cell);
            count += usize::from(meaning != OPEN);
        }
        let mut board = Board::BLANK;
        for &(meaning, cell) in &shown[..count] {
            match meaning {
                UNKNOWN => return None,
                MARKED => board.marked |= Cells::of(cell),
                piece => board.put(piece.into(), Cells::of(cell)),
            }
        }
        // Where no cell stays empty, a mark means nothing, and some tools write X for a blank.
        if self.is_dense() && board.filled() | board.marked == self.grid.all {
            board.marked = Cells::NONE;
        }
        Some(board)
    }

    fn strip_layout(&self, text: &str) -> Result<Vec<u8>, TextError> {
        if is_rounded_number(text.trim()) {
            return Err(TextError::Rounded(text.trim().to_owned()));
        }
        let side = self.grid.side;
        let (mut symbols, mut rows) = (Vec::new(), Vec::new());
        let is_rule =
            |line: &str| line.chars().all(|drawn| is_layout(drawn) || "-=".contains(drawn));
        for (content, line) in text.lines().zip(1..).filter(|(content, _)| !is_rule(content)) {
            let before = symbols.len();
            for found in content.chars().filter(|&character| !is_layout(character)) {
                let byte = u8::try_from(found).unwrap_or(0);
                if self.symbols.0[usize::from(byte)] == UNKNOWN
                    && let Some(&cell) = self.grid.cells.get(symbols.len())
                {
                    let line = text.trim().contains('\n').then_some(line);
                    return Err(TextError::UnknownSymbol {
                        line,
                        cell,
                        found,
                        known: self.known_symbols(),
                    });
                }
                symbols.push(byte);
            }
            rows.push((line, symbols.len() - before));
        }
        // A short row and a long one would add up, and shift every cell between them.
        match rows.iter().find(|&&(_, found)| found != side) {
            Some(&(line, found)) if rows.len() == side => {
                Err(TextError::WrongRow { line, found, side })
            }
            _ => Ok(symbols),
        }
    }

    fn known_symbols(&self) -> String {
        let symbols = self.cast.standing().map(|piece| char::from(self.file.pieces[piece].symbol));
        symbols.chain(['.', 'x']).map(String::from).collect::<Vec<_>>().join(" ")
    }

    /// Its cells; then, each after a colon, its own regions, lettered as they first appear, its terrain,
    /// and its numbers and marks.
    pub fn write_board(&self, board: &Board) -> String {
        let grid = &self.grid;
        let mut bytes = Vec::with_capacity(grid.cells.len());
        self.write_layer(self.cast.standing(), board, board.marked, &mut bytes);
        if !grid.regions().is_empty() {
            let (mut letters, mut unused) = ([None; MAX_SIDE], b'A'..);
            bytes.push(b':');
            bytes.extend(grid.cells.iter().map(|&cell| {
                *letters[grid.main_units(cell)[0].index()]
                    .get_or_insert_with(|| unused.next().unwrap_or_default())
            }));
        }
        if !self.terrain().is_empty() {
            bytes.push(b':');
            self.write_layer(self.terrain(), board, Cells::NONE, &mut bytes);
        }
        if self.has_numbers() || !self.cast.marks().is_empty() {
            bytes.push(b':');
            bytes.extend(self.write_entries(board).bytes());
        }
        String::from_utf8(bytes).expect("symbols are ASCII")
    }

    #[inline]
    fn write_layer(&self, pieces: Range<Piece>, board: &Board, marked: Cells, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.resize(start + self.grid.cells.len(), b'.');
        let pieces = pieces.map(|piece| (board.cells_of(piece), self.file.pieces[piece].symbol));
        for (cells, symbol) in pieces.chain([(marked, b'x')]) {
            for cell in cells {
                bytes[start + usize::from(self.grid.number[cell])] = symbol;
            }
        }
    }
}
