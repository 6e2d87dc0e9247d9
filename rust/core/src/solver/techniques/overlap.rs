//! Two counts share cells. The shared ones can hold so few that the rest of the one is needed whole, and
//! the one needs so many of them that the rest of the other has no room: a 2 beside a 1.

use smallvec::SmallVec;

use super::last_cells::fill;
use super::tight_counts::rule_out;
use crate::board::IndexSet;
use crate::solver::{Arg, Count, Position, Reason, Sink};

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    if !position.rules.weighs_ways() {
        return;
    }
    let (mut counts, rules) = (position.overlapping_counts(), position.rules);
    counts.limits.retain(|limit| limit.left > 0);
    // Where two lines have nothing to tell each other, a line is held only against the other counts.
    let is_line = |count: &Count| rules.keeps_lines_apart() && count.is_of_a_line();
    let others: SmallVec<[&Count; 64]> = counts.limits.iter().filter(|one| !is_line(one)).collect();
    let most_spare = others.iter().map(|limit| limit.spare()).max().unwrap_or(0);
    for lack in &counts.lacks {
        let spare = lack.spare();
        let hold = |limit: &Count| {
            // One test, which nearly always fails.
            if ((limit.cells & lack.cells).len() == limit.left + spare)
                & (lack.entities.0 & !limit.entities.0 == 0)
                && (limit.cells, limit.entities) != (lack.cells, lack.entities)
            {
                conclude(position, lack, limit, sink);
            }
        };
        match is_line(lack) {
            _ if spare == 0 => {}
            true if spare > most_spare => {}
            true => others.iter().copied().for_each(hold),
            false => counts.limits.iter().for_each(hold),
        }
    }
}

#[inline(never)]
fn conclude<const N: usize>(
    position: &Position<N>,
    lack: &Count,
    limit: &Count,
    sink: &mut impl Sink,
) {
    let shared = lack.cells & limit.cells;
    let why = |key| {
        let own = lack.lacks(position, key);
        let sources = own.sources | limit.place(position);
        let both = limit.support(position, own.clone(), true);
        let (usage, cites) = if both.cites || !own.cites {
            (both.usage.clone(), both.cites)
        } else {
            (own.usage, true)
        };
        Reason { sources, usage: usage.or(lack.family.usage()), cites, ..both }
            .with("other_subject", Arg::Mentions(vec![limit.subject(position)]))
            .with("shared", Arg::Cells(shared))
            .with("room", Arg::among(limit.left, lack.entities, shared))
    };
    let (rest, cases) = (lack.cells - shared, shared.len());
    let out = if rest.any() { "overlap.out" } else { "overlap.inside" };
    fill(position, &Count { cells: rest, left: rest.len(), ..*lack }, cases, sink, |_| {
        why("overlap.fill")
    });
    rule_out(position, limit.entities, limit.cells - shared, cases, sink, || why(out));
    let others = IndexSet(limit.entities.0 & !lack.entities.0);
    sink.eliminate_several(others, shared, &position.candidates, cases, || why(out));
}
