//! Symmetries, canonical forms and ids. An id never changes; `docs/formats.md` specifies it.

mod entries;

use pawdoku_base::results::PuzzleId;
use pawdoku_base::roles::{Roles, Turn};
use pawdoku_base::rule_file::{Cast, RuleFile};
use smallvec::SmallVec;

use crate::board::{
    Board, Cell, Cells, Grid, IndexSet, MAX_CELLS, MAX_PIECES, MAX_SIDE, Offset, Piece,
};
use crate::random::Random;
use entries::Entries;

/// In a form, a cell is 0 when open, 1 when marked empty, and otherwise this plus its piece's label.
pub(crate) const FIRST_PIECE: u8 = 2;
const MARKED: u8 = 1;
/// Any terrain follows the cells, in the same codes; then a puzzle's own regions, numbered from 0 as
/// they first appear.
const LONGEST_FORM: usize = 3 * MAX_CELLS;

/// Each cell's piece, then each cell's terrain.
type Contents = [u8; 2 * MAX_CELLS];

/// A turn and a numbering of the pieces that map the rules onto their canonical form.
#[derive(Clone, Debug)]
pub(crate) struct Symmetry {
    /// For each cell of the turned board, the number of the cell that lands there; then the same for
    /// any terrain. Both are places in the [`Contents`].
    sources: Vec<u16>,
    /// For each piece, the labels of its twins; pieces take them in order of first appearance.
    labels: Vec<IndexSet>,
    turn: Turn,
    entries: Option<Entries>,
}

fn turned(turn: Turn, grid: &Grid, cell: Cell) -> Cell {
    let (row, column) = turn.apply((cell.row() as i8, cell.column() as i8), grid.side as i8 - 1);
    Cell::at(row as usize, column as usize)
}

impl Symmetry {
    /// Those of the rules that also keep the extra units of `grid`.
    pub fn all(file: &RuleFile, grid: &Grid) -> Vec<Self> {
        let (roles, turned) = (&file.roles, |turn, cell| turned(turn, grid, cell));
        let extras = || grid.listed_extras.iter().map(|&unit| (unit.kind(), grid.cells_of(unit)));
        let keeps_extras = |turn: Turn| {
            extras().all(|(kind, cells)| {
                let image = (kind, cells.into_iter().map(|cell| turned(turn, cell)).collect());
                extras().any(|extra| extra == image)
            })
        };
        let symmetry = |(turn, labels): &(Turn, Vec<IndexSet>)| {
            let mut sources = vec![0; grid.cells.len()];
            for &cell in &grid.cells {
                sources[usize::from(grid.number[turned(*turn, cell)])] = grid.number[cell].into();
            }
            if !roles.cast.terrain().is_empty() {
                sources.extend(sources.clone().iter().map(|source| source + MAX_CELLS as u16));
            }
            Self { sources, labels: labels.clone(), turn: *turn, entries: Entries::of(file) }
        };
        roles.symmetries.iter().filter(|&&(turn, _)| keeps_extras(turn)).map(symmetry).collect()
    }

    /// The end of a board's form, for its marks and numbers; and the labels that it has then handed out.
    fn ending(&self, grid: &Grid, contents: &Contents, board: &Board) -> (Vec<u8>, Numbering<'_>) {
        let mut numbering = Numbering::new(self);
        for &source in &self.sources {
            numbering.code(contents[usize::from(source)]);
        }
        let Some(entries) = self.entries else { return (Vec::new(), numbering) };
        let mut image = Board::BLANK;
        entries.copy(grid, board, &mut image, &|cell| turned(self.turn, grid, cell), &|mark| mark);
        (entries.form(grid, &image, &mut numbering), numbering)
    }

    /// The form of a board under this symmetry, less so many `blank` codes at its start.
    #[inline]
    fn image(&self, grid: &Grid, contents: &Contents, blank: usize) -> impl Iterator<Item = u8> {
        let mut numbering = Numbering::new(self);
        let cells = self.sources[blank..]
            .iter()
            .map(move |&source| numbering.code(contents[usize::from(source)]));
        let (mut labels, mut unused) = ([None; MAX_SIDE], 0..);
        let sources =
            if grid.regions().is_empty() { &[] } else { &self.sources[..grid.cells.len()] };
        cells.chain(sources.iter().map(move |&source| {
            let region = grid.main_units(grid.cells[usize::from(source)])[0];
            *labels[region.index()].get_or_insert_with(|| unused.next().unwrap_or_default())
        }))
    }
}

/// Hands out labels to pieces as they first appear.
struct Numbering<'a> {
    symmetry: &'a Symmetry,
    /// By a cell's content; 0 for a piece that has not appeared.
    codes: [u8; 64],
    used: u64,
}

impl<'a> Numbering<'a> {
    fn new(symmetry: &'a Symmetry) -> Self {
        let mut codes = [0; 64];
        codes[usize::from(MARKED)] = MARKED;
        Self { symmetry, codes, used: 0 }
    }

    #[inline]
    fn code(&mut self, content: u8) -> u8 {
        let code = &mut self.codes[usize::from(content) % 64];
        if *code < content.min(1) {
            let free = self.symmetry.labels[usize::from(content - FIRST_PIECE)].0 & !self.used;
            self.used |= 1 << free.trailing_zeros();
            *code = FIRST_PIECE + free.trailing_zeros() as u8;
        }
        *code
    }
}

/// A board's least image under the symmetries of its rules.
pub struct Canonical<'a> {
    roles: &'a Roles,
    grid: &'a Grid,
    symmetry: &'a Symmetry,
    contents: Contents,
    form: [u8; LONGEST_FORM],
    /// For rules with marks or numbers: the board, and the end of its form.
    ending: Option<Box<(Board, Vec<u8>)>>,
}

/// Each cell's content, with pieces numbered as in this rule set.
fn contents(roles: &Roles, grid: &Grid, board: &Board) -> Contents {
    let mut contents = [0; 2 * MAX_CELLS];
    let layers = (0..roles.cast.marks().start).map(|piece| board.cells_of(piece));
    for (cells, content) in [board.marked].into_iter().chain(layers).zip(MARKED..) {
        let is_terrain =
            usize::from(content) >= roles.cast.terrain().start + usize::from(FIRST_PIECE);
        let layer = &mut contents[if is_terrain { MAX_CELLS } else { 0 }..];
        cells.into_iter().for_each(|cell| layer[usize::from(grid.number[cell])] = content);
    }
    contents
}

/// The board's form under each symmetry.
pub(crate) fn images(
    roles: &Roles,
    symmetries: &[Symmetry],
    grid: &Grid,
    board: &Board,
) -> Vec<Vec<u8>> {
    let contents = &contents(roles, grid, board);
    let image = |one: &Symmetry| {
        one.image(grid, contents, 0).chain(one.ending(grid, contents, board).0).collect()
    };
    symmetries.iter().map(image).collect()
}

/// There and back by two of the `symmetries`, which leaves the rules as they are.
pub(crate) fn random_image(
    symmetries: &[Symmetry],
    grid: &Grid,
    cast: Cast,
    board: &Board,
    random: &mut Random,
) -> (Board, Vec<Cells>) {
    let (there, back) = (&symmetries[random.below(symmetries.len())], &symmetries[0]);
    let mut targets = [0; MAX_CELLS];
    for (&from, &to) in there.sources.iter().zip(&back.sources).take(grid.cells.len()) {
        targets[usize::from(from)] = usize::from(to);
    }
    let target = |cell: Cell| grid.cells[targets[usize::from(grid.number[cell])]];
    let moved = |cells: Cells| -> Cells { cells.into_iter().map(target).collect() };
    let mut renamed = [0; MAX_PIECES];
    let (mut image, mut free) = (Board::BLANK, Vec::from_iter(0..there.labels.len()));
    for (piece, labels) in there.labels.iter().enumerate() {
        let twins = || (0..free.len()).filter(|&place| back.labels[free[place]] == *labels);
        let place = twins().nth(random.below(twins().count()));
        let twin = free.swap_remove(place.expect("both symmetries hand out the same labels"));
        renamed[piece] = twin;
        if piece < cast.marks().start {
            image.add(cast, twin, moved(board.cells_of(piece)));
        }
    }
    there
        .entries
        .inspect(|entries| entries.copy(grid, board, &mut image, &target, &|mark| renamed[mark]));
    (image, grid.regions().iter().copied().map(moved).collect())
}

impl<'a> Canonical<'a> {
    pub(crate) fn new(
        roles: &'a Roles,
        symmetries: &'a [Symmetry],
        grid: &'a Grid,
        board: &Board,
    ) -> Self {
        let (contents, form) = (contents(roles, grid, board), [u8::MAX; LONGEST_FORM]);
        let mut least =
            Self { roles, grid, symmetry: &symmetries[0], contents, form, ending: None };
        // The least image is among those that start with most blanks.
        let blanks = |symmetry: &Symmetry| {
            let sources = symmetry.sources.iter();
            sources.take_while(|&&source| contents[usize::from(source)] == 0).count()
        };
        let is_blank = board.filled().is_empty() && *board == Board::BLANK;
        let all = symmetries[0].sources.len();
        let blanks: SmallVec<[usize; 8]> =
            symmetries.iter().map(|one| if is_blank { all } else { blanks(one) }).collect();
        let blank = blanks.iter().copied().max().unwrap_or(0);
        let (open, form) = least.form.split_at_mut(blank);
        open.fill(0);
        for (symmetry, _) in symmetries.iter().zip(blanks).filter(|&(_, own)| own == blank) {
            let mut image = symmetry.image(grid, &contents, blank);
            let differs = image.by_ref().enumerate().find(|&(i, code)| code != form[i]);
            if let Some((i, code)) = differs.filter(|&(i, code)| code < form[i]) {
                form[i] = code;
                image.enumerate().for_each(|(later, code)| form[i + 1 + later] = code);
                least.symmetry = symmetry;
            }
        }
        if least.symmetry.entries.is_some() {
            least.break_ties(symmetries, board);
        }
        least
    }

    /// Of the symmetries that give the least form, takes the one that gives it the least ending.
    #[inline(never)]
    fn break_ties(&mut self, symmetries: &'a [Symmetry], board: &Board) {
        let (grid, contents) = (self.grid, &self.contents);
        let is_tied =
            |one: &&Symmetry| one.image(grid, contents, 0).zip(self.form).all(|(a, b)| a == b);
        let endings =
            symmetries.iter().filter(is_tied).map(|one| (one, one.ending(grid, contents, board).0));
        if let Some((symmetry, ending)) = endings.min_by(|a, b| a.1.cmp(&b.1)) {
            (self.symmetry, self.ending) = (symmetry, Some(Box::new((board.clone(), ending))));
        }
    }

    /// Adds the marks and numbers of `board` to its `image`.
    fn copy_entries(&self, board: &Board, image: &mut Board) {
        let Some(entries) = self.symmetry.entries else { return };
        let (grid, originals) = (self.grid, self.original_pieces());
        let label =
            |mark| self.roles.cast.marks().find(|&label| originals[label] == mark).unwrap_or(mark);
        entries.copy(grid, board, image, &|cell| turned(self.symmetry.turn, grid, cell), &label);
    }

    pub fn id(&self) -> PuzzleId {
        let regions = if self.grid.regions().is_empty() { 0 } else { self.grid.cells.len() };
        let form = &self.form[..self.symmetry.sources.len() + regions];
        match self.ending.as_deref() {
            Some((_, ending)) => self.roles.id(&[form, ending].concat()),
            None => self.roles.id(form),
        }
    }

    /// The regions of the canonical form, if the puzzle has its own.
    pub(crate) fn regions(&self) -> Vec<Cells> {
        let mut regions = vec![Cells::NONE; self.grid.regions().len()];
        let labels =
            if regions.is_empty() { &[] } else { &self.form[self.symmetry.sources.len()..] };
        for (&cell, &label) in self.grid.cells.iter().zip(labels) {
            regions[usize::from(label)] |= Cells::of(cell);
        }
        regions
    }

    /// The canonical form as a board, with each piece numbered by its label.
    pub fn board(&self) -> Board {
        let mut board = Board::BLANK;
        for (&cell, &code) in self.grid.cells.iter().zip(&self.form) {
            match code {
                0 => {}
                MARKED => board.marked |= Cells::of(cell),
                _ => board.put(usize::from(code - FIRST_PIECE), Cells::of(cell)),
            }
        }
        let terrain = &self.form[self.grid.cells.len()..self.symmetry.sources.len()];
        for (&cell, &code) in self.grid.cells.iter().zip(terrain).filter(|&(_, &code)| code > 0) {
            let kind = usize::from(code - FIRST_PIECE);
            board.lay(kind, board.cells_of(kind) | Cells::of(cell));
        }
        self.ending.as_deref().inspect(|(original, _)| self.copy_entries(original, &mut board));
        board
    }

    /// Another board, such as the solution, turned and relabelled in the same way.
    pub(crate) fn image_of(&self, other: &Board) -> Board {
        let mut image = Board::BLANK;
        for (piece, &original) in
            self.original_pieces()[..self.roles.cast.marks().start].iter().enumerate()
        {
            let cells = self.grid.cells.iter().copied();
            let cells =
                cells.filter(|&cell| other.cells_of(original).contains(self.original_cell(cell)));
            image.add(self.roles.cast, piece, cells.collect());
        }
        self.copy_entries(other, &mut image);
        image
    }

    /// Where a cell of [`Self::board`] lies on the original board.
    pub(crate) fn original_cell(&self, cell: Cell) -> Cell {
        let grid = self.grid;
        grid.cells[usize::from(self.symmetry.sources[usize::from(grid.number[cell])])]
    }

    pub(crate) fn original_offset(&self, (rows, columns): Offset) -> Offset {
        let [origin, down, right] =
            [(0, 0), (1, 0), (0, 1)].map(|(row, column)| self.original_cell(Cell::at(row, column)));
        let along = |line: fn(Cell) -> usize| {
            let [origin, down, right] = [origin, down, right].map(|cell| line(cell) as i8);
            rows * (down - origin) + columns * (right - origin)
        };
        (along(Cell::row), along(Cell::column))
    }

    /// For each piece of [`Self::board`], the piece that it is on the original board.
    pub(crate) fn original_pieces(&self) -> [Piece; MAX_PIECES] {
        let board = self.ending.as_deref().map_or(&Board::BLANK, |(board, _)| board);
        let (_, mut numbering) = self.symmetry.ending(self.grid, &self.contents, board);
        let mut originals = [0; MAX_PIECES];
        for piece in 0..self.roles.pieces_by_label.len() {
            let label = numbering.code(FIRST_PIECE + piece as u8) - FIRST_PIECE;
            originals[usize::from(label)] = piece;
        }
        originals
    }
}
