//! Checks stored steps by replaying them: each must follow from the puzzle and the steps before it.

use std::collections::BTreeSet;

use pawdoku_base::results::GRADER_VERSION;
use pawdoku_base::work::Meter;
use serde::Serialize;
use serde_json::{Map, Value};

use super::StepRecord;
use super::record::Pairs;
use crate::board::{Board, Cells, Layers};
use crate::rules::{Rules, Technique};
use crate::solver;
use crate::sorting::sort_by;
use crate::wording::Wording;

/// The first fault of each kind.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Replay {
    /// Wrong under any grader.
    pub unsound: Option<String>,
    /// True, but not what this grader's techniques give.
    pub underived: Option<String>,
}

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
            let mut layers = <Layers>::default();
            for (number, name) in pairs {
                let entity =
                    rules.entities().find(|&entity| rules.file.pieces[entity].name == *name)?;
                layers[entity] |= Cells::of(cell(number)?);
            }
            Some(layers)
        };
        step.sources.iter().chain(&step.causes).map(cell).collect::<Option<Cells>>()?;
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

/// `solution` is the only one of `puzzle`. Steps of an older `grader` were told in other ways, but
/// each technique still concludes all that it did.
pub fn replay(
    wording: Wording,
    puzzle: &Board,
    solution: &Board,
    steps: &[StepRecord],
    grader: u32,
    meter: &mut Meter,
) -> Replay {
    match sound_claims(wording.rules, puzzle, solution, steps) {
        Err(fault) => Replay { unsound: Some(fault), underived: None },
        Ok(claims) if grader < GRADER_VERSION => {
            let mut rules = Box::new(wording.rules.clone());
            rules.go_back_to(grader);
            let wording = Wording { rules: &rules, ..wording };
            Replay { unsound: underived(wording, puzzle, steps, &claims, false), underived: None }
        }
        Ok(claims) => {
            let underived = underived(wording, puzzle, steps, &claims, true);
            Replay {
                unsound: None,
                underived: underived.or_else(|| incomplete(wording, puzzle, steps, meter)),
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
    checks_reasons: bool,
) -> Option<String> {
    let rules = wording.rules;
    let (mut board, mut gone) = (puzzle.clone(), <Layers>::default());
    let (mut stage, mut found, mut open) = (None, Vec::new(), <Layers>::default());
    // The same as hosts get them, and what the last step has written.
    let (mut instances, mut placed, mut emptied) = (Vec::new(), <Layers>::default(), Cells::NONE);
    for ((step, claim), number) in steps.iter().zip(claims).zip(1..) {
        // The steps of one round all rest on the position before it.
        if stage.replace((step.round, &step.technique)) != stage {
            let find = |technique| solver::instances(rules, technique, &board, &gone);
            found = techniques_behind(step, checks_reasons).into_iter().flat_map(find).collect();
            instances = StepRecord::all(wording, &found);
            (placed, emptied) = Default::default();
            let direct = solver::direct_candidates(rules, &board);
            open = std::array::from_fn(|entity| direct[entity] - gone[entity]);
        }
        for (instance, record) in found.iter_mut().zip(&mut instances) {
            if checks_reasons && instance.catch_up(&placed, emptied).any() {
                *record = StepRecord::of(wording, instance);
            }
        }
        (placed, emptied) = (claim.placements, claim.empty);
        let alike =
            instances.iter().filter(|instance| !checks_reasons || has_its_reason(instance, step));
        let given: Vec<_> = alike.filter_map(|instance| Claim::of(rules, instance)).collect();
        // A step that is told together with a later one may rule out what has gone since.
        let unexplained = rules.entities().map(|entity| {
            let placed: Cells = given.iter().map(|given| given.placements[entity]).collect();
            let eliminated: Cells = given.iter().map(|given| given.eliminations[entity]).collect();
            (claim.placements[entity] - placed)
                | ((claim.eliminations[entity] | claim.empty) & (open[entity] - eliminated))
        });
        let is_mark = step.technique == "empty"
            && step.key.starts_with("empty.")
            && claim.concluded().is_empty();
        let follows = (is_mark || !given.is_empty()) && unexplained.collect::<Cells>().is_empty();
        let targets = rules.grid.numbers(claim.concluded() | claim.empty);
        if !follows || targets.is_empty() || step.args.get("targets") != Some(&targets.into()) {
            let technique = &step.technique;
            return Some(format!(
                "step {number} does not follow by {technique} from the steps before it"
            ));
        }
        let pieces = board.filled() | board.cells_of_any(rules.terrain().collect());
        if step.causes.iter().any(|&cell| !pieces.contains(rules.grid.cells[cell])) {
            return Some(format!("step {number} has a cause that is no piece on the board"));
        }
        for entity in rules.entities() {
            board.put(entity, claim.placements[entity]);
            gone[entity] |= claim.eliminations[entity] | claim.empty;
        }
    }
    None
}

/// Older graders took a line that a rule file lists as a group for a box.
fn techniques_behind(step: &StepRecord, is_current: bool) -> Vec<Technique> {
    match Technique::named(&step.technique) {
        Some(Technique::BoxSingle) if !is_current => {
            vec![Technique::BoxSingle, Technique::LineSingle]
        }
        named => named.into_iter().collect(),
    }
}

/// Lists of names follow the order of the rules' keys, which JSON tools do not keep.
fn reason(step: &StepRecord) -> (&str, Map<String, Value>) {
    let mut args = step.args.clone();
    args.retain(|name, _| !["targets", "mentions", "blocks"].contains(&name.as_str()));
    for names in args.values_mut().filter_map(Value::as_array_mut) {
        sort_by(names, |a, b| a.as_str().cmp(&b.as_str()));
    }
    (&step.key, args)
}

fn is_within<T: PartialEq>(part: &[T], whole: &[T]) -> bool {
    part.iter().all(|item| whole.contains(item))
}

fn has_its_reason(instance: &StepRecord, step: &StepRecord) -> bool {
    match step.technique.as_str() {
        // Several units or pieces can prove it, and which is named depends on the board's turn.
        "naked_single" => true,
        // Several are told as one, with all their sources.
        "no_partner" => reason(instance) == reason(step),
        _ => reason(instance) == reason(step) && is_within(&step.sources, &instance.sources),
    }
}

/// Where the steps are the solver's own: the first that lacks some of its sources or needs.
fn incomplete(
    wording: Wording,
    puzzle: &Board,
    steps: &[StepRecord],
    meter: &mut Meter,
) -> Option<String> {
    fn turn(step: &StepRecord) -> impl PartialEq {
        (&step.key, BTreeSet::from_iter(&step.placements), BTreeSet::from_iter(&step.eliminations))
    }
    let own = StepRecord::all(wording, &solver::trace(wording.rules, puzzle, true, meter));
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
