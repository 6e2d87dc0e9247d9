//! What the pieces on an unfinished board already break, and where.

use pawdoku_base::indices::{BOARD, CELL, EMPTY};
use pawdoku_base::roles::Relation;
use pawdoku_base::rule_file::HERE;

use super::lowering::{demands, layers_of, member};
use super::{Clause, Family, Kind, Outlook, Rule, Rules, Side};
use crate::board::{Board, Cell, Cells, IndexSet, Piece, Unit, number_layer};

#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub breach: Breach,
    /// The layer, or other subject, that it is about.
    pub piece: Piece,
    /// The pieces at fault, and those that they see.
    pub cells: Cells,
}

/// `rule` is an index into the rule file's rules, and `cell` names the subject that it is about.
#[derive(Clone, Copy, Debug)]
pub enum Breach {
    Repeated(Unit),
    TooMany {
        rule: usize,
        cell: Cell,
        most: u32,
    },
    TooFew {
        rule: usize,
        cell: Cell,
        least: u32,
        possible: u32,
    },
    /// So many subjects have fewer partners between them.
    Unpaired {
        rule: usize,
        cell: Cell,
        count: usize,
    },
}

/// One rule for one layer of a subject: a family for each of its demands, and of its exception's.
#[derive(Debug)]
pub(super) struct Written {
    rule: usize,
    piece: Piece,
    main: Vec<Family>,
    unless: Option<Vec<Family>>,
}

impl Rules {
    fn as_written(&self) -> &[Written] {
        self.one_by_one.as_written.get_or_init(|| {
            let mut all = Vec::new();
            for (index, rule) in self.file.rules.iter().enumerate() {
                for relation in rule.each.iter().map(|each| Relation::of_rule(each, rule)) {
                    for piece in layers_of(relation.each, self.cast) {
                        let lower = |part| {
                            let demands = demands(&relation, part, piece, self.cast, &self.grid);
                            demands.iter().map(|demand| member(demand, 0)).collect()
                        };
                        let (main, unless) =
                            (lower(&relation), relation.unless.as_deref().map(lower));
                        all.push(Written { rule: index, piece, main, unless });
                    }
                }
            }
            all
        })
    }

    /// A piece that can still get its partners, or any of the pieces `to_come`, is not at fault.
    pub fn faults(&self, board: &Board, to_come: IndexSet) -> Vec<Fault> {
        let (grid, mut faults) = (&self.grid, Vec::new());
        for piece in self.rationed() {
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
        let is_done = !self.has_free_entities() && self.is_filled(board);
        let open = (grid.all - board.filled() - board.marked).only_if(!is_done);
        let mut maybe = self.with_room_for(to_come.iter(), board);
        self.entities().for_each(|entity| maybe.lay(entity, board.cells_of(entity) | open));
        let outlook = &Outlook::between(grid, board, &maybe);
        for written @ Written { main, unless, .. } in self.as_written() {
            let unexcused =
                |parts: &Vec<Family>| parts.iter().map(|part| outlook.hopeless(part)).collect();
            let mut left = unless.as_ref().map_or(grid.all, unexcused);
            let broken = Vec::from_iter(main.iter().map(|family| outlook.broken(family)));
            left &= broken.iter().copied().collect();
            for cell in left {
                let family = main.iter().zip(&broken).rfind(|(_, cells)| cells.contains(cell));
                faults.extend(family.map(|(family, _)| self.fault(written, family, cell, outlook)));
            }
        }
        // Who has no partner at all is named above.
        for matching in self.matchings() {
            let Some(rivals) = matching.hopeless(outlook).filter(|rivals| rivals.len() > 1) else {
                continue;
            };
            let (first, seen) = (rivals[0], outlook.seen(matching.first()));
            let Some(usage) = first.need.usage() else { continue };
            let Some(used) = self.rule_of(&usage) else { continue };
            faults.push(Fault {
                breach: Breach::Unpaired {
                    rule: used.index,
                    cell: first.cell,
                    count: rivals.len(),
                },
                piece: first.need.guard.piece().unwrap_or(usage.each),
                cells: rivals
                    .iter()
                    .map(|rival| Cells::of(rival.cell) | rival.around & seen)
                    .collect(),
            });
        }
        faults
    }

    fn fault(&self, written: &Written, family: &Family, cell: Cell, outlook: &Outlook) -> Fault {
        let (&Written { rule, piece, .. }, bound) = (written, outlook.bound(family, cell));
        let around = family.on(&self.grid, outlook.sure).around(cell);
        let breach = match family.side {
            Side::Least => {
                let possible = (around & outlook.available(family)).len();
                Breach::TooFew { rule, cell, least: bound, possible }
            }
            _ => Breach::TooMany { rule, cell, most: bound },
        };
        let is_place = piece > CELL || self.cast.edges().contains(&piece);
        let cells =
            if is_place { around } else { (around & outlook.seen(family)) | Cells::of(cell) };
        Fault { breach, piece, cells }
    }

    /// As puzzle text names it, if the subject is a mark or has a number outside the cells.
    pub(crate) fn place_at_fault(&self, &Fault { breach, piece, .. }: &Fault) -> Option<String> {
        let (Breach::TooMany { rule, cell, .. } | Breach::TooFew { rule, cell, .. }) = breach
        else {
            return None;
        };
        if self.cast.edges().contains(&piece) {
            return Some(self.place_name(piece, cell));
        }
        let has_number = piece > CELL && self.file.rules[rule].main.kind == Kind::Number;
        let first = self.grid.place_of(piece, cell).first().filter(|_| has_number)?;
        Some(self.place_name(number_layer(piece), first))
    }

    /// A subject as designers name it: "the dog at r1c1", "row 3".
    pub(crate) fn subject_name(&self, layer: Piece, cell: Cell) -> String {
        let name = &self.file.name_of(self.cast.piece_in(layer)).name;
        match (layer, self.grid.unit_of(layer, cell), self.across(layer, cell)) {
            (_, Some(unit), _) => unit.to_string(),
            (_, _, Some(other)) => format!("the mark {name} at {cell}-{other}"),
            (BOARD, ..) => "the board".into(),
            (CELL, ..) => format!("cell {cell}"),
            (EMPTY, ..) => format!("the empty cell {cell}"),
            _ => format!("the {name} at {cell}"),
        }
    }

    /// For designers, as the `error` of a result.
    pub fn first_fault(&self, board: &Board, to_come: IndexSet) -> Option<String> {
        let Fault { breach, piece, cells } = *self.faults(board, to_come).first()?;
        let name = |piece: Piece| self.file.name_of(piece).name.as_str();
        let names = |rule: usize| {
            Vec::from_iter(self.file.rules[rule].main.sees.iter().map(name)).join(" or ")
        };
        let (index, cell, what) = match breach {
            Breach::Repeated(unit) => {
                let cells: Vec<_> = cells.into_iter().map(|cell| cell.to_string()).collect();
                let (name, cells) = (name(piece), cells.join(", "));
                return Some(match self.quota(piece) {
                    1 => format!("{unit} holds more than one {name}: {cells}"),
                    quota => format!("{unit} holds more than {quota} of {name}: {cells}"),
                });
            }
            Breach::TooMany { rule, cell, most } => {
                let clause @ Clause { sees, kind, offsets, gaps, .. } = &self.file.rules[rule].main;
                let is_around =
                    !offsets.contains(&HERE) && (!offsets.is_empty() || clause.in_region);
                let seen =
                    (cells - Cells::of(cell).only_if(is_around)).into_iter().filter_map(|cell| {
                        let is_here = |&piece: &Piece| match piece {
                            EMPTY => !board.filled().contains(cell),
                            _ => board.cells_of(piece).contains(cell),
                        };
                        Some(self.subject_name(sees.iter().find(is_here)?, cell))
                    });
                let allowed = match (kind, most) {
                    _ if !gaps.is_empty() => {
                        Vec::from_iter(clause.allowed().map(|count| count.to_string())).join(" or ")
                    }
                    (Kind::Number, _) => format!("only its number, {most}"),
                    (_, 0) => "none".to_owned(),
                    _ => format!("at most {most}"),
                };
                (
                    rule,
                    cell,
                    format!("sees {}, but may see {allowed}", Vec::from_iter(seen).join(", ")),
                )
            }
            Breach::TooFew { rule, cell, least, possible } => (
                rule,
                cell,
                format!("must see {least} {}, but can see at most {possible}", names(rule)),
            ),
            Breach::Unpaired { rule, cell, count } => (
                rule,
                cell,
                format!("is one of {count} that cannot each have a {} of their own", names(rule)),
            ),
        };
        let Rule { text, unless, .. } = &self.file.rules[index];
        let text = text.as_ref().map_or(String::new(), |text| format!(" ({text})"));
        let unless = if unless.is_some() { ", and its exception cannot hold" } else { "" };
        let (number, subject) = (index + 1, self.subject_name(piece, cell));
        Some(format!("rule {number} is broken{text}: {subject} {what}{unless}"))
    }
}
