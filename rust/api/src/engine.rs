//! The choice between the engine's two builds, made once for a rule set.

use std::sync::Arc;

use pawdoku_base::generation::{Attempts, Generator, Obstacle, OptionError, Options, Rejection};
use pawdoku_base::parallel::{Stopped, Watch};
use pawdoku_base::results::{Count, Extras, Graded};
use pawdoku_base::rule_file::RuleFile;
use pawdoku_base::work::Meter;

use crate::rows::{Row, Unreadable};

#[derive(Clone)]
pub struct Engine {
    pub(crate) general: Arc<pawdoku_core::rules::RuleSet>,
    /// For a rule set that the quicker build takes. Each compiles its rules only when first asked.
    pub(crate) plain: Option<Arc<pawdoku_plain::rules::RuleSet>>,
}

/// Evaluates an expression with `$core` as a build of an engine, and `$set` as its rule set. The plain build of
/// WebAssembly is too lean for that, and takes only what the methods below offer it.
macro_rules! with_engine {
    (@ $build:ident, $found:expr, |$core:ident, $set:ident| $body:expr) => {{
        #[allow(unused_imports)]
        use $build as $core;
        let $set = $found;
        $body
    }};
    ($engine:expr, $($closure:tt)*) => {
        match &$engine.plain {
            #[cfg(not(target_family = "wasm"))]
            Some(plain) => with_engine!(@ pawdoku_plain, plain, $($closure)*),
            _ => with_engine!(@ pawdoku_core, &$engine.general, $($closure)*),
        }
    };
}
pub(crate) use with_engine;

impl Engine {
    pub(crate) fn new(file: Arc<RuleFile>) -> Self {
        let plain =
            file.is_plain().then(|| pawdoku_plain::rules::RuleSet::new(file.clone()).into());
        Self { general: pawdoku_core::rules::RuleSet::new(file).into(), plain }
    }

    pub fn grade(&self, text: Option<&str>, extras: Extras, watch: &Watch) -> Result<Row, Stopped> {
        let lean = self.plain.as_ref().filter(|_| !extras.effort);
        if let Some((rules, board)) = lean.and_then(|set| set.read_tidy(text?)) {
            return Meter::run(watch, |meter| {
                Ok(pawdoku_plain::grade::grade(
                    &rules,
                    &board,
                    Extras { effort: false, ..extras },
                    meter,
                ))
            });
        }
        with_engine!(self, |core, set| match set.read(text.unwrap_or_default()) {
            Ok((rules, board)) =>
                Meter::run(watch, |meter| Ok(core::grade::grade(&rules, &board, extras, meter))),
            Err(error) =>
                Ok(Err(Unreadable { text: text.map(str::to_owned), error: error.to_string() })),
        })
    }

    /// The solutions up to `limit`; `None` for text that is no board.
    pub fn count(&self, text: &str, limit: u64, watch: &Watch) -> Result<Option<Count>, Stopped> {
        if let Some((rules, board)) = self.plain.as_ref().and_then(|set| set.read_tidy(text)) {
            return Meter::run(watch, |meter| {
                Some(pawdoku_plain::search::count(&rules, &board, limit, meter, None))
            });
        }
        with_engine!(self, |core, set| {
            let Ok((rules, board)) = &set.read(text) else { return Ok(None) };
            Meter::run(watch, |meter| Some(core::search::count(rules, board, limit, meter, None)))
        })
    }

    pub(crate) fn generator(
        &self,
        options: &Options,
        meter: &mut Meter,
    ) -> Result<Generator, OptionError> {
        let mut generator = match &self.plain {
            Some(set) => {
                let sketch = options.sketch.as_deref().map(|text| self.general.tidy_sketch(text));
                let sketch = sketch
                    .transpose()
                    .map_err(|error| OptionError::Range(format!("sketch: {error}")))?;
                pawdoku_plain::generate::generator(
                    set,
                    &Options { sketch, ..options.clone() },
                    meter,
                )
            }
            None => pawdoku_core::generate::generator(&self.general, options, meter),
        }?;
        if options.extras.effort || options.max_notes.is_some() {
            let (engine, asked) = (self.clone(), options.clone());
            generator.source = Box::new(Measured { engine, asked, source: generator.source });
        }
        Ok(generator)
    }
}

/// Attempts, with the effort or the notes of each puzzle.
struct Measured {
    engine: Engine,
    asked: Options,
    source: Box<dyn Attempts>,
}

impl Attempts for Measured {
    fn attempt(&self, index: u64, meter: &mut Meter) -> Result<Graded, Rejection> {
        let row = self.source.attempt(index, meter)?;
        with_engine!(self.engine, |core, set| core::generate::measured(
            set,
            &self.asked,
            row,
            meter
        ))
    }

    fn blame(&self, obstacle: Obstacle, meter: &mut Meter) -> Option<String> {
        self.source.blame(obstacle, meter)
    }
}
