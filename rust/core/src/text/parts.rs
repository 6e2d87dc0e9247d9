//! What a field or a grid is to a puzzle: all of it, or one layer. A line's fields, grids that follow each
//! other and a table's columns are all put together here.

use pawdoku_base::rule_file::MIN_SIDE;

use super::layers::{items, layer};
use super::puzzlink;
use super::regions::Maps;
use crate::board::Board;
use crate::rules::RuleSet;

/// Text with fewer items is no board, even with a cell missing.
pub(super) const SMALLEST_PART: usize = MIN_SIDE * MIN_SIDE - 1;
const MOST_LABELS: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Puzzle,
    Cells,
    Regions,
    Terrain,
}

#[derive(Clone, Copy)]
pub(super) struct Part {
    pub role: Role,
    /// How many cells it has.
    pub size: usize,
    /// If not, it is damaged, and its role is what it looks most like.
    pub is_read: bool,
    pub is_solved: bool,
    /// Cells that may as well be terrain, such as blank ones.
    pub may_be_terrain: bool,
}

impl Part {
    pub fn can_be(&self, role: Role) -> bool {
        self.role == role || role == Role::Terrain && self.may_be_terrain
    }

    pub fn is_as_large_as(&self, other: &Self) -> bool {
        let (less, more) = (self.size.min(other.size), self.size.max(other.size));
        less == more || !(self.is_read && other.is_read) && 2 * less >= more
    }
}

/// What a text has for each cell of its first layer.
pub(super) fn items_of(text: &str) -> Vec<&str> {
    let first = text.split(':').next().unwrap_or(text);
    layer(first, "").unwrap_or_else(|_| first.lines().flat_map(items).collect())
}

/// The different ones, as far as there could be so many in a board.
pub(super) fn distinct<'a>(items: &[&'a str]) -> Vec<&'a str> {
    let mut seen = Vec::new();
    for item in items {
        if seen.len() < MOST_LABELS && !seen.contains(item) {
            seen.push(*item);
        }
    }
    seen
}

/// Among cells, little but the blank stands next to its like. In a map, most labels do.
pub(super) fn looks_like_a_map(labels: &[&str], has_its_regions: bool) -> bool {
    let (side, mut in_patches) = ((labels.len() + 2).isqrt(), Vec::new());
    for (place, label) in labels.iter().enumerate() {
        let is_like = |step: usize| labels.get(place + step) == Some(label);
        if is_like(side) || (place + 1) % side != 0 && is_like(1) {
            in_patches.push(*label);
        }
    }
    let patches = distinct(&in_patches).len();
    !labels.contains(&".") && patches >= 2 && (has_its_regions || 2 * patches > side)
}

/// A board repeats a few labels many times, as words, dates and hashes do not.
pub(super) fn looks_like_a_board(text: &str) -> bool {
    let items = items_of(text);
    let (size, labels) = (items.len(), distinct(&items).len());
    let is_a_rule = labels == 1 && !matches!(items[0], "." | "0");
    let are_few = labels < MOST_LABELS && (labels <= size.isqrt() + 2 || 5 * labels <= size);
    size >= SMALLEST_PART && !is_a_rule && are_few
}

impl RuleSet {
    pub(super) fn part(&self, text: &str) -> Part {
        let is_whole = text.contains([':', '='])
            || !(self.has_regions() || self.has_terrain())
            || !matches!(puzzlink::read(text, &self.file), Ok(None));
        let whole = is_whole.then(|| self.read_layers(text, None).ok()).flatten();
        let items = if whole.is_some() { Vec::new() } else { items_of(text) };
        let size = items.len();
        let part = |role, is_read, is_solved| Part {
            role,
            size,
            is_read,
            is_solved,
            may_be_terrain: false,
        };
        if is_whole {
            let Some((rules, board)) = whole else {
                return part(Role::Puzzle, false, false);
            };
            return Part {
                size: rules.grid.cells.len(),
                ..part(Role::Puzzle, true, rules.is_filled(&board))
            };
        }
        let rules = layer(text, "").and_then(|_| self.of_side(size.isqrt())).ok();
        let is_map =
            self.has_regions() && rules.is_some() && self.with_map(&items, Maps::Finished).is_ok();
        let is_terrain = self.has_terrain()
            && rules.as_ref().is_some_and(|rules| {
                self.read_terrain(text, rules, &mut Board::BLANK.clone()).is_ok()
            });
        if self.has_regions() && looks_like_a_map(&items, is_map) {
            return part(Role::Regions, is_map, false);
        }
        if let Ok((rules, board)) = self.read_cells_alone(text) {
            // Free entities are judged by the rules, which need the regions. Some write x for a star.
            let can_tell = !(self.has_regions() && rules.has_free_entities());
            let is_solved = can_tell && rules.is_filled(&board)
                || self.has_regions()
                    && board.filled().is_empty()
                    && board.marked.len() as usize == rules.grid.side * rules.load()
                    && !rules.is_dense();
            return Part { may_be_terrain: is_terrain, ..part(Role::Cells, true, is_solved) };
        }
        let blanks = items.iter().filter(|item| matches!(**item, "." | "0" | "_" | "-")).count();
        if is_terrain {
            part(Role::Terrain, true, false)
        } else if is_map || self.has_regions() && 3 * blanks < size {
            part(Role::Regions, is_map, false)
        } else {
            // Other tools mark a solution with symbols of their own, such as 1 and 0.
            let labels = distinct(&items);
            let count = |label: &&str| items.iter().filter(|item| *item == label).count();
            let is_solved = labels.len() == 2
                && rules.is_some_and(|rules| {
                    labels.iter().any(|label| count(label) == rules.grid.side * rules.load())
                });
            Part { may_be_terrain: self.has_terrain(), ..part(Role::Cells, false, is_solved) }
        }
    }
}

/// Which of a record's `parts` make its puzzle, in the order of puzzle text. A damaged part keeps its place,
/// so that the puzzle is refused, and not graded without it.
pub(super) fn arrange(parts: &[Part]) -> Vec<usize> {
    let largest = parts.iter().filter(|part| part.is_read).map(|part| part.size).max().unwrap_or(0);
    let rank = |&place: &usize| {
        let part = &parts[place];
        4 * u8::from(part.is_solved) + 2 * u8::from(!part.is_read) + u8::from(part.may_be_terrain)
    };
    let best = |role, taken: Option<usize>| {
        let fits = |&place: &usize| {
            let part = &parts[place];
            part.can_be(role) && Some(place) != taken && (part.is_read || 2 * part.size >= largest)
        };
        (0..parts.len()).filter(fits).min_by_key(rank)
    };
    let regions = best(Role::Regions, None);
    // Solved cells after a map are its solution.
    let cells = best(Role::Cells, None).filter(|&place| {
        let part = &parts[place];
        !part.is_solved || regions.is_none_or(|map| place < map && part.is_read)
    });
    let layers = Vec::from_iter([cells, regions, best(Role::Terrain, cells)].into_iter().flatten());
    match best(Role::Puzzle, None) {
        Some(whole) if layers.iter().all(|layer| rank(&whole) <= rank(layer)) => vec![whole],
        _ => layers,
    }
}

/// A part that is left over, but could stand for a `chosen` one. The record then fits two forms.
pub(super) fn rival(parts: &[Part], texts: &[&str], chosen: &[usize]) -> Option<usize> {
    (0..parts.len()).find(|place| {
        let part = &parts[*place];
        let is_spare = chosen.iter().all(|&taken| texts[taken] != texts[*place]);
        let has_its_role = chosen.iter().any(|&taken| parts[taken].role == part.role);
        part.is_read && !part.is_solved && is_spare && has_its_role
    })
}

/// The `chosen` ones among `texts` as the layers of one text.
pub(super) fn stacked(texts: &[&str], chosen: &[usize]) -> String {
    let layers = Vec::from_iter(chosen.iter().map(|&place| texts[place]));
    layers.join(if layers.iter().any(|layer| layer.contains('\n')) { "\n:\n" } else { ":" })
}
