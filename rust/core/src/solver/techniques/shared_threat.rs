//! Take every way to meet one count. What each way closes is out, and what each way uses is placed.

use super::fillings;
use super::ways::{Common, MOST_SPARE, closed_by_any, closed_by_more_than, intersect};
use crate::board::{Cells, IndexSet, Layers, Piece, Unit};
use crate::rules::{Origin, Rules};
use crate::solver::{Count, Position, Reason, Sink, taken};

/// For each unit, the candidates that one entity closes from all its cells.
type Table<const N: usize> = [Layers<N>; Unit::SLOTS];

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let rules = position.rules;
    if rules.weighs_ways() {
        fillings::find(position, sink);
        // That leaves the counts of several entities together, which only sparse quotas have.
        if rules.is_dense() || rules.load() == 0 {
            return;
        }
    } else {
        position.for_each_lack(|lack| {
            report(position, || lack, Common::of_partners(position, &lack), sink)
        });
    }
    // What the others close is the business of intersections and subsets.
    let threatening: IndexSet =
        position.entities().filter(|&entity| rules.threatens(entity)).collect();
    if threatening.is_empty() {
        return;
    }
    let unweighed = if rules.weighs_ways() { IndexSet::default() } else { threatening };
    if const { Rules::tables_threats::<N>() } && rules.one_each().is_some() {
        in_units::<N, true, _>(position, unweighed, sink);
    } else {
        in_units::<N, false, _>(position, unweighed, sink);
    }
    if let entities = position.entities().collect::<IndexSet>()
        && entities.only().is_none()
        && !sink.has_enough()
    {
        for cell in taken::cells(position) {
            let common = Common::closing(closed_by_any(position, entities, cell));
            report(position, || position.count_at(cell), Some(common), sink);
        }
    }
}

/// What each unit holds of each of `entities`, and of all together. Not inlined, so that tables take room
/// on the stack only where they are used.
#[inline(never)]
fn in_units<const N: usize, const TABLES: bool, S: Sink>(
    position: &Position<N>,
    entities: IndexSet,
    sink: &mut S,
) {
    let (units, open) = (&position.grid().units, position.open());
    let entities = position.entities().filter(|&entity| entities.contains(entity));
    let has_totals = position.entities().len() > 1;
    // Where the order is free, one part is done at a time, so that the later ones may not be needed.
    if S::MERGES {
        for entity in entities {
            if sink.has_enough() {
                return;
            }
            let table = if TABLES { Some(&table_of(position, entity)) } else { None };
            for &unit in units {
                of_share(position, unit, entity, table, sink);
            }
        }
        if has_totals && !sink.has_enough() {
            for &unit in units {
                of_total(position, unit, open, sink);
            }
        }
        return;
    }
    let tables = Vec::from_iter(
        entities.clone().filter(|_| TABLES).map(|entity| table_of(position, entity)),
    );
    for &unit in units {
        for (index, entity) in entities.clone().enumerate() {
            of_share(position, unit, entity, tables.get(index), sink);
        }
        if has_totals {
            of_total(position, unit, open, sink);
        }
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn table_of<const N: usize>(position: &Position<N>, entity: Piece) -> Table<N> {
    let mut table = [position.candidates; Unit::SLOTS];
    for cell in position.candidates[entity] {
        let closed = position.closed_by(entity, cell);
        for unit in position.grid().units_of(cell) {
            intersect(&mut table[unit.slot()], closed);
        }
    }
    table
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn of_share<const N: usize>(
    position: &Position<N>,
    unit: Unit,
    entity: Piece,
    table: Option<&Table<N>>,
    sink: &mut impl Sink,
) {
    let tabled = table.map(|table| Common::closing(table[unit.slot()]));
    let cells = position.candidates[entity] & position.grid().cells_of(unit);
    // One test, which nearly always fails: the processor cannot guess either half.
    if cells.any() & tabled.is_none_or(|common| !common.is_nothing())
        && (sink.most_cases() == u32::MAX || cells.len() <= sink.most_cases())
    {
        let listed = || Common::of_share(position, entity, cells, position.lacking(unit, entity));
        report(position, || position.count_in(unit, entity), tabled.or_else(listed), sink);
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn of_total<const N: usize>(position: &Position<N>, unit: Unit, open: Cells, sink: &mut impl Sink) {
    let (cells, missing) = (position.grid().cells_of(unit) & open, position.lacking_in(unit));
    let size = cells.len();
    let spare = size.saturating_sub(missing);
    if (missing > 1) & (1..=MOST_SPARE).contains(&spare) & (size <= sink.most_cases()) {
        let closed_by = |cell| closed_by_any(position, position.entities().collect(), cell);
        let common = Common::closing(closed_by_more_than(spare, cells, closed_by));
        report(position, || position.total_in(unit), Some(common), sink);
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn report<'a, const N: usize>(
    position: &Position<N>,
    count: impl FnOnce() -> Count<'a>,
    common: Option<Common<N>>,
    sink: &mut impl Sink,
) {
    if let Some(common) = common.filter(|common| !common.is_nothing()) {
        tell(position, &count(), &common, sink);
    }
}

fn tell<const N: usize>(
    position: &Position<N>,
    count: &Count,
    common: &Common<N>,
    sink: &mut impl Sink,
) {
    let (key, cases) = match count.family.origin {
        Origin::Quota => {
            (position.by_quota(["shared_threat", "shared_threat.several"]), count.cells.len())
        }
        Origin::Total => ("shared_threat.unit", count.cells.len()),
        Origin::Rule(_) => ("shared_threat.piece", count.cells.len()),
        Origin::Cell => ("shared_threat.cell", count.candidates(position)),
    };
    let placing =
        if count.holder().is_some() { "shared_threat.place" } else { "shared_threat.fill" };
    common.report(position, cases, sink, |entity, targets| match targets {
        Some(targets) => why(position, count, key, entity, targets),
        None => why(position, count, placing, entity, count.cells),
    });
}

fn why<const N: usize>(
    position: &Position<N>,
    count: &Count,
    key: &'static str,
    other: Piece,
    targets: Cells,
) -> Reason {
    let mut reason = count.tell_lack(position, Reason::new(key, count.cells));
    let own = reason.usage.take().filter(|_| count.holder().is_some());
    let kinds = count.entities | IndexSet::of(other);
    position.for_each_limit(|limit| {
        let is_involved = !(limit.entities & kinds).is_empty()
            && (limit.cells & count.cells).any()
            && (limit.cells & targets).any();
        let is_own = count.holder().is_some() && count.site == limit.site;
        if is_involved && limit.family.is_direct() && limit.left <= count.left && !is_own {
            reason = limit.tell_room(position, reason.clone());
        }
    });
    let between = count.entities.iter().find_map(|entity| {
        let from = (entity, count.cells & position.candidates[entity]);
        position.rules.usage_between(from, (other, targets), position.board)
    });
    // A piece's own rule gives the sentence its reach.
    Reason {
        usage: own.or(between).or(reason.usage.take()),
        ..reason.filling(position, other, count.cells, targets)
    }
}
