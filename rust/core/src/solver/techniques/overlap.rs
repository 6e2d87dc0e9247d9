//! Two counts share cells. The shared ones can hold so few that the rest of the one is needed whole, and
//! the one needs so many of them that the rest of the other has no room: a 2 beside a 1.

use super::last_cells::fill;
use super::tight_counts::rule_out;
use crate::board::IndexSet;
use crate::solver::{Arg, Count, Position, Reason, Sink};

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    if !position.rules.weighs_ways() {
        return;
    }
    let counts = position.counts();
    for lack in &counts.lacks {
        let spare = lack.cells.len().saturating_sub(lack.left);
        for limit in counts.limits.iter().filter(|limit| (limit.cells & lack.cells).any()) {
            let is_counted = lack.entities.0 & !limit.entities.0 == 0;
            if is_counted
                && spare > 0
                && limit.left > 0
                && (limit.cells & lack.cells).len() == limit.left + spare
            {
                conclude(position, lack, limit, sink);
            }
        }
    }
}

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
