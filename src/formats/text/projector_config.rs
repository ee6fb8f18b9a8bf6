//! The projector's configuration, in protobuf's text or in JSON: which tables there are, and which one to read.

use std::sync::LazyLock;

use regex::Regex;
use serde::Deserialize;

use crate::error::{Error, Result};
use crate::formats::errors::{bad_json, choice};
use crate::input::{Head, Source};
use crate::job::Job;

const FROM_TENSORFLOW: &str = "in Python, with a name from tf.train.list_variables(FOLDER):\n\
    np.save(open('vectors.npy', 'xb'), tf.train.load_variable(FOLDER, NAME))\n\
    then open vectors.npy with --vocab metadata.tsv";

#[derive(Deserialize)]
struct JsonConfig {
    embeddings: Vec<Embedding>,
}

/// An `embeddings { … }` block of the configuration.
#[derive(Default, Deserialize, PartialEq)]
#[serde(rename_all = "camelCase")]
pub(super) struct Embedding {
    #[serde(default)]
    tensor_name: String,
    /// Empty if the vectors are in a TensorFlow checkpoint.
    pub tensor_path: String,
    pub metadata_path: Option<String>,
    #[serde(default, rename = "tensorShape")]
    pub shape: Vec<u64>,
}

/// Whether a file is the configuration of the projector that runs in a browser.
pub(super) fn is_json_config(head: &Head) -> bool {
    head.text.trim_ascii_start().starts_with(b"{")
        && serde_json::from_slice::<JsonConfig>(&head.text).is_ok_and(|config| !config.embeddings.is_empty())
}

/// The blocks of a configuration, however it is laid out in lines.
pub(super) fn embeddings(config: &Source, job: &Job) -> Result<Vec<Embedding>> {
    /// A comment, the start of a block, or a key and its value.
    static PART: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"#.*|(\w+)\s*(?::?\s*[{<]|:\s*("[^"]*"|'[^']*'|\[[^\]]*\]|[^\s}>]+))"#).expect("it is fixed")
    });
    let text = config.whole_text("projector configuration", 1 << 20, job)?;
    if text.trim_start().starts_with('{') {
        return Ok(serde_json::from_str::<JsonConfig>(&text).map_err(bad_json)?.embeddings);
    }
    let mut all: Vec<Embedding> = Vec::new();
    for part in PART.captures_iter(&text) {
        let [key, value] = [1, 2].map(|group| part.get(group).map_or("", |found| found.as_str()));
        let value = value.trim_matches(['"', '\'']);
        match (key, all.last_mut()) {
            ("embeddings", _) => all.push(Embedding::default()),
            ("tensor_name", Some(block)) => block.tensor_name = value.into(),
            ("tensor_path", Some(block)) => block.tensor_path = value.into(),
            ("metadata_path", Some(block)) => block.metadata_path = Some(value.into()),
            ("tensor_shape", Some(block)) => {
                block.shape.extend(value.split(['[', ',', ']']).filter_map(|length| length.trim().parse::<u64>().ok()));
            }
            _ => {}
        }
    }
    all.dedup();
    Ok(all)
}

/// The only block, or the one whose name or file is wanted.
pub(super) fn choose<'a>(embeddings: &'a [Embedding], wanted: Option<&str>) -> Result<&'a Embedding> {
    let in_tensorflow =
        || Error::new("the vectors are in a TensorFlow checkpoint, which firth does not read").hint(FROM_TENSORFLOW);
    if embeddings.iter().all(|block| block.tensor_path.is_empty()) {
        return Err(in_tensorflow());
    }
    let is_wanted =
        |block: &&Embedding| wanted.is_none_or(|wanted| wanted == block.tensor_name || wanted == block.tensor_path);
    let name =
        |block: &Embedding| if block.tensor_name.is_empty() { &block.tensor_path } else { &block.tensor_name }.clone();
    match embeddings.iter().filter(is_wanted).collect::<Vec<_>>()[..] {
        [only] if only.tensor_path.is_empty() => Err(in_tensorflow()),
        [only] => Ok(only),
        _ => Err(choice("tensor", embeddings.iter().map(name).collect(), wanted)),
    }
}
