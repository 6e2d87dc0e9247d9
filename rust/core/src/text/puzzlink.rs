//! Star Battle addresses of puzz.link: `…/p?starbattle/WIDTH/HEIGHT/STARS/WALLS`.
//!
//! The walls are bits, five to a base-32 digit with the highest first: those between side-by-side
//! cells row by row, padded to a whole digit, then those between stacked cells.

use pawdoku_base::rule_file::{KING, MIN_SIDE, PerUnit};

use super::TextError;
use super::layers::fault;
use crate::board::{Board, MAX_SIDE};
use crate::rules::{RuleFile, Rules};

const SITE: &str = "https://puzz.link/p?";
const GENRE: &str = "starbattle";

/// The numbers of the two cells on each side of every wall, for each of the two runs of bits.
fn walls(side: usize) -> [Vec<(usize, usize)>; 2] {
    let beside =
        (0..side * side).filter(|cell| cell % side < side - 1).map(|cell| (cell, cell + 1));
    [beside.collect(), (0..side * (side - 1)).map(|cell| (cell, cell + side)).collect()]
}

pub(super) fn is_address(text: &str) -> bool {
    text.contains("://") && text.contains('?') || text.contains(GENRE)
}

/// For each cell, the number of its region from 1; `None` if `text` is no address.
pub(super) fn read(text: &str, file: &RuleFile) -> Result<Option<Vec<usize>>, TextError> {
    // Sites and apps add parameters and a fragment of their own.
    let mut parameters = text.trim().rsplit('?').next().unwrap_or_default().split(['&', '#']);
    let Some(query) = parameters.find(|one| one.matches('/').count() > 1) else { return Ok(None) };
    let parts: Vec<_> = query.trim_end_matches(['/', '=']).split('/').collect();
    let is_size = |part: &str| part.len() <= 2 && part.parse::<usize>().is_ok();
    let numbers = match &parts[..] {
        [genre, rest @ ..] if genre.starts_with(GENRE) => rest,
        [width, height, stars, _] if [width, height, stars].iter().all(|part| is_size(part)) => {
            &parts[..]
        }
        [file, ..] if file.starts_with("pzprv3") => {
            return fault("the address holds a saved file, whose form is not known; export a URL");
        }
        [genre, _, _, ..] if text.contains("://") && text.contains('?') => {
            return fault(format!("the address is of the genre {genre:?}, not {GENRE:?}"));
        }
        _ => return Ok(None),
    };
    let number = |index: usize| numbers.get(index).and_then(|part| part.parse::<usize>().ok());
    let (Some(side), Some(height), Some(stars), [_, _, _, data]) =
        (number(0), number(1), number(2), numbers)
    else {
        return fault(format!("an address ends in {GENRE}/WIDTH/HEIGHT/STARS/WALLS"));
    };
    if !file.layout.has_own_regions() {
        return fault("an address holds regions, which the puzzles of these rules do not have");
    }
    if side != height || !(MIN_SIDE..=MAX_SIDE).contains(&side) {
        return fault(format!(
            "the address is of a {side}×{height} board; it must be a square of side {MIN_SIDE} to {MAX_SIDE}"
        ));
    }
    if file.layout.per_unit != PerUnit::Each(stars as u32) {
        return fault(format!(
            "the address has {stars} stars to a unit, but these rules have per_unit = {}",
            file.layout.per_unit.to_json(&file.pieces)
        ));
    }
    let digit = |(digit, place): (char, usize)| {
        digit.to_digit(32).map_or_else(
            || fault(format!("character {place} of the walls, {digit:?}, is not 0 to 9 or a to v")),
            Ok,
        )
    };
    let digits = data.chars().zip(1..).map(digit).collect::<Result<Vec<_>, _>>()?;
    let length = (side * (side - 1)).div_ceil(5);
    if digits.len() != 2 * length {
        return fault(format!(
            "the address has {} digits of walls, but a board of side {side} has {}",
            digits.len(),
            2 * length
        ));
    }
    let mut labels: Vec<usize> = (0..side * side).collect();
    for (walls, digits) in walls(side).iter().zip(digits.chunks(length)) {
        for (bit, &(a, b)) in walls.iter().enumerate() {
            if digits[bit / 5] >> (4 - bit % 5) & 1 == 0 {
                let (kept, merged) = (labels[a].min(labels[b]), labels[a].max(labels[b]));
                labels.iter_mut().filter(|label| **label == merged).for_each(|label| *label = kept);
            }
        }
    }
    let firsts: Vec<_> = (0..labels.len()).filter(|&cell| labels[cell] == cell).collect();
    Ok(Some(labels.iter().map(|label| firsts.partition_point(|first| first <= label)).collect()))
}

impl Rules {
    pub fn to_puzzlink(&self, board: &Board) -> Result<String, TextError> {
        let (grid, file) = (&self.grid, &self.file);
        let keeps_stars_apart = matches!(&file.roles.relations[..], [only] if only.at_most == Some(0) && only.offsets == KING);
        if !keeps_stars_apart
            || file.may_have_wide_counts()
            || !file.layout.has_own_regions()
            || file.pieces.len() > 1
            || file.layout.has_extra_units()
        {
            return fault(
                "only Star Battle has such an address: regions, and one entity that never touches itself",
            );
        }
        if (board.filled() | board.marked).any() {
            return fault("an address holds regions only, and this board has pieces or marks");
        }
        if let Some(region) = grid.regions().iter().find(|region| !region.is_connected()) {
            let first = region.first().unwrap_or_default();
            return fault(format!(
                "the region of {first} is in several pieces, which an address cannot tell"
            ));
        }
        let region = |cell: usize| grid.main_units(grid.cells[cell])[0];
        let digit = |walls: &[(usize, usize)]| {
            let bits =
                walls.iter().zip([16, 8, 4, 2, 1]).filter(|&(&(a, b), _)| region(a) != region(b));
            char::from_digit(bits.map(|(_, value)| value).sum(), 32)
        };
        let data: String =
            walls(grid.side).iter().flat_map(|walls| walls.chunks(5)).filter_map(digit).collect();
        Ok(format!("{SITE}{GENRE}/{0}/{0}/{1}/{data}", grid.side, self.quota(0)))
    }
}
