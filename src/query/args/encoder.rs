//! Which of the open models supplies the encoder, and which the corpus.

use std::sync::Arc;

use crate::analysis::lookup;
use crate::encoder::config::{Architecture, WEIGHTS};
use crate::encoder::passages::{self, Quotation};
use crate::encoder::{self, Encoder, SUGGESTED, SUGGESTED_SIZE};
use crate::error::{At, Error, ErrorKind, Result};
use crate::model::{EncoderLink, Splitter, Term};
use crate::query::Context;
use crate::workspace::{Entry, Workspace};

/// The current model, and then the others from the newest.
fn by_preference(workspace: &Workspace) -> impl Iterator<Item = &Entry> {
    workspace.current().into_iter().chain(workspace.entries().iter().rev())
}

/// The model whose encoder answers: the current one if it has one, or else the last that was opened with one.
pub fn find_encoder(workspace: &Workspace) -> Result<(&Entry, &EncoderLink)> {
    encoder::need_feature()?;
    by_preference(workspace).find_map(|entry| Some((entry, entry.model.encoder.as_ref()?))).ok_or_else(|| {
        let why_not = |entry: &Entry| {
            let refusal = Architecture::named(entry.model.provenance.setting("architecture")?).err();
            Some(
                refusal
                    .unwrap_or_else(|| Error::new(format!("an encoder must be in one {WEIGHTS} or pytorch_model.bin")))
                    .at(&entry.name),
            )
        };
        let none = || Error::of_kind(ErrorKind::MissingPart, "no encoder is open");
        let hint = format!("open an encoder's checkpoint, such as {SUGGESTED} (a download of {SUGGESTED_SIZE})");
        by_preference(workspace).find_map(why_not).unwrap_or_else(none).hint(hint)
    })
}

/// The name of that model, and its encoder.
pub fn load_encoder(cx: &Context) -> Result<(String, Arc<Encoder>)> {
    let (entry, _) = find_encoder(&cx.workspace)?;
    cx.use_model(entry)?;
    Ok((entry.name.clone(), entry.encoder(&cx.job)?))
}

/// The model whose tokenizer answers, chosen in the same way. Its network need not be one that can be run.
pub fn find_tokenizer(workspace: &Workspace) -> Result<&Entry> {
    encoder::need_feature()?;
    let has_one = |entry: &&Entry| entry.model.words.splitter().is_some() || entry.model.encoder.is_some();
    by_preference(workspace).find(has_one).ok_or_else(|| {
        Error::of_kind(ErrorKind::MissingPart, "no open model has a tokenizer that can be run")
            .hint(format!("open a checkpoint that has its tokenizer.json, such as {SUGGESTED}"))
    })
}

/// The name of that model, and its tokenizer.
pub fn load_tokenizer(cx: &Context) -> Result<(String, Arc<dyn Splitter>)> {
    let entry = find_tokenizer(&cx.workspace)?;
    cx.use_model(entry)?;
    let splitter = match entry.model.words.splitter() {
        Some(splitter) => splitter.clone(),
        None => Arc::new(entry.encoder(&cx.job)?.splitter()),
    };
    Ok((entry.name.clone(), splitter))
}

/// The model whose text a word is looked for in: the current one if it has text, or else the last that was opened
/// with some.
pub fn find_corpus(workspace: &Workspace) -> Option<&Entry> {
    by_preference(workspace).find(|entry| entry.model.corpus.is_some())
}

/// The models that supply the encoder and the corpus, in an order in which they would supply the same alone.
pub fn encoder_and_corpus(workspace: &Workspace) -> Result<Vec<&Entry>> {
    let (encoder, _) = find_encoder(workspace)?;
    Ok(match find_corpus(workspace).filter(|corpus| !corpus.is(encoder)) {
        Some(corpus) if encoder.model.corpus.is_some() => vec![corpus, encoder],
        Some(corpus) => vec![encoder, corpus],
        None => vec![encoder],
    })
}

/// The name of that model, the sentences of a word's first `limit` occurrences in it, and whether that is all.
pub fn quotations(word: &Term, limit: usize, cx: &Context) -> Result<(String, Vec<Quotation>, bool)> {
    let found = find_corpus(&cx.workspace).and_then(|entry| Some((entry, entry.model.corpus.as_ref()?)));
    let (entry @ Entry { name, model, .. }, link) = found.ok_or_else(|| {
        Error::of_kind(ErrorKind::MissingPart, "no corpus is open to take sentences from")
            .hint("open a text file or a folder of them beside the encoder")
    })?;
    cx.use_model(entry)?;
    let id = lookup::need(&model.words, word, &cx.job).at(name)?;
    match passages::gather(link, model.words.bytes(id), limit, &cx.job)? {
        (none, _) if none.is_empty() => {
            Err(Error::of_kind(ErrorKind::NotFound, format!("`{}` never occurs in the text", word.text)).at(name))
        }
        (quotations, is_all) => Ok((name.clone(), quotations, is_all)),
    }
}
