//! The choice between the engine's two builds, made once for a rule set.

use std::sync::Arc;

use pawdoku_base::generation::{Generator, OptionError, Options};
use pawdoku_base::parallel::{Stopped, Watch};
use pawdoku_base::results::Count;
use pawdoku_base::rule_file::RuleFile;
use pawdoku_base::work::Meter;

use crate::rows::{Row, Unreadable};

pub enum Engine {
    Plain(Box<pawdoku_plain::rules::RuleSet>),
    General(Box<pawdoku_core::rules::RuleSet>),
}

/// Evaluates an expression with `$core` as the build of an engine, and `$set` as its rule set.
macro_rules! with_engine {
    ($engine:expr, |$core:ident, $set:ident| $body:expr) => {
        match $engine {
            $crate::Engine::Plain($set) => {
                #[allow(unused_imports)]
                use pawdoku_plain as $core;
                $body
            }
            $crate::Engine::General($set) => {
                #[allow(unused_imports)]
                use pawdoku_core as $core;
                $body
            }
        }
    };
}
pub(crate) use with_engine;

impl Engine {
    pub(crate) fn new(file: Arc<RuleFile>) -> Self {
        match file.is_plain() {
            true => Self::Plain(pawdoku_plain::rules::RuleSet::new(file).into()),
            false => Self::General(pawdoku_core::rules::RuleSet::new(file).into()),
        }
    }

    pub fn grade(&self, text: Option<&str>, effort: bool, watch: &Watch) -> Result<Row, Stopped> {
        with_engine!(self, |core, set| match set.read(text.unwrap_or_default()) {
            Ok((rules, board)) =>
                Meter::run(watch, |meter| Ok(core::grade::grade(&rules, &board, effort, meter))),
            Err(error) =>
                Ok(Err(Unreadable { text: text.map(str::to_owned), error: error.to_string() })),
        })
    }

    /// The solutions up to `limit`; `None` for text that is no board.
    pub fn count(&self, text: &str, limit: u64, watch: &Watch) -> Result<Option<Count>, Stopped> {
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
        with_engine!(self, |core, set| core::generate::generator(set, options, meter))
    }
}
