//! The layer of puzzle text that holds the numbers and the marks: `r1=2/r3c3=0/r2c2-r2c3=E`.

use pawdoku_base::indices::{BOARD, CELL, COLUMN, REGION, ROW};
use pawdoku_base::rule_file::read_cell;

use super::TextError;
use crate::board::{Board, Cell, Cells, Piece, number_layer, numbered_place};
use crate::rules::Rules;
use crate::sorting::sort_by_key;

const FORM: &str =
    "an entry is PLACE=VALUE, where a place is like r1, c2, region3, board, r1c3 or r2c2-r2c3";

/// What is wrong with one entry.
type Result<T> = std::result::Result<T, String>;

fn is_between_entries(character: char) -> bool {
    character.is_whitespace() || "/,;|\"'".contains(character)
}

/// Editors turn a hyphen into a dash, and people put spaces around signs.
fn tidied(text: &str) -> String {
    let parts = |text: &str, sign| {
        Vec::from_iter(text.split(sign).map(|part| part.trim_matches(' '))).join(sign)
    };
    parts(&parts(&text.replace(['–', '—', '−'], "-"), "="), "-")
}

/// Whether `word` starts as an entry does, so that it must not be passed over.
fn is_like_an_entry(word: &str) -> bool {
    let place = word.split_once('=').map_or(String::new(), |(place, _)| place.to_lowercase());
    let is_numbered = |start| {
        place.strip_prefix(start).is_some_and(|rest: &str| rest.starts_with(char::is_numeric))
    };
    place == "board"
        || ["r", "c", "row", "col", "column", "region", "box"].into_iter().any(is_numbered)
}

/// The entries in a line, or in a part of one, whatever else it has.
pub(super) fn entries_in(text: &str) -> Vec<String> {
    let text = tidied(text);
    let words = text.split(|character| is_between_entries(character) || character == ':');
    words.filter(|word| is_like_an_entry(word)).map(str::to_owned).collect()
}

/// `text` with those of `entries` that it lacks. Without them it would be another puzzle.
pub(super) fn with_entries(mut text: String, entries: &[String]) -> String {
    let own = entries_in(&text);
    for entry in
        entries.iter().filter(|entry| !own.iter().any(|own| own.eq_ignore_ascii_case(entry)))
    {
        text.push(if text.contains('=') || text.ends_with(':') { '/' } else { ':' });
        text += entry;
    }
    text
}

pub(super) fn starts_with_an_entry(line: &str) -> bool {
    let line =
        line.trim_start_matches(|character| is_between_entries(character) || character == ':');
    line.contains('=')
        && tidied(line)
            .split(is_between_entries)
            .next()
            .is_some_and(|word| !word.contains(':') && is_like_an_entry(word))
}

impl Rules {
    /// Adds the entries of `text` to `board`, which may have numbers from a grid of digits.
    pub(super) fn read_entries(
        &self,
        text: &str,
        board: &mut Board,
    ) -> std::result::Result<(), TextError> {
        for entry in tidied(text).split(is_between_entries).filter(|entry| !entry.is_empty()) {
            let read = match entry.split_once('=') {
                Some((place, value)) => match place.split_once('-') {
                    Some((one, other)) => self.read_mark([one, other], value, board),
                    None => self.read_number(place, value, board),
                },
                None => Err(FORM.into()),
            };
            let shown: String = entry.chars().take(40).collect();
            read.map_err(|cause| TextError::Layers(format!("entry {shown:?}: {cause}")))?;
        }
        Ok(())
    }

    fn cell_named(&self, name: &str) -> Result<Cell> {
        let (row, column) = read_cell(name).ok_or_else(|| self.off_the_board(name))?;
        self.grid.step(Cell::at(0, 0), (row, column)).ok_or_else(|| self.off_the_board(name))
    }

    fn off_the_board(&self, place: &str) -> String {
        match is_like_an_entry(&format!("{place}=")) && place.ends_with(char::is_numeric) {
            true => format!("a {0}×{0} board has no {place:.20}; {FORM}", self.grid.side),
            false => FORM.into(),
        }
    }

    fn read_mark(&self, ends: [&str; 2], value: &str, board: &mut Board) -> Result<()> {
        let (one, other) = (self.cell_named(ends[0])?, self.cell_named(ends[1])?);
        if !Cells::of(one).neighbours().contains(other) {
            return Err(format!(
                "a mark lies between two cells that share an edge, and {one} and {other} do not"
            ));
        }
        let symbol = |mark: Piece| char::from(self.file.pieces[mark].symbol).to_string();
        let Some(mark) = self.cast.marks().find(|&mark| symbol(mark).eq_ignore_ascii_case(value))
        else {
            let known = self
                .cast
                .marks()
                .map(|mark| format!("{} for {}", symbol(mark), self.file.pieces[mark].name));
            return Err(match Vec::from_iter(known).join(", ") {
                known if known.is_empty() => "these rules have no marks".into(),
                known => format!("unknown mark; expected {known}"),
            });
        };
        let (layer, cell) =
            (self.cast.layers_of(mark)[usize::from(one.row() != other.row())], one.min(other));
        if !self.vacant_for(layer, board).contains(cell) {
            return Err("that edge already has a mark, and has one at most".into());
        }
        board.add(self.cast, layer, Cells::of(cell));
        Ok(())
    }

    fn read_number(&self, place: &str, value: &str, board: &mut Board) -> Result<()> {
        let (place, grid) = (&place.to_lowercase(), &self.grid);
        let index = |start: &str| place.strip_prefix(start)?.parse::<usize>().ok();
        let on_board = |number: usize| {
            number
                .checked_sub(1)
                .filter(|&index| index < grid.side)
                .ok_or_else(|| self.off_the_board(place))
        };
        let (subject, cell) = if let Some(number) = index("region").or(index("box")) {
            let first = self.firsts_of_areas().into_iter().nth(on_board(number)?);
            (REGION, first.ok_or("the board has no such box or region")?)
        } else {
            match (index("r"), index("c")) {
                (Some(row), _) => (ROW, Cell::at(on_board(row)?, 0)),
                (_, Some(column)) => (COLUMN, Cell::at(0, on_board(column)?)),
                _ if place == "board" => (BOARD, Cell::at(0, 0)),
                _ => (CELL, self.cell_named(place)?),
            }
        };
        self.add_number(number_layer(subject), cell, value, board)
    }

    pub(super) fn add_number(
        &self,
        layer: Piece,
        cell: Cell,
        value: &str,
        board: &mut Board,
    ) -> Result<()> {
        let place = self.place_name(layer, cell);
        let Some(most) = self.largest_number(board, layer, cell) else {
            let numbered = self
                .file
                .numbered(|_| true)
                .iter()
                .map(|subject| self.file.name_of(subject).name.as_str());
            return Err(match Vec::from_iter(numbered).join(" or a ") {
                numbered if numbered.is_empty() => "these rules have no numbers".into(),
                numbered => format!(
                    "in these rules a number stands only on a {numbered}, and {place} is none"
                ),
            });
        };
        if value.is_empty() || !value.bytes().all(|digit| digit.is_ascii_digit()) {
            return Err(format!("expected a number from 0 to {most}"));
        }
        let number = value.parse().ok().filter(|&number| number <= most);
        let number = number.ok_or(format!("the number of {place} can be at most {most}"))?;
        if board.cells_of(layer).contains(cell) {
            return Err(format!("{place} already has a number, and a place has one at most"));
        }
        board.show_number(layer, cell, number);
        Ok(())
    }

    /// Regions count by their first cells.
    fn firsts_of_areas(&self) -> Cells {
        self.grid.areas().iter().filter_map(|area| area.first()).collect()
    }

    /// The place of an entry, for a layer of numbers or of a mark.
    pub(crate) fn place_name(&self, layer: Piece, cell: Cell) -> String {
        if let Some(other) = self.across(layer, cell) {
            return format!("{cell}-{other}");
        }
        match numbered_place(layer) {
            ROW => format!("r{}", cell.row() + 1),
            COLUMN => format!("c{}", cell.column() + 1),
            REGION => format!(
                "region{}",
                self.firsts_of_areas().into_iter().filter(|&first| first <= cell).count()
            ),
            BOARD => "board".into(),
            _ => cell.to_string(),
        }
    }

    /// The layer and the cell of each number and mark, in the order of the text.
    pub(crate) fn entries(&self, board: &Board) -> Vec<(Piece, Cell)> {
        let numbers = [ROW, COLUMN, REGION, BOARD, CELL].map(number_layer);
        let in_layer = |layer| board.cells_of(layer).into_iter().map(move |cell| (layer, cell));
        let mut marks = Vec::from_iter(self.cast.edges().flat_map(in_layer));
        sort_by_key(&mut marks, |&(layer, cell)| (cell, self.across(layer, cell)));
        numbers.into_iter().filter(|_| self.has_numbers()).flat_map(in_layer).chain(marks).collect()
    }

    pub(super) fn write_entries(&self, board: &Board) -> String {
        let mut text = String::new();
        for (layer, cell) in self.entries(board) {
            text.extend((!text.is_empty()).then_some('/'));
            text += &self.place_name(layer, cell);
            text.push('=');
            match self.cast.edges().contains(&layer) {
                true => text.push(self.file.pieces[self.cast.piece_in(layer)].symbol.into()),
                false => text += &board.number(layer, cell).to_string(),
            }
        }
        text
    }

    /// Gives `board` all the entries of `puzzle`. It may have repeated some, but have no others.
    pub(super) fn share_entries(
        &self,
        puzzle: &Board,
        board: &mut Board,
    ) -> std::result::Result<(), TextError> {
        let differs = |&(layer, cell): &(Piece, Cell)| {
            let is_number = !self.cast.edges().contains(&layer);
            !puzzle.cells_of(layer).contains(cell)
                || is_number && puzzle.number(layer, cell) != board.number(layer, cell)
        };
        if let Some((layer, cell)) = self.entries(board).into_iter().find(differs) {
            let place = self.place_name(layer, cell);
            return Err(TextError::Layers(format!(
                "the board has an entry for {place} that the puzzle has not"
            )));
        }
        self.cast.edges().for_each(|layer| board.lay(layer, puzzle.cells_of(layer)));
        if self.has_numbers() {
            board.take_numbers_of(puzzle);
        }
        Ok(())
    }

    /// The symbol of the cells that a digit in a grid stands for: that of the one kind of clue that has
    /// numbers, or a blank if cells do. None where it could mean more than one thing.
    pub(super) fn under_digits(&self) -> Option<u8> {
        let subjects = self.file.numbered(|_| true).iter().filter(|&subject| subject <= CELL);
        let subject = subjects.collect::<crate::board::IndexSet>().only()?;
        let is_taken =
            self.cast.standing().any(|piece| self.file.pieces[piece].symbol.is_ascii_digit());
        (!is_taken).then(|| self.file.name_of(subject).symbol)
    }
}
