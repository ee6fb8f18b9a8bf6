//! What gensim's `save` writes for Word2Vec, FastText, Doc2Vec and KeyedVectors, in version 4 and before.

mod keys;
mod saved;

use std::sync::Arc;

use self::saved::Saved;
use super::parsed::{self, Pickle};
use crate::error::{Error, Result};
use crate::formats::binary::fasttext;
use crate::formats::errors::{choice, is_not};
use crate::formats::limits;
use crate::formats::options::ReadOptions;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::spec::{FormatSpec, Sniff};
use crate::formats::tensor::element::Element;
use crate::input::Head;
use crate::job::Job;
use crate::model::{Ngrams, Subwords, Vectors};

pub const SPEC: FormatSpec = FormatSpec {
    name: "gensim",
    title: "gensim",
    extensions: &["model", "kv"],
    sniff: &[Sniff::Signature(has_signature)],
    read: Some(read),
    write: None,
};

/// The names that the matrix of keyed vectors has had. Those of documents come first, since they have both.
const VECTORS: [&str; 4] = ["vectors_docs", "doctag_syn0", "vectors", "syn0"];

/// What stands between a model's name and `.npy` in the names of the side files that firth reads, since gensim 3.3.
#[cfg(feature = "contextual")]
pub const SIDE_FILES: [&str; 10] = [
    "vectors",
    "vectors_vocab",
    "vectors_ngrams",
    "wv.vectors",
    "wv.vectors_vocab",
    "wv.vectors_ngrams",
    "dv.vectors",
    "docvecs.vectors_docs",
    "syn1neg",
    "trainables.syn1neg",
];

/// The settings that go into the model's provenance, with the names that each has had.
const SETTINGS: [&[&str]; 5] = [&["window"], &["epochs", "iter"], &["min_count"], &["negative"], &["sample"]];

/// Whether a pickle starts by naming a class of gensim's.
pub fn has_signature(head: &Head) -> bool {
    let start = &head.bytes[..head.bytes.len().min(64)];
    parsed::has_signature(start) && memchr::memmem::find(start, b"gensim.").is_some()
}

fn read(&Reading { source, options, job, .. }: &Reading) -> Result<Loaded> {
    let pickle = Pickle::read(&source.unpacked(job)?, 0, job)?;
    let class = pickle.root().maker().ok_or_else(|| is_not("a gensim model"))?;
    let model = Saved::new(pickle.root(), source);
    let is_trainable = model.count("window").is_some();
    let mut loaded = match model.part(&["dv", "docvecs"]) {
        Some(documents) if wants_documents(&model, options)? => {
            let matrix = documents.matrix(&VECTORS, job)?.ok_or_else(|| no_vectors(class))?;
            let labels = keys::labels(&documents, matrix.rows)?;
            matrix.with_labels(labels, SPEC.title, options, job)?.with("tensor", "dv")
        }
        // Before gensim 1 a model held its words itself, as KeyedVectors do.
        _ => {
            let mut loaded = words(&model.part(&["wv"]).unwrap_or(model.clone()), is_trainable, options, job)?
                .ok_or_else(|| no_vectors(class))?;
            add_contexts(&mut loaded, &model, job)?;
            loaded
        }
    };
    loaded.notes.extend(pickle.note_of_skipped());
    Ok(if is_trainable { described(loaded, &model, class) } else { loaded })
}

fn no_vectors(class: &str) -> Error {
    Error::new(format!("this {class} has no vectors"))
        .hint("firth reads gensim's Word2Vec, FastText, Doc2Vec and KeyedVectors")
}

/// Which of Doc2Vec's two tables to read. Plain DBOW leaves its words' vectors as random as they began.
fn wants_documents(model: &Saved, options: &ReadOptions) -> Result<bool> {
    let trains_words = model.count("sg") != Some(1) || model.count("dbow_words") == Some(1);
    match options.member() {
        Some("dv" | "docvecs") => Ok(true),
        None if !trains_words => Ok(true),
        Some("wv") if !trains_words => {
            Err(Error::new("this model never trained its words' vectors, so they are random")
                .hint("leave out the name for the documents' vectors, or train with dm=1 or dbow_words=1"))
        }
        Some("wv") => Ok(false),
        wanted => Err(choice("table", vec!["dv".into(), "wv".into()], wanted)),
    }
}

/// The words of some keyed vectors, with their frequencies and any subwords.
fn words(keyed: &Saved, is_trainable: bool, options: &ReadOptions, job: &Job) -> Result<Option<Loaded>> {
    let stored = keyed.matrix(&VECTORS, job)?;
    let is_composed = stored.is_none();
    // gensim 4 saves only what FastText's vectors are made from.
    let Some(matrix) = stored.map_or_else(|| keyed.matrix(&["vectors_vocab"], job), |stored| Ok(Some(stored)))? else {
        return Ok(None);
    };
    let mut labels = keys::labels(keyed, matrix.rows)?;
    let counts = keys::frequencies(keyed, labels.words.len(), job);
    labels.frequencies = counts.filter(|counts| is_trainable || !keys::are_made_up(counts));

    let has_ngrams = keyed.count("max_n").is_some_and(|longest| longest > 0) && keyed.count("bucket") != Some(0);
    let subwords = if has_ngrams { subwords(keyed, matrix.dimensions, job)? } else { None };
    let mut loaded = match &subwords {
        Some(subwords) if is_composed => {
            labels.words.truncate(options.wanted());
            let rows = fasttext::compose(&labels.words, &matrix, subwords, |_| true, job)?;
            labels.describe(rows.finish(SPEC.title, Vec::new())?)
        }
        None if is_composed && has_ngrams => {
            return Err(Error::new("the n-grams of this FastText model do not fit it").hint("copy all its files again"));
        }
        _ => matrix.with_labels(labels, SPEC.title, options, job)?,
    };
    if has_ngrams && subwords.is_none() {
        loaded.notes.push("left out the n-grams, which an old gensim hashed or packed in its own way".into());
    }
    loaded.model.subwords = subwords.map(Arc::new);
    Ok(Some(loaded))
}

/// FastText's n-grams, if they are as fastText has them, which they have been since gensim 3.7.2.
fn subwords(keyed: &Saved, dimensions: usize, job: &Job) -> Result<Option<Subwords>> {
    let is_packed = keyed.attribute(&["hash2index"]).is_some_and(|rows| rows.entries().next().is_some());
    if keyed.count("compatible_hash") != Some(1) || is_packed {
        return Ok(None);
    }
    let setting = |name| u32::try_from(keyed.count(name)?).ok();
    let table = keyed.matrix(&["vectors_ngrams"], job)?.filter(|table| table.element() == Element::F32);
    Ok(table.and_then(|table| {
        let longest = setting("max_n").filter(|&longest| longest <= limits::NGRAM_CHARACTERS)?;
        let ngrams = Ngrams { shortest: setting("min_n")?, longest, buckets: setting("bucket")? };
        Subwords::new(ngrams, dimensions, table.contiguous()?.clone())
    }))
}

/// Adds the vectors that negative sampling gave the words as contexts. They are not read until they are wanted.
fn add_contexts(loaded: &mut Loaded, model: &Saved, job: &Job) -> Result<()> {
    let holder = model.part(&["trainables"]).unwrap_or(model.clone());
    if let Some(missing) = holder.missing_file("syn1neg") {
        loaded.notes.push(format!("there are no context vectors, since {missing} is missing"));
        return Ok(());
    }
    let Some(contexts) = holder.matrix(&["syn1neg"], job)? else { return Ok(()) };
    let words = &loaded.model.words;
    let dimensions = loaded.model.need_vectors()?.dimensions();
    if contexts.dimensions == dimensions && contexts.rows >= words.len() && words.repeated().is_empty() {
        loaded.model.context_vectors = Some(Arc::new(Vectors::unread(contexts.first_rows(words.len()), dimensions)));
    } else {
        loaded.notes.push("left out the context vectors, which are not of the words' shape".into());
    }
    Ok(())
}

/// Adds how the model was trained.
fn described(mut loaded: Loaded, model: &Saved, class: &str) -> Loaded {
    // gensim 3 kept some settings with the vocabulary.
    let vocabulary = model.part(&["vocabulary"]);
    let setting = |names: &[&str]| model.attribute(names).or_else(|| vocabulary.as_ref()?.attribute(names));
    for names in SETTINGS {
        if let Some(value) = setting(names).and_then(|value| value.number()) {
            loaded = loaded.with(names[0], value);
        }
    }
    let class = class.rsplit('.').next().unwrap_or_default();
    let method = match (class, model.count("sg")) {
        ("Doc2Vec", Some(1)) => "DBOW",
        ("Doc2Vec", _) => "DM",
        (_, Some(1)) => "skip-gram",
        _ => "CBOW",
    };
    loaded.model.provenance.method = format!("{class} {method}");
    let Some(counts) = loaded.model.words.frequencies() else { return loaded };
    // A model that went on to a second corpus has the counts of both, and the length of only the last.
    let counted = counts.iter().copied().fold(0, u64::saturating_add);
    loaded.model.facts.tokens = model.count("corpus_total_words").filter(|&tokens| tokens >= counted);
    loaded.model.facts.min_count = setting(&["effective_min_count", "min_count"]).and_then(|least| least.count());
    match loaded.model.facts.tokens {
        Some(tokens) => loaded.with("tokens", tokens),
        None => loaded,
    }
}
