//! Rows of results as Arrow columns.

use std::fmt::Write;
use std::sync::Arc;

use arrow_array::builder::StringViewBuilder;
use arrow_array::{ArrayRef, Float64Array, Int64Array, RecordBatch, StringViewArray};
use pawdoku_core::grade::{Grade, Graded, Status};
use pawdoku_core::rules::Technique;

/// Rows turned into columns at a time, so that memory holds few of them twice.
pub const BATCH_ROWS: usize = 16_384;

/// Text that is not a board.
pub struct Unreadable<'a> {
    pub text: Option<&'a str>,
    pub error: String,
}

pub type Row<'a> = Result<Graded, Unreadable<'a>>;

struct Columns<'a>(&'a [Row<'a>]);

impl<'a> Columns<'a> {
    fn text(&self, value: impl Fn(&'a Row<'a>) -> Option<&'a str>) -> ArrayRef {
        Arc::new(self.0.iter().map(value).collect::<StringViewArray>())
    }

    fn count(&self, value: impl Fn(&Graded) -> Option<u32>) -> ArrayRef {
        Arc::new(
            self.0
                .iter()
                .map(|row| value(row.as_ref().ok()?).map(i64::from))
                .collect::<Int64Array>(),
        )
    }

    fn number(&self, value: impl Fn(&Graded) -> Option<f64>) -> ArrayRef {
        Arc::new(self.0.iter().map(|row| value(row.as_ref().ok()?)).collect::<Float64Array>())
    }

    fn grade_count(&self, value: impl Fn(&Grade) -> u32) -> ArrayRef {
        self.count(|row| row.grade.as_ref().map(&value))
    }

    fn grade_text(&self, value: impl Fn(&Grade) -> Option<&'static str>) -> ArrayRef {
        self.text(|row| value(row.as_ref().ok()?.grade.as_ref()?))
    }

    fn ids(&self) -> ArrayRef {
        let (mut ids, mut text) = (StringViewBuilder::with_capacity(self.0.len()), String::new());
        for row in self.0 {
            text.clear();
            let written = row.as_ref().is_ok_and(|row| write!(text, "{}", row.id).is_ok());
            ids.append_option(written.then_some(&text));
        }
        Arc::new(ids.finish())
    }
}

pub fn to_batch(rows: &[Row], with_effort: bool) -> RecordBatch {
    let table = Columns(rows);
    let head = [
        ("id", table.ids()),
        (
            "puzzle",
            table.text(|row| {
                row.as_ref().map_or_else(|bad| bad.text, |row| Some(row.puzzle.as_str()))
            }),
        ),
        ("solution", table.text(|row| Some(row.as_ref().ok()?.solution.as_ref()?.as_str()))),
        (
            "status",
            table.text(|row| Some(row.as_ref().map_or(Status::Invalid, |row| row.status).name())),
        ),
        (
            "error",
            table.text(|row| {
                row.as_ref().map_or_else(|bad| Some(&*bad.error), |row| row.error.as_deref())
            }),
        ),
        ("clues", table.count(|row| Some(row.clues))),
        ("givens", table.count(|row| Some(row.givens))),
        ("tier", table.grade_text(|grade| Some(grade.tier.name()))),
        ("hardest", table.grade_text(|grade| grade.hardest.map(Technique::name))),
        ("rounds", table.grade_count(|grade| grade.rounds)),
        ("score", table.number(|row| Some(row.grade.as_ref()?.score))),
    ];
    let uses = Technique::ALL.map(|technique| {
        (
            format!("uses_{}", technique.name()),
            table.grade_count(|grade| grade.uses[technique as usize].into()),
        )
    });
    let tail = [
        ("opportunities", table.number(|row| Some(row.grade.as_ref()?.opportunities))),
        ("bottlenecks", table.grade_count(|grade| grade.bottlenecks)),
        ("cases", table.grade_count(|grade| grade.cases)),
        ("trial_depth", table.count(|row| row.trial_depth)),
    ];
    let effort = with_effort.then(|| {
        [
            ("effort", table.number(|row| Some(row.effort?.effort))),
            ("notes", table.count(|row| Some(row.effort?.notes))),
            ("empty_marks", table.count(|row| Some(row.effort?.empty_marks))),
        ]
    });
    let tail = tail.into_iter().chain(effort.into_iter().flatten());
    let owned = |(name, column): (&str, ArrayRef)| (name.to_owned(), column);
    let columns = head.map(owned).into_iter().chain(uses).chain(tail.map(owned));
    RecordBatch::try_from_iter_with_nullable(columns.map(|(name, column)| (name, column, true)))
        .expect("each column has one value for each row")
}
