//! The help screen, made from the key tables and the grammar, in as many columns as there is room for.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use super::input::{Action, EVERYWHERE};
use super::offers;
use super::palette::GRAMMAR;
use crate::query::subjects;
use crate::text;
use crate::tui::keys::{self, Hint, Motion, bind};
use crate::tui::look::Theme;
use crate::tui::screen::Screen;
use crate::tui::widgets::{self, Cursor};

/// The least width of a column, and the gap between two.
const COLUMN: usize = 52;
const GAP: usize = 4;
/// The least width of the keys in a column.
const KEYS: usize = 6;

/// The headings of the keys that work everywhere, in order.
const GROUPS: [&str; 6] = ["Words", "Panes", "Commands and models", "Collections", "Lessons", "The program"];

const WHILE_TYPING: &[Hint] = &[
    bind("→", (), "", "take the completion"),
    bind("enter esc", (), "", "stop typing"),
    bind("ctrl-a", (), "", "to the start of the line"),
    bind("ctrl-e", (), "", "to its end"),
    bind("ctrl-w", (), "", "delete a word"),
    bind("ctrl-u", (), "", "delete the line"),
];

fn group(action: Action) -> &'static str {
    use Action::*;
    match action {
        Type | Follow | Back | Forward | Mark | Unmark | Explain => "Words",
        NextPane | PreviousPane | Pane | Return => "Panes",
        Command | Models | CopyRows | CopyCommand => "Commands and models",
        Record | Columns | Unfilter => "Collections",
        NextStep | PreviousStep | ThisStep => "Lessons",
        Help | Quit | Interrupt | Suspend | Repaint => "The program",
    }
}

/// What the help says of the view in sight.
pub struct Here<'a> {
    pub pane: &'a str,
    /// Its own keys, with whether each works just now.
    pub keys: &'a [(Hint, bool)],
    /// The notes on its answer.
    pub notes: &'a [String],
}

/// A heading with its lines. It is never split between columns.
type Section = Vec<Line<'static>>;

/// Scrolls the help. Its cursor is the first line in sight.
pub fn scroll(cursor: &mut Cursor, step: Motion) {
    cursor.step(step, usize::MAX);
}

/// Draws the notes in full, the keys of the view in sight, the keys that work everywhere, and the commands.
pub fn draw(screen: &mut Screen, area: Rect, cursor: &mut Cursor, here: &Here) {
    screen.clear(area);
    let mut inner = screen.panel(area, "help");
    let (room, height) = (usize::from(inner.width) + GAP, usize::from(inner.height));
    let count = (room / (COLUMN + GAP)).clamp(1, 4);
    let width = room / count - GAP;
    let columns = balance(&sections(here, width, screen.theme), count);

    let longest = columns.iter().map(Vec::len).max().unwrap_or(0);
    let tops = longest.saturating_sub(height) + 1;
    let top = cursor.at(tops);
    cursor.step(Motion::To(top), tops);
    cursor.scroll(tops, height);
    if tops > 1 {
        screen.caption(area, &format!("lines {}–{} of {longest}", top + 1, top + height));
    }
    for lines in columns {
        screen.write(&mut widgets::take_left(&mut inner, width), lines.into_iter().skip(top));
        widgets::take_left(&mut inner, GAP);
    }
}

fn sections(here: &Here, width: usize, theme: &Theme) -> Vec<Section> {
    let section = |title: &str, lines: Vec<Line<'static>>| {
        (!lines.is_empty()).then(|| [vec![offers::heading(title, width, theme)], lines].concat())
    };
    let keys = |title: &str, hints: Vec<(Hint, bool)>| section(title, key_lines(&hints, width, theme));
    let note = |note: &String| entry(Span::styled("•", theme.note), text::escape(note).into_owned().into(), width);
    let everywhere = GROUPS.into_iter().map(|heading| {
        let mut bindings: Vec<_> = EVERYWHERE.iter().filter(|binding| group(binding.action) == heading).collect();
        bindings.sort_by_key(|binding| binding.action as usize);
        keys(heading, bindings.into_iter().map(|binding| (binding.hint(), true)).collect())
    });
    let subject_width = subjects::of(&GRAMMAR).map(|(title, _)| title.len()).max().unwrap_or(0);
    let commands = subjects::of(&GRAMMAR).flat_map(|(title, commands)| {
        let names: Vec<_> = commands.into_iter().map(clap::Command::get_name).collect();
        entry(Span::styled(text::pad(title, subject_width + 1), theme.faint), names.join(" ").into(), width)
    });
    let first = [
        section("Notes on this answer", here.notes.iter().flat_map(note).collect()),
        keys(&format!("In this view of {}", here.pane), here.keys.to_vec()),
    ];
    let last = [
        keys("Moving", keys::MOTIONS.iter().map(|step| (step.hint(), true)).collect()),
        keys("While typing", WHILE_TYPING.iter().map(|hint| (*hint, true)).collect()),
        section("Commands, typed after :", commands.collect()),
    ];
    first.into_iter().chain(everywhere).chain(last).flatten().collect()
}

/// Some keys with their help. Those that do nothing just now are faint.
fn key_lines(hints: &[(Hint, bool)], width: usize, theme: &Theme) -> Vec<Line<'static>> {
    let name = |hint: &Hint| if hint.keys.starts_with("1 2") { "1 to 9" } else { hint.keys };
    let widest = hints.iter().map(|(hint, _)| text::width(name(hint))).fold(KEYS, usize::max);
    let lines = hints.iter().flat_map(|(hint, works)| {
        let (key_style, style) = if *works { (theme.key, Style::new()) } else { (theme.faint, theme.faint) };
        entry(Span::styled(text::pad(name(hint), widest + 1), key_style), Span::styled(hint.help, style), width)
    });
    lines.collect()
}

/// Some prose, wrapped beside its label.
fn entry(label: Span<'static>, prose: Span<'static>, width: usize) -> Vec<Line<'static>> {
    let indent = label.width() + 1;
    let mut lines = widgets::wrap([prose], width.saturating_sub(indent).max(10));
    for (row, line) in lines.iter_mut().enumerate() {
        let margin = if row == 0 { vec![label.clone(), " ".into()] } else { vec![" ".repeat(indent).into()] };
        line.spans.splice(..0, margin);
    }
    lines
}

/// Deals sections, in order, into at most `count` columns of which the longest is as short as can be.
fn balance(sections: &[Section], count: usize) -> Vec<Vec<Line<'static>>> {
    let deal = |height: usize| {
        let mut columns: Vec<Vec<&Section>> = Vec::new();
        let mut used = 0;
        for section in sections {
            used += section.len() + 1;
            match columns.last_mut().filter(|_| used <= height) {
                Some(column) => column.push(section),
                None => {
                    columns.push(vec![section]);
                    used = section.len() + 1;
                }
            }
        }
        columns
    };
    let total: usize = sections.iter().map(|section| section.len() + 1).sum();
    let columns = (total / count..=total).map(deal).find(|columns| columns.len() <= count).unwrap_or_default();
    let join = |column: Vec<&Section>| column.into_iter().cloned().collect::<Vec<_>>().join(&Line::default());
    columns.into_iter().map(join).collect()
}
