//! A model's provenance as a paragraph for the methods section of a paper.

use super::{Method, Model};
use crate::text;

/// What was done to a model after it was made, by the name of the setting that tells of it.
const LATER_STEPS: [(&str, &str); 4] = [
    ("counts_corpus", "given the counts of"),
    ("centred_from", "centred, from"),
    ("debiased_along", "debiased along"),
    ("aligned_to", "aligned to"),
];

/// The starts of the names that have a sentence of their own, or are results and not settings.
const NOT_LISTED: [&str; 14] = [
    "firth_version",
    "corpus",
    "tokens",
    "command",
    "continued_from",
    "converted_from",
    "dimensions",
    "loss",
    "singular_values",
    "noise_",
    "counts_",
    "centred_",
    "debiased_",
    "aligned_",
];

impl Model {
    /// How the model was made, in prose, if firth made it from a corpus. It may hold untrusted text.
    pub fn methods_paragraph(&self) -> Option<String> {
        let provenance = &self.provenance;
        let version = provenance.setting("firth_version")?;
        let corpus = provenance.setting("corpus")?;
        let checksum = provenance.setting("corpus_crc32")?;
        let words = text::plural(self.words.len(), "word");
        let made = match &self.vectors {
            Some(vectors) => {
                let dimensions = text::plural(vectors.dimensions() / vectors.run_count(), "dimension");
                let paper = self.facts.method.map(|method| format!(" ({})", paper(method))).unwrap_or_default();
                format!("Vectors of {dimensions} for {words} were trained by {}{paper}", provenance.method)
            }
            None => format!("The contexts of {words} were counted"),
        };
        let tokens = text::plural(self.facts.tokens? as usize, "token");
        let mut sentences = vec![
            format!("{made} with firth {version}."),
            format!("The corpus was {corpus}: {tokens}, with CRC-32 {checksum}."),
        ];
        if let Some(earlier) = provenance.setting("continued_from") {
            sentences.push(format!("Training went on from the model {earlier}."));
        }

        let is_listed = |name: &str| !NOT_LISTED.iter().any(|start| name.starts_with(start));
        let listed = provenance.settings.iter().filter(|(name, _)| is_listed(name));
        let listed: Vec<String> = listed.map(|(name, value)| format!("{} {value}", name.replace('_', " "))).collect();
        sentences.push(format!("The settings were: {}.", listed.join("; ")));

        for (name, value) in &provenance.settings {
            if let Some((_, step)) = LATER_STEPS.iter().find(|(known, _)| known == name) {
                sentences.push(format!("The model was then {step} {value}."));
            }
        }
        Some(sentences.join(" "))
    }
}

fn paper(method: Method) -> &'static str {
    match method {
        Method::Sgns | Method::Cbow | Method::Softmax => "Mikolov et al. 2013",
        Method::FastText => "Bojanowski et al. 2017",
        Method::Glove => "Pennington et al. 2014",
        Method::Svd => "Levy, Goldberg and Dagan 2015",
        Method::Lsa => "Deerwester et al. 1990",
    }
}
