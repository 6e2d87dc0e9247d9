//! What to generate, checked against the rules.

use std::ops::RangeInclusive;

use super::{OptionError, Options};
use crate::board::{Board, IndexSet, PLAIN};
use crate::grade::play_rounds;
use crate::random::Random;
use crate::rules::{RuleSet, Rules, Technique, Tier, sized};
use crate::search::{NotPlanted, plant};
use crate::solver::Gate;

/// How long to search for a proof that no board of a side obeys the rules.
const PROOF_NODES: u64 = 20_000;

/// Options in the form that attempts use, for one side.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub rules: Rules,
    pub asked: Options,
    pub clues: RangeInclusive<u32>,
    pub givens: RangeInclusive<u32>,
    /// The most givens that a draft may hold before it is reduced.
    pub draft_givens: u32,
    pub gate: Gate,
    pub cheap_gate: Gate,
    /// The techniques below the asked tier.
    pub easier_gate: Option<Gate>,
    /// Whether the techniques take longer to stall than the exact search takes to find a second solution.
    pub search_is_cheaper: bool,
    /// Whether one more clue or given never makes a puzzle harder to solve. It can where a piece
    /// needs a clue, where a clue blocks a ray, or where a technique's simpler cases are not allowed.
    pub is_monotone: bool,
    /// Whether some rule counts clues or is blocked by them, so that a clue can be judged only beside
    /// the others.
    pub counts_clues: bool,
    /// Whether plain attempts rarely end in a puzzle, so that every other one takes more trouble.
    pub is_difficult: bool,
}

impl Plan {
    pub fn for_each_side(set: &RuleSet, options: &Options) -> Result<Vec<Self>, OptionError> {
        let (layout, usual) = (&set.file.layout, set.file.layout.side as u32);
        let (low, high) = options.sides.clone().map_or((usual, usual), RangeInclusive::into_inner);
        if low > high {
            return Err(OptionError::Range(format!(
                "side: the minimum {low} is above the maximum {high}"
            )));
        }
        let plan =
            |side: u32| match layout.lacks_room(side as usize, set.file.cast.entities().len()) {
                Some(cause) => Err(OptionError::Range(format!("side: {cause}"))),
                None => Self::new(&set.at(side as usize), options),
            };
        let plans = (low..=high).map(plan).collect::<Result<Vec<_>, _>>()?;
        // Other attempts search the blank board, and so find out for themselves.
        let hopeless =
            plans.iter().filter(|plan| !PLAIN || plan.has_scenery()).find_map(Self::why_hopeless);
        hopeless.map_or(Ok(plans), |cause| Err(OptionError::NoPuzzles(cause)))
    }

    /// Whether each puzzle has regions or terrain of its own.
    #[inline]
    pub fn has_scenery(&self) -> bool {
        (!PLAIN && self.rules.file.layout.has_own_regions()) || !self.rules.terrain().is_empty()
    }

    /// What can be seen at once to leave no puzzle at all.
    fn why_hopeless(&self) -> Option<String> {
        let (rules, side, most_givens) =
            (&self.rules, self.rules.grid.side, *self.givens.end() as usize);
        let drawn = rules.cast.drawn().collect();
        let planted = sized!(rules, N => plant::<N>(rules, &Board::BLANK, drawn, &mut Random::new(0, 0), PROOF_NODES, &mut 0));
        if let Err(NotPlanted::Impossible) = planted {
            return Some(format!(
                "no board of side {side} obeys these rules: an exhaustive search found no way to place the pieces"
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
        let is_blank = most_givens == 0 && *self.clues.end() == 0 && !self.has_scenery();
        let is_fair = || sized!(rules, N => rules.is_solution(&play_rounds::<N>(rules, &Board::BLANK, &mut 0).1.to_board()));
        (is_blank && !is_fair()).then(|| {
            "with no clues, no givens and no regions of its own, the only puzzle is the blank board, which is not fair; allow givens with max_givens".into()
        })
    }

    fn new(rules: &Rules, options: &Options) -> Result<Self, OptionError> {
        let entities = rules.entities().len() as u32 * rules.of_each_entity();
        let most_clues = if rules.clues().is_empty() { 0 } else { rules.grid.all.len() - entities };
        let clues = narrow("clues", &options.clues, most_clues, "these rules have room for")?;
        let givens = narrow(
            "givens",
            &options.givens,
            rules.file.max_givens.min(entities),
            "max_givens and the board allow",
        )?;
        if let Some(tier) = options.tier
            && rules.techniques().iter().all(|&technique| rules.setting(technique).tier != tier)
        {
            return Err(OptionError::Tier(tier.name()));
        }
        let gate = Gate::new(rules, options.tier.unwrap_or(Tier::Hard));
        let has_clues = |pieces: IndexSet| rules.clues().any(|clue| pieces.contains(clue));
        Ok(Self {
            rules: rules.clone(),
            asked: options.clone(),
            easier_gate: options
                .tier
                .and_then(|tier| Tier::ALL[..tier as usize].last())
                .map(|&tier| Gate::new(rules, tier)),
            draft_givens: if *clues.end() == 0 {
                entities
            } else {
                givens.end() + givens.end() / 3
            },
            clues,
            givens,
            is_monotone: gate.is_monotone && !has_clues(rules.remedies()),
            counts_clues: has_clues(rules.remedies())
                || rules.caps.iter().any(|cap| has_clues(cap.drawn)),
            is_difficult: false,
            cheap_gate: gate.cheap_part(),
            search_is_cheaper: gate.is_monotone && gate.tries(Technique::Pair),
            gate,
        })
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
