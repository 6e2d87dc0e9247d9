//! A request's fields, taken one by one, so that a wrong or an unknown one is named.

use pawdoku_base::rule_file::suggest;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::{FORMAT, Kind, Result};

const MAX_BYTES: usize = 64 << 20;

pub struct Request {
    fields: Map<String, Value>,
    known: Vec<&'static str>,
}

impl Request {
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            return Err(Kind::Request.error("a request may be at most 64 MiB"));
        }
        let fields = serde_json::from_str(text).map_err(|error| {
            Kind::Request.error(format!("the request is not a JSON object: {error}"))
        })?;
        let mut request = Self { fields, known: Vec::new() };
        match request.optional("format")? {
            None | Some(FORMAT) => Ok(request),
            Some(other) => {
                Err(Kind::Request.error(format!("this engine takes format {FORMAT}, not {other}")))
            }
        }
    }

    /// A null counts as absent.
    pub fn optional<T: DeserializeOwned>(&mut self, name: &'static str) -> Result<Option<T>> {
        self.known.push(name);
        let value = self.fields.remove(name).unwrap_or_default();
        serde_json::from_value(value)
            .map_err(|error| Kind::Request.error(format!("{name}: {error}")))
    }

    pub fn require<T: DeserializeOwned>(&mut self, name: &'static str) -> Result<T> {
        self.optional(name)?
            .ok_or_else(|| Kind::Request.error(format!("{name}: this field is required")))
    }

    pub fn flag(&mut self, name: &'static str) -> Result<bool> {
        Ok(self.optional(name)?.unwrap_or(false))
    }

    /// Refuses any field that was not taken.
    pub fn finish(&self) -> Result<()> {
        self.fields.keys().next().map_or(Ok(()), |name| {
            Err(Kind::Request
                .error(format!("{name}: unknown field; {}", suggest(name, &self.known))))
        })
    }
}
