//! How a corpus is turned into tokens and contexts.

use std::sync::Arc;

use encoding_rs::Encoding;
use serde::{Deserialize, Serialize};

use super::{Cleaning, Cleanings};
use crate::error::{Error, Result};

/// A setting with a few values, each known by one name in commands and files.
pub trait Named: Copy + PartialEq + Send + Sync + 'static {
    /// Every value with its name.
    const NAMES: &[(Self, &str)];

    /// This value's name.
    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(value, _)| *value == self).map_or("", |(_, name)| name)
    }

    /// The value with a name.
    fn from_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(_, other)| *other == name).map(|(value, _)| *value)
    }
}

/// What a word's contexts are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum ContextKind {
    /// The words in a window around it.
    #[default]
    Window,
    /// The words that a dependency relation joins it to: `bite`, for `dog`.
    Dependency,
    /// Those words with the relation and its direction: `nsubj-of-bite` for `dog`, and `nsubj-dog` for `bite`.
    Linked,
    /// The documents that hold it.
    Documents,
}

impl Named for ContextKind {
    const NAMES: &[(Self, &str)] = &[
        (Self::Window, "window"),
        (Self::Dependency, "dependency"),
        (Self::Linked, "linked"),
        (Self::Documents, "documents"),
    ];
}

/// Which sides of a word its window covers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Sides {
    /// Both, with no record of which.
    #[default]
    Both,
    /// The words before it.
    Left,
    /// The words after it.
    Right,
    /// Both, as separate contexts: `left-the` and `right-the`.
    Apart,
}

impl Named for Sides {
    const NAMES: &[(Self, &str)] =
        &[(Self::Both, "both"), (Self::Left, "left"), (Self::Right, "right"), (Self::Apart, "apart")];
}

/// How much a context counts at a distance of `d` tokens.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Distance {
    /// 1 everywhere in the window.
    #[default]
    Flat,
    /// (window − d + 1) / window, which is what word2vec's windows of random width come to.
    Linear,
    /// 1 / d, as in GloVe.
    Harmonic,
}

impl Named for Distance {
    const NAMES: &[(Self, &str)] = &[(Self::Flat, "flat"), (Self::Linear, "linear"), (Self::Harmonic, "harmonic")];
}

/// Which fields of a CoNLL-U word make its token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TokenForm {
    /// The word as written: `dogs`.
    #[default]
    Form,
    /// Its lemma: `dog`.
    Lemma,
    /// The word with its part of speech: `dogs/NOUN`.
    Tagged,
}

impl Named for TokenForm {
    const NAMES: &[(Self, &str)] = &[(Self::Form, "form"), (Self::Lemma, "lemma"), (Self::Tagged, "tagged")];
}

/// What one document is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Document {
    /// A file.
    File,
    /// The lines between blank lines; in CoNLL-U, the sentences between `# newdoc` comments.
    Block,
    /// A line, or a sentence of CoNLL-U.
    Line,
}

impl Named for Document {
    const NAMES: &[(Self, &str)] = &[(Self::File, "file"), (Self::Block, "block"), (Self::Line, "line")];
}

/// Some rows of a table of documents, chosen by one column.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowChoice {
    /// The column's heading, or its number from 1.
    pub column: String,
    /// What it must hold.
    pub rows: Rows,
}

/// What a cell must hold for its row to be read.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rows {
    /// Anything.
    All,
    /// This, in any letter case.
    Group(String),
    /// A date in these years.
    Years {
        /// The first year.
        first: u32,
        /// The last.
        last: u32,
    },
}

/// What counts as a token, and what as its context.
#[derive(Clone, Debug, PartialEq)]
pub struct Design {
    /// What the contexts are.
    pub context: ContextKind,
    /// How many tokens to each side are contexts.
    pub window: usize,
    /// Which sides the window covers.
    pub sides: Sides,
    /// How a context's weight falls with distance.
    pub distance: Distance,
    /// The dependency relations that give contexts. Empty for all.
    pub relations: Vec<String>,
    /// What a document is. `None` means a row of a table, a file if there are several, and otherwise a line.
    pub document: Option<Document>,
    /// Words taken out, in any letter case, before windows are drawn.
    pub stop_words: Vec<String>,
    /// Whether capitals stay.
    pub keep_case: bool,
    /// Whether tokens are whatever stands between ASCII white space, in place of Unicode's words.
    pub tokenised: bool,
    /// Which fields of CoNLL-U make a token.
    pub token: TokenForm,
    /// Whether only the nouns, verbs, adjectives and adverbs of CoNLL-U are tokens.
    pub content_words: bool,
    /// The text's encoding, if it is not UTF-8 and has no byte-order mark.
    pub encoding: Option<&'static Encoding>,
    /// The steps that reading may take.
    pub cleanings: Cleanings,
    /// Whether a window stops at the end of a sentence, as well as at the end of a line or paragraph.
    pub sentences: bool,
    /// The phrases that are one token each, as their words' spellings with a space between. Where two overlap in the
    /// text, the earlier here wins.
    pub phrases: Arc<[String]>,
    /// The columns of a table that hold its text. Empty for the one that plainly does.
    pub text: Vec<String>,
    /// The rows of a table that are read, if not all are.
    pub rows: Option<RowChoice>,
}

impl Default for Design {
    fn default() -> Self {
        Self {
            context: ContextKind::default(),
            window: 5,
            sides: Sides::default(),
            distance: Distance::default(),
            relations: Vec::new(),
            document: None,
            stop_words: Vec::new(),
            keep_case: false,
            tokenised: false,
            token: TokenForm::default(),
            content_words: false,
            encoding: None,
            cleanings: Cleanings::all(),
            sentences: false,
            phrases: Arc::default(),
            text: Vec::new(),
            rows: None,
        }
    }
}

impl Design {
    /// The widest window.
    pub const WIDEST: usize = 1000;

    /// Fails if the settings are out of range or contradict each other.
    pub fn check(&self) -> Result<()> {
        let fail = |message: &str, hint: &str| Err(Error::new(message).hint(hint));
        let window_shaped = (self.sides, self.distance) != Default::default();
        if !(1..=Self::WIDEST).contains(&self.window) {
            fail(&format!("a window must be 1 to {} tokens wide", Self::WIDEST), "try --window 5")
        } else if window_shaped && self.context != ContextKind::Window {
            fail("--side and --distance shape a window, and these contexts have none", "leave them out")
        } else if !self.relations.is_empty() && !self.follows_dependencies() {
            fail("--relations chooses among dependencies", "add --context dependency or --context linked")
        } else if self.document.is_some() && self.context != ContextKind::Documents {
            fail("--document says what a document is, and the contexts are not documents", "add --context documents")
        } else if self.sentences && self.context != ContextKind::Window {
            fail("--sentences keeps windows inside sentences, and these contexts have no window", "leave it out")
        } else if (!self.text.is_empty() || self.rows.is_some()) && !self.does(Cleaning::Tables) {
            fail("--text and --by name columns, and tables are turned off", "leave tables out of --turn-off")
        } else if !self.phrases.is_empty() {
            self.check_joins_phrases()
        } else {
            Ok(())
        }
    }

    /// Fails if these contexts cannot have phrases for tokens.
    pub fn check_joins_phrases(&self) -> Result<()> {
        if self.follows_dependencies() {
            return Err(Error::new("a phrase has no one place in a parse").hint("leave out --phrases or --context"));
        }
        Ok(())
    }

    /// The steps that reading takes where they are called for. Tokenised text stays as it is, even inside a table.
    pub fn steps(&self) -> Cleanings {
        self.cleanings.steps().filter(|&step| !self.tokenised || step == Cleaning::Tables).collect()
    }

    /// Whether a step is one of [`steps`](Self::steps).
    pub fn does(&self, step: Cleaning) -> bool {
        self.steps().has(step)
    }

    /// The same tokens, with the usual window for their contexts.
    pub fn with_plain_window(&self) -> Self {
        let Self { context, window, sides, distance, relations, document, .. } = Self::default();
        Self { context, window, sides, distance, relations, document, ..self.clone() }
    }

    /// The design that gives the same tokens from passages that this one has read and that were written out again.
    pub fn for_text_already_read(&self) -> Self {
        let taken = [Cleaning::Tables, Cleaning::Markup, Cleaning::Gutenberg, Cleaning::Unwrap];
        Self {
            encoding: None,
            text: Vec::new(),
            rows: None,
            cleanings: self.cleanings.without(taken.into_iter().collect()),
            ..self.clone()
        }
    }

    /// Whether contexts come from a parse.
    pub fn follows_dependencies(&self) -> bool {
        matches!(self.context, ContextKind::Dependency | ContextKind::Linked)
    }

    /// The design as named settings, the form in which a file keeps it. The window is named if there is one; any
    /// other setting only if it differs from what the first release did.
    pub fn to_settings(&self) -> Vec<(String, String)> {
        let shown = |name| name == "window" && self.context == ContextKind::Window;
        let settings = self.every_setting().into_iter().zip(Self::of_first_release().every_setting());
        let settings = settings.filter(|(setting, default)| setting != default || shown(setting.0));
        settings.map(|((name, value), _)| (name.into(), value)).collect()
    }

    /// The settings as people are shown them: the steps that were turned off, and only the number of phrases.
    pub fn to_provenance(&self) -> Vec<(String, String)> {
        let mut settings = self.to_settings();
        settings.retain(|(name, _)| !["cleanings", "phrases", "text", "rows"].contains(&name.as_str()));
        let turned_off = Cleanings::all().without(self.cleanings);
        if turned_off != Cleanings::NONE {
            settings.push(("turn_off".into(), turned_off.to_string()));
        }
        if !self.phrases.is_empty() {
            settings.push(("phrases".into(), self.phrases.len().to_string()));
        }
        if let Some(choice) = &self.rows {
            settings.push(("by".into(), choice.column.clone()));
        }
        settings
    }

    /// What a file means by the settings that it does not name.
    fn of_first_release() -> Self {
        Self { cleanings: Cleanings::NONE, ..Self::default() }
    }

    fn every_setting(&self) -> Vec<(&'static str, String)> {
        vec![
            ("context", self.context.name().into()),
            ("window", self.window.to_string()),
            ("side", self.sides.name().into()),
            ("distance", self.distance.name().into()),
            ("relations", serde_json::json!(self.relations).to_string()),
            ("document", self.document.map_or("", Named::name).into()),
            ("stop_words", serde_json::json!(self.stop_words).to_string()),
            ("keep_case", self.keep_case.to_string()),
            ("tokenised", self.tokenised.to_string()),
            ("token", self.token.name().into()),
            ("content_words", self.content_words.to_string()),
            ("encoding", self.encoding.map_or("", Encoding::name).into()),
            ("cleanings", self.cleanings.to_string()),
            ("sentences", self.sentences.to_string()),
            ("phrases", serde_json::json!(self.phrases[..]).to_string()),
            ("text", serde_json::json!(self.text).to_string()),
            ("rows", serde_json::json!(self.rows).to_string()),
        ]
    }

    /// The design that [`to_settings`](Self::to_settings) wrote, or `None` if a value is not understood.
    /// Settings of other things are passed over.
    pub fn from_settings(settings: &[(String, String)]) -> Option<Self> {
        let mut design = Self::of_first_release();
        for (name, value) in settings {
            match name.as_str() {
                "context" => design.context = Named::from_name(value)?,
                "window" => design.window = value.parse().ok()?,
                "side" => design.sides = Named::from_name(value)?,
                "distance" => design.distance = Named::from_name(value)?,
                "relations" => design.relations = serde_json::from_str(value).ok()?,
                "document" => design.document = Some(Named::from_name(value)?),
                "stop_words" => design.stop_words = serde_json::from_str(value).ok()?,
                "keep_case" => design.keep_case = value.parse().ok()?,
                "tokenised" => design.tokenised = value.parse().ok()?,
                "token" => design.token = Named::from_name(value)?,
                "content_words" => design.content_words = value.parse().ok()?,
                "encoding" => design.encoding = Some(Encoding::for_label(value.as_bytes())?),
                "cleanings" => design.cleanings = Cleanings::from_names(value)?,
                "sentences" => design.sentences = value.parse().ok()?,
                "phrases" => design.phrases = serde_json::from_str::<Vec<String>>(value).ok()?.into(),
                "text" => design.text = serde_json::from_str(value).ok()?,
                "rows" => design.rows = serde_json::from_str(value).ok()?,
                _ => {}
            }
        }
        design.check().is_ok().then_some(design)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_design_survives_being_written_as_settings() {
        let designs = [
            Design::default(),
            Design {
                window: 2,
                sides: Sides::Apart,
                distance: Distance::Harmonic,
                stop_words: vec!["a, b".into(), "\"".into()],
                keep_case: true,
                tokenised: true,
                cleanings: Cleanings::from_iter([Cleaning::Unwrap]),
                sentences: true,
                phrases: ["new york".into()].into(),
                encoding: Some(encoding_rs::WINDOWS_1252),
                ..Design::default()
            },
            Design {
                context: ContextKind::Linked,
                relations: vec!["nsubj".into()],
                token: TokenForm::Lemma,
                content_words: true,
                ..Design::default()
            },
            Design {
                text: vec!["body".into()],
                rows: Some(RowChoice { column: "date".into(), rows: Rows::Years { first: 1901, last: 1909 } }),
                ..Design::default()
            },
            Design { context: ContextKind::Documents, document: Some(Document::Block), ..Design::default() },
        ];
        for design in designs {
            assert_eq!(Design::from_settings(&design.to_settings()), Some(design));
        }
        let first_release = [("window".into(), "5".into())];
        assert_eq!(Design::default().to_provenance(), first_release);
        assert_eq!(Design::from_settings(&first_release).unwrap().cleanings, Cleanings::NONE);
        assert_eq!(Design::from_settings(&[("window".into(), "0".into())]), None);
    }
}
