//! A puzzle among the other fields of its record. Each of those is a part of it, agrees with it, or has
//! nothing to do with it; or else the record is refused. Only files need this, so WebAssembly lacks it.

use pawdoku_base::indices::CELL;
use pawdoku_base::rule_file::{MAX_SIDE, MIN_SIDE, read_cell};
use serde::Serialize;

use super::entries::{entries_in, with_entries};
use super::layers::words;
use super::names::{Name, describes_the_puzzle, is_a_rating, names_a_line};
use super::parts::{
    Part, Role, SMALLEST_PART, arrange, items_of, looks_like_a_board, rival, stacked,
};
use super::{Holds, MAX_TEXT_BYTES};
use crate::board::{Board, Cells};
use crate::rules::{RuleSet, Rules};

#[derive(Clone, Copy)]
struct Field<'a> {
    name: &'a str,
    kind: Name,
    text: &'a str,
}

#[derive(Serialize)]
pub struct Joined {
    pub text: String,
    /// The places of the other fields that became part of the text.
    pub used: Vec<usize>,
    pub problem: Option<String>,
}

fn numbers_in(text: &str) -> Vec<&str> {
    text.split(|one: char| !one.is_ascii_digit()).filter(|run| !run.is_empty()).collect()
}

/// Small numbers, places or signs, as other tools list those of a puzzle.
fn is_a_list(text: &str) -> bool {
    let (numbers, is_nested) = (numbers_in(text), text.starts_with(['[', '{']));
    let is_time = numbers.len() <= 6
        && text.as_bytes().windows(3).any(|three| {
            three[0].is_ascii_digit() && three[1] == b':' && three[2].is_ascii_digit()
        });
    let is_hash = text.len() > 2 * MIN_SIDE && text.bytes().all(|one| one.is_ascii_hexdigit());
    let are_enough = numbers.len() >= if text.starts_with('[') { 2 } else { MIN_SIDE };
    let has_words = text.split(|one: char| !one.is_alphabetic()).any(|word| word.len() > 1);
    // 8×8 is a size, and === a border.
    let has_signs = text.contains('=') || text.contains('×') && numbers.len() != 2;
    has_signs && (is_nested || !has_words && !text.contains("=="))
        || are_enough && !is_time && !is_hash && numbers.iter().all(|number| number.len() <= 3)
}

/// Whether the entries in `text` are those of another puzzle.
fn has_its_own_cells(text: &str) -> bool {
    words(text).iter().any(|word| word.find(':') >= Some(SMALLEST_PART))
}

/// Ones and zeros that say which cells are shown read as a sudoku with many 1s.
fn is_a_mask(rules: &Rules, board: &Board) -> bool {
    let ones = board.cells_of(0);
    rules.entities().len() >= MIN_SIDE
        && ones == board.filled()
        && ones.len() as usize > rules.grid.side * rules.quota(0) as usize
}

impl RuleSet {
    /// Its entries, if that is what a field is. A note may mention one, or a move such as `r3c4=2`.
    pub(super) fn entries_of(&self, text: &str) -> Option<Vec<String>> {
        let entries = text.contains('=').then(|| entries_in(text))?;
        let words = words(text).into_iter().filter(|word| word.contains(char::is_alphabetic));
        let cells_have_numbers = self.file.numbered(|_| true).iter().any(|subject| subject <= CELL);
        let is_a_move = |entry: &String| {
            let place = entry.split('=').next().unwrap_or_default();
            !cells_have_numbers && !place.contains('-') && read_cell(place).is_some()
        };
        (!entries.iter().all(is_a_move) && 2 * entries.len() >= words.count()).then_some(entries)
    }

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
            _ => match self.read(text) {
                Ok((rules, board)) if !is_a_mask(&rules, &board) => Holds::of(&rules, &board),
                _ => Holds::Other,
            },
        }
    }

    /// Whether [`Self::join`] must see such a field.
    pub fn bears_on_a_puzzle(&self, name: &str, text: &str) -> bool {
        let is_layer = self.layer_in(text).is_some_and(|part| !part.is_solved);
        match self.name(name) {
            Name::Side | Name::Quota | Name::Total => true,
            Name::Givens | Name::OtherRules if text.len() >= SMALLEST_PART || is_a_list(text) => {
                true
            }
            Name::Played => is_layer,
            _ => {
                is_layer
                    || self.entries_of(text).is_some()
                    || self.is_foreign_map(text)
                    || self.is_layered() && text.starts_with('{') && describes_the_puzzle(name)
                    || self.lacking().is_some() && self.may_hold_a_layer(name, text, None)
            }
        }
    }

    /// The puzzle of each record, which is its text or one of its layers, and then a field for each of
    /// `names`. If the user chose that first field, no other says what the givens are.
    pub fn join(&self, names: &[String], records: &[Vec<String>], is_chosen: bool) -> Vec<Joined> {
        let mut kinds = Vec::from_iter(names.iter().map(|name| self.name(name)));
        for (place, kind) in kinds.iter_mut().enumerate().filter(|(_, kind)| **kind == Name::Quota)
        {
            let rates = |record: &Vec<String>| {
                let rates_at = |side| is_a_rating(&names[place], &record[place + 1], side);
                rates_at(MIN_SIDE)
                    && self.read(&record[0]).is_ok_and(|(own, _)| rates_at(own.grid.side))
            };
            if records.iter().any(rates) {
                *kind = Name::Other;
            }
        }
        let joined = records.iter().map(|record| {
            let fields = names.iter().zip(&kinds).zip(&record[1..]);
            let others = fields.map(|((name, &kind), text)| Field { name, kind, text });
            self.join_one(&record[0], &Vec::from_iter(others), is_chosen)
        });
        joined.collect()
    }

    fn join_one(&self, main: &str, others: &[Field], is_chosen: bool) -> Joined {
        let mut joined = self.with_layers(main, others);
        for (place, &Field { kind, text, .. }) in others.iter().enumerate() {
            if self.has_entries
                && kind != Name::Played
                && let Some(entries) = self.entries_of(text)
                && let Ok((rules, board)) = self.read(&joined.text)
                && (self.lacks_a_layer(&rules, &board) || !has_its_own_cells(text))
            {
                let tidy = rules.write_board(&board);
                let whole = with_entries(tidy.clone(), &entries);
                if whole != tidy {
                    joined.text = whole;
                    joined.used.push(place);
                }
            }
        }
        if joined.problem.is_none()
            && joined.used.len() < others.len()
            && let Ok((rules, board)) = self.read(&joined.text)
        {
            let unused =
                others.iter().enumerate().filter(|(place, _)| !joined.used.contains(place));
            joined.problem = unused
                .filter(|(_, field)| !is_chosen || field.kind != Name::Givens)
                .find_map(|(_, &field)| self.objection(&rules, &board, field));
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
        let may_have_layers = others.iter().any(|field| field.text.len() >= SMALLEST_PART);
        let Some(first) = may_have_layers.then(|| self.layer_in(main)).flatten() else {
            return alone;
        };
        let (mut parts, mut texts, mut places) = (vec![first], vec![main], Vec::new());
        for (place, &Field { kind, text, .. }) in others.iter().enumerate() {
            let is_other = |part: &Part| {
                part.role != first.role || part.may_be_terrain || first.may_be_terrain
            };
            if kind != Name::Played
                && let Some(part) = self.layer_in(text).filter(is_other)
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
            let name = others[places[spare - 1]].name;
            format!("`{name}` and another field could be the same layer; choose one with --column")
        });
        let used = chosen.iter().filter_map(|part| Some(places[part.checked_sub(1)?])).collect();
        Joined { text: stacked(&texts, &chosen), used, problem }
    }

    /// Why a field that is no part of the puzzle cannot be passed over.
    fn objection(&self, rules: &Rules, board: &Board, field: Field) -> Option<String> {
        let (Field { name, kind, text }, is_bare) = (field, board.filled().is_empty());
        let cause = if kind == Name::Played {
            let is_cells = |part: Part| part.role == Role::Cells && part.is_read && !part.is_solved;
            (is_bare && self.shows_pieces() && self.layer_in(text).is_some_and(is_cells)).then_some(
                "may be the givens or a player's position; if the givens, choose it with --column",
            )
        } else if kind == Name::Givens && self.shows_other_cells(rules, board, text) {
            Some(
                "shows other cells than the puzzle does; the puzzle must hold all its givens and no more",
            )
        } else if kind == Name::OtherRules && (is_a_list(text) || looks_like_a_board(text)) {
            Some("is a part of the puzzle for which these rules have no place")
        } else if self.is_foreign_map(text) {
            Some("is a map of regions, which the puzzles of these rules do not have")
        } else if self.entries_of(text).is_some() {
            (!self.has_entries).then_some("holds numbers or marks, which these rules do not have")
        } else if let Some(layer) = self.lacking().filter(|_| self.lacks_a_layer(rules, board))
            && self.may_hold_a_layer(name, text, Some(rules.grid.side))
        {
            return Some(format!("`{name}` may hold the {layer}, but in a form that is not known"));
        } else {
            None
        };
        match cause {
            Some(cause) => Some(format!("`{name}` {cause}")),
            None if text.starts_with('{') => {
                describes_the_puzzle(name).then(|| self.contradiction_in(rules, board, text))?
            }
            None => self.contradiction(rules, board, kind, name, text),
        }
    }

    /// What a puzzle's text can do without, though hardly a real puzzle does.
    pub(super) fn lacking(&self) -> Option<&'static str> {
        let needs_givens = self.has_regions() && self.usual().is_dense();
        self.has_entries.then_some("numbers or marks").or(needs_givens.then_some("givens"))
    }

    pub(super) fn lacks_a_layer(&self, rules: &Rules, board: &Board) -> bool {
        match self.has_entries {
            true => rules.entries(board).is_empty(),
            false => self.lacking().is_some() && board.filled().is_empty(),
        }
    }

    /// As a list, as a digit or a field for each line of a board, or as a second board.
    pub(super) fn may_hold_a_layer(&self, name: &str, text: &str, side: Option<usize>) -> bool {
        let is_digit_each = text.bytes().all(|byte| byte.is_ascii_digit())
            && side.map_or((MIN_SIDE..=MAX_SIDE).contains(&text.len()), |side| side == text.len());
        let is_board = || match self.read(text) {
            Ok((rules, board)) => !rules.is_filled(&board) && !self.lacks_a_layer(&rules, &board),
            Err(_) => true,
        };
        is_digit_each && self.usual().has_numbers()
            || names_a_line(name)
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
}
