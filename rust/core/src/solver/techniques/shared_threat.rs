//! Take every way to meet one count. What each way closes is out, and what each way uses is placed.

use crate::board::{CellMap, Cells, IndexSet, PLAIN, Piece, Unit};
use crate::solver::counts::{Demand, Origin};
use crate::solver::ways::{Common, MOST_SPARE, closed_by_any, closed_by_more_than, intersect};
use crate::solver::{Position, Reason, Sink, must_be_taken};

/// The tables below pay only on plain boards, where they are small and few candidates are left.
const UNIT_SLOTS: usize = if PLAIN { Unit::SLOTS } else { 0 };

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let (rules, grid, open) = (position.rules, position.grid(), position.open());
    position.for_each_lack(|lack| {
        report(position, &lack.demand(), Common::of_partners(position, &lack.demand()), sink)
    });
    // What the others close is the business of intersections and subsets.
    let threatening: IndexSet =
        position.entities().filter(|&entity| rules.threatens(entity)).collect();
    if threatening.is_empty() {
        return;
    }
    let entities = position.entities().collect();
    let mut by_entity = [[position.candidates; N]; UNIT_SLOTS];
    let mut by_cell = PLAIN.then(|| CellMap::filled(position.candidates));
    if let Some(by_cell) = &mut by_cell {
        for entity in position.entities() {
            for cell in position.candidates[entity] {
                let closed = position.closed_by(entity, cell);
                intersect(&mut by_cell[cell], closed);
                grid.units_of(cell)
                    .iter()
                    .for_each(|unit| intersect(&mut by_entity[unit.slot()][entity], closed));
            }
        }
    }
    let closed_by = |cell| {
        by_cell
            .as_ref()
            .map_or_else(|| closed_by_any(position, entities, cell), |table| table[cell])
    };
    let mut taken = must_be_taken::needed_by_a_piece(position);
    for &unit in &grid.units {
        let cells = grid.cells_of(unit) & open;
        if cells.is_empty() {
            continue;
        }
        for entity in threatening.iter() {
            if let Some(demand) = position.demand_of(unit, entity) {
                let common = match by_entity.get(unit.slot()) {
                    Some(table) => Some(Common::closing(table[entity])),
                    None => Common::of_share(position, entity, demand.cells, demand.missing),
                };
                report(position, &demand, common, sink);
            }
        }
        if position.entities().len() == 1 {
            continue;
        }
        let missing = position.lacking_in(unit);
        match cells.len_up_to(missing + MOST_SPARE).and_then(|count| count.checked_sub(missing)) {
            Some(0) => taken |= cells,
            Some(spare) if missing > 1 => {
                let closed = closed_by_more_than(spare, cells, closed_by);
                let demand = Demand { entities, cells, missing, origin: Origin::Unit(unit) };
                report(position, &demand, Some(Common::closing(closed)), sink);
            }
            _ => {}
        }
    }
    for cell in taken.into_iter().filter(|_| position.entities().len() > 1) {
        let demand =
            Demand { entities, cells: Cells::of(cell), missing: 1, origin: Origin::Taken(cell) };
        report(position, &demand, Some(Common::closing(closed_by(cell))), sink);
    }
}

#[inline(always)]
fn report<const N: usize>(
    position: &Position<N>,
    demand: &Demand,
    common: Option<Common<N>>,
    sink: &mut impl Sink,
) {
    if let Some(common) = common.filter(|common| !common.is_nothing()) {
        tell(position, demand, &common, sink);
    }
}

fn tell<const N: usize>(
    position: &Position<N>,
    demand: &Demand,
    common: &Common<N>,
    sink: &mut impl Sink,
) {
    let (key, cases) = match demand.origin {
        Origin::Entity(..) => {
            (position.by_quota(["shared_threat", "shared_threat.several"]), demand.cells.len())
        }
        Origin::Unit(_) => ("shared_threat.unit", demand.cells.len()),
        Origin::Piece(..) => ("shared_threat.piece", demand.cells.len()),
        Origin::Taken(_) => ("shared_threat.cell", demand.candidates(position)),
    };
    let placing = if let Origin::Piece(..) = demand.origin {
        "shared_threat.place"
    } else {
        "shared_threat.fill"
    };
    common.report(position, cases, sink, |entity, targets| match targets {
        Some(targets) => why(position, demand, key, entity, targets),
        None => why(position, demand, placing, entity, demand.cells),
    });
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
            && limit.cap.is_direct()
            && limit.room <= demand.missing
            && !matches!(demand.origin, Origin::Piece(_, cell) if cell == limit.holder)
        {
            reason = limit.support(position, reason.clone());
        }
    });
    let between = demand.entities.iter().find_map(|entity| {
        position.rules.usage_between(
            (entity, demand.cells & position.candidates[entity]),
            (other, targets),
            position.board,
        )
    });
    // A piece's own rule gives the sentence its reach.
    Reason {
        usage: own.or(between).or(reason.usage.take()),
        ..reason.filling(position, other, demand.cells, targets)
    }
}
