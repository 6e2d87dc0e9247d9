//! A compiled rule set: single calls as JSON, and batches as whole columns.

use pawdoku_api::Request;
use pawdoku_base::parallel;
use pawdoku_base::results::Extras;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use serde_json::Value;

use crate::arrow::{BATCH_ROWS, Strings, Table, batch_of};
use crate::errors::raised;
use crate::watch::watched;

const UNREADABLE: i64 = -1;
const UNDECIDED: i64 = -2;
/// Counting takes microseconds, so a thread pays for its start only with this many boards.
const BOARDS_PER_THREAD: usize = 256;

#[pyclass(frozen, module = "pawdoku._engine")]
pub struct Game(pub pawdoku_api::Game);

#[pymethods]
impl Game {
    /// From the `rules`, `file` and `messages` of a request.
    #[new]
    fn new(py: Python<'_>, request: &str) -> PyResult<Self> {
        let game = py.detach(|| {
            let mut request = Request::parse(request)?;
            let (rules, file) = (request.require("rules")?, request.optional::<String>("file")?);
            pawdoku_api::Game::new(
                &rules,
                file.as_deref(),
                request.optional::<Value>("messages")?.as_ref(),
            )
        });
        game.map(Self).map_err(raised)
    }

    fn call(&self, py: Python<'_>, name: &str, request: &str) -> PyResult<String> {
        watched(py, None, |watch| {
            Ok(pawdoku_api::reply(|| self.0.answer(name, &mut Request::parse(request)?, watch)))
        })
    }

    fn grade(
        &self,
        puzzles: &Bound<'_, PyAny>,
        effort: bool,
        structure: bool,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Table> {
        let strings = Strings::of(puzzles)?;
        let (texts, extras) = (strings.texts(), Extras { effort, structure });
        watched(puzzles.py(), progress, |watch| {
            let batch = |texts: &[Option<&str>]| {
                let rows = parallel::map(texts.len(), threads, watch, |index| {
                    watch.advance(1);
                    self.0.engine.grade(texts[index], extras, watch)
                });
                Ok(batch_of(&rows?.collect::<Vec<_>>(), extras))
            };
            let batches = texts.chunks(BATCH_ROWS).chain(texts.is_empty().then_some(&[][..]));
            batches.map(batch).collect::<Result<_, _>>().map(Table)
        })
    }

    /// The bytes of a 64-bit integer for each puzzle.
    fn count_solutions<'py>(
        &self,
        puzzles: &Bound<'py, PyAny>,
        limit: u64,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyByteArray>> {
        let strings = Strings::of(puzzles)?;
        let texts = strings.texts();
        let threads =
            if limit > 2 { threads } else { threads.min(texts.len().div_ceil(BOARDS_PER_THREAD)) };
        let counts = watched(puzzles.py(), progress, |watch| {
            parallel::map(texts.len(), threads, watch, |index| {
                watch.advance(1);
                Ok(match self.0.engine.count(texts[index].unwrap_or_default(), limit, watch)? {
                    Some(count) if count.decided => count.solutions as i64,
                    Some(_) => UNDECIDED,
                    None => UNREADABLE,
                })
            })
        })?;
        Ok(PyByteArray::new(puzzles.py(), &counts.flat_map(i64::to_ne_bytes).collect::<Vec<_>>()))
    }
}
