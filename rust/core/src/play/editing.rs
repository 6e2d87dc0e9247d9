//! What a designer asks about a puzzle that is not fair yet: its solutions, and what would mend it.

use pawdoku_base::catalogue::Catalogue;
use pawdoku_base::results::{Graded, Status};
use pawdoku_base::rule_file::Regions;
use pawdoku_base::work::Meter;

use super::{PlayError, Puzzle};
use crate::board::{Board, Cell, Cells, MAX_SIDE, Piece};
use crate::grade::{grade, is_fair};
use crate::rules::{Rules, Tier};
use crate::search;
use crate::solver::{Gate, Position};
use crate::wording::Wording;

/// A change to one cell of one layer, and the fair puzzle that it gives.
#[derive(Clone, Debug)]
pub struct Repair {
    pub kind: &'static str,
    pub cell: usize,
    pub text: String,
    pub graded: Graded,
}

impl Puzzle<'_> {
    /// The position in which the techniques stall, or end.
    pub(super) fn deduced(&self, meter: &mut Meter) -> Position<'_, MAX_SIDE> {
        let mut position = Position::new(&self.rules, &self.board);
        Gate::new(&self.rules, Tier::Hard).solve(&mut position, meter);
        position
    }

    fn search(
        &self,
        board: &Board,
        limit: u64,
        meter: &mut Meter,
    ) -> Result<Vec<Board>, PlayError> {
        let wanted = "list of solutions";
        search::solutions(&self.rules, board, limit, meter).ok_or(PlayError::NotUnique {
            status: Status::Undecided,
            wanted,
            fault: None,
        })
    }

    /// Up to `limit`, which is at least 1.
    pub fn solutions(&self, limit: u64, meter: &mut Meter) -> Result<Vec<String>, PlayError> {
        let deduced = self.deduced(meter).to_board();
        let found = match self.rules.is_solution(&deduced) {
            true => vec![deduced],
            false => self.search(&self.board, limit, meter)?,
        };
        Ok(found.iter().map(|board| self.rules.write_board(board)).collect())
    }

    /// Every cell on which two solutions disagree.
    pub fn differences(&self, meter: &mut Meter) -> Result<Vec<usize>, PlayError> {
        let (rules, position) = (&**self.rules, self.deduced(meter));
        let mut start = position.to_board();
        start.marked = self.board.marked;
        let Some(first) = self.search(&start, 1, meter)?.pop() else { return Ok(Vec::new()) };
        let mut differing = Cells::NONE;
        for cell in position.open() {
            let entities =
                rules.entities().filter(|&entity| position.candidates[entity].contains(cell));
            for content in entities.map(Some).chain([None]) {
                if differing.contains(cell) || content == first.piece_at(cell) {
                    continue;
                }
                let mut board = start.clone();
                match content {
                    Some(entity) => board.put(entity, Cells::of(cell)),
                    None => board.marked |= Cells::of(cell),
                }
                for other in self.search(&board, 1, meter)? {
                    let moved = |entity| other.cells_of(entity) ^ first.cells_of(entity);
                    differing |= rules.entities().map(moved).collect();
                }
            }
        }
        Ok(rules.grid.numbers(differing))
    }

    /// In the order of the cells. A fair puzzle has none.
    pub fn repairs(&self, meter: &mut Meter) -> Vec<Repair> {
        let mut repairs = Vec::new();
        let cells = if is_fair(&self.rules, &self.board, meter) {
            Cells::NONE
        } else {
            self.rules.grid.all
        };
        for cell in cells {
            if meter.is_stopped() {
                break;
            }
            self.changes(cell, &mut |kind, text, rules, board| {
                let graded = is_fair(rules, board, meter).then(|| grade(rules, board, true, meter));
                let cell = rules.grid.number[cell].into();
                repairs.extend(graded.map(|graded| Repair { kind, cell, text, graded }));
            });
        }
        repairs
    }

    fn changes(&self, cell: Cell, visit: &mut dyn FnMut(&'static str, String, &Rules, &Board)) {
        let (rules, cells) = (&**self.rules, Cells::of(cell));
        let wording = Wording { rules, catalogue: Catalogue::english() };
        let name = |piece: Piece, form| wording.catalogue.say(&wording.piece(piece), &[form]);
        let (old, mut bare) = (self.board.piece_at(cell), self.board.clone());
        old.inspect(|&piece| bare.take(piece, cells));
        bare.marked -= cells;
        let mark = self.board.marked.contains(cell).then(|| "the empty mark".to_owned());
        let was = old.map(|piece| name(piece, "the")).or(mark);
        was.as_ref()
            .inspect(|was| visit("remove", format!("Remove {was} at {cell}."), rules, &bare));
        for piece in rules.cast.standing().filter(|&piece| Some(piece) != old) {
            let (mut board, new) = (bare.clone(), name(piece, "a"));
            board.put(piece, cells);
            match &was {
                Some(was) => {
                    visit("replace", format!("Replace {was} at {cell} with {new}."), rules, &board)
                }
                None => visit("add", format!("Add {new} at {cell}."), rules, &board),
            }
        }
        let ground = rules.terrain().find(|&kind| self.board.cells_of(kind).contains(cell));
        for new in rules.terrain().map(Some).chain([None]).filter(|&new| new != ground) {
            let mut board = self.board.clone();
            ground
                .into_iter()
                .chain(new)
                .for_each(|kind| board.lay(kind, board.cells_of(kind) ^ cells));
            let new = new.map_or("bare ground".to_owned(), |kind| wording.label(kind));
            visit("terrain", format!("Make {cell} {new}."), rules, &board);
        }
        let (grid, own) = (&rules.grid, rules.grid.main_units(cell)[0]);
        let rest = grid.cells_of(own) - cells;
        if rules.file.layout.regions == Regions::Irregular && rest.any() && rest.is_connected() {
            for &unit in &grid.units[..grid.side] {
                if unit != own && (grid.cells_of(unit) & cells.neighbours()).any() {
                    let mut changed = Box::new(rules.clone());
                    changed.grid.set_regions([(own, rest), (unit, grid.cells_of(unit) | cells)]);
                    visit("region", format!("Move {cell} to {unit}."), &changed, &self.board);
                }
            }
        }
    }
}
