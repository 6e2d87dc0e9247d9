//! What the name of a field says of it, and whether its value agrees with the puzzle. Only files need this.

use pawdoku_base::indices::BOARD;
use pawdoku_base::rule_file::{MAX_SIDE, MIN_SIDE, PerUnit};

use crate::board::{Board, Cell, number_layer};
use crate::rules::{RuleSet, Rules};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Name {
    Side,
    Quota,
    /// The board's own number, such as its count of mines.
    Total,
    Givens,
    /// A solution, or a player's position.
    Played,
    /// A part of the puzzles of some other game.
    OtherRules,
    Other,
}

const SIDES: [&str; 8] =
    ["size", "side", "width", "height", "rows", "cols", "columns", "dimension"];
const GIVENS: [&str; 9] = [
    "given", "fixed", "locked", "initial", "prefill", "preplace", "starting", "reveal", "editable",
];
const PLAYED: [&str; 7] =
    ["solution", "answer", "solved", "progress", "state", "current", "player"];
const OTHER_RULES: [&str; 6] = ["cages", "thermo", "arrows", "kropki", "inequalit", "terrain"];
const DESCRIPTIONS: [&str; 14] = [
    "meta",
    "info",
    "config",
    "setting",
    "option",
    "param",
    "rule",
    "constraint",
    "board",
    "grid",
    "puzzle",
    "level",
    "size",
    "dimension",
];
const RATINGS: [&str; 3] = ["difficult", "rating", "rated"];
/// Stars that never touch need a side of so many times their number to a row.
const SIDE_FOR_A_STAR: usize = 4;

fn letters(name: &str) -> String {
    name.to_lowercase().replace(|one: char| !one.is_alphabetic(), "")
}

/// Whether the `size` in an object of this name is the board's, and not a picture's or a page's.
pub(super) fn describes_the_puzzle(name: &str) -> bool {
    let name = letters(name);
    DESCRIPTIONS.iter().any(|word| name.contains(word))
}

/// Such as `r1` or `col3`.
pub(super) fn names_a_line(name: &str) -> bool {
    let start = name.trim_end_matches(char::is_numeric);
    start != name && matches!(start.trim_end_matches('_'), "r" | "c" | "row" | "col")
}

/// Whether these are more stars than a board of `side` has to a row, or a fraction of one.
pub(super) fn is_a_rating(name: &str, text: &str, side: usize) -> bool {
    let is_rating = |stars: f64| {
        stars.fract() > 0.0
            || (4.0..=5.0).contains(&stars) && SIDE_FOR_A_STAR * stars as usize > side
    };
    name.eq_ignore_ascii_case("stars") && text.parse().is_ok_and(is_rating)
}

impl RuleSet {
    pub(super) fn name(&self, name: &str) -> Name {
        let (whole, last) = (letters(name), letters(name.rsplit('.').next().unwrap_or(name)));
        let without = |starts: &[&str]| {
            starts.iter().find_map(|start| last.strip_prefix(start)).unwrap_or(&last).to_owned()
        };
        let has_one_of = |words: &[&str]| words.iter().any(|word| whole.contains(word));
        let counted = without(&["numberof", "num", "total", "n"]);
        let counted = counted.split("per").next().unwrap_or_default().trim_end_matches("count");
        let is_named = |piece: usize| {
            counted.trim_end_matches('s')
                == letters(&self.file.pieces[piece].name).trim_end_matches('s')
        };
        let is_alone = self.file.cast.entities().len() == 1;
        // Elsewhere `stars` is a rating.
        let is_quota =
            self.has_regions() && is_alone && (matches!(counted, "star" | "stars") || is_named(0));
        if SIDES.contains(&without(&["grid", "board", "num", "n"]).as_str()) {
            Name::Side
        } else if is_alone && is_named(0) && self.file.numbered(|_| true).contains(BOARD) {
            Name::Total
        } else if is_quota || last == "perunit" {
            Name::Quota
        } else if has_one_of(&GIVENS) && !whole.contains("unlock")
            || last == "clues"
            || self.file.cast.clues().any(is_named)
        {
            Name::Givens
        } else if has_one_of(&PLAYED) {
            Name::Played
        } else if has_one_of(&OTHER_RULES) && !self.has_terrain() && !self.has_entries {
            Name::OtherRules
        } else {
            Name::Other
        }
    }

    /// A side, a number to a unit or a total that is not the board's or the rules'.
    pub(super) fn contradiction(
        &self,
        rules: &Rules,
        board: &Board,
        kind: Name,
        name: &str,
        text: &str,
    ) -> Option<String> {
        let (side, per_unit) = (rules.grid.side, &self.file.layout.per_unit);
        let values = text.trim_end_matches(|unit: char| !unit.is_numeric()).split(['x', 'X', '×']);
        let values = values.map(|value| value.trim().trim_end_matches(".0").parse());
        let values: Vec<usize> = values.collect::<Result<_, _>>().ok()?;
        // A size may also count the cells or the givens, or be that of a box.
        let largest = if rules.grid.box_shape.is_some() { MAX_SIDE } else { 2 * MAX_SIDE };
        let is_other_side = |&value: &usize| {
            (MIN_SIDE..=largest).contains(&value)
                && ![side, side * side, side.isqrt()].contains(&value)
        };
        match (kind, per_unit) {
            (Name::Side, _)
                if text.ends_with(char::is_numeric) && values.iter().any(is_other_side) =>
            {
                Some(format!("`{name}` is {text}, but the board is {side}×{side}"))
            }
            (Name::Quota, &PerUnit::Each(each)) if !is_a_rating(name, text, side) => {
                let each = each as usize;
                (![0, each, each * side].contains(&values[0]))
                    .then(|| format!("`{name}` is {text}, but these rules have per_unit = {each}"))
            }
            (Name::Total, _) => {
                let (layer, corner, total) = (number_layer(BOARD), Cell::at(0, 0), values[0]);
                let is_shown = board.cells_of(layer).contains(corner)
                    && board.number(layer, corner) as usize == total;
                (!is_shown).then(|| {
                    format!("`{name}` is {total}, but the puzzle lacks the entry board={total}")
                })
            }
            _ => None,
        }
    }

    /// The same for the settings in a text.
    pub(super) fn contradiction_in(
        &self,
        rules: &Rules,
        board: &Board,
        text: &str,
    ) -> Option<String> {
        let mut settings = self.settings_in(text).into_iter();
        settings
            .find_map(|(kind, name, value)| self.contradiction(rules, board, kind, &name, &value))
    }

    /// Such as `stars: 2`, `2 stars` or `size 8`; each as its kind, its name and its value.
    pub(super) fn settings_in(&self, text: &str) -> Vec<(Name, String, String)> {
        if !text.contains(char::is_numeric) {
            return Vec::new();
        }
        let is_rated = RATINGS.iter().any(|word| letters(text).contains(word));
        let spelled = text.replace(" per ", "_per_").replace('★', " star ");
        let words = spelled.split(|one: char| !one.is_alphanumeric() && !"_×".contains(one));
        let words = Vec::from_iter(words.filter(|word| !word.is_empty()));
        let word_at = |place: Option<usize>| {
            place.and_then(|place| words.get(place)).map_or("", |word| *word)
        };
        let is_number = |word: &&str| word.starts_with(char::is_numeric);
        let settings = words.iter().enumerate().filter_map(|(place, &name)| {
            let kind = (!is_number(&name)).then(|| self.name(name))?;
            let [earlier, before] = [2, 1].map(|back| word_at(place.checked_sub(back)));
            let (after, has) =
                (word_at(Some(place + 1)), |end| spelled.contains(&format!("{name}{end}")));
            // "Queens 12", "Level 3 Queens" and "2 Star Battle" are titles.
            let is_counted = letters(name).starts_with("star") || kind == Name::Total;
            let is_assigned = kind == Name::Side || [":", "=", " =", "\""].into_iter().any(has);
            let follows = is_assigned || is_counted && name.len() > "star".len();
            let leads = is_counted
                && !is_rated
                && !text.contains("★★")
                && !earlier.starts_with(char::is_alphabetic)
                && !after.eq_ignore_ascii_case("battle")
                && before.len() <= 2;
            let value = [(follows, after), (leads, before)]
                .into_iter()
                .find(|(may, word)| *may && is_number(word))?
                .1;
            matches!(kind, Name::Side | Name::Quota | Name::Total)
                .then(|| (kind, name.to_owned(), value.to_owned()))
        });
        settings.collect()
    }
}
