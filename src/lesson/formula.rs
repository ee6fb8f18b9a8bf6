//! A formula, from plain text or everyday LaTeX to a row of text and fractions.

use std::iter::Peekable;
use std::str::Chars;

use crate::text;

/// The most bytes of a formula. This also bounds how deeply it nests.
const MAX_BYTES: usize = 400;

/// The commands that stand for some text.
const SYMBOLS: &[(&str, &str)] = &[
    ("alpha", "α"),
    ("beta", "β"),
    ("theta", "θ"),
    ("lambda", "λ"),
    ("mu", "μ"),
    ("sigma", "σ"),
    ("Sigma", "Σ"),
    ("sum", "Σ"),
    ("prod", "Π"),
    ("cdot", "·"),
    ("times", "×"),
    ("approx", "≈"),
    ("le", "≤"),
    ("leq", "≤"),
    ("ge", "≥"),
    ("geq", "≥"),
    ("neq", "≠"),
    ("in", "∈"),
    ("to", "→"),
    ("infty", "∞"),
    ("dots", "…"),
    ("ldots", "…"),
    ("top", "T"),
    ("mid", "|"),
    ("|", "‖"),
    ("{", "{"),
    ("}", "}"),
    ("left", ""),
    ("right", ""),
    ("quad", " "),
    (",", " "),
    (";", " "),
    (" ", " "),
];
/// The commands that stand for their own names.
const FUNCTIONS: [&str; 7] = ["cos", "sin", "log", "ln", "exp", "max", "min"];
/// The commands that only choose a typeface for what follows.
const TYPEFACES: [&str; 6] = ["text", "mathrm", "mathbf", "mathit", "operatorname", "vec"];
/// The characters that have a raised form, and those forms.
const RAISED: [&str; 2] = ["0123456789+-inT", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻ⁱⁿᵀ"];
/// The same for lowered forms.
const LOWERED: [&str; 2] = ["0123456789ijkn", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖₙ"];

/// A formula's parts, from left to right. Their text is escaped.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Formula(pub Vec<Part>);

/// A part of a formula.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    /// Text on the line.
    Text(String),
    /// A numerator over a denominator.
    Fraction(String, String),
}

impl Formula {
    /// Reads a paragraph such as `$$ \frac{a}{b} $$`. It gives `None` for any other, and for LaTeX that it could not
    /// set faithfully, which is then better shown as it is written.
    pub fn parse(paragraph: &str) -> Option<Self> {
        let source = paragraph.trim().strip_prefix("$$")?.strip_suffix("$$")?;
        if source.len() > MAX_BYTES || source.contains('$') {
            return None;
        }
        let source = source.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut letters = source.chars().peekable();
        let mut parts = Vec::new();
        while letters.peek().is_some() {
            match (next_part(&mut letters)?, parts.last_mut()) {
                (Part::Text(more), Some(Part::Text(text))) => text.push_str(&more),
                (part, _) => parts.push(part),
            }
        }
        let tidy = |part: &str| text::escape(part.trim()).into_owned();
        let parts = parts.iter().map(|part| match part {
            Part::Text(text) => Part::Text(tidy(text)),
            Part::Fraction(above, below) => Part::Fraction(tidy(above), tidy(below)),
        });
        let parts: Vec<_> = parts.filter(|part| *part != Part::Text(String::new())).collect();
        (!parts.is_empty()).then_some(Self(parts))
    }

    /// The formula in rows of equal width: three if it has a fraction, and otherwise one.
    pub fn rows(&self) -> Vec<String> {
        let column = |part: &Part| match part {
            Part::Text(text) => [String::new(), text.clone(), String::new()],
            Part::Fraction(above, below) => {
                [above.clone(), "─".repeat(text::width(above).max(text::width(below))), below.clone()]
            }
        };
        let columns: Vec<_> = self.0.iter().map(column).collect();
        let row = |row: usize| {
            let centred = |cells: &[String; 3]| {
                let width = text::width(&cells[1]);
                text::pad(&(" ".repeat((width - text::width(&cells[row])) / 2) + &cells[row]), width)
            };
            columns.iter().map(centred).collect::<Vec<_>>().join(" ")
        };
        (0..3).map(row).filter(|row| !row.trim().is_empty()).collect()
    }

    /// The formula on one line.
    pub fn inline(&self) -> String {
        self.0.iter().map(Part::inline).collect::<Vec<_>>().join(" ")
    }
}

impl Part {
    fn inline(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Fraction(above, below) => format!("({} / {})", bracketed(above), bracketed(below)),
        }
    }
}

/// Reads a character, a command with its arguments, or a group in braces.
fn next_part(letters: &mut Peekable<Chars>) -> Option<Part> {
    let text = match letters.next()? {
        '\\' => match &*command_name(letters)? {
            "frac" | "dfrac" => return Some(Part::Fraction(argument(letters)?, argument(letters)?)),
            "sqrt" if letters.peek() != Some(&'[') => format!("√{}", bracketed(&argument(letters)?)),
            name if TYPEFACES.contains(&name) => argument(letters)?,
            name if FUNCTIONS.contains(&name) && letters.peek() == Some(&'\\') => format!("{name} "),
            name if FUNCTIONS.contains(&name) => name.into(),
            name => SYMBOLS.iter().find(|(known, _)| *known == name)?.1.into(),
        },
        '{' => {
            let mut group = String::new();
            while letters.next_if_eq(&'}').is_none() {
                group += &next_part(letters)?.inline();
            }
            group
        }
        '}' => return None,
        '^' => script('^', &argument(letters)?, RAISED),
        '_' => script('_', &argument(letters)?, LOWERED),
        letter => letter.into(),
    };
    Some(Part::Text(text))
}

fn command_name(letters: &mut Peekable<Chars>) -> Option<String> {
    let name: String = std::iter::from_fn(|| letters.next_if(char::is_ascii_alphabetic)).collect();
    if name.is_empty() { letters.next().map(String::from) } else { Some(name) }
}

fn argument(letters: &mut Peekable<Chars>) -> Option<String> {
    letters.next_if_eq(&' ');
    next_part(letters).map(|part| part.inline())
}

/// Text in its raised or lowered forms, or after its sign if Unicode lacks one of them.
fn script(sign: char, text: &str, [usual, moved]: [&str; 2]) -> String {
    let form = |letter| usual.chars().zip(moved.chars()).find(|(known, _)| *known == letter).map(|(_, form)| form);
    text.chars().map(form).collect::<Option<_>>().unwrap_or_else(|| format!("{sign}{}", bracketed(text)))
}

/// Text in brackets, unless it is one name or number.
fn bracketed(text: &str) -> String {
    if text.chars().all(|c| c.is_alphanumeric() || c == '.') { text.into() } else { format!("({text})") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fractions_are_stacked_and_scripts_are_raised_or_lowered() {
        let formula = Formula::parse(r"$$ \text{PMI} = \log_2 \frac{P(w,c)}{P(w)\,P(c)} $$").unwrap();
        assert_eq!(formula.rows(), ["            P(w,c)  ", "PMI = log₂ ─────────", "           P(w) P(c)"]);
        let formula = Formula::parse(r"$$|v| = \sqrt{\sum_i v_i^2 + \frac{1}{a-b}} \cdot c^{0.75}$$").unwrap();
        assert_eq!(formula.rows(), ["|v| = √(Σᵢ vᵢ² + (1 / (a-b))) · c^0.75"]);
    }

    #[test]
    fn what_cannot_be_set_faithfully_is_no_formula() {
        for paragraph in [r"$$\binom{a}{b}$$", r"$$\frac{a}$$", "$${a$$", "$$a}$$", "$$ $$", "$$a$$ or $$b$$", "$$"] {
            assert_eq!(Formula::parse(paragraph), None, "{paragraph}");
        }
    }
}
