//! Take every way to meet one count. What each way closes is out, and what each way uses is placed.

use crate::board::{Cell, Cells, IndexSet, Piece};
use crate::solver::counts::{Demand, Origin};
use crate::solver::{Arg, Position, Reason, Sink, must_be_taken};

/// The ways to give a piece several partners are listed only among this few cells and candidates.
const MOST_CELLS: u32 = 8;
const MOST_CANDIDATES: u32 = 16;
/// Otherwise a count of several is used only if it has at most this many cells to spare.
const MOST_SPARE: usize = 3;

pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let (rules, grid, open) = (position.rules, position.grid(), position.open());
    let mut conclude = |demand| conclude(position, demand, sink);
    position.for_each_lack(|lack| conclude(lack.demand()));
    // An entity that closes nothing but its own units is the business of intersections and subsets.
    let threatens =
        |&entity: &Piece| !rules.entity_bans[entity].is_empty() || !rules.caps.is_empty();
    let mut threatening = position.entities().filter(threatens).peekable();
    if threatening.peek().is_none() {
        return;
    }
    for entity in threatening {
        grid.units
            .iter()
            .filter_map(|&unit| position.demand_of(unit, entity))
            .for_each(&mut conclude);
    }
    if position.entities().len() > 1 {
        let entities: IndexSet = position.entities().collect();
        for &unit in &grid.units {
            let (cells, missing) = (grid.cells_of(unit) & open, position.lacking_in(unit));
            if missing > 1 && cells.len() > missing {
                conclude(Demand { entities, cells, missing, origin: Origin::Unit(unit) });
            }
        }
        for cell in must_be_taken::cells(position) {
            conclude(Demand {
                entities,
                cells: Cells::of(cell),
                missing: 1,
                origin: Origin::Taken(cell),
            });
        }
    }
}

/// For each entity, what all the ways so far have in common.
struct Common<const N: usize> {
    closed: [Cells; N],
    used: [Cells; N],
}

fn is_nothing<const N: usize>(layers: &[Cells; N]) -> bool {
    layers.iter().copied().collect::<Cells>().is_empty()
}

fn conclude<const N: usize>(position: &Position<N>, demand: Demand, sink: &mut impl Sink) {
    let candidates = || {
        demand
            .entities
            .iter()
            .map(|entity| (position.candidates[entity] & demand.cells).len())
            .sum::<u32>()
    };
    let is_listed = demand.missing > 1
        && matches!(demand.origin, Origin::Piece(..))
        && demand.cells.len() <= MOST_CELLS
        && candidates() <= MOST_CANDIDATES;
    let mut common = Common { closed: position.candidates, used: [Cells::NONE; N] };
    if is_listed {
        common.used = position.candidates;
        if !visit_ways(position, &demand, demand.cells, demand.missing, &mut common) {
            return;
        }
    } else {
        common.closed = closed_by_too_many(position, &demand);
    }
    if is_nothing(&common.closed) && is_nothing(&common.used) {
        return;
    }
    let (key, cases) = match demand.origin {
        Origin::Entity(..) => ("shared_threat", demand.cells.len()),
        Origin::Unit(_) => ("shared_threat.unit", demand.cells.len()),
        Origin::Piece(..) => ("shared_threat.piece", demand.cells.len()),
        Origin::Taken(_) => ("shared_threat.cell", candidates()),
    };
    // What a placement closes by itself needs no step of its own.
    let mut rest = *position;
    for entity in position.entities() {
        sink.place(entity, common.used[entity], cases, |_| {
            why(position, &demand, "shared_threat.place", entity, demand.cells)
        });
        rest.place(entity, common.used[entity]);
    }
    for entity in position.entities() {
        let targets = common.closed[entity] & rest.candidates[entity];
        sink.eliminate(entity, targets, cases, || {
            why(position, &demand, key, entity, targets).with("other", Arg::Piece(entity))
        });
    }
}

/// The candidates that are closed by more of the demand's cells than it can spare, whatever they hold.
fn closed_by_too_many<const N: usize>(position: &Position<N>, demand: &Demand) -> [Cells; N] {
    let closed_by = |cell: Cell| {
        let mut closed = position.candidates;
        for entity in
            demand.entities.iter().filter(|&entity| position.candidates[entity].contains(cell))
        {
            closed
                .iter_mut()
                .zip(position.closed_by(entity, cell))
                .for_each(|(shared, own)| *shared &= own);
        }
        closed
    };
    let spare = (demand.cells.len() as usize).checked_sub(demand.missing as usize);
    match (spare, demand.missing) {
        (Some(_), 1) => {
            let mut common = position.candidates;
            for cell in demand.cells {
                common.iter_mut().zip(closed_by(cell)).for_each(|(shared, own)| *shared &= own);
                if is_nothing(&common) {
                    break;
                }
            }
            common
        }
        (Some(spare @ ..=MOST_SPARE), _) => {
            // `closers[n]`: the candidates that more than n of the cells close.
            let mut closers = [[Cells::NONE; N]; 1 + MOST_SPARE];
            for closed in demand.cells.into_iter().map(closed_by) {
                for entity in position.entities() {
                    for level in (1..=spare).rev() {
                        let fewer = closers[level - 1][entity];
                        closers[level][entity] |= fewer & closed[entity];
                    }
                    closers[0][entity] |= closed[entity];
                }
            }
            closers[spare]
        }
        _ => [Cells::NONE; N],
    }
}

/// Places `missing` more among `cells` in every way that breaks no upper bound; false if there is none.
fn visit_ways<const N: usize>(
    position: &Position<N>,
    demand: &Demand,
    cells: Cells,
    missing: u32,
    common: &mut Common<N>,
) -> bool {
    if missing == 0 {
        for entity in position.entities() {
            common.closed[entity] -= position.candidates[entity] | position.placed[entity];
            common.used[entity] &= position.placed[entity];
        }
        return true;
    }
    let (mut later, mut found) = (cells, false);
    for cell in cells {
        later -= Cells::of(cell);
        for entity in
            demand.entities.iter().filter(|&entity| position.candidates[entity].contains(cell))
        {
            let mut next = *position;
            next.place(entity, Cells::of(cell));
            next.apply_caps();
            found |= visit_ways(&next, demand, later, missing - 1, common);
        }
    }
    found
}

fn why<const N: usize>(
    position: &Position<N>,
    demand: &Demand,
    key: &'static str,
    other: Piece,
    targets: Cells,
) -> Reason {
    let mut reason = demand.support(position, Reason::new(key, demand.cells));
    let own = reason.usage.take();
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
