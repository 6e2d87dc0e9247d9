//! A count needs all the cells that it has left. This is one deduction under three names: `box_single`,
//! `line_single` and `last_partner`.

use super::sink::no_reason;
use super::tight_counts;
use crate::board::{Cells, LineCounts, PerLine, Piece, Span};
use crate::solver::{Count, Position, Reason, Sink, Site};

#[inline]
pub(super) fn in_areas<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let keys = ["box_single", "box_single.several"];
    in_span(position, Span::Areas, keys, sink);
    for span in position.grid().extra_spans().filter(|span| !span.is_of_lines()) {
        in_span(position, span, keys, sink);
    }
    if position.rules.has_wide_counts() {
        tight_counts::find(position, of_areas, sink);
    }
}

#[inline]
pub(super) fn in_lines<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let keys = ["line_single", "line_single.several"];
    in_span(position, Span::Rows, keys, sink);
    in_span(position, Span::Columns, keys, sink);
    for span in position.grid().extra_spans().filter(|span| span.is_of_lines()) {
        in_span(position, span, keys, sink);
    }
    if position.rules.has_wide_counts() {
        tight_counts::find(position, of_lines, sink);
    }
}

pub(crate) fn of_areas(span: Option<Span>) -> bool {
    span == Some(Span::Areas)
}

pub(crate) fn of_lines(span: Option<Span>) -> bool {
    span.is_some_and(Span::is_of_lines)
}

#[inline]
pub(super) fn around_pieces<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    position.for_each_lack(|count| {
        if count.needs_every_cell() {
            fill(position, &count, count.left, sink, |placing| {
                let key = if placing { "last_partner" } else { "last_partner.reserved" };
                count.tell_lack(position, Reason::new(key, count.sources()))
            });
        }
    });
    if position.rules.has_wide_counts() {
        tight_counts::find(position, |span| span.is_none(), sink);
    }
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn in_span<const N: usize, S: Sink>(
    position: &Position<N>,
    span: Span,
    keys: [&'static str; 2],
    sink: &mut S,
) {
    let grid = position.grid();
    for entity in position.rationed() {
        let why = |unit| {
            Reason::new(position.by_quota(keys), grid.cells_of(unit))
                .confining(position, entity, unit)
        };
        if let Some(units) = position.rules.one_each() {
            let cells = units.alone_in(span, position.candidates[entity]);
            sink.place(entity, cells, 1, |cell| why(grid.unit_through(span, cell)));
            continue;
        }
        if S::MERGES {
            let cells = needed(position, span, entity, position.candidates[entity]);
            sink.place(entity, cells, 1, |_| no_reason());
            continue;
        }
        for count in lacking_all(position, span, entity, position.candidates[entity]) {
            let Site::Unit(unit) = count.site else { continue };
            fill(position, &count, 1, sink, |_| match position.rules.is_either_or() {
                true => tight_counts::why_last_cells(position, &count, grid.cells_of(unit)),
                false => why(unit),
            });
        }
    }
}

/// The counts of `entity` in the units of `span` that would need all they had of `candidates`.
#[inline]
fn lacking_all<'a, const N: usize>(
    position: &Position<'a, N>,
    span: Span,
    entity: Piece,
    candidates: Cells,
) -> impl Iterator<Item = Count<'a>> {
    let grid = position.grid();
    grid.units_in(span).iter().filter_map(move |&unit| {
        let cells = candidates & grid.cells_of(unit);
        let is_tight = cells.any() && cells.len() == position.lacking(unit, entity);
        is_tight.then(|| Count { cells, ..position.count_in(unit, entity) })
    })
}

/// If `entity` had these `candidates`: those that a box, region or group would need; those that a row
/// or diagonal would; and those that a column would.
#[inline(always)]
pub(crate) fn singles<const N: usize>(
    position: &Position<N>,
    entity: Piece,
    candidates: Cells,
) -> [Cells; 3] {
    let mut singles = [
        needed(position, Span::Areas, entity, candidates),
        needed(position, Span::Rows, entity, candidates),
        needed(position, Span::Columns, entity, candidates),
    ];
    for span in position.grid().extra_spans() {
        singles[usize::from(span.is_of_lines())] |= needed(position, span, entity, candidates);
    }
    singles
}

#[cfg_attr(not(target_family = "wasm"), inline(always))]
fn needed<const N: usize>(
    position: &Position<N>,
    span: Span,
    entity: Piece,
    candidates: Cells,
) -> Cells {
    match position.rules.one_each() {
        Some(units) => units.alone_in(span, candidates),
        None => match span.as_columns().filter(|_| position.rules.has_kernels()) {
            _ if !position.rules.has_quota(entity) => Cells::NONE,
            Some(are_columns) => {
                let quota = PerLine::splat(position.rules.quota(entity) as u16);
                let counts = LineCounts::of(candidates | position.placed[entity], are_columns);
                candidates & counts.exactly(quota)
            }
            None => {
                lacking_all(position, span, entity, candidates).map(|count| count.cells).collect()
            }
        },
    }
}

/// Each cell of `count` holds what it counts: places that where only one kind fits, and elsewhere keeps
/// the other entities out. `why` is told which of the two it explains.
#[inline]
pub(super) fn fill<const N: usize>(
    position: &Position<N>,
    count: &Count,
    cases: u32,
    sink: &mut impl Sink,
    why: impl Fn(bool) -> Reason,
) {
    let (mut once, mut undecided) = (Cells::NONE, Cells::NONE);
    for entity in count.entities.iter() {
        undecided |= once & position.candidates[entity];
        once |= count.cells & position.candidates[entity];
    }
    for entity in count.entities.iter() {
        let cells = (count.cells - undecided) & position.candidates[entity];
        sink.place(entity, cells, cases, |_| why(true));
    }
    for other in position.entities().filter(|&other| !count.entities.contains(other)) {
        sink.eliminate(other, undecided & position.candidates[other], cases, || why(false));
    }
}
