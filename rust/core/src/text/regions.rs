//! The layer of puzzle text that holds a puzzle's own regions.

use std::borrow::Cow;

use pawdoku_base::rule_file::Regions;

use super::TextError;
use super::layers::fault;
use crate::board::{Cells, MAX_SIDE, Unit, UnitKind};
use crate::rules::{Laid, RuleSet};

/// Which maps are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Maps {
    Finished,
    /// Also one that a designer is still painting, with too few regions or some of the wrong size.
    Unfinished,
}

impl RuleSet {
    pub(super) fn with_map<Label: PartialEq + std::fmt::Debug>(
        &self,
        labels: &[Label],
        maps: Maps,
    ) -> Result<Laid<'_>, TextError> {
        let rules = self.of_side(labels.len().isqrt())?;
        let (side, mut regions) =
            (rules.grid.side, Vec::<(&Label, Cells)>::with_capacity(MAX_SIDE));
        for (label, &cell) in labels.iter().zip(&rules.grid.cells) {
            // A sum, as a search would end where the processor cannot guess.
            let places = regions
                .iter()
                .zip(1..)
                .map(|((known, _), place)| place * usize::from(*known == label));
            match places.sum::<usize>().checked_sub(1) {
                Some(index) => regions[index].1 |= Cells::of(cell),
                None => regions.push((label, Cells::of(cell))),
            }
        }
        let describe = |&(label, cells): &(&Label, Cells)| {
            format!("{label:?}, which starts at {}", cells.first().unwrap_or_default())
        };
        if regions.len() > side || regions.len() < side && maps == Maps::Finished {
            let smallest = regions
                .iter()
                .min_by_key(|(_, cells)| cells.len())
                .filter(|_| regions.len() > side);
            let hint = smallest
                .map_or(String::new(), |region| format!("; the smallest is {}", describe(region)));
            return fault(format!(
                "the map has {} regions, but a board of side {side} needs {side}{hint}",
                regions.len()
            ));
        }
        let odd = regions.iter().position(|(_, cells)| cells.len() as usize != side);
        if let (Regions::Jigsaw, Maps::Finished, Some(index)) =
            (self.file.layout.regions, maps, odd)
        {
            let (name, region) = (Unit::new(UnitKind::Region, index), &regions[index]);
            let size = region.1.len();
            return fault(format!(
                "{name} ({}) has {size} cells, but a jigsaw region has {side}",
                describe(region)
            ));
        }
        Ok(Cow::Owned(
            rules.with_regions(&Vec::from_iter(regions.into_iter().map(|(_, cells)| cells))),
        ))
    }
}
