//! `shared_threat` for games whose players weigh ways: a way to meet a count that directly breaks another is
//! no way, and what the rest agree on is certain. This is how people fill a line of Tango or of Tents.

use std::array::from_fn;

use super::tight_counts::rule_out;
use super::ways::{Common, intersect, picks_up_to};
use crate::board::{Cells, IndexSet, Layers};
use crate::rules::Origin;
use crate::solver::{Arg, Basis, Count, Mention, Position, Reason, Sink};
use crate::sorting::sort;

/// As many as the longest line has, which its rules thin out at once.
const MOST_WAYS: u64 = 12_870;
const MOST_MISSING: u32 = 16;
/// The whole board is weighed only when it is down to as many cells as surround a number.
const MOST_CELLS_OF_THE_BOARD: u32 = 8;
/// A sentence names no more of the counts that some way would break.
const MOST_NAMED: usize = 3;

#[inline(never)]
pub(super) fn find<const N: usize>(position: &Position<N>, sink: &mut impl Sink) {
    let counts = position.counts();
    let paired = of_pairs(&counts.lacks, &counts.limits);
    // Where there are two entities to a cell, the ways for the one are those for the other.
    let is_told_better = |lack: &Count| {
        let is_quota = matches!(lack.family.origin, Origin::Quota);
        is_quota
            && position.rules.is_either_or()
            && 2 * lack.left > lack.cells.len()
            && (lack.cells & position.with_one_candidate()).is_empty()
    };
    for lack in &counts.lacks {
        let cases = lack.cells.len();
        if cases > sink.most_cases() || !is_few(lack) || is_told_better(lack) {
            continue;
        }
        let Some(common) = weigh(position, lack, &paired, None) else { continue };
        let (mut rest, told) = (*position, std::cell::OnceCell::new());
        let why = || told.get_or_init(|| why(position, lack, &common)).clone();
        for entity in position.entities().filter(|&entity| common.used[entity].any()) {
            sink.place(entity, common.used[entity], cases, |_| why());
            rest.place(entity, common.used[entity]);
        }
        rest.apply_caps();
        for entity in position.entities() {
            rule_out(
                position,
                IndexSet::of(entity),
                common.closed[entity] & rest.candidates[entity],
                cases,
                sink,
                why,
            );
        }
    }
}

/// The lacks, and the limits, that no family has by itself.
fn of_pairs<'a>(lacks: &[Count<'a>], limits: &[Count<'a>]) -> [Vec<Count<'a>>; 2] {
    let is_of_pairs =
        |count: &&Count| matches!(count.basis, Basis::FreeSubject | Basis::FreePartner);
    [lacks, limits].map(|counts| counts.iter().filter(is_of_pairs).copied().collect())
}

fn is_few(lack: &Count) -> bool {
    let kinds = (lack.entities.len() as u64).saturating_pow(lack.left);
    let is_in_view =
        !lack.family.scope.is_the_board() || lack.cells.len() <= MOST_CELLS_OF_THE_BOARD;
    is_in_view
        && lack.left <= MOST_MISSING.min(lack.cells.len())
        && picks_up_to(MOST_WAYS / kinds.max(1), lack.cells.len(), lack.left)
}

/// `None` if there is no way, or the ways agree on nothing.
fn weigh<const N: usize>(
    position: &Position<N>,
    lack: &Count,
    paired: &[Vec<Count>; 2],
    spoilt: Option<&mut Vec<Mention>>,
) -> Option<Common<N>> {
    let common = Common { closed: position.candidates, used: position.candidates };
    let mut ways = Ways { lack, paired, common, has_any: false, spoilt };
    ways.visit(*position, lack.cells, lack.left);
    (ways.has_any && !ways.common.is_nothing()).then_some(ways.common)
}

struct Ways<'a, 's, const N: usize> {
    lack: &'a Count<'a>,
    paired: &'a [Vec<Count<'a>>; 2],
    common: Common<N>,
    has_any: bool,
    /// For a sentence: what the ways that fail would break.
    spoilt: Option<&'s mut Vec<Mention>>,
}

impl<const N: usize> Ways<'_, '_, N> {
    /// Places `missing` more among `cells`, in every way that no upper bound forbids.
    fn visit(&mut self, mut way: Position<N>, mut cells: Cells, missing: u32) {
        if missing == 0 {
            return self.keep(way);
        }
        let is_exact = matches!(self.lack.family.origin, Origin::Quota);
        while let spots = cells & way.candidates_of(self.lack.entities)
            && let Some(cell) =
                spots.first().filter(|_| spots.len() >= missing && !self.common.is_nothing())
        {
            cells = spots - Cells::of(cell);
            for entity in
                self.lack.entities.iter().filter(|&entity| way.candidates[entity].contains(cell))
            {
                let mut next = way;
                next.place(entity, Cells::of(cell));
                next.apply_caps();
                self.visit(next, cells, missing - 1);
            }
            // A quota does without the cells that it passes over, which ends most ways early.
            if is_exact && way.rules.is_dense() {
                way.candidates[self.lack.family.counted()] -= Cells::of(cell);
                if !way.open().contains(cell) {
                    return;
                }
                fill_the_rest(&mut way, Cells::of(cell));
            }
        }
    }

    fn keep(&mut self, mut way: Position<N>) {
        let [lacks, limits] = self.paired;
        let held = |way: &Position<N>, count: &Count| {
            count.cells & count.entities.iter().map(|entity| way.placed[entity]).collect()
        };
        way.close_full_counts();
        if way.rules.is_dense() && fill_the_rest(&mut way, self.lack.cells) {
            way.close_full_counts();
        }
        for limit in limits {
            match held(&way, limit).len() {
                0 => {}
                1 => way.close_cells_of(limit),
                _ => {
                    return self
                        .spoilt
                        .iter_mut()
                        .for_each(|spoilt| spoilt.push(limit.subject(&way)));
                }
            }
        }
        let is_starved = |lack: &Count| {
            (held(&way, lack) | lack.cells & way.candidates_of(lack.entities)).is_empty()
        };
        if !lacks.iter().any(is_starved) && !way.breaks_a_count() {
            self.has_any = true;
            intersect(&mut self.common.used, way.placed);
            for entity in way.entities() {
                self.common.closed[entity] -= way.candidates[entity] | way.placed[entity];
            }
        } else if let Some(spoilt) = &mut self.spoilt {
            let starved = lacks.iter().find(|lack| is_starved(lack)).map(|lack| lack.subject(&way));
            spoilt.extend(way.first_broken().or(starved));
        }
    }
}

/// On a board that leaves no cell empty: places what those of `cells` have left, if it is one entity.
fn fill_the_rest<const N: usize>(way: &mut Position<N>, cells: Cells) -> bool {
    let forced = cells & way.with_one_candidate();
    let layers: Layers<N> = from_fn(|entity| way.candidates[entity] & forced);
    if forced.any() {
        way.place_all(&layers);
    }
    forced.any()
}

/// It rests on its count, and on the earlier deductions within the least distance that gives the same.
#[inline(never)]
fn why<const N: usize>(position: &Position<N>, lack: &Count, common: &Common<N>) -> Reason {
    let (reason, mut board) = (lack.lacks(position, "shared_threat.ways"), position.to_board());
    board.marked = position.board.marked;
    let direct = Position::<N>::new(position.rules, &board).candidates;
    let mut near = reason.sources | reason.ruled_out.into_iter().collect();
    let deduced = |near: Cells| -> Layers<N> {
        from_fn(|entity| (direct[entity] - position.candidates[entity]) & near)
    };
    while deduced(near) != deduced(position.grid().all) {
        let known = deduced(near);
        let bare =
            Position { candidates: from_fn(|entity| direct[entity] - known[entity]), ..*position };
        let counts = bare.counts();
        let is_enough = |found: Common<N>| {
            let covers = |ours: Layers<N>, theirs: Layers<N>| {
                (0..N).all(|entity| (ours[entity] - theirs[entity]).is_empty())
            };
            covers(common.used, found.used) && covers(common.closed, found.closed)
        };
        if weigh(&bare, lack, &of_pairs(&counts.lacks, &counts.limits), None).is_some_and(is_enough)
        {
            break;
        }
        near |= near.neighbours() & position.grid().all;
    }
    let (known, counts, mut spoilt) = (deduced(near), position.counts(), Vec::new());
    weigh(position, lack, &of_pairs(&counts.lacks, &counts.limits), Some(&mut spoilt));
    // A piece of a way is not on the board, and the subject has been named.
    for mention in &mut spoilt {
        if let Mention::Piece(_, cell) = *mention
            && position.open().contains(cell)
        {
            *mention = Mention::Cell(cell);
        }
    }
    spoilt.retain(|&mention| mention != lack.subject(position));
    sort(&mut spoilt);
    spoilt.dedup();
    let named = if spoilt.len() > MOST_NAMED || spoilt.contains(&Mention::Rule) {
        Vec::new()
    } else {
        spoilt
    };
    let reason = reason.with("mentions", Arg::Mentions(named));
    position.entities().fold(reason, |reason, entity| reason.ruling_out([entity], known[entity]))
}
