//! Where a board can show numbers, and what they are in a solution.

use super::{Family, Outlook, Rules};
use crate::board::{Board, Cell, Cells, LARGEST_NUMBER, Piece, number_layer};

/// The places of one subject that can show a number.
pub(crate) struct Numbered<'a> {
    pub family: &'a Family,
    pub layer: Piece,
    pub places: Cells,
    pub can_hide: bool,
}

impl Rules {
    #[inline]
    pub(crate) fn has_numbers(&self) -> bool {
        self.has_wide_counts() && !self.families.numbered.is_empty()
    }

    pub(crate) fn numbered<'a>(&'a self, board: &'a Board) -> impl Iterator<Item = Numbered<'a>> {
        let outlook = Outlook::between(&self.grid, board, board);
        self.families.numbered.iter().map(move |(subject, family)| Numbered {
            family,
            layer: number_layer(*subject),
            places: outlook.guarded(family),
            can_hide: self.plan.hideable.contains(*subject),
        })
    }

    /// How many cells a number of `layer` at `cell` could count, if one can stand there.
    pub(crate) fn largest_number(&self, board: &Board, layer: Piece, cell: Cell) -> Option<u32> {
        let one =
            self.numbered(board).find(|one| one.layer == layer && one.places.contains(cell))?;
        Some(one.family.on(&self.grid, &Board::BLANK).around(cell).len().min(LARGEST_NUMBER))
    }

    #[inline]
    pub(crate) fn count_hideable_numbers(&self, board: &Board) -> u32 {
        if !self.has_numbers() {
            return 0;
        }
        let hideable = self.numbered(board).filter(|one| one.can_hide);
        hideable.map(|one| (one.places & board.cells_of(one.layer)).len()).sum()
    }

    /// Gives `board` the numbers that are true of `solution`: those that cannot be hidden, and the others
    /// where `shown` has them for their layer.
    pub(crate) fn write_numbers(
        &self,
        board: &mut Board,
        solution: &Board,
        shown: impl Fn(Piece) -> Cells,
    ) {
        self.families
            .numbered
            .iter()
            .for_each(|&(subject, _)| board.lay(number_layer(subject), Cells::NONE));
        for (subject, family) in &self.families.numbered {
            let (layer, places) = (
                number_layer(*subject),
                Outlook::between(&self.grid, board, board).guarded(family),
            );
            let can_hide = self.plan.hideable.contains(*subject);
            self.write_counts(
                board,
                solution,
                family,
                if can_hide { places & shown(layer) } else { places },
            );
        }
    }

    /// The one of `layer` at `cell`, if that has a place for it.
    pub(crate) fn write_number(
        &self,
        board: &mut Board,
        solution: &Board,
        layer: Piece,
        cell: Cell,
    ) {
        for (_, family) in self.families.numbered.iter().filter(|one| one.1.numbers == Some(layer))
        {
            let places = Outlook::between(&self.grid, board, board).guarded(family);
            self.write_counts(board, solution, family, places & Cells::of(cell));
        }
    }

    fn write_counts(&self, board: &mut Board, solution: &Board, family: &Family, places: Cells) {
        let Some(layer) = family.numbers else { return };
        let seen = Outlook::between(&self.grid, solution, solution).seen(family);
        let sight = family.on(&self.grid, solution);
        board.show_numbers(layer, places, |cell| (sight.around(cell) & seen).len());
    }
}
