//! What people call the columns of a table. Each list has the likeliest name first.

use crate::model::Records;
use crate::text;

/// What `--id` takes for the rows' own numbers.
pub const ROW: &str = Records::ROW;

/// A column of words.
pub const WORD: [&str; 5] = ["word", "words", "token", "term", "vocab"];

/// A column of texts, or failing that of their titles.
pub const TEXT: [&str; 17] = [
    "text",
    "texts",
    "sentence",
    "page_content",
    "content",
    "contents",
    "chunk_text",
    "chunk",
    "passage",
    "document",
    "documents",
    "query",
    "question",
    "title",
    "name",
    "body",
    "abstract",
];

/// A column of labels, which are often only the rows' classes.
pub const LABEL: [&str; 3] = ["label", "labels", "key"];

/// A column that can only be meant as the ids. A batch API's `id` is its own, and `custom_id` is the user's.
pub const ID: [&str; 4] = ["custom_id", "id", "_id", "ids"];

/// The last part of a dotted path, in lower case.
pub fn plain(name: &str) -> String {
    text::fold(name.rsplit('.').next().unwrap_or(name).trim()).into_owned()
}

/// Whether a column is called one of some names, at any depth.
pub fn is_among(name: &str, names: &[&str]) -> bool {
    let plain = plain(name);
    names.iter().any(|known| text::fold(known) == plain)
}

/// Whether a column is named as ids are. It may still be those of something else, such as a chunk's document.
pub fn may_be_id(name: &str) -> bool {
    is_among(name, &ID)
        || is_among(name, &[ROW, "index", "idx", "uuid", "uid", "pk", "docid", "qid", "pid", "sku"])
        || ["_id", "-id", " id"].iter().any(|end| name.to_lowercase().ends_with(end))
        || name.ends_with("Id")
        || name.ends_with("ID")
}

/// Whether a column is named as vectors are.
pub fn may_be_vector(name: &str) -> bool {
    let plain = plain(name);
    let is_short_for_it = |part: &str| ["emb", "embs", "vec", "vecs"].contains(&part);
    ["embed", "vector"].iter().any(|stem| plain.contains(stem))
        || plain.split(|c: char| !c.is_alphabetic()).any(is_short_for_it)
        || ["values", "features"].contains(&&*plain)
}

/// Whether a column of numbers is named as something that stands beside a vector's own columns.
pub fn is_no_dimension(name: &str) -> bool {
    const NAMES: [&str; 12] = [
        "cluster",
        "class",
        "category",
        "group",
        "topic",
        "target",
        "year",
        "count",
        "freq",
        "frequency",
        "rank",
        "score",
    ];
    may_be_id(name) || is_among(name, &NAMES) || is_among(name, &LABEL)
}
