//! The puzzles of a file, each held against the lines around it. WebAssembly lacks this too.

use std::ops::Range;

use super::entries::starts_with_an_entry;
use super::lines::{is_id, is_pencilled};
use super::names::Name;
use super::parts::{distinct, items_of};
use super::{Findings, Found, puzzlink};
use crate::rules::{RuleSet, Rules};

/// How many lines above or below a puzzle may tell of it.
const MOST_LINES_BESIDE: usize = 24;

const UNKNOWN_FORM: &str = "this form is not known";
const PENCILLED: &str = "these are a player's candidates, which do not tell what the givens are";
const PLAYED: &str =
    "this is the grid above with more cells filled, so it may be a player's position";
const ENTRIES_LEAD: &str =
    "numbers or marks stand above the first board, but each board's must follow it";
const FOREIGN_MAP: &str =
    "a map of regions follows this grid, but the puzzles of these rules have none";

/// The lines at the start of `lines` up to a blank one.
fn paragraph<'a>(lines: impl Iterator<Item = &'a &'a str>) -> Vec<&'a str> {
    lines.copied().take_while(|line| !line.trim().is_empty()).take(MOST_LINES_BESIDE).collect()
}

impl RuleSet {
    pub fn find_puzzles(&self, lines: &[&str]) -> Findings {
        let mut findings = match self.is_layered() {
            true => self.find_layered(lines.iter().copied()),
            false => self.usual().find_puzzles(lines.iter().copied()),
        };
        match self.is_layered() {
            true => self.heed_other_lines(&mut findings.puzzles, lines),
            false => set_positions_aside(&self.usual(), &mut findings),
        }
        for found in findings.puzzles.iter_mut().filter(|found| found.problem.is_none()) {
            let below =
                lines[found.last_line + 1..].iter().skip_while(|line| line.trim().is_empty());
            if found.is_damaged && !self.is_nearly_known(&found.text) {
                found.problem = Some(UNKNOWN_FORM.into());
            } else if found.last_line > found.line
                && self.is_foreign_map(&paragraph(below).join("\n"))
            {
                found.problem = Some(FOREIGN_MAP.into());
            }
        }
        findings
    }

    /// Whether the cause that reading gives would be the true one.
    fn is_nearly_known(&self, text: &str) -> bool {
        let items = items_of(text);
        let side = items.len().isqrt().max(text.lines().count());
        let unknown =
            distinct(&items).into_iter().filter(|item| self.usual().symbols.count_in(item) == 0);
        text.contains(':')
            || is_id(text)
            || !matches!(puzzlink::read(text, &self.file), Ok(None))
            || match self.has_regions() {
                true => distinct(&items).len() <= side + 2,
                false => unknown.filter(|item| item.parse::<u8>().is_err()).count() <= 2,
            }
    }

    /// Lines such as `stars: 2`, or the numbers of the rows, stand above each puzzle or below each.
    fn heed_other_lines(&self, puzzles: &mut [Found], lines: &[&str]) {
        let head = &lines[..puzzles.first().map_or(0, |first| first.line)];
        let are_above = head.iter().any(|line| self.has_settings(line));
        if self.has_entries && head.iter().any(|line| starts_with_an_entry(line)) {
            // Each board would get those of the next.
            return puzzles.iter_mut().for_each(|found| found.problem = Some(ENTRIES_LEAD.into()));
        }
        let mut start = 0;
        for place in 0..puzzles.len() {
            let end = puzzles.get(place + 1).map_or(lines.len(), |next| next.line);
            let found = &mut puzzles[place];
            let (above, below) = (start..found.line, found.last_line + 1..end);
            start = found.last_line + 1;
            let has_text = |range: &Range<usize>| {
                lines[range.clone()].iter().any(|line| !line.trim().is_empty())
            };
            let has_more =
                has_text(&above) || has_text(&below) || found.before.len() + found.after.len() > 0;
            if has_more && found.problem.is_none() {
                found.problem = self.objection_beside(found, lines, [above, below], are_above);
            }
        }
    }

    fn has_settings(&self, line: &str) -> bool {
        !self.settings_in(line).is_empty() || heading(line).is_some()
    }

    fn objection_beside(
        &self,
        found: &Found,
        lines: &[&str],
        [above, below]: [Range<usize>; 2],
        are_above: bool,
    ) -> Option<String> {
        let above = paragraph(lines[above].iter().rev().skip_while(|line| line.trim().is_empty()));
        let below = paragraph(lines[below].iter().skip_while(|line| line.trim().is_empty()));
        let are_entries =
            |line: &&str| starts_with_an_entry(line) && self.entries_of(line).is_some();
        if !self.has_entries && below.iter().any(are_entries) {
            return Some("numbers or marks follow this board, but these rules have none".into());
        }
        let beside = if are_above { &above } else { &below };
        let texts = beside.iter().copied().chain([found.before.as_str(), &found.after]);
        let settings = Vec::from_iter(texts.filter(|text| self.has_settings(text)));
        // Most lines are titles, for which the board need not be read.
        if settings.is_empty() && self.lacking().is_none() {
            return None;
        }
        let (rules, board) = self.read_layers(&found.text, None).ok()?;
        let may_be_one =
            |line: &&str| self.may_hold_a_layer("", line.trim(), Some(rules.grid.side));
        if let Some(layer) = self.lacking().filter(|_| self.lacks_a_layer(&rules, &board))
            && above.iter().chain(&below).any(may_be_one)
        {
            return Some(format!("the {layer} beside this board are in a form that is not known"));
        }
        settings.into_iter().find_map(|text| match heading(text) {
            Some([rows, columns, each]) => self
                .contradiction(&rules, &board, Name::Side, "size", &format!("{rows}x{columns}"))
                .or_else(|| self.contradiction(&rules, &board, self.name("stars"), "stars", each)),
            None => self.contradiction_in(&rules, &board, text),
        })
    }
}

/// Some collections head a grid with its rows, its columns and its number to a unit.
fn heading(line: &str) -> Option<[&str; 3]> {
    let words: [&str; 3] = Vec::from_iter(line.split_whitespace()).try_into().ok()?;
    (words[0] == words[1] && words.iter().all(|word| word.parse::<u8>().is_ok())).then_some(words)
}

/// Some programs copy a game as three grids: the givens, the player's position and the candidates.
fn set_positions_aside(rules: &Rules, findings: &mut Findings) {
    let is_grid = |found: &Found| found.last_line > found.line;
    let has_candidates =
        |found: &Found| is_grid(found) && found.text.lines().any(|row| is_pencilled(rules, row));
    let goes_on_from = |found: &Found, puzzle: &Found| {
        let boards =
            [found, puzzle].map(|one| is_grid(one).then(|| rules.read_cells(&one.text).ok()));
        let [Some(Some(later)), Some(Some(first))] = boards else { return false };
        let is_kept = |entity| (first.cells_of(entity) - later.cells_of(entity)).is_empty();
        rules.is_dense()
            && (rules.grid.side as u32..later.filled().len()).contains(&first.filled().len())
            && rules.entities().all(is_kept)
    };
    let mut kept: Vec<Found> = Vec::new();
    let mut all = std::mem::take(&mut findings.puzzles).into_iter().peekable();
    while let Some(mut found) = all.next() {
        let last = kept.last().filter(|last| is_grid(last) && last.problem.is_none());
        let is_position = last.is_some_and(|last| goes_on_from(&found, last));
        let is_copied = last.is_some() && has_candidates(&found)
            || is_position && all.peek().is_some_and(has_candidates);
        if is_copied {
            findings.skipped.extend(found.line..=found.last_line);
            continue;
        }
        if is_position || has_candidates(&found) {
            found.problem = Some(if is_position { PLAYED } else { PENCILLED }.into());
        }
        kept.push(found);
    }
    findings.puzzles = kept;
}
