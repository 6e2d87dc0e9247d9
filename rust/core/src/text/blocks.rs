//! Cuts a file for rules with layers, or without boxes, into its grids and its lines that hold a board.

// Not the largest side of this build, which may be smaller than that of a file's grids.
use pawdoku_base::rule_file::{MAX_SIDE, MIN_SIDE};

use super::entries::{entries_in, starts_with_an_entry};
use super::layers::{is_border, items, words};
use super::lines::is_id;
use super::parts::{
    Part, Role, SMALLEST_PART, arrange, distinct, looks_like_a_board, rival, stacked,
};
use super::{Found, puzzlink};
use crate::rules::RuleSet;

const FIELD_SEPARATORS: &str = ",;|\"'";
/// So many lines in a row that look like rows are a damaged grid, and fewer are a title.
const FEWEST_ROWS: usize = 3;
/// Longer lines are never taken for the rows of a grid that is too large.
const LONGEST_ROW: usize = 64;
const MOST_BOARDS_IN_A_LINE: usize = 64;

pub(super) struct Block {
    pub found: Found,
    pub part: Part,
    /// The entries that stand apart from it: in the rest of its line, or on the lines after it.
    pub entries: Vec<String>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    /// Without a comment.
    text: &'a str,
    /// How many cells it has as a row, if each word is one; 0 if it can be no row.
    width: usize,
    /// The same if its words are groups of cells.
    cells: usize,
    follows_a_gap: bool,
}

fn without_comment(line: &str) -> &str {
    let line = line.trim_matches([' ', '\r', '\u{feff}']);
    // Labels may be `#`, or colours such as `#d04040`, so a comment has just one.
    let has_one = line.matches('#').count() == 1;
    if line.starts_with("//") || has_one && line.starts_with('#') && line.contains(' ') {
        return "";
    }
    let line = line.split(" // ").next().unwrap_or(line);
    line.split("  #").next().filter(|_| !line.starts_with('#')).unwrap_or(line)
}

/// Beside its regions, a row's cells are those before the colon.
fn row_of(text: &str) -> &str {
    text.split_once(':').filter(|(_, map)| !map.is_empty()).map_or(text, |(cells, _)| cells)
}

/// Whether a board shares `text` with fields of another kind.
fn has_fields(text: &str) -> bool {
    let words = words(text);
    let lengths = || words.iter().map(|word| word.chars().count());
    lengths().any(|length| length >= SMALLEST_PART) && lengths().min() != lengths().max()
}

fn lines_of<'a>(texts: impl Iterator<Item = &'a str>) -> Vec<Line<'a>> {
    let (mut lines, mut follows_a_gap) = (Vec::new(), false);
    for (number, text) in texts.map(without_comment).enumerate() {
        let has_empty_fields = [",,", ";;", "\t\t"].iter().any(|pair| text.contains(pair));
        if !has_empty_fields && (is_border(text) || text == ":") {
            follows_a_gap |= matches!(text.trim(), "" | ":");
            continue;
        }
        let row = row_of(text);
        let is_named = row != text && row.contains(char::is_lowercase) && !row.contains(['.', 'x']);
        let is_row =
            !(has_fields(row) || is_named || text.contains("://") || starts_with_an_entry(text));
        let (cells, words) = (if is_row { items(row).len() } else { 0 }, words(row));
        let is_grouped = words.iter().all(|word| word.chars().count() == words.len());
        let width =
            if cells > 0 && words.len() >= MIN_SIDE && is_grouped { words.len() } else { cells };
        lines.push(Line { number, text, width, cells, follows_a_gap });
        follows_a_gap = false;
    }
    lines.chunk_by(|one, next| one.width == next.width).flat_map(without_gaps).collect()
}

/// Rows of one width, less the empty ones that a spreadsheet has between its grids.
fn without_gaps<'a>(rows: &[Line<'a>]) -> Vec<Line<'a>> {
    let side = rows[0].width.max(1);
    let is_empty = |line: &Line| line.text.chars().all(|one| ",;\t ".contains(one));
    let has_gaps_from = |&first: &usize| {
        let mut gaps = rows.iter().skip(first).step_by(side + 1);
        gaps.len() > 0 && (rows.len() - gaps.len()).is_multiple_of(side) && gaps.all(is_empty)
    };
    let first = [0, side].into_iter().find(has_gaps_from);
    // Only where open cells are empty fields can a row of a grid be empty.
    let has_empty_cells = |line: &Line| !is_empty(line) && words(line.text).len() < line.width;
    let are_all_gaps = !rows.iter().any(has_empty_cells);
    let (mut kept, mut was_gap) = (Vec::new(), false);
    for (place, row) in rows.iter().enumerate() {
        let is_gap = are_all_gaps && is_empty(row) || first == Some(place % (side + 1));
        kept.extend(
            (!is_gap).then_some(Line { follows_a_gap: row.follows_a_gap || was_gap, ..*row }),
        );
        was_gap = is_gap;
    }
    kept
}

fn labels<'a>(line: &Line<'a>) -> Vec<&'a str> {
    if line.width == line.cells { items(row_of(line.text)) } else { words(row_of(line.text)) }
}

/// Whether `line` is a row like `rows`, of which it touches `next`, and no title.
fn belongs(line: &Line, next: &Line, rows: &[Line]) -> bool {
    let (own, all) = (labels(line), Vec::from_iter(rows.iter().flat_map(labels)));
    let alike = own.iter().zip(labels(next)).filter(|(one, other)| **one == *other).count();
    let mut new = distinct(&own);
    new.retain(|label| !all.contains(label));
    // A few regions may lie wholly in one row.
    let has_own_regions = new.len() <= (own.len() / 3).max(2)
        && new.iter().all(|label| label.contains(char::is_alphanumeric) || !label.is_ascii())
        && words(line.text).len() == words(next.text).len();
    new.is_empty() || has_own_regions || 2 * alike > own.len()
}

/// The lines that a grid of `side` rows would take from the start of `lines`, with any rows too many.
fn extent<'a, 'b>(lines: &'b [Line<'a>], width: usize, side: usize) -> &'b [Line<'a>] {
    let paragraph = |start: usize| {
        let goes_on = |&(place, line): &(usize, &Line)| {
            line.width.abs_diff(width) <= 2 && (place == 0 || !line.follows_a_gap)
        };
        lines[start..].iter().take(2 * side).enumerate().take_while(goes_on).count()
    };
    let mut length = paragraph(0);
    // Blank lines may part the bands or the rows of one grid.
    while let more @ 1.. = paragraph(length)
        && length + more <= side
        && lines[length].width == width
    {
        length += more;
    }
    let is_too_tall = (side + 1..2 * side).contains(&length)
        && lines[side].width == width
        && belongs(&lines[side], &lines[side - 1], &lines[..side]);
    &lines[..if is_too_tall { length } else { length.min(side) }]
}

impl RuleSet {
    /// The blocks, and the numbers of the lines that are in none.
    pub(super) fn blocks<'a>(
        &self,
        texts: impl Iterator<Item = &'a str>,
    ) -> (Vec<Block>, Vec<usize>) {
        let lines = lines_of(texts);
        let (mut blocks, mut skipped, mut start, mut list_end) = (Vec::new(), Vec::new(), 0, 0);
        while let rest @ [line, ..] = &lines[start..] {
            let mut rows = None;
            if start >= list_end {
                let long = long_lines(rest);
                rows = self.grid_at(rest).or_else(|| self.damaged_grid_at(rest, long));
                list_end = start + if rows.is_some() { 0 } else { long.len() };
            }
            start += rows.map_or(1, <[Line]>::len);
            let Some(mut block) =
                rows.map(|rows| self.grid(rows)).or_else(|| self.on_one_line(line))
            else {
                skipped.push(line.number);
                continue;
            };
            while let Some(line) =
                lines.get(start).filter(|line| self.has_entries && starts_with_an_entry(line.text))
            {
                block.entries.push(line.text.trim_start_matches(':').to_owned());
                (block.found.last_line, start) = (line.number, start + 1);
            }
            blocks.push(block);
        }
        (blocks, skipped)
    }

    fn grid(&self, rows: &[Line]) -> Block {
        let text = Vec::from_iter(rows.iter().map(|row| row.text)).join("\n");
        let (line, last_line) = (rows[0].number, rows[rows.len() - 1].number);
        let part = self.part(&text);
        Block {
            found: Found { line, last_line, text, ..Found::default() },
            part,
            entries: Vec::new(),
        }
    }

    /// The rows of the grid that `lines` start with, if it can be read.
    fn grid_at<'a, 'b>(&self, lines: &'b [Line<'a>]) -> Option<&'b [Line<'a>]> {
        let (layout, first) = (&self.file.layout, &lines[0]);
        // Sixteen lines of sixteen cells may as well be sixteen small puzzles.
        let largest = MAX_SIDE - usize::from(!layout.has_own_regions() && layout.side == MIN_SIDE);
        let sides = [first.width, first.cells].into_iter();
        sides.filter(|side| (MIN_SIDE..=largest).contains(side)).find_map(|side| {
            let rows = extent(lines, first.width, side);
            let Block { part, found, .. } = (rows.len() == side).then(|| self.grid(rows))?;
            // A title's letters and the rows below it may happen to have a label for each region.
            let is_title = part.role == Role::Regions
                && (found.text.contains('.')
                    || words(first.text).len() != words(rows[1].text).len())
                && !belongs(first, &rows[1], &rows[1..]);
            (part.is_read && !is_title).then_some(rows)
        })
    }

    /// The same for one that is damaged or too large, so that none of its rows is taken for a board.
    fn damaged_grid_at<'a, 'b>(
        &self,
        lines: &'b [Line<'a>],
        long: &'b [Line<'a>],
    ) -> Option<&'b [Line<'a>]> {
        let cells = lines[0].cells;
        let is_square = !long.is_empty() && long.len().is_multiple_of(cells);
        if long.len() > 3 * MIN_SIDE && (is_square || cells.isqrt().pow(2) == cells) {
            // In a list, nearly every line is a board that breaks no rule.
            let sample = &long[..long.len().min(LONGEST_ROW)];
            let unsound = sample.iter().filter(|line| !self.is_sound(line.text)).count();
            let is_grid = unsound * if is_square { 10 } else { 3 } > sample.len();
            return is_grid.then(|| if is_square { &long[..cells] } else { long });
        }
        let [first, second, third, ..] = lines else { return None };
        let side = if second.width == third.width { second.width } else { first.width };
        let rows = (MIN_SIDE - 1..=MAX_SIDE).contains(&side).then(|| extent(lines, side, side))?;
        let is_most =
            |test: &dyn Fn(&&Line) -> bool| 2 * rows.iter().filter(test).count() > rows.len();
        let is_grid = rows.len() >= FEWEST_ROWS
            && is_most(&|row| row.width == side)
            && is_most(&|row| !self.on_one_line(row).is_some_and(|block| block.part.is_read))
            && belongs(first, second, &rows[1..]);
        is_grid.then_some(rows)
    }

    fn is_sound(&self, text: &str) -> bool {
        match self.read_layers(text, None) {
            Ok((rules, board)) => {
                rules.faults(&board, Default::default()).is_empty()
                    && !(rules.has_numbers() && rules.entries(&board).is_empty())
            }
            Err(_) => self.part(text).is_read,
        }
    }

    /// The whole line if that can be read; or else its fields that are boards, or too much like them to skip.
    fn on_one_line(&self, line: &Line) -> Option<Block> {
        let text = line.text;
        let block = |part, found: Found| {
            let entries = [&found.before, &found.after].map(|rest| entries_in(rest)).concat();
            let found = Found { line: line.number, last_line: line.number, ..found };
            Some(Block { found, part, entries })
        };
        let alone = |part| block(part, Found { text: text.into(), ..Found::default() });
        let is_address = puzzlink::is_address;
        let is_a_rule = text.chars().all(|drawn| "-*_~# ".contains(drawn));
        let whole = (!is_a_rule && !has_fields(row_of(text))).then(|| self.part(text));
        if let Some(part) = whole.filter(|part| part.is_read) {
            return alone(part);
        }
        let is_between = |one: char| one.is_whitespace() || FIELD_SEPARATORS.contains(one);
        let (mut texts, mut parts) = (Vec::new(), Vec::new());
        for field in text.split(is_between).map(|field| field.trim_matches(':')) {
            let is_long = field.len() >= SMALLEST_PART || field.matches('/').count() > 2;
            if is_long && !is_a_rule && texts.len() < MOST_BOARDS_IN_A_LINE {
                let part = self.part(field);
                // A long word that fills its line is a puzzle in some form, or an id.
                let is_alone = field == text && field.len() > MAX_SIDE + 2 && !text.contains("://");
                let is_like_one = is_alone || is_address(field) || looks_like_a_board(field);
                if part.is_read || is_like_one && !starts_with_an_entry(field) || is_id(field) {
                    texts.push(field);
                    parts.push(part);
                }
            }
        }
        // An id serves only where there is no board.
        while let Some(place) = texts.iter().position(|field| texts.len() > 1 && is_id(field)) {
            texts.remove(place);
            parts.remove(place);
        }
        let chosen = arrange(&parts);
        if chosen.is_empty() {
            return whole
                .filter(|_| line.cells > MAX_SIDE && looks_like_a_board(text))
                .and_then(alone);
        }
        let start_of = |place: usize| texts[place].as_ptr().addr() - text.as_ptr().addr();
        let (mut before, mut after, mut end) = (None, String::new(), 0);
        for place in (0..texts.len()).filter(|place| chosen.contains(place)) {
            let between = &text[end..start_of(place)];
            match before {
                None => before = Some(between),
                Some(_) => after += between.trim_end_matches(|one| is_between(one) || one == ':'),
            }
            end = start_of(place) + texts[place].len();
        }
        let found = Found {
            text: stacked(&texts, &chosen),
            before: before?.into(),
            after: after + &text[end..],
            has_rival: rival(&parts, &texts, &chosen).is_some(),
            ..Found::default()
        };
        let part = match chosen[..] {
            [only] if !is_id(texts[only]) => parts[only],
            _ => Part { role: Role::Puzzle, ..self.part(&found.text) },
        };
        block(part, found)
    }
}

/// The first of `lines` that may each be a small board, or all be the rows of a large one.
fn long_lines<'a, 'b>(lines: &'b [Line<'a>]) -> &'b [Line<'a>] {
    let cells = lines[0].cells;
    let is_long = |&(place, line): &(usize, &Line)| {
        (MAX_SIDE..=LONGEST_ROW).contains(&cells)
            && line.cells.abs_diff(cells) <= 2
            && !(line.text.contains(':') || is_id(line.text))
            && !(place > 0 && line.follows_a_gap && cells == MAX_SIDE)
    };
    &lines[..lines.iter().enumerate().take_while(is_long).count()]
}
