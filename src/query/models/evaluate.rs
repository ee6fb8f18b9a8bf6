//! `evaluate`: scores on word-pair, analogy and synonym benchmarks, for one model or several.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use serde::Serialize;

use super::retrieval::RetrievalAnswer;
use crate::analysis::compare::NamedSpace;
use crate::analysis::models::evaluation::{Benchmark, BenchmarkScore, DEFAULT_ROWS, Items, Subject};
use crate::analysis::models::retrieval::Judgements;
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::model::{Space, Term};
use crate::plot::Plot;
use crate::query::args::{MeasureArgs, ModelsArgs, SpaceArgs, at_least_one, describe_members};
use crate::query::{Answer, Context, Effects, Frontend, Run};
use crate::report::{Report, Value, table};
use crate::workspace::Entry;
use crate::{corpus, text};

/// Score the models on word pairs, analogies and synonym questions, or a collection on retrieval
#[derive(Clone, Debug, PartialEq, Serialize, Args)]
#[command(
    after_help = "Examples:\n  firth evaluate\n  firth a.firth b.vec evaluate wordsim353.tsv questions-words.txt --sections\n  firth chunks.firth evaluate qrels.tsv --queries queries.jsonl"
)]
pub struct EvaluateArgs {
    /// Benchmarks, or folders of them, each known by its content [default: small built-in sets, model-labelled]
    #[arg(value_name = "FILE")]
    pub files: Vec<PathBuf>,
    /// Give each section of the analogies a row too
    #[arg(long)]
    pub sections: bool,
    /// Only the first N words are known, or can be answers
    #[arg(long, value_name = "N", default_value_t = DEFAULT_ROWS, value_parser = at_least_one)]
    pub top: usize,
    /// The layer at which an encoder is scored on words in passages, as in SCWS [default: the last]
    #[arg(long, value_name = "N")]
    pub layer: Option<usize>,
    /// Score retrieval: these are the queries, and FILE has their judgements, as BEIR or TREC lays them out
    #[arg(long, value_name = "FILE", conflicts_with_all = ["sections", "top", "layer"], help_heading = "Retrieval")]
    pub queries: Option<PathBuf>,
    /// Give each query a row, the worst first
    #[arg(long, requires = "queries", help_heading = "Retrieval")]
    pub per_query: bool,
    /// What to put before each query, such as 'query: ' [default: the encoder's own for queries]
    #[arg(long, value_name = "TEXT", requires = "queries", help_heading = "Retrieval")]
    pub prompt: Option<Term>,
    /// What rows are ranked by.
    #[command(flatten, next_help_heading = "Retrieval")]
    #[serde(flatten)]
    pub nearness: MeasureArgs,
    /// Which models.
    #[command(flatten, next_help_heading = None)]
    #[serde(flatten)]
    pub models: ModelsArgs,
    /// Which rows.
    #[command(flatten)]
    #[serde(flatten)]
    pub space: SpaceArgs,
}

impl Default for EvaluateArgs {
    fn default() -> Self {
        Self {
            files: Vec::new(),
            sections: false,
            top: DEFAULT_ROWS,
            layer: None,
            queries: None,
            per_query: false,
            prompt: None,
            nearness: MeasureArgs::default(),
            models: ModelsArgs::default(),
            space: SpaceArgs::default(),
        }
    }
}

/// Each model's score on each benchmark.
pub struct EvaluateAnswer {
    /// The models.
    pub members: Vec<NamedSpace>,
    /// For each benchmark, each model's score.
    pub scores: Vec<Vec<BenchmarkScore>>,
    /// Whether the benchmarks are the built-in ones.
    pub built_in: bool,
    top: usize,
    sections: bool,
}

impl EvaluateArgs {
    fn benchmarks(&self, cx: &Context) -> Result<Vec<Benchmark>> {
        if self.files.is_empty() {
            cx.job.note("the built-in sets are small and model-labelled: a quick check, not a figure to publish");
            return Benchmark::built_in();
        }
        let sources = corpus::sources(&self.files, &cx.job)?;
        // An answer key is read with its questions, and what describes a folder is no benchmark.
        let is_aside = |name: &str| {
            name.to_lowercase().ends_with(".ans") || name == "metadata.json" || crate::input::is_readme(name)
        };
        let wanted = sources.iter().filter(|source| sources.len() == 1 || !is_aside(&source.file_name()));
        let read = |source| {
            if Judgements::has_heading(source, &cx.job) {
                return Err(Error::new("these are judgements of relevance")
                    .at(source)
                    .hint("add their queries: --queries FILE"));
            }
            Benchmark::read(source, &cx.job)
        };
        wanted.map(read).collect()
    }

    /// Pairs that were rated in passages go to the model's encoder, if it has one.
    fn score(&self, benchmark: &Benchmark, entry: &Entry, space: &Space, job: &Job) -> Result<BenchmarkScore> {
        let model = &entry.name;
        if let Items::Pairs(pairs) = &benchmark.items
            && pairs[0].passages.is_some()
        {
            if entry.model.encoder.as_ref().is_some_and(|link| link.recipe.is_none()) {
                let encoder = entry.encoder(job)?;
                let layer = encoder.layer(self.layer)?;
                job.note(format!("{model} is scored on {} in context, at layer {layer}", benchmark.name));
                return encoder.score(&benchmark.name, pairs, layer, job);
            }
            job.note(format!(
                "{model} is scored on {} by the bare words: a static vector has no context",
                benchmark.name
            ));
        }
        benchmark.score(&Subject::new(space, self.top), job)
    }
}

/// Names some of the words for which items were skipped, since a few may be slips in the file.
fn note_unknown_words(benchmarks: &[Benchmark], model: &str, subject: &Subject, job: &Job) {
    const NAMED: usize = 5;
    // An encoder reads any word of a passage.
    let has_passages =
        |benchmark: &Benchmark| matches!(&benchmark.items, Items::Pairs(pairs) if pairs[0].passages.is_some());
    let mut seen = hashbrown::HashSet::new();
    let words = benchmarks.iter().filter(|benchmark| !has_passages(benchmark)).flat_map(Benchmark::words);
    let unknown: Vec<&str> = words.filter(|&word| seen.insert(word) && subject.find(word).is_none()).collect();
    if !unknown.is_empty() {
        let some = unknown[..unknown.len().min(NAMED)].join(", ");
        let more = if unknown.len() > NAMED { ", …" } else { "" };
        job.note(format!("{model} lacks {} of the benchmarks: {some}{more}", text::plural(unknown.len(), "word")));
    }
}

impl EvaluateArgs {
    fn on_benchmarks(&self, cx: &Context) -> Result<EvaluateAnswer> {
        if self.nearness != MeasureArgs::default() {
            return Err(
                Error::new("--measure is for retrieval: benchmarks of words go by the cosine").hint("leave it out")
            );
        }
        let benchmarks = self.benchmarks(cx)?;
        // In the explorer, as for any other question, it is the current model unless others are named.
        let entries = match (&self.models.models, cx.frontend) {
            (None, Frontend::Explorer | Frontend::ShellOnSample) => vec![cx.entry()?],
            _ => self.models.entries(&cx.workspace, cx.frontend)?,
        };
        let mut members = Vec::new();
        let mut scores = vec![Vec::new(); benchmarks.len()];
        for entry in entries {
            cx.use_model(entry)?;
            let space = self.space.of(&entry.model, &cx.job).map_err(|error| error.at(&entry.name))?;
            for (benchmark, scores) in benchmarks.iter().zip(&mut scores) {
                scores.push(self.score(benchmark, entry, &space, &cx.job)?);
            }
            if !self.files.is_empty() {
                note_unknown_words(&benchmarks, &entry.name, &Subject::new(&space, self.top), &cx.job);
            }
            members.push(NamedSpace { name: entry.name.clone(), space });
        }
        if scores.iter().flatten().all(|score| score.answered == 0) {
            let some: Vec<&str> = benchmarks.iter().flat_map(Benchmark::words).take(4).collect();
            let error = Error::of_kind(ErrorKind::NotFound, "every item has a word that the model lacks");
            return Err(error
                .hint(format!("the first asks about {}; give a benchmark in the model's language", some.join(", "))));
        }
        for scores in &scores {
            if scores.iter().any(|score| score.answered != scores[0].answered) {
                cx.job.note("the models answered different items, and knowing only the easy ones raises a score");
            }
        }
        Ok(EvaluateAnswer { members, scores, built_in: self.files.is_empty(), top: self.top, sections: self.sections })
    }
}

/// The answer of either kind of evaluation.
pub enum Evaluation {
    /// On benchmarks of words.
    Benchmarks(EvaluateAnswer),
    /// On judged queries.
    Retrieval(RetrievalAnswer),
}

impl Answer for Evaluation {
    fn report(&self) -> Report<'_> {
        match self {
            Self::Benchmarks(answer) => answer.report(),
            Self::Retrieval(answer) => answer.report(),
        }
    }

    fn into_shared(self) -> Arc<dyn Answer> {
        match self {
            Self::Benchmarks(answer) => Arc::new(answer),
            Self::Retrieval(answer) => Arc::new(answer),
        }
    }
}

impl Run for EvaluateArgs {
    type Answer = Evaluation;

    fn run(&self, cx: &Context) -> Result<Evaluation> {
        match &self.queries {
            Some(queries) => self.retrieval(queries, cx).map(Evaluation::Retrieval),
            None => self.on_benchmarks(cx).map(Evaluation::Benchmarks),
        }
    }

    fn effects(&self) -> Effects {
        // The built-in sets are small enough to run on a keystroke, whatever the model.
        if self.files.is_empty() { Effects::NONE } else { Effects::LONG }
    }

    fn compares_models(&self) -> bool {
        true
    }
}

/// A benchmark or one of its sections, with each model's score.
pub struct ScoreRow<'a> {
    /// The benchmark's name.
    pub benchmark: &'a str,
    /// The section's name, unless the row is the whole benchmark.
    pub section: Option<&'a str>,
    /// Each model's score.
    pub scores: Vec<&'a BenchmarkScore>,
}

impl EvaluateAnswer {
    /// The benchmarks, each followed by its sections if they are wanted.
    pub fn rows(&self, with_sections: bool) -> Vec<ScoreRow<'_>> {
        let mut rows = Vec::new();
        for scores in &self.scores {
            let benchmark = &*scores[0].name;
            rows.push(ScoreRow { benchmark, section: None, scores: scores.iter().collect() });
            for (place, section) in scores[0].sections.iter().enumerate().filter(|_| with_sections) {
                let scores = scores.iter().map(|score| &score.sections[place]).collect();
                rows.push(ScoreRow { benchmark, section: Some(&section.name), scores });
            }
        }
        rows
    }

    /// A line for each benchmark, with a score and the number answered under each model.
    fn grid(&self) -> Vec<String> {
        let names = self.members.iter().flat_map(|member| [text::escape(&member.name).into_owned(), "answered".into()]);
        let headings: Vec<String> =
            ["benchmark", "measure", "total"].map(String::from).into_iter().chain(names).collect();
        let cells = |row: &ScoreRow| -> Vec<Value> {
            let name = row.section.map_or(row.benchmark.into(), |section| format!("  {section}"));
            let figures = row.scores.iter().flat_map(|score| [score.value.into(), score.answered.into()]);
            [name.into(), row.scores[0].measure.name().into(), row.scores[0].total.into()]
                .into_iter()
                .chain(figures)
                .collect()
        };
        table::grid(&headings, &self.rows(self.sections).iter().map(cells).collect::<Vec<_>>())
    }
}

impl Answer for EvaluateAnswer {
    fn report(&self) -> Report<'_> {
        let rows = self.rows(self.sections);
        let models = self.members.len();
        let columns = ["benchmark", "score", "answered", "total", "measure", "pearson", "model", "section"];
        let width = columns.len() - usize::from(!self.sections);
        let len = rows.len() * models;
        let cells = move |place: usize| {
            let row = &rows[place / models];
            let model = place % models;
            let score = row.scores[model];
            let cells: [Value; 8] = [
                row.benchmark.into(),
                score.value.into(),
                score.answered.into(),
                score.total.into(),
                score.measure.name().into(),
                score.pearson.into(),
                self.members[model].name.as_str().into(),
                row.section.into(),
            ];
            cells[..width].to_vec()
        };
        Report::numbered(columns[..width].iter().copied(), len, cells)
            .with_all(describe_members(&self.members))
            .with("row_limit", self.top)
            .with("case", "folded, and the earliest row wins")
            .with("unknown_words", "skipped")
            .with_layout(|_| self.grid())
    }

    fn plot(&self) -> Option<Plot> {
        let lines = self
            .rows(false)
            .into_iter()
            .map(|row| (text::escape(row.benchmark).into(), row.scores.iter().map(|score| score.value).collect()));
        (self.members.len() > 1).then(|| {
            crate::query::compare::trend::lines_across(
                &crate::query::compare::trend::ModelAxis::of(&self.members),
                "benchmark scores",
                "score",
                lines,
            )
        })
    }
}
