//! A condition on a model's rows in SQL's syntax: `source = 'wiki' and year >= 1960`.

mod bind;
mod predicate;
#[cfg(test)]
mod tests;

use std::fmt::{self, Display};
use std::str::FromStr;
use std::sync::Arc;

use sqlparser::ast::Expr;
use sqlparser::dialect::GenericDialect;
use sqlparser::parser::{Parser, ParserError};
use sqlparser::tokenizer::{Token, TokenWithSpan, Tokenizer};

pub use self::predicate::Predicate;
use crate::error::{Error, Result};
use crate::model::{Cell, Term, Vocabulary};
use crate::text;

/// How many names and operators a condition may have. Values are not counted, so a list after IN may be long.
pub const MAX_PARTS: usize = 1000;

/// How deeply its brackets and operators may nest.
pub const MAX_DEPTH: usize = 24;

const FORMS: &str = "write it as in SQL: source = 'wiki' and year >= 1960, with not, or, in, between, like and is null";

/// A condition as it was typed. It is known to parse; its columns are looked up by [`bind`](Self::bind).
#[derive(Clone, Debug)]
pub struct Condition {
    text: String,
    tree: Arc<Expr>,
}

impl Condition {
    /// The condition with its names looked up in a vocabulary, or an error that names the one at fault.
    pub fn bind(&self, words: &Vocabulary) -> Result<Predicate> {
        bind::predicate(&self.tree, &self.text, words).map_err(|error| error.within("--where"))
    }

    /// The condition that a column has a value.
    pub fn equal(column: &str, cell: &Cell) -> Result<Self> {
        match cell {
            Cell::Missing => format!("{} is null", name(column)).parse(),
            _ => format!("{} = {}", name(column), literal(cell)).parse(),
        }
    }

    /// The condition that both hold.
    pub fn and(&self, other: &Self) -> Result<Self> {
        let part = |condition: &Self| match &*condition.tree {
            Expr::BinaryOp { op: sqlparser::ast::BinaryOperator::Or, .. } => format!("({condition})"),
            _ => condition.to_string(),
        };
        format!("{} and {}", part(self), part(other)).parse()
    }
}

/// A column's name as a condition must have it: in double quotes unless SQL reads it as that name without.
pub fn name(column: &str) -> String {
    let is_plain = parse(&format!("{column} = 0")).is_ok_and(|tree| match tree {
        Expr::BinaryOp { left, .. } => bind::name_of(&left).is_some_and(|(name, _)| name == column),
        _ => false,
    });
    if is_plain { column.into() } else { Term::quoted(column).to_string() }
}

/// A value as a condition must have it.
pub fn literal(cell: &Cell) -> String {
    match cell {
        Cell::Missing => "null".into(),
        Cell::Text(text) => format!("'{}'", text.replace('\'', "''")),
        Cell::Flag(_) | Cell::Whole(_) | Cell::Number(_) => cell.to_string(),
    }
}

impl FromStr for Condition {
    type Err = Error;

    /// On a typed line, a condition with spaces in it comes in double quotes.
    fn from_str(typed: &str) -> Result<Self> {
        let text = Term::from(typed.trim()).text;
        Ok(Self { tree: Arc::new(parse(&text)?), text })
    }
}

fn parse(text: &str) -> Result<Expr> {
    let tokens = Tokenizer::new(&GenericDialect, text).tokenize_with_location().map_err(|error| {
        Error::new(error.message.to_lowercase()).at(format_args!("character {}", error.location.column)).hint(FORMS)
    })?;
    let is_value = |token: &&TokenWithSpan| {
        matches!(token.token, Token::Whitespace(_) | Token::Comma | Token::Number(..) | Token::SingleQuotedString(_))
    };
    if tokens.iter().filter(|token| !is_value(token)).count() > MAX_PARTS {
        return Err(Error::new(format!("a condition has at most {MAX_PARTS} names and operators"))
            .hint("list many values as: source in ('a', 'b')"));
    }
    let mut parser = Parser::new(&GenericDialect).with_recursion_limit(MAX_DEPTH).with_tokens_with_locations(tokens);
    let tree = parser.parse_expr().map_err(|error| match error {
        ParserError::RecursionLimitExceeded => {
            Error::new(format!("the condition nests more than {MAX_DEPTH} deep")).hint("use fewer brackets")
        }
        ParserError::TokenizerError(message) | ParserError::ParserError(message) => syntax_error(&message),
    })?;
    match parser.peek_token() {
        TokenWithSpan { token: Token::EOF, .. } => Ok(tree),
        TokenWithSpan { token, span } => {
            let message = format!("expected and, or or the end, found {}", text::truncate(&token.to_string(), 30));
            Err(Error::new(message).at(format_args!("character {}", span.start.column)).hint(FORMS))
        }
    }
}

/// Rewords the parser's "Expected: an expression, found: EOF at Line: 1, Column: 7".
fn syntax_error(message: &str) -> Error {
    let (what, place) =
        match message.rsplit_once(" at Line: ").and_then(|(what, at)| Some((what, at.rsplit_once(' ')?.1))) {
            Some((what, column)) => (what, format!("character {column}")),
            None => (message, "at the end of the condition".into()),
        };
    let what = what.replace("Expected: ", "expected ").replace(", found: EOF", "").replace("found: ", "found ");
    Error::new(what.replace("an expression", "a column or a value")).at(place).hint(FORMS)
}

impl Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl PartialEq for Condition {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl serde::Serialize for Condition {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
