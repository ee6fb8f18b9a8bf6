//! `tokenizer_config.json`: which class of Python runs a tokenizer, and the settings that it is given.

use std::path::Path;

use serde_json::Value;
use tokenizers::normalizers::BertNormalizer;
use tokenizers::{AddedToken, NormalizerWrapper, PreTokenizerWrapper};

use crate::encoder::config::{read_json, unsupported};
use crate::error::Result;

/// The classes that are built here from `vocab.txt`, or from `vocab.json` and `merges.txt`.
const BUILT: [&str; 6] = ["Bert", "DistilBert", "Electra", "MPNet", "Roberta", "GPT2"];

/// Classes that cut text in Python, by MeCab, Jieba or rules of their own, even where there is a `tokenizer.json`.
const IN_PYTHON: [&str; 4] = ["BertJapanese", "Bertweet", "Phobert", "RoFormer"];

/// The classes that run `tokenizer.json` just as it is.
const GENERIC: [&str; 2] = ["PreTrained", "TokenizersBackend"];

pub struct Settings {
    values: Value,
    /// The full name of the class, or nothing if no file says.
    class: String,
    model_type: String,
}

impl Settings {
    pub fn read(folder: &Path) -> Result<Self> {
        let values: Value = read_json(&folder.join("tokenizer_config.json"))?.unwrap_or_default();
        let network: Value = read_json(&folder.join("config.json"))?.unwrap_or_default();
        let class = values["tokenizer_class"].as_str().or(network["tokenizer_class"].as_str());
        let model_type = network["model_type"].as_str().unwrap_or_default().into();
        Ok(Self { class: class.unwrap_or_default().into(), model_type, values })
    }

    fn is_among(&self, families: &[&str]) -> bool {
        families.contains(&self.class.trim_end_matches("Fast").trim_end_matches("Tokenizer"))
    }

    /// Whether the class adds nothing to what `tokenizer.json` says.
    pub fn is_generic(&self) -> bool {
        self.is_among(&GENERIC)
    }

    /// Whether texts are framed by `<s>` and `</s>`, as RoBERTa's are.
    pub fn has_sentence_marks(&self) -> bool {
        self.is_among(&["Roberta", "MPNet"])
            || (self.class.is_empty() && ["roberta", "mpnet"].contains(&&*self.model_type))
    }

    /// Fails if the class would cut text otherwise than the files say.
    pub fn check_class(&self, has_tokenizer_json: bool) -> Result<()> {
        let cause = if let Some(splitter) = self.values["word_tokenizer_type"].as_str() {
            format!("splits words with {splitter}")
        } else if self.is_among(&IN_PYTHON) || !(has_tokenizer_json || self.class.is_empty() || self.is_among(&BUILT)) {
            format!("is a {}", self.class)
        } else if !has_tokenizer_json && self.values["do_basic_tokenize"] == false {
            "has do_basic_tokenize off".into()
        } else {
            return Ok(());
        };
        Err(unsupported(format!("its tokenizer {cause}, which only Python can run")))
    }

    /// BERT's normalizer, with the settings that are given here in place of its own.
    pub fn normalizer(&self, own: BertNormalizer) -> BertNormalizer {
        let splits_ideographs = self.values["tokenize_chinese_chars"].as_bool().unwrap_or(own.handle_chinese_chars);
        let strips_accents = self.values.get("strip_accents").map_or(own.strip_accents, Value::as_bool);
        let lowers_case = self.values["do_lower_case"].as_bool().unwrap_or(own.lowercase);
        BertNormalizer::new(own.clean_text, splits_ideographs, strips_accents, lowers_case)
    }

    /// Where this file and `tokenizer.json` disagree, transformers follows this one.
    pub fn overrule(&self, steps: &mut tokenizers::Tokenizer) -> tokenizers::Result<()> {
        if self.is_generic() {
            return Ok(());
        }
        if let Some(&NormalizerWrapper::BertNormalizer(own)) = steps.get_normalizer() {
            steps.with_normalizer(Some(self.normalizer(own)))?;
        }
        if let Some(&PreTokenizerWrapper::ByteLevel(own)) = steps.get_pre_tokenizer()
            && let Some(wanted) = self.values["add_prefix_space"].as_bool()
        {
            steps.with_pre_tokenizer(Some(own.add_prefix_space(wanted)));
        }
        Ok(())
    }

    /// The spelling of a special token, such as the `cls_token`, if it is given.
    pub fn special(&self, role: &str) -> Option<&str> {
        let token = &self.values[role];
        token.as_str().or(token["content"].as_str())
    }

    /// Whether GPT-2's class is to open every text with a token.
    pub fn adds_opening(&self) -> bool {
        self.values["add_bos_token"] == true && !self.is_generic()
    }

    /// The tokens that were added to the vocabulary, with their ids.
    pub fn added(&self) -> impl Iterator<Item = (u32, AddedToken)> {
        let added = self.values["added_tokens_decoder"].as_object().into_iter().flatten();
        added.filter_map(|(id, token)| Some((id.parse().ok()?, serde_json::from_value(token.clone()).ok()?)))
    }
}
