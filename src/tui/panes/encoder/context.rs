//! A word in sentences that the user types.

use ratatui::layout::Rect;

use super::drawing;
use crate::encoder::{self, SUGGESTED, SUGGESTED_SIZE, passages};
use crate::error::{ErrorKind, Result};
use crate::model::Term;
use crate::query::args::{FilterArgs, find_corpus, find_encoder, find_tokenizer};
use crate::query::encoder::context::{ContextAnswer, ContextArgs};
use crate::query::encoder::senses::SensesArgs;
use crate::query::encoder::tokenise::TokeniseArgs;
use crate::query::{Answer, Query};
use crate::text;
use crate::tui::explanation::Explanation;
use crate::tui::keys::{Binding, Motion, bind};
use crate::tui::panes::words::find;
use crate::tui::screen::Screen;
use crate::tui::session::Session;
use crate::tui::view::{Arrows, Home, Reply, View};
use crate::tui::widgets::{Cursor, Field};

/// The word that the pane opens on.
const EXAMPLE_WORD: &str = "bank";
/// Its sentences.
const EXAMPLE_SENTENCES: [&str; 4] = [
    "She deposited the money at the bank.",
    "The bank approved his loan.",
    "They fished from the bank of the river.",
    "Reeds grew along the muddy bank.",
];

/// The answer to the question before a download that lets it go ahead.
const YES: &str = "download it";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Download,
    Edit,
    Remove,
    Word,
    Senses,
    Find,
    Tokens,
    Embed,
}

/// A word's vector in each of some sentences.
pub struct ContextView {
    /// A sentence that is not among the others yet.
    field: Field,
    /// Where it goes, if not at the end.
    slot: Option<usize>,
    query: ContextArgs,
    /// Whether the sentences are the user's own, which following a word must not throw away.
    is_own: bool,
    cursor: Cursor,
}

impl ContextView {
    fn new(query: ContextArgs, is_own: bool) -> Self {
        Self { field: Field::new("/ adds a sentence"), slot: None, query, is_own, cursor: Cursor::default() }
    }

    /// Where the sentence in the field goes.
    fn place(&self) -> usize {
        self.slot.unwrap_or(usize::MAX).min(self.query.sentences.len())
    }

    fn has_word(&self, sentence: &str) -> bool {
        passages::find(sentence, &self.query.word.text).is_some()
    }

    /// Whether the sentences are left to the corpus.
    fn quotes(&self, session: &Session) -> bool {
        let has_word = find_corpus(&session.workspace)
            .is_some_and(|entry| entry.model.words.find_at_once(&self.query.word).is_some());
        self.query.sentences.is_empty() && !self.is_own && has_word
    }

    /// Makes the sentences on screen the user's own, to be edited.
    fn adopt(&mut self, uses: Option<&ContextAnswer>) {
        if self.query.sentences.is_empty() && !self.is_own {
            let shown = uses.iter().filter(|uses| uses.word == self.query.word).flat_map(|uses| &uses.occurrences);
            self.query.sentences = shown.map(|occurrence| passages::typed(&occurrence.passage)).collect();
        }
        self.is_own = true;
    }

    /// Takes out the selected sentence, or else the one that the error on screen is most likely about.
    fn take(&mut self, uses: Option<&ContextAnswer>) -> Option<(usize, String)> {
        self.adopt(uses);
        let sentences = &self.query.sentences;
        let faulty = sentences.iter().position(|sentence| !self.has_word(sentence));
        let longest = (0..sentences.len()).max_by_key(|&place| sentences[place].len())?;
        let place = if uses.is_some() { self.cursor.at(sentences.len()) } else { faulty.unwrap_or(longest) };
        Some((place, self.query.sentences.remove(place)))
    }
}

impl Home for ContextView {
    fn home() -> Self {
        let word = Term::bare(EXAMPLE_WORD);
        let sentences = EXAMPLE_SENTENCES.map(String::from).into();
        Self::new(ContextArgs { word, sentences, layer: None, all_layers: false }, false)
    }
}

impl View for ContextView {
    type Answer = ContextAnswer;
    type Action = Action;
    const KEYS: &'static [Binding<Action>] = &[
        bind("d", Action::Download, "download", "download a small encoder, after asking"),
        bind("f", Action::Find, "find", "search the embedded lines by meaning").like("find"),
        bind("W", Action::Word, "word", "another word; the sentences that have it stay"),
        bind("e", Action::Edit, "edit", "edit the sentence"),
        bind("x delete", Action::Remove, "remove", "remove the sentence"),
        bind("s", Action::Senses, "senses", "group the word's sentences in the open corpus").like("senses"),
        bind("t", Action::Tokens, "tokens", "see the sentence, or any text, as tokens").like("tokenise"),
        bind("E", Action::Embed, "embed", "make a model of the lines of a file").like("embed"),
    ];
    const ARROWS: Arrows = Arrows { keys: "←→", label: "layer" };

    fn open(query: &Query, _: &mut Session) -> Option<Self> {
        let mut query = query.downcast::<ContextArgs>()?.clone();
        for sentence in query.sentences.iter_mut() {
            *sentence = Term::from(sentence.as_str()).text;
        }
        let is_own = !query.sentences.is_empty();
        Some(Self::new(query, is_own))
    }

    fn query(&self, session: &Session) -> Option<Query> {
        find_encoder(&session.workspace).ok()?;
        let mut query = self.query.clone();
        if self.quotes(session) {
            return Some(query.into());
        }
        if self.has_word(self.field.text()) {
            query.sentences.insert(self.place(), self.field.text().into());
        }
        (!query.sentences.is_empty()).then(|| query.into())
    }

    fn invitation(&self, session: &Session) -> Vec<String> {
        match (encoder::need_feature(), find_encoder(&session.workspace)) {
            (Err(error), _) => [error.headline()].into_iter().chain(error.advice()).collect(),
            (_, Err(error)) => {
                let why = (*error.kind() != ErrorKind::MissingPart).then(|| format!("{}.\n", error.headline()));
                let offer = [
                    "A static vector gives \"bank\" one meaning.\nAn encoder gives it one for each sentence.\n".into(),
                    format!("Press d for a small one, a download of {SUGGESTED_SIZE}:\n{SUGGESTED}\n"),
                    "Or press M and open the folder of an encoder, such as BERT or GPT-2.".into(),
                ];
                ["No encoder is open".into()].into_iter().chain(why).chain(offer).collect()
            }
            _ => vec![
                format!("No sentences with {} yet", text::show(&self.query.word.text)),
                "Press / and type one, then another. Or press M and open a corpus that has the word.".into(),
            ],
        }
    }

    fn step(&mut self, step: Motion, uses: &ContextAnswer) {
        let layer = self.query.layer.unwrap_or(uses.layer);
        let last = uses.cosines.len() - 1;
        match step {
            Motion::Left => self.query.layer = Some(layer.saturating_sub(1)),
            Motion::Right => self.query.layer = Some(layer + 1).filter(|&layer| layer < last),
            step => self.cursor.step(step, uses.occurrences.len()),
        }
    }

    fn selected(&self, uses: &ContextAnswer) -> Option<Term> {
        Some(uses.word.clone())
    }

    fn explain(&self, uses: &ContextAnswer, _: Option<&dyn Answer>, _: &Session) -> Option<Explanation> {
        let count = uses.occurrences.len();
        let (selected, layer, word) = (self.cursor.at(count), uses.layer, &uses.word.text);
        let cosine = |other: usize| uses.cosines[layer][[selected, other]];
        let nearest = (0..count).filter(|&other| other != selected).max_by(|&a, &b| cosine(a).total_cmp(&cosine(b)))?;
        let prose = format!(
            "The encoder gives {word} a vector for each sentence, and at layer {layer} this is the nearest to the \
            selected one. Layer 0 has not yet read the other words. An encoder's cosines often crowd near 1, so compare \
            them with each other: the strongest colour is the highest here."
        );
        let figure = text::fixed(cosine(nearest), 3);
        Some(Explanation::new(
            format!("cosine {figure} of {word} in sentences {} and {}", selected + 1, nearest + 1),
            prose,
        ))
    }

    fn offers(&self, action: Action, uses: Option<&ContextAnswer>, session: &Session) -> bool {
        let has_encoder = find_encoder(&session.workspace).is_ok();
        match action {
            Action::Download => !has_encoder && encoder::need_feature().is_ok(),
            Action::Tokens => find_tokenizer(&session.workspace).is_ok(),
            _ if !has_encoder => false,
            Action::Edit | Action::Remove => uses.is_some() || !self.query.sentences.is_empty(),
            Action::Senses => find_corpus(&session.workspace).is_some(),
            Action::Find => {
                session.model().and_then(|model| model.encoder.as_ref()).is_some_and(|link| link.recipe.is_some())
            }
            Action::Word | Action::Embed => true,
        }
    }

    fn act(&mut self, action: Action, uses: Option<&ContextAnswer>, _: &mut Session) -> Result<Reply> {
        Ok(match action {
            Action::Download => {
                let what = format!("{SUGGESTED_SIZE} from the Hugging Face hub, unless it is cached");
                Reply::Choose {
                    title: "download the encoder?",
                    items: vec![(YES.into(), what), ("not now".into(), String::new())],
                }
            }
            Action::Word => Reply::Ask { prompt: "word", text: String::new() },
            Action::Senses => {
                Reply::show(SensesArgs { layer: self.query.layer, ..SensesArgs::of(self.query.word.clone()) })
            }
            Action::Find => Reply::show(find::of("", &FilterArgs::default())),
            Action::Tokens => {
                let sentence = uses.and_then(|uses| self.cursor.of(&uses.occurrences));
                let text = sentence.map(|sentence| Term::quoted(&*sentence.passage.text).to_string());
                Reply::show(TokeniseArgs { text: Vec::from_iter(text), special: false })
            }
            Action::Embed => Reply::Type("embed ".into()),
            Action::Edit | Action::Remove => {
                if let Some((place, sentence)) = self.take(uses).filter(|_| action == Action::Edit) {
                    self.slot = Some(place);
                    self.field.set(&sentence);
                    self.field.resume();
                }
                Reply::Done
            }
        })
    }

    fn accept(&mut self, action: Action, text: &str, _: Option<&ContextAnswer>, _: &mut Session) -> Result<Reply> {
        match (action, text.trim()) {
            (Action::Download, YES) => return Ok(Reply::Open(SUGGESTED.into())),
            (Action::Download, _) | (_, "") => {}
            (_, word) => {
                self.query.word = word.into();
                let sentences = std::mem::take(&mut self.query.sentences);
                self.query.sentences = sentences.into_iter().filter(|sentence| self.has_word(sentence)).collect();
                self.is_own &= !self.query.sentences.is_empty();
            }
        }
        Ok(Reply::Done)
    }

    fn field(&mut self) -> Option<&mut Field> {
        Some(&mut self.field)
    }

    fn typed(&mut self) {
        self.cursor.step(Motion::To(self.place()), usize::MAX);
    }

    fn commit(&mut self, uses: Option<&ContextAnswer>, _: &mut Session) {
        let sentence = self.field.text().trim().to_owned();
        self.field.set("");
        if !sentence.is_empty() {
            self.adopt(uses);
            let place = self.place();
            self.query.sentences.insert(place, sentence);
            self.cursor.step(Motion::To(place), usize::MAX);
        }
        self.slot = None;
    }

    fn subject(&self, session: &Session) -> Option<Term> {
        session.focus().cloned()
    }

    /// It follows a word only if it has sentences to show for it.
    fn follow(&mut self, word: &Term, _: Option<&ContextAnswer>, session: &Session) {
        let mut next =
            Self::new(ContextArgs { word: word.clone(), sentences: Vec::new(), ..self.query.clone() }, false);
        if !self.query.sentences.is_empty() && self.query.sentences.iter().all(|sentence| next.has_word(sentence)) {
            self.query.word = word.clone();
        } else if !self.is_own && next.quotes(session) {
            std::mem::swap(self, &mut next);
        }
    }

    fn switch_model(&mut self, _: &Session) {
        self.query.layer = None;
    }

    fn draw(&mut self, screen: &mut Screen, area: Rect, uses: &ContextAnswer) {
        drawing::draw(screen, area, &mut self.cursor, uses);
    }
}
