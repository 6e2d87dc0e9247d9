//! The grader: one row of results for a puzzle.

use pawdoku_base::results::{Extras, Grade, Graded, Status};
use pawdoku_base::work::Meter;

use crate::board::{Board, Cells, IndexSet};
use crate::rules::{Rules, Technique, Tier, entities_of, sized};
use crate::solver::{Position, Route, yields_to_single_trials};
use crate::{effort, search, structure};

/// Is told each round's technique, and where it places each entity.
pub(crate) type Onlooker<'a> = &'a mut dyn FnMut(Technique, &[Cells]);

/// Plays rounds until the techniques are done, and returns the position that they reach.
pub(crate) fn play_rounds<'a, const N: usize>(
    rules: &'a Rules,
    board: &'a Board,
    mut onlooker: Option<Onlooker>,
    meter: &mut Meter,
) -> (Grade, Position<'a, N>) {
    let mut position = Position::<N>::new(rules, board);
    let mut uses = [0; Technique::COUNT];
    let (mut rounds, mut conclusions, mut bottlenecks, mut cases) = (0, 0, 0, 0);
    Route::follow(&mut position, meter, |technique, found| {
        let count = |entity: usize| (found.placements[entity] | found.eliminations[entity]).len();
        let count: u32 = entities_of::<N>(rules).map(count).sum();
        uses[technique as usize] += 1;
        rounds += 1;
        conclusions += count;
        bottlenecks += u32::from(count == 1);
        cases = found.widest.max(cases);
        if let Some(onlooker) = &mut onlooker {
            onlooker(technique, &found.placements);
        }
    });
    let hardest =
        rules.techniques().iter().copied().rfind(|&technique| uses[technique as usize] > 0);
    let weighted = |technique: Technique| {
        f64::from(uses[technique as usize]) * rules.setting(technique).weight
    };
    let grade = Grade {
        tier: hardest.map_or(Tier::Easy, |technique| rules.setting(technique).tier),
        hardest,
        rounds,
        score: Technique::ALL.into_iter().map(weighted).sum(),
        uses,
        opportunities: f64::from(conclusions) / f64::from(rounds.max(1)),
        bottlenecks,
        cases,
    };
    (grade, position)
}

pub(crate) fn is_fair(rules: &Rules, board: &Board, meter: &mut Meter) -> bool {
    sized!(rules, N => play_rounds::<N>(rules, board, None, meter).1.solution().is_some())
}

fn row(rules: &Rules, board: &Board, status: Status) -> Graded {
    let (clues, givens) = rules.count_shown(board);
    Graded {
        id: rules.canonical(board).id(),
        puzzle: rules.write_board(board),
        solution: None,
        status,
        error: None,
        side: rules.grid.side as u32,
        clues,
        givens,
        grade: None,
        trial_depth: None,
        effort: None,
        structure: None,
    }
}

pub(crate) fn fair_row(rules: &Rules, board: &Board, solution: &Board, grade: Grade) -> Graded {
    Graded {
        solution: Some(rules.write_board(solution)),
        grade: Some(grade),
        trial_depth: Some(0),
        ..row(rules, board, Status::Fair)
    }
}

pub fn grade(rules: &Rules, board: &Board, extras: Extras, meter: &mut Meter) -> Graded {
    let (grade, is_decided, mut solution) = sized!(rules, N => {
        let (grade, position) = play_rounds::<N>(rules, board, None, meter);
        (grade, position.open().is_empty(), position.to_board())
    });
    // Simultaneous rounds can fill a board that has no solution, so the result is checked.
    let mut graded = if is_decided && rules.is_solution(&solution) {
        fair_row(rules, board, &solution, grade)
    } else {
        unfair_row(rules, board, &mut solution, meter)
    };
    if extras.effort && graded.solution.is_some() {
        graded.effort = Some(effort::measure(rules, &rules.canonical(board), &solution, meter));
    }
    if extras.structure && graded.grade.is_some() {
        graded.structure = Some(structure::of(rules, board, meter).into());
    }
    graded
}

fn unfair_row(rules: &Rules, board: &Board, solution: &mut Board, meter: &mut Meter) -> Graded {
    let count = search::count(rules, board, 2, meter, Some(solution));
    let row = |status| row(rules, board, status);
    match (count.decided, count.solutions) {
        (false, _) => row(Status::Undecided),
        (_, 0) => Graded {
            error: rules.first_fault(board, IndexSet::default()),
            ..row(Status::Unsolvable)
        },
        (_, 1) => {
            let canonical = rules.canonical(board);
            let shallow = rules.for_canonical(&canonical, |rules| {
                yields_to_single_trials(
                    rules,
                    &canonical.board(),
                    &canonical.image_of(solution),
                    meter,
                )
            });
            Graded {
                solution: Some(rules.write_board(solution)),
                trial_depth: Some(if shallow { 1 } else { 2 }),
                ..row(Status::NeedsTrial)
            }
        }
        _ => row(Status::Ambiguous),
    }
}
