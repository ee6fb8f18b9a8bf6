//! The options that say which text to read, and what its tokens and contexts are.

use std::path::PathBuf;

use clap::Args;
use serde::Serialize;

use super::{CleaningArgs, EncodingArgs, PhraseArgs, at_least_one, named};
use crate::corpus::Counting;
use crate::error::Result;
use crate::input::Source;
use crate::model::{self, Design, Distance, Document, Sides, TokenForm};
use crate::query::Context;
use crate::syntax::list::List;
use crate::workspace;
use crate::workspace::ModelSpec;
use crate::workspace::samples::Sample;

/// A corpus, and how to count it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct CorpusArgs {
    /// Text, markup, tables or CoNLL-U: files or folders, compressed or not, sample:tiny, or - for standard input
    #[arg(value_name = "CORPUS", required = true)]
    pub paths: Vec<PathBuf>,
    /// How its bytes stand for letters.
    #[command(flatten)]
    #[serde(flatten)]
    pub decoding: EncodingArgs,
    /// Leave out words that occur less often [default: 1 to 5, by the size of the corpus]
    #[arg(long, value_name = "N", help_heading = "Tokens")]
    pub min_count: Option<u64>,
    /// Keep at most this many words, the most frequent
    #[arg(long, value_name = "N", value_parser = at_least_one, help_heading = "Tokens")]
    pub max_words: Option<usize>,
    /// Take these words out of the text; list:stop-words has English ones
    #[arg(long, value_name = "LIST", help_heading = "Tokens")]
    pub stop_words: Option<List>,
    /// Keep capital letters
    #[arg(long, help_heading = "Tokens")]
    pub keep_case: bool,
    /// Split on ASCII white space only
    #[arg(long, alias = "tokenized", help_heading = "Tokens")]
    pub tokenised: bool,
    /// From CoNLL-U, take the form, the lemma, or the form with its part of speech [default: form]
    #[arg(long, value_parser = named::<TokenForm>(), ignore_case = true, help_heading = "Tokens")]
    pub token: Option<TokenForm>,
    /// From CoNLL-U, take only nouns, verbs, adjectives and adverbs
    #[arg(long, help_heading = "Tokens")]
    pub content_words: bool,
    /// Which phrases are one token.
    #[command(flatten)]
    #[serde(flatten)]
    pub phrase: PhraseArgs,
    /// How text is got out of the files.
    #[command(flatten)]
    #[serde(flatten)]
    pub cleaning: CleaningArgs,
    /// Nearby words, words joined by a dependency, those with the relation, or documents [default: window]
    #[arg(long, value_parser = named::<model::ContextKind>(), ignore_case = true, help_heading = "Contexts")]
    pub context: Option<model::ContextKind>,
    /// How many words to each side are contexts [default: 5; for GloVe, 10]
    #[arg(long, value_name = "N", value_parser = at_least_one, help_heading = "Contexts")]
    pub window: Option<usize>,
    /// Stop a window at the end of a sentence, and not only of a line or paragraph
    #[arg(long, help_heading = "Contexts")]
    pub sentences: bool,
    /// Which sides the window covers; apart keeps left-the and right-the distinct [default: both]
    #[arg(long, value_parser = named::<Sides>(), ignore_case = true, help_heading = "Contexts")]
    pub side: Option<Sides>,
    /// How a context's weight falls with distance [default: flat; linear for word2vec, harmonic for GloVe]
    #[arg(long, value_parser = named::<Distance>(), ignore_case = true, help_heading = "Contexts")]
    pub distance: Option<Distance>,
    /// Follow only these dependency relations, such as nsubj,obj
    #[arg(long, value_name = "NAMES", value_delimiter = ',', help_heading = "Contexts")]
    pub relations: Vec<String>,
    /// What a document is; a block lies between blank lines [default: a table's row; file, or line if there is one]
    #[arg(long, value_parser = named::<Document>(), ignore_case = true, help_heading = "Contexts")]
    pub document: Option<Document>,
}

impl CorpusArgs {
    /// The files to read.
    pub fn sources(&self, cx: &Context) -> Result<Vec<Source>> {
        let sample_name = |path: &PathBuf| match ModelSpec::from(path) {
            ModelSpec::Sample(name) => Some(name),
            _ => None,
        };
        let mut sources = Vec::new();
        for paths in self.paths.chunk_by(|a, b| sample_name(a).is_none() && sample_name(b).is_none()) {
            match sample_name(&paths[0]) {
                Some(name) => sources.extend(Sample::named(&name)?.sources().map(|(_, source)| source)),
                None => sources.extend(workspace::texts(paths, &cx.job)?),
            }
        }
        Ok(sources)
    }

    /// The settings as counting takes them.
    pub fn counting(&self, cx: &Context) -> Result<Counting> {
        self.counting_from(Design::default(), cx)
    }

    /// The same, with `usual` for what was not given.
    pub fn counting_from(&self, usual: Design, cx: &Context) -> Result<Counting> {
        let encoding = self.decoding.resolve(cx);
        let stop_words = self.stop_words.as_ref().map(|list| list.words(&cx.job)).transpose()?.unwrap_or_default();
        let context = self.context.unwrap_or(usual.context);
        let has_window = context == model::ContextKind::Window;
        if self.window.is_some() && !has_window {
            cx.job.note("these contexts have no window, so --window plays no part");
        }
        let usual = if has_window { usual } else { Design::default() };
        let mut design = Design {
            context,
            window: self.window.filter(|_| has_window).unwrap_or(usual.window),
            sides: self.side.unwrap_or(usual.sides),
            distance: self.distance.unwrap_or(usual.distance),
            relations: self.relations.iter().map(|relation| relation.trim().into()).collect(),
            document: self.document,
            stop_words: stop_words.into_iter().map(|term| term.text).collect(),
            keep_case: self.keep_case,
            tokenised: self.tokenised,
            token: self.token.unwrap_or(usual.token),
            content_words: self.content_words,
            encoding,
            cleanings: self.cleaning.cleanings(self.tokenised)?,
            sentences: self.sentences,
            text: self.cleaning.text.iter().map(|column| column.trim().into()).collect(),
            ..Design::default()
        };
        design.phrases = self.phrase.listed(&design, &cx.job)?.into();
        Ok(Counting { design, min_count: self.min_count, max_words: self.max_words, phrasing: self.phrase.phrasing()? })
    }

    /// A name for a model made from this corpus, which tells one window from another.
    pub fn name(&self) -> String {
        let stem = match self.paths.first().map(ModelSpec::from) {
            Some(ModelSpec::Sample(name)) => name,
            Some(ModelSpec::Path(path)) => {
                path.file_stem().map_or("corpus".into(), |stem| stem.to_string_lossy().into())
            }
            _ => "corpus".into(),
        };
        self.window.map_or(stem.clone(), |window| format!("{stem}-w{window}"))
    }
}
