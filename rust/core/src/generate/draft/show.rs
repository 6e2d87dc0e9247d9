//! Shows facts until the techniques solve a draft.

use pawdoku_base::generation::Rejection;
use pawdoku_base::work::Meter;

use super::{Draft, Rivals, entities_in, rival_of};
use crate::board::{Board, Cells, IndexSet, Piece};
use crate::generate::facts::{Fact, Kind, Limit, Want};
use crate::random::Random;
use crate::search::{Leeway, Rival, plant};
use crate::solver::{Knowledge, Position};

/// How long to search for a board on which one more clue fits.
pub(crate) const CLUE_NODES: u64 = 100;

impl<const N: usize> Draft<'_, N> {
    /// Each turn of the loop shows or refuses a fact.
    #[inline(never)]
    pub fn show_facts(&mut self, random: &mut Random, meter: &mut Meter) -> Result<(), Rejection> {
        let (rules, plan) = (self.rules, self.plan);
        if !self.open(random, meter) {
            return Err(Rejection::Stalled);
        }
        // The dearer techniques join in only when facts run short, and only then does the solution give way.
        for (gate, is_last) in [(&plan.cheap_gate, false), (&plan.gate, true)] {
            while !meter.is_stopped() {
                let mut position = Position::resume(rules, &self.board, &self.known);
                let is_ambiguous = is_last
                    && plan.search_is_cheaper
                    && rival_of(&self.solution, Rival::Any, &position, meter).is_some();
                let is_solved = !is_ambiguous && gate.solve(&mut position, meter);
                let reached = position.knowledge();
                if plan.is_monotone {
                    self.known = reached;
                }
                if is_solved {
                    let Some(limit) = Limit::ALL.into_iter().find(|&limit| self.lacks(limit))
                    else {
                        return Ok(());
                    };
                    let mut kinds = plan.kinds().filter(|kind| kind.limit() == limit);
                    let fact = kinds.find_map(|kind| kind.facts().pick(self, Want::Any, random));
                    self.add(fact.ok_or(limit.rejections()[0])?, random, meter);
                } else if !self.show_one(&reached, is_last, random, meter) {
                    break;
                }
            }
        }
        Err(Rejection::Stalled)
    }

    /// Shows the facts that it starts with. Those that were shaken off may not fit again.
    pub(super) fn open(&mut self, random: &mut Random, meter: &mut Meter) -> bool {
        // Clues take in the sketch, and givens come before marks, so that they are hidden after them.
        [Kind::Clues, Kind::Givens, Kind::Marks]
            .into_iter()
            .all(|kind| kind.facts().open(self, random, meter))
    }

    /// One of the first kind that has any to help at a `stall`.
    #[inline]
    fn show_one(
        &mut self,
        stall: &Knowledge<N>,
        may_force: bool,
        random: &mut Random,
        meter: &mut Meter,
    ) -> bool {
        self.plan.kinds().any(|kind| {
            let picked = kind.facts().pick(self, Want::Progress(stall), random);
            picked.inspect(|&fact| self.add(fact, random, meter)).is_some()
                || may_force && kind.facts().force(self, stall, random, meter)
        })
    }

    /// Shows a fact on the present solution, or else refuses it.
    pub fn add(&mut self, fact: Fact, random: &mut Random, meter: &mut Meter) {
        let plan = self.plan;
        if !plan.counts_clues
            || Kind::of(self.rules, fact.piece) == Kind::Numbers
            || (self.rules.is_entity(fact.piece) && plan.design.orbits.are_single())
        {
            return self.show(fact);
        }
        let (mut start, shown, cast) = (self.full.clone(), Cells::of(fact.cell), self.rules.cast);
        start.add(cast, fact.piece, shown);
        let leeway =
            Leeway { shown: shown.only_if(cast.standing().contains(&fact.piece)), ..plan.leeway };
        if !self.show_completed(&start, &leeway, random, meter) {
            self.refused.add(cast, fact.piece, shown);
        }
    }

    /// Puts a piece of one `kind` where it has `room` beside those that are `sure`, and then looks for a
    /// solution. What is known follows from the facts shown, so it holds for that solution too.
    pub fn replant(
        &mut self,
        kind: Kind,
        sure: &Board,
        mut leeway: Leeway,
        room: &dyn Fn(Piece) -> Cells,
        random: &mut Random,
        meter: &mut Meter,
    ) -> bool {
        let (mut tried, mut is_found) =
            (self.forced.take().unwrap_or(Box::new(Board::BLANK)), false);
        while !is_found
            && let Some(Fact { piece, cell }) =
                self.pick_among(kind, random, |piece| room(piece) - tried.cells_of(piece))
        {
            let mut start = sure.clone();
            leeway.shown = Cells::of(cell);
            tried.put(piece, leeway.shown);
            start.put(piece, leeway.shown);
            is_found = self.show_completed(&start, &leeway, random, meter);
        }
        self.forced = Some(tried);
        is_found
    }

    pub fn has_forced(&self) -> bool {
        self.forced.is_some()
    }

    /// Takes for its solution one that has the pieces of `start`, and shows its clues and the
    /// orbits that `leeway` asks for.
    pub fn show_completed(
        &mut self,
        start: &Board,
        leeway: &Leeway,
        random: &mut Random,
        meter: &mut Meter,
    ) -> bool {
        let rules = self.rules;
        let planted = match rules.is_solution(start) && leeway.is_met_by(rules, start) {
            true => Ok(start.clone()),
            false => plant::<N>(rules, start, leeway, random, CLUE_NODES, meter),
        };
        let Ok(full) = planted else { return false };
        if let solution = entities_in(rules, &full)
            && solution != self.solution
        {
            (self.solution, self.rivals) = (solution, Rivals::of(rules, &solution));
            self.refused = Board::BLANK;
        }
        self.full = full;
        if rules.has_numbers() {
            let before = self.board.clone();
            self.full.take_numbers_of(&self.plan.design.kept);
            self.renumber();
            if !self.board.numbers().eq(before.numbers()) {
                self.forget_deductions();
            }
        }
        self.show_all(leeway.to_show(rules, &self.full));
        self.show_marks();
        true
    }

    /// The cells that the design lets it show, where clues fit in `room` and `others` may be shown too.
    #[inline]
    pub fn showable(&self, room: impl Fn(Piece) -> Cells, others: Cells) -> Cells {
        let (design, fillers) = (&self.plan.design, self.plan.leeway.fillers);
        if design.orbits.are_single() {
            return self.rules.grid.all - design.barred;
        }
        let clues = self.rules.clues().filter(|&clue| fillers.contains(clue));
        design.orbits.within(clues.map(room).collect::<Cells>() | others) - design.barred
    }

    /// A piece of one `kind`, in one of the cells that `room` gives for it.
    #[inline]
    pub fn pick_among(
        &self,
        kind: Kind,
        random: &mut Random,
        room: impl Fn(Piece) -> Cells,
    ) -> Option<Fact> {
        let layers = self.plan.layers[kind as usize];
        if self.plan.most(kind.limit()) == 0 || layers.is_empty() {
            return None;
        }
        let earlier = (1 << layers.nth(random.below(layers.len()))) - 1;
        let mut in_turn =
            IndexSet(layers.0 & !earlier).iter().chain(IndexSet(layers.0 & earlier).iter());
        in_turn.find_map(|piece| Some(Fact { piece, cell: room(piece).random_cell(random)? }))
    }
}
