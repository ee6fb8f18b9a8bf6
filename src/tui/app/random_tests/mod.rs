//! Seeded random keys, clicks, pastes and sizes, in every view and overlay. Nothing may panic.
//!
//! `FIRTH_RANDOM_STEPS` sets how many steps are taken at each stop, and `FIRTH_RANDOM_SEED` which ones.

mod models;

use std::collections::BTreeSet;
use std::path::Path;

use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use super::overlay::{Overlay, Purpose};
use super::question::Question;
use super::{App, EVERYWHERE};
use crate::query::Effects;
use crate::query::line::{Command, CommandLine};
use crate::tui::keys;
use crate::tui::panes::PANES;
use crate::tui::testing::{Explorer, chunks, key};
use crate::workspace::Entry;

/// How many steps are taken before going back to a stop, since many keys lead away from it.
const STRIDE: usize = 15;

const PASTES: [&str; 14] = [
    "cat",
    "the - a + ",
    "\"",
    "\x1b[2J\n霧",
    "a:b::c:?",
    "cat,dog",
    "(",
    "list:size",
    "#doc-1",
    "n > 1",
    "0",
    "1e99",
    "neighbours ",
    " --",
];

/// The models that a stop needs.
#[derive(Clone, Copy, Debug)]
enum Models {
    Counts,
    Vectors,
    Series,
    Collection,
    Subwords,
    Encoder,
}

/// The ways to every view and overlay: a command, and any keys after `|`. `FOLDER` is the test's own.
const STOPS: &[(Models, &[&str])] = &[
    (Models::Counts, &["search ca", "mark cat,dog | : m a r k enter", "neighbours cat | H", "similarity cat dog | H"]),
    (Models::Counts, &["table | H", "collocations cat", "concordance cat", "window", "gap I drink _", "svd"]),
    (
        Models::Counts,
        &["step", "noise", "glove-weights cat", "odd cat dog tea", "train sample:tiny --epochs 1 --dim 8"],
    ),
    (Models::Counts, &["info | :", "info | ?", "info | M", "table | +"]),
    (
        Models::Counts,
        &["lesson FOLDER/lesson.md", "lesson FOLDER/lesson.md | > >", "lesson FOLDER/lesson.md | > > 1 enter"],
    ),
    (Models::Counts, &["lesson FOLDER/lesson.md | > > > >", "lesson FOLDER/lesson.md | > > > > > >"]),
    (Models::Counts, &["info | : o p e n space FOLDER/ ↓", "table | + @ FOLDER/ ↓"]),
    (Models::Vectors, &["analogy king - man + woman | H", "bias | H", "indirect cat --words dog,tea,king"]),
    (Models::Vectors, &["weat cat,dog tea,milk she,her he,his", "debias --preview", "evaluate", "info | q"]),
    (Models::Vectors, &["map", "map --all", "clusters"]),
    (Models::Series, &["compare tea", "changes --min-count 1", "path tea", "similarity-trend tea milk"]),
    (Models::Series, &["keyness", "frequency tea cat"]),
    (Models::Collection, &["search harbour | i", "find --vector 1,0", "columns", "duplicates", "outliers"]),
    (Models::Collection, &["map --all", "evaluate FOLDER/qrels.txt --queries FOLDER/queries.jsonl"]),
    (Models::Subwords, &["ngrams cats"]),
    (Models::Encoder, &["context cat", "senses cat", "tokenise the cats"]),
];

/// What may lie over a view or under it.
const LAYERS: &[&str] = &[
    "the help",
    "a record",
    "the palette",
    "the picker",
    "a view's line",
    "a menu",
    "a question",
    "an explanation",
    "a lesson's cover",
    "a lesson's typed answer",
    "a lesson's choice",
    "a lesson's verdict",
];

impl Models {
    fn open(self, folder: &Path) -> Explorer {
        let mut explorer = match self {
            Self::Encoder => Explorer::on(&[folder.join("bert").to_str().unwrap(), "sample:tiny"]),
            _ => Explorer::on(&["sample:tiny"]),
        };
        match self {
            Self::Counts | Self::Encoder => &mut explorer,
            Self::Vectors => explorer.run("train sample:tiny --method svd --dim 8"),
            Self::Series => explorer
                .run("train sample:tiny --method svd --dim 8 --window 2")
                .run("train sample:tiny --method svd --dim 8 --window 5"),
            Self::Collection => explorer.add(Entry::unsaved("chunks", chunks())),
            Self::Subwords => explorer.add(models::with_subwords()),
        };
        explorer
    }
}

fn view_name(pane: usize, view: usize) -> String {
    format!("view {} of {}", view + 1, PANES[pane].title)
}

/// What an input would go to: an overlay, or else a view that has an answer.
fn in_sight(app: &App) -> Vec<String> {
    let view = app.deck.shown();
    let overlay = app.overlay.as_ref().map(|overlay| match overlay {
        Overlay::Help(_) => "the help",
        Overlay::Record(_) => "a record",
        Overlay::Prompt(prompt) if prompt.chosen().is_some_and(|offer| offer.name.ends_with('/')) => "the picker",
        Overlay::Prompt(prompt) if prompt.asks_for.is_none() => "the palette",
        Overlay::Prompt(_) => "a view's line",
        Overlay::Menu(_) => "a menu",
        Overlay::Question(_) => "a question",
    });
    let explanation = (app.is_explaining && view.explain(&app.session).is_some()).then_some("an explanation");
    let lesson = app.player.as_ref().and_then(|player| match player.quiz() {
        Some(quiz) if !quiz.is_open() => Some("a lesson's verdict"),
        Some(quiz) if quiz.exercise.choices.is_empty() => Some("a lesson's typed answer"),
        Some(_) => Some("a lesson's choice"),
        None => player.covers_pane().then_some("a lesson's cover"),
    });
    let layers = [overlay, explanation, lesson].into_iter().flatten();
    let answered = overlay.is_none() && view.main().is_answered();
    layers.map(String::from).chain(answered.then(|| view_name(app.deck.pane(), app.deck.view()))).collect()
}

/// Whether an input could run something that reads or writes a file, uses the network or takes long.
fn is_risky(app: &App, input: &Event) -> bool {
    let is_enter = *input == Event::Key(key("enter"));
    match &app.overlay {
        Some(Overlay::Prompt(prompt)) if is_enter && prompt.chosen().is_none() => {
            let text = prompt.field.text();
            match prompt.asks_for {
                Some(asks_for) => asks_for.contains("file") || text.contains('@'),
                None => text.parse::<CommandLine>().is_ok_and(|CommandLine { command, .. }| {
                    command.effects() != Effects::NONE
                        || !command.files().is_empty()
                        || matches!(command, Command::Lesson(_))
                }),
            }
        }
        Some(Overlay::Menu(menu)) if is_enter || matches!(input, Event::Mouse(_)) => match menu.purpose {
            Purpose::View => menu.title.starts_with("download"),
            Purpose::Model => {
                let is_open = |name| app.session.workspace.entries().iter().any(|entry| entry.name == name);
                !is_enter || !menu.selected().is_some_and(is_open)
            }
            _ => false,
        },
        Some(Overlay::Question(Question::Allow { line, .. })) => line.command.effects().network,
        _ => false,
    }
}

/// Gives random input, and notes where it went.
struct Wanderer<'a> {
    random: fastrand::Rng,
    folder: &'a Path,
    visited: BTreeSet<String>,
}

impl<'a> Wanderer<'a> {
    fn new(folder: &'a Path) -> Self {
        Self { random: fastrand::Rng::with_seed(setting("FIRTH_RANDOM_SEED", 0) as u64), folder, visited: [].into() }
    }

    /// Goes to a stop from wherever the keys have led, and takes some steps there.
    fn visit(&mut self, explorer: &mut Explorer, stop: &str) {
        let folder = self.folder.to_str().unwrap();
        let (command, keys) = stop.split_once(" | ").unwrap_or((stop, ""));
        println!("\n{stop}:");
        explorer.resize(80, 24).press("esc esc :");
        explorer.send(Event::Paste(command.replace("FOLDER", folder)));
        explorer.press("enter");
        for name in keys.split_whitespace() {
            match name.strip_prefix("FOLDER") {
                Some(rest) => explorer.send(Event::Paste(format!("{folder}{rest}"))),
                None => explorer.send(Event::Key(key(name))),
            }
            explorer.settle();
        }
        for _ in 0..STRIDE {
            self.step(explorer);
        }
    }

    fn step(&mut self, explorer: &mut Explorer) {
        self.visited.extend(in_sight(explorer.app()));
        let random = &mut self.random;
        let size = explorer.app().session.size;
        let input = match random.usize(..20) {
            0 => Event::Paste(random.choice(PASTES).unwrap().into()),
            1 | 2 => {
                let held = [MouseEventKind::Down, MouseEventKind::Down, MouseEventKind::Drag, MouseEventKind::Up];
                let wheel = [MouseEventKind::ScrollUp, MouseEventKind::ScrollDown];
                let kinds = [&held.map(|kind| kind(MouseButton::Left))[..], &wheel].concat();
                let (column, row) = (random.u16(..=size.width), random.u16(..=size.height));
                let kind = random.choice(kinds).unwrap();
                Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE })
            }
            3 | 4 => {
                let (width, height) = random.choice([(12, 8), (40, 12), (80, 24), (220, 60)]).unwrap();
                Event::Resize(random.u16(1..=width), random.u16(1..=height))
            }
            choice => Event::Key(key(random.choice(key_names(explorer.app(), choice < 11)).unwrap())),
        };
        match input {
            Event::Key(pressed) => print!("{} ", keys::name(pressed)),
            _ => print!("{input:?} "),
        }
        if let Event::Resize(width, height) = input {
            explorer.resize(width, height);
        } else if !is_risky(explorer.app(), &input) {
            explorer.send(input);
            explorer.settle();
        }
    }
}

/// The keys of the view in sight, or those that work everywhere. Both come with the keys that move.
fn key_names(app: &App, is_own: bool) -> Vec<&'static str> {
    let own = app.deck.shown().hints(&app.session).1.into_iter().map(|(hint, _)| hint.keys);
    let shared = EVERYWHERE.iter().map(|binding| binding.keys).chain(keys::MOTIONS.iter().map(|step| step.keys));
    let mut tables: Vec<_> = if is_own { own.collect() } else { shared.collect() };
    tables.push(if is_own {
        "↓ → enter"
    } else {
        "↑ ↓ ↓ ← → esc enter enter tab backspace ctrl-u a n s - H"
    });
    tables.into_iter().flat_map(|keys| keys.split(' ')).collect()
}

fn setting(variable: &str, usual: usize) -> usize {
    std::env::var(variable).map_or(usual, |value| value.parse().unwrap())
}

#[test]
fn random_input_reaches_every_view_and_overlay_and_never_panics() {
    let folder = tempfile::tempdir().unwrap();
    models::write_files(folder.path());
    let mut wanderer = Wanderer::new(folder.path());
    let has_encoders = cfg!(feature = "contextual");
    for (models, stops) in STOPS.iter().filter(|(models, _)| has_encoders || !matches!(models, Models::Encoder)) {
        for stop in *stops {
            let mut explorer = models.open(folder.path());
            for _ in 0..setting("FIRTH_RANDOM_STEPS", 60).div_ceil(STRIDE) {
                wanderer.visit(&mut explorer, stop);
            }
            explorer.resize(80, 24).press("esc esc 1").shows("[Search]");
        }
    }
    let panes = (0..PANES.len()).filter(|&pane| has_encoders || PANES[pane].title != "Context");
    let views = panes.flat_map(|pane| (0..PANES[pane].views.len()).map(move |view| view_name(pane, view)));
    let missed: Vec<_> =
        views.chain(LAYERS.iter().map(ToString::to_string)).filter(|name| !wanderer.visited.contains(name)).collect();
    assert!(missed.is_empty(), "no stop leads to {missed:?}");
}

#[test]
fn random_input_on_awkward_models_never_panics() {
    let folder = tempfile::tempdir().unwrap();
    models::write_files(folder.path());
    let mut wanderer = Wanderer::new(folder.path());
    let stops = STOPS.iter().flat_map(|(_, stops)| stops.iter());
    // These would leave the awkward model for another.
    let mut stops: Vec<_> = stops.filter(|stop| !stop.starts_with("train") && !stop.starts_with("lesson")).collect();
    for model in models::awkward() {
        println!("\non {}", model.name);
        wanderer.random.shuffle(&mut stops);
        for stops in stops.chunks(4).take(setting("FIRTH_RANDOM_STEPS", 60).div_ceil(STRIDE)) {
            let mut explorer = Explorer::on(&["sample:tiny", "sample:textbook"]);
            explorer.add(model.clone());
            stops.iter().for_each(|stop| wanderer.visit(&mut explorer, stop));
            explorer.resize(80, 24).press("esc esc 1").shows("[Search]");
        }
    }
}
