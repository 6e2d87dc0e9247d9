//! What the pieces on an unfinished board already break, and where.

use super::{Rule, Rules};
use crate::board::{Board, Cell, Cells, Piece, Unit};

#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub breach: Breach,
    pub piece: Piece,
    /// The pieces at fault, and those that they see.
    pub cells: Cells,
}

/// `rule` is an index into the rule file's rules, and `cell` holds the piece that it is about.
#[derive(Clone, Copy, Debug)]
pub enum Breach {
    Repeated(Unit),
    TooMany { rule: usize, cell: Cell },
    TooFew { rule: usize, cell: Cell, possible: u32 },
}

impl Rules {
    /// A piece that can still get its partners is not at fault.
    pub fn faults(&self, board: &Board) -> Vec<Fault> {
        let mut faults = Vec::new();
        for piece in self.entities() {
            for &unit in &self.grid.units {
                let cells = board.cells_of(piece) & self.grid.cells_of(unit);
                faults.extend((cells.len() > self.grid.quota()).then_some(Fault {
                    breach: Breach::Repeated(unit),
                    piece,
                    cells,
                }));
            }
        }
        let open = if self.is_filled(board) {
            Cells::NONE
        } else {
            self.grid.all - board.filled() - board.marked
        };
        for (rule, Rule { each, sees, offsets, kind, .. }) in self.file.rules.iter().enumerate() {
            let open =
                if sees.iter().any(|piece| self.is_entity(piece)) { open } else { Cells::NONE };
            for (piece, cell) in each
                .iter()
                .flat_map(|piece| board.cells_of(piece).into_iter().map(move |cell| (piece, cell)))
            {
                let reach: Cells =
                    offsets.iter().filter_map(|&offset| self.grid.step(cell, offset)).collect();
                let seen = reach & board.cells_of_any(*sees);
                let possible = (seen | (reach & open)).len();
                let breach = match kind.most() {
                    Some(most) if seen.len() > most => Breach::TooMany { rule, cell },
                    _ if possible < kind.least() => Breach::TooFew { rule, cell, possible },
                    _ => continue,
                };
                faults.push(Fault { breach, piece, cells: seen | Cells::of(cell) });
            }
        }
        faults
    }

    /// For designers, as the `error` of a result.
    pub fn first_fault(&self, board: &Board) -> Option<String> {
        let Fault { breach, piece, cells } = *self.faults(board).first()?;
        let name = |piece: Piece| self.file.pieces[piece].name.as_str();
        let (index, cell, what) = match breach {
            Breach::Repeated(unit) => {
                let cells: Vec<_> = cells.into_iter().map(|cell| cell.to_string()).collect();
                let (name, cells) = (name(piece), cells.join(", "));
                return Some(match self.grid.quota() {
                    1 => format!("{unit} holds more than one {name}: {cells}"),
                    quota => format!("{unit} holds more than {quota} of {name}: {cells}"),
                });
            }
            Breach::TooMany { rule, cell } => {
                let seen = (cells - Cells::of(cell)).into_iter();
                let seen = seen.filter_map(|cell| {
                    Some(format!("the {} at {cell}", name(board.piece_at(cell)?)))
                });
                let allowed = match self.file.rules[rule].kind.most() {
                    Some(most @ 1..) => format!("at most {most}"),
                    _ => "none".to_owned(),
                };
                (
                    rule,
                    cell,
                    format!("sees {}, but may see {allowed}", seen.collect::<Vec<_>>().join(", ")),
                )
            }
            Breach::TooFew { rule, cell, possible } => {
                let Rule { sees, kind, .. } = &self.file.rules[rule];
                let names = sees.iter().map(name).collect::<Vec<_>>().join(" or ");
                (
                    rule,
                    cell,
                    format!("must see {} {names}, but can see at most {possible}", kind.least()),
                )
            }
        };
        let text =
            self.file.rules[index].text.as_ref().map_or(String::new(), |text| format!(" ({text})"));
        Some(format!("rule {} is broken{text}: the {} at {cell} {what}", index + 1, name(piece)))
    }
}
