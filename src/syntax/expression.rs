//! Word arithmetic as text: `paris - france + 0.5*italy` and `man:king::woman:?`.

use std::fmt::{self, Display};
use std::str::FromStr;

use crate::error::{Error, Result};
use crate::model::{Term, Vocabulary, WordId};

/// How deeply brackets may nest.
pub const MAX_DEPTH: usize = 64;
/// How many words an expression may have.
pub const MAX_WORDS: usize = 1000;
/// How many hyphens a word may have and still be recognised with a minus sign straight after it.
const MAX_HYPHENS: usize = 8;

/// A weighted sum of words, with its brackets multiplied out.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Expression {
    /// Each word with its weight, in the order written.
    pub terms: Vec<(Term, f64)>,
    /// The fourth word of `a:b::c:d`, if it was given.
    pub expected: Option<Term>,
}

impl Expression {
    /// The first word minus the second plus the third.
    pub fn analogy(words: impl IntoIterator<Item = Term>) -> Self {
        Self { terms: words.into_iter().zip([1.0, -1.0, 1.0]).collect(), expected: None }
    }

    /// Reads an expression meant for a vocabulary. Text that is itself one of its words, such as `c++` or
    /// `new york`, is that word and needs no quotes.
    pub fn read(text: &str, words: &Vocabulary) -> Result<Self> {
        Self::read_by(text, words, Vocabulary::find)
    }

    /// The same for a keystroke, which [waits for no index](Vocabulary::find_at_once).
    pub fn read_at_once(text: &str, words: &Vocabulary) -> Result<Self> {
        Self::read_by(text, words, Vocabulary::find_at_once)
    }

    fn read_by(text: &str, words: &Vocabulary, find: fn(&Vocabulary, &Term) -> Option<WordId>) -> Result<Self> {
        let whole = Term::from(text.trim());
        if words.find_exact(&whole).is_some() {
            return Ok(whole.into());
        }
        text.parse().or_else(|error: Error| match find(words, &whole) {
            Some(_) => Ok(whole.into()),
            None => Err(match Self::of_bare_words(text, |term| find(words, term).is_some()) {
                Some(meant) => error.offer(meant),
                None => error,
            }),
        })
    }

    /// What a few words with no signs between them may stand for: three are an analogy, and others are a sum.
    fn of_bare_words(text: &str, is_word: impl Fn(&Term) -> bool) -> Option<Self> {
        let words: Vec<Term> = text.split_whitespace().map(Term::bare).collect();
        let is_plain = |word: &Term| !word.needs_quotes() && is_word(word);
        match words.len() {
            _ if !words.iter().all(is_plain) => None,
            3 => Some(Self::analogy(words)),
            2..=6 => Some(Self { terms: words.into_iter().map(|word| (word, 1.0)).collect(), expected: None }),
            _ => None,
        }
    }

    /// Reads an expression in which a hyphen is a minus sign, unless it is inside one of the vocabulary's words.
    pub fn read_with_hyphens_as_minus(text: &str, words: &Vocabulary) -> Result<Self> {
        Parser::read(text, &|word| words.find(&Term::bare(word)).is_some())
    }

    /// Reads an option's value. On a typed line one with spaces needs quotes, so here they may hold a whole sum.
    pub fn read_option(text: &str, words: &Vocabulary) -> Result<Self> {
        let whole = Term::from(text.trim());
        let sum = whole.text.parse::<Self>().ok().filter(|sum| sum.terms.len() > 1 && words.find(&whole).is_none());
        sum.map_or_else(|| Self::read(text, words), Ok)
    }

    /// The word, if the expression is just one.
    pub fn as_word(&self) -> Option<&Term> {
        if let [(term, 1.0)] = &self.terms[..] { Some(term) } else { None }
    }

    /// The places of a, b and c in `terms`, if the expression is b − a + c: "a is to b as c is to what?"
    pub fn as_proportion(&self) -> Option<[usize; 3]> {
        let places = |sign: f64| (0..self.terms.len()).filter(|&at| self.terms[at].1 == sign).collect::<Vec<_>>();
        match (self.terms.len(), &places(-1.0)[..], &places(1.0)[..]) {
            (3, &[a], &[b, c]) => Some([a, b, c]),
            _ => None,
        }
    }
}

impl From<Term> for Expression {
    fn from(term: Term) -> Self {
        Self { terms: vec![(term, 1.0)], expected: None }
    }
}

impl Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (place, (term, weight)) in self.terms.iter().enumerate() {
            f.write_str(match (place, *weight < 0.0) {
                (0, false) => "",
                (0, true) => "- ",
                (_, false) => " + ",
                (_, true) => " - ",
            })?;
            if weight.abs() != 1.0 {
                write!(f, "{}*", weight.abs())?;
            }
            term.fmt(f)?;
        }
        Ok(())
    }
}

impl FromStr for Expression {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Parser::read(text, &|_| true)
    }
}

struct Parser<'a> {
    text: &'a str,
    /// What is still to read, with no space at its start.
    rest: &'a str,
    terms: Vec<(Term, f64)>,
    /// Whether some text is one word, hyphens and all.
    is_word: &'a dyn Fn(&str) -> bool,
}

impl<'a> Parser<'a> {
    fn read(text: &'a str, is_word: &'a dyn Fn(&str) -> bool) -> Result<Expression> {
        let mut parser = Self { text, rest: text.trim_start(), terms: Vec::new(), is_word };
        let expected = if parser.is_at_word_before(':') {
            parser.proportion()?
        } else {
            parser.sum(1.0, 0)?;
            None
        };
        match parser.rest.chars().next() {
            None => Ok(Expression { terms: parser.terms, expected }),
            Some(')') => Err(parser.fail("this bracket closes nothing", "remove it, or add a ( before it")),
            Some(_) => Err(parser.fail("expected + or -", "join words with + or -; put a phrase in double quotes")),
        }
    }

    fn proportion(&mut self) -> Result<Option<Term>> {
        let mut word_before = |colons: &str| {
            let word = self.word()?;
            if self.take(colons) { Ok(word) } else { Err(self.fail(&format!("expected {colons}"), ANALOGY_FORMS)) }
        };
        let a = word_before(":")?;
        let b = word_before("::")?;
        self.terms = vec![(b, 1.0), (a, -1.0), (self.word()?, 1.0)];
        if !self.take(":") || self.rest.is_empty() {
            return Ok(None);
        }
        Ok(Some(self.word()?).filter(|word| *word != Term::bare("?")))
    }

    fn sum(&mut self, weight: f64, depth: usize) -> Result<()> {
        let mut sign = self.sign().or(Some(1.0));
        while let Some(this) = sign {
            self.product(weight * this, depth)?;
            sign = self.sign();
        }
        Ok(())
    }

    fn sign(&mut self) -> Option<f64> {
        [("+", 1.0), ("-", -1.0), ("−", -1.0)].into_iter().find(|(mark, _)| self.take(mark)).map(|(_, sign)| sign)
    }

    fn product(&mut self, mut weight: f64, depth: usize) -> Result<()> {
        if self.is_at_word_before('*') {
            let not_a_number = self.fail("expected a number before *", "write the weight first, as in 0.5*italy");
            weight *= self.word()?.text.parse::<f64>().map_err(|_| not_a_number.clone())?;
            if !weight.is_finite() {
                return Err(not_a_number);
            }
            self.take("*");
        }
        if self.rest.starts_with('(') && depth == MAX_DEPTH {
            return Err(self.fail(&format!("brackets nest more than {MAX_DEPTH} deep"), "multiply some out"));
        }
        if self.take("(") {
            self.sum(weight, depth + 1)?;
            return if self.take(")") { Ok(()) } else { Err(self.fail("expected ) or + or -", "close the bracket")) };
        }
        if self.terms.len() == MAX_WORDS {
            return Err(self.fail(&format!("an expression has at most {MAX_WORDS} words"), "use fewer"));
        }
        let word = self.word_before_any_minus()?;
        self.terms.push((word, weight));
        Ok(())
    }

    /// The next word. If it is unknown but begins with a known one and a hyphen, the longest such is taken.
    fn word_before_any_minus(&mut self) -> Result<Term> {
        let start = self.rest;
        let word = self.word()?;
        if word.quoted || !word.text.contains('-') || (self.is_word)(&word.text) {
            return Ok(word);
        }
        let hyphens = word.text.match_indices('-').take(MAX_HYPHENS + 1).map(|(at, _)| at);
        let Some(end) = hyphens.filter(|&end| (self.is_word)(&start[..end])).last() else { return Ok(word) };
        self.rest = &start[end..];
        Ok(Term::bare(&start[..end]))
    }

    fn word(&mut self) -> Result<Term> {
        let (term, rest) = if self.rest.starts_with('"') {
            Term::read_quoted(self.rest).ok_or_else(|| self.fail("this quote is not closed", "end the word with \""))?
        } else {
            let end = self.rest.find(|c: char| c.is_whitespace() || ":+*()−".contains(c)).unwrap_or(self.rest.len());
            let word = self.rest[..end].trim_end_matches('-');
            if word.is_empty() || word.starts_with('-') {
                return Err(self.fail("expected a word", ANALOGY_FORMS));
            }
            (Term::bare(word), &self.rest[word.len()..])
        };
        self.rest = rest.trim_start();
        Ok(term)
    }

    fn is_at_word_before(&self, mark: char) -> bool {
        let mut ahead = Self { text: "", terms: Vec::new(), ..*self };
        ahead.word().is_ok() && ahead.rest.starts_with(mark)
    }

    fn take(&mut self, mark: &str) -> bool {
        self.rest.strip_prefix(mark).map(|rest| self.rest = rest.trim_start()).is_some()
    }

    fn fail(&self, message: &str, hint: &str) -> Error {
        let before = &self.text[..self.text.len().saturating_sub(self.rest.len())];
        let place = match before.trim() {
            "" => "at the start of the expression".into(),
            read => format!("column {}, after `{}`", before.chars().count() + 1, crate::text::truncate_start(read, 30)),
        };
        Error::new(message).at(place).hint(hint)
    }
}

const ANALOGY_FORMS: &str = "write king - man + woman, or man:king::woman:?; double quotes take any word literally";

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(text: &str) -> String {
        text.parse::<Expression>().map_or_else(|error| error.headline(), |expression| expression.to_string())
    }

    #[test]
    fn weights_and_brackets_are_multiplied_out() {
        assert_eq!(parsed("paris-  france+0.5*italy"), "paris - france + 0.5*italy");
        assert_eq!(parsed("-2 * (a - (b + 1e-1*c))"), "- 2*a + 2*b + 0.2*c");
        assert_eq!(parsed(r#"well-known − "new york" + don't + 1987"#), r#"well-known - "new york" + don't + 1987"#);
    }

    #[test]
    fn a_proportion_is_b_minus_a_plus_c() {
        for text in ["man:king::woman:?", "man : king :: woman", "man:king::woman:"] {
            assert_eq!(text.parse::<Expression>().unwrap(), "king - man + woman".parse().unwrap());
        }
        let full: Expression = "man:king::woman:queen".parse().unwrap();
        assert_eq!((full.as_proportion(), full.expected), (Some([1, 0, 2]), Some(Term::bare("queen"))));
    }

    #[test]
    fn a_mistake_is_placed() {
        assert_eq!(parsed("king - + man"), "column 8, after `king -`: expected a word");
        assert_eq!(parsed("king man"), "column 6, after `king`: expected + or -");
        assert_eq!(parsed("(a + b"), "column 7, after `(a + b`: expected ) or + or -");
        assert_eq!(parsed("a:b:c"), "column 4, after `a:b`: expected ::");
        assert_eq!(parsed("inf*a"), "at the start of the expression: expected a number before *");
        assert!(parsed(&"(".repeat(100_000)).ends_with("brackets nest more than 64 deep"));
        assert!(parsed(&"a+".repeat(100_000)).ends_with("at most 1000 words"));
    }

    #[test]
    fn a_word_of_the_model_needs_no_quotes() {
        let words: Vocabulary = ["c++", "New_York", "\""].into_iter().collect();
        for text in ["c++", "new york", "\""] {
            assert_eq!(Expression::read(text, &words).unwrap().as_word(), Some(&Term::bare(text)));
        }
    }

    #[test]
    fn a_hyphen_is_a_minus_sign_unless_it_is_inside_a_word() {
        let words: Vocabulary = ["king", "man", "woman", "x", "ray", "x-ray"].into_iter().collect();
        let read = |text| Expression::read_with_hyphens_as_minus(text, &words).unwrap().to_string();
        assert_eq!(read("king-man+woman"), "king - man + woman");
        assert_eq!(read("x-ray-man+x-ray"), "x-ray - man + x-ray");
        assert_eq!(read("x - 2*king-man"), "x - 2*king - man");
        assert_eq!(read(r#""king-man"+so-called"#), r#""king-man" + so-called"#);
    }

    #[test]
    fn words_with_no_signs_are_offered_some() {
        let words: Vocabulary = ["paris", "france", "italy"].into_iter().collect();
        let offered = |text| Expression::read(text, &words).unwrap_err().correction().map(String::from);
        assert_eq!(offered("paris france italy").as_deref(), Some("paris - france + italy"));
        assert_eq!(offered("france italy").as_deref(), Some("france + italy"));
        assert_eq!(offered("new york"), None);
    }

    #[test]
    fn whatever_parses_is_written_back_to_the_same_sum() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut sums = 0;
        let pieces = ["a", "é", "2", " ", "+", "-", "*", "(", ")", "\"", ":", "?", "−"];
        for _ in 0..20_000 {
            let text: String = (0..random.usize(1..9)).filter_map(|_| random.choice(pieces)).collect();
            if let Ok(expression) = text.parse::<Expression>() {
                assert_eq!(parsed(&expression.to_string()), expression.to_string(), "{text}");
                sums += 1;
            }
        }
        assert!(sums > 1000);
    }
}
