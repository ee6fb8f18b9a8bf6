//! `tokenise`: a text as a checkpoint's tokenizer cuts it.

use clap::Args;
use serde::Serialize;

use crate::error::Result;
use crate::model::{Term, Token};
use crate::query::args::load_tokenizer;
use crate::query::{Answer, Context, Run, unparse};
use crate::report::{Report, Value};

/// Cut a text into tokens with a checkpoint's tokenizer
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
#[command(
    visible_alias = "tokenize",
    after_help = "Examples:\n  firth hf:openai-community/gpt2 tokenise Snorkelling is unbelievable\n  firth bert/ tokenise 'The bank.' --special"
)]
pub struct TokeniseArgs {
    /// The text; in quotes, its spaces are kept as they are
    #[arg(value_name = "TEXT", required = true)]
    #[serde(serialize_with = "unparse::as_one_text")]
    pub text: Vec<String>,
    /// Also give the tokens that are put around every text, such as [CLS]
    #[arg(long)]
    pub special: bool,
}

/// The tokens of a text.
pub struct TokeniseAnswer {
    /// The name of the model whose tokenizer cut it.
    pub tokenizer: String,
    /// The text.
    pub text: String,
    /// Its tokens, in order.
    pub tokens: Vec<Token>,
}

impl Run for TokeniseArgs {
    type Answer = TokeniseAnswer;

    fn run(&self, cx: &Context) -> Result<TokeniseAnswer> {
        let (tokenizer, splitter) = load_tokenizer(cx)?;
        let text = Term::from(self.text.join(" ").as_str()).text;
        let [opening, closing] = if self.special { splitter.frame()? } else { Default::default() };
        let tokens = [opening, splitter.split(&text)?, closing].concat();
        Ok(TokeniseAnswer { tokenizer, text, tokens })
    }
}

impl Answer for TokeniseAnswer {
    fn report(&self) -> Report<'_> {
        Report::of(["token", "id"], &self.tokens, |token| [(&token.label).into(), Value::Integer(token.id.into())])
            .with("tokens", self.tokens.len())
            .with("tokenizer", self.tokenizer.as_str())
    }
}
