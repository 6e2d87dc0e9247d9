//! What to generate, checked against the rules.

use std::ops::RangeInclusive;

use super::design::Design;
use super::{OptionError, Options};
use crate::board::{Board, IndexSet, PLAIN, Piece};
use crate::grade::is_fair;
use crate::random::Random;
use crate::rules::{Bound, RuleSet, Rules, Technique, sized};
use crate::search::{Leeway, NotPlanted, plant};
use crate::solver::Gate;

/// How long to search for a proof that no board of a side obeys the rules.
const PROOF_NODES: u64 = 20_000;

/// Options in the form that attempts use, for one side.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub rules: Rules,
    pub asked: Options,
    pub design: Design,
    /// What planting keeps to.
    pub leeway: Leeway,
    /// Whether only a given can tell the solution from its image under the symmetry.
    pub needs_a_given: bool,
    pub clues: RangeInclusive<u32>,
    pub givens: RangeInclusive<u32>,
    /// The most givens that a draft may hold before it is reduced.
    pub draft_givens: u32,
    pub gate: Gate,
    pub cheap_gate: Gate,
    /// The techniques below the asked tier, or before the asked hardest one.
    pub easier_gate: Option<Gate>,
    /// Whether the techniques take longer to stall than the exact search takes to find a second solution.
    pub search_is_cheaper: bool,
    /// Whether one more clue or given never makes a puzzle harder to solve. It can where a piece
    /// needs a clue, where a clue blocks a ray, or where a technique's simpler cases are not allowed.
    pub is_monotone: bool,
    /// Whether a clue can be judged only beside the others: some rule counts clues or is blocked by
    /// them, or the design ties them.
    pub counts_clues: bool,
    /// The clues that only close cells: no bound is about them or counts them, and no ray ends there.
    pub banning_clues: IndexSet,
    /// Whether plain attempts rarely end in a puzzle, so that every other one takes more trouble.
    pub is_difficult: bool,
    /// How many clues come before the solution.
    pub leading_clues: usize,
    /// Whether a draft that comes out too easy is reworked, which costs more than a few new ones.
    pub steers: bool,
}

impl Plan {
    pub fn for_each_side(set: &RuleSet, options: &Options) -> Result<Vec<Self>, OptionError> {
        let sketch = options.sketch.as_deref().map(|text| set.read_sketch(text)).transpose();
        let sketch = sketch.map_err(|error| OptionError::Range(format!("sketch: {error}")))?;
        let layout = &set.file.layout;
        let usual = sketch.as_ref().map_or(layout.side, |sketch| sketch.0.grid.side) as u32;
        let (low, high) = options.sides.clone().map_or((usual, usual), RangeInclusive::into_inner);
        if sketch.is_some() && (low, high) != (usual, usual) {
            return Err(OptionError::Range(format!("side: the sketch's side is {usual}")));
        }
        if low > high {
            return Err(OptionError::Range(format!(
                "side: the minimum {low} is above the maximum {high}"
            )));
        }
        let plan = |side: u32| match layout
            .lacks_room(side as usize, set.file.cast.entities().len())
        {
            Some(cause) => Err(OptionError::Range(format!("side: {cause}"))),
            None => match &sketch {
                Some((rules, board, has_layers)) => Self::new(rules, options, board, *has_layers),
                None => Self::new(&set.at(side as usize), options, &Board::BLANK, false),
            },
        };
        let plans = (low..=high).map(plan).collect::<Result<Vec<_>, _>>()?;
        // Other attempts search the blank board, and so find out for themselves.
        let is_unsure = |plan: &&Self| !PLAIN || plan.has_scenery() || !plan.design.asks_nothing();
        let hopeless = plans.iter().filter(is_unsure).find_map(Self::why_hopeless);
        hopeless.map_or(Ok(plans), |cause| Err(OptionError::NoPuzzles(cause)))
    }

    /// Whether each puzzle has regions or terrain of its own.
    #[inline]
    pub fn has_scenery(&self) -> bool {
        let has_regions = !PLAIN && self.rules.file.layout.has_own_regions();
        (has_regions || !self.rules.terrain().is_empty()) && !self.design.keeps_layers
    }

    /// What can be seen at once to leave no puzzle at all.
    fn why_hopeless(&self) -> Option<String> {
        let (rules, side, most_givens) =
            (&self.rules, self.rules.grid.side, *self.givens.end() as usize);
        let kept = &self.design.kept;
        let is_impossible = |start: &Board, leeway: &Leeway| {
            let planted = sized!(rules, N => plant::<N>(rules, start, leeway, &mut Random::new(0, 0), PROOF_NODES, &mut 0));
            matches!(planted, Err(NotPlanted::Impossible))
        };
        let free =
            Leeway::of(if self.design.keeps_layers { rules.clues() } else { rules.cast.drawn() });
        if !self.design.keeps_layers && is_impossible(&Board::BLANK, &free) {
            return Some(format!(
                "no board of side {side} obeys these rules: an exhaustive search found no way to place the pieces"
            ));
        }
        if self.asked.sketch.is_some()
            && is_impossible(kept, &Leeway { barred: self.design.barred, ..free })
        {
            return Some("the sketch has no solution, whatever is added to it".into());
        }
        if let Some(pattern) = self.asked.symmetry
            && is_impossible(kept, &Leeway { pieces: free.pieces, ..self.leeway })
        {
            let cause = match self.leeway.turns_solution {
                true => {
                    "a puzzle that shows at most one kind of piece is then its own image, so its only solution would be too, and no solution is"
                }
                false => "no solution lets the cells that must be shown have it",
            };
            return Some(format!(
                "no puzzle of side {side} has {} symmetry: {cause}",
                pattern.name()
            ));
        }
        let twins = |entity| rules.file.roles.twins_of(entity);
        if let Some(entity) = rules.entities().find(|&entity| twins(entity) > most_givens + 1) {
            return Some(format!(
                "no puzzle has one solution: {} entities, such as {:?}, can trade places in any solution, which takes at least {} givens to settle, and {most_givens} are allowed",
                twins(entity),
                rules.file.pieces[entity].name,
                twins(entity) - 1
            ));
        }
        let (clues, givens) = rules.count_shown(kept);
        let is_whole =
            most_givens == givens as usize && *self.clues.end() == clues && !self.has_scenery();
        (is_whole && !is_fair(rules, kept)).then(|| {
            let only = match self.asked.sketch {
                Some(_) => "with no clue or given to add, the only puzzle is the sketch",
                None => "with no clues, no givens and no regions of its own, the only puzzle is the blank board",
            };
            format!("{only}, which is not fair; allow givens with max_givens")
        })
    }

    fn new(
        rules: &Rules,
        options: &Options,
        sketch: &Board,
        has_layers: bool,
    ) -> Result<Self, OptionError> {
        let entities = rules.entities().len() as u32 * rules.of_each_entity();
        let most_clues = if rules.clues().is_empty() { 0 } else { rules.grid.all.len() - entities };
        let clues = narrow("clues", &options.clues, most_clues, "these rules have room for")?;
        let givens = narrow(
            "givens",
            &options.givens,
            rules.file.max_givens.min(entities),
            "max_givens and the board allow",
        )?;
        let design = Design::new(rules, options.symmetry, sketch, has_layers);
        let (kept_clues, kept_givens) = rules.count_shown(sketch);
        for (what, kept, range) in [("clues", kept_clues, &clues), ("givens", kept_givens, &givens)]
        {
            if kept > *range.end() {
                let most = range.end();
                return Err(OptionError::Range(format!(
                    "sketch: it has {kept} {what}, but at most {most} are allowed"
                )));
            }
        }
        if let Some(cause) = design.conflict(rules) {
            return Err(OptionError::NoPuzzles(cause));
        }
        let (allowed, easier) = techniques_for(rules, options)?;
        let gate = Gate::of(rules, allowed);
        let clue_kinds = if *clues.end() > 0 { rules.clues() } else { 0..0 };
        let given_kinds = if *givens.end() > 0 { rules.entities() } else { 0..0 };
        let is_own_image = |kinds: usize| kinds <= 1 && design.suits(rules);
        let turns_solution = is_own_image(clue_kinds.len() + given_kinds.len());
        let needs_a_given = is_own_image(clue_kinds.len()) && !turns_solution;
        let fillers = if clue_kinds.is_empty() { given_kinds } else { clue_kinds };
        let leeway = Leeway {
            barred: design.barred,
            orbits: design.orbits,
            shown: sketch.filled(),
            fillers: fillers.filter(|_| options.symmetry.is_some()).collect(),
            turns_solution,
            ..Leeway::of(rules.clues())
        };
        let has_clues = |pieces: IndexSet| rules.clues().any(|clue| pieces.contains(clue));
        let has_hard = gate.tries(Technique::SharedThreat) || gate.tries(Technique::UnitPartner);
        let only_bans = |&clue: &Piece| {
            let mut parts = rules.bounds().flat_map(Bound::parts);
            !rules.blockers().contains(clue)
                && !parts.any(|part| part.each == clue || part.drawn.contains(clue))
        };
        Ok(Self {
            rules: rules.clone(),
            asked: options.clone(),
            leeway,
            needs_a_given,
            easier_gate: (!easier.is_empty()).then(|| Gate::of(rules, easier)),
            draft_givens: if *clues.end() == 0 {
                entities
            } else {
                givens.end() + givens.end() / 3
            },
            clues,
            givens,
            is_monotone: gate.is_monotone && !has_clues(rules.remedies()),
            counts_clues: has_clues(rules.remedies())
                || rules.caps.iter().any(|cap| has_clues(cap.drawn))
                || !design.asks_nothing(),
            banning_clues: rules.clues().filter(only_bans).collect(),
            design,
            is_difficult: false,
            steers: false,
            leading_clues: 0,
            cheap_gate: gate.cheap_part(),
            search_is_cheaper: gate.is_monotone
                && (gate.tries(Technique::Pair) || PLAIN && rules.caps.is_empty() && has_hard),
            gate,
        })
    }
}

/// The techniques that may solve a puzzle, and those that must not be enough.
fn techniques_for<'a>(
    rules: &'a Rules,
    options: &Options,
) -> Result<(&'a [Technique], &'a [Technique]), OptionError> {
    let all = rules.techniques();
    if let Some(hardest) = options.hardest {
        let (name, own) = (hardest.name(), rules.setting(hardest).tier);
        let Some(place) = all.iter().position(|&technique| technique == hardest) else {
            let used = Vec::from_iter(all.iter().map(|technique| technique.name())).join(", ");
            return Err(OptionError::NoPuzzles(format!(
                "these rules never use {name}; they use {used}"
            )));
        };
        return match options.tier.filter(|&tier| tier != own) {
            Some(tier) => Err(OptionError::NoPuzzles(format!(
                "{name} is {}, so it is the hardest technique of no {} puzzle",
                own.name(),
                tier.name()
            ))),
            None => Ok((&all[..=place], &all[..place])),
        };
    }
    let Some(tier) = options.tier else { return Ok((all, &[])) };
    let below = all.partition_point(|&technique| rules.setting(technique).tier < tier);
    match rules.techniques_up_to(tier) {
        allowed if allowed.len() > below => Ok((allowed, &all[..below])),
        _ => Err(OptionError::Tier(tier.name())),
    }
}

fn narrow(
    what: &str,
    asked: &Option<RangeInclusive<u32>>,
    most: u32,
    limit: &str,
) -> Result<RangeInclusive<u32>, OptionError> {
    let (low, high) = asked.clone().map_or((0, most), RangeInclusive::into_inner);
    if low > high {
        return Err(OptionError::Range(format!(
            "{what}: the minimum {low} is above the maximum {high}"
        )));
    }
    if low > most {
        return Err(OptionError::Range(format!(
            "{what}: the minimum is {low}, but {limit} at most {most}"
        )));
    }
    Ok(low..=high.min(most))
}
