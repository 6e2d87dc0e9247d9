//! A compiled rule set and what can be done with its puzzles.

use numpy::{IntoPyArray, PyArray1};
use pawdoku_core::board::{Board, Cells};
use pawdoku_core::rules::{Rules, Technique};
use pawdoku_core::solver::{self, Hint, Step};
use pawdoku_core::{grade, parallel, search};
use pyo3::prelude::*;

use crate::arrow::{Table, first_column};
use crate::errors::{PuzzleError, RuleError};
use crate::results::{BATCH_ROWS, Unreadable, to_batch};
use crate::watch::watched;

const UNREADABLE: i64 = -1;
const UNDECIDED: i64 = -2;
/// Counting takes microseconds, so a thread pays for its start only with this many boards.
const BOARDS_PER_THREAD: usize = 256;

#[pyclass(frozen, module = "pawdoku._engine")]
pub struct RuleSet(pub Rules);

impl RuleSet {
    fn board(&self, text: &str) -> PyResult<Board> {
        self.0.read_board(text).map_err(|error| PuzzleError::new_err(error.to_string()))
    }

    fn row_board<'a>(&self, text: Option<&'a str>) -> Result<Board, Unreadable<'a>> {
        let board = self.0.read_board(text.unwrap_or_default());
        board.map_err(|error| Unreadable { text, error: error.to_string() })
    }

    fn steps_json(&self, steps: &[Step]) -> String {
        steps.iter().map(|step| step.to_json(&self.0)).collect::<serde_json::Value>().to_string()
    }
}

#[pymethods]
impl RuleSet {
    #[new]
    fn new(py: Python<'_>, text: &str, file: &str) -> PyResult<Self> {
        let rules = py.detach(|| Rules::parse(text, file));
        rules.map(Self).map_err(|error| RuleError::new_err(error.to_string()))
    }

    fn to_json(&self) -> String {
        self.0.to_json().to_string()
    }

    fn fingerprint(&self) -> String {
        self.0.fingerprint()
    }

    fn techniques(&self) -> Vec<&'static str> {
        self.0.techniques().iter().map(|technique| technique.name()).collect()
    }

    /// The board's plain text and its id.
    fn identify(&self, text: &str) -> PyResult<(String, String)> {
        let board = self.board(text)?;
        Ok((
            self.0.write_board(&board).as_str().to_owned(),
            self.0.canonical(&board).id().to_string(),
        ))
    }

    /// The puzzles among some lines of a file, as JSON.
    fn find_puzzles(&self, lines: Vec<String>) -> String {
        serde_json::json!(self.0.find_puzzles(lines.iter().map(String::as_str))).to_string()
    }

    fn holds(&self, texts: Vec<String>) -> String {
        serde_json::json!(texts.iter().map(|text| self.0.holds(text)).collect::<Vec<_>>())
            .to_string()
    }

    fn images(&self, text: &str) -> PyResult<Vec<u8>> {
        Ok(self.0.images(&self.board(text)?))
    }

    /// The (cell, entity) pairs that direct eliminations leave.
    fn candidates(&self, text: &str) -> PyResult<Vec<(u8, usize)>> {
        let candidates = solver::direct_candidates(&self.0, &self.board(text)?);
        let of_entity = |entity: usize| {
            candidates[entity].into_iter().map(move |cell| (self.0.grid.number[cell], entity))
        };
        Ok(self.0.entities().flat_map(of_entity).collect())
    }

    fn steps(&self, text: &str, only_needed: bool) -> PyResult<String> {
        let trace = solver::trace(&self.0, &self.board(text)?);
        Ok(self.steps_json(&if only_needed { trace.needed() } else { trace }.steps))
    }

    /// The kind of hint, the cell of a mistake, and the steps.
    fn hint(&self, position: &str, solution: &str) -> PyResult<(&'static str, Option<u8>, String)> {
        let (kind, cell, steps) =
            match solver::hint(&self.0, &self.board(position)?, &self.board(solution)?) {
                Hint::Next(steps) => ("next", None, steps),
                Hint::Mistake(cell) => ("mistake", Some(self.0.grid.number[cell]), Vec::new()),
                Hint::Solved => ("solved", None, Vec::new()),
                Hint::Stuck => ("stuck", None, Vec::new()),
            };
        Ok((kind, cell, self.steps_json(&steps)))
    }

    /// Every instance of a technique on a board with some (cell, entity) candidates gone.
    fn instances(
        &self,
        technique: &str,
        text: &str,
        eliminated: Vec<(usize, usize)>,
    ) -> PyResult<String> {
        let of_entity = |entity| {
            let numbers = eliminated.iter().filter(move |pair| pair.1 == entity);
            numbers.filter_map(|pair| self.0.grid.cells.get(pair.0).copied()).collect()
        };
        let (board, eliminated): (_, Vec<Cells>) =
            (self.board(text)?, self.0.entities().map(of_entity).collect());
        let steps = Technique::named(technique)
            .map(|technique| solver::instances(&self.0, technique, &board, &eliminated));
        Ok(self.steps_json(&steps.unwrap_or_default()))
    }

    fn grade(
        &self,
        puzzles: &Bound<'_, PyAny>,
        effort: bool,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Table> {
        let chunks = first_column(puzzles)?;
        let texts: Vec<_> = chunks.iter().flatten().collect();
        watched(puzzles.py(), progress, |watch| {
            let batch = |texts: &[Option<&str>]| {
                let rows = parallel::map(texts.len(), threads, watch, |index| {
                    watch.advance(1);
                    match self.row_board(texts[index]) {
                        Ok(board) if effort => {
                            grade::grade_with_effort(&self.0, &board, watch).map(Ok)
                        }
                        Ok(board) => grade::grade(&self.0, &board, watch).map(Ok),
                        Err(unreadable) => Ok(Err(unreadable)),
                    }
                });
                Ok(to_batch(&rows?.collect::<Vec<_>>(), effort))
            };
            let batches = texts.chunks(BATCH_ROWS).chain(texts.is_empty().then_some(&[][..]));
            batches.map(batch).collect::<Result<_, _>>().map(Table)
        })
    }

    fn count_solutions<'py>(
        &self,
        puzzles: &Bound<'py, PyAny>,
        limit: u64,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let chunks = first_column(puzzles)?;
        let texts: Vec<_> = chunks.iter().flatten().collect();
        let threads =
            if limit > 2 { threads } else { threads.min(texts.len().div_ceil(BOARDS_PER_THREAD)) };
        let counts = watched(puzzles.py(), progress, |watch| {
            parallel::map(texts.len(), threads, watch, |index| {
                watch.advance(1);
                let Ok(board) = self.row_board(texts[index]) else { return Ok(UNREADABLE) };
                let count = search::count(&self.0, &board, limit, watch, None)?;
                Ok(if count.decided { count.solutions as i64 } else { UNDECIDED })
            })
        })?;
        Ok(counts.collect::<Vec<_>>().into_pyarray(puzzles.py()))
    }
}
