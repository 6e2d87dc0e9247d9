//! Take every way to meet one count. What each way closes is out, and what each way uses is placed.

use crate::board::{Cell, CellMap, Cells, IndexSet, Piece, Unit};
use crate::solver::counts::{Demand, Origin};
use crate::solver::{Arg, Position, Reason, Sink, must_be_taken};

/// The ways to give a piece several partners are listed only among this few cells and candidates.
const MOST_CELLS: u32 = 8;
const MOST_CANDIDATES: u32 = 16;
/// Otherwise a count of several is used only if it has at most this many cells to spare.
const MOST_SPARE: u32 = 2;

/// For each entity, some cells.
type Layers<const N: usize> = [Cells; N];

fn is_nothing<const N: usize>(layers: &Layers<N>) -> bool {
    layers.iter().copied().collect::<Cells>().is_empty()
}

fn intersect<const N: usize>(layers: &mut Layers<N>, other: Layers<N>) {
    layers.iter_mut().zip(other).for_each(|(cells, other)| *cells &= other);
}

pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let (rules, grid, open) = (position.rules, position.grid(), position.open());
    position.for_each_lack(|lack| meet_need(position, lack.demand(), sink));
    // An entity that closes nothing but its own units is the business of intersections and subsets.
    let threatening: IndexSet =
        position.entities().filter(|&entity| rules.threatens(entity)).collect();
    if threatening.is_empty() {
        return;
    }
    let mut by_entity = [[position.candidates; N]; Unit::SLOTS];
    let mut by_cell = CellMap::filled(position.candidates);
    for entity in position.entities() {
        for cell in position.candidates[entity] {
            let closed = position.closed_by(entity, cell);
            intersect(&mut by_cell[cell], closed);
            grid.units_of[cell]
                .iter()
                .for_each(|unit| intersect(&mut by_entity[unit.slot()][entity], closed));
        }
    }
    let (entities, mut taken) =
        (position.entities().collect(), must_be_taken::needed_by_a_piece(position));
    for &unit in &grid.units {
        let cells = grid.cells_of(unit) & open;
        if cells.is_empty() {
            continue;
        }
        for entity in threatening.iter() {
            if let Some(demand) = position.demand_of(unit, entity) {
                report(position, &demand, by_entity[unit.slot()][entity], [Cells::NONE; N], sink);
            }
        }
        let missing = position.lacking_in(unit);
        match cells.len_up_to(missing + MOST_SPARE).and_then(|count| count.checked_sub(missing)) {
            Some(0) => taken |= cells,
            Some(spare) if missing > 1 => {
                let closed = closed_by_more_than(spare, cells, |cell| by_cell[cell]);
                let demand = Demand { entities, cells, missing, origin: Origin::Unit(unit) };
                report(position, &demand, closed, [Cells::NONE; N], sink);
            }
            _ => {}
        }
    }
    for cell in taken.into_iter().filter(|_| N > 1) {
        let demand =
            Demand { entities, cells: Cells::of(cell), missing: 1, origin: Origin::Taken(cell) };
        report(position, &demand, by_cell[cell], [Cells::NONE; N], sink);
    }
}

fn candidates_in<const N: usize>(position: &Position<N>, demand: &Demand) -> u32 {
    demand.entities.iter().map(|entity| (position.candidates[entity] & demand.cells).len()).sum()
}

fn meet_need<const N: usize>(position: &Position<N>, demand: Demand, sink: &mut impl Sink) {
    let closed_by = |cell: Cell| {
        let mut closed = position.candidates;
        let kinds =
            demand.entities.iter().filter(|&entity| position.candidates[entity].contains(cell));
        kinds.for_each(|entity| intersect(&mut closed, position.closed_by(entity, cell)));
        closed
    };
    let Some(spare) = demand.cells.len().checked_sub(demand.missing) else { return };
    let (mut closed, mut used) = (position.candidates, [Cells::NONE; N]);
    if demand.missing == 1 {
        demand.cells.into_iter().for_each(|cell| intersect(&mut closed, closed_by(cell)));
    } else if demand.cells.len() <= MOST_CELLS
        && candidates_in(position, &demand) <= MOST_CANDIDATES
    {
        used = position.candidates;
        if !visit_ways(position, &demand, demand.cells, demand.missing, &mut closed, &mut used) {
            return;
        }
    } else if spare <= MOST_SPARE {
        closed = closed_by_more_than(spare, demand.cells, closed_by);
    } else {
        return;
    }
    report(position, &demand, closed, used, sink);
}

/// The candidates that more of `cells` close than a count can `spare`.
#[inline]
fn closed_by_more_than<const N: usize>(
    spare: u32,
    cells: Cells,
    closed_by: impl Fn(Cell) -> Layers<N>,
) -> Layers<N> {
    // `closers[n]`: the candidates that more than n of the cells so far close.
    let mut closers = [[Cells::NONE; N]; 1 + MOST_SPARE as usize];
    for closed in cells.into_iter().map(closed_by) {
        for (entity, closed) in closed.into_iter().enumerate() {
            let mut fewer = closed;
            for level in &mut closers {
                (level[entity], fewer) = (level[entity] | fewer, level[entity] & closed);
            }
        }
    }
    closers[spare as usize]
}

/// Places `missing` more among `cells` in every way that breaks no upper bound, and keeps what all
/// the ways close and use; false if there is none.
fn visit_ways<const N: usize>(
    position: &Position<N>,
    demand: &Demand,
    cells: Cells,
    missing: u32,
    closed: &mut Layers<N>,
    used: &mut Layers<N>,
) -> bool {
    if missing == 0 {
        intersect(used, position.placed);
        position.entities().for_each(|entity| {
            closed[entity] -= position.candidates[entity] | position.placed[entity]
        });
        return true;
    }
    let (mut later, mut found) = (cells, false);
    for cell in cells {
        later -= Cells::of(cell);
        for entity in
            demand.entities.iter().filter(|&entity| position.candidates[entity].contains(cell))
        {
            if is_nothing(closed) && is_nothing(used) {
                return true;
            }
            let mut next = *position;
            next.place(entity, Cells::of(cell));
            next.apply_caps();
            found |= visit_ways(&next, demand, later, missing - 1, closed, used);
        }
    }
    found
}

#[inline]
fn report<const N: usize>(
    position: &Position<N>,
    demand: &Demand,
    closed: Layers<N>,
    used: Layers<N>,
    sink: &mut impl Sink,
) {
    if is_nothing(&closed) && is_nothing(&used) {
        return;
    }
    let (key, cases) = match demand.origin {
        Origin::Entity(..) => ("shared_threat", demand.cells.len()),
        Origin::Unit(_) => ("shared_threat.unit", demand.cells.len()),
        Origin::Piece(..) => ("shared_threat.piece", demand.cells.len()),
        Origin::Taken(_) => ("shared_threat.cell", candidates_in(position, demand)),
    };
    // What a placement closes by itself needs no step of its own.
    let mut rest = *position;
    for entity in position.entities().filter(|&entity| used[entity].any()) {
        sink.place(entity, used[entity], cases, |_| {
            why(position, demand, "shared_threat.place", entity, demand.cells)
        });
        rest.place(entity, used[entity]);
    }
    for entity in position.entities() {
        let targets = closed[entity] & rest.candidates[entity];
        sink.eliminate(entity, targets, cases, || {
            why(position, demand, key, entity, targets).with("other", Arg::Piece(entity))
        });
    }
}

fn why<const N: usize>(
    position: &Position<N>,
    demand: &Demand,
    key: &'static str,
    other: Piece,
    targets: Cells,
) -> Reason {
    let mut reason = demand.support(position, Reason::new(key, demand.cells));
    let own = reason.usage.take().filter(|_| matches!(demand.origin, Origin::Piece(..)));
    let kinds = IndexSet(demand.entities.0 | 1 << other);
    position.for_each_limit(|limit| {
        let is_involved = limit.cap.entities.0 & kinds.0 != 0
            && (limit.cells & demand.cells).any()
            && (limit.cells & targets).any();
        if is_involved
            && limit.room <= demand.missing
            && !matches!(demand.origin, Origin::Piece(_, cell) if cell == limit.holder)
        {
            reason = limit.support(position, reason.clone());
        }
    });
    let between = demand.entities.iter().find_map(|entity| {
        position
            .rules
            .usage_between((entity, demand.cells & position.candidates[entity]), (other, targets))
    });
    // A piece's own rule gives the sentence its reach.
    Reason { usage: own.or(between).or(reason.usage.take()), ..reason }
}
