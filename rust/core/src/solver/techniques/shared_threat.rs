//! Take every way to meet one count. What each way closes is out, and what each way uses is placed.

use crate::board::{Cells, IndexSet, PLAIN, Piece, Unit};
use crate::solver::counts::{Demand, Origin};
use crate::solver::ways::{Common, MOST_SPARE, closed_by_any, closed_by_more_than, intersect};
use crate::solver::{Position, Reason, Sink, must_be_taken};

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
    let entities: IndexSet = position.entities().collect();
    // A table pays only where it is small.
    let mut table;
    let by_entity = if PLAIN || N == 1 && grid.quota() == 1 {
        table = [[position.candidates; N]; Unit::SLOTS];
        for entity in threatening.iter() {
            for cell in position.candidates[entity] {
                let closed = position.closed_by(entity, cell);
                let units = grid.units_of(cell).iter();
                units.for_each(|unit| intersect(&mut table[unit.slot()][entity], closed));
            }
        }
        Some(&table)
    } else {
        None
    };
    let closed_by = |cell| closed_by_any(position, entities, cell);
    for &unit in &grid.units {
        for entity in position.entities().filter(|&entity| threatening.contains(entity)) {
            let tabled = by_entity.map(|table| Common::closing(table[unit.slot()][entity]));
            // One test, which nearly always fails: the processor cannot guess either half.
            let has_cells = (position.candidates[entity] & grid.cells_of(unit)).any();
            if has_cells & tabled.is_none_or(|common| !common.is_nothing())
                && let Some(demand) = position.demand_of(unit, entity)
                && (sink.most_cases() == u32::MAX || demand.cells.len() <= sink.most_cases())
            {
                let common = tabled
                    .or_else(|| Common::of_share(position, entity, demand.cells, demand.missing));
                report(position, &demand, common, sink);
            }
        }
        if position.entities().len() == 1 {
            continue;
        }
        let (cells, missing) = (grid.cells_of(unit) & open, position.lacking_in(unit));
        let count =
            cells.len_up_to(if PLAIN { entities.len() as u32 } else { missing } + MOST_SPARE);
        let spare = count.unwrap_or(0).saturating_sub(missing);
        if (missing > 1) & (1..=MOST_SPARE).contains(&spare) {
            let closed = closed_by_more_than(spare, cells, closed_by);
            let demand = Demand { entities, cells, missing, origin: Origin::Unit(unit) };
            report(position, &demand, Some(Common::closing(closed)), sink);
        }
    }
    if position.entities().len() == 1 {
        return;
    }
    for cell in must_be_taken::cells(position) {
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
