//! `concordance`: the lines of the corpus behind a word, a phrase or a cell.

use clap::Args;
use clap::builder::RangedU64ValueParser;
use serde::Serialize;

use crate::analysis::lookup;
use crate::corpus::{self, Concordance, ConcordanceLine, Extent, Keyword, LineOrder, Tokeniser};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::model::{Label, Model, Term, Vocabulary, WordId};
use crate::query::args::{ModelsArgs, RecountArgs, SKIMMED_ROWS, at_least_one, named};
use crate::query::{Answer, Context, Frontend, Run};
use crate::report::{Report, Value};
use crate::text;
use crate::workspace::Entry;

/// Show a word or phrase in the text, or only where it meets a context
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(after_help = "Examples:\n  firth sample:tiny concordance cat\n  \
    firth corpus.txt concordance bank river -k 100\n  firth series/ concordance 'free* of the' --sort right")]
pub struct ConcordanceArgs {
    /// The word, or a phrase in quotes; * stands for any characters of one word
    pub word: Term,
    /// A context: only the places that were counted for this cell
    pub context: Option<Term>,
    /// Take each word of the phrase as a regular expression for a whole word
    #[arg(long)]
    pub regex: bool,
    /// Order the lines by the words to the left or right, or by the word itself
    #[arg(long, value_name = "BY", default_value = "text", value_parser = named::<LineOrder>(), ignore_case = true)]
    pub sort: LineOrder,
    /// How many lines from each model
    #[arg(short, default_value_t = SKIMMED_ROWS, value_parser = at_least_one)]
    pub k: usize,
    /// How many words to each side
    #[arg(long, value_name = "N", default_value_t = Extent::USUAL_REACH, value_parser = RangedU64ValueParser::<usize>::new().range(1..=1000))]
    pub reach: usize,
    /// The window in which to meet the context.
    #[command(flatten)]
    #[serde(flatten)]
    pub recount: RecountArgs,
    /// Whose texts. With no list the explorer takes the current model, and a shell all that it names.
    #[command(flatten)]
    #[serde(flatten)]
    pub models: ModelsArgs,
}

/// Where a word occurs.
pub struct ConcordanceAnswer {
    /// The word or phrase.
    pub word: Label,
    /// The context, if one was asked for.
    pub context: Option<Label>,
    /// The order of each text's lines.
    pub order: LineOrder,
    /// The lines in each model's text. There is at least one line in all.
    pub texts: Vec<TextLines>,
}

/// The lines in one model's text.
pub struct TextLines {
    /// The model's name, not escaped.
    pub model: String,
    /// The lines.
    pub found: Concordance,
}

impl Run for ConcordanceArgs {
    type Answer = ConcordanceAnswer;

    fn run(&self, cx: &Context) -> Result<ConcordanceAnswer> {
        if self.recount.window.is_some() && self.context.is_none() {
            return Err(Error::new("--window says how near a context must be, and there is none")
                .hint("name a context after the word; --reach sets how much text is shown"));
        }
        let entries = self.entries_with_text(cx)?;
        let mut texts = Vec::new();
        for entry in &entries {
            let found = self.find_in(&entry.model, &cx.job);
            let found = if entries.len() > 1 { found.map_err(|error| error.at(&entry.name))? } else { found? };
            texts.push(TextLines { model: entry.name.clone(), found });
        }
        let first = &entries[0].model;
        if texts.iter().all(|text| text.found.lines.is_empty()) {
            return Err(self.nothing_found(first, &cx.job));
        }
        let word = if self.regex { (&self.word).into() } else { label(&first.words, &self.word) };
        let context = self.context.as_ref().map(|context| label(contexts_of(first), context));
        Ok(ConcordanceAnswer { word, context, order: self.sort, texts })
    }

    fn compares_models(&self) -> bool {
        self.models.models.is_some()
    }
}

impl ConcordanceArgs {
    /// The query for a word or a cell, with no options.
    pub fn of(word: Term, context: Option<Term>) -> Self {
        Self {
            word,
            context,
            regex: false,
            sort: LineOrder::Text,
            k: SKIMMED_ROWS,
            reach: Extent::USUAL_REACH,
            recount: RecountArgs::default(),
            models: ModelsArgs::default(),
        }
    }

    /// The chosen models that have a text. If none has, they all stay, for the first to fail with the reason.
    fn entries_with_text<'a>(&self, cx: &'a Context) -> Result<Vec<&'a Entry>> {
        if cx.frontend == Frontend::Explorer && self.models.models.is_none() {
            return Ok(vec![cx.entry()?]);
        }
        let (with, without): (Vec<_>, Vec<_>) =
            self.models.in_use(cx)?.into_iter().partition(|entry| entry.model.corpus.is_some());
        if with.is_empty() {
            return Ok(without);
        }
        if !without.is_empty() {
            let names: Vec<&str> = without.iter().map(|entry| &*entry.name).collect();
            cx.job.note(format!("left out for having no text: {}", names.join(", ")));
        }
        Ok(with)
    }

    /// What to look for in a model's text. A word of its vocabulary is taken literally, whatever it holds.
    fn keyword(&self, model: &Model, job: &Job) -> Result<Keyword> {
        if self.regex {
            return Keyword::regex(&self.word.text);
        }
        let words = &model.words;
        // Vectors that were given a text may have rows, such as `New_York`, that are no token of it.
        let is_counted = |id: WordId| model.counts.as_ref().is_none_or(|counts| counts.row_totals()[id.row()] > 0.0);
        match words.find(&self.word).filter(|&id| is_counted(id)).and_then(|_| lookup::find(words, &self.word, job)) {
            Some(id) => Ok(Keyword::word(words.bytes(id))),
            None => Keyword::phrase(&self.word.text),
        }
    }

    fn find_in(&self, model: &Model, job: &Job) -> Result<Concordance> {
        let link = self.recount.link(model)?;
        let contexts = contexts_of(model);
        // A context that was too rare for a column is still in the text.
        let context = self.context.as_ref().map(|term| match lookup::find(contexts, term, job) {
            Some(id) => contexts.bytes(id).to_vec(),
            None => Tokeniser::new(&link.design).spelling(term.text.as_bytes()),
        });
        let extent = Extent { lines: self.k, order: self.sort, reach: self.reach };
        corpus::concordance(&link, &self.keyword(model, job)?, context.as_deref(), extent, job)
    }

    /// Why there are no lines, with spellings to try if a word is unknown.
    fn nothing_found(&self, model: &Model, job: &Job) -> Error {
        let is_one_word = self.keyword(model, job).is_ok_and(|keyword| !keyword.is_phrase_or_pattern());
        if is_one_word && model.words.find(&self.word).is_none() {
            return lookup::unknown(&model.words, &self.word, job);
        }
        let with = match &self.context {
            Some(context) if contexts_of(model).find(context).is_none() => {
                return lookup::unknown(contexts_of(model), context, job);
            }
            Some(context) => format!(" with `{}`", text::show(&context.text)),
            None => String::new(),
        };
        Error::of_kind(ErrorKind::NotFound, format!("`{}` never occurs{with} in the text", text::show(&self.word.text)))
    }
}

fn contexts_of(model: &Model) -> &Vocabulary {
    model.counts.as_ref().map_or(&model.words, |counts| counts.contexts())
}

fn label(words: &Vocabulary, term: &Term) -> Label {
    words.find(term).map_or_else(|| term.into(), |id| words.label(id))
}

/// Where a line is, escaped and in at most `width` cells: its document, or its number if lines are the documents.
pub fn place(line: &ConcordanceLine, width: usize) -> String {
    if line.document == format!("line-{}", line.line) {
        return line.line.to_string();
    }
    let name = line.document.rsplit('/').next().unwrap_or_default();
    text::truncate(&text::escape(name.strip_suffix(".txt").unwrap_or(name)), width).into()
}

/// A [place] in a margin: a number against its right edge, and a name against its left.
pub fn padded_place(place: &str, margin: usize) -> String {
    if place.bytes().all(|byte| byte.is_ascii_digit()) {
        text::pad_start(place, margin)
    } else {
        text::pad(place, margin)
    }
}

impl TextLines {
    /// How many lines there are, and how many of them are here: "the first 20 of 1,794 lines".
    pub fn extent(&self) -> String {
        let here = self.found.lines.len();
        match self.found.total {
            Some(total) if total == here => text::plural(total, "line"),
            Some(total) => format!("the first {} of {}", text::thousands(here), text::plural(total, "line")),
            None => format!("the first {}", text::plural(here, "line")),
        }
    }
}

impl ConcordanceAnswer {
    /// The lines of all the texts, one text after another.
    pub fn lines(&self) -> impl Iterator<Item = &ConcordanceLine> {
        self.texts.iter().flat_map(|text| &text.found.lines)
    }

    /// The lines with their words in a column, under the name of each model if there are several.
    fn aligned(&self, width: usize) -> Vec<String> {
        let place = |line| place(line, (width / 5).max(14));
        let margin = self.lines().map(|line| text::width(&place(line))).max().unwrap_or(0);
        let room = width.saturating_sub(margin + 2).max(40);
        let half = room.saturating_sub(text::width(&self.word.shown)) / 2;
        let mut lines = Vec::new();
        for text in &self.texts {
            if self.texts.len() > 1 {
                lines.extend((!lines.is_empty()).then(String::new));
                lines.push(format!("{}: {}", text::escape(&text.model), text.extent()));
            }
            for line in &text.found.lines {
                let left = text::pad_start(&text::truncate_start(&text::escape(&line.left), half), half);
                let rest = text::escape(&format!("{}{}", line.word, line.right)).into_owned();
                let place = padded_place(&place(line), margin);
                lines.push(format!("{place}  {left}{}", text::truncate(&rest, room - half)));
            }
        }
        lines
    }
}

impl Answer for ConcordanceAnswer {
    fn report(&self) -> Report<'_> {
        let mut rows = Vec::new();
        for text in &self.texts {
            rows.extend(text.found.lines.iter().map(|line| (text.model.as_str(), line)));
        }
        let len = rows.len();
        let row = move |place: usize| -> Vec<Value> {
            let (model, line) = rows[place];
            let ConcordanceLine { file, line, left, word, right, document, .. } = line.clone();
            vec![file.into(), line.into(), left.into(), word.into(), right.into(), document.into(), model.into()]
        };
        Report::numbered(["file", "line", "left", "word", "right", "document", "model"], len, row)
            .with("word", &self.word)
            .with("context", self.context.as_ref())
            .with("lines", len)
            .with("matches", self.texts.iter().map(|text| text.found.total).sum::<Option<usize>>())
            .with("complete", self.texts.iter().all(|text| text.found.complete))
            .with_layout(|width| self.aligned(width))
    }
}
