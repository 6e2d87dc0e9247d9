//! Typed access to a TOML document, with errors that name the file, the line and the key.

use std::ops::RangeInclusive;

use toml::de::DeValue;

#[derive(Clone, Debug, thiserror::Error)]
#[error("{file}{}: {}{cause}",
    line.map_or(String::new(), |line| format!(", line {line}")),
    if key.is_empty() { String::new() } else { format!("{key}: ") })]
pub struct RuleError {
    pub file: String,
    pub line: Option<usize>,
    pub key: String,
    pub cause: String,
}

pub(super) type Result<T> = std::result::Result<T, RuleError>;

/// "Did you mean" the nearest of `known`, or else all of them.
pub fn suggest<S: AsRef<str>>(typed: &str, known: &[S]) -> String {
    let typed: String = typed.to_lowercase().chars().take(100).collect();
    let names = || known.iter().map(AsRef::as_ref);
    let likeness =
        |name: &str| strsim::normalized_damerau_levenshtein(&typed, &name.to_lowercase());
    match names().rev().max_by(|a, b| likeness(a).total_cmp(&likeness(b))) {
        Some(nearest) if likeness(nearest) > 0.5 => format!("did you mean {nearest:?}?"),
        _ => format!("expected one of: {}", names().collect::<Vec<_>>().join(", ")),
    }
}

#[derive(Clone, Copy)]
pub(super) struct Document<'a> {
    pub file: &'a str,
    pub text: &'a str,
}

impl Document<'_> {
    pub fn error(&self, offset: Option<usize>, key: &str, cause: impl Into<String>) -> RuleError {
        let line_of = |end| 1 + self.text.bytes().take(end).filter(|&byte| byte == b'\n').count();
        let (file, key) = (self.file.to_owned(), key.to_owned());
        RuleError { file, line: offset.map(line_of), key, cause: cause.into() }
    }
}

/// A value and the place where it stands.
#[derive(Clone)]
pub(super) struct Node<'a> {
    document: Document<'a>,
    key: String,
    offset: Option<usize>,
    value: &'a DeValue<'a>,
}

impl<'a> Node<'a> {
    pub fn root(document: Document<'a>, value: &'a DeValue<'a>) -> Self {
        Self { document, key: String::new(), offset: None, value }
    }

    pub fn error(&self, cause: impl Into<String>) -> RuleError {
        self.document.error(self.offset, &self.key, cause)
    }

    fn expected(&self, what: &str) -> RuleError {
        self.error(format!("expected {what}, found a TOML {}", self.value.type_str()))
    }

    fn path_to(&self, name: &str) -> String {
        let name = name.escape_debug();
        if self.key.is_empty() { name.to_string() } else { format!("{}.{name}", self.key) }
    }

    /// A table's entries, in the file's order.
    pub fn entries(&self) -> Result<Vec<(&'a str, Self)>> {
        let table = self.value.as_table().ok_or_else(|| self.expected("a table"))?;
        let entries = table.iter().map(|(name, value)| {
            let (key, offset) = (self.path_to(name.get_ref()), Some(name.span().start));
            (name.get_ref().as_ref(), Self { key, offset, value: value.get_ref(), ..*self })
        });
        Ok(entries.collect())
    }

    /// A table that may hold only the `known` keys.
    pub fn table<S: AsRef<str>>(&self, known: &[S]) -> Result<Table<'a>> {
        let entries = self.entries()?;
        match entries.iter().find(|(name, _)| known.iter().all(|key| key.as_ref() != *name)) {
            Some((name, node)) if super::KEYS.contains(name) && !node.value.is_table() => {
                Err(node.error("this key belongs at the top of the file, above the first [table]"))
            }
            Some((name, node)) => Err(node.error(format!("unknown key; {}", suggest(name, known)))),
            None => Ok(Table { node: self.clone(), entries }),
        }
    }

    /// An array's items, numbered from 1 in messages.
    pub fn items(&self, what: &str) -> Result<Vec<Self>> {
        let array = self.value.as_array().ok_or_else(|| self.expected(what))?;
        let items = array.iter().zip(1..).map(|(item, number): (_, usize)| {
            let (key, offset) = (format!("{}[{number}]", self.key), Some(item.span().start));
            Self { key, offset, value: item.get_ref(), ..*self }
        });
        Ok(items.collect())
    }

    /// A list's items, where a lone string stands for a list of it.
    pub fn one_or_more(&self, what: &str) -> Result<Vec<Self>> {
        if self.is_text() { Ok(vec![self.clone()]) } else { self.items(what) }
    }

    pub fn pair(&self, what: &str, range: RangeInclusive<i64>) -> Result<(i64, i64)> {
        match &self.items(what)?[..] {
            [first, second] => Ok((first.integer(range.clone())?, second.integer(range)?)),
            _ => Err(self.error(format!("expected {what}"))),
        }
    }

    pub fn is_text(&self) -> bool {
        self.value.is_str()
    }

    pub fn text(&self) -> Result<&'a str> {
        self.value.as_str().ok_or_else(|| self.expected("a string in quotes"))
    }

    /// The index of this string among `known`.
    pub fn choice<S: AsRef<str>>(&self, what: &str, known: &[S]) -> Result<usize> {
        let text = self.text()?;
        let index = known.iter().position(|name| name.as_ref() == text);
        index
            .ok_or_else(|| self.error(format!("unknown {what} {text:?}; {}", suggest(text, known))))
    }

    pub fn flag(&self) -> Result<bool> {
        self.value.as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn integer(&self, range: RangeInclusive<i64>) -> Result<i64> {
        let written = self.value.as_integer().ok_or_else(|| self.expected("a whole number"))?;
        let value = i64::from_str_radix(written.as_str(), written.radix()).ok();
        value.filter(|value| range.contains(value)).ok_or_else(|| {
            self.error(format!("must be from {} to {}, not {written}", range.start(), range.end()))
        })
    }

    pub fn number(&self, range: RangeInclusive<f64>) -> Result<f64> {
        let value = match self.value {
            DeValue::Integer(_) => self.integer(i64::MIN..=i64::MAX)? as f64,
            DeValue::Float(written) => written.as_str().parse().unwrap_or(f64::NAN),
            _ => return Err(self.expected("a number")),
        };
        if !range.contains(&value) {
            let (low, high) = range.into_inner();
            return Err(self.error(format!("must be from {low} to {high}, not {value:?}")));
        }
        Ok(value)
    }
}

pub(super) struct Table<'a> {
    node: Node<'a>,
    entries: Vec<(&'a str, Node<'a>)>,
}

impl<'a> Table<'a> {
    pub fn get(&self, name: &str) -> Option<&Node<'a>> {
        self.entries.iter().find(|(key, _)| *key == name).map(|(_, node)| node)
    }

    /// Reads a key that may be absent.
    pub fn read<T>(
        &self,
        name: &str,
        read: impl FnOnce(&Node<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    pub fn require(&self, name: &str) -> Result<&Node<'a>> {
        let Node { document, offset, .. } = &self.node;
        let missing = || document.error(*offset, &self.node.path_to(name), "this key is required");
        self.get(name).ok_or_else(missing)
    }
}
