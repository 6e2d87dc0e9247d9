//! The search of games that have more than quotas and bounds between pieces. No unit tells it when it is
//! done, so it follows what every count forces, and decides every cell.

use super::state::{Problem, State};
use super::walk::Choice;
use crate::board::{Cell, CellMap, Cells, IndexSet, Piece};
use crate::random::Random;
use crate::rules::{Family, Guard, Outlook, Rules, Side, entities_of};

/// The share of the cells that planting gives the entities without a quota or a density, between them.
const USUAL_DENSITY: f64 = 0.2;

/// Of more counts than this, planting looks only at those of one row.
const MANY_COUNTS: u32 = 16;

/// For each cell, how often a count that has it was broken.
pub(super) type Heat = CellMap<u32>;

impl<const N: usize> State<N> {
    fn outlook<'a>(&'a self, problem: Problem<'a>) -> Outlook<'a> {
        let (Problem { rules, board, maybe }, entities) =
            (problem, entities_of::<N>(problem.rules));
        let (placed, possible) = (&self.settled[entities.clone()], &self.possible[entities]);
        Outlook { grid: &rules.grid, sure: board, maybe, placed, possible }
    }

    fn undecided_for(&self, rules: &Rules, entities: IndexSet) -> Cells {
        let meant = entities_of::<N>(rules).filter(|&entity| entities.contains(entity));
        meant.map(|entity| self.possible[entity] - self.settled[entity]).collect()
    }

    #[inline(never)]
    pub(super) fn propagate_every_count(&mut self, problem: Problem) -> Option<()> {
        let (rules, entities) = (problem.rules, entities_of::<N>(problem.rules));
        let progress = |state: &Self| -> u32 {
            entities
                .clone()
                .map(|entity| (state.possible[entity] ^ state.settled[entity]).len())
                .sum()
        };
        let mut before = u32::MAX;
        // Each turn but the last decides a candidate.
        while std::mem::replace(&mut before, progress(self)) != before {
            for family in rules.plan.needs.iter().chain(rules.by_count()) {
                self.apply_family(problem, family)?;
            }
            self.apply_counts(problem)?;
            for entity in entities.clone() {
                if rules.has_quota(entity)
                    && (self.is_new || self.possible[entity] != self.scanned[entity])
                {
                    let forced = self.forced(problem, entity)? - self.settled[entity];
                    self.settle(problem, entity, forced);
                }
                (self.settled[entity] - self.possible[entity]).is_empty().then_some(())?;
            }
            self.is_new = false;
        }
        let outlook = self.outlook(problem);
        let Some(rivals) = rules.matchings().iter().find_map(|one| one.hopeless(&outlook)) else {
            return Some(());
        };
        self.trouble.fill(rivals.iter().map(|rival| rival.around).collect());
        None
    }

    fn apply_family(&mut self, problem: Problem, family: &Family) -> Option<()> {
        let (rules, outlook) = (problem.rules, self.outlook(problem));
        if outlook.is_idle(family) {
            return Some(());
        }
        let is_least = family.side == Side::Least;
        let sight = family.on(&rules.grid, if is_least { problem.board } else { problem.maybe });
        let tight = outlook.tight(family, outlook.holders(family));
        let mut decided = Cells::NONE;
        if tight.any() {
            if let Some(broken) = outlook.lost_among(family, tight).first() {
                self.trouble.fill(sight.around(broken));
                return None;
            }
            decided = sight.seen_from(tight) & (outlook.available(family) - outlook.seen(family));
        }
        let all: IndexSet = entities_of::<N>(rules).collect();
        match family.guard {
            Guard::Entity(entity) => {
                let barred = outlook.hopeless(family);
                self.possible[entity] -= barred;
            }
            _ if rules.is_about_empty_cells(family) => {
                let taken = outlook.hopeless(family);
                self.fill(problem, taken, all);
            }
            _ => {}
        }
        if decided.is_empty() {
            return Some(());
        }
        let others = IndexSet(all.0 & !family.entities.0);
        match (is_least, family.empty_of.is_empty()) {
            (true, true) => self.fill(
                problem,
                decided - problem.maybe.cells_of_any(family.drawn),
                family.entities,
            ),
            (true, false) => self.close(decided - problem.maybe.cells_of_any(family.drawn), others),
            (false, true) => self.close(decided, family.entities),
            (false, false) => {
                self.close(decided, family.entities);
                self.fill(problem, decided, others);
            }
        }
        Some(())
    }

    fn close(&mut self, cells: Cells, entities: IndexSet) {
        entities.iter().for_each(|entity| self.possible[entity] -= cells - self.settled[entity]);
    }

    /// Each of `cells` holds one of `entities`, unless planting may yet put a clue there.
    fn fill(&mut self, problem: Problem, cells: Cells, entities: IndexSet) {
        let rules = problem.rules;
        let cells = cells - problem.maybe.cells_of_any(rules.clues().collect());
        self.close(
            cells,
            entities_of::<N>(rules).filter(|&other| !entities.contains(other)).collect(),
        );
        let certain = cells - self.depths(entities_of::<N>(rules).end)[1];
        for entity in entities.iter() {
            let forced = (certain & self.possible[entity]) - self.settled[entity];
            if forced.any() {
                self.settle(problem, entity, forced);
            }
        }
    }

    /// The undecided cells of each count that still lacks something, and the entities that they are for.
    /// Of a family that has many, just those in `focus`.
    #[inline]
    fn for_each_lack(
        &self,
        problem: Problem,
        focus: Cells,
        mut visit: impl FnMut(Cells, IndexSet),
    ) {
        let (rules, outlook) = (problem.rules, self.outlook(problem));
        for entity in rules.rationed() {
            let open = self.possible[entity] - self.settled[entity];
            rules
                .grid
                .units
                .iter()
                .for_each(|&unit| visit(rules.grid.cells_of(unit) & open, IndexSet::of(entity)));
        }
        let needs = rules.plan.needs.iter().chain(rules.by_count());
        for need in needs.filter(|family| family.side == Side::Least && family.empty_of.is_empty())
        {
            let (sight, seen) = (need.on(&rules.grid, problem.board), outlook.seen(need));
            let open = self.undecided_for(rules, need.entities) - seen;
            let mut holders = outlook.holders(need);
            if holders.is_empty() {
                continue;
            }
            holders &= sight.seeing(open);
            if need.count == 1 {
                holders -= sight.seeing(seen);
            }
            let is_many = holders.len() > MANY_COUNTS && (holders & focus).any();
            for cell in if is_many { holders & focus } else { holders } {
                let around = sight.around(cell);
                if (around & seen).len() < outlook.bound(need, cell) {
                    visit(around & open, need.entities);
                }
            }
        }
    }

    /// A placement in the count that has the fewest cells for its failures; or where none lacks anything,
    /// in any cell. When planting, the cells beyond each entity's density first stay empty.
    #[inline(never)]
    pub(super) fn choose_any_cell(
        &self,
        problem: Problem,
        heat: Option<&Heat>,
        mut planting: Option<(&mut Random, bool)>,
    ) -> Option<Choice> {
        let rules = problem.rules;
        let heat_of = |cell: Cell| heat.map_or(0, |heat| u64::from(heat[cell]));
        let (mut least, mut best, mut ties) = ((1, 0), None, 0);
        let all: IndexSet = entities_of::<N>(rules).collect();
        let anywhere = planting
            .as_mut()
            .and_then(|(random, _)| self.undecided_for(rules, all).random_cell(random));
        let focus = anywhere.map_or(rules.grid.all, |cell| Cells::of(cell).whole_rows());
        self.for_each_lack(problem, focus, |cells, entities| {
            let size = u64::from(cells.len());
            let weight = size + heat.map_or(0, |_| cells.into_iter().map(heat_of).sum());
            let (ours, theirs) = (size * size * least.1, least.0 * weight);
            ties = if size == 0 || ours > theirs {
                return;
            } else if ours < theirs {
                1
            } else {
                ties + 1
            };
            if ties == 1 || planting.as_mut().is_some_and(|(random, _)| random.below(ties) == 0) {
                (least, best) = ((size * size, weight), Some((cells, entities)));
            }
        });
        let wanted = || {
            let fills = planting.as_ref().is_some_and(|&(_, fills)| fills);
            let is_scarce =
                |&entity: &Piece| fills && self.settled[entity].len() < aim(rules, entity);
            let scarce: IndexSet = all.iter().filter(is_scarce).collect();
            Some((self.undecided_for(rules, scarce), scarce)).filter(|(cells, _)| cells.any())
        };
        let lack = best.or_else(|| self.unpaired(problem)).or_else(wanted);
        let (cells, entities) = lack.unwrap_or((self.undecided_for(rules, all), all));
        let fitting = |cell| -> IndexSet {
            entities
                .iter()
                .filter(|&entity| (self.possible[entity] - self.settled[entity]).contains(cell))
                .collect()
        };
        let (entity, cell) = match planting {
            Some((random, _)) => {
                let cell = cells.random_cell(random)?;
                (fitting(cell).nth(random.below(fitting(cell).len())), cell)
            }
            None => {
                let cell =
                    cells.into_iter().min_by_key(|&cell| std::cmp::Reverse(heat_of(cell)))?;
                (fitting(cell).nth(0), cell)
            }
        };
        Some(Choice { entity, cell, places_first: lack.is_some() })
    }

    /// Where one more piece would give some subject a partner of its own.
    fn unpaired(&self, problem: Problem) -> Option<(Cells, IndexSet)> {
        let outlook = self.outlook(problem);
        problem.rules.matchings().iter().find_map(|matching| {
            let need = matching.first();
            let around: Cells = matching
                .rivals(&outlook, outlook.seen(need))?
                .iter()
                .map(|one| one.around)
                .collect();
            let cells = around & self.undecided_for(problem.rules, need.entities);
            cells.any().then_some((cells, need.entities))
        })
    }
}

/// How many of `entity` planting aims for.
fn aim(rules: &Rules, entity: Piece) -> u32 {
    let free = rules.entities().len() - rules.rationed().count();
    // One that needs a partner of its own can be no more than those.
    let mut needs = rules.matchings().iter().flat_map(|matching| &matching.needs);
    let is_paired =
        needs.any(|ways| ways[0].guard == Guard::Entity(entity) && ways[0].entities.is_empty());
    let usual = if is_paired { 0.0 } else { USUAL_DENSITY / free.max(1) as f64 };
    (rules.file.pieces[entity].density.unwrap_or(usual) * rules.grid.cells.len() as f64).round()
        as u32
}
