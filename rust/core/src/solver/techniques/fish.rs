//! An entity's cells in some units of one kind lie in units of another, and fill them: the X-wing,
//! and three regions within three rows.

use pawdoku_base::locked_sets::{self, Amounts};

use crate::board::{Cells, IndexSet, MAX_SIDE, Piece, Unit, UnitKind};
use crate::solver::{Arg, Position, Reason, Sink};

const MOST_UNITS: usize = 5;

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let grid = position.grid();
    for entity in position.rationed().filter(|&entity| position.candidates[entity].any()) {
        let candidates = position.candidates[entity];
        let by_row = std::array::from_fn(|row| candidates.row_bits(row));
        both_ways(position, entity, by_row, [UnitKind::Row, UnitKind::Column], sink);
        let Some(area) = grid.area_kind().filter(|_| position.rules.has_fish_over_areas()) else {
            continue;
        };
        let (mut rows, mut columns) = ([0; MAX_SIDE], [0; MAX_SIDE]);
        for cell in candidates {
            let area = grid.main_units(cell)[0].index();
            rows[area] |= 1 << cell.row();
            columns[area] |= 1 << cell.column();
        }
        both_ways(position, entity, rows, [area, UnitKind::Row], sink);
        both_ways(position, entity, columns, [area, UnitKind::Column], sink);
    }
}

/// `crossings` has, for each unit of the first kind, those of the second that share a candidate.
#[inline]
fn both_ways<const N: usize>(
    position: &Position<N>,
    entity: Piece,
    crossings: [u16; MAX_SIDE],
    [first, second]: [UnitKind; 2],
    sink: &mut impl Sink,
) {
    let is_one_each = position.rules.quota(entity) == 1;
    let most_cases = sink.most_cases() as usize;
    let most = match (is_one_each, first.is_line()) {
        // More than half of the lines have fewer beside them that say the same.
        (true, true) => most_cases.min(position.grid().side.max(8) / 2),
        // Its units hang together, so it has two cases for each of one kind.
        (true, false) => most_cases.div_ceil(2),
        (false, _) => most_cases,
    };
    let sizes = 2..=MOST_UNITS.min(most);
    let may_be_long = is_one_each && !(first.is_line() && position.rules.is_small());
    if sizes.is_empty() || may_be_long && locked_sets::all_options_serve(&crossings) {
        return;
    }
    let lacks =
        |kind| std::array::from_fn(|index| position.lacking(Unit::new(kind, index), entity));
    for (options, kinds) in
        [(crossings, [first, second]), (locked_sets::transpose(&crossings), [second, first])]
    {
        let mut report = |base, crossing| report(position, entity, kinds, [base, crossing], sink);
        if is_one_each && first.is_line() {
            locked_sets::for_each(&options, sizes.clone(), report);
        } else {
            let amounts =
                (!is_one_each).then(|| Amounts { needed: lacks(kinds[0]), given: lacks(kinds[1]) });
            locked_sets::for_each_connected(&options, amounts.as_ref(), sizes.clone(), &mut report);
        }
    }
}

/// The `entity` of some units of the first kind fills some of the second.
fn report<const N: usize>(
    position: &Position<N>,
    entity: Piece,
    kinds: [UnitKind; 2],
    indices: [IndexSet; 2],
    sink: &mut impl Sink,
) {
    let (grid, candidates) = (position.grid(), position.candidates[entity]);
    let units =
        |which: usize| indices[which].iter().map(move |index| Unit::new(kinds[which], index));
    let [inside, cover]: [Cells; 2] =
        [0, 1].map(|which| units(which).map(|unit| grid.cells_of(unit)).collect());
    let body = candidates & inside;
    // Regions are seen whole, however many cells they have.
    let cases = match kinds.map(UnitKind::is_line) {
        [true, true] => body.len(),
        _ => (indices[0].len() + indices[1].len()) as u32,
    };
    sink.eliminate(entity, (candidates & cover) - inside, cases, || {
        let reason = Reason::new(position.by_quota(["fish", "fish.several"]), body)
            .with("entity", Arg::Piece(entity))
            .with("units", Arg::Units(units(0).collect()))
            .with("other_units", Arg::Units(units(1).collect()))
            .counting(position.placed[entity] & (inside | cover))
            .ruling_out([entity], inside - cover);
        let missing = units(0).map(|unit| position.lacking(unit, entity)).sum();
        if position.rules.holds_several() {
            reason.with("missing", Arg::Count(missing))
        } else {
            reason
        }
    });
}
