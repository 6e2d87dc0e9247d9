//! What a reply says when a call fails.

use std::fmt::Display;

use pawdoku_base::parallel::Stopped;
use serde_json::{Value, json};

pub type Result<T> = std::result::Result<T, Error>;

/// What was at fault.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Kind {
    Request,
    Rules,
    Messages,
    Puzzle,
    Generation,
    Internal,
}

#[derive(Clone, Debug)]
pub struct Error {
    pub kind: Kind,
    pub message: String,
    /// The rows that the generator had made when it gave up.
    pub found: Vec<Value>,
}

impl Kind {
    pub fn error(self, message: impl Display) -> Error {
        Error { kind: self, message: message.to_string(), found: Vec::new() }
    }

    pub fn name(self) -> &'static str {
        ["request", "rules", "messages", "puzzle", "generation", "internal"][self as usize]
    }
}

impl Error {
    pub(crate) fn to_json(&self) -> Value {
        let mut error = json!({"kind": self.kind.name(), "message": self.message});
        if self.kind == Kind::Generation {
            error["found"] = self.found.clone().into();
        }
        error
    }
}

impl From<Stopped> for Error {
    fn from(error: Stopped) -> Self {
        Kind::Internal.error(error)
    }
}
