//! Planting: a random solution, with the clues and terrain that it needs.

use std::ops::ControlFlow;

use pawdoku_base::work::Meter;

use super::walk::Choice;
use super::{Halt, Problem, Search, State};
use crate::board::{Board, Cell, Cells, IndexSet, Orbits, Piece};
use crate::random::Random;
use crate::rules::{Family, Guard, Outlook, Rules, Side, entities_of};

/// A node counts as so many where the search also draws clues or terrain.
pub(crate) const DRAWING_COST: u64 = 6;
const PLANT_NODES: u64 = 500;

/// How long one try at planting should search: longer where a solution has more than 100 pieces.
pub(crate) fn plant_nodes(rules: &Rules) -> u64 {
    PLANT_NODES * u64::from(rules.entities_in_all()).div_ceil(100).pow(2)
}

#[derive(PartialEq, Eq)]
pub(crate) enum NotPlanted {
    /// No placement obeys the rules, whatever is drawn.
    Impossible,
    NodeLimit,
}

/// What planting may add beside the entities, and the symmetry that it keeps to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Leeway {
    /// The layers of the clues, terrain and marks that may mend a rule.
    pub pieces: IndexSet,
    /// No clue goes here.
    pub barred: Cells,
    pub orbits: Orbits,
    /// The orbits of these cells must be filled, as must those of clues.
    pub shown: Cells,
    /// What may be put in a cell for the sake of its orbit.
    pub fillers: IndexSet,
    /// Whether each entity's cells have the symmetry too.
    pub turns_solution: bool,
    /// Whether entities without a quota are placed beyond what the rules need, up to their density.
    pub fills: bool,
}

impl Leeway {
    pub fn of(pieces: impl Iterator<Item = Piece>) -> Self {
        Self { pieces: pieces.collect(), ..Self::default() }
    }

    /// The cells that a puzzle on `board` shows, or has to.
    pub fn to_show(self, rules: &Rules, board: &Board) -> Cells {
        self.orbits.through(self.shown | board.cells_of_any(rules.clues().collect()))
    }

    #[inline]
    pub fn is_met_by(self, rules: &Rules, board: &Board) -> bool {
        self.orbits.are_single() || (self.to_show(rules, board) - board.filled()).is_empty()
    }
}

/// `start` with every entity placed, and what `leeway` allows or asks beside.
pub(crate) fn plant<const N: usize>(
    rules: &Rules,
    start: &Board,
    leeway: &Leeway,
    random: &mut Random,
    node_limit: u64,
    meter: &mut Meter,
) -> Result<Board, NotPlanted> {
    let opened = (leeway.orbits.are_single() && has_free_labels(rules, start))
        .then(|| with_one_unit_filled(rules, random));
    let start = opened.as_ref().unwrap_or(start);
    let mut search = Search::<N>::new(Problem::of(rules, start), 1, node_limit, meter);
    (search.random, search.fills) = (Some(random), leeway.fills);
    let (remedies, mut drawn) = (leeway.pieces & rules.remedies(), None);
    let draws = !remedies.is_empty() || leeway.turns_solution || !leeway.is_met_by(rules, start);
    let remedies = remedies | (leeway.fillers & leeway.pieces);
    let outcome = if draws { search.draw(remedies, leeway, &mut drawn) } else { search.run() };
    match outcome {
        ControlFlow::Break(Halt::Enough) => Ok(drawn.unwrap_or_else(|| search.first_solution())),
        ControlFlow::Continue(()) => Err(NotPlanted::Impossible),
        ControlFlow::Break(_) => Err(NotPlanted::NodeLimit),
    }
}

/// Whether trying each placement alone, and dropping those that fail at once, leaves a dead end. That
/// shows in a moment much that a search takes long to.
pub(crate) fn refutes<const N: usize>(
    rules: &Rules,
    start: &Board,
    leeway: &Leeway,
    meter: &mut Meter,
) -> bool {
    let remedies = leeway.pieces & rules.remedies();
    let Some(mut sketch) = Sketch::<N>::start(rules, start, remedies, leeway) else { return true };
    // Each turn but the last drops a placement.
    let mut has_dropped = true;
    while std::mem::take(&mut has_dropped) {
        if sketch.propagate(rules, remedies).is_none() {
            return true;
        }
        for entity in entities_of::<N>(rules) {
            for cell in sketch.state.possible[entity] - sketch.state.settled[entity] {
                meter.work.nodes += 1;
                if meter.is_stopped() {
                    return false;
                }
                let mut trial = sketch.clone();
                trial.put(rules, entity, Cells::of(cell));
                if trial.propagate(rules, remedies).is_none() {
                    sketch.forbid(rules, entity, Cells::of(cell));
                    has_dropped = true;
                }
            }
        }
    }
    false
}

/// Whether any one unit of any solution can be given any order, by relabelling its entities.
fn has_free_labels(rules: &Rules, start: &Board) -> bool {
    rules.is_dense()
        && rules.families.are_only_units()
        && !rules.holds_several()
        && *start == Board::BLANK
}

/// Left to itself the search would place one entity all over the board first, which the others then
/// often cannot fit around.
fn with_one_unit_filled(rules: &Rules, random: &mut Random) -> Board {
    let (grid, mut board) = (&rules.grid, Board::BLANK);
    let unit = grid.cells_of(grid.units[random.below(grid.side)]);
    for entity in rules.entities() {
        board.put(entity, (unit - board.filled()).random_cell(random).into_iter().collect());
    }
    board
}

/// A board on its way: the pieces that it has, and where each may still go.
#[derive(Clone)]
struct Sketch<const N: usize> {
    state: State<N>,
    sure: Board,
    maybe: Board,
}

/// Cells where one more of a piece would help another to keep a rule.
type Help = Vec<(Piece, Cells)>;

impl<const N: usize> Sketch<N> {
    /// `None` if the clues break a rule among themselves.
    fn start(rules: &Rules, board: &Board, remedies: IndexSet, leeway: &Leeway) -> Option<Self> {
        let mut maybe = rules.with_room_for(remedies.iter(), board);
        rules.clues().for_each(|clue| maybe.lay(clue, maybe.cells_of(clue) - leeway.barred));
        let state = State::start(Problem { rules, board, maybe: &maybe })?;
        Some(Self { state, sure: board.clone(), maybe })
    }

    /// Follows what is forced; `None` at a dead end.
    fn propagate(&mut self, rules: &Rules, remedies: IndexSet) -> Option<()> {
        loop {
            self.state.propagate(Problem { rules, board: &self.sure, maybe: &self.maybe })?;
            for entity in entities_of::<N>(rules) {
                self.sure.put(entity, self.state.settled[entity]);
                self.maybe.lay(entity, self.state.possible[entity]);
            }
            let mut changed = false;
            for piece in entities_of::<N>(rules).chain(remedies.iter()) {
                let open = self.maybe.cells_of(piece) - self.sure.cells_of(piece);
                if open.any() {
                    let closed = open - rules.room_for(piece, &self.sure, &self.maybe);
                    changed |= closed.any();
                    self.forbid(rules, piece, closed);
                }
            }
            if !changed {
                return Some(());
            }
        }
    }

    fn forbid(&mut self, rules: &Rules, piece: Piece, cells: Cells) {
        self.maybe.lay(piece, self.maybe.cells_of(piece) - cells);
        if rules.is_entity(piece) {
            self.state.possible[piece] -= cells;
        }
    }

    fn put(&mut self, rules: &Rules, piece: Piece, cells: Cells) {
        if rules.is_entity(piece) {
            let problem = Problem { rules, board: &self.sure, maybe: &self.maybe };
            self.state.settle(problem, piece, cells);
        } else if !rules.clues().contains(&piece) {
            self.sure.lay(piece, self.sure.cells_of(piece) | cells);
        } else {
            self.sure.put(piece, cells);
            entities_of::<N>(rules).for_each(|entity| self.forbid(rules, entity, cells));
        }
    }

    fn offer(&self, help: &mut Help, pieces: IndexSet, cells: Cells) {
        let open = |piece| (self.maybe.cells_of(piece) - self.sure.cells_of(piece)) & cells;
        help.extend(pieces.iter().map(|piece| (piece, open(piece))));
    }

    /// A lower bound is helped by what it counts, and an upper one by a blocker or by filling an empty
    /// cell. A rule for cells without some pieces is also helped by one of those.
    fn help_for(&self, rules: &Rules, family: &Family, holder: Cell) -> Help {
        let mut help = Help::new();
        for part in family.parts() {
            let sight = part.on(&rules.grid, &self.sure);
            let seen = Outlook::between(&rules.grid, &self.sure, &self.sure).seen(part);
            if part.side == Side::Least {
                self.offer(&mut help, part.sees(), sight.around(holder) - seen);
                continue;
            }
            for blocker in part.scope.blocked_by.iter() {
                self.offer(&mut help, IndexSet::of(blocker), sight.between(blocker, holder, seen));
            }
            self.offer(&mut help, part.empty_of, sight.around(holder) - self.sure.filled());
        }
        if let Guard::Without(pieces) = family.guard {
            self.offer(&mut help, pieces, Cells::of(holder));
        }
        help
    }

    /// Of the pieces that break a rule as the board stands, the help for the one that has least.
    fn most_needed(&self, rules: &Rules, leeway: &Leeway) -> Option<Help> {
        let (sure, mut least) = (&self.sure, None);
        let mut consider = |help: Help| {
            let size: u32 = help.iter().map(|(_, cells)| cells.len()).sum();
            if least.as_ref().is_none_or(|&(smallest, _)| size < smallest) {
                least = Some((size, help));
            }
        };
        for family in rules.families.of_rules.iter().filter(|family| !family.is_implied) {
            for holder in family.broken_on(&rules.grid, sure) {
                consider(self.help_for(rules, family, holder));
            }
        }
        let outlook = &Outlook::between(&rules.grid, sure, sure);
        for matching in rules.matchings() {
            let Some(rivals) = matching.hopeless(outlook) else { continue };
            let ways = |need| {
                matching.needs.iter().filter(move |ways| std::ptr::eq(&ways[0], need)).flatten()
            };
            let help = rivals
                .iter()
                .flat_map(|one| ways(one.need).flat_map(|way| self.help_for(rules, way, one.cell)));
            consider(help.collect());
        }
        let mut fill = |cells: Cells, pieces: IndexSet| {
            for cell in cells {
                let mut help = Help::new();
                self.offer(&mut help, pieces, Cells::of(cell));
                consider(help);
            }
        };
        if !leeway.orbits.are_single() {
            fill(leeway.to_show(rules, sure) - sure.filled(), leeway.fillers);
        }
        for entity in rules.entities().filter(|_| leeway.turns_solution) {
            let own = sure.cells_of(entity);
            fill(leeway.orbits.through(own) - own, IndexSet::of(entity));
        }
        least.map(|(_, help)| help)
    }
}

impl<const N: usize> Search<'_, '_, N> {
    /// Mends every broken rule before the next entity is placed: on a finished board, what pieces
    /// need rarely fits. After a success `drawn` holds the solution.
    fn draw(
        &mut self,
        remedies: IndexSet,
        leeway: &Leeway,
        drawn: &mut Option<Board>,
    ) -> ControlFlow<Halt> {
        let Problem { rules, board, .. } = self.problem;
        let mut pending = Vec::from_iter(Sketch::start(rules, board, remedies, leeway));
        while let Some(mut sketch) = pending.pop() {
            self.visit(DRAWING_COST)?;
            if sketch.propagate(rules, remedies).is_none() {
                self.dead_ends += 1;
                continue;
            }
            let choice = match sketch.most_needed(rules, leeway) {
                Some(help) => self.pick(&help).map(|(entity, cell)| Choice {
                    entity,
                    cell,
                    places_first: true,
                }),
                None => {
                    let problem = Problem { rules, board: &sketch.sure, maybe: &sketch.maybe };
                    let Some(choice) = self.choose(problem, &sketch.state) else {
                        *drawn = Some(sketch.sure);
                        return ControlFlow::Break(Halt::Enough);
                    };
                    Some(choice)
                }
            };
            if let Some(Choice { entity: piece, cell, places_first }) = choice {
                let mut without = sketch.clone();
                without.forbid(rules, piece, Cells::of(cell));
                sketch.put(rules, piece, Cells::of(cell));
                pending.extend(if places_first { [without, sketch] } else { [sketch, without] });
            }
        }
        ControlFlow::Continue(())
    }

    fn pick(&mut self, help: &Help) -> Option<(Piece, Cell)> {
        let choices = || {
            help.iter().flat_map(|&(piece, cells)| cells.into_iter().map(move |cell| (piece, cell)))
        };
        choices().nth(self.random.as_mut()?.below(choices().count()))
    }
}
