//! Whether an encoder gave a model's vectors, found out by embedding a few of its stored texts again.

use ndarray::{Array1, s};

use super::loaded::Encoder;
use crate::error::Result;
use crate::job::Job;
use crate::math;
use crate::model::{Model, Vectors, WordId};

/// How many rows, spread over the model, the texts are chosen from.
const SAMPLE: usize = 256;

/// Into how many stretches those rows are divided. A short text of each is embedded again, since a collection that
/// was filled in batches may have had another encoder for one of them.
const STRETCHES: usize = 8;

/// The fewest rows in a stretch, so that it has a choice of lengths.
const LEAST_STRETCH: usize = 3;

/// A cosine from here up is the same vector, but for rounding to 8 bits.
const SAME: f64 = 0.999;

/// Below this cosine, a vector is not merely that of the same text cut at another length.
const STRAY: f64 = 0.7;

/// Below this cosine, the vectors are in another space. Encoders tuned from one parent agree to about 0.5.
const RELATED: f64 = 0.4;

/// How an encoder's vectors for a model's texts compare with those that the model has.
#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    /// The middle cosine of a few short texts, but for the strays. NaN if the model's vectors are the longer, or it has no text.
    pub short: f64,
    /// How many short texts were tried.
    pub tried: usize,
    /// Where the encoder gives some of them their vectors, the rows of those to which it gives quite another.
    pub strays: Vec<WordId>,
    /// The cosine of a long text, which shows whether the encoder read as much of it.
    pub long: f64,
    /// What, put before the texts, fits best.
    pub prompt: String,
    /// The length of the model's vectors. If the encoder's are longer, only their start is compared.
    pub stored_dimensions: usize,
    /// The length of the encoder's.
    pub given_dimensions: usize,
}

impl Fit {
    /// Embeds a few of the model's texts, with the likely prompts in turn until one fits.
    pub fn of(model: &Model, encoder: &Encoder, job: &Job) -> Result<Self> {
        let stored = model.need_vectors()?;
        let pipeline = encoder.pipeline()?;
        let own_prompt = model.encoder.as_ref().filter(|link| link.recipe.is_some()).map(|link| link.prompt());
        let mut prompts = vec![own_prompt.unwrap_or(&pipeline.prompts.document)];
        let mut fit = Self {
            short: f64::NAN,
            tried: 0,
            strays: Vec::new(),
            long: f64::NAN,
            prompt: prompts[0].into(),
            stored_dimensions: stored.dimensions(),
            given_dimensions: pipeline.dimensions(),
        };
        let stretches = stretches(model, stored);
        if stretches.is_empty() || fit.stored_dimensions > fit.given_dimensions {
            return Ok(fit);
        }
        let shortest: Vec<WordId> = stretches.iter().map(|stretch| stretch[0]).collect();
        fit.tried = shortest.len();
        let cosines = |ids: &[WordId], prompt: &str| -> Result<Vec<f64>> {
            let texts: Vec<_> = ids.iter().map(|&id| model.words.text(id)).collect();
            let again = encoder.embed(&texts, prompt, job)?.vectors;
            let cosine = |(row, &id): (usize, &WordId)| {
                let now: Array1<f64> = again.slice(s![row, ..stored.dimensions()]).mapv(f64::from);
                math::unit(now).zip(math::unit(stored.row_f64(id))).map_or(0.0, |(now, before)| now.dot(&before))
            };
            Ok(ids.iter().enumerate().map(cosine).collect())
        };
        // Many programs pass over a model's prompts, and those of e5 are only on its card.
        prompts.extend(
            ["", "passage: ", "query: "].into_iter().filter(|&other| own_prompt.is_none() && other != fit.prompt),
        );
        for (place, prompt) in prompts.into_iter().enumerate() {
            let each = cosines(&shortest, prompt)?;
            let some_fit = each.iter().any(|&cosine| cosine >= SAME);
            let (strays, rest): (Vec<_>, Vec<_>) =
                stretches.iter().zip(each).partition(|(_, cosine)| some_fit && *cosine < STRAY);
            let mut short: Vec<f64> = rest.iter().map(|(_, cosine)| *cosine).collect();
            short.sort_by(f64::total_cmp);
            let middle = short[short.len() / 2];
            if place == 0 || middle >= SAME {
                (fit.short, fit.prompt) = (middle, prompt.into());
                fit.strays = strays.iter().map(|(stretch, _)| stretch[0]).collect();
            }
            if middle >= SAME {
                let longest = rest.iter().filter_map(|(stretch, _)| stretch.last().copied());
                let longest = longest.max_by_key(|&id| model.words.text(id).len());
                fit.long = cosines(longest.as_slice(), prompt)?[0];
                break;
            }
        }
        Ok(fit)
    }

    /// Whether the encoder gives the model's short texts the vectors that they have.
    pub fn is_same(&self) -> bool {
        self.short >= SAME
    }

    /// Whether its vectors are near enough to the model's for a search to mean something.
    pub fn is_related(&self) -> bool {
        self.short >= RELATED
    }

    /// Whether short texts fit and a long one does not, as when the texts were cut at another length.
    pub fn differs_on_long_texts(&self) -> bool {
        self.long < SAME
    }
}

/// Some rows that have a text and a direction, from each stretch of the model. Each has its shortest text first.
fn stretches(model: &Model, stored: &Vectors) -> Vec<Vec<WordId>> {
    let words = &model.words;
    let has_text = |id| !words.is_collection() || words.records().is_some_and(|records| records.text(id).is_some());
    let usable = words.ids().filter(|&id| stored.has_cosine(id));
    let step = (words.len() / SAMPLE).max(1);
    let ids: Vec<WordId> = usable.step_by(step).filter(|&id| has_text(id)).collect();
    let mut stretches: Vec<_> = ids.chunks(ids.len().div_ceil(STRETCHES).max(LEAST_STRETCH)).map(Vec::from).collect();
    for stretch in &mut stretches {
        stretch.sort_by_cached_key(|&id| words.text(id).len());
    }
    stretches
}
