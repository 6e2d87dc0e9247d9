//! What one line of a file is: a puzzle, a part of a grid, or something else.

use std::borrow::Cow;
use std::ops::Range;

use super::layers::{with_plain_dots, words};
use super::{Found, Holds, is_layout, is_rounded_number};
use crate::rules::Rules;

/// Blanks that also draw borders.
const STROKES: &str = "-*_";
const FIELD_SEPARATORS: &str = ",;|\"'";
/// Besides [`is_layout`], what stands between the cells of a row or around them.
const ROW_LAYOUT: &str = ",;:![](){}\"'¦<>";

pub(super) enum Line {
    Puzzle(Found),
    Drawn(Drawn),
    Comment,
    Text,
}

pub(super) enum Drawn {
    Blank,
    Border,
    Row(Row),
}

pub(super) struct Row {
    pub cells: String,
    /// Whether it has one known symbol for each column.
    pub is_whole: bool,
    /// Whether it may as well be a border: `---|---|---`.
    pub is_doubtful: bool,
    /// What stands between its cells.
    pub shape: String,
}

impl Line {
    pub fn of(rules: &Rules, text: &str) -> Self {
        let text = text.trim_matches([' ', '\r', '\u{feff}']);
        let retyped = (!text.is_ascii()).then(|| with_plain_dots(text));
        let text = &*without_placed(retyped.as_deref().unwrap_or(text));
        let content = text.trim();
        if content.is_empty() {
            return Self::Drawn(Drawn::Blank);
        }
        if is_pencilled(rules, content) {
            let cells = words(content).join(" ");
            let row = Row { cells, is_whole: true, is_doubtful: false, shape: String::new() };
            return Self::Drawn(Drawn::Row(row));
        }
        let puzzle = (content.len() >= rules.grid.cells.len()).then(|| {
            // Forums write ** around bold text.
            whole_puzzle(rules, text).or_else(|| whole_puzzle(rules, &text.replace("**", " ")))
        });
        let is_numbered =
            content.strip_prefix('#').is_some_and(|rest| rest.starts_with(char::is_numeric));
        let is_comment = content.starts_with('#') || content.starts_with("//");
        match puzzle.flatten() {
            Some(found) if !is_comment || (is_numbered && found.before.trim() != "#") => {
                return Self::Puzzle(found);
            }
            Some(_) => return Self::Text,
            None if is_comment => {
                let framed = content.ends_with('#').then(|| whole_row(rules, text)).flatten();
                return framed.map_or(Self::Comment, |row| Self::Drawn(Drawn::Row(row)));
            }
            None => {}
        }
        if let Some(row) = whole_row(rules, text) {
            return Self::Drawn(Drawn::Row(row));
        }
        if is_border(content) {
            return Self::Drawn(Drawn::Border);
        }
        match (damaged_puzzle(rules, text), damaged_row(rules, text)) {
            (Some(found), _) => Self::Puzzle(found),
            (_, Some(row)) => Self::Drawn(Drawn::Row(row)),
            _ => Self::Text,
        }
    }
}

/// HoDoKu writes + before a digit that a player has placed, and that is no given. Between equal groups of
/// cells, a + is a border.
pub(super) fn without_placed(text: &str) -> Cow<'_, str> {
    if !text.contains('+') {
        return text.into();
    }
    let all = tokens(text, |one| one.is_ascii_alphanumeric() || ".+".contains(one));
    let longest = all.iter().map(Range::len).max().unwrap_or(0);
    let mut kept = String::from(text);
    // Beside a board, a short field such as +1.5 or 5E+80 is something else.
    for token in all.into_iter().rev().filter(|token| longest < 16 || token.len() >= 16) {
        let groups = Vec::from_iter(text[token.clone()].split('+'));
        let lengths =
            Vec::from_iter(groups.iter().map(|group| group.len()).filter(|&length| length > 0));
        let is_drawn = (lengths.len() > 1 || groups.len() > 2 && groups.last() == Some(&""))
            && lengths.iter().all(|&length| length == lengths[0] && length > 1);
        if !is_drawn && !is_rounded_number(&text[token.clone()]) {
            let mut cells = String::from(groups[0]);
            for group in &groups[1..] {
                match group.strip_prefix(|placed: char| placed != '.') {
                    Some(rest) => cells.extend([".", rest]),
                    None => cells.extend(["+", group]),
                }
            }
            kept.replace_range(token, &cells);
        }
    }
    kept.into()
}

/// A row that lists each cell's candidates, in their order.
pub(super) fn is_pencilled(rules: &Rules, text: &str) -> bool {
    let are_candidates = |word: &&str| {
        let pieces = word.bytes().map(|symbol| usize::from(rules.symbols.0[usize::from(symbol)]));
        pieces.clone().all(|piece| rules.entities().contains(&piece))
            && pieces.is_sorted_by(|a, b| a < b)
    };
    text.contains(' ') && {
        let words = words(text);
        words.len() == rules.grid.side
            && words.iter().all(are_candidates)
            && words.iter().any(|word| word.len() > 1)
    }
}

/// One of our ids, or a mistyped one.
pub(super) fn is_id(field: &str) -> bool {
    field.starts_with(['p', 'P'])
        && (25..=41).contains(&field.len())
        && field.contains(char::is_numeric)
        && field.chars().all(|character| character.is_ascii_alphanumeric())
}

fn is_row_layout(character: char) -> bool {
    is_layout(character) || ROW_LAYOUT.contains(character)
}

fn is_border(text: &str) -> bool {
    let is_corner = |character| matches!(character, 'o' | 'O');
    let is_stroke = |character| "-*_=~#".contains(character);
    let strokes = text.chars().filter(|&character| is_stroke(character)).count();
    let is_drawn = strokes > text.matches('.').count() || text.chars().all(is_row_layout);
    is_drawn && text.chars().all(|character| !character.is_alphanumeric() || is_corner(character))
}

/// The runs of characters that `is_part` accepts.
fn tokens(text: &str, is_part: impl Fn(char) -> bool) -> Vec<Range<usize>> {
    let mut tokens: Vec<Range<usize>> = Vec::new();
    for (start, character) in text.char_indices().filter(|&(_, character)| is_part(character)) {
        match tokens.last_mut() {
            Some(last) if last.end == start => last.end += character.len_utf8(),
            _ => tokens.push(start..start + character.len_utf8()),
        }
    }
    tokens
}

fn field(text: &str, place: Range<usize>, board: String) -> Found {
    let (before, after) = (text[..place.start].to_owned(), text[place.end..].to_owned());
    Found { text: board, before, after, ..Found::default() }
}

/// A board as one field, or as equal groups of cells, with anything around it.
fn whole_puzzle(rules: &Rules, text: &str) -> Option<Found> {
    let size = rules.grid.cells.len();
    let is_symbols =
        |token: &Range<usize>| rules.symbols.count_in(&text[token.clone()]) == token.len();
    let all =
        tokens(text, |character| character.is_alphanumeric() || rules.symbols.knows(character));
    let runs =
        all.chunk_by(|a, b| a.len() == b.len() && a.len() < size && is_symbols(a) && is_symbols(b));
    let boards: Vec<_> = runs
        .filter(|run| run.len() * run[0].len() == size && is_symbols(&run[0]))
        .map(|run| {
            let board: String = run.iter().map(|token| &text[token.clone()]).collect();
            (run[0].start..run[run.len() - 1].end, board)
        })
        .filter(|(_, board)| !is_border(board))
        .collect();
    if boards.is_empty() {
        // Uneven groups. One that is nearly a board is a damaged board beside a rating.
        let board: String = text.chars().filter(|&character| !is_row_layout(character)).collect();
        let is_grouped = all.iter().all(|token| token.len() + rules.grid.side <= size);
        let fits = board.len() == size && rules.symbols.count_in(&board) == size;
        return (is_grouped && fits && !is_border(&board))
            .then(|| field(text, 0..text.len(), board));
    }
    let is_unsolved = |board: &str| boards.len() == 1 || rules.holds(board) == Holds::Unsolved;
    let mut unsolved = boards.iter().filter(|(_, board)| is_unsolved(board));
    let (place, board) = unsolved.next().unwrap_or(&boards[0]).clone();
    // A solution beside a damaged puzzle must not stand in for it.
    let rest = text.replacen(&text[place.clone()], &" ".repeat(place.len()), 1);
    if boards.len() == 1
        && let Some(damaged) = nearly_a_board(rules, &rest)
        && rules.holds(&board) == Holds::Solved
    {
        return Some(field(text, damaged.clone(), text[damaged].to_owned()));
    }
    let has_rival = unsolved.any(|(_, other)| *other != board);
    Some(Found { has_rival, ..field(text, place, board) })
}

/// A field that is too much like a board, or like an id, to be skipped.
fn nearly_a_board(rules: &Rules, text: &str) -> Option<Range<usize>> {
    let (side, size) = (rules.grid.side, rules.grid.cells.len());
    let is_like = |field: &str| {
        let (length, symbols) =
            (field.chars().count(), rules.symbols.count_in(field) + field.matches('?').count());
        let exponent = field.rsplit(['e', 'E']).next().and_then(|digits| digits.parse().ok());
        let is_rounded =
            is_rounded_number(field) && exponent.is_some_and(|digits: usize| digits > side);
        let is_long = symbols > 2 * side && 5 * symbols >= 4 * length;
        let is_sized = length.abs_diff(size) <= side / 2 && 2 * symbols > length;
        is_id(field) || is_rounded || ((is_long || is_sized) && !is_border(field))
    };
    let fields = tokens(text, |character| {
        !character.is_whitespace() && !FIELD_SEPARATORS.contains(character)
    });
    fields.into_iter().find(|field| is_like(&text[field.clone()]))
}

fn damaged_puzzle(rules: &Rules, text: &str) -> Option<Found> {
    let cells: String = text.chars().filter(|&character| !is_row_layout(character)).collect();
    let symbols = rules.symbols.count_in(&cells);
    let is_spread = 2 * symbols > rules.grid.cells.len() && 10 * symbols >= 9 * cells.len();
    let has_spaces_for_blanks = symbols > rules.grid.side
        && text.len().abs_diff(rules.grid.cells.len()) <= 2 * rules.grid.side
        && symbols + text.matches(' ').count() == text.len();
    let place = nearly_a_board(rules, text)
        .or((is_spread || has_spaces_for_blanks).then_some(0..text.len()))?;
    Some(field(text, place.clone(), text[place].to_owned()))
}

/// Tries the readings of a row in turn: as it stands; without a comment; without a label; without words.
fn whole_row(rules: &Rules, text: &str) -> Option<Row> {
    let side = rules.grid.side;
    let uncommented = text.split('#').next().and_then(|text| text.split("//").next());
    let unlabelled = text.trim_start().split_once(is_row_layout).and_then(|(label, rest)| {
        let is_label = label.len() <= 2 && label.chars().all(char::is_alphanumeric);
        // Without a border after it, a label is as likely a cell too many.
        let is_apart = rest.trim_start().starts_with(is_row_layout)
            || !text.trim_start()[label.len()..].starts_with([' ', '\t', ',', ';'])
            || rules.symbols.count_in(label) < label.len();
        (is_label && is_apart).then_some(rest)
    });
    let is_word = |character: char| character.is_alphabetic() && !rules.symbols.knows(character);
    let after_words = text
        .rsplit_once([':', ']'])
        .filter(|(words, _)| words.contains(is_word))
        .map(|(_, rest)| rest);
    let before_words =
        text.find(is_word).and_then(|word| Some(&text[..text[..word].rfind([' ', '['])?]));
    let read = |text: &str, borders: &str| {
        let is_cell = |character| !is_row_layout(character) && !borders.contains(character);
        let cells: String = text.chars().filter(|&character| is_cell(character)).collect();
        let shape = text.chars().map(|character| if is_cell(character) { '.' } else { character });
        (cells.len() == side && rules.symbols.count_in(&cells) == side)
            .then(|| (cells, shape.collect()))
    };
    let readings =
        [Some(text), uncommented, unlabelled, after_words, before_words].into_iter().flatten();
    let mut readings = readings.flat_map(|text| ["#", "#*", "#-"].map(|borders| (text, borders)));
    let (cells, shape) = spreadsheet_row(rules, text)
        .or_else(|| readings.find_map(|(text, borders)| read(text, borders)))?;
    let is_doubtful = is_border(text);
    Some(Row {
        cells: cells.replace(|cell| STROKES.contains(cell), "."),
        is_whole: true,
        is_doubtful,
        shape,
    })
}

/// One field for each cell, where an empty field is a blank.
fn spreadsheet_row(rules: &Rules, text: &str) -> Option<(String, String)> {
    let text = text.strip_prefix('|').and_then(|text| text.strip_suffix('|')).unwrap_or(text);
    [',', ';', '\t', '|'].into_iter().find_map(|separator| {
        let cell = |field: &str| match field.trim().as_bytes() {
            [] => Some('.'),
            &[symbol] => Some(char::from(symbol)).filter(|&symbol| rules.symbols.knows(symbol)),
            _ => None,
        };
        let cells: String = text.split(separator).map(cell).collect::<Option<_>>()?;
        (cells.len() == rules.grid.side).then(|| (cells, separator.into()))
    })
}

/// Like a row, so that a typo spoils its own grid only.
fn damaged_row(rules: &Rules, text: &str) -> Option<Row> {
    let cells: String = text.chars().filter(|&character| !is_row_layout(character)).collect();
    let (length, side) = (cells.chars().count(), rules.grid.side);
    let words =
        tokens(text, |character| character.is_alphabetic() && !rules.symbols.knows(character));
    let is_date = text.trim().split('-').map(str::len).eq([4, 2, 2]);
    let is_like = !is_date
        && (side / 2..=4 * side).contains(&length)
        && 2 * rules.symbols.count_in(&cells) > length
        && words.iter().all(|word| word.len() < 3);
    is_like.then(|| Row { cells, is_whole: false, is_doubtful: false, shape: String::new() })
}
