//! Givens: entities of the solution that stand from the start.

use pawdoku_base::work::Meter;

use super::{Fact, Facts, Kind, Limit, Want};
use crate::board::{Cells, Piece};
use crate::generate::draft::Draft;
use crate::random::Random;
use crate::rules::entities_of;
use crate::search::{Leeway, Rival};
use crate::solver::Position;

pub(super) struct Givens;

impl<const N: usize> Facts<N> for Givens {
    /// As many as are asked for.
    fn open(&self, draft: &mut Draft<N>, random: &mut Random, meter: &mut Meter) -> bool {
        let (rules, plan) = (draft.rules, draft.plan);
        let asked = plan.least(Limit::Givens);
        // Few cells of a sparse solution face another entity, so under a symmetry they come before it.
        if !plan.design.orbits.are_single() && !rules.is_dense() && !plan.leeway.turns_solution {
            while draft.counts[Limit::Givens] + 1 < asked && show_first(draft, random, meter) {}
        }
        let mut least = asked.max(plan.needs_a_given.into());
        if rules.is_dense()
            && (rules.families.are_only_units() || rules.weighs_ways())
            && plan.design.asks_nothing()
        {
            // So few givens settle no such board, so there is no use in solving after each. And it is
            // where players start, so marks must not take their place.
            least = least.max(most_in_a_draft(draft).min(rules.grid.all.len() / 5));
        }
        while draft.counts[Limit::Givens] < least
            && let Some(given) = any_but(Cells::NONE, draft, random)
        {
            draft.add(given, random, meter);
        }
        draft.counts[Limit::Givens] >= asked
    }

    fn pick(&self, draft: &Draft<N>, want: Want<N>, random: &mut Random) -> Option<Fact> {
        let (count, placed) =
            (draft.counts[Limit::Givens], |stall| draft.position_at(stall).taken());
        match want {
            Want::Progress(_) if count >= most_in_a_draft(draft) => None,
            Want::Progress(stall) => any_but(placed(stall), draft, random),
            _ if count >= draft.plan.most(Limit::Givens) => None,
            Want::ProgressSparing(stall, _) => any_but(placed(stall), draft, random),
            Want::Any => any_but(Cells::NONE, draft, random),
        }
    }

    fn scope(&self, _: &Draft<N>, hidden: Fact) -> Cells {
        Cells::of(hidden.cell)
    }

    fn rival(&self, draft: &Draft<N>, hidden: &[Fact]) -> Option<Rival<N>> {
        let &[given] = hidden else { return Some(Rival::Any) };
        (!can_trade_places(draft, given)).then_some(Rival::Without(given.piece, given.cell))
    }
}

/// More than a puzzle may keep, as some will be hidden again.
fn most_in_a_draft<const N: usize>(draft: &Draft<N>) -> u32 {
    match (draft.plan.most(Limit::Clues), draft.plan.most(Limit::Givens)) {
        (_, 0) if draft.plan.draws_layers() => 0,
        (0, _) => draft.rules.entities_in_all(),
        (_, most) => most + most / 3,
    }
}

/// An entity of the solution that is not shown, and not among `placed`.
fn any_but<const N: usize>(placed: Cells, draft: &Draft<N>, random: &mut Random) -> Option<Fact> {
    let (taken, full) = (draft.solution.into_iter().collect(), &draft.full);
    let showable = draft.showable(|clue| draft.rules.room_for(clue, full, full), taken);
    let hidden = (taken & showable) - placed - draft.board.filled() - draft.refused.filled();
    let cell = hidden.random_cell(random)?;
    Some(Fact { piece: draft.solution.iter().position(|cells| cells.contains(cell))?, cell })
}

/// Shows one anywhere, and looks for a solution around it.
fn show_first<const N: usize>(
    draft: &mut Draft<N>,
    random: &mut Random,
    meter: &mut Meter,
) -> bool {
    let (rules, board) = (draft.rules, draft.board.clone());
    let position = Position::<N>::new(rules, &board);
    let showable = draft.showable(|_| Cells::NONE, position.open());
    let leeway = Leeway { fillers: rules.entities().collect(), ..draft.plan.leeway };
    let room = |entity: Piece| position.candidates[entity] & showable;
    draft.replant(Kind::Givens, &position.to_board(), leeway, &room, random, meter)
}

/// Whether a hidden entity can trade places with another, all along a chain of units that the draft
/// shows nothing of.
#[inline]
fn can_trade_places<const N: usize>(draft: &Draft<N>, Fact { piece, cell }: Fact) -> bool {
    let rules = draft.rules;
    let Some(units) = rules.one_each().filter(|_| N > 2 && rules.families.are_only_units()) else {
        return false;
    };
    entities_of::<N>(rules).filter(|&other| other != piece).any(|other| {
        let both = draft.solution[piece] | draft.solution[other];
        let (mut chain, mut last) = (Cells::of(cell), rules.grid.peers(cell) & both);
        while last.any() && (last & draft.board.filled()).is_empty() {
            chain |= last;
            last = (units.holding(last) & both) - chain;
        }
        last.is_empty()
    })
}
