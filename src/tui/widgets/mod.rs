//! The pieces that panes are drawn from.

mod bars;
mod choices;
mod cursor;
mod field;
mod figures;
mod list;
mod plot;
mod plot_cursor;
mod prose;
pub mod record;
mod records;
mod states;

pub use bars::{bar, histogram, signed_bar, strip};
pub use choices::choices;
pub use cursor::Cursor;
pub use field::Field;
pub use figures::{figures, figures_width, running_text};
pub use list::{Ranked, list, list_with_both_ends, ranked, ranked_records, ranked_with_figures, word, word_width};
pub use plot::{label_cells, plot};
pub use plot_cursor::{PlotCursor, Zoom};
pub use prose::{fit, wrap};
use ratatui::layout::Rect;
pub use records::{Listed, has_columns, records};
pub use states::{failure, invitation, progress_line, waiting};

/// Takes up to this many rows off the top of an area.
pub fn take_top(area: &mut Rect, rows: usize) -> Rect {
    let top = Rect { height: rows.min(area.height.into()) as u16, ..*area };
    *area = Rect { y: area.y + top.height, height: area.height - top.height, ..*area };
    top
}

/// Takes up to this many rows off the bottom of an area.
pub fn take_bottom(area: &mut Rect, rows: usize) -> Rect {
    let height = rows.min(area.height.into()) as u16;
    area.height -= height;
    Rect { y: area.bottom(), height, ..*area }
}

/// Takes up to this many columns off the left of an area.
pub fn take_left(area: &mut Rect, columns: usize) -> Rect {
    let left = Rect { width: columns.min(area.width.into()) as u16, ..*area };
    *area = Rect { x: area.x + left.width, width: area.width - left.width, ..*area };
    left
}
