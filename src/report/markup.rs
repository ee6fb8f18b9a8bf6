//! A report as a table for a document, in Markdown or LaTeX. Its numbers are rounded as on screen.

use std::io::{self, Write};

use super::{Report, Value, table};
use crate::plot::grid::Cell;
use crate::text;

/// What is set, with its text escaped as for a terminal.
struct Table<'a> {
    /// Each name, and whether its column is one of numbers.
    header: Vec<Cell>,
    rows: Box<dyn Iterator<Item = Vec<String>> + 'a>,
    /// What is said under it.
    remark: String,
}

impl<'a> Table<'a> {
    /// The report's grid, or its rows, or else its summary.
    fn of(report: &'a Report) -> Self {
        if let Some(grid) = report.grid.as_ref().map(|grid| grid()) {
            let rows = grid.rows.into_iter().map(|row| row.into_iter().map(|cell| cell.text).collect());
            return Self { header: grid.header, rows: Box::new(rows), remark: grid.caption };
        }
        let fields = report.summary.iter().filter(|(_, value)| *value != Value::Null);
        let shown = |(name, value): &(&str, Value)| vec![table::field_name(name, value), value.shown()];
        if report.columns.is_empty() {
            let header = ["field", "value"].map(Cell::words).into();
            return Self { header, rows: Box::new(fields.map(shown)), remark: String::new() };
        }
        let mut header: Vec<Cell> = report.columns.iter().map(|name| Cell::words(text::escape(name))).collect();
        for row in report.rows() {
            header.iter_mut().zip(&row).for_each(|(name, value)| name.is_number |= value.is_numeric());
        }
        let headlines = fields.filter(|(name, _)| report.headlines.contains(name));
        let remark = headlines.map(|field| shown(field).join(": ")).collect::<Vec<_>>().join("; ");
        Self { header, rows: Box::new(report.rows().map(|row| row.iter().map(Value::shown).collect())), remark }
    }
}

/// Writes a table as GitHub and Pandoc read it.
pub fn markdown(out: &mut impl Write, report: &Report, title: Option<&str>) -> io::Result<()> {
    let Table { header, rows, remark } = Table::of(report);
    let line = |cells: Vec<String>| {
        format!("| {} |", cells.iter().map(|cell| for_markdown(cell)).collect::<Vec<_>>().join(" | "))
    };
    if let Some(title) = title {
        writeln!(out, "**{}**\n", for_markdown(&text::escape(title.trim())))?;
    }
    let rule: String = header.iter().map(|name| if name.is_number { "--:|" } else { "---|" }).collect();
    writeln!(out, "{}\n|{rule}", line(header.into_iter().map(|name| name.text).collect()))?;
    for row in rows {
        writeln!(out, "{}", line(row))?;
    }
    if remark.is_empty() { Ok(()) } else { writeln!(out, "\n*{}*", for_markdown(remark.trim())) }
}

/// Writes a `tabular` that needs no package. With a title it is a float with that caption.
pub fn latex(out: &mut impl Write, report: &Report, title: Option<&str>) -> io::Result<()> {
    let Table { header, rows, remark } = Table::of(report);
    let line = |cells: Vec<String>| cells.iter().map(|cell| for_latex(cell)).collect::<Vec<_>>().join(" & ") + r" \\";
    if let Some(title) = title {
        writeln!(out, "\\begin{{table}}\n\\centering\n\\caption{{{}}}", for_latex(&text::escape(title)))?;
    }
    let columns: String = header.iter().map(|name| if name.is_number { 'r' } else { 'l' }).collect();
    writeln!(out, "\\begin{{tabular}}{{{columns}}}\n\\hline")?;
    writeln!(out, "{}\n\\hline", line(header.into_iter().map(|name| name.text).collect()))?;
    for row in rows {
        writeln!(out, "{}", line(row))?;
    }
    writeln!(out, "\\hline\n\\end{{tabular}}")?;
    if !remark.is_empty() {
        writeln!(out, "\\par\\smallskip{{\\small {}}}\\par", for_latex(&remark))?;
    }
    if title.is_some() { writeln!(out, "\\end{{table}}") } else { Ok(()) }
}

/// Text that Markdown shows as it is, and does not make a link of.
fn for_markdown(words: &str) -> String {
    let mut escaped = String::new();
    for letter in words.chars() {
        if r"\`*_[]<>|~^&$".contains(letter) {
            escaped.push('\\');
        }
        escaped.push(letter);
    }
    // No backslash stops an email address from becoming a link, but an empty comment inside it does.
    escaped.replace("://", r"\://").replace("www.", r"www\.").replace('@', "@<!---->")
}

/// Text that LaTeX shows as it is.
fn for_latex(words: &str) -> String {
    let is_negative_number = words.strip_prefix('-').is_some_and(|rest| rest.replace(',', "").parse::<f64>().is_ok());
    let mut escaped = String::new();
    for (place, letter) in words.char_indices() {
        let is_doubled = words[place + letter.len_utf8()..].starts_with(letter);
        match letter {
            '{' | '}' | '$' | '&' | '#' | '%' | '_' => escaped.extend(['\\', letter]),
            // At the start of a row these would belong to the `\\` before.
            '[' | '*' => escaped.extend(['{', letter, '}']),
            '-' if place == 0 && (is_negative_number || words == "-∞") => escaped += "$-$",
            // Two of these would be set as one sign.
            '-' | '\'' | ',' if is_doubled => escaped.extend([letter, '{', '}']),
            _ => match LATEX_SIGNS.iter().find(|(sign, _)| *sign == letter) {
                Some((_, command)) => escaped += command,
                None => escaped.push(letter),
            },
        }
    }
    escaped
}

/// The signs that LaTeX would obey, set as others, or not know: those of ASCII, and those that firth itself writes.
const LATEX_SIGNS: [(char, &str); 14] = [
    ('\\', r"\textbackslash{}"),
    ('^', r"\textasciicircum{}"),
    ('~', r"\textasciitilde{}"),
    ('<', r"\textless{}"),
    ('>', r"\textgreater{}"),
    ('|', r"\textbar{}"),
    ('`', r"\textasciigrave{}"),
    ('"', r#"\texttt{\char34}"#),
    ('−', "$-$"),
    ('∞', r"$\infty$"),
    ('α', r"$\alpha$"),
    ('ρ', r"$\rho$"),
    ('≤', r"$\leq$"),
    ('≥', r"$\geq$"),
];

#[cfg(test)]
mod tests {
    use crate::report::{OutputFormat, Printer, Report};

    fn printed(format: OutputFormat) -> String {
        let rows = [(r"[a]|\input{b}", -0.5), ("<b>*x*</b> http://a.b --^^5c 5%\n", 2.0)];
        let report = Report::of(["word", "log_dice"], &rows, |&(word, value)| [word.into(), value.into()]);
        let mut out = Vec::new();
        let mut printer = Printer::new(&mut out, format, 80).titled(Some("R&D".into()));
        printer.print(&report.with_headline("cosine", 0.25), &[]).unwrap();
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn words_stay_text_in_markdown() {
        let expected = r"**R\&D**

| word | log\_dice |
|---|--:|
| \[a\]\|\\input{b} | -0.5000 |
| \<b\>\*x\*\</b\> http\://a.b --\^\^5c 5%\\n | 2.0000 |

*cosine: 0.2500*
";
        assert_eq!(printed(OutputFormat::Markdown), expected);
    }

    #[test]
    fn words_stay_text_in_latex() {
        let expected = r"\begin{table}
\centering
\caption{R\&D}
\begin{tabular}{lr}
\hline
word & log\_dice \\
\hline
{[}a]\textbar{}\textbackslash{}input\{b\} & $-$0.5000 \\
\textless{}b\textgreater{}{*}x{*}\textless{}/b\textgreater{} http://a.b -{}-\textasciicircum{}\textasciicircum{}5c 5\%\textbackslash{}n & 2.0000 \\
\hline
\end{tabular}
\par\smallskip{\small cosine: 0.2500}\par
\end{table}
";
        assert_eq!(printed(OutputFormat::Latex), expected);
    }
}
