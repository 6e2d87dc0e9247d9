//! Text in layers: the cells, then any regions, terrain and entries. Without boxes, it gives the side.

use std::borrow::Cow;

use pawdoku_base::indices::CELL;
use pawdoku_base::rule_file::MIN_SIDE;

use super::entries::starts_with_an_entry;
use super::lines::without_placed;
use super::parts::Role;
use super::regions::Maps;
use super::{MAX_TEXT_BYTES, TextError, is_layout, puzzlink};
use crate::board::{Board, MAX_SIDE, number_layer};
use crate::rules::{Laid, RuleSet, Rules};

type Result<T> = std::result::Result<T, TextError>;

/// The puzzle that a board belongs to, whose other layers it need not repeat.
type Beside<'a> = Option<(&'a Rules, &'a Board)>;

pub(super) fn fault<T>(cause: impl Into<String>) -> Result<T> {
    Err(TextError::Layers(cause.into()))
}

pub(super) fn is_separator(character: char) -> bool {
    is_layout(character) || ",;/\"'[](){}".contains(character)
}

pub(super) fn is_border(line: &str) -> bool {
    let has_stroke =
        line.contains(['=', '+']) || line.contains(|drawn| is_layout(drawn) && !drawn.is_ascii());
    line.chars().all(is_separator)
        || (has_stroke && line.chars().all(|drawn| is_separator(drawn) || "-=".contains(drawn)))
}

/// What a row, or a whole layer on one line, has for each cell: its words if those can be, or else
/// its characters.
pub(super) fn items(line: &str) -> Vec<&str> {
    // A spreadsheet leaves a blank's field empty.
    for separator in [',', ';', '\t'] {
        let fields: Vec<_> = line.split(separator).map(str::trim).collect();
        let blanks = fields.iter().filter(|field| field.is_empty()).count();
        let is_cut_short = blanks == 1 && fields.last() == Some(&"");
        if fields.len() >= MIN_SIDE
            && blanks > 0
            && !is_cut_short
            && fields.iter().all(|field| field.len() <= 1)
        {
            return fields
                .into_iter()
                .map(|field| if field.is_empty() { "." } else { field })
                .collect();
        }
    }
    let words = words(line);
    let are_rows = words.iter().all(|word| characters(word).count() == words.len());
    if words.len() >= MIN_SIDE && !are_rows {
        words
    } else {
        words.into_iter().flat_map(characters).collect()
    }
}

pub(super) fn words(line: &str) -> Vec<&str> {
    line.split(is_separator).filter(|word| !word.is_empty()).collect()
}

/// An emoji's variation selector is no character of its own.
fn characters(word: &str) -> impl Iterator<Item = &str> {
    word.matches(|character| character != '\u{fe0f}')
}

/// One item for each cell of a square board.
pub(super) fn layer<'a>(text: &'a str, name: &str) -> Result<Vec<&'a str>> {
    let lines = text
        .lines()
        .zip(1..)
        .filter(|(line, _)| line.contains([',', ';', '\t']) && line.len() > 2 || !is_border(line));
    let height = lines.clone().count();
    // A word for each row of the grid is a word for each cell, however long the words are.
    let row = |line| Some(words(line)).filter(|words| height >= MIN_SIDE && words.len() == height);
    let rows = lines.map(|(line, number)| (row(line).unwrap_or_else(|| items(line)), number));
    let rows: Vec<(Vec<_>, usize)> = rows.collect();
    if height > 3 * MIN_SIDE && height.max(rows[0].0.len()) > MAX_SIDE {
        let width = rows[0].0.len();
        return fault(format!(
            "the grid has {height} rows of {width} cells, but a side may be at most {MAX_SIDE}"
        ));
    }
    // A short row and a long one would add up, and shift every cell between them.
    if rows.len() >= MIN_SIDE
        && let Some((row, number)) = rows.iter().find(|(row, _)| row.len() != rows.len())
    {
        let (found, side) = (row.len(), rows.len());
        return fault(format!(
            "line {number} of the {name} has {found} cells, but there are {side} rows"
        ));
    }
    let all: Vec<_> = rows.into_iter().flat_map(|(row, _)| row).collect();
    let (found, side) = (all.len(), all.len().isqrt());
    if side * side != found || !(MIN_SIDE..=MAX_SIDE).contains(&side) {
        return fault(format!(
            "found {found} cells in the {name}, which is no square board of side {MIN_SIDE} to {MAX_SIDE}"
        ));
    }
    Ok(all)
}

/// Editors turn three dots into one character, and some tools print a raised one.
pub(super) fn with_plain_dots(text: &str) -> String {
    text.replace('…', "...").replace(['·', '•'], ".")
}

/// Layers follow each other, or stand side by side with a row of each on every line.
fn split(text: &str) -> Vec<String> {
    if text.lines().filter(|line| line.contains(':')).count() < MIN_SIDE {
        return text.split(':').map(str::to_owned).collect();
    }
    let count = text.lines().map(|line| line.split(':').count()).max().unwrap_or(1);
    let rows = |place| text.lines().map(move |line| line.split(':').nth(place).unwrap_or(""));
    (0..count.min(4)).map(|place| rows(place).collect::<Vec<_>>().join("\n")).collect()
}

impl Rules {
    /// Other tools draw a clue without a number as x or *, which we would take for an empty cell, or
    /// write 0 and 1 for the kinds of cell.
    fn check_digit_grid(&self, text: &str, board: &Board) -> Result<()> {
        let Some(clue) = self.under_digits().map(char::from).filter(char::is_ascii_alphabetic)
        else {
            return Ok(());
        };
        let spellings = ".xX*-_"
            .chars()
            .filter(|&blank| text.lines().any(|line| line.contains(blank) && !is_border(line)));
        let has_pieces = text.contains(|one: char| one.is_alphabetic() && !"xX".contains(one));
        let may_lack_numbers =
            self.file.numbered(|rule| rule.hide).iter().any(|subject| subject < CELL);
        let is_unclear =
            may_lack_numbers && spellings.count() > 1 || board.filled() == self.grid.all;
        match text.contains(char::is_numeric) && !has_pieces && is_unclear {
            true => fault(format!(
                "among numbers, write . for an open cell and {clue} for a clue without a number"
            )),
            false => Ok(()),
        }
    }
}

impl RuleSet {
    /// A puzzle, or its cells alone; and whether it has its regions and terrain.
    pub(crate) fn read_sketch(&self, text: &str) -> Result<(Laid<'_>, Board, bool)> {
        if let Some(sketch) = self.read_tidy_sketch(text) {
            return Ok(sketch);
        }
        crate::not_in_a_lean_build();
        let is_bare = self.is_layered() && text.len() <= MAX_TEXT_BYTES && !text.contains(':');
        match self.read(text) {
            Ok((rules, board)) => Ok((rules, board, true)),
            Err(_) if is_bare && text.contains('.') => {
                self.read_cells_alone(text).map(|(rules, board)| (rules, board, false))
            }
            Err(error) => Err(error),
        }
    }

    /// A sketch as it is written back, which a lean build reads too.
    pub fn tidy_sketch(&self, text: &str) -> Result<String> {
        let (rules, board, has_layers) = self.read_sketch(text)?;
        let mut tidy = rules.write_board(&board);
        tidy.truncate(if has_layers { tidy.len() } else { rules.grid.cells.len() });
        Ok(tidy)
    }

    pub(super) fn read_tidy_sketch(&self, text: &str) -> Option<(Laid<'_>, Board, bool)> {
        let rules =
            (self.file.layout.box_shape().is_some() && !self.has_entries).then(|| self.usual())?;
        let (cells, terrain) =
            text.split_once(':').map_or((text, None), |(cells, rest)| (cells, Some(rest)));
        let mut board = rules.read_plain(cells.as_bytes())?;
        if let Some(terrain) = terrain {
            self.has_terrain().then(|| self.read_terrain(terrain, &rules, &mut board).ok())??;
        }
        Some((rules, board, terrain.is_some() == self.has_terrain()))
    }

    pub(super) fn read_layered(&self, text: &str, puzzle: Beside) -> Result<(Laid<'_>, Board)> {
        if text.len() > MAX_TEXT_BYTES {
            return Err(TextError::TooLong);
        }
        self.read_layers(text, puzzle).or_else(|error| {
            match &self.find_layered(text.lines()).puzzles[..] {
                [only] if !only.has_rival && only.problem.is_none() => {
                    self.read_layers(&only.text, puzzle)
                }
                _ => Err(error),
            }
        })
    }

    /// Reads text that is all layers and layout.
    pub(super) fn read_layers(&self, text: &str, puzzle: Beside) -> Result<(Laid<'_>, Board)> {
        self.read_own_line(text)
            .map_or_else(|| self.read_layers_with(Maps::Finished, text, puzzle), Ok)
    }

    /// Any board that can be drawn. Its rules are good for nothing else.
    pub(crate) fn read_unfinished(&self, text: &str) -> Result<(Laid<'_>, Board)> {
        self.read(text).or_else(|error| match self.has_regions() && text.len() <= MAX_TEXT_BYTES {
            true => self.read_layers_with(Maps::Unfinished, text, None),
            false => Err(error),
        })
    }

    fn read_layers_with(
        &self,
        maps: Maps,
        text: &str,
        puzzle: Beside,
    ) -> Result<(Laid<'_>, Board)> {
        if !self.has_entries {
            return self.read_grids(maps, text, puzzle);
        }
        let (grids, entries) = self.split_off_entries(text);
        let (rules, mut board) = self.read_grids(maps, grids, puzzle)?;
        rules.read_entries(entries, &mut board)?;
        if let Some((_, puzzle)) = puzzle.filter(|(own, _)| own.grid.side == rules.grid.side) {
            rules.share_entries(puzzle, &mut board)?;
        }
        Ok((rules, board))
    }

    /// They follow the last colon, or start a line.
    fn split_off_entries<'a>(&self, text: &'a str) -> (&'a str, &'a str) {
        let starts = text.match_indices(['\n', ':']).map(|(place, _)| place + 1);
        let is_entries = |line: &str| {
            starts_with_an_entry(line) && !line.trim_start_matches([' ', ':']).contains(':')
        };
        let first =
            starts.into_iter().find(|&start| text[start..].lines().next().is_some_and(is_entries));
        let is_last_layer = |(_, last): &(&str, &str)| {
            last.trim().is_empty() || split(text).len() == self.layers().len() + 1
        };
        match first.map(|start| text.split_at(start)) {
            Some((grids, entries)) => {
                let grids = grids.trim_end();
                (
                    grids.strip_suffix(':').unwrap_or(grids),
                    entries.trim_start().trim_start_matches(':'),
                )
            }
            None => text.rsplit_once(':').filter(is_last_layer).unwrap_or((text, "")),
        }
    }

    fn read_grids(&self, maps: Maps, text: &str, puzzle: Beside) -> Result<(Laid<'_>, Board)> {
        if !self.has_terrain()
            && let Some(labels) = puzzlink::read(text, &self.file)?
        {
            return Ok((self.with_map(&labels, maps)?, Board::BLANK));
        }
        let (mut layers, names) = (split(text), self.layers());
        let (found, form) = (layers.len(), names.join(":"));
        if found > names.len() {
            return fault(match names.len() {
                _ if self.has_entries => {
                    format!("the text has too many layers; these rules take {form}:entries")
                }
                1 => "the text has a layer after \":\", but these rules have no regions or terrain"
                    .into(),
                count => format!("the text has more than {count} layers; these rules take {form}"),
            });
        }
        let terrain = layers.pop_if(|_| self.has_terrain() && found == names.len());
        if self.has_terrain() && terrain.is_none() && puzzle.is_none() {
            let (missing, legend) = (names[1..].join(" or the "), self.terrain_legend());
            return fault(format!(
                "the {missing} layer is missing; these rules take {form}, where the terrain has {legend}"
            ));
        }
        let (rules, mut board) = match &layers[..] {
            [cells, map] if self.has_regions() => self.read_cells_and_map(maps, cells, map)?,
            _ if self.has_regions() => {
                self.read_one_layer(&layers[0], puzzle.map(|both| both.0))?
            }
            _ => self.read_cells_alone(&layers[0])?,
        };
        if puzzle.is_none() && rules.has_numbers() {
            rules.check_digit_grid(&layers[0], &board)?;
        }
        match (terrain, puzzle) {
            (Some(text), _) => self.read_terrain(&text, &rules, &mut board)?,
            (_, Some((_, puzzle))) => {
                rules.terrain().for_each(|kind| board.lay(kind, puzzle.cells_of(kind)));
            }
            _ => {}
        }
        Ok((rules, board))
    }

    /// Cells and regions just as we write them, which spares looking for every other form.
    pub(super) fn read_own_line(&self, text: &str) -> Option<(Laid<'_>, Board)> {
        if !self.has_regions() || self.has_terrain() || self.has_entries {
            return None;
        }
        let (cells, map) = text.split_once(':')?;
        let side = map.len().isqrt();
        let is_square = side * side == map.len() && (MIN_SIDE..=MAX_SIDE).contains(&side);
        if !is_square || !map.bytes().all(|label| label.is_ascii_uppercase()) {
            return None;
        }
        let rules = self.with_map(map.as_bytes(), Maps::Finished).ok()?;
        let board = rules.read_plain(cells.as_bytes())?;
        Some((rules, board))
    }

    fn read_cells_and_map(&self, maps: Maps, cells: &str, map: &str) -> Result<(Laid<'_>, Board)> {
        let (rules, board) =
            (self.with_map(&layer(map, "regions")?, maps)?, self.read_cells_alone(cells)?);
        let (side, other) = (board.0.grid.side, rules.grid.side);
        if side != other {
            return fault(format!("the cells are {side}×{side}, but the regions {other}×{other}"));
        }
        Ok((rules, board.1))
    }

    /// A map alone is a puzzle with open cells.
    fn read_one_layer(&self, text: &str, puzzle: Option<&Rules>) -> Result<(Laid<'_>, Board)> {
        let map = layer(text, "regions").and_then(|labels| self.with_map(&labels, Maps::Finished));
        let is_own =
            |laid: &Laid| puzzle.is_none_or(|puzzle| laid.grid.regions() == puzzle.grid.regions());
        let is_cells = || puzzle.is_none() && self.part(text).role == Role::Cells;
        if map.as_ref().is_ok_and(is_own) && !(self.shows_pieces() && is_cells()) {
            return Ok((map?, Board::BLANK));
        }
        match (self.read_cells_alone(text), puzzle) {
            (Ok((rules, board)), Some(puzzle)) if rules.grid.side == puzzle.grid.side => {
                Ok((Cow::Owned(Box::new(puzzle.clone())), board))
            }
            (Ok(cells), Some(_)) => Ok(cells),
            (Ok(_), None) if is_cells() => {
                fault("these are cells with no regions; add \":\" and the map of regions")
            }
            (Err(error), Some(_)) if text.contains('.') => Err(error),
            _ => Ok((map?, Board::BLANK)),
        }
    }

    pub(super) fn read_cells_alone(&self, text: &str) -> Result<(Laid<'_>, Board)> {
        let text = with_plain_dots(&without_placed(text));
        let mut cells = layer(&text, "board")?;
        let rules = self.of_side(cells.len().isqrt())?;
        rules.check_zeros(&text)?;
        let (under_digits, mut digits) =
            (rules.under_digits().map(|symbol| char::from(symbol).to_string()), Vec::new());
        for (item, &cell) in cells.iter_mut().zip(&rules.grid.cells) {
            if let Some(symbol) =
                under_digits.as_deref().filter(|_| item.bytes().all(|digit| digit.is_ascii_digit()))
            {
                digits.push((cell, std::mem::replace(item, symbol)));
            }
        }
        let mut board = rules.read_plain(cells.concat().as_bytes()).ok_or_else(|| {
            let symbols = rules.grid.cells.iter().zip(&cells);
            let mut unknown =
                symbols.filter(|(_, text)| text.len() > 1 || rules.symbols.count_in(text) == 0);
            let (&cell, found) = unknown.next().expect("one symbol for each cell is a board");
            TextError::Layers(format!(
                "cell {cell}: unknown symbol {found:?}; expected one of {}",
                rules.known_symbols()
            ))
        })?;
        for (cell, number) in digits {
            let added = rules.add_number(number_layer(CELL), cell, number, &mut board);
            added.or_else(|cause| fault(format!("cell {cell} has {number:.20}, but {cause}")))?;
        }
        Ok((rules, board))
    }

    pub(super) fn of_side(&self, side: usize) -> Result<Laid<'_>> {
        self.file
            .layout
            .lacks_room(side, self.file.cast.entities().len())
            .map_or_else(|| Ok(self.at(side)), fault)
    }
}
