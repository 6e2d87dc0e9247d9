//! The single changes that would make a puzzle fair.

use pawdoku_base::catalogue::Catalogue;
use pawdoku_base::indices::{CELL, REGION};
use pawdoku_base::results::{Extras, Graded};
use pawdoku_base::rule_file::Regions;
use pawdoku_base::work::Meter;

use super::Puzzle;
use crate::board::{Board, Cell, Cells, NUMBER_LAYERS, Piece, number_layer, numbered_place};
use crate::grade::{grade, is_fair};
use crate::rules::Rules;
use crate::wording::Wording;

/// A change to one cell of one layer, and the fair puzzle that it gives.
#[derive(Clone, Debug)]
pub struct Repair {
    pub kind: &'static str,
    pub cell: usize,
    pub text: String,
    pub graded: Graded,
}

/// Is given a change's kind and sentence, and the puzzle after it.
type Visit<'a> = &'a mut dyn FnMut(&'static str, String, &Rules, &Board);

impl Puzzle<'_> {
    /// In the order of the cells. A fair puzzle has none.
    pub fn repairs(&self, meter: &mut Meter) -> Vec<Repair> {
        let mut repairs = Vec::new();
        for cell in self.rules.grid.all.only_if(!is_fair(&self.rules, &self.board, meter)) {
            if meter.is_stopped() {
                break;
            }
            let visit: Visit = &mut |kind, text, rules, board| {
                let graded = is_fair(rules, board, meter)
                    .then(|| grade(rules, board, Extras::EFFORT, meter));
                let cell = rules.grid.number[cell].into();
                repairs.extend(graded.map(|graded| Repair { kind, cell, text, graded }));
            };
            self.other_pieces(cell, visit);
            self.other_terrain(cell, visit);
            self.other_regions(cell, visit);
            self.other_numbers(cell, visit);
            self.other_marks(cell, visit);
        }
        repairs
    }

    fn name(&self, piece: Piece, form: &str) -> String {
        let wording = Wording { rules: &self.rules, catalogue: Catalogue::english() };
        wording.catalogue.say(&wording.piece(piece), &[form])
    }

    fn other_pieces(&self, cell: Cell, visit: Visit) {
        let (rules, cells, layer) = (&**self.rules, Cells::of(cell), number_layer(CELL));
        let old = self.board.piece_at(cell);
        let with = |new: Option<Piece>| {
            let mut board = self.board.clone();
            old.inspect(|&piece| board.take(piece, cells));
            new.inspect(|&piece| board.put(piece, cells));
            board.marked -= cells;
            // A number goes with its clue, and a cell's own gives way to one.
            let has_clue = old.into_iter().chain(new).any(|piece| !rules.is_entity(piece));
            board
                .lay(layer, board.cells_of(layer) - cells.only_if(has_clue && rules.has_numbers()));
            board
        };
        let mark = self.board.marked.contains(cell).then(|| "the empty mark".to_owned());
        let was = old.map(|piece| self.name(piece, "the")).or(mark);
        was.as_ref()
            .inspect(|was| visit("remove", format!("Remove {was} at {cell}."), rules, &with(None)));
        for piece in rules.cast.standing().filter(|&piece| Some(piece) != old) {
            let (mut board, name) = (with(Some(piece)), self.name(piece, "a"));
            let mut offer = |new: String, board: &Board| match &was {
                Some(was) => {
                    visit("replace", format!("Replace {was} at {cell} with {new}."), rules, board)
                }
                None => visit("add", format!("Add {new} at {cell}."), rules, board),
            };
            offer(name.clone(), &board);
            let most =
                rules.largest_number(&board, layer, cell).filter(|_| !rules.is_entity(piece));
            for number in most.into_iter().flat_map(|most| 0..=most) {
                board.show_number(layer, cell, number);
                offer(format!("{name} marked {number}"), &board);
            }
        }
    }

    fn other_terrain(&self, cell: Cell, visit: Visit) {
        let (rules, cells) = (&**self.rules, Cells::of(cell));
        let ground = rules.terrain().find(|&kind| self.board.cells_of(kind).contains(cell));
        for new in rules.terrain().map(Some).chain([None]).filter(|&new| new != ground) {
            let mut board = self.board.clone();
            ground
                .into_iter()
                .chain(new)
                .for_each(|kind| board.lay(kind, board.cells_of(kind) ^ cells));
            let new = new.map_or("bare ground".to_owned(), |kind| self.name(kind, ""));
            visit("terrain", format!("Make {cell} {new}."), rules, &board);
        }
    }

    fn other_regions(&self, cell: Cell, visit: Visit) {
        let (rules, cells, layer) = (&**self.rules, Cells::of(cell), number_layer(REGION));
        let (grid, own) = (&rules.grid, rules.grid.main_units(cell)[0]);
        let rest = grid.cells_of(own) - cells;
        if rules.file.layout.regions != Regions::Irregular
            || rest.is_empty()
            || !rest.is_connected()
        {
            return;
        }
        for &unit in &grid.units[..grid.side] {
            if unit != own && (grid.cells_of(unit) & cells.neighbours()).any() {
                let (mut changed, mut board) = (Box::new(rules.clone()), self.board.clone());
                changed.grid.set_regions([(own, rest), (unit, grid.cells_of(unit) | cells)]);
                // A region's number is kept by its first cell, which may now be another.
                let numbered = board.cells_of(layer).only_if(rules.has_numbers());
                board.lay(layer, board.cells_of(layer) - numbered);
                for first in numbered {
                    let now = changed.grid.cells_of(grid.main_units(first)[0]).first();
                    board.show_number(layer, now.unwrap_or(first), self.board.number(layer, first));
                }
                visit("region", format!("Move {cell} to {unit}."), &changed, &board);
            }
        }
    }

    /// Of each place that `cell` is the first of.
    fn other_numbers(&self, cell: Cell, visit: Visit) {
        let rules = &**self.rules;
        for layer in NUMBER_LAYERS {
            let Some(most) = rules.largest_number(&self.board, layer, cell) else { continue };
            let (mut board, place) =
                (self.board.clone(), rules.subject_name(numbered_place(layer), cell));
            let old = board.cells_of(layer).contains(cell).then(|| board.number(layer, cell));
            board.lay(layer, board.cells_of(layer) - Cells::of(cell));
            old.inspect(|_| {
                visit("number", format!("Remove the number of {place}."), rules, &board)
            });
            for number in (0..=most).filter(|&number| Some(number) != old) {
                board.show_number(layer, cell, number);
                visit("number", format!("Give {place} the number {number}."), rules, &board);
            }
        }
    }

    /// On the edges to the right of `cell` and below it.
    fn other_marks(&self, cell: Cell, visit: Visit) {
        let (rules, cells, cast) = (&**self.rules, Cells::of(cell), self.rules.cast);
        for layer in cast.edges() {
            let Some(other) = rules.across(layer, cell) else { continue };
            let (mut board, mark) = (self.board.clone(), cast.piece_in(layer));
            cast.edges()
                .filter(|&any| rules.across(any, cell) == Some(other))
                .for_each(|any| board.remove(cast, any, cells));
            let change = if self.board.cells_of(layer).contains(cell) {
                format!("Remove {}", self.name(mark, "the"))
            } else {
                board.add(cast, layer, cells);
                format!("Put {}", self.name(mark, "a"))
            };
            visit("mark", format!("{change} between {cell} and {other}."), rules, &board);
        }
    }
}
