//! A question in a lesson: which cell of a command's answer settles it, and whether a guess is right.

use clap::Parser;

use super::prose::{Block, is_on_screen};
use crate::error::{Error, Result};
use crate::model::Term;
use crate::query::line::usage_error;
use crate::query::{Answer, unparse};
use crate::report::{Report, Value};
use crate::text;

/// The letters of the choices, and so the most that a question can have.
pub const LETTERS: &str = "abcdefgh";
/// How far a measurement may be missed, as a share of it.
const TOLERANCE: f64 = 0.02;
/// Numbers that differ by less are the same but for rounding error.
const ROUNDING_ERROR: f64 = 1e-9;

/// The question that a step asks.
#[derive(Clone, Debug)]
pub struct Exercise {
    /// The line of its `ask`, from 1.
    pub line: u64,
    /// Where its answer is.
    pub cell: AskArgs,
    /// What can be chosen. With none, the answer is typed.
    pub choices: Vec<String>,
    /// How many of the step's commands run before it is asked. The others wait until it is answered.
    pub commands_before: usize,
    /// What is said once it is answered.
    pub explanation: Vec<Block>,
    /// The step's Markdown up to its commands.
    pub(super) markdown: String,
}

/// The line `ask`, which names a cell of the answer to the last command in its block.
#[derive(Clone, Debug, Parser)]
#[command(name = "ask", disable_help_flag = true)]
pub struct AskArgs {
    /// A column, or a field of the summary
    field: String,
    /// The row: its number from 1, or words that are in it
    #[arg(long, value_name = "N|A,B", value_delimiter = ',')]
    row: Vec<Term>,
    /// How far a number may be missed
    #[arg(long, value_name = "NUMBER", value_parser = margin)]
    within: Option<f64>,
}

fn margin(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|margin: &f64| margin.is_finite() && *margin >= 0.0).ok_or("expected a number from 0 up")
}

/// The right answer to a question.
#[derive(Clone, Debug)]
pub struct Solution {
    /// As it is told, escaped.
    pub shown: String,
    accepted: Accepted,
}

#[derive(Clone, Debug)]
enum Accepted {
    /// Any of these words, in any letter case.
    Words(Vec<String>),
    /// One of these choices.
    Choices(Vec<String>),
    Number {
        value: f64,
        margin: f64,
    },
}

impl AskArgs {
    /// Reads a line of a block, if it is an `ask`.
    pub(super) fn from_line(line: &str) -> Option<Result<Self>> {
        let words = unparse::split(line);
        (words.first()? == "ask").then(|| Self::try_parse_from(words).map_err(|error| usage_error(&error)))
    }

    /// The cell that is named, and those of the rows that tie with its own. With no `--row`, that is the first row
    /// whose cell is `eligible`.
    fn values(&self, report: &Report, eligible: impl Fn(&Value) -> bool) -> Result<Vec<Value>> {
        let Some(column) = report.columns().iter().position(|name| name.eq_ignore_ascii_case(&self.field)) else {
            return self.in_summary(report).map(|value| vec![value]);
        };
        let place = match self.row_number() {
            Some(number) => number.checked_sub(1).filter(|&place| place < report.len()).ok_or_else(|| {
                Error::new(format!("there is no row {number}: the answer has {}", text::plural(report.len(), "row")))
            })?,
            None if self.row.is_empty() => report.rows().position(|row| eligible(&row[column])).unwrap_or(0),
            None => return self.row_with_words(report).map(|row| vec![row[column].clone()]),
        };
        if report.is_empty() {
            return Err(Error::new("the answer has no rows"));
        }
        let row = report.row(place);
        let score = |row: &[Value]| row.iter().find(|value| matches!(value, Value::Number(_))).and_then(number_in);
        let is_tied = |other: &usize| {
            let scores = score(&row).zip(score(&report.row(*other)));
            !row[column].is_numeric() && scores.is_some_and(|(own, other)| (own - other).abs() < ROUNDING_ERROR)
        };
        let tied = (0..place).rev().take_while(is_tied).chain((place + 1..report.len()).take_while(is_tied));
        Ok([place].into_iter().chain(tied).map(|place| report.row(place).swap_remove(column)).collect())
    }

    fn row_number(&self) -> Option<usize> {
        match &self.row[..] {
            [only] => only.to_string().parse().ok(),
            _ => None,
        }
    }

    /// The first row that has the words of `--row`, in their order.
    fn row_with_words(&self, report: &Report) -> Result<Vec<Value>> {
        let has_words = |row: &Vec<Value>| {
            let mut cells = row.iter();
            self.row.iter().all(|word| cells.any(|cell| is_spelt(cell, &word.text)))
        };
        report.rows().find(has_words).ok_or_else(|| {
            let words: Vec<_> = self.row.iter().map(|word| format!("`{}`", word.text)).collect();
            Error::new(format!("no row of the answer has {}", words.join(" and then ")))
                .hint("if its list is cut short, give the command a larger -k")
        })
    }

    fn in_summary(&self, report: &Report) -> Result<Value> {
        let mut fields = Vec::new();
        for (name, value) in report.summary() {
            match value {
                Value::Record(inner) => {
                    fields.extend(inner.iter().map(|(part, value)| (format!("{name}.{part}"), value)))
                }
                _ => fields.push((name.to_string(), value)),
            }
        }
        match fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(&self.field)) {
            Some(_) if !self.row.is_empty() => {
                Err(Error::new(format!("`{}` is in the summary, which has no rows", self.field))
                    .hint("leave out --row"))
            }
            Some((_, value)) => Ok((*value).clone()),
            None => {
                let names: Vec<_> =
                    report.columns().iter().cloned().chain(fields.into_iter().map(|(name, _)| name)).collect();
                Err(Error::new(format!("the answer has no `{}`", self.field))
                    .hint(format!("it has {}", names.join(", "))))
            }
        }
    }

    /// How far a number may be missed: a whole one not at all, and any other by 2% or by rounding to two places.
    fn margin_for(&self, value: &Value) -> f64 {
        self.within.unwrap_or(match value {
            Value::Number(number) | Value::Count(number) if number.fract() != 0.0 => {
                (TOLERANCE * number.abs()).max(if number.abs() < 0.01 { 0.0 } else { 0.005 })
            }
            _ => 0.0,
        })
    }
}

impl Exercise {
    /// Finds the right answer in the report of the step's last command.
    pub fn solve(&self, report: &Report) -> Result<Solution> {
        let is_chosen = |value: &Value| self.choices.iter().any(|choice| is_spelt(value, choice));
        let values =
            self.cell.values(report, |value| self.choices.is_empty() || value.is_numeric() || is_chosen(value))?;
        match &values[0] {
            Value::Word(_) | Value::Text(_) | Value::Flag(_) => self.solve_for_words(&values),
            value => match number_in(value) {
                Some(number) => self.solve_for_number(number, value),
                None => Err(Error::new(format!("`{}` is not one word or number here", self.cell.field))
                    .hint(format!("it is {}", text::truncate(&value.shown(), 60)))),
            },
        }
    }

    fn solve_for_words(&self, values: &[Value]) -> Result<Solution> {
        if self.cell.within.is_some() {
            return Err(Error::new("--within is for a number, and the answer is a word").hint("leave it out"));
        }
        if self.choices.is_empty() {
            let shown: Vec<_> = values.iter().map(Value::shown).collect();
            let accepted = Accepted::Words(values.iter().flat_map(|value| [value.exact(), value.shown()]).collect());
            return Ok(Solution { shown: text::truncate(&shown.join(" or "), 200).into(), accepted });
        }
        let is_right = |choice: &&String| values.iter().any(|value| is_spelt(value, choice));
        let right: Vec<_> = self.choices.iter().filter(is_right).cloned().collect();
        if right.is_empty() {
            return Err(no_choice_is(&values[0]).hint("add it, or narrow the command to the choices with --only"));
        }
        Ok(Solution { shown: text::escape(&right.join(" or ")).into(), accepted: Accepted::Choices(right) })
    }

    fn solve_for_number(&self, number: f64, value: &Value) -> Result<Solution> {
        let margin = self.cell.margin_for(value) + ROUNDING_ERROR;
        let exact = value.shown().trim_end_matches(".0000").to_owned();
        if self.choices.is_empty() {
            return Ok(Solution { shown: exact, accepted: Accepted::Number { value: number, margin } });
        }
        let near = self.choices.iter().filter_map(|choice| {
            let figure = choice.split_whitespace().find_map(Figure::read)?;
            let miss = (figure.value - number).abs();
            (miss <= margin.max(figure.rounding)).then_some((choice, miss))
        });
        let (choice, _) = near.min_by(|a, b| a.1.total_cmp(&b.1)).ok_or_else(|| {
            no_choice_is(value).hint("one must have that figure, rounded if you like; --within allows it a margin")
        })?;
        let is_exact = Figure::read(choice).is_some_and(|figure| figure.value == number);
        let shown = if is_exact { choice.clone() } else { format!("{choice} ({exact})") };
        Ok(Solution { shown: text::escape(&shown).into(), accepted: Accepted::Choices(vec![choice.clone()]) })
    }
}

fn no_choice_is(value: &Value) -> Error {
    Error::new(format!("the answer is {}, which is none of the choices", text::truncate(&value.shown(), 60)))
}

impl Solution {
    /// Whether a guess, or the text of a choice, is right.
    pub fn accepts(&self, guess: &str) -> bool {
        match &self.accepted {
            Accepted::Words(words) => words.iter().any(|word| text::fold(word) == text::fold(&Term::from(guess).text)),
            Accepted::Choices(choices) => choices.iter().any(|choice| choice == guess),
            Accepted::Number { value, margin } => {
                Figure::read(guess).is_some_and(|guess| (guess.value - value).abs() <= *margin)
            }
        }
    }

    /// Whether a screen shows the answer. One of several choices may stand there, and so may a figure of one or two
    /// digits, by chance.
    pub fn is_given_away_by(&self, screen: &str) -> bool {
        match &self.accepted {
            Accepted::Words(words) => words.iter().any(|word| is_on_screen(word, screen)),
            Accepted::Choices(_) => false,
            Accepted::Number { value, .. } => screen
                .split(|c: char| !c.is_ascii_digit() && !".,-".contains(c))
                .filter(|piece| piece.chars().filter(char::is_ascii_digit).count() > 2)
                .filter_map(Figure::read)
                .any(|figure| (figure.value - value).abs() <= figure.rounding),
        }
    }
}

impl Answer for Solution {
    fn report(&self) -> Report<'_> {
        Report::default()
    }
}

fn is_spelt(value: &Value, word: &str) -> bool {
    [value.exact(), value.shown()].iter().any(|spelling| text::fold(spelling) == text::fold(word))
}

fn number_in(value: &Value) -> Option<f64> {
    match *value {
        Value::Whole(number) => Some(number as f64),
        Value::Integer(number) => Some(number as f64),
        Value::Count(number) | Value::Number(number) => Some(number).filter(|number| number.is_finite()),
        _ => None,
    }
}

/// A number as a person wrote it.
struct Figure {
    value: f64,
    /// Half a unit of its last digit.
    rounding: f64,
}

impl Figure {
    /// Reads such forms as `0.75`, `0,75`, `75%`, `3/4`, `1,500` and `−60°`.
    fn read(written: &str) -> Option<Self> {
        let written = written.trim().trim_end_matches([',', '.', ':', ';', '°']).replace('−', "-");
        if let Some((above, below)) = written.split_once('/') {
            return Some(Self { value: Self::decimal(above)?.value / Self::decimal(below)?.value, rounding: 0.0 });
        }
        match written.strip_suffix('%') {
            Some(percent) => Self::decimal(percent)
                .map(|whole| Self { value: whole.value / 100.0, rounding: whole.rounding / 100.0 }),
            None => Self::decimal(&written),
        }
    }

    fn decimal(written: &str) -> Option<Self> {
        let written = written.trim();
        let marks_thousands = !written.trim_start_matches(['-', '+']).starts_with("0,")
            && written.split('.').next()?.split(',').skip(1).all(|group| group.len() == 3);
        let written = written.replace(',', if marks_thousands { "" } else { "." });
        let places = written.split_once('.').map_or(0, |(_, decimals)| decimals.len());
        let value = written.parse().ok().filter(|value: &f64| value.is_finite())?;
        Some(Self { value, rounding: 0.5 / 10f64.powi(places as i32) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn solve(ask: &str, choices: &[&str]) -> Result<Solution> {
        let rows = [("toad", 0.6512, 1500usize), ("lion", 0.0944, 7), ("tiger", 0.0944, 3), ("newt", 0.0016, 1)];
        let report = Report::of(["word", "cosine", "count"], &rows, |row| [row.0.into(), row.1.into(), row.2.into()]);
        let exercise = Exercise {
            line: 1,
            cell: AskArgs::from_line(ask).unwrap()?,
            choices: choices.iter().map(|&choice| choice.into()).collect(),
            commands_before: 0,
            explanation: Vec::new(),
            markdown: String::new(),
        };
        exercise.solve(&report.with("share", 0.75).with("expected", Value::record([("rank", 5usize.into())])))
    }

    #[test]
    fn a_guess_is_judged_by_the_cell_that_is_named() {
        for (ask, right, wrong) in [
            ("ask word", "Toad", "lion"),
            ("ask word --row 2", "tiger", "toad"),
            ("ask cosine", "0,64", "0.63"),
            ("ask cosine --within 0.1", "0.6", "0.5"),
            ("ask cosine --row lion", ".09", "0.1"),
            ("ask cosine --row newt", "0.0016", "0"),
            ("ask count", "1,500", "1499"),
            ("ask share", "3/4", "three"),
            ("ask share", "75%", "75"),
            ("ask expected.rank", "5", "4"),
        ] {
            let solution = solve(ask, &[]).unwrap();
            assert!(solution.accepts(right) && !solution.accepts(wrong), "{ask}: {solution:?}");
        }
    }

    #[test]
    fn the_right_choice_is_the_highest_in_the_list_or_the_nearest_figure() {
        assert_eq!(solve("ask word", &["newt", "Lion"]).unwrap().shown, "Lion");
        assert_eq!(solve("ask word", &["tiger", "newt", "lion"]).unwrap().shown, "tiger or lion");
        assert_eq!(solve("ask cosine", &["about 1", "about 0.7", "0"]).unwrap().shown, "about 0.7 (0.6512)");
    }

    #[test]
    fn a_question_with_no_answer_says_why() {
        for (ask, choices, mistake) in [
            ("ask score", &[][..], "it has word, cosine, count, share, expected.rank"),
            ("ask word --row 9", &[], "no row 9"),
            ("ask word --row 0", &[], "no row 0"),
            ("ask cosine --row frog", &[], "no row of the answer has `frog`"),
            ("ask share --row 1", &[], "leave out --row"),
            ("ask word --within 1", &[], "is for a number"),
            ("ask word", &["cat", "dog"], "toad, which is none of the choices"),
            ("ask cosine", &["0.2", "0.9"], "0.6512, which is none of the choices"),
            ("ask", &[], "<FIELD>"),
        ] {
            let error = solve(ask, choices).unwrap_err().to_string();
            assert!(error.contains(mistake), "{ask}: {error}");
        }
    }
}
