//! A spaCy pipeline's vectors: a NumPy array, a map from the hash of each word to its row, and the words.

use std::sync::Arc;

use hashbrown::{HashMap, HashSet};

use crate::error::{At, Error, Result};
use crate::formats::errors::{bad_json, choice, is_not};
use crate::formats::limits;
use crate::formats::reading::{Loaded, Reading};
use crate::formats::rows::Rows;
use crate::formats::spec::{FormatSpec, Sniff};
use crate::formats::tensor::array::Array;
use crate::formats::vocab::labels::Labels;
use crate::input::Source;
use crate::input::zip::ZipMember;
use crate::job::Job;
use crate::{memory, text};

/// The file that leads from words to rows, and where it is in a pipeline's folder.
pub const KEYS: &str = "key2row";
pub const KEYS_IN_PIPELINE: &str = "vocab/key2row";

pub const SPEC: FormatSpec = FormatSpec {
    name: "spacy",
    title: "spaCy",
    extensions: &[],
    sniff: &[
        Sniff::InFolder(KEYS_IN_PIPELINE),
        Sniff::InFolder(KEYS),
        Sniff::Named(KEYS),
        Sniff::Archive(|members| keys_among(members).is_some()),
    ],
    read: Some(read),
    write: None,
};

/// The strings that spaCy numbers itself and does not hash, in runs, each after the number of its first.
const SYMBOLS: [(u64, &str); 3] = [
    (
        1,
        "IS_ALPHA IS_ASCII IS_DIGIT IS_LOWER IS_PUNCT IS_SPACE IS_TITLE IS_UPPER LIKE_URL LIKE_NUM LIKE_EMAIL IS_STOP \
         IS_OOV_DEPRECATED IS_BRACKET IS_QUOTE IS_LEFT_PUNCT IS_RIGHT_PUNCT IS_CURRENCY",
    ),
    (
        64,
        "ID ORTH LOWER NORM SHAPE PREFIX SUFFIX LENGTH CLUSTER LEMMA POS TAG DEP ENT_IOB ENT_TYPE HEAD SENT_START \
         SPACY PROB LANG ADJ ADP ADV AUX CONJ CCONJ DET INTJ NOUN NUM PART PRON PROPN PUNCT SCONJ SYM VERB X EOL SPACE",
    ),
    (
        380,
        "PERSON NORP FACILITY ORG GPE LOC PRODUCT EVENT WORK_OF_ART LANGUAGE LAW DATE TIME PERCENT MONEY QUANTITY \
         ORDINAL CARDINAL acomp advcl advmod agent amod appos attr aux auxpass cc ccomp complm conj cop csubj \
         csubjpass dep det dobj expl hmod hyph infmod intj iobj mark meta neg nmod nn npadvmod nsubj nsubjpass num \
         number oprd obj obl parataxis partmod pcomp pobj poss possessive preconj prep prt punct quantmod relcl rcmod \
         root xcomp acl ENT_KB_ID MORPH ENT_ID IDX _",
    ),
];

fn keys_among(members: &[Arc<ZipMember>]) -> Option<&Arc<ZipMember>> {
    members.iter().find(|member| member.name().ends_with(KEYS_IN_PIPELINE))
}

fn read(&Reading { source, members, options, job, .. }: &Reading) -> Result<Loaded> {
    let keys_file = keys_among(members).map_or_else(|| source.clone(), |member| Source::Member(member.clone()));
    let beside = |name: &str| {
        let missing = || Error::new(format!("spaCy's file {name} is missing")).hint("copy the whole vocab folder");
        keys_file.beside(name).ok_or_else(missing)
    };
    let keys = keys(&keys_file.unpacked(job)?).ok_or_else(|| is_not("spaCy's map from words to rows"))?;
    if keys.is_empty() {
        return Err(Error::new(
            "this pipeline has no words with vectors: small, transformer and floret ones have none",
        )
        .hint("open one whose name ends in _md or _lg; for floret, the .vec file that it was trained with"));
    }
    let vectors = beside("vectors")?;
    let matrix = Array::open(&vectors).and_then(|array| array.matrix(job)).at(&vectors)?;
    let strings = beside("strings.json")?;
    let mut spellings = spellings(&strings, job).at(&strings)?;

    let mut notes = Vec::new();
    let mut named: Vec<(usize, String)> =
        keys.iter().filter_map(|(key, row)| Some((*row, spellings.remove(key)?))).collect();
    if named.len() < keys.len() {
        notes.push(format!(
            "left out {} that strings.json does not spell",
            text::plural(keys.len() - named.len(), "key")
        ));
    }
    if named.iter().any(|&(row, _)| row >= matrix.rows) {
        return Err(Error::new("it names rows that the vectors do not have").hint("copy the whole vocab folder again"));
    }
    // Pruning keeps a few rows, and gives every other word the one that was nearest to its own.
    let shared_rows = named.iter().map(|&(row, _)| row).collect::<HashSet<_>>().len();
    match options.member() {
        Some("distinct") => {
            // The file does not say whose row it was, so the plainest spelling stands for it.
            named.sort_by_cached_key(|(row, word)| (*row, !word.chars().all(char::is_lowercase), word.len()));
            named.dedup_by_key(|&mut (row, _)| row);
        }
        None if shared_rows < named.len() => notes.push(format!(
            "{} share {}, so many neighbours have a cosine of 1; MODEL#distinct reads one word for each",
            text::plural(named.len(), "word"),
            text::plural(shared_rows, "vector")
        )),
        None => {}
        wanted => return Err(choice("table", vec!["distinct".into()], wanted)),
    }
    named.truncate(options.wanted());
    let (rows, words): (Vec<usize>, Vec<Vec<u8>>) = named.into_iter().map(|(row, word)| (row, word.into())).unzip();
    if rows.iter().copied().eq(0..rows.len()) {
        return matrix.with_labels(Labels { notes, ..Labels::from(words) }, SPEC.title, options, job);
    }
    memory::need(words.len() * matrix.dimensions * size_of::<f32>(), "a vector for each word", "add --first N")?;
    let vector = |word: usize, out: &mut [f32]| matrix.read_row(rows[word], out);
    Rows::computed(&words, matrix.dimensions, job, vector, drop)?.finish(SPEC.title, notes)
}

/// A MessagePack map from keys to rows, in its order.
fn keys(mut bytes: &[u8]) -> Option<Vec<(u64, usize)>> {
    let count = rmp::decode::read_map_len(&mut bytes).ok()?;
    (0..count).map(|_| rmp::decode::read_int(&mut bytes).ok().zip(rmp::decode::read_int(&mut bytes).ok())).collect()
}

/// Every string that the pipeline knows, by its key.
fn spellings(file: &Source, job: &Job) -> Result<HashMap<u64, String>> {
    let json = file.whole_text("list of strings", limits::VOCABULARY_BYTES, job)?;
    let strings: Vec<String> = serde_json::from_str(&json).map_err(bad_json)?;
    let hashed = strings.into_iter().map(|string| (murmur2::murmur64a(string.as_bytes(), 1), string));
    let symbols = SYMBOLS.into_iter().flat_map(|(first, run)| (first..).zip(run.split(' ').map(String::from)));
    Ok(hashed.chain(symbols).collect())
}
