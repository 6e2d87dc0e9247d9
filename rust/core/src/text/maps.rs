//! Finds the puzzles that have layers, or no boxes, in a file: on one line, or as a grid for each layer.

use pawdoku_base::rule_file::MIN_SIDE;

use super::entries::{entries_in, starts_with_an_entry};
use super::layers::{is_border, items};
use super::{Findings, Found, Holds};
use crate::board::MAX_SIDE;
use crate::rules::RuleSet;
use crate::sorting::sort;

const FIELD_SEPARATORS: &str = ",;|\"'";
/// So many lines in a row that look like rows are a damaged grid, and fewer are a title.
const FEWEST_ROWS: usize = 3;

/// A line's number, and its text without a comment.
type Line<'a> = (usize, &'a str);

fn without_comment(line: &str) -> &str {
    let line = line.trim_matches([' ', '\r', '\u{feff}']);
    if line.starts_with("//")
        || (line.starts_with('#') && line.contains(' ') && !line[1..].contains('#'))
    {
        return "";
    }
    // Some maps label a region #, so a comment stands two spaces off.
    line.split(" // ").next().and_then(|line| line.split("  #").next()).unwrap_or(line)
}

/// How many cells a line has as a row; beside its regions, those before the colon.
fn width(line: &str) -> usize {
    items(line.split_once(':').filter(|(_, map)| !map.is_empty()).map_or(line, |(cells, _)| cells))
        .len()
}

/// Rows of one width, less the empty ones that a spreadsheet has between its grids.
fn without_gaps<'a>(rows: &[Line<'a>]) -> Vec<Line<'a>> {
    let side = width(rows[0].1).max(1);
    let is_empty = |&(_, line): &Line| line.chars().all(|one| ",;\t ".contains(one));
    let has_gaps_from = |&first: &usize| {
        let mut gaps = rows.iter().skip(first).step_by(side + 1);
        gaps.len() > 0 && (rows.len() - gaps.len()).is_multiple_of(side) && gaps.all(is_empty)
    };
    // Where open cells are written as dots, no row of a grid is empty.
    let has_dots = rows.iter().any(|&(_, line)| line.contains('.'));
    let first = [0, side].into_iter().find(has_gaps_from);
    let is_gap = |place: usize, row| {
        has_dots && is_empty(row) || first.is_some_and(|first| place % (side + 1) == first)
    };
    rows.iter()
        .enumerate()
        .filter(|&(place, row)| !is_gap(place, row))
        .map(|(_, &row)| row)
        .collect()
}

fn grid(lines: &[Line]) -> Found {
    let text = lines.iter().map(|&(_, text)| text).collect::<Vec<_>>().join("\n");
    Found { line: lines[0].0, last_line: lines[lines.len() - 1].0, text, ..Found::default() }
}

fn joined(grids: &[Found]) -> Found {
    let text = grids.iter().map(|grid| grid.text.as_str()).collect::<Vec<_>>().join("\n:\n");
    Found { text, last_line: grids[grids.len() - 1].last_line, ..grids[0].clone() }
}

impl RuleSet {
    pub(super) fn find_layered<'a>(&self, lines: impl Iterator<Item = &'a str>) -> Findings {
        let is_drawn = |&(_, line): &Line| {
            line.contains(",,")
                || line.contains(";;")
                || line.contains("\t\t")
                || !(is_border(line) || line == ":")
        };
        let lines: Vec<Line> = lines.map(without_comment).enumerate().filter(is_drawn).collect();
        let runs = lines.chunk_by(|one, next| width(one.1) == width(next.1));
        let lines: Vec<Line> = runs.flat_map(without_gaps).collect();
        let (mut findings, mut rest, mut loose) = (Findings::default(), &lines[..], Vec::new());
        while let Some(&line) = rest.first() {
            let found = self.grids_at(rest).or_else(|| Some((self.on_one_line(line)?, 1)));
            let found = found.map(|(found, length)| self.with_entries(found, length, rest));
            let is_row = found.is_none() && (MIN_SIDE - 1..=MAX_SIDE + 2).contains(&width(line.1));
            if !is_row || loose.last().is_some_and(|&(number, _)| number + 2 < line.0) {
                report_loose(std::mem::take(&mut loose), &mut findings);
            }
            rest = &rest[found.as_ref().map_or(1, |&(_, length)| length)..];
            match found {
                Some((found, _)) => findings.puzzles.push(found),
                None if is_row => loose.push(line),
                None => findings.skipped.push(line.0),
            }
        }
        report_loose(loose, &mut findings);
        findings.drop_solutions(|next, puzzle| {
            let Ok((rules, puzzle)) = self.read_layers(puzzle, None) else { return false };
            self.read_layers(next, Some((&rules, &puzzle))).is_ok_and(|(same, next)| {
                same.grid.regions() == rules.grid.regions()
                    && same.grid.side == rules.grid.side
                    && rules.completes(&next, &puzzle)
            })
        });
        findings
    }

    /// A puzzle that takes the first `length` of `lines`, with any entries that stand apart from it: in the
    /// rest of its line, or on the lines after it. Without them it would be another puzzle.
    fn with_entries(&self, mut found: Found, length: usize, lines: &[Line]) -> (Found, usize) {
        if !self.has_entries {
            return (found, length);
        }
        let after = Vec::from_iter(
            lines[length..].iter().take_while(|(_, line)| starts_with_an_entry(line)),
        );
        let mut entries = [&found.before, &found.after].map(|rest| entries_in(rest)).concat();
        // Its solution may stand beside it, and repeat them.
        let own = entries_in(&found.text);
        entries.retain(|entry| !own.contains(entry));
        entries.extend(after.iter().map(|(_, line)| line.trim_start_matches(':').to_owned()));
        if !entries.is_empty() {
            let has_layer = found.text.contains('=') || found.text.ends_with(':');
            found.text += &format!("{}{}", if has_layer { '/' } else { ':' }, entries.join("/"));
        }
        found.last_line = after.last().map_or(found.last_line, |&&(line, _)| line);
        (found, length + after.len())
    }

    /// The grid that `lines` start with, or one for each layer; and how many lines that is.
    fn grids_at(&self, lines: &[Line]) -> Option<(Found, usize)> {
        let (layout, side) = (&self.file.layout, width(lines[0].1));
        let is_row = |&(_, line): &Line| {
            width(line) == side && !(self.has_entries && starts_with_an_entry(line))
        };
        let square = |start: usize| {
            let rows =
                lines.get(start..start + side).filter(|_| (MIN_SIDE..=MAX_SIDE).contains(&side));
            rows.filter(|rows| rows.iter().all(is_row)).map(grid)
        };
        // Sixteen lines of sixteen cells may as well be sixteen small puzzles.
        let first = square(0)
            .filter(|_| side < MAX_SIDE || layout.has_own_regions() || layout.side > MIN_SIDE)?;
        let is_cells = self.read_cells_alone(&first.text).is_ok();
        let as_map = self.read_layers(&first.text, None).ok().filter(|(rules, _)| {
            // Digits that never repeat side by side are a solved grid, not its regions.
            let has_patches =
                rules.grid.regions().iter().any(|&region| (region & region.neighbours()).any());
            !is_cells || !layout.has_own_regions() || (has_patches && !first.text.contains('.'))
        });
        if as_map.is_some() {
            return Some((first, side));
        }
        if is_cells && self.has_terrain() {
            let grids = (0..self.layers().len()).map_while(|layer| square(layer * side));
            let mut grids: Vec<_> = grids.collect();
            // Where a layer is missing, the next puzzle's cells must not be taken for it.
            if self.read_layers(&joined(&grids).text, None).is_err() && grids.len() > 1 {
                grids.pop_if(|last| self.read_cells_alone(&last.text).is_ok());
            }
            return Some((joined(&grids), grids.len() * side));
        }
        let Some(map) = square(side).filter(|_| is_cells) else {
            return is_cells.then_some((first, side));
        };
        if map.text.contains('.') && self.read_cells_alone(&map.text).is_ok() {
            return Some((first, side));
        }
        Some((joined(&[first, map]), 2 * side))
    }

    /// A puzzle as the whole line or as one field of it, or else a field too much like one to skip.
    fn on_one_line(&self, (line, text): Line) -> Option<Found> {
        let fields = text.split(|character: char| {
            character.is_whitespace() || FIELD_SEPARATORS.contains(character)
        });
        let fields: Vec<_> = fields
            .filter(|field| {
                field.chars().count() >= MIN_SIDE * MIN_SIDE || field.matches('/').count() > 2
            })
            .collect();
        let read = |field: &str| {
            self.read_layers(field, None).ok().map(|(rules, board)| Holds::of(&rules, &board))
        };
        let are_layers = |layers: &&[&str]| {
            layers[0].contains('.') && self.read_layers(&layers.join(":"), None).is_ok()
        };
        if let Some(layers) = fields.windows(self.layers().len().max(2)).find(are_layers) {
            let (before, after) = (
                text.split_once(layers[0])?.0.into(),
                text.rsplit_once(layers[layers.len() - 1])?.1.into(),
            );
            return Some(Found {
                line,
                last_line: line,
                text: layers.join(":"),
                before,
                after,
                has_rival: false,
            });
        }
        let boards: Vec<_> =
            fields.iter().filter_map(|&field| Some((field, read(field)?))).collect();
        let mut unsolved =
            boards.iter().filter(|&&(_, holds)| holds == Holds::Unsolved).map(|&(field, _)| field);
        let is_damaged = |field: &&str| {
            let is_address = field.contains("://") && !field.contains('?');
            !is_address
                && (field.chars().count() > MAX_SIDE + 2 || field.contains("starbattle"))
                && read(field).is_none()
        };
        // A solution beside a damaged puzzle must not stand in for it.
        let damaged = fields.iter().copied().filter(is_damaged).max_by_key(|field| field.len());
        let outweighed = |&&(board, _): &&(&str, Holds)| {
            damaged.is_none_or(|damaged| 4 * damaged.len() < 3 * board.len())
        };
        let whole = || read(text).map(|_| text);
        let spread = || {
            (items(text).len() > 2 * MAX_SIDE
                && text.split_whitespace().all(|word| word.len() <= 2))
            .then_some(text)
        };
        let board = match boards.len() {
            0..=2 => unsolved
                .next()
                .or(boards.first().filter(outweighed).map(|&(board, _)| board))
                .or_else(whole),
            _ => whole().or_else(|| unsolved.next()),
        };
        let board = board.or(damaged).or_else(spread)?;
        let (before, after) = text.split_once(board)?;
        let has_rival = board != text && unsolved.any(|other| other != board);
        Some(Found {
            line,
            last_line: line,
            text: board.into(),
            before: before.into(),
            after: after.into(),
            has_rival,
        })
    }
}

/// Lines that look like rows, but make no grid that can be read.
fn report_loose(mut lines: Vec<Line>, findings: &mut Findings) {
    while lines.len() >= FEWEST_ROWS {
        let mut widths: Vec<_> =
            lines.iter().take(MAX_SIDE).map(|&(_, line)| width(line)).collect();
        sort(&mut widths);
        let side = widths[widths.len() / 2];
        let is_title = lines[0].1.trim().contains(' ') && !lines[1].1.trim().contains(' ');
        let length = if is_title {
            1
        } else if lines.len() < side + FEWEST_ROWS {
            lines.len()
        } else {
            side
        };
        let rows: Vec<_> = lines.drain(..length).collect();
        // Prose has lines of all lengths.
        if 2 * rows.iter().filter(|&&(_, line)| width(line) == side).count()
            > rows.len().max(side - 1)
        {
            findings.puzzles.push(grid(&rows));
        } else {
            findings.skipped.extend(rows.iter().map(|&(number, _)| number));
        }
    }
    findings.skipped.extend(lines.iter().map(|&(number, _)| number));
}
