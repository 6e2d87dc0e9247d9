//! One `[[rules]]` entry: **each** such piece **sees** so many of those **within** a reach.

use super::Layout;
use super::node::{Node, Result};
use super::reach::ReachName;
use crate::indices::{IndexSet, Offset};

const KEYS: [&str; 7] = ["each", "sees", "within", "at_least", "at_most", "exactly", "text"];

#[derive(Clone, Debug)]
pub struct Rule {
    pub each: IndexSet,
    pub sees: IndexSet,
    /// Sorted and distinct.
    pub offsets: Vec<Offset>,
    pub reach: Option<ReachName>,
    pub kind: Kind,
    pub text: Option<String>,
}

/// How many pieces a rule lets one see. No upper bound but that of `None` is zero.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    None,
    AtLeast(u32),
    AtMost(u32),
    Exactly(u32),
    Between(u32, u32),
}

impl Kind {
    fn of(least: u32, most: Option<u32>) -> Self {
        match (least, most) {
            (_, None) => Self::AtLeast(least),
            (_, Some(0)) => Self::None,
            (0, Some(most)) => Self::AtMost(most),
            (_, Some(most)) if most == least => Self::Exactly(most),
            (_, Some(most)) => Self::Between(least, most),
        }
    }

    pub fn least(self) -> u32 {
        match self {
            Self::None | Self::AtMost(_) => 0,
            Self::AtLeast(least) | Self::Exactly(least) | Self::Between(least, _) => least,
        }
    }

    pub fn most(self) -> Option<u32> {
        match self {
            Self::None => Some(0),
            Self::AtLeast(_) => None,
            Self::AtMost(most) | Self::Exactly(most) | Self::Between(_, most) => Some(most),
        }
    }
}

impl Rule {
    pub(super) fn read(node: &Node, names: &[&str], layout: &Layout) -> Result<Self> {
        let table = node.table(&KEYS)?;
        let each = read_piece_set(table.require("each")?, names)?;
        let sees = read_piece_set(table.require("sees")?, names)?;
        let (reach, offsets) = read_reach(table.require("within")?, layout.widest_side())?;
        let bound =
            |key| table.read(key, |node| Ok(node.integer(0..=layout.most_cells() - 1)? as u32));
        let kind = match (bound("at_least")?, bound("at_most")?, bound("exactly")?) {
            (None, None, None) => {
                return Err(node.error("a rule needs at_least, at_most or exactly"));
            }
            (None, None, Some(count)) => Kind::of(count, Some(count)),
            (_, _, Some(_)) => {
                return Err(node.error("exactly cannot stand with at_least or at_most"));
            }
            (Some(least), Some(most), None) if least > most => {
                return Err(node.error(format!("at_least ({least}) is more than at_most ({most})")));
            }
            (least, most, None) => Kind::of(least.unwrap_or(0), most),
        };
        let text = table.read("text", Node::text)?.map(str::to_owned);
        Ok(Self { each, sees, offsets, reach, kind, text })
    }
}

fn read_piece_set(node: &Node, names: &[&str]) -> Result<IndexSet> {
    let items =
        if node.is_text() { vec![node.clone()] } else { node.items("a name or a list of names")? };
    if items.is_empty() {
        return Err(node.error("the list is empty; name at least one entity or clue"));
    }
    items.iter().map(|item| item.choice("piece", names)).collect()
}

fn read_reach(node: &Node, side: usize) -> Result<(Option<ReachName>, Vec<Offset>)> {
    if node.is_text() {
        let name = ReachName::ALL[node.choice("reach", &ReachName::ALL.map(ReachName::name))?];
        return Ok((Some(name), name.offsets(side)));
    }
    let farthest = side as i64 - 1;
    let mut offsets = Vec::new();
    for item in node.items("a reach's name or a list of [row, column] offsets")? {
        match item.pair("an offset [row, column], as in [[0, 1]]", -farthest..=farthest)? {
            (0, 0) => return Err(item.error("[0, 0] is the piece's own cell, which it never sees")),
            (rows, columns) => offsets.push((rows as i8, columns as i8)),
        }
    }
    if offsets.is_empty() {
        return Err(node.error("the list is empty; give at least one [row, column] offset"));
    }
    offsets.sort_unstable();
    offsets.dedup();
    // Packs and corpora store every reach spelled out.
    Ok((ReachName::ALL.into_iter().find(|name| name.offsets(side) == offsets), offsets))
}
