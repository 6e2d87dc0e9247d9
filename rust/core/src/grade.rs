//! The grader: one row of results for a puzzle.

use serde::{Deserialize, Serialize};

use crate::board::{Board, Cells};
use crate::effort::{self, Effort};
use crate::identity::PuzzleId;
use crate::parallel::{Stopped, Watch};
use crate::rules::{Rules, Technique, Tier, entities_of, sized};
use crate::search;
use crate::solver::{Position, Route, yields_to_single_trials};
use crate::text::BoardText;

/// Rises with any change to what a technique deduces, or to the defaults.
pub const GRADER_VERSION: u32 = 2;

#[derive(Clone, Copy, PartialEq, Eq, Debug, Serialize, Deserialize)]
pub enum Status {
    Fair,
    NeedsTrial,
    Ambiguous,
    Unsolvable,
    Invalid,
    Undecided,
}

impl Status {
    pub fn name(self) -> &'static str {
        ["fair", "needs_trial", "ambiguous", "unsolvable", "invalid", "undecided"][self as usize]
    }
}

/// How the techniques solve a fair puzzle.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Grade {
    pub tier: Tier,
    /// `None` for a board that is already finished.
    pub hardest: Option<Technique>,
    pub rounds: u32,
    pub score: f64,
    pub uses: [u16; Technique::COUNT],
    pub opportunities: f64,
    pub bottlenecks: u32,
    pub cases: u32,
}

/// The results for a board that could be read.
#[derive(Clone, PartialEq, Debug, Serialize, Deserialize)]
pub struct Graded {
    pub id: PuzzleId,
    pub puzzle: BoardText,
    pub solution: Option<BoardText>,
    pub status: Status,
    pub error: Option<String>,
    pub clues: u32,
    pub givens: u32,
    pub grade: Option<Grade>,
    pub trial_depth: Option<u32>,
    /// Only on request, and only for a puzzle with one solution.
    pub effort: Option<Effort>,
}

/// Plays rounds until the techniques are done, and returns the position that they reach.
pub(crate) fn play_rounds<'a, const N: usize>(
    rules: &'a Rules,
    board: &'a Board,
    passes: &mut u64,
) -> (Grade, Position<'a, N>) {
    let mut position = Position::<N>::new(rules, board);
    let mut uses = [0; Technique::COUNT];
    let (mut rounds, mut conclusions, mut bottlenecks, mut cases) = (0, 0, 0, 0);
    Route::follow(&mut position, passes, |technique, found| {
        let count = |entity: usize| (found.placements[entity] | found.eliminations[entity]).len();
        let count: u32 = entities_of::<N>(rules).map(count).sum();
        uses[technique as usize] += 1;
        rounds += 1;
        conclusions += count;
        bottlenecks += u32::from(count == 1);
        cases = found.widest.max(cases);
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

impl Graded {
    pub(crate) fn new(rules: &Rules, board: &Board, status: Status) -> Self {
        let givens = rules.entities().map(|entity| board.cells_of(entity)).collect::<Cells>().len();
        Self {
            id: rules.canonical(board).id(),
            puzzle: rules.write_board(board),
            solution: None,
            status,
            error: None,
            clues: board.filled().len() - givens,
            givens,
            grade: None,
            trial_depth: None,
            effort: None,
        }
    }

    pub(crate) fn fair(rules: &Rules, board: &Board, solution: &Board, grade: Grade) -> Self {
        Self {
            solution: Some(rules.write_board(solution)),
            grade: Some(grade),
            trial_depth: Some(0),
            ..Self::new(rules, board, Status::Fair)
        }
    }
}

/// [`grade`] with `effort`, `notes` and `empty_marks`.
pub fn grade_with_effort(rules: &Rules, board: &Board, watch: &Watch) -> Result<Graded, Stopped> {
    let mut row = grade(rules, board, watch)?;
    if let Some(solution) = row.solution.and_then(|text| rules.read_board(text.as_str()).ok()) {
        row.effort = Some(effort::measure(rules, &rules.canonical(board), &solution, watch)?);
    }
    Ok(row)
}

pub fn grade(rules: &Rules, board: &Board, watch: &Watch) -> Result<Graded, Stopped> {
    let (grade, reached) = sized!(rules, N => {
        let (grade, position) = play_rounds::<N>(rules, board, &mut 0);
        (grade, position.to_board())
    });
    // Simultaneous rounds can fill a board that has no solution, so the result is checked.
    if rules.is_solution(&reached) {
        return Ok(Graded::fair(rules, board, &reached, grade));
    }
    let mut solution = Board::BLANK;
    let count = search::count(rules, board, 2, watch, Some(&mut solution))?;
    let row = |status| Graded::new(rules, board, status);
    Ok(match (count.decided, count.solutions) {
        (false, _) => row(Status::Undecided),
        (_, 0) => Graded { error: rules.first_fault(board), ..row(Status::Unsolvable) },
        (_, 1) => {
            let canonical = rules.canonical(board);
            let shallow = yields_to_single_trials(
                rules.by_label(),
                &canonical.board(),
                &canonical.image_of(&solution),
                watch,
            )?;
            Graded {
                solution: Some(rules.write_board(&solution)),
                trial_depth: Some(if shallow { 1 } else { 2 }),
                ..row(Status::NeedsTrial)
            }
        }
        _ => row(Status::Ambiguous),
    })
}
