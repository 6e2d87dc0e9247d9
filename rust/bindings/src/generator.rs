//! A run of the generator.

use std::collections::BTreeMap;

use arrow_array::RecordBatch;
use pawdoku_api::{Kind, Request, start_generating};
use pawdoku_base::generation::{self, Ledger};
use pawdoku_base::results::{Graded, PuzzleId};
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrow::{BATCH_ROWS, Strings, Table, batch_of};
use crate::errors::raised;
use crate::game::Game;
use crate::watch::watched;

#[pyclass(module = "pawdoku._engine")]
pub struct Generator {
    generator: generation::Generator,
    ledger: Ledger,
}

impl Generator {
    fn to_batch(&self, rows: Vec<Graded>) -> RecordBatch {
        batch_of(&rows.into_iter().map(Ok).collect::<Vec<_>>(), self.generator.options.extras)
    }
}

#[pymethods]
impl Generator {
    #[new]
    #[pyo3(signature = (game, request, progress=None))]
    fn new(
        py: Python<'_>,
        game: &Game,
        request: &str,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let started = watched(py, progress, |watch| {
            let start = |mut request| start_generating(&game.0.engine, &mut request, watch);
            Ok(Request::parse(request).and_then(start))
        })?;
        started.map(|(generator, ledger)| Self { generator, ledger }).map_err(raised)
    }

    /// The next `count` puzzles, or fewer if the generator gives up.
    fn take(
        &mut self,
        py: Python<'_>,
        count: usize,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Table> {
        watched(py, progress, |watch| {
            let (mut batches, mut left) = (Vec::new(), count);
            while batches.is_empty() || (left > 0 && self.ledger.gave_up().is_none()) {
                let rows =
                    self.generator.take(left.min(BATCH_ROWS), &mut self.ledger, threads, watch)?;
                left -= rows.len();
                batches.push(self.to_batch(rows));
            }
            Ok(Table(batches))
        })
    }

    /// Attempts `start..stop`, for [`Self::admit`], which may be in another process.
    #[pyo3(signature = (start, stop, threads, progress=None))]
    fn attempts<'py>(
        &self,
        py: Python<'py>,
        start: u64,
        stop: u64,
        threads: usize,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let sent = watched(py, progress, |watch| {
            let attempts: Vec<_> = self.generator.attempts(start..stop, threads, watch)?.collect();
            Ok(serde_json::to_vec(&attempts))
        })?;
        Ok(PyBytes::new(py, &sent.map_err(|error| raised(Kind::Generation.error(error)))?))
    }

    /// At most `count` new puzzles from the next attempts.
    fn admit(&mut self, py: Python<'_>, attempts: &[u8], count: usize) -> PyResult<Table> {
        let rows = py.detach(|| {
            serde_json::from_slice::<Vec<_>>(attempts)
                .map(|attempts| self.ledger.admit(attempts).take(count).collect())
        });
        Ok(Table(vec![self.to_batch(rows.map_err(|error| raised(Kind::Generation.error(error)))?)]))
    }

    fn skip_to(&mut self, attempt: u64) {
        self.ledger.skip_to(attempt);
    }

    fn remember(&mut self, ids: &Bound<'_, PyAny>) -> PyResult<()> {
        let ids = Strings::of(ids)?;
        ids.texts()
            .into_iter()
            .flatten()
            .filter_map(PuzzleId::parse)
            .for_each(|id| self.ledger.remember(id));
        Ok(())
    }

    fn gave_up(&self, py: Python<'_>) -> PyResult<Option<String>> {
        watched(py, None, |watch| self.generator.gave_up(&self.ledger, watch))
    }

    /// Attempts made, work done, and each kind of rejection.
    fn counters(&self) -> BTreeMap<&'static str, u64> {
        let Ledger { work, .. } = &self.ledger;
        let totals = [
            ("attempts", self.ledger.next_attempt()),
            ("nodes", work.nodes),
            ("passes", work.passes),
        ];
        totals.into_iter().chain(self.ledger.rejections()).collect()
    }
}
