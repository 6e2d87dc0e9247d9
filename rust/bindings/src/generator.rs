//! A run of the generator.

use std::collections::BTreeMap;

use pawdoku_core::generate::{self, Ledger, OptionError, Options};
use pawdoku_core::grade::Graded;
use pawdoku_core::identity::PuzzleId;
use pawdoku_core::rules::Tier;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arrow::{Table, first_column};
use crate::errors::{GenerationError, InputError};
use crate::results::{BATCH_ROWS, to_batch};
use crate::rule_set::RuleSet;
use crate::watch::watched;

#[derive(FromPyObject)]
struct Request {
    seed: u64,
    tier: Option<String>,
    clues: Option<(u32, u32)>,
    givens: Option<(u32, u32)>,
    effort: bool,
    max_notes: Option<u32>,
    max_cases: Option<u32>,
}

#[pyclass(module = "pawdoku._engine")]
pub struct Generator {
    generator: generate::Generator,
    ledger: Ledger,
}

impl Generator {
    fn to_batch(&self, rows: Vec<Graded>) -> arrow_array::RecordBatch {
        to_batch(&rows.into_iter().map(Ok).collect::<Vec<_>>(), self.generator.options().effort)
    }
}

#[pymethods]
impl Generator {
    #[new]
    fn new(rules: &RuleSet, request: Request, patience: u64) -> PyResult<Self> {
        let options = Options {
            seed: request.seed,
            tier: request.tier.as_deref().and_then(Tier::named),
            clues: request.clues.map(|(low, high)| low..=high),
            givens: request.givens.map(|(low, high)| low..=high),
            effort: request.effort,
            max_notes: request.max_notes,
            max_cases: request.max_cases,
        };
        let generator =
            generate::Generator::new(&rules.0, &options).map_err(|error| match error {
                OptionError::Range(_) => InputError::new_err(error.to_string()),
                OptionError::Tier(_) => GenerationError::new_err(error.to_string()),
            })?;
        Ok(Self { generator, ledger: Ledger::new(patience) })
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

    /// Attempts `start..stop`, for [`Self::admit`] in another process.
    fn attempts<'py>(
        &self,
        py: Python<'py>,
        start: u64,
        stop: u64,
    ) -> PyResult<Bound<'py, PyBytes>> {
        let sent = watched(py, None, |watch| {
            let attempts: Vec<_> = self.generator.attempts(start..stop, 1, watch)?.collect();
            Ok(serde_json::to_vec(&attempts))
        })?;
        Ok(PyBytes::new(py, &sent.map_err(|error| GenerationError::new_err(error.to_string()))?))
    }

    /// At most `count` new puzzles from the next attempts.
    fn admit(&mut self, py: Python<'_>, attempts: &[u8], count: usize) -> PyResult<Table> {
        let rows = py.detach(|| {
            serde_json::from_slice::<Vec<_>>(attempts)
                .map(|attempts| self.ledger.admit(attempts).take(count).collect())
        });
        Ok(Table(vec![
            self.to_batch(rows.map_err(|error| GenerationError::new_err(error.to_string()))?),
        ]))
    }

    fn skip_to(&mut self, attempt: u64) {
        self.ledger.skip_to(attempt);
    }

    fn remember(&mut self, ids: &Bound<'_, PyAny>) -> PyResult<()> {
        let chunks = first_column(ids)?;
        let ledger = &mut self.ledger;
        ids.py().detach(|| {
            chunks
                .iter()
                .flatten()
                .flatten()
                .filter_map(PuzzleId::parse)
                .for_each(|id| ledger.remember(id))
        });
        Ok(())
    }

    fn gave_up(&self) -> Option<String> {
        self.ledger.gave_up().map(|reasons| reasons.to_string())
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
