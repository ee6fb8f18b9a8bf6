//! Which of a checkpoint's tensors is its table of token embeddings. Shape is no guide: an output layer has the same.

use crate::error::{Error, Result};
use crate::formats::errors::choice;

/// How the name of a table of tokens ends.
const TOKEN_TABLES: [&str; 9] = [
    SHARED,
    "word_embeddings.weight",
    "wte.weight",
    "embed_tokens.weight",
    "embed_in.weight",
    "tok_embeddings.weight",
    "token_embeddings.weight",
    "token_embedding.weight",
    "tok_emb.weight",
];

/// The one table of an encoder and a decoder, of which theirs are copies.
const SHARED: &str = "shared.weight";

/// How the name of any table may end. These count only where no name says that it is of tokens.
const ANY_TABLES: [&str; 5] = ["embeddings.weight", "embedding.weight", "embed.weight", "emb.weight", "embeddings"];

/// What a name has if its tensor is an optimiser's memory of a weight.
const OF_OPTIMISER: [&str; 4] = ["optimizer", "optimiser", "exp_avg", "momentum_buffer"];

/// What a name has if its tensor is a factor of a low-rank change to a weight (Hu et al. 2021).
const OF_ADAPTER: [&str; 4] = ["lora_A", "lora_a", "lora_embedding_A", "lora_down"];

/// The tensor that was asked for, by its whole name or its end, or else the embedding table. `are_tied` says whether
/// two names are of one tensor.
pub(super) fn choose<'a>(
    names: &[&'a str],
    wanted: Option<&str>,
    are_tied: impl Fn(&str, &str) -> bool,
) -> Result<&'a str> {
    if names.is_empty() {
        return Err(Error::new("none of the tensors is a matrix").hint("open the file that has the embeddings"));
    }
    let found = match wanted {
        Some(wanted) => {
            names.iter().find(|&&name| name == wanted).map_or_else(|| ending_in(names, &[wanted]), |&name| vec![name])
        }
        None => candidates(names)?,
    };
    let owned = |names: &[&str]| names.iter().map(|&name| name.into()).collect();
    match found[..] {
        [] => Err(choice("tensor", owned(names), wanted)),
        [first, ref others @ ..] if others.iter().all(|other| are_tied(first, other)) => Ok(first),
        _ => Err(choice("tensor", owned(&found), None)),
    }
}

/// The names that could be the table's, the likeliest first.
fn candidates<'a>(names: &[&'a str]) -> Result<Vec<&'a str>> {
    let mut tables = ending_in(names, &TOKEN_TABLES);
    if let [shared] = ending_in(&tables, &[SHARED])[..] {
        let module = &shared[..shared.len() - SHARED.len()];
        tables.retain(|&name| name == shared || !name.starts_with(module));
    }
    if tables.is_empty() {
        tables = ending_in(names, &ANY_TABLES);
    }
    if tables.is_empty() && is_adapter(names.iter().copied()) {
        return Err(adapter());
    }
    if tables.is_empty() {
        tables = names.iter().copied().filter(|name| !OF_OPTIMISER.iter().any(|part| name.contains(part))).collect();
        tables.sort_by_key(|name| !name.contains("emb"));
    }
    if tables.is_empty() {
        return Err(Error::new("these are an optimiser's tensors, not a model's").hint("open the file of weights"));
    }
    Ok(tables)
}

fn ending_in<'a>(names: &[&'a str], ends: &[&str]) -> Vec<&'a str> {
    let ends_in = |name: &str, end| name.strip_suffix(end).is_some_and(|rest| rest.is_empty() || rest.ends_with('.'));
    names.iter().copied().filter(|name| ends.iter().any(|&end| ends_in(name, end))).collect()
}

pub(super) fn is_adapter<'a>(mut names: impl Iterator<Item = &'a str>) -> bool {
    names.any(|name| name.split('.').any(|part| OF_ADAPTER.contains(&part)))
}

/// The error for an adapter that has no whole table.
pub fn adapter() -> Error {
    Error::new("this is a LoRA adapter, which holds only changes to another model's weights")
        .hint("open its base model, which adapter_config.json names, or a copy with the adapter merged into it")
}
