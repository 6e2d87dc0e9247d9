//! The layer of puzzle text that holds the terrain.

use pawdoku_base::rule_file::symbols::{MARKED, OPEN, Symbols, UNKNOWN};

use super::TextError;
use super::layers::{fault, layer, with_plain_dots};
use crate::board::{Board, Cells};
use crate::rules::{RuleSet, Rules};

impl RuleSet {
    /// What the layer may hold, for a message.
    pub(super) fn terrain_legend(&self) -> String {
        let kinds = self.file.pieces[self.file.cast.terrain()].iter();
        let kinds = kinds.map(|kind| format!("{} for {}, ", char::from(kind.symbol), kind.name));
        kinds.collect::<String>() + ". for none"
    }

    pub(super) fn read_terrain(
        &self,
        text: &str,
        rules: &Rules,
        board: &mut Board,
    ) -> Result<(), TextError> {
        let text = with_plain_dots(text);
        let (items, side) = (layer(&text, "terrain")?, rules.grid.side);
        if let other = items.len().isqrt()
            && other != side
        {
            return fault(format!("the cells are {side}×{side}, but the terrain {other}×{other}"));
        }
        let symbols = Symbols::new(&self.file.pieces, rules.terrain());
        for (&cell, item) in rules.grid.cells.iter().zip(items) {
            match if let &[byte] = item.as_bytes() { symbols.0[usize::from(byte)] } else { UNKNOWN }
            {
                OPEN => {}
                MARKED | UNKNOWN => {
                    let known = self.terrain_legend();
                    return fault(format!(
                        "cell {cell} of the terrain: unknown symbol {item:?}; expected {known}"
                    ));
                }
                kind => board.lay(kind.into(), board.cells_of(kind.into()) | Cells::of(cell)),
            }
        }
        Ok(())
    }
}
