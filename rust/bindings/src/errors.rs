//! The exceptions are defined in Python, where users catch them.

pyo3::import_exception!(pawdoku.errors, InputError);
pyo3::import_exception!(pawdoku.errors, RuleError);
pyo3::import_exception!(pawdoku.errors, PuzzleError);
pyo3::import_exception!(pawdoku.errors, GenerationError);
