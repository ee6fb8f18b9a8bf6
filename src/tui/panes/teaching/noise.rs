//! The noise distribution, before and after its power.

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::error::Result;
use crate::model::Term;
use crate::query::teaching::noise::{NoiseAnswer, NoiseArgs};
use crate::query::{Answer, Query, paths};
use crate::text;
use crate::train::NOISE_POWER;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::options::after;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Reply, View};
use crate::tui::widgets::{self, Cursor};

/// The width of a word.
const WORD_WIDTH: usize = 14;
/// The width of all the columns before the bar.
const COLUMNS_WIDTH: usize = 55;

#[derive(Clone, Copy)]
pub enum Action {
    Power,
    Words,
}

/// Some words' chances of being drawn.
pub struct NoiseView {
    query: NoiseArgs,
    cursor: Cursor,
}

impl View for NoiseView {
    type Answer = NoiseAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        bind("a", Action::Power, "power", "a power of 0.75, 0.5, 0 or 1"),
        bind("L", Action::Words, "words", "choose the words"),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        Some(Self { query: query.downcast::<NoiseArgs>()?.clone(), cursor: Cursor::default() })
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(self.query.clone().into())
    }

    fn step(&mut self, step: Motion, chances: &NoiseAnswer) {
        self.cursor.step(step, chances.words.len());
    }

    fn selected(&self, chances: &NoiseAnswer) -> Option<Term> {
        self.cursor.of(&chances.words).map(|word| word.label.term.clone())
    }

    fn explain(&self, chances: &NoiseAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let word = self.cursor.of(&chances.words)?;
        let prose = format!(
            "It is {} of the text. Negative samples are drawn by each count to the power {}, which makes it {} of them. \
            A power under 1 takes from the frequent words and gives to the rare, and a ratio of 1 is no change.",
            percent(word.share),
            chances.power,
            percent(word.noise)
        );
        let ratio = text::fixed(word.noise / word.share, 2);
        Some(Explanation::new(format!("\"{}\" is drawn {ratio} times as often as it occurs", word.label.shown), prose))
    }

    fn act(&mut self, action: Action, _: Option<&NoiseAnswer>, _: &mut Session) -> Result<Reply> {
        if let Action::Words = action {
            let text = self.query.words.as_ref().map(ToString::to_string).unwrap_or_default();
            return Ok(Reply::Ask { prompt: "words", text });
        }
        self.query.alpha = after(&[NOISE_POWER, 0.5, 0.0, 1.0], self.query.alpha);
        Ok(Reply::Done)
    }

    fn accept(&mut self, _: Action, text: &str, _: Option<&NoiseAnswer>, _: &mut Session) -> Result<Reply> {
        self.query.words = (!text.trim().is_empty()).then(|| paths::list(text)).transpose()?;
        Ok(Reply::Done)
    }

    fn draw(&mut self, screen: &mut Screen, mut area: Rect, chances: &NoiseAnswer) {
        let theme = screen.theme;
        let words = &chances.words;
        let spare = usize::from(area.height).saturating_sub(words.len() + 3);
        if let Some(plot) = chances.plot().filter(|_| spare >= 8) {
            let inner = screen.panel(widgets::take_bottom(&mut area, spare), &plot.title);
            widgets::plot(screen, inner, &plot, None);
        }
        let mut inner = screen.panel(area, &format!("noise: each count to the power {}", chances.power));
        let columns = |[count, share, noise, ratio]: [&str; 4]| format!("{count:>11}{share:>10}{noise:>10}{ratio:>8} ");
        let headings = format!("{:1$}", "", WORD_WIDTH + 1) + &columns(["count", "of text", "of noise", "ratio"]);
        let side = usize::from(inner.width).saturating_sub(COLUMNS_WIDTH + 1) / 2;
        let [less, more] = [text::pad_start("drawn less", side), text::pad("drawn more", side)];
        let ends = [Span::styled(less, theme.negative), " ".into(), Span::styled(more, theme.positive)];
        screen.write(&mut inner, [[Span::styled(headings, theme.faint)].into_iter().chain(ends).collect::<Line>()]);
        let lean = |row: usize| (words[row].noise / words[row].share).ln();
        let largest = (0..words.len()).fold(1.0, |most, row| lean(row).abs().max(most));
        widgets::list(screen, inner, &mut self.cursor, words.len(), |screen, row, is_selected| {
            let word = &words[row];
            let ratio = text::fixed(word.noise / word.share, 2);
            let mut line = Line::from_iter(widgets::word(screen, &word.label, WORD_WIDTH, is_selected, Style::new()));
            line.push_span(columns([&text::thousands(word.count), &percent(word.share), &percent(word.noise), &ratio]));
            line.extend(widgets::signed_bar(lean(row) / largest, side, theme));
            line
        });
    }
}

/// A share as a percentage, to two significant figures or more.
fn percent(share: f64) -> String {
    let places = (-share.log10().floor() - 1.0).clamp(1.0, 6.0);
    format!("{}%", text::fixed(100.0 * share, places as usize))
}

#[cfg(test)]
mod tests {
    use crate::tui::testing::Explorer;

    #[test]
    fn the_power_takes_from_frequent_words_and_gives_to_rare_ones() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        insta::assert_snapshot!(explorer.run("noise").screen());
        explorer.press("H").shows("\"the\" is drawn 0.44 times as often").press("H");
        assert_eq!(explorer.press("a a a").screen().matches(" 1.00").count(), 10);
        Explorer::on(&["sample:textbook"]).run("noise").shows("how often its words occur");
    }
}
