//! What the pieces on an unfinished board already break, and where.

use pawdoku_base::rule_file::HERE;

use super::{Clause, Rule, Rules};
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
        for (rule, Rule { each, main, unless, .. }) in self.file.rules.iter().enumerate() {
            for (piece, cell) in each
                .iter()
                .flat_map(|piece| board.cells_of(piece).into_iter().map(move |cell| (piece, cell)))
            {
                let judge = |clause| self.breach(rule, clause, cell, board, open);
                if let Some((breach, seen)) = judge(main)
                    && unless.as_ref().is_none_or(|unless| judge(unless).is_some())
                {
                    faults.push(Fault { breach, piece, cells: seen | Cells::of(cell) });
                }
            }
        }
        faults
    }

    /// How the piece at `cell` breaks a clause whatever goes in the `open` cells, and what it sees.
    fn breach(
        &self,
        rule: usize,
        clause: &Clause,
        cell: Cell,
        board: &Board,
        open: Cells,
    ) -> Option<(Breach, Cells)> {
        let walls = board.cells_of_any(clause.blocked_by);
        let is_clear = |&&(rows, columns): &&(i8, i8)| {
            let nearer = 1..rows.abs().max(columns.abs());
            let mut nearer = nearer.map(|far| (far * rows.signum(), far * columns.signum()));
            nearer.all(|offset| self.grid.step(cell, offset).is_none_or(|on| !walls.contains(on)))
        };
        let offsets = clause.offsets.iter().filter(is_clear);
        let reach: Cells = offsets.filter_map(|&offset| self.grid.step(cell, offset)).collect();
        let seen = reach & board.cells_of_any(clause.sees);
        let may_gain = clause.sees.iter().any(|piece| self.is_entity(piece));
        let possible = if may_gain { seen | (reach & open) } else { seen }.len();
        match clause.kind.most() {
            Some(most) if seen.len() > most => Some((Breach::TooMany { rule, cell }, seen)),
            _ if possible < clause.kind.least() => {
                Some((Breach::TooFew { rule, cell, possible }, seen))
            }
            _ => None,
        }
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
                let Clause { sees, kind, offsets, .. } = &self.file.rules[rule].main;
                let own = if offsets.contains(&HERE) { Cells::NONE } else { Cells::of(cell) };
                let seen = (cells - own).into_iter().filter_map(|cell| {
                    let piece = sees.iter().find(|&piece| board.cells_of(piece).contains(cell))?;
                    Some(format!("the {} at {cell}", name(piece)))
                });
                let allowed = match kind.most() {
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
                let Clause { sees, kind, .. } = &self.file.rules[rule].main;
                let names = sees.iter().map(name).collect::<Vec<_>>().join(" or ");
                (
                    rule,
                    cell,
                    format!("must see {} {names}, but can see at most {possible}", kind.least()),
                )
            }
        };
        let Rule { text, unless, .. } = &self.file.rules[index];
        let text = text.as_ref().map_or(String::new(), |text| format!(" ({text})"));
        let unless = if unless.is_some() { ", and its exception cannot hold" } else { "" };
        let (number, name) = (index + 1, name(piece));
        Some(format!("rule {number} is broken{text}: the {name} at {cell} {what}{unless}"))
    }
}
