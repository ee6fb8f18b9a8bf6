//! The words that a model wants before each document and each query.

use serde_json::Value;

/// What stands before a text in each of its two roles. Most models have nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prompts {
    /// Before a text that is stored.
    pub document: String,
    /// Before one that searches them.
    pub query: String,
}

impl Prompts {
    /// The prompts in `config_sentence_transformers.json`. The default serves a model that has none for either role.
    pub(super) fn of(config: &Value) -> Self {
        let named = |name: &str| config["prompts"][name].as_str().filter(|prompt| !prompt.is_empty());
        let document = ["document", "passage", "corpus"].into_iter().find_map(named);
        let query = named("query");
        let default = config["default_prompt_name"].as_str().and_then(named);
        let default = default.filter(|_| document.is_none() && query.is_none()).unwrap_or_default();
        Self { document: document.unwrap_or(default).into(), query: query.unwrap_or(default).into() }
    }

    /// The prompt for a query, among documents that were embedded after `stored`.
    pub fn query_among<'a>(&'a self, stored: &'a str) -> &'a str {
        if stored == self.document {
            &self.query
        } else if stored == "passage: " {
            // The pair of the e5 models, which state it only on their cards.
            "query: "
        } else {
            stored
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn each_role_has_its_own_prompt_or_both_have_the_default() {
        let of = |config| {
            let Prompts { document, query } = Prompts::of(&config);
            [document, query]
        };
        assert_eq!(of(json!({"prompts": {"query": "q ", "document": "", "passage": "p "}})), ["p ", "q "]);
        assert_eq!(of(json!({"prompts": {"query": "q "}, "default_prompt_name": "query"})), ["", "q "]);
        assert_eq!(of(json!({"prompts": {"topic": "t ", "query": ""}, "default_prompt_name": "topic"})), ["t ", "t "]);
    }

    #[test]
    fn a_query_follows_the_prompt_of_the_documents() {
        let prompts = Prompts { document: String::new(), query: "find: ".into() };
        assert_eq!(
            ["", "passage: ", "topic: "].map(|stored| prompts.query_among(stored)),
            ["find: ", "query: ", "topic: "]
        );
    }
}
