//! Checks stored steps by replaying them: each must follow from the puzzle and the steps before it.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::{Map, Value};

use super::StepRecord;
use super::record::Pairs;
use crate::board::{Board, Cells, MAX_SIDE};
use crate::rules::{Rules, Technique};
use crate::solver;
use crate::wording::Wording;

/// The first fault of each kind.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Replay {
    /// Wrong under any grader.
    pub unsound: Option<String>,
    /// True, but not what this grader's techniques give.
    pub underived: Option<String>,
}

type Layers = [Cells; MAX_SIDE];

/// What a stored step concludes, in the engine's terms.
struct Claim {
    placements: Layers,
    eliminations: Layers,
    empty: Cells,
}

impl Claim {
    fn of(rules: &Rules, step: &StepRecord) -> Option<Self> {
        let cell = |&number: &usize| rules.grid.cells.get(number).copied();
        let layers = |pairs: &Pairs| {
            let mut layers = Layers::default();
            for (number, name) in pairs {
                let entity =
                    rules.entities().find(|&entity| rules.file.pieces[entity].name == *name)?;
                layers[entity] |= Cells::of(cell(number)?);
            }
            Some(layers)
        };
        step.sources.iter().map(cell).collect::<Option<Cells>>()?;
        Some(Self {
            placements: layers(&step.placements)?,
            eliminations: layers(&step.eliminations)?,
            empty: step.empty.iter().map(cell).collect::<Option<_>>()?,
        })
    }

    fn concluded(&self) -> Cells {
        self.placements.into_iter().chain(self.eliminations).collect()
    }
}

/// `solution` is the only one of `puzzle`.
pub fn replay(wording: Wording, puzzle: &Board, solution: &Board, steps: &[StepRecord]) -> Replay {
    match sound_claims(wording.rules, puzzle, solution, steps) {
        Err(fault) => Replay { unsound: Some(fault), underived: None },
        Ok(claims) => {
            let underived = underived(wording, puzzle, steps, &claims);
            Replay {
                unsound: None,
                underived: underived.or_else(|| incomplete(wording, puzzle, steps)),
            }
        }
    }
}

/// The steps must agree with the solution, and together reach it.
fn sound_claims(
    rules: &Rules,
    puzzle: &Board,
    solution: &Board,
    steps: &[StepRecord],
) -> Result<Vec<Claim>, String> {
    let (mut claims, mut filled) = (Vec::new(), puzzle.filled());
    for (step, number) in steps.iter().zip(1..) {
        let claim = Claim::of(rules, step).ok_or(format!(
            "step {number} names a cell or an entity that these rules do not have"
        ))?;
        let wrong = rules.entities().map(|entity| {
            let cells = solution.cells_of(entity);
            (claim.placements[entity] - cells) | (claim.eliminations[entity] & cells)
        });
        if (wrong.collect::<Cells>() | (claim.empty & solution.filled())).any() {
            return Err(format!("step {number} contradicts the solution"));
        }
        if step.needs.iter().any(|&need| need >= number - 1) {
            return Err(format!("step {number} rests on a step that does not come before it"));
        }
        filled |= claim.placements.into_iter().collect();
        claims.push(claim);
    }
    if filled != solution.filled() {
        return Err("the steps do not place every entity".into());
    }
    Ok(claims)
}

fn underived(
    wording: Wording,
    puzzle: &Board,
    steps: &[StepRecord],
    claims: &[Claim],
) -> Option<String> {
    let rules = wording.rules;
    let (mut board, mut gone) = (puzzle.clone(), Layers::default());
    let (mut stage, mut instances, mut open) = (None, Vec::new(), Cells::NONE);
    for ((step, claim), number) in steps.iter().zip(claims).zip(1..) {
        // The steps of one round all rest on the position before it.
        if stage.replace((step.round, &step.technique)) != stage {
            let found = Technique::named(&step.technique)
                .map(|technique| solver::instances(rules, technique, &board, &gone));
            instances = StepRecord::all(wording, &found.unwrap_or_default());
            open = solver::direct_candidates(rules, &board)
                .into_iter()
                .zip(gone)
                .map(|(cells, gone)| cells - gone)
                .collect();
        }
        let follows = match step.technique.as_str() {
            "empty" => {
                step.key.starts_with("empty.")
                    && (claim.concluded() | (claim.empty & open)).is_empty()
            }
            _ => step.empty.is_empty() && supports(&instances, step),
        };
        let targets = rules.grid.numbers(claim.concluded() | claim.empty);
        if !follows || targets.is_empty() || step.args.get("targets") != Some(&targets.into()) {
            let technique = &step.technique;
            return Some(format!(
                "step {number} does not follow by {technique} from the steps before it"
            ));
        }
        for entity in rules.entities() {
            board.put(entity, claim.placements[entity]);
            gone[entity] |= claim.eliminations[entity];
        }
    }
    None
}

/// Lists of names follow the order of the rules' keys, which JSON tools do not keep.
fn reason(step: &StepRecord) -> (&str, Map<String, Value>) {
    let mut args = step.args.clone();
    args.remove("targets");
    for names in args.values_mut().filter_map(Value::as_array_mut) {
        names.sort_by(|a, b| a.as_str().cmp(&b.as_str()));
    }
    (&step.key, args)
}

fn is_within<T: PartialEq>(part: &[T], whole: &[T]) -> bool {
    part.iter().all(|item| whole.contains(item))
}

fn supports(instances: &[StepRecord], step: &StepRecord) -> bool {
    // Several units or pieces can prove one naked single, and which is named depends on the board's turn.
    let is_alike = |instance: &&StepRecord| {
        step.technique == "naked_single"
            || (is_within(&step.sources, &instance.sources) && reason(instance) == reason(step))
    };
    // So does whether instances with one reason are told as one step.
    let alike: Vec<_> = instances.iter().filter(is_alike).collect();
    step.placements
        .iter()
        .all(|pair| alike.iter().any(|instance| instance.placements.contains(pair)))
        && step
            .eliminations
            .iter()
            .all(|pair| alike.iter().any(|instance| instance.eliminations.contains(pair)))
}

/// Where the steps are the solver's own: the first that lacks some of its sources or needs.
fn incomplete(wording: Wording, puzzle: &Board, steps: &[StepRecord]) -> Option<String> {
    fn turn(step: &StepRecord) -> impl PartialEq {
        (&step.key, BTreeSet::from_iter(&step.placements), BTreeSet::from_iter(&step.eliminations))
    }
    let own = StepRecord::all(wording, &solver::trace(wording.rules, puzzle).needed().steps);
    if !own.iter().map(turn).eq(steps.iter().map(turn)) {
        return None;
    }
    steps.iter().zip(&own).zip(1..).find_map(|((step, whole), number): (_, usize)| {
        let lists =
            [("sources", &whole.sources, &step.sources), ("needs", &whole.needs, &step.needs)];
        let (name, ..) = lists.into_iter().find(|(_, whole, stored)| !is_within(whole, stored))?;
        Some(format!("step {number} lacks some of its {name}"))
    })
}
