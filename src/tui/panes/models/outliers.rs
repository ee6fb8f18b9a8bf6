//! The rows that are furthest from their neighbours, beside the neighbours of the selected one.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::graph::outliers::{EXACT, Outlier};
use crate::error::Result;
use crate::model::{Space, Term};
use crate::query::args::{FilterArgs, SKIMMED_ROWS};
use crate::query::models::outliers::{OutliersAnswer, OutliersArgs};
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion};
use crate::tui::panes::options;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor, Ranked, record};

/// The ranking.
pub struct OutliersView {
    query: OutliersArgs,
    cursor: Cursor,
}

fn draw_neighbours(screen: &mut Screen, panel: Rect, space: &Space, outlier: &Outlier) {
    let mut area = screen.panel(panel, "its nearest, by cosine");
    let room = usize::from(area.width).saturating_sub(7);
    for &(id, cosine) in &outlier.neighbours {
        let mut line = Line::from(Span::styled(text::pad_start(&text::fixed(cosine, 3), 6), screen.theme.faint));
        line.extend(widgets::word(screen, &space.words().label(id), room, false, Style::new()));
        screen.write(&mut area, [line]);
    }
}

impl View for OutliersView {
    type Answer = OutliersAnswer;
    type Action = ();
    const KEYS: &'static [Binding<()>] = &[options::filter_key(())];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<OutliersArgs>()?.clone(), cursor: Cursor::default() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        let k = if self.query.k == SKIMMED_ROWS { EXACT } else { self.query.k };
        Some(OutliersArgs { k, ..self.query.clone() }.into())
    }

    fn filter(&mut self) -> Option<&mut FilterArgs> {
        Some(&mut self.query.filter)
    }

    fn waiting(&self, _: &Session) -> Vec<String> {
        vec!["Looking for outliers…".into()]
    }

    fn step(&mut self, step: Motion, answer: &OutliersAnswer) {
        self.cursor.step(step, answer.found.ranked.len());
    }

    fn selected(&self, answer: &OutliersAnswer) -> Option<Term> {
        Some(answer.space.words().label(self.cursor.of(&answer.found.ranked)?.id).term)
    }

    fn explain(&self, answer: &OutliersAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let outlier = self.cursor.of(&answer.found.ranked)?;
        let prose = format!(
            "This is the mean of its cosines with its {} nearest, so a low one means that little is like it. The median \
            row has {}. A row is an outlier below {}, which is 1.5 interquartile ranges under the first quartile.",
            outlier.neighbours.len(),
            text::fixed(answer.found.median, 3),
            text::fixed(answer.found.fence, 3)
        );
        let row = record::name(&answer.space.words().label(outlier.id));
        Some(Explanation::new(format!("mean cosine {} of {row}", text::fixed(outlier.cosine, 3)), prose))
    }

    fn act(&mut self, (): (), _: Option<&OutliersAnswer>, _: &mut Session) -> Result<Reply> {
        Ok(options::ask_filter(&self.query.filter))
    }

    fn accept(&mut self, (): (), text: &str, _: Option<&OutliersAnswer>, session: &mut Session) -> Result<Reply> {
        self.query.filter = options::parse_filter(text, session)?;
        self.cursor = Cursor::default();
        Ok(Reply::Go)
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, answer: &OutliersAnswer) {
        let OutliersAnswer { space, found, query } = answer;
        let (panel, beside) = screen.beside(area, 60);
        let mut inner = screen.panel(panel, "lowest mean cosine with their nearest");
        let figures =
            format!("median {} · outlier below {}", text::fixed(found.median, 3), text::fixed(found.fence, 3));
        screen.write_wrapped(&mut inner, &figures, screen.theme.faint);
        screen.caption(panel, &options::caption(space, query.filter.describe().as_deref()));
        widgets::ranked(screen, inner, &mut self.cursor, found.ranked.len(), 1.0, |row| {
            let Outlier { id, cosine, .. } = found.ranked[row];
            let remark = if cosine < found.fence { "outlier" } else { "" };
            Ranked { rank: Some(row + 1), label: space.words().label(id), score: cosine, remark }
        });
        if let (Some(mut beside), Some(outlier)) = (beside, self.cursor.of(&found.ranked)) {
            if space.words().is_collection() {
                let above = widgets::take_top(&mut beside, usize::from(area.height) / 2);
                record::glimpse(screen, above, &space.words().label(outlier.id), None);
            }
            draw_neighbours(screen, beside, space, outlier);
        }
    }
}
