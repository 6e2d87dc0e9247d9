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
                let rows = without_borders(rules, std::mem::take(&mut paragraph));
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

/// Where a line of dashes may be a border or a row of blanks, the count of rows decides.
fn without_borders(rules: &Rules, mut rows: Vec<Numbered>) -> Vec<Numbered> {
    let (side, band) = (rules.grid.side, rules.grid.box_rows);
    let certain = rows.iter().filter(|(_, row)| !row.is_doubtful).count();
    let is_ruled = |first: usize| {
        rows.len() + 1 == side + side / band + 2 * usize::from(first == 0)
            && rows.iter().skip(first).step_by(band + 1).all(|(_, row)| row.is_doubtful)
    };
    if certain > 0 && certain.is_multiple_of(side) {
        rows.retain(|(_, row)| !row.is_doubtful);
    } else if let Some(first) = [band, 0].into_iter().find(|&first| is_ruled(first)) {
        let mut places = 0..;
        rows.retain(|_| places.next().is_some_and(|place| place % (band + 1) != first));
    }
    rows
}

fn cut(rules: &Rules, mut rows: &[Numbered], findings: &mut Findings) {
    let side = rules.grid.side;
    let whole_run = |rows: &[Numbered]| rows.iter().take_while(|(_, row)| row.is_whole).count();
    while let Some(((line, first), rest)) = rows.split_first() {
        let numbers_columns = first.cells.chars().zip('1'..).all(|(cell, number)| cell == number);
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
        // A row too many damages its grid; it must not be cut off as if the rest were right.
        let extra = rows.get(side..).map_or(0, whole_run);
        let length = if extra < side && rows.len() == side + extra { rows.len() } else { side };
        let (grid, rest) = rows.split_at(length.min(rows.len()));
        let text: Vec<_> = grid.iter().map(|(_, row)| row.cells.as_str()).collect();
        let last_line = grid[grid.len() - 1].0;
        findings.puzzles.push(Found {
            line: *line,
            last_line,
            text: text.join("\n"),
            ..Found::default()
        });
        rows = rest;
    }
}
