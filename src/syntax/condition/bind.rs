//! From SQL's tree to a predicate: names are looked up, and types are made to agree or refused.

use std::cmp::Ordering;
use std::sync::Arc;

use regex::RegexBuilder;
use sqlparser::ast::{
    BinaryOperator, Expr, Function, FunctionArg, FunctionArgExpr, FunctionArguments, Ident, InTarget, UnaryOperator,
    Value,
};

use super::FORMS;
use super::predicate::{self, Operand, Predicate, Test};
use crate::error::{Error, Result};
use crate::model::{Cell, Column, ColumnKind, Vocabulary, unknown_column};
use crate::text;

pub(super) fn predicate(tree: &Expr, text: &str, words: &Vocabulary) -> Result<Predicate> {
    Ok(Predicate { test: Arc::new(Binder { words }.test(tree)?), text: text.into() })
}

/// The name that an expression is, with its first part.
pub(super) fn name_of(tree: &Expr) -> Option<(String, &Ident)> {
    match tree {
        Expr::Identifier(name) => Some((name.value.clone(), name)),
        Expr::CompoundIdentifier(path) => {
            Some((path.iter().map(|part| &*part.value).collect::<Vec<_>>().join("."), path.first()?))
        }
        _ => None,
    }
}

struct Binder<'a> {
    words: &'a Vocabulary,
}

impl Binder<'_> {
    fn test(&self, tree: &Expr) -> Result<Test> {
        let not_if = |negated: &bool, test: Test| if *negated { Test::Not(Box::new(test)) } else { test };
        let is = |tree: &Expr, wanted| self.test(tree).map(|test| Test::Is(Box::new(test), wanted));
        Ok(match tree {
            Expr::Nested(inner) => self.test(inner)?,
            Expr::BinaryOp { op: op @ BinaryOperator::And, .. } => Test::All(self.joined_by(op, tree)?),
            Expr::BinaryOp { op: op @ BinaryOperator::Or, .. } => Test::Any(self.joined_by(op, tree)?),
            Expr::UnaryOp { op: UnaryOperator::Not, expr } => not_if(&true, self.test(expr)?),
            Expr::BinaryOp { left, op, right } => {
                self.compare(left, comparison(op).ok_or_else(|| not_understood(tree))?, right)?
            }
            Expr::Between { expr, negated, low, high } => {
                let bounds = [self.compare(expr, Ordering::is_ge, low)?, self.compare(expr, Ordering::is_le, high)?];
                not_if(negated, Test::All(bounds.into()))
            }
            Expr::In { expr, target: InTarget::List(list), negated, .. } => not_if(negated, self.among(expr, list)?),
            Expr::Like { negated, any: false, expr, pattern, escape_char }
            | Expr::ILike { negated, any: false, expr, pattern, escape_char } => {
                let escape = escape_char.as_deref().map(|escape| self.text_value(escape)).transpose()?;
                let pattern = like(&self.text_value(pattern)?, escape.and_then(|escape| escape.chars().next()));
                let regex = RegexBuilder::new(&pattern).case_insensitive(matches!(tree, Expr::ILike { .. })).build();
                let regex = regex.map_err(|error| Error::bad_regex(&pattern, &error))?;
                not_if(negated, Test::Matches(self.operand(expr)?, regex))
            }
            Expr::IsNull(inner) => Test::IsMissing(self.operand(inner)?),
            Expr::IsNotNull(inner) => not_if(&true, Test::IsMissing(self.operand(inner)?)),
            Expr::IsTrue(inner) => is(inner, true)?,
            Expr::IsFalse(inner) => is(inner, false)?,
            Expr::IsNotTrue(inner) => not_if(&true, is(inner, true)?),
            Expr::IsNotFalse(inner) => not_if(&true, is(inner, false)?),
            _ => match self.operand(tree)? {
                flag if self.kind(&flag) == ColumnKind::Flag => {
                    Test::Compare(flag, Ordering::is_eq, Operand::Value(Cell::Flag(true)))
                }
                _ => return Err(Error::new(format!("{} is compared with nothing", quote(tree))).hint(FORMS)),
            },
        })
    }

    /// The tests of a chain such as `a or b or c`, whose tree leans to the left and may be long.
    fn joined_by(&self, joint: &BinaryOperator, mut tree: &Expr) -> Result<Vec<Test>> {
        let mut parts = Vec::new();
        while let Expr::BinaryOp { left, op, right } = tree
            && op == joint
        {
            parts.push(&**right);
            tree = left;
        }
        parts.push(tree);
        parts.into_iter().rev().map(|part| self.test(part)).collect()
    }

    fn compare(&self, left: &Expr, passes: fn(Ordering) -> bool, right: &Expr) -> Result<Test> {
        let (left, right) = self.of_one_type(left, right)?;
        Ok(Test::Compare(left, passes, right))
    }

    fn among(&self, tree: &Expr, list: &[Expr]) -> Result<Test> {
        // An id may be listed as text and as a number, which are compared in different ways.
        let mut groups: Vec<(Operand, Vec<Cell<'static>>)> = Vec::new();
        for item in list {
            let (operand, Operand::Value(value)) = self.of_one_type(tree, item)? else {
                return Err(Error::new(format!("{} is not a value", quote(item))).hint("after in, list ('a', 'b')"));
            };
            match groups.iter_mut().find(|(other, _)| self.kind(other) == self.kind(&operand)) {
                Some((_, values)) => values.push(value),
                None => groups.push((operand, vec![value])),
            }
        }
        let test = |(operand, mut values): (Operand, Vec<Cell<'static>>)| {
            values.sort_by(|a, b| predicate::order(a, b).unwrap_or(Ordering::Equal));
            Test::In(operand, values)
        };
        Ok(Test::Any(groups.into_iter().map(test).collect()))
    }

    /// Two operands that can be compared.
    fn of_one_type(&self, left_tree: &Expr, right_tree: &Expr) -> Result<(Operand, Operand)> {
        let (left, right) = (self.operand(left_tree)?, self.operand(right_tree)?);
        let kinds = [self.kind(&left), self.kind(&right)];
        if kinds[0] == kinds[1] {
            return Ok((left, right));
        }
        if let Some(left) = converted(&left, kinds[1]) {
            return Ok((left, right));
        }
        if let Some(right) = converted(&right, kinds[0]) {
            return Ok((left, right));
        }
        let [left, right] = kinds.map(|kind| if kind == ColumnKind::Number { "a number" } else { kind.title() });
        Err(Error::new(format!("{} is {left}, and {} is {right}", quote(left_tree), quote(right_tree)))
            .hint("write text in single quotes, as in source = 'wiki', and a number without"))
    }

    /// An operand's type. Whole numbers count as numbers.
    fn kind(&self, operand: &Operand) -> ColumnKind {
        match operand {
            Operand::Column(column) if column.kind() != ColumnKind::Whole => column.kind(),
            Operand::Value(Cell::Flag(_)) => ColumnKind::Flag,
            Operand::Id if self.words.scheme().is_tokenizer() => ColumnKind::Number,
            Operand::Value(Cell::Text(_)) | Operand::Id | Operand::Label => ColumnKind::Text,
            Operand::Lower(_) | Operand::Upper(_) => ColumnKind::Text,
            _ => ColumnKind::Number,
        }
    }

    fn operand(&self, tree: &Expr) -> Result<Operand> {
        if let Some((name, first)) = name_of(tree) {
            return self.named(&name).map_err(|error| error.at(format_args!("character {}", first.span.start.column)));
        }
        match tree {
            Expr::Nested(inner) => self.operand(inner),
            Expr::Function(call) => self.function(call).unwrap_or_else(|| Err(not_understood(tree))),
            Expr::Value(value) if value.value == Value::Null => {
                Err(Error::new("nothing equals null").hint("write: year is null, or year is not null"))
            }
            _ => value(tree).map(Operand::Value).ok_or_else(|| not_understood(tree)),
        }
    }

    fn text_value(&self, tree: &Expr) -> Result<String> {
        match self.operand(tree)? {
            Operand::Value(Cell::Text(text)) => Ok(text.into_owned()),
            _ => Err(Error::new(format!("{} is not a pattern", quote(tree))).hint("write: title like 'Ham%'")),
        }
    }

    /// A column, or else one of the names that every model has.
    fn named(&self, name: &str) -> Result<Operand> {
        let records = self.words.records();
        let id_name = records.map_or("id", |records| records.id_name());
        let column = records.and_then(|records| records.column(name));
        let mut own = vec![(id_name, Operand::Id), ("word", Operand::Label), ("rank", Operand::Rank)];
        own.extend(self.words.frequencies().map(|_| ("count", Operand::Frequency)));
        let aliases = [("id", Operand::Id), ("text", Operand::Label)];
        let built_in = own.iter().chain(&aliases).find(|(known, _)| text::fold(known) == text::fold(name));
        match (column, built_in) {
            // `meta.id` does not take the place of `id`.
            (Some(column), Some((_, operand))) if text::fold(column.name()) != text::fold(name) => Ok(operand.clone()),
            (Some(column), _) => Ok(Operand::Column(column.clone())),
            (None, Some((_, operand))) => Ok(operand.clone()),
            (None, None) => {
                let columns = records.iter().flat_map(|records| records.columns()).map(Column::name);
                let error = unknown_column(name, columns.chain(own.iter().map(|(name, _)| *name)));
                let choices = error.advice().collect::<Vec<_>>().join(" ");
                Err(error.hint(format!("{choices}; a value that is text goes in single quotes")))
            }
        }
    }

    fn function(&self, call: &Function) -> Option<Result<Operand>> {
        let make = match &*call.name.to_string().to_lowercase() {
            "lower" => Operand::Lower,
            "upper" => Operand::Upper,
            "length" | "len" | "char_length" => Operand::Length,
            _ => return None,
        };
        let FunctionArguments::List(list) = &call.args else { return None };
        let [FunctionArg::Unnamed(FunctionArgExpr::Expr(argument))] = &list.args[..] else { return None };
        Some(self.operand(argument).map(|operand| make(Box::new(operand))))
    }
}

/// An operand as another type, where that can only mean one thing.
fn converted(operand: &Operand, kind: ColumnKind) -> Option<Operand> {
    match (operand, kind) {
        (Operand::Value(Cell::Text(text)), ColumnKind::Number) => predicate::number(text).map(Operand::Value),
        (Operand::Value(Cell::Text(text)), ColumnKind::Flag) => {
            text.to_lowercase().parse().ok().map(|flag| Operand::Value(Cell::Flag(flag)))
        }
        (&Operand::Value(Cell::Whole(bit @ 0..=1)), ColumnKind::Flag) => Some(Operand::Value(Cell::Flag(bit == 1))),
        (Operand::Id, ColumnKind::Number) => Some(Operand::AsNumber(Box::new(Operand::Id))),
        _ => None,
    }
}

fn value(tree: &Expr) -> Option<Cell<'static>> {
    match tree {
        Expr::Value(value) => match &value.value {
            Value::Number(digits, _) => predicate::number(digits),
            Value::SingleQuotedString(text) => Some(Cell::Text(text.clone().into())),
            Value::Boolean(flag) => Some(Cell::Flag(*flag)),
            _ => None,
        },
        // Dates are kept as text.
        Expr::TypedString(date) => date.value.clone().into_string().map(|text| Cell::Text(text.into())),
        Expr::UnaryOp { op: UnaryOperator::Minus | UnaryOperator::Plus, .. } => predicate::number(&tree.to_string()),
        _ => None,
    }
}

fn comparison(operator: &BinaryOperator) -> Option<fn(Ordering) -> bool> {
    Some(match operator {
        BinaryOperator::Eq => Ordering::is_eq,
        BinaryOperator::NotEq => Ordering::is_ne,
        BinaryOperator::Lt => Ordering::is_lt,
        BinaryOperator::LtEq => Ordering::is_le,
        BinaryOperator::Gt => Ordering::is_gt,
        BinaryOperator::GtEq => Ordering::is_ge,
        _ => return None,
    })
}

/// The regular expression for a pattern of LIKE, in which `%` is any text and `_` is one character.
fn like(pattern: &str, escape: Option<char>) -> String {
    let mut regex = String::from("(?s)^");
    let mut characters = pattern.chars();
    while let Some(c) = characters.next() {
        match c {
            _ if Some(c) == escape => regex += &regex::escape(&characters.next().unwrap_or(c).to_string()),
            '%' => regex += ".*",
            '_' => regex += ".",
            _ => regex += &regex::escape(&c.to_string()),
        }
    }
    regex + "$"
}

fn quote(tree: &Expr) -> String {
    format!("`{}`", text::truncate(&tree.to_string(), 40))
}

fn not_understood(tree: &Expr) -> Error {
    Error::new(format!("firth cannot work out {}", quote(tree)))
        .hint(format!("{FORMS}; the functions are lower, upper and length"))
}
