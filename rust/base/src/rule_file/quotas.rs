//! The `per_unit` key: how many of each entity a unit holds.

use serde_json::{Value, json};

use super::PieceName;
use super::node::{Node, Result};
use crate::indices::Piece;

#[derive(Clone, PartialEq, Eq, Debug)]
pub enum PerUnit {
    Each(u32),
    /// The entities fill every unit in equal shares, whatever the side.
    Equal,
    /// Not all the same number. Units bind nothing of an entity that has none.
    ByEntity(Vec<Option<u32>>),
}

impl PerUnit {
    /// `side` is fixed where the board has boxes.
    pub(super) fn read(
        node: &Node,
        entities: &[&str],
        side: usize,
        is_fixed: bool,
    ) -> Result<Self> {
        let number = |node: &Node| Ok(node.integer(1..=side as i64)? as u32);
        if node.is_text() {
            let share = side / entities.len().max(1);
            return Ok(match node.choice("per_unit", &["any", "equal"])? {
                0 => Self::ByEntity(vec![None; entities.len()]),
                _ if share * entities.len() != side => {
                    return Err(node.error(not_divided(side, entities.len())));
                }
                _ if is_fixed => Self::Each(share as u32),
                _ => Self::Equal,
            });
        }
        if node.entries().is_err() {
            return number(node).map(Self::Each);
        }
        let table = node.table(entities)?;
        let quota = |name: &&str| match table.get(name) {
            Some(node) if node.is_text() => node.choice("quota", &["any"]).map(|_| None),
            Some(node) => number(node).map(Some),
            None => Ok(Some(1)),
        };
        let quotas: Vec<_> = entities.iter().map(quota).collect::<Result<_>>()?;
        Ok(match quotas.first() {
            Some(&Some(first)) if quotas.iter().all(|&quota| quota == Some(first)) => {
                Self::Each(first)
            }
            _ => Self::ByEntity(quotas),
        })
    }

    /// How many of `entity`, one of so many `entities`, a unit holds on a board of `side`.
    pub fn of(&self, entity: Piece, entities: usize, side: usize) -> Option<u32> {
        match self {
            Self::Each(quota) => Some(*quota),
            Self::Equal => Some((side / entities) as u32),
            Self::ByEntity(quotas) => quotas[entity],
        }
    }

    /// How many entities a unit must hold in all.
    pub(super) fn load(&self, entities: usize, side: usize) -> usize {
        (0..entities).filter_map(|entity| self.of(entity, entities, side)).sum::<u32>() as usize
    }

    /// Why a row of `side` cells cannot hold them.
    pub(super) fn lacks_room(&self, entities: usize, side: usize) -> Option<String> {
        let load = self.load(entities, side);
        Some(match self {
            Self::Each(1) | Self::ByEntity(_) if !(1..=side).contains(&entities) => {
                format!("a board of side {side} takes 1 to {side} entities, not {entities}")
            }
            _ if entities == 0 => "a board takes at least 1 entity".into(),
            Self::Each(quota) if load > side => {
                format!("a row of {side} cells cannot hold {quota} each of {entities} entities")
            }
            Self::Equal if load != side => not_divided(side, entities),
            Self::ByEntity(_) if load > side => {
                format!(
                    "a row of {side} cells cannot hold the {load} entities that per_unit asks for"
                )
            }
            Self::ByEntity(quotas) if load == side && quotas.contains(&None) => format!(
                "per_unit fills all {side} cells of a row, which leaves none for an entity with \"any\""
            ),
            _ => return None,
        })
    }

    pub fn to_json(&self, pieces: &[PieceName]) -> Value {
        let of = |quota: &Option<u32>| quota.map_or(json!("any"), |quota| json!(quota));
        match self {
            Self::Each(quota) => json!(quota),
            Self::Equal => json!("equal"),
            Self::ByEntity(quotas) if quotas.iter().all(Option::is_none) => json!("any"),
            Self::ByEntity(quotas) => {
                pieces.iter().zip(quotas).map(|(piece, quota)| (&piece.name, of(quota))).collect()
            }
        }
    }

    /// The same for entities that are listed in another `order`.
    pub(crate) fn reordered(&self, order: &[Piece]) -> Self {
        let Self::ByEntity(quotas) = self else { return self.clone() };
        Self::ByEntity(order[..quotas.len()].iter().map(|&entity| quotas[entity]).collect())
    }
}

fn not_divided(side: usize, entities: usize) -> String {
    format!(
        "per_unit = \"equal\" shares a row among {entities} entities, which do not divide a side of {side}"
    )
}
