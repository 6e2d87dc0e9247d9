//! A puzzle among the other fields of its record. Each of those is a part of it, agrees with it, or has
//! nothing to do with it; or else the record is refused. Only files need this, so WebAssembly lacks it.

use pawdoku_base::rule_file::{MIN_SIDE, PerUnit};
use serde::Serialize;

use super::entries::{entries_in, with_entries};
use super::layers::words;
use super::parts::{
    Part, Role, SMALLEST_PART, arrange, items_of, looks_like_a_board, rival, stacked,
};
use super::{Holds, MAX_TEXT_BYTES};
use crate::board::{Board, Cells, MAX_SIDE};
use crate::rules::{RuleSet, Rules};

/// A name and a value.
pub type Field = (String, String);

#[derive(Serialize)]
pub struct Joined {
    pub text: String,
    /// The places of the other fields that became part of the text.
    pub used: Vec<usize>,
    pub problem: Option<String>,
}

/// What a field's name says of it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Name {
    Side,
    Quota,
    Givens,
    /// A solution, or a player's position.
    Played,
    Other,
}

const SIDES: [&str; 8] =
    ["size", "side", "width", "height", "rows", "cols", "columns", "dimension"];
const GIVENS: [&str; 6] = ["given", "fixed", "locked", "initial", "prefill", "editable"];
const PLAYED: [&str; 7] =
    ["solution", "answer", "solved", "progress", "state", "current", "player"];

/// Its entries, if that is what a field is; a note may mention one too.
fn entries_of(text: &str) -> Option<Vec<String>> {
    let entries = text.contains('=').then(|| entries_in(text))?;
    let words = words(text).into_iter().filter(|word| word.contains(char::is_alphabetic));
    (!entries.is_empty() && 2 * entries.len() >= words.count()).then_some(entries)
}

fn numbers_in(text: &str) -> Vec<&str> {
    text.split(|one: char| !one.is_ascii_digit()).filter(|run| !run.is_empty()).collect()
}

/// Small numbers, places or signs, as other tools list those of a puzzle.
pub(super) fn is_a_list(text: &str) -> bool {
    let (numbers, is_array) = (numbers_in(text), text.starts_with('['));
    let words = text.split(|one: char| !one.is_alphabetic()).filter(|word| word.len() > 1).count();
    let is_time =
        text.as_bytes().windows(2).any(|pair| pair[0] == b':' && pair[1].is_ascii_digit());
    let is_plain = text.starts_with('{') || words <= 1 && !(is_time && numbers.len() <= 6);
    let are_enough =
        if is_array { numbers.len() >= 2 } else { is_plain && numbers.len() >= MIN_SIDE };
    let has_signs = text.contains(['=', '×']) && (is_array || words == 0 && text.contains('.'));
    has_signs || are_enough && numbers.iter().all(|number| number.len() <= 3)
}

impl RuleSet {
    /// What a table's cell holds.
    pub fn holds(&self, text: &str) -> Holds {
        match self
            .layer_in(text)
            .filter(|part| part.is_read)
            .map(|part| (part.role, part.is_solved))
        {
            Some((_, true)) => Holds::Solved,
            Some((Role::Cells, _)) => Holds::Cells,
            Some((Role::Regions, _)) => Holds::Regions,
            Some((Role::Terrain, _)) => Holds::Terrain,
            _ => self.read(text).map_or(Holds::Other, |(rules, board)| Holds::of(&rules, &board)),
        }
    }

    /// Whether [`Self::join`] must see such a field.
    pub fn bears_on_a_puzzle(&self, name: &str, text: &str) -> bool {
        let is_layer = self.layer_in(text).is_some_and(|part| !part.is_solved);
        match self.name(name) {
            Name::Side | Name::Quota => true,
            Name::Givens if text.parse::<u16>().is_err() => true,
            Name::Played => is_layer,
            _ => {
                is_layer
                    || entries_of(text).is_some()
                    || self.is_foreign_map(text)
                    || self.is_layered() && text.starts_with('{')
                    || self.has_entries && self.may_hold_entries(text, None)
            }
        }
    }

    /// The puzzle of a record, whose text or one of whose layers is `main`. If the user chose that field,
    /// no other says what the givens are.
    pub fn join(&self, main: &str, others: &[Field], is_chosen: bool) -> Joined {
        let mut joined = self.with_layers(main, others);
        for (place, (name, text)) in others.iter().enumerate() {
            if self.has_entries
                && self.name(name) != Name::Played
                && let Some(entries) = entries_of(text)
                && let Ok((rules, board)) = self.read(&joined.text)
            {
                let tidy = rules.write_board(&board);
                let whole = with_entries(tidy.clone(), &entries);
                if whole != tidy {
                    joined.text = whole;
                    joined.used.push(place);
                }
            }
        }
        if let (None, Ok((rules, board))) = (&joined.problem, self.read(&joined.text)) {
            let unused =
                others.iter().enumerate().filter(|(place, _)| !joined.used.contains(place));
            joined.problem = unused
                .filter(|(_, (name, _))| !is_chosen || self.name(name) != Name::Givens)
                .find_map(|(_, (name, text))| self.objection(&rules, &board, name, text));
        }
        joined
    }

    /// The layer that a field is, or looks like.
    fn layer_in(&self, text: &str) -> Option<Part> {
        let may_be =
            (SMALLEST_PART..=MAX_TEXT_BYTES).contains(&text.len()) && self.layers().len() > 1;
        let part = may_be.then(|| self.part(text))?;
        (part.role != Role::Puzzle && (part.is_read || looks_like_a_board(text))).then_some(part)
    }

    fn with_layers(&self, main: &str, others: &[Field]) -> Joined {
        let alone = Joined { text: main.into(), used: Vec::new(), problem: None };
        let Some(first) = self.layer_in(main) else { return alone };
        let (mut parts, mut texts, mut places) = (vec![first], vec![main], Vec::new());
        for (place, (name, text)) in others.iter().enumerate() {
            let is_other = |part: &Part| {
                part.role != first.role || part.may_be_terrain || first.may_be_terrain
            };
            if let Some(part) = self.layer_in(text).filter(is_other)
                && self.name(name) != Name::Played
            {
                parts.push(part);
                texts.push(text);
                places.push(place);
            }
        }
        let chosen = arrange(&parts);
        if !chosen.contains(&0) {
            return alone;
        }
        let problem = rival(&parts, &texts, &chosen).map(|spare| {
            let name = &others[places[spare - 1]].0;
            format!("`{name}` and another field could be the same layer; choose one with --column")
        });
        let used = chosen.iter().filter_map(|part| Some(places[part.checked_sub(1)?])).collect();
        Joined { text: stacked(&texts, &chosen), used, problem }
    }

    pub(super) fn name(&self, name: &str) -> Name {
        let letters =
            |name: &str| name.to_lowercase().replace(|one: char| !one.is_alphabetic(), "");
        let (whole, last) = (letters(name), letters(name.rsplit('.').next().unwrap_or(name)));
        let without = |starts: &[&str]| {
            starts.iter().find_map(|start| last.strip_prefix(start)).unwrap_or(&last).to_owned()
        };
        let counted = without(&["numberof", "num", "n"]);
        let counted = counted.split("per").next().unwrap_or_default().trim_end_matches("count");
        let is_named = |piece: usize| {
            counted.trim_end_matches('s')
                == letters(&self.file.pieces[piece].name).trim_end_matches('s')
        };
        // Elsewhere `stars` is a rating.
        let is_quota = self.has_regions()
            && self.file.cast.entities().len() == 1
            && (matches!(counted, "star" | "stars") || is_named(0));
        if SIDES.contains(&without(&["grid", "board", "num", "n"]).as_str()) {
            Name::Side
        } else if is_quota || last == "perunit" {
            Name::Quota
        } else if GIVENS.iter().any(|word| whole.contains(word))
            || last == "clues"
            || self.file.cast.clues().any(is_named)
        {
            Name::Givens
        } else if PLAYED.iter().any(|word| whole.contains(word)) {
            Name::Played
        } else {
            Name::Other
        }
    }

    /// Why a field that is no part of the puzzle cannot be passed over.
    fn objection(&self, rules: &Rules, board: &Board, name: &str, text: &str) -> Option<String> {
        let (kind, is_bare) = (self.name(name), board.filled().is_empty());
        let cause = if kind == Name::Played {
            let is_cells = |part: Part| part.role == Role::Cells && part.is_read && !part.is_solved;
            (is_bare && self.shows_pieces() && self.layer_in(text).is_some_and(is_cells)).then_some(
                "may be the givens or a player's position; if the givens, choose it with --column",
            )
        } else if kind == Name::Givens && self.shows_other_cells(rules, board, text) {
            Some(
                "shows other cells than the puzzle does; the puzzle must hold all its givens and no more",
            )
        } else if self.is_foreign_map(text) {
            Some("is a map of regions, which the puzzles of these rules do not have")
        } else if entries_of(text).is_some() {
            (!self.has_entries).then_some("holds numbers or marks, which these rules do not have")
        } else {
            (self.lacks_entries(rules, board) && self.may_hold_entries(text, Some(rules.grid.side)))
                .then_some("may hold the numbers or marks, but in a form that is not known")
        };
        match cause {
            Some(cause) => Some(format!("`{name}` {cause}")),
            None if text.starts_with('{') => self.contradiction_in(rules, text),
            None => self.contradiction(rules, name, text),
        }
    }

    pub(super) fn lacks_entries(&self, rules: &Rules, board: &Board) -> bool {
        self.has_entries && rules.entries(board).is_empty()
    }

    /// As a list, as a digit for each line of a board, or as a second board.
    fn may_hold_entries(&self, text: &str, side: Option<usize>) -> bool {
        let is_digit_each = text.bytes().all(|byte| byte.is_ascii_digit())
            && side.map_or((MIN_SIDE..=MAX_SIDE).contains(&text.len()), |side| side == text.len());
        let is_board = || match self.read(text) {
            Ok((rules, board)) => !rules.is_filled(&board) && !self.lacks_entries(&rules, &board),
            Err(_) => true,
        };
        is_digit_each && self.usual().has_numbers()
            || is_a_list(text)
            || text.len() <= MAX_TEXT_BYTES && looks_like_a_board(text) && is_board()
    }

    /// Whether a board, a mask or a list of the givens differs from what `board` shows.
    fn shows_other_cells(&self, rules: &Rules, board: &Board, text: &str) -> bool {
        let (items, cells) = (items_of(text), &rules.grid.cells);
        if items.len() != cells.len() {
            let is_list = text.starts_with(['[', '{']) && text.contains(char::is_numeric);
            return board.filled().is_empty() && (is_list || is_a_list(text));
        }
        let open = cells.iter().position(|&cell| !board.filled().contains(cell));
        open.is_some_and(|open| {
            let shown = cells.iter().zip(&items).filter(|(_, item)| **item != items[open]);
            let shown: Cells = shown.map(|(&cell, _)| cell).collect();
            // A field may list the givens alone, or one kind of clue.
            let of_kind = |piece| board.cells_of(piece) == shown;
            let givens: Cells = rules.entities().map(|entity| board.cells_of(entity)).collect();
            shown != board.filled() && shown != givens && !rules.cast.clues().any(of_kind)
        })
    }

    /// A side or a number to a unit that is not the board's or the rules'.
    pub(super) fn contradiction(&self, rules: &Rules, name: &str, text: &str) -> Option<String> {
        let (side, per_unit) = (rules.grid.side, &self.file.layout.per_unit);
        let values =
            text.split(['x', 'X', '×']).map(|value| value.trim().trim_end_matches(".0").parse());
        let values: Vec<usize> = values.collect::<Result<_, _>>().ok()?;
        // A size may also count the cells, or be that of a box.
        let is_other_side = |&value: &usize| {
            (MIN_SIDE..=2 * MAX_SIDE).contains(&value)
                && ![side, side * side, side.isqrt()].contains(&value)
        };
        match (self.name(name), per_unit) {
            (Name::Side, _) if values.iter().any(is_other_side) => {
                Some(format!("`{name}` is {text}, but the board is {side}×{side}"))
            }
            (Name::Quota, &PerUnit::Each(each)) => {
                let each = each as usize;
                (![each, each * side].contains(&values[0]))
                    .then(|| format!("`{name}` is {text}, but these rules have per_unit = {each}"))
            }
            _ => None,
        }
    }

    /// The same for the pairs in a text, such as `stars: 2`.
    pub(super) fn contradiction_in(&self, rules: &Rules, text: &str) -> Option<String> {
        pairs(text).into_iter().find_map(|(name, value)| self.contradiction(rules, name, value))
    }
}

/// Each word of `text`, with the number that follows it.
pub(super) fn pairs(text: &str) -> Vec<(&str, &str)> {
    let words = text.split(|one: char| !one.is_alphanumeric() && !"_×".contains(one));
    let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
    let pairs = words.windows(2).filter(|pair| pair[1].starts_with(char::is_numeric));
    pairs.map(|pair| (pair[0], pair[1])).collect()
}
