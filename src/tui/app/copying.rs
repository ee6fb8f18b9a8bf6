//! An answer's rows as text for the clipboard.

use crate::error::{Error, Result};
use crate::query::export::{self, OnScreen};
use crate::query::{Answer, Context, Run};
use crate::report::{OutputFormat, Printer, Report};
use crate::tui::clipboard;

/// Writes rows as TSV, guarded as CSV is, since it is most often pasted into a spreadsheet.
pub struct CopyRows(pub OnScreen);

/// The text to copy.
pub struct Copied(pub String);

impl Run for CopyRows {
    type Answer = Copied;

    fn run(&self, cx: &Context) -> Result<Copied> {
        let outcome = self.0.in_full(cx)?;
        let report = self.0.fields.add_to(outcome.answer.report())?;
        let extent = export::extent(&self.0.query, &report);
        let mut room = vec![0; clipboard::MAX_BYTES];
        let mut rest = &mut room[..];
        Printer::new(&mut rest, OutputFormat::Cells, 0).print(&report, &[]).map_err(|_| {
            Error::new("these rows are too many for a terminal's clipboard")
                .hint("write them to a file: export FILE.csv")
        })?;
        let written = clipboard::MAX_BYTES - rest.len();
        cx.job.note(format!("copied {extent}"));
        Ok(Copied(String::from_utf8_lossy(&room[..written]).into()))
    }
}

impl Answer for Copied {
    fn report(&self) -> Report<'_> {
        Report::default()
    }
}
