//! An entity's cells in some units of one kind lie in units of another, and fill them: the X-wing,
//! and three regions within three rows.

use crate::board::{Cells, IndexSet, PLAIN, Piece, Unit, UnitKind};
use crate::solver::locked_sets::{self, Amounts, Options};
use crate::solver::{Arg, Position, Reason, Sink};

/// On a plain board, five lines have four or fewer beside them that say the same.
const MOST_UNITS: usize = if PLAIN { 4 } else { 5 };

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let grid = position.grid();
    for entity in position.entities().filter(|&entity| position.candidates[entity].any()) {
        let candidates = position.candidates[entity];
        let by_row = std::array::from_fn(|row| candidates.row_bits(row));
        both_ways(position, entity, by_row, [UnitKind::Row, UnitKind::Column], sink);
        let Some(area) = grid.area_kind().filter(|_| !PLAIN) else { continue };
        let (mut rows, mut columns) = (Options::default(), Options::default());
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
    crossings: Options,
    [first, second]: [UnitKind; 2],
    sink: &mut impl Sink,
) {
    let (grid, candidates) = (position.grid(), position.candidates[entity]);
    let units = |kind, indices: IndexSet| indices.iter().map(move |index| Unit::new(kind, index));
    // The units of a fish hang together, so it has about two cases for each of one kind.
    let most =
        if PLAIN || grid.quota() > 1 { sink.most_cases() } else { sink.most_cases().div_ceil(2) };
    let sizes = 2..=MOST_UNITS.min(most as usize);
    if sizes.is_empty() || !PLAIN && grid.quota() == 1 && locked_sets::all_options_serve(&crossings)
    {
        return;
    }
    let cells =
        |kind, indices| units(kind, indices).map(|unit| grid.cells_of(unit)).collect::<Cells>();
    let lacks =
        |kind| std::array::from_fn(|index| position.lacking(Unit::new(kind, index), entity));
    for (options, kind, other_kind) in
        [(crossings, first, second), (locked_sets::transpose(&crossings), second, first)]
    {
        let amounts =
            (grid.quota() > 1).then(|| Amounts { needed: lacks(kind), given: lacks(other_kind) });
        locked_sets::for_each(&options, amounts.as_ref(), sizes.clone(), |base, crossing| {
            let (inside, cover) = (cells(kind, base), cells(other_kind, crossing));
            let body = candidates & inside;
            // Regions are seen whole, however many cells they have.
            let cases =
                if first.is_line() { body.len() } else { (base.len() + crossing.len()) as u32 };
            sink.eliminate(entity, (candidates & cover) - inside, cases, || {
                let reason = Reason::new(position.by_quota(["fish", "fish.several"]), body)
                    .with("entity", Arg::Piece(entity))
                    .with("units", Arg::Units(units(kind, base).collect()))
                    .with("other_units", Arg::Units(units(other_kind, crossing).collect()))
                    .counting(position.placed[entity] & (inside | cover))
                    .ruling_out([entity], inside - cover);
                match &amounts {
                    None => reason,
                    Some(amounts) => reason.with(
                        "missing",
                        Arg::Count(base.iter().map(|unit| amounts.needed[unit]).sum()),
                    ),
                }
            });
        });
    }
}
