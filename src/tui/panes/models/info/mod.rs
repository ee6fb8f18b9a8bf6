//! The Model pane: the current model's health, where it came from, and how well it scores.

mod health;
mod scores;

use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};

use crate::analysis::models::health::Check;
use crate::error::Result;
use crate::input::Source;
use crate::model::{Model, Term, WordId};
use crate::query::args::CorpusArgs;
use crate::query::models::centre::CentreArgs;
use crate::query::models::duplicates::DuplicatesArgs;
use crate::query::models::evaluate::EvaluateArgs;
use crate::query::models::info::{HealthStatus, InfoAnswer, InfoArgs};
use crate::query::models::outliers::OutliersArgs;
use crate::query::models::train::TrainArgs;
use crate::query::{Answer, Query};
use crate::report::{Value, table};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Home, Reply, View};
use crate::tui::widgets::{self, Cursor};

#[derive(Clone, Copy)]
pub enum Action {
    Words,
    Centre,
    Train,
    Scores,
    Save,
}

/// The current model's findings beside its facts.
#[derive(Default)]
pub struct ModelView {
    findings: Cursor,
    facts: Cursor,
    on_facts: bool,
}

impl ModelView {
    /// The check under the cursor, with the first word that it found.
    fn finding(&self, description: &InfoAnswer) -> Option<(Check, Option<WordId>)> {
        let HealthStatus::Whole(health) = &description.examination else { return None };
        let &(check, finding) = self.findings.of(&health.checks()).filter(|_| !self.on_facts)?;
        Some((check, finding.and_then(|finding| Some(finding.words.first()?.0))))
    }

    /// The query that lists the words of the check under the cursor, if there may be any to see.
    fn listing(&self, description: Option<&InfoAnswer>) -> Option<Query> {
        match self.finding(description?)? {
            (Check::NearCopy, _) => Some(DuplicatesArgs::default().into()),
            (Check::Outlier, _) => Some(OutliersArgs::default().into()),
            (check, first) => first.map(|_| InfoArgs { check: Some(check), ..InfoArgs::default() }.into()),
        }
    }

    fn draw_health(&mut self, screen: &mut Screen, mut panel: Rect, description: &InfoAnswer) {
        let HealthStatus::Whole(found) = &description.examination else {
            let mut area = screen.panel(panel, "health");
            return screen.write_wrapped(&mut area, "checking every row…", screen.theme.faint);
        };
        let spare = usize::from(panel.height).saturating_sub(health::FINDINGS_ROWS + 2);
        if let Some(geometry) = found.geometry.as_ref().filter(|_| spare > 2) {
            let area = screen.panel(widgets::take_bottom(&mut panel, spare), "shape of the space");
            health::draw_geometry(screen, area, geometry);
        }
        let area = screen.panel(panel, "health");
        screen.caption(panel, &health::verdict(found));
        let cursor = (!self.on_facts).then_some(&mut self.findings);
        health::draw_findings(screen, area, found, &description.entry.model.words, cursor);
    }

    fn draw_facts(&mut self, screen: &mut Screen, panel: Rect, description: &InfoAnswer) {
        let facts = facts(description);
        let mut area = screen.panel(panel, "provenance");
        let width = facts.iter().map(|(name, _)| text::width(name)).max().unwrap_or(0).min(14);
        let row = |screen: &Screen, row: usize, is_selected: bool| {
            let (name, value) = &facts[row];
            let theme = screen.theme;
            let name = Span::styled(format!("{}  ", text::pad(name, width)), theme.faint);
            Line::from(vec![name, Span::styled(value, if is_selected { theme.selected } else { Style::new() })])
        };
        if self.on_facts {
            // A value that its row cuts short is given whole beneath the list.
            let is_cut = |(_, value): &&(String, String)| width + 2 + text::width(value) > area.width.into();
            if let Some((_, value)) = self.facts.of(&facts).filter(is_cut) {
                let lines = widgets::wrap([Span::styled(value, screen.theme.accent)], area.width.into());
                let rows = lines.len().min(usize::from(area.height) / 2);
                screen.write(&mut widgets::take_bottom(&mut area, rows), lines);
            }
            return widgets::list(screen, area, &mut self.facts, facts.len(), row);
        }
        if facts.len() > area.height.into() {
            screen.caption(panel, "→ for the rest");
        }
        let lines: Vec<_> = (0..facts.len()).map(|place| row(screen, place, false)).collect();
        screen.write(&mut area, lines);
    }
}

/// The summary as names and values, with the provenance spread out among them.
fn facts(description: &InfoAnswer) -> Vec<(String, String)> {
    let spread = |(name, value): &(&str, Value)| match value {
        Value::Record(fields) => fields.clone(),
        _ => vec![((*name).into(), value.clone())],
    };
    let fields = description.facts().iter().flat_map(spread).collect::<Vec<_>>();
    let known = fields.into_iter().filter(|(_, value)| *value != Value::Null && !value.shown().is_empty());
    known.map(|(name, value)| (table::field_name(&name, &value), value.shown())).collect()
}

/// The start of a command to train on a model's own text, if that is one file or sample, or else on any.
fn train_line(model: &Model) -> String {
    let paths = match model.corpus.as_ref().map(|link| &link.sources[..]) {
        Some([Source::File(path)]) => vec![path.clone()],
        Some([Source::Held { name, .. }]) if crate::workspace::ModelSpec::from(name).is_sample() => vec![name.into()],
        _ => Vec::new(),
    };
    let mut corpus = CorpusArgs { paths, ..CorpusArgs::default() };
    if !corpus.paths.is_empty() {
        corpus.decoding.encoding = model.corpus.as_ref().and_then(|link| link.design.encoding);
    }
    format!("{} ", Query::from(TrainArgs { corpus, ..TrainArgs::default() }).line())
}

impl Home for ModelView {
    fn home() -> Self {
        Self::default()
    }
}

impl View for ModelView {
    type Answer = InfoAnswer;
    type Action = Action;
    const ARROWS: Arrows = Arrows { keys: "←↑↓→", label: "move" };
    const KEYS: &'static [Binding<Action>] = &[
        bind("d", Action::Words, "list them", "list every word or row of this finding"),
        bind("t", Action::Train, "train", "train a new model on a file, a folder or sample:tiny, and watch it learn")
            .like("train"),
        bind("b", Action::Scores, "scores", "open the scores by section, and score on benchmarks of your own")
            .like("evaluate"),
        bind("c", Action::Centre, "centre", "open this model with its mean vector subtracted, as a new one")
            .like("centre"),
        bind("s", Action::Save, "save", "write this model to a file").like("save"),
    ];

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        query.downcast::<InfoArgs>().filter(|info| info.check.is_none()).map(|_| Self::default())
    }

    fn query(&self, _: &Session) -> Option<Query> {
        Some(InfoArgs::default().into())
    }

    fn detail(&self, _: &InfoAnswer, session: &Session) -> Option<Query> {
        (!session.is_collection()).then(|| EvaluateArgs::default().into())
    }

    fn step(&mut self, step: Motion, description: &InfoAnswer) {
        match (step, &description.examination) {
            (Motion::Left | Motion::Right, _) => self.on_facts = step == Motion::Right,
            _ if self.on_facts => self.facts.step(step, facts(description).len()),
            (_, HealthStatus::Whole(health)) => self.findings.step(step, health.checks().len()),
            _ => {}
        }
    }

    fn selected(&self, description: &InfoAnswer) -> Option<Term> {
        Some(description.entry.model.words.label(self.finding(description)?.1?).term)
    }

    fn explain(&self, description: &InfoAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let HealthStatus::Whole(health) = &description.examination else { return None };
        let &(check, finding) = self.findings.of(&health.checks()).filter(|_| !self.on_facts)?;
        Some(health::explain(check, finding?.words.len(), &description.entry.model.words))
    }

    fn offers(&self, action: Action, description: Option<&InfoAnswer>, session: &Session) -> bool {
        match action {
            Action::Words => self.listing(description).is_some(),
            Action::Centre => session.model().is_some_and(|model| model.vectors.is_some()),
            Action::Train | Action::Scores => !session.is_collection(),
            Action::Save => true,
        }
    }

    fn act(&mut self, action: Action, description: Option<&InfoAnswer>, session: &mut Session) -> Result<Reply> {
        Ok(Reply::Type(match action {
            Action::Words => return Ok(self.listing(description).map_or(Reply::Done, Reply::show)),
            Action::Scores => return Ok(Reply::show(EvaluateArgs::default())),
            Action::Centre => return Ok(Reply::show(CentreArgs::default())),
            Action::Train => train_line(&session.workspace.current()?.model),
            Action::Save => "save ".into(),
        }))
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, description: &InfoAnswer) {
        match screen.beside(area, 55) {
            (left, Some(mut right)) => {
                if usize::from(right.height) >= 3 * scores::HEIGHT && !screen.session.is_collection() {
                    let spare = usize::from(right.height).saturating_sub(facts(description).len() + 2);
                    scores::draw(screen, widgets::take_bottom(&mut right, spare.max(scores::HEIGHT)));
                }
                self.draw_health(screen, left, description);
                self.draw_facts(screen, right, description);
            }
            (whole, None) if self.on_facts => self.draw_facts(screen, whole, description),
            (whole, None) => self.draw_health(screen, whole, description),
        }
    }
}

#[cfg(test)]
mod tests {
    use crate::model::{Model, Provenance, Vectors, Vocabulary};
    use crate::tui::testing::Explorer;
    use crate::workspace::Entry;

    #[test]
    fn a_finding_leads_to_its_words_and_centring_opens_a_new_model() {
        let words: Vocabulary = "cat dog tea twin sibling nothing".split(' ').collect();
        let values = vec![3.0, 1.0, 2.0, 0.5, 0.5, 3.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0];
        let model = Model::new(words, Provenance::read_from("CSV")).with_vectors(Vectors::new(values, 2));
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.add(Entry::unsaved("toy", model)).run("open toy").run("info").press("j j");
        insta::assert_snapshot!(explorer.screen());
        explorer.press("H").shows("duplicate: 2 of 6 words").press("H");
        explorer.press("d").shows("copies").press("j enter").shows("sibling");
        explorer.run("info").press("c enter").shows("toy-centred").run("info").shows("centred from");
    }

    #[test]
    fn a_selected_fact_that_is_too_long_for_its_row_is_given_whole() {
        let provenance = Provenance::default().with("corpus", "a-rather-long-file-name.txt");
        let model = Model::new(Vocabulary::from_iter(["cat"]), provenance).with_vectors(Vectors::new(vec![1.0], 1));
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.add(Entry::unsaved("toy", model)).run("info").lacks("file-name.txt");
        explorer.press("→ G").shows("a-rather-long-file-name.txt");
    }

    #[test]
    fn near_copies_and_outliers_lead_to_their_views() {
        let words: Vocabulary = "cat kitten dog puppy pup tea far".split(' ').collect();
        let degrees = [0f32, 3.0, 30.0, 35.0, 36.0, 60.0, 200.0];
        let values: Vec<f32> =
            degrees.iter().flat_map(|angle| [angle.to_radians().cos(), angle.to_radians().sin()]).collect();
        let model = Model::new(words, Provenance::default()).with_vectors(Vectors::new(values, 2));
        let mut explorer = Explorer::on(&["sample:textbook"]);
        explorer.add(Entry::unsaved("toy", model)).run("open toy").run("info").shows("near-copy  5  dog puppy pup cat");
        insta::assert_snapshot!("duplicates", explorer.press("G k d").press("→").screen());
        explorer.press("H").shows("cosine 0.9986 of cat and kitten").press("H");
        explorer.press("t").type_in("0.999").press("enter").shows("0.999 or more: 2 rows in 1 group");
        insta::assert_snapshot!("outliers", explorer.press("esc").shows("outlier    1  far").press("G d").screen());
        explorer.press("H").shows("mean cosine -0.929 of far").shows("0.354");
    }

    #[test]
    fn it_shows_where_a_model_came_from_and_trains_on_the_same_text() {
        let mut explorer = Explorer::on(&["sample:tiny"]);
        explorer.run("info").shows("provenance").shows("model-labelled items").press("t").shows("train sample:tiny");
        explorer
            .type_in("--epochs 2")
            .press("enter")
            .shows("loss after 2.0 of 2 epochs")
            .press("esc → G")
            .shows("seed");
    }
}
