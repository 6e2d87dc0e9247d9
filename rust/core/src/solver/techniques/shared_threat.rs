//! Take every way to meet one count. What each way closes is out, and what each way uses is placed.

use super::fillings;
use super::ways::{Common, MOST_SPARE, closed_by_any, closed_by_more_than, intersect};
use crate::board::{Cells, IndexSet, Layers, Piece, Unit};
use crate::rules::{Origin, Rules};
use crate::solver::{Count, Position, Reason, Sink, taken};

/// For each unit and entity, the candidates that all its cells close.
type Table<const N: usize> = [[Layers<N>; N]; Unit::SLOTS];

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
    if const { Rules::tables_threats::<N>() } && rules.one_each().is_some() {
        in_units_by_table(position, threatening, sink);
    } else {
        in_units(position, threatening, None, sink);
    }
    if let entities = position.entities().collect::<IndexSet>()
        && entities.only().is_none()
    {
        for cell in taken::cells(position) {
            let common = Common::closing(closed_by_any(position, entities, cell));
            report(position, || position.count_at(cell), Some(common), sink);
        }
    }
}

/// Not inlined, so that the table takes room on the stack only where it is used.
#[inline(never)]
fn in_units_by_table<const N: usize>(
    position: &Position<N>,
    threatening: IndexSet,
    sink: &mut impl Sink,
) {
    let mut table = [[position.candidates; N]; Unit::SLOTS];
    for entity in threatening.iter() {
        for cell in position.candidates[entity] {
            let closed = position.closed_by(entity, cell);
            for unit in position.grid().units_of(cell) {
                intersect(&mut table[unit.slot()][entity], closed);
            }
        }
    }
    in_units(position, threatening, Some(&table), sink);
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn in_units<const N: usize>(
    position: &Position<N>,
    threatening: IndexSet,
    table: Option<&Table<N>>,
    sink: &mut impl Sink,
) {
    let (grid, open, entities) = (position.grid(), position.open(), position.entities());
    let threatening = if position.rules.weighs_ways() { IndexSet::default() } else { threatening };
    for &unit in &grid.units {
        for entity in entities.clone().filter(|&entity| threatening.contains(entity)) {
            let tabled = table.map(|table| Common::closing(table[unit.slot()][entity]));
            let cells = position.candidates[entity] & grid.cells_of(unit);
            // One test, which nearly always fails: the processor cannot guess either half.
            if cells.any() & tabled.is_none_or(|common| !common.is_nothing())
                && (sink.most_cases() == u32::MAX || cells.len() <= sink.most_cases())
            {
                let listed =
                    || Common::of_share(position, entity, cells, position.lacking(unit, entity));
                report(position, || position.count_in(unit, entity), tabled.or_else(listed), sink);
            }
        }
        if entities.len() == 1 {
            continue;
        }
        let (cells, missing) = (grid.cells_of(unit) & open, position.lacking_in(unit));
        let size = cells.len();
        let spare = size.saturating_sub(missing);
        if (missing > 1) & (1..=MOST_SPARE).contains(&spare) & (size <= sink.most_cases()) {
            let closed_by = |cell| closed_by_any(position, entities.clone().collect(), cell);
            let common = Common::closing(closed_by_more_than(spare, cells, closed_by));
            report(position, || position.total_in(unit), Some(common), sink);
        }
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
