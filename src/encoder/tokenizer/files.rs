//! A tokenizer from `tokenizer.json`, or from the older files of BERT and GPT-2.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use tokenizers::models::bpe::{BPE, Vocab};
use tokenizers::models::wordpiece::WordPiece;
use tokenizers::normalizers::{BertNormalizer, Precompiled};
use tokenizers::pre_tokenizers::bert::BertPreTokenizer;
use tokenizers::pre_tokenizers::byte_level::ByteLevel;
use tokenizers::{AddedToken, Encoding, ModelWrapper, Token, Tokenizer};

use super::settings::Settings;
use crate::encoder::config::{read_json, read_text};
use crate::encoder::piece::Frame;
use crate::error::{At, Error, Result};
use crate::formats::bad_json;

pub const TOKENIZER: &str = "tokenizer.json";

/// The tokens that stand for themselves when they are typed, in a vocabulary that has them.
const SPECIAL: [&str; 11] =
    ["[CLS]", "[SEP]", "[UNK]", "[MASK]", "[PAD]", "<s>", "</s>", "<unk>", "<mask>", "<pad>", "<|endoftext|>"];

/// The tokenizer in a folder, and the id of its unknown token.
pub fn read(folder: &Path, settings: &Settings) -> Result<(Tokenizer, Option<u32>)> {
    let path = folder.join(TOKENIZER);
    if let Some(json) = read_text(&path)? {
        return parse(&json).at(path.display());
    }
    let unknown = settings.special("unk_token").unwrap_or("[UNK]");
    let mut tokenizer = if let Some(words) = read_text(&folder.join("vocab.txt"))? {
        word_piece(&words, unknown, settings)
    } else if let Some(vocab) = read_json(&folder.join("vocab.json"))?
        && let Some(merges) = read_text(&folder.join("merges.txt"))?
    {
        byte_pairs(vocab, &merges)
    } else {
        let error = Error::new("there is no tokenizer.json, nor vocab.txt, nor vocab.json with merges.txt");
        return Err(error.at(folder.display()).hint("put the checkpoint's tokenizer.json there"));
    }
    .map_err(failed)
    .at(folder.display())?;
    add_tokens(&mut tokenizer, folder, settings)?;
    let unknown = tokenizer.token_to_id(unknown);
    Ok((tokenizer, unknown))
}

/// What is needed of `tokenizer.json` beside what the crate makes of it.
#[derive(Deserialize)]
struct Outline {
    #[serde(default)]
    normalizer: Value,
    #[serde(default)]
    post_processor: Value,
    model: Unknown,
}

#[derive(Deserialize)]
struct Unknown {
    unk_token: Option<String>,
    unk_id: Option<u32>,
}

fn parse(json: &str) -> Result<(Tokenizer, Option<u32>)> {
    let Outline { normalizer, post_processor, model } = serde_json::from_str(json).map_err(bad_json)?;
    check_step(&normalizer).and_then(|()| check_step(&post_processor)).map_err(failed)?;
    let tokenizer: Tokenizer = json.parse().map_err(failed)?;
    let unknown = model.unk_id.or_else(|| tokenizer.token_to_id(&model.unk_token?));
    Ok((tokenizer, unknown))
}

/// Finds the two faults in a step, or in a sequence of steps, at which the crate would panic.
fn check_step(step: &Value) -> tokenizers::Result<()> {
    if step["type"] == "Precompiled" {
        serde_json::from_str::<Precompiled>(&step.to_string())?;
    }
    for part in step["single"].as_array().into_iter().flatten() {
        let token = part["SpecialToken"]["id"].as_str();
        if token.is_some_and(|token| step["special_tokens"][token].is_null()) || part["Sequence"]["id"] == "B" {
            return Err(format!("its template has {part}, which it does not define").into());
        }
    }
    ["normalizers", "processors"].iter().filter_map(|&list| step[list].as_array()).flatten().try_for_each(check_step)
}

fn word_piece(words: &str, unknown: &str, settings: &Settings) -> tokenizers::Result<Tokenizer> {
    let vocab: Vocab = words.lines().map(String::from).zip(0..).collect();
    let mut tokenizer = Tokenizer::new(WordPiece::builder().vocab(vocab).unk_token(unknown.into()).build()?);
    tokenizer.with_normalizer(Some(settings.normalizer(BertNormalizer::default())))?;
    tokenizer.with_pre_tokenizer(Some(BertPreTokenizer));
    Ok(tokenizer)
}

fn byte_pairs(vocab: Vocab, merges: &str) -> tokenizers::Result<Tokenizer> {
    let pairs = merges.lines().filter(|line| !line.starts_with("#version")).filter_map(|line| line.split_once(' '));
    let merges = pairs.map(|(left, right)| (left.into(), right.into())).collect();
    let mut tokenizer = Tokenizer::new(BPE::builder().vocab_and_merges(vocab, merges).build()?);
    tokenizer.with_pre_tokenizer(Some(ByteLevel::default().add_prefix_space(false)));
    Ok(tokenizer)
}

/// Adds the special tokens, and those that are listed beside the vocabulary.
fn add_tokens(tokenizer: &mut Tokenizer, folder: &Path, settings: &Settings) -> Result<()> {
    // RoBERTa's mask takes in the space before it, as a word does.
    let special =
        |token: &str| Some((tokenizer.token_to_id(token)?, AddedToken::from(token, true).lstrip(token == "<mask>")));
    let listed: BTreeMap<String, u32> = read_json(&folder.join("added_tokens.json"))?.unwrap_or_default();
    let listed = listed.into_iter().map(|(token, id)| (id, AddedToken::from(token, false)));
    let tokens: BTreeMap<u32, AddedToken> =
        listed.chain(SPECIAL.into_iter().filter_map(special)).chain(settings.added()).collect();
    tokenizer.add_tokens(tokens.values().cloned()).map_err(failed)?;
    match tokens.iter().find(|&(&id, token)| tokenizer.token_to_id(&token.content) != Some(id)) {
        Some((id, token)) => Err(failed(format!("the added token {} cannot have the id {id}", token.content).into())),
        None => Ok(()),
    }
    .at(folder.display())
}

/// The tokens that are put around every text: by the tokenizer's own template, or else by its class.
pub fn frame(tokenizer: &Tokenizer, settings: &Settings) -> Result<Frame> {
    // No token has this id, so it shows where the text goes.
    let text = Encoding::from_tokens(vec![Token::new(u32::MAX, String::new(), (0, 0))], 0);
    let framed = tokenizer.post_process(text, None, true).map_err(failed)?;
    let mut sides = framed.get_ids().split(|&id| id == u32::MAX).map(Vec::from);
    let own = Frame { opening: sides.next().unwrap_or_default(), closing: sides.next().unwrap_or_default() };
    if own.size() > 0 || settings.is_generic() {
        return Ok(own);
    }
    let special = |role: &str, usual: &str| -> Result<Vec<u32>> {
        let token = settings.special(role).unwrap_or(usual);
        let id = tokenizer.token_to_id(token).ok_or_else(|| failed(format!("its vocabulary has no {token}").into()))?;
        Ok(vec![id])
    };
    Ok(if settings.has_sentence_marks() {
        Frame { opening: special("cls_token", "<s>")?, closing: special("sep_token", "</s>")? }
    } else if matches!(tokenizer.get_model(), ModelWrapper::WordPiece(_)) {
        Frame { opening: special("cls_token", "[CLS]")?, closing: special("sep_token", "[SEP]")? }
    } else if settings.adds_opening() {
        Frame { opening: special("bos_token", "<|endoftext|>")?, closing: Vec::new() }
    } else {
        own
    })
}

/// The error for a tokenizer that the crate cannot load or run.
pub fn failed(error: tokenizers::Error) -> Error {
    Error::new(format!("the tokenizer cannot be run: {error}"))
        .hint("load it with Python's transformers and save it again, which writes a new tokenizer.json")
}
