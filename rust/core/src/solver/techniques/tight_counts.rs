//! The singles for the families that are applied count by count: one needs all its cells, or is full.

use super::last_cells::fill;
use super::sink::no_reason;
use crate::board::{Cell, Cells, IndexSet, Span};
use crate::rules::Side;
use crate::solver::{Arg, Count, Mention, Position, Reason, Sink, Site};

/// Of the families whose units, if they have any, `is_meant`.
#[inline(never)]
pub(crate) fn find<const N: usize, S: Sink>(
    position: &Position<N>,
    is_meant: fn(Option<Span>) -> bool,
    sink: &mut S,
) {
    for family in position.rules.by_count().iter().filter(|family| is_meant(family.scope.span())) {
        if let Some(cells) = S::MERGES.then(|| position.tight_cells(family)).flatten() {
            let all = Count::new(family, Site::Cell(Cell::default()), cells, 0);
            match family.side {
                Side::Least => fill(position, &all, 1, sink, |_| no_reason()),
                _ => rule_out(position, all.entities, cells, 1, sink, no_reason),
            }
            continue;
        }
        position.for_each_count(family, true, &mut |side, count| match side {
            Side::Least if count.needs_every_cell() => {
                fill(position, &count, 1, sink, |_| why_filled(position, &count))
            }
            Side::Most if count.left == 0 => {
                rule_out(position, count.entities, count.cells, 1, sink, || {
                    why_closed(position, &count)
                });
            }
            _ => {}
        });
    }
}

/// Where every cell holds one of two entities, to rule out the one is to place the other.
pub(super) fn rule_out<const N: usize>(
    position: &Position<N>,
    entities: IndexSet,
    cells: Cells,
    cases: u32,
    sink: &mut impl Sink,
    why: impl Fn() -> Reason,
) {
    match entities.only().filter(|_| position.rules.is_either_or()) {
        Some(entity) => {
            let cells = cells & position.candidates[entity] & position.candidates[(1 - entity) % N];
            sink.place(1 - entity, cells, cases, |_| why());
        }
        None => sink.eliminate_several(entities, cells, &position.candidates, cases, why),
    }
}

fn why_filled<const N: usize>(position: &Position<N>, count: &Count) -> Reason {
    let key = match count.subject(position) {
        _ if !count.family.empty_of.is_empty() => "count.fill",
        Mention::Cell(cell) if count.cells == Cells::of(cell) => "count.fill.own",
        Mention::Cell(_) => "count.fill.cell",
        _ => "count.fill",
    };
    // Of several entities, it is not the mark that decides which one goes there.
    let across = count.entities.only().and_then(|_| across_a_mark(position, count));
    across.unwrap_or_else(|| count.lacks(position, key))
}

fn why_closed<const N: usize>(position: &Position<N>, count: &Count) -> Reason {
    across_a_mark(position, count).unwrap_or_else(|| {
        let key = if count.family.empty_of.is_empty() { "count.full" } else { "count.closed" };
        let reason = Reason::new(key, count.place(position));
        (count.support(position, reason, false))
            .with("subject", Arg::Mentions(vec![count.subject(position)]))
            .with("partners", count.counted())
            .with("seen", Arg::Count(count.standing(position)))
    })
}

/// Beside a mark, players go by what the other cell holds.
fn across_a_mark<const N: usize>(position: &Position<N>, count: &Count) -> Option<Reason> {
    let Mention::Mark(mark, one, other) = count.subject(position) else { return None };
    let cell = (count.shown(position) - count.cells).first()?;
    let reason = match position.to_board().piece_at(cell) {
        Some(piece) => Reason::new("count.mark", Cells::NONE).with("piece", Arg::Piece(piece)),
        None if count.family.sees() != count.entities || count.family.unless.is_some() => {
            return None;
        }
        None => Reason::new("count.mark.without", Cells::NONE).with("partners", count.counted()),
    };
    let reason = Reason { sources: count.shown(position), ..count.support(position, reason, true) };
    let subject = Arg::Mentions(vec![Mention::Mark(mark, one, other)]);
    Some(
        reason
            .counting(Cells::of(cell))
            .with("subject", subject)
            .with("cell", Arg::Cell(cell))
            .with("mark", Arg::Piece(mark)),
    )
}

/// Why a unit's `entity` goes in all the cells that it has left, where the board is filled with two.
pub(super) fn why_last_cells<const N: usize>(
    position: &Position<N>,
    count: &Count,
    whole: Cells,
) -> Reason {
    let other = 1 - count.family.counted();
    if (whole & position.open()) != count.cells {
        return count.lacks(position, "count.fits");
    }
    Reason::new("count.full", whole)
        .counting(whole & position.placed[other])
        .with("subject", Arg::Mentions(vec![count.subject(position)]))
        .with("partners", Arg::Pieces(IndexSet::of(other)))
        .with("seen", Arg::Count(position.rules.quota(other)))
}
