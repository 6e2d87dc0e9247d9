//! Puts rows together into grids.

use super::lines::{Drawn, Row};
use super::{Findings, Found};
use crate::rules::Rules;

type Numbered = (usize, Row);

/// `drawn` are lines with no text between them.
pub(super) fn assemble(rules: &Rules, drawn: Vec<(usize, Drawn)>, findings: &mut Findings) {
    let side = rules.grid.side;
    let shapes = drawn.iter().filter_map(|(_, line)| match line {
        Drawn::Row(row) if row.is_whole && !row.is_doubtful => Some(row.shape.clone()),
        _ => None,
    });
    let shapes: std::collections::BTreeSet<_> = shapes.collect();
    let mut paragraphs: Vec<Vec<Numbered>> = vec![Vec::new()];
    let mut paragraph = Vec::new();
    for (number, line) in drawn.into_iter().chain([(0, Drawn::Blank)]) {
        match line {
            Drawn::Row(row) if !row.is_doubtful || shapes.contains(&row.shape) => {
                paragraph.push((number, row));
            }
            Drawn::Blank if !paragraph.is_empty() => {
                let rows = without_borders(
                    rules,
                    without_row_numbers(rules, std::mem::take(&mut paragraph)),
                );
                // Blank lines may part the bands or the rows of one grid.
                match paragraphs.last_mut() {
                    Some(last)
                        if last.len() + rows.len() <= side
                            && last.iter().any(|(_, row)| row.is_whole) =>
                    {
                        last.extend(rows)
                    }
                    _ => paragraphs.push(rows),
                }
            }
            _ => {}
        }
    }
    paragraphs.iter().for_each(|rows| cut(rules, rows, findings));
}

/// Where a line may be a border or a row of blanks, the count of rows decides.
fn without_borders(rules: &Rules, mut rows: Vec<Numbered>) -> Vec<Numbered> {
    let (side, band) = (rules.grid.side, rules.grid.box_shape.map_or(1, |(rows, _)| rows));
    let certain = rows.iter().filter(|(_, row)| !row.is_doubtful).count();
    // Borders may come between bands or between grids, and before the first too.
    let fits = |&(first, period): &(usize, usize)| {
        let mut borders = rows.iter().skip(first).step_by(period);
        (rows.len() - borders.len()).is_multiple_of(side)
            && borders.len() > 0
            && borders.all(|(_, row)| row.is_doubtful)
    };
    let patterns = [(band, band + 1), (0, band + 1), (side, side + 1), (0, side + 1)];
    if let Some((first, period)) = patterns.into_iter().find(fits) {
        let mut places = 0..;
        rows.retain(|_| places.next().is_some_and(|place| place % period != first));
    } else if certain > 0 && certain.is_multiple_of(side) && !rows.len().is_multiple_of(side) {
        rows.retain(|(_, row)| !row.is_doubtful);
    }
    rows
}

/// Takes off the digits that number a grid's rows, where nothing else sets them apart.
fn without_row_numbers(rules: &Rules, mut rows: Vec<Numbered>) -> Vec<Numbered> {
    let side = rules.grid.side;
    for start in 0..(rows.len() + 1).saturating_sub(side) {
        let grid = &mut rows[start..start + side];
        let is_numbered = |((_, row), number): (&Numbered, char)| {
            row.cells
                .strip_prefix(number)
                .is_some_and(|cells| cells.len() == side && rules.symbols.count_in(cells) == side)
        };
        if grid.iter().zip('1'..).all(is_numbered) {
            for (_, row) in grid {
                (row.cells, row.is_whole) = (row.cells[1..].replace('-', "."), true);
            }
        }
    }
    rows
}

fn text_of(rows: &[Numbered]) -> String {
    rows.iter().map(|(_, row)| row.cells.as_str()).collect::<Vec<_>>().join("\n")
}

fn cut(rules: &Rules, mut rows: &[Numbered], findings: &mut Findings) {
    let side = rules.grid.side;
    let whole_run = |rows: &[Numbered]| rows.iter().take_while(|(_, row)| row.is_whole).count();
    while let Some(((line, first), rest)) = rows.split_first() {
        let numbers_columns = "0123456789".contains(&first.cells);
        // A date or a rating looks like a damaged row, but whole grids follow it.
        let is_title = (!first.is_whole || numbers_columns) && {
            let titles = rest.iter().take(2).take_while(|(_, row)| !row.is_whole).count();
            match whole_run(&rest[titles..]) {
                0 => rows.len() < 3 && !first.is_whole,
                run => run.is_multiple_of(side),
            }
        };
        if is_title || rows.iter().all(|(_, row)| row.is_doubtful) {
            findings.skipped.extend(is_title.then_some(*line));
            rows = rest;
            continue;
        }
        // With a row too many or too few, the grid that breaks the rules takes the blame, so that
        // those after it stay in step.
        let odd = whole_run(rows) % side;
        let is_broken = || {
            rules
                .read_cells(&text_of(&rows[..side]))
                .is_ok_and(|board| !rules.faults(&board, Default::default()).is_empty())
        };
        let length = match whole_run(rows) {
            run if odd == 0 || run < side => side,
            run if run < 2 * side && 2 * odd <= side => run,
            _ if is_broken() => {
                if 2 * odd <= side {
                    side + odd
                } else {
                    odd
                }
            }
            _ => side,
        };
        let (grid, rest) = rows.split_at(length.min(rows.len()));
        let last_line = grid[grid.len() - 1].0;
        findings.puzzles.push(Found {
            line: *line,
            last_line,
            text: text_of(grid),
            ..Found::default()
        });
        rows = rest;
    }
}
