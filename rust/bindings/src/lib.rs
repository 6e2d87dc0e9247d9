//! `pawdoku._engine`: conversions, errors, the GIL and signals. The work is in `pawdoku-core`.

mod arrow;
mod errors;
mod generator;
mod results;
mod rule_set;
mod watch;

#[pyo3::pymodule(gil_used = true)]
mod _engine {
    use pawdoku_core::{generate, grade, rules};
    use pyo3::prelude::*;

    #[pymodule_export]
    use crate::{arrow::Table, generator::Generator, rule_set::RuleSet};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const GRADER_VERSION: u32 = grade::GRADER_VERSION;
    #[pymodule_export]
    const GENERATOR_VERSION: u32 = generate::GENERATOR_VERSION;
    #[pymodule_export]
    const PATIENCE: u64 = generate::PATIENCE;
    #[pymodule_export]
    const MAX_RULE_FILE_BYTES: usize = rules::MAX_FILE_BYTES;

    #[pyfunction]
    fn suggest(typed: &str, known: Vec<String>) -> String {
        rules::suggest(typed, &known)
    }

    #[pyfunction]
    fn json_to_rule_file(json: &str) -> PyResult<String> {
        rules::json_to_rule_file(json).map_err(crate::errors::RuleError::new_err)
    }
}
