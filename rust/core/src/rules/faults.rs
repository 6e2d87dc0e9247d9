//! What the pieces on an unfinished board already break, and where.

use pawdoku_base::roles::Relation;
use pawdoku_base::rule_file::HERE;

use super::lowering::sides;
use super::{Clause, Family, Rule, Rules, Side};
use crate::board::{Board, Cell, Cells, IndexSet, Piece, Unit};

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

/// One rule for one of its pieces: a family for each side of its bounds, and of its exception's.
#[derive(Debug)]
pub(super) struct Written {
    rule: usize,
    piece: Piece,
    main: Vec<Family>,
    unless: Option<Vec<Family>>,
}

impl Rules {
    fn as_written(&self) -> &[Written] {
        self.as_written.get_or_init(|| {
            let mut all = Vec::new();
            for (rule, Rule { each, main, unless, .. }) in self.file.rules.iter().enumerate() {
                for piece in each.iter() {
                    let lower = |clause| sides(&Relation::of(piece, clause), self.cast, &self.grid);
                    all.push(Written {
                        rule,
                        piece,
                        main: lower(main),
                        unless: unless.as_ref().map(lower),
                    });
                }
            }
            all
        })
    }

    /// A piece that can still get its partners, or any of the pieces `to_come`, is not at fault.
    pub fn faults(&self, board: &Board, to_come: IndexSet) -> Vec<Fault> {
        let (grid, mut faults) = (&self.grid, Vec::new());
        for piece in self.entities() {
            for &unit in &grid.units {
                let cells = board.cells_of(piece) & grid.cells_of(unit);
                let is_over = cells.len_up_to(self.families.of_unit(unit)[piece].count).is_none();
                faults.extend(is_over.then_some(Fault {
                    breach: Breach::Repeated(unit),
                    piece,
                    cells,
                }));
            }
        }
        let open = (grid.all - board.filled() - board.marked).only_if(!self.is_filled(board));
        let mut maybe = self.with_room_for(to_come.iter(), board);
        self.entities().for_each(|entity| maybe.lay(entity, board.cells_of(entity) | open));
        let lost = |sides: &Vec<Family>| -> Cells {
            sides.iter().map(|side| side.lost(grid, board, &maybe)).collect()
        };
        for &Written { rule, piece, ref main, ref unless } in self.as_written() {
            for cell in board.cells_of(piece) & lost(main) & unless.as_ref().map_or(grid.all, lost)
            {
                let Some(broken) =
                    main.iter().rfind(|side| side.lost(grid, board, &maybe).contains(cell))
                else {
                    continue;
                };
                let around = broken.on(grid, board).around(cell);
                let possible = (around & maybe.cells_of_any(broken.sees())).len();
                let breach = match broken.side {
                    Side::Least => Breach::TooFew { rule, cell, possible },
                    _ => Breach::TooMany { rule, cell },
                };
                let cells = (around & board.cells_of_any(broken.sees())) | Cells::of(cell);
                faults.push(Fault { breach, piece, cells });
            }
        }
        faults
    }

    /// For designers, as the `error` of a result.
    pub fn first_fault(&self, board: &Board, to_come: IndexSet) -> Option<String> {
        let Fault { breach, piece, cells } = *self.faults(board, to_come).first()?;
        let name = |piece: Piece| self.file.pieces[piece].name.as_str();
        let (index, cell, what) = match breach {
            Breach::Repeated(unit) => {
                let cells: Vec<_> = cells.into_iter().map(|cell| cell.to_string()).collect();
                let (name, cells) = (name(piece), cells.join(", "));
                return Some(match self.quota(piece) {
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
