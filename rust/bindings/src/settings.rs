//! Writes values into a rule file, and keeps its comments and its layout.

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use toml_edit::{DocumentMut, InlineTable, Item, Table, Value};

#[derive(FromPyObject)]
pub enum Setting {
    Whole(i64),
    Number(f64),
    Text(String),
}

/// Each setting has the keys that lead to it. Tables that are missing are added.
#[pyfunction]
pub fn with_settings(source: &str, settings: Vec<(Vec<String>, Setting)>) -> PyResult<String> {
    let mut document: DocumentMut =
        source.parse().map_err(|error| PyValueError::new_err(format!("not TOML: {error}")))?;
    for (keys, setting) in settings {
        let item = keys.iter().try_fold(document.as_item_mut(), |item, key| {
            let mut headed = Table::new();
            headed.set_implicit(true);
            let inner =
                if item.is_table() { headed.into() } else { Item::from(InlineTable::new()) };
            Some(item.as_table_like_mut()?.entry(key).or_insert(inner))
        });
        let item = item.ok_or_else(|| PyValueError::new_err(format!("no table: {keys:?}")))?;
        let mut value = match setting {
            Setting::Whole(whole) => Value::from(whole),
            Setting::Number(number) => number.into(),
            Setting::Text(text) => text.into(),
        };
        // That holds any comment on the line.
        *value.decor_mut() = item.as_value().map(Value::decor).cloned().unwrap_or_default();
        *item = value.into();
    }
    Ok(document.to_string())
}
