//! What to generate, checked against the rules.

use std::ops::RangeInclusive;

use pawdoku_base::generation::{OptionError, Options};
use pawdoku_base::indices::{BOARD, CELL};

use super::design::Design;
use super::facts::{Kind, Limit, PerLimit};
use crate::board::{Board, IndexSet, Piece, numbered_place};
use crate::random::Random;
use crate::rules::{Family, RuleSet, Rules, Technique};
use crate::search::Leeway;
use crate::solver::Gate;

/// Options in the form that attempts use, for one side.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub rules: Box<Rules>,
    pub asked: Options,
    pub design: Design,
    /// What planting keeps to.
    pub leeway: Leeway,
    /// Whether only a given can tell the solution from its image under the symmetry.
    pub needs_a_given: bool,
    /// For each kind of fact, the layers that it has in this game.
    pub layers: [IndexSet; Kind::ALL.len()],
    /// How many facts a puzzle may have.
    pub ranges: PerLimit<RangeInclusive<u32>>,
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
    /// Whether a fact tells of its own cell and its own counts, and bears on no other.
    pub facts_stand_alone: bool,
    /// The clues that only close cells: no bound is about them or counts them, and no ray ends there.
    pub banning_clues: IndexSet,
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
        let plan =
            |side: u32| match layout.lacks_room(side as usize, set.file.cast.entities().len()) {
                Some(cause) => Err(OptionError::Range(format!("side: {cause}"))),
                None => match &sketch {
                    Some((rules, board, has_layers)) => {
                        Self::new(rules.clone().into_owned(), options, board, *has_layers)
                    }
                    None => {
                        Self::new(set.at(side as usize).into_owned(), options, &Board::BLANK, false)
                    }
                },
            };
        (low..=high).map(plan).collect()
    }

    #[inline]
    pub fn least(&self, limit: Limit) -> u32 {
        *self.ranges[limit].start()
    }

    #[inline]
    pub fn most(&self, limit: Limit) -> u32 {
        *self.ranges[limit].end()
    }

    /// The kinds of fact that this game has, in order.
    #[inline]
    pub fn kinds(&self) -> impl Iterator<Item = Kind> {
        Kind::ALL.into_iter().filter(|&kind| !self.layers[kind as usize].is_empty())
    }

    /// Whether it draws regions or terrain for each puzzle.
    pub fn draws_layers(&self) -> bool {
        let has_layers =
            self.rules.file.layout.has_own_regions() || !self.rules.terrain().is_empty();
        has_layers && !self.design.keeps_layers
    }

    pub fn hides_numbers(&self) -> bool {
        !self.layers[Kind::Numbers as usize].is_empty()
    }

    /// Whether the scenery, and the numbers that go with it, are all that a puzzle can show.
    pub fn shows_only_scenery(&self) -> bool {
        let is_barred = |kind: Kind| kind == Kind::Numbers || self.most(kind.limit()) == 0;
        self.kinds().all(is_barred)
    }

    /// Whether some clues stand before there is a solution. One piece to a unit leaves them room anyway.
    pub fn leads_with_clues(&self) -> bool {
        let can_lead = !self.banning_clues.is_empty() && !self.counts_clues;
        can_lead && !self.draws_layers() && self.rules.load() > 1
    }

    /// Each tier has streams of its own, or one seed would plant the same solutions for all three.
    pub fn random_for(&self, attempt: u64) -> Random {
        let tier_streams = self.asked.tier.map_or(0, |tier| (tier as u64 + 1) << 60);
        let own_streams = self.asked.hardest.map_or(0, |technique| (technique as u64 + 1) << 52);
        Random::new(self.asked.seed, attempt ^ tier_streams ^ own_streams)
    }

    pub fn new(
        owned: Box<Rules>,
        options: &Options,
        sketch: &Board,
        has_layers: bool,
    ) -> Result<Self, OptionError> {
        let rules = &*owned;
        let ranges = ranges_for(rules, options, sketch)?;
        let design = Design::new(rules, options.symmetry, sketch, has_layers);
        if let Some(cause) = design.conflict(rules) {
            return Err(OptionError::NoPuzzles(cause));
        }
        let (allowed, easier) = techniques_for(rules, options)?;
        let gate = Gate::of(rules, allowed);
        let layers = Kind::ALL.map(|kind| kind.layers(rules));
        let [clue_kinds, given_kinds] = [Kind::Clues, Kind::Givens].map(|kind| {
            if *ranges[kind.limit()].end() > 0 {
                layers[kind as usize]
            } else {
                IndexSet::default()
            }
        });
        let drawn = layers[Kind::Clues as usize] | layers[Kind::Marks as usize];
        let is_own_image = |kinds: usize| kinds + rules.scenery().len() <= 1 && design.suits(rules);
        let turns_solution = is_own_image(clue_kinds.len() + given_kinds.len());
        let needs_a_given = is_own_image(clue_kinds.len()) && !turns_solution;
        let fillers = if clue_kinds.is_empty() { given_kinds } else { clue_kinds };
        let leeway = Leeway {
            barred: design.barred,
            orbits: design.orbits,
            shown: sketch.filled(),
            fillers: fillers.iter().filter(|_| options.symmetry.is_some()).collect(),
            turns_solution,
            fills: true,
            pieces: drawn,
        };
        let has_clues = |pieces: IndexSet| !(pieces & drawn).is_empty();
        // A number is made to suit the clues, so it never breaks.
        let is_bound_by_clues = |family: &Family| {
            family.numbers.is_none() && family.parts().any(|part| has_clues(part.drawn))
        };
        let pairs_clues =
            |need: &Vec<Family>| need[0].guard.piece().is_some_and(|piece| drawn.contains(piece));
        let has_hard = gate.tries(Technique::SharedThreat) || gate.tries(Technique::UnitPartner);
        let only_bans = |&clue: &Piece| {
            let mut parts = rules
                .plan
                .needs
                .iter()
                .chain(&*rules.plan.caps)
                .chain(rules.by_count())
                .flat_map(Family::parts);
            !(rules.blockers() | rules.remedies() | rules.scenery()).contains(clue)
                && !parts.any(|part| part.guard.piece() == Some(clue) || part.drawn.contains(clue))
        };
        let is_monotone = gate.is_monotone && !has_clues(rules.remedies());
        let counts_a_clue = |part: &Family| has_clues(part.drawn | part.empty_of) && !part.is_ban();
        let facts_stand_alone = is_monotone
            && design.orbits.are_single()
            && rules.matchings().is_empty()
            && !rules.families.of_rules.iter().flat_map(Family::parts).any(counts_a_clue);
        Ok(Self {
            facts_stand_alone,
            asked: options.clone(),
            leeway,
            needs_a_given,
            easier_gate: (!easier.is_empty()).then(|| Gate::of(rules, easier)),
            layers,
            ranges,
            is_monotone,
            counts_clues: has_clues(rules.remedies())
                || rules.plan.caps.iter().any(|cap| has_clues(cap.drawn))
                || rules.by_count().iter().any(is_bound_by_clues)
                || rules.matchings().iter().any(|matching| matching.needs.iter().any(pairs_clues))
                || !design.asks_nothing(),
            banning_clues: rules.clues().filter(only_bans).collect(),
            design,
            cheap_gate: gate.cheap_part(),
            search_is_cheaper: gate.is_monotone
                && (gate.tries(Technique::Pair)
                    || rules.weighs_ways() && has_hard
                    || rules.is_small() && rules.plan.caps.is_empty() && has_hard),
            gate,
            rules: owned,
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

/// What is asked of each kind of fact, within what the rules allow and the sketch has.
fn ranges_for(
    rules: &Rules,
    options: &Options,
    sketch: &Board,
) -> Result<PerLimit<RangeInclusive<u32>>, OptionError> {
    let entities = rules.entities_in_all();
    let (grid, has) = (&rules.grid, |kind: Kind| u32::from(!kind.layers(rules).is_empty()));
    let places = |layer| {
        if numbered_place(layer) == CELL {
            grid.all.len()
        } else if numbered_place(layer) == BOARD {
            1
        } else {
            grid.side as u32
        }
    };
    let room = has(Kind::Clues) * (grid.all.len() - (grid.side * rules.load()) as u32)
        + has(Kind::Marks) * 2 * grid.edges(false).len()
        + Kind::Numbers.layers(rules).iter().map(places).sum::<u32>();
    let ranges = PerLimit([
        narrow("clues", &options.clues, room, "these rules have room for")?,
        narrow(
            "givens",
            &options.givens,
            rules.file.max_givens.min(entities),
            "max_givens and the board allow",
        )?,
    ]);
    for limit in Limit::ALL {
        let (what, kept, most) =
            (limit.name(), limit.count_on(rules, sketch), *ranges[limit].end());
        if kept > most {
            return Err(OptionError::Range(format!(
                "sketch: it has {kept} {what}, but at most {most} are allowed"
            )));
        }
    }
    Ok(ranges)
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
