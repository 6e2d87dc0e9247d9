//! Where a rule looks: the reaches that have a name, and the `within` key.

use super::node::{Node, Result};
use crate::indices::Offset;
use crate::sorting::sort;

pub const HERE: Offset = (0, 0);
pub const ORTHOGONAL: [Offset; 4] = [(-1, 0), (0, -1), (0, 1), (1, 0)];
pub const KING: [Offset; 8] =
    [(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
const DIAGONAL: [Offset; 4] = [(-1, -1), (-1, 1), (1, -1), (1, 1)];
const KNIGHT: [Offset; 8] =
    [(-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1)];

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ReachName {
    Orthogonal,
    Diagonal,
    King,
    Knight,
    Up,
    Down,
    Left,
    Right,
    Here,
    /// The other cells of the piece's own box or region.
    Region,
}

impl ReachName {
    pub const ALL: [Self; 10] = {
        use ReachName::*;
        [Orthogonal, Diagonal, King, Knight, Up, Down, Left, Right, Here, Region]
    };

    pub fn name(self) -> &'static str {
        [
            "orthogonal",
            "diagonal",
            "king",
            "knight",
            "up",
            "down",
            "left",
            "right",
            "here",
            "region",
        ][self as usize]
    }

    pub fn is_ray(self) -> bool {
        matches!(self, Self::Up | Self::Down | Self::Left | Self::Right)
    }

    /// In order.
    fn offsets(self, side: usize) -> Vec<Offset> {
        let ray =
            |rows: i8, columns: i8| (1..side as i8).map(|n| (rows * n, columns * n)).collect();
        let mut offsets: Vec<Offset> = match self {
            Self::Orthogonal => ORTHOGONAL.into(),
            Self::Diagonal => DIAGONAL.into(),
            Self::King => KING.into(),
            Self::Knight => KNIGHT.into(),
            Self::Up => ray(-1, 0),
            Self::Down => ray(1, 0),
            Self::Left => ray(0, -1),
            Self::Right => ray(0, 1),
            Self::Here => vec![HERE],
            Self::Region => Vec::new(),
        };
        sort(&mut offsets);
        offsets
    }
}

/// The names of the reach, if they say all, and its offsets, both sorted and distinct; and whether it
/// takes in the region.
pub(super) fn read_reach(node: &Node, side: usize) -> Result<(Vec<ReachName>, Vec<Offset>, bool)> {
    let items = node.one_or_more("a reach's name, or a list of names or [row, column] offsets")?;
    if items.is_empty() {
        return Err(node.error("the list is empty; give at least one name or [row, column] offset"));
    }
    let farthest = side as i64 - 1;
    let (mut names, mut offsets) = (Vec::new(), Vec::new());
    for item in &items {
        if let Ok("row" | "column") = item.text() {
            return Err(
                item.error(r#"a row is the rays ["left", "right"], and a column ["up", "down"]"#)
            );
        }
        if item.is_text() {
            let name =
                ReachName::ALL[item.choice("reach", &ReachName::ALL.map(ReachName::name))?];
            names.push(name);
            offsets.extend(name.offsets(side));
            continue;
        }
        match item.pair("an offset [row, column], as in [[0, 1]]", -farthest..=farthest)? {
            (0, 0) => {
                let cause = "[0, 0] is the piece's own cell, which it never sees; for the terrain under it, write \"here\"";
                return Err(item.error(cause));
            }
            (rows, columns) => offsets.push((rows as i8, columns as i8)),
        }
    }
    sort(&mut offsets);
    offsets.dedup();
    // Packs and corpora store a reach of one name spelled out.
    let alone = ReachName::ALL.into_iter().find(|name| name.offsets(side) == offsets);
    let is_listed = |name: &ReachName| names.len() == items.len() && names.contains(name);
    let in_region = names.contains(&ReachName::Region);
    let names = match alone {
        Some(name) if !in_region => vec![name],
        _ => ReachName::ALL.into_iter().filter(is_listed).collect(),
    };
    Ok((names, offsets, in_region))
}
