//! What packs and editors ask of a board's form: how alike two levels look, and plainer boards.

use serde::Serialize;

use crate::board::{Board, Cells, NUMBER_LAYERS};
use crate::identity::FIRST_PIECE;
use crate::rules::Rules;

/// A level under each symmetry of its rules. Each image has a code for each thing that a board of this
/// side could show, and 0 where it does not, so two levels compare place by place. Codes start at `'0'`.
#[derive(Serialize)]
pub struct Looks {
    /// Pieces, terrain, the walls between regions, marks and numbers.
    pub puzzle: Vec<String>,
    /// Entities and walls.
    pub solution: Vec<String>,
    /// Where the entities stand, the same however the board is turned and whatever else it shows.
    pub placement: String,
}

/// One image's layers, as `docs/formats.md` has them under "Ids".
struct Image<'a> {
    cells: &'a [u8],
    terrain: &'a [u8],
    walls: Vec<u8>,
    marks: &'a [u8],
    numbers: Vec<u8>,
}

impl<'a> Image<'a> {
    fn of(rules: &Rules, mut form: &'a [u8]) -> Self {
        let (side, size) = (rules.grid.side, rules.grid.cells.len());
        let mut take = |layers: usize| form.split_off(..layers * size).unwrap_or_default();
        let (cells, terrain) = (take(1), take(usize::from(!rules.terrain().is_empty())));
        let regions = take(usize::from(!rules.grid.regions().is_empty()));
        let marks = take(2 * usize::from(!rules.cast.marks().is_empty()));
        let beside = regions.chunks(side).flat_map(|row| row.iter().zip(&row[1..]));
        let edges = regions.iter().zip(regions.iter().skip(side)).chain(beside);
        let mut numbers = vec![0; usize::from(rules.has_numbers()) * NUMBER_LAYERS.len() * size];
        for &[kind, row, column, value] in form.as_chunks().0 {
            let [kind, row, column] = [kind, row, column].map(usize::from);
            numbers[kind * size + row * side + column] = value.saturating_add(1);
        }
        Self {
            cells,
            terrain,
            walls: edges.map(|(a, b)| u8::from(a != b)).collect(),
            marks,
            numbers,
        }
    }

    /// They have the first labels.
    fn entities(&self, rules: &Rules) -> Vec<u8> {
        let end = FIRST_PIECE + rules.entities().len() as u8;
        self.cells.iter().map(|&code| code * u8::from(code < end)).collect()
    }
}

fn text(layers: &[&[u8]]) -> String {
    layers.concat().iter().map(|code| char::from(code.wrapping_add(b'0'))).collect()
}

impl Looks {
    pub fn of(rules: &Rules, puzzle: &Board, solution: &Board) -> Self {
        let each = |board: &Board, write: &dyn Fn(Image) -> String| {
            Vec::from_iter(rules.images(board).iter().map(|form| write(Image::of(rules, form))))
        };
        let placements = each(solution, &|one| text(&[&one.entities(rules)]));
        Self {
            puzzle: each(puzzle, &|one| {
                text(&[one.cells, one.terrain, &one.walls, one.marks, &one.numbers])
            }),
            solution: each(solution, &|one| text(&[&one.entities(rules), &one.walls])),
            placement: placements.into_iter().min().unwrap_or_default(),
        }
    }
}

/// The text of `board` without its clues, numbers and marks.
pub fn without_clues(rules: &Rules, board: &Board) -> String {
    let mut bare = Board::BLANK;
    rules.entities().for_each(|entity| bare.put(entity, board.cells_of(entity)));
    rules.terrain().for_each(|kind| bare.lay(kind, board.cells_of(kind)));
    rules.write_board(&bare)
}

/// The text of a board with nothing on it. Any regions are the rows.
pub fn blank(rules: &Rules) -> String {
    let rows = rules.grid.cells.chunks(rules.grid.side);
    let rows = Vec::from_iter(rows.map(|row| row.iter().copied().map(Cells::of).collect()));
    match rules.file.layout.has_own_regions() {
        true => rules.with_regions(&rows).write_board(&Board::BLANK),
        false => rules.write_board(&Board::BLANK),
    }
}
