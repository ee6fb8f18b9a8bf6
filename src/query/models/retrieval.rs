//! `evaluate QRELS --queries FILE`: how well collections retrieve the rows that were judged relevant.

use std::path::Path;
use std::sync::Arc;

use hashbrown::HashMap;
use ndarray::Array1;
use rayon::prelude::*;

use super::evaluate::EvaluateArgs;
use crate::analysis::models::retrieval::{self, Judged, Judgements, MEASURES, QueryResult};
use crate::analysis::ranking::Measure;
use crate::error::{Error, Result};
use crate::formats::{self, Content, ReadOptions};
use crate::input::Source;
use crate::job::{Job, Unit};
use crate::model::Space;
use crate::query::args::QueryEncoder;
use crate::query::{Answer, Context};
use crate::report::{Report, Value, table};
use crate::text;
use crate::workspace::Entry;

/// The largest file of queries in one of TREC's layouts.
const MAX_TOPICS_BYTES: u64 = 256 << 20;

/// A query that has judgements.
pub struct JudgedQuery {
    /// Its id.
    pub id: String,
    /// Its text.
    pub text: String,
    /// Its vector, if its file has them.
    vector: Option<Array1<f64>>,
    judged: Vec<Judged>,
}

/// How one model did.
pub struct ModelResults {
    /// Its name.
    pub name: String,
    /// Its rows.
    pub space: Space,
    /// What came of each query.
    pub results: Vec<QueryResult>,
}

impl ModelResults {
    /// The mean over the queries of each of the [`MEASURES`].
    pub fn means(&self) -> [f64; 4] {
        let sum = |measure: usize| self.results.iter().map(|result| result.scores[measure]).sum::<f64>();
        std::array::from_fn(|measure| sum(measure) / self.results.len() as f64)
    }

    /// The places of the queries, from the worst: by nDCG, and then by recall at the greater depth.
    pub fn worst_first(&self) -> Vec<usize> {
        let mut places: Vec<usize> = (0..self.results.len()).collect();
        places.sort_by(|&a, &b| {
            let [a, b] = [a, b].map(|place| self.results[place].scores);
            a[0].total_cmp(&b[0]).then(a[3].total_cmp(&b[3]))
        });
        places
    }
}

/// How each model did on some queries.
pub struct RetrievalAnswer {
    /// The queries.
    pub queries: Vec<JudgedQuery>,
    /// The models, of which there is at least one.
    pub models: Vec<ModelResults>,
    /// What rows were ranked by.
    pub measure: Measure,
    per_query: bool,
}

impl EvaluateArgs {
    pub(super) fn retrieval(&self, queries: &Path, cx: &Context) -> Result<RetrievalAnswer> {
        let [file] = &self.files[..] else {
            return Err(Error::new("--queries goes with one file of judgements")
                .hint("write: evaluate qrels.tsv --queries queries.jsonl"));
        };
        let judgements = Judgements::read(&Source::named(file, &cx.job)?, &cx.job)?;
        let queries = judged_queries(&Source::named(queries, &cx.job)?, judgements, &cx.job)?;
        let entries = self.models.searched(cx)?;
        let within = |error: Error, entry: &Entry| if entries.len() > 1 { error.within(&entry.name) } else { error };
        let results = |entry: &&Entry| self.results(entry, &queries, cx).map_err(|error| within(error, entry));
        let models = entries.iter().map(results).collect::<Result<_>>()?;
        Ok(RetrievalAnswer { queries, models, measure: self.nearness.measure, per_query: self.per_query })
    }

    fn results(&self, entry: &Entry, queries: &[JudgedQuery], cx: &Context) -> Result<ModelResults> {
        let job = &cx.job;
        let space = self.space.of(&entry.model, job)?;
        let measure = self.nearness.measure_in(&space)?;
        check_judged_rows(entry, queries, job)?;
        let vectors = self.vectors(entry, &space, queries, cx)?;
        job.begin("searching", Some(queries.len() as u64), Unit::Items("queries"));
        let result = |(query, vector): (&JudgedQuery, Array1<f64>)| {
            let result = QueryResult::of(&space, measure.rule(vector).as_ref(), &query.judged, job)?;
            job.advance(1).map(|()| result)
        };
        let results = queries.par_iter().zip(vectors).map(result).collect::<Result<_>>()?;
        Ok(ModelResults { name: entry.name.clone(), space, results })
    }

    /// The queries' own vectors, or else an encoder's.
    fn vectors(&self, entry: &Entry, space: &Space, queries: &[JudgedQuery], cx: &Context) -> Result<Vec<Array1<f64>>> {
        if let Some(own) = queries.iter().map(|query| query.vector.clone()).collect::<Option<Vec<_>>>() {
            let (given, stored) = (own[0].len(), space.dimensions());
            if given == stored {
                cx.job.note("the queries have vectors of their own, so no encoder was used");
                return Ok(own);
            }
            let unlike =
                format!("the queries' vectors have {given} dimensions, and those of {} have {stored}", entry.name);
            if queries.iter().all(|query| query.text == query.id) {
                return Err(Error::new(unlike));
            }
            cx.job.note(format!("{unlike}, so their texts are encoded"));
        }
        let encoder = QueryEncoder::for_model(entry, self.prompt.as_ref().map(|prompt| &*prompt.text), cx)?;
        cx.job.begin("embedding", Some(queries.len() as u64), Unit::Items("queries"));
        let texts: Vec<&str> = queries.iter().map(|query| &*query.text).collect();
        let (vectors, cut): (Vec<_>, Vec<bool>) = encoder.vectors(&texts, &cx.job)?.into_iter().unzip();
        let cut = cut.into_iter().filter(|&is_cut| is_cut).count();
        if cut > 0 {
            cx.job.note(format!("read only the first {} of {cut} of the queries", encoder.limit()?));
        }
        Ok(vectors)
    }
}

/// The queries that have both a text and judgements, with notes on the rest.
fn judged_queries(source: &Source, judgements: Judgements, job: &Job) -> Result<Vec<JudgedQuery>> {
    let is_judged = |id: &str| judgements.0.iter().any(|(other, _)| other == id);
    let mut asked = read_queries(source, is_judged, job)?;
    let example = asked.keys().min().cloned().unwrap_or_default();
    let mut queries = Vec::new();
    let mut lacking = Vec::new();
    for (id, judged) in judgements.0 {
        match asked.remove(&id) {
            Some((text, vector)) => queries.push(JudgedQuery { id, text, vector, judged }),
            None => lacking.push(id),
        }
    }
    let name = source.file_name();
    match lacking.first() {
        Some(first) if queries.is_empty() => {
            return Err(Error::new("none of these queries has a judgement")
                .at(source)
                .hint(format!("the ids here are such as `{example}`, and those of the judgements such as `{first}`")));
        }
        Some(first) => {
            job.note(format!("left out {} of the judged queries, which {name} lacks, such as {first}", lacking.len()))
        }
        None => {}
    }
    if !asked.is_empty() {
        job.note(format!(
            "left out {} of the queries in {name}, which have no judgement",
            text::thousands(asked.len())
        ));
    }
    Ok(queries)
}

/// Each query's text and perhaps its vector, by its id.
type Asked = HashMap<String, (String, Option<Array1<f64>>)>;

fn read_queries(source: &Source, is_judged: impl Fn(&str) -> bool, job: &Job) -> Result<Asked> {
    let whole = source.published_text("file of queries", MAX_TOPICS_BYTES, job);
    if let Some(topics) = whole.ok().and_then(|text| retrieval::read_topics(&text, is_judged)) {
        let mut asked = Asked::new();
        for (id, text) in topics {
            if asked.insert(id.clone(), (text, None)).is_some() {
                return Err(Error::new(format!("two queries have the id `{id}`")).at(source));
            }
        }
        return Ok(asked);
    }
    // The reading options of the command are for the collection.
    let options = ReadOptions { encoding: job.encoding(), ..ReadOptions::default() };
    let (rows, vectors) = match formats::read_source(source.clone(), &options, job) {
        Ok(Content::Model { model, notes, .. }) if model.vectors.is_some() => {
            notes.iter().for_each(|note| job.note(format!("{}: {note}", source.file_name())));
            (model.words, model.vectors)
        }
        _ => (Arc::new(formats::read_table_source(source, &options, job)?), None),
    };
    let query = |id| {
        let vector = vectors.as_ref().map(|vectors| vectors.row_f64(id));
        (text::from_bytes(rows.bytes(id)).into_owned(), (rows.text(id).into_owned(), vector))
    };
    Ok(rows.ids().map(query).collect())
}

/// Notes relevant rows that a model lacks, and fails if it has none of those that were judged.
fn check_judged_rows(entry: &Entry, queries: &[JudgedQuery], job: &Job) -> Result<()> {
    let words = &entry.model.words;
    let judged = || queries.iter().flat_map(|query| &query.judged);
    let is_lacking = |judged: &&Judged| words.get(judged.key.as_bytes()).is_none();
    if let Some(first) = judged().next().filter(|_| judged().all(|judged| is_lacking(&judged))) {
        let own = words.ids().take(1).map(|id| text::from_bytes(words.bytes(id))).collect::<String>();
        return Err(Error::new("the model has none of the rows that were judged").hint(format!(
            "its ids are such as `{}`, and those of the judgements such as `{}`; --id names the column of ids",
            text::truncate(&own, 40),
            first.key
        )));
    }
    let lacking: std::collections::BTreeSet<&str> =
        judged().filter(|judged| judged.is_relevant()).filter(is_lacking).map(|judged| &*judged.key).collect();
    if let Some(first) = lacking.first() {
        let rows = text::plural(lacking.len(), "relevant row");
        job.note(format!("{} lacks {rows}, such as {first}; they count as missed", entry.name));
    }
    Ok(())
}

impl RetrievalAnswer {
    fn means(&self) -> Report<'_> {
        let means: Vec<[f64; 4]> = self.models.iter().map(ModelResults::means).collect();
        let grid: Vec<Vec<Value>> = (0..MEASURES.len())
            .map(|at| [MEASURES[at].into()].into_iter().chain(means.iter().map(|means| means[at].into())).collect())
            .collect();
        let headings: Vec<String> = ["measure"].into_iter().chain(self.names()).map(String::from).collect();
        let row = move |place: usize| {
            let (model, measure) = (place / MEASURES.len(), place % MEASURES.len());
            vec![MEASURES[measure].into(), means[model][measure].into(), self.models[model].name.as_str().into()]
        };
        let worst = self.models[0].worst_first().into_iter().take(5).map(|place| &*self.queries[place].id);
        Report::numbered(["measure", "score", "model"], self.models.len() * MEASURES.len(), row)
            .with("worst_queries", Value::list(worst))
            .with_layout(move |_| table::grid(&headings, &grid))
    }

    fn each_query(&self) -> Report<'_> {
        let places =
            self.models.iter().flat_map(|model| model.worst_first().into_iter().map(move |place| (model, place)));
        let places: Vec<(&ModelResults, usize)> = places.collect();
        let columns = ["query"].into_iter().chain(MEASURES).chain(["model", "text"]);
        Report::numbered(columns, places.len(), move |row| {
            let (model, place) = places[row];
            let JudgedQuery { id, text, .. } = &self.queries[place];
            let scores = model.results[place].scores.map(Value::from);
            [id.as_str().into()]
                .into_iter()
                .chain(scores)
                .chain([model.name.as_str().into(), text.as_str().into()])
                .collect()
        })
    }

    fn names(&self) -> impl Iterator<Item = &str> {
        self.models.iter().map(|model| &*model.name)
    }
}

impl Answer for RetrievalAnswer {
    fn report(&self) -> Report<'_> {
        let report = if self.per_query { self.each_query() } else { self.means() };
        report
            .with("queries", self.queries.len())
            .with("ranked_by", self.measure.name())
            .with("models", Value::list(self.names()))
    }
}
