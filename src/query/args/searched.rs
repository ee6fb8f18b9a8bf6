//! Which of the open models a new text is looked for in, and which encoder gives it a place there.

use std::sync::Arc;

use ndarray::{Array1, s};

use super::ModelsArgs;
use crate::encoder::{self, Encoder, Fit, SUGGESTED};
use crate::error::{Error, ErrorKind, Result};
use crate::job::Job;
use crate::query::{Context, Frontend};
use crate::text;
use crate::workspace::Entry;

/// Whether a model is a checkpoint's table of tokens, and so stands for its encoder.
fn is_encoder(entry: &Entry) -> bool {
    entry.model.encoder.as_ref().is_some_and(|link| link.recipe.is_none())
}

fn has_own_encoder(entry: &Entry) -> bool {
    entry.model.encoder.as_ref().is_some_and(|link| link.recipe.is_some())
}

impl ModelsArgs {
    /// The models to search. Unless they are named, those are the collections; or else any that are not encoders.
    /// The explorer searches only the current one if that is no encoder, with any other collections after it.
    pub fn searched<'a>(&self, cx: &'a Context) -> Result<Vec<&'a Entry>> {
        let current = cx.workspace.current()?;
        if self.models.is_some() || cx.workspace.entries().len() == 1 {
            return self.in_use(cx);
        }
        let is_collection = |entry: &&Entry| entry.model.words.is_collection() || has_own_encoder(entry);
        let mut entries: Vec<&Entry> = cx.workspace.entries().iter().filter(|entry| !is_encoder(entry)).collect();
        if cx.frontend == Frontend::Explorer {
            entries.retain(|entry| entry.is(current) || is_collection(entry));
            entries.sort_by_key(|entry| !entry.is(current));
        } else if entries.iter().any(is_collection) {
            for entry in entries.extract_if(.., |entry| !is_collection(&&**entry)) {
                cx.job.note(format!("{} is a model of words, so it plays no part", entry.name));
            }
        }
        if entries.is_empty() {
            entries.push(current);
        }
        entries.iter().try_for_each(|entry| cx.use_model(entry))?;
        Ok(entries)
    }
}

/// An encoder that is known to give a model's space, and the prompt for its queries.
pub struct QueryEncoder {
    encoder: Arc<Encoder>,
    prompt: String,
    dimensions: usize,
}

impl QueryEncoder {
    /// The model's own encoder, or else the open one that fits it best. A note tells of any difference.
    pub fn for_model(entry: &Entry, prompt: Option<&str>, cx: &Context) -> Result<Self> {
        encoder::need_feature()?;
        if is_encoder(entry) {
            return Err(Error::of_kind(ErrorKind::MissingPart, "this is an encoder, with no rows to search")
                .hint("open a collection beside it, or make one: embed FILE -o FILE.firth"));
        }
        let (source, encoder, fit) = best_fit(entry, cx)?;
        check(&fit, entry, source, &cx.job)?;
        let prompts = &encoder.pipeline()?.prompts;
        let usual = prompts.query_among(&fit.prompt);
        if prompt.is_none() && usual != prompts.query {
            let stored = &fit.prompt;
            cx.job
                .note(format!("put \"{usual}\" before the text, as the rows had \"{stored}\"; --prompt gives another"));
        }
        let prompt = prompt.unwrap_or(usual).into();
        Ok(Self { encoder, prompt, dimensions: fit.stored_dimensions })
    }

    /// Each text's vector, and whether the text was cut at the [limit](Self::limit).
    pub fn vectors(&self, texts: &[impl AsRef<str> + Sync], job: &Job) -> Result<Vec<(Array1<f64>, bool)>> {
        let embedded = self.encoder.embed(texts, &self.prompt, job)?;
        let vector = |row: usize| embedded.vectors.slice(s![row, ..self.dimensions]).mapv(f64::from);
        Ok((0..texts.len()).map(|row| (vector(row), embedded.cut[row])).collect())
    }

    /// The most tokens of a text that are read, for a message.
    pub fn limit(&self) -> Result<String> {
        Ok(text::plural(self.encoder.pipeline()?.capacity(), "token"))
    }
}

/// The first encoder that gives the model's vectors, or else the one that comes nearest, with the model that has it.
fn best_fit<'a>(entry: &'a Entry, cx: &'a Context) -> Result<(&'a Entry, Arc<Encoder>, Fit)> {
    let others = cx.workspace.entries().iter().rev().filter(|other| !other.is(entry) && other.model.encoder.is_some());
    let mut nearest: Option<(&Entry, Arc<Encoder>, Fit)> = None;
    let mut failure = None;
    for source in has_own_encoder(entry).then_some(entry).into_iter().chain(others) {
        cx.use_model(source)?;
        match source.encoder(&cx.job).and_then(|encoder| Ok((entry.fit_of(&encoder, &cx.job)?, encoder))) {
            Ok((fit, encoder)) if fit.is_same() => return Ok((source, encoder, fit)),
            Ok((fit, encoder)) => {
                if nearest.as_ref().is_none_or(|(.., other)| other.short.is_nan() || fit.short > other.short) {
                    nearest = Some((source, encoder, fit));
                }
            }
            Err(error) => failure = failure.or(Some(error)),
        }
    }
    cx.job.check()?;
    nearest.ok_or_else(|| {
        failure.unwrap_or_else(|| {
            Error::of_kind(ErrorKind::MissingPart, "no encoder is open to give the text a vector").hint(format!(
                "open the one that made the vectors beside them, such as {SUGGESTED}\n\
                 to look for the words themselves, use `search`"
            ))
        })
    })
}

/// Fails if a search would mean nothing, and notes what else differs.
fn check(fit: &Fit, entry: &Entry, source: &Entry, job: &Job) -> Result<()> {
    const ADVICE: &str = "open the encoder that made them, or give a query's own numbers: find --vector 0.1,-0.3,…";
    let (rows, encoder) = (&entry.name, &source.name);
    let Fit { stored_dimensions: stored, given_dimensions: given, .. } = *fit;
    if source.is(entry) && !fit.is_same() {
        return Err(Error::new(
            "this model's vectors are no longer those that its encoder gives, so new text has no place among them",
        )
        .hint("search the model as `embed` made it, or embed its texts again"));
    }
    let not_from = format!("the vectors of {rows} did not come from {encoder}");
    let cosine = text::fixed(fit.short, 2);
    if stored > given || (stored < given && !fit.is_related()) {
        return Err(Error::new(format!("{not_from}: they have {stored} dimensions, and it gives {given}")).hint(ADVICE));
    } else if fit.short.is_nan() {
        job.note(format!("{rows} has no texts by which to check that its vectors came from {encoder}"));
    } else if !fit.is_related() {
        return Err(
            Error::new(format!("{not_from}: its texts, encoded again, are at cosine {cosine} from them")).hint(ADVICE)
        );
    } else if !fit.is_same() {
        job.note(format!(
            "{not_from} as it runs here: its texts, encoded again, are at cosine {cosine} from them, \
             so the model, the prompt or the text was another"
        ));
    } else if fit.differs_on_long_texts() {
        job.note(format!(
            "the long texts of {rows} were cut shorter, or longer, than {encoder} cuts them: \
             encoded again, short ones agree and a long one is at cosine {}",
            text::fixed(fit.long, 3)
        ));
    }
    if !fit.strays.is_empty() {
        let strays: Vec<_> = fit.strays.iter().map(|&id| entry.model.words.term(id).to_string()).collect();
        job.note(format!(
            "only some vectors of {rows} came from {encoder}: of {} encoded again, it gives other vectors to {}. \
             Rows near those in the file may have had another encoder or another text",
            text::plural(fit.tried, "text"),
            strays.join(", ")
        ));
    }
    if stored < given {
        job.note(format!(
            "the vectors of {rows} were cut shorter, from {given} dimensions to {stored}, so the query is too"
        ));
    }
    Ok(())
}
