//! Words and numbers as text: escaping, measuring, folding and formatting.

use std::borrow::Cow;
use std::fmt::Write;
use std::sync::LazyLock;

use regex::{Captures, Regex};
use unicode_normalization::UnicodeNormalization;
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

/// A word's bytes as a string, with each invalid byte written `\xNN` so that distinct words stay distinct.
pub fn from_bytes(bytes: &[u8]) -> Cow<'_, str> {
    if let Ok(text) = str::from_utf8(bytes) {
        return text.into();
    }
    let mut text = String::new();
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        for byte in chunk.invalid() {
            let _ = write!(text, "\\x{byte:02x}");
        }
    }
    text.into()
}

/// Text with each byte of its hidden characters written `\xNN`, so that it can be typed, pasted and read back.
pub fn typeable(text: &str) -> String {
    let spell = |c: char| c.to_string().bytes().map(|byte| format!("\\x{byte:02x}")).collect();
    let has_no_base = |at: usize, c: char| at == 0 && c.width() == Some(0);
    text.char_indices()
        .map(|(at, c)| if is_hidden(c) || has_no_base(at, c) { spell(c) } else { c.to_string() })
        .collect()
}

/// The inverse of [`from_bytes`] and [`typeable`]: each `\xNN` that is not printable ASCII becomes that byte.
pub fn to_bytes(text: &str) -> Vec<u8> {
    let mut pieces = text.split("\\x");
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.get(..2).and_then(|hex| u8::from_str_radix(hex, 16).ok()) {
            Some(byte @ (..0x20 | 0x7f..)) => bytes.extend([&[byte], &piece.as_bytes()[2..]].concat()),
            _ => bytes.extend([b"\\x", piece.as_bytes()].concat()),
        }
    }
    bytes
}

/// Whether a character would steer a terminal, reorder the line or not show at all.
pub fn is_hidden(c: char) -> bool {
    c.is_control()
        || (c.is_whitespace() && c != ' ')
        || matches!(c, '\u{ad}' | '\u{61c}' | '\u{180e}' | '\u{200b}' | '\u{200e}' | '\u{200f}')
        || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{206f}' | '\u{feff}' | '\u{fff9}'..='\u{fffb}')
        || matches!(c, '\u{fffe}' | '\u{ffff}')
}

/// Spells out control, bidirectional and invisible characters. All outside text passes through here
/// before it reaches a terminal. Escaping twice changes nothing.
pub fn escape(text: &str) -> Cow<'_, str> {
    if !text.contains(is_hidden) {
        return text.into();
    }
    let mut escaped = String::new();
    for c in text.chars() {
        match c {
            '\x1b' => escaped.push_str("\\e"),
            c if is_hidden(c) => escaped.extend(c.escape_default()),
            c => escaped.push(c),
        }
    }
    escaped.into()
}

/// A word as a terminal shows it: escaped, with a space at either end made visible as `␣`, and a leading
/// combining mark given a `◌` to sit on.
pub fn show(word: &str) -> String {
    if word.is_empty() {
        return "\"\"".into();
    }
    let word = escape(word);
    let rest = word.trim_start_matches(' ');
    let core = rest.trim_end_matches(' ');
    let base = if core.graphemes(true).next().is_some_and(|first| first.width() == 0) { "◌" } else { "" };
    format!("{}{base}{core}{}", "␣".repeat(word.len() - rest.len()), "␣".repeat(rest.len() - core.len()))
}

/// The word that [`show`] wrote as this, so that what is on screen can be pasted back.
pub fn unshow(shown: &str) -> String {
    static ESCAPE: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(r"\\u\{([0-9a-f]{1,6})\}|\\[nrte]|␣|^◌").ok());
    let meaning = |found: &Captures| match &found[0] {
        "\\n" => Some('\n'),
        "\\r" => Some('\r'),
        "\\t" => Some('\t'),
        "\\e" => Some('\x1b'),
        "␣" => Some(' '),
        _ => found.get(1).and_then(|hex| char::from_u32(u32::from_str_radix(hex.as_str(), 16).ok()?)),
    };
    let replaced =
        ESCAPE.as_ref().map(|escape| escape.replace_all(shown, |found: &Captures| String::from_iter(meaning(found))));
    replaced.map_or_else(|| shown.into(), String::from)
}

/// The number of terminal cells that escaped text takes.
pub fn width(text: &str) -> usize {
    text.graphemes(true).map(UnicodeWidthStr::width).sum()
}

/// Cuts text to at most `cells`, ending in `…` if anything was cut.
pub fn truncate(text: &str, cells: usize) -> Cow<'_, str> {
    if width(text) <= cells {
        return text.into();
    }
    let kept: String = fitting(text.graphemes(true), cells.saturating_sub(1)).collect();
    if cells == 0 { "".into() } else { format!("{kept}…").into() }
}

/// Cuts text to its last `cells`, starting with `…` if anything was cut.
pub fn truncate_start(text: &str, cells: usize) -> Cow<'_, str> {
    if width(text) <= cells {
        return text.into();
    }
    let kept: usize = fitting(text.graphemes(true).rev(), cells.saturating_sub(1)).map(str::len).sum();
    if cells == 0 { "".into() } else { format!("…{}", &text[text.len() - kept..]).into() }
}

fn fitting<'a>(graphemes: impl Iterator<Item = &'a str>, cells: usize) -> impl Iterator<Item = &'a str> {
    let mut used = 0;
    graphemes.take_while(move |grapheme| {
        used += grapheme.width();
        used <= cells
    })
}

/// Cuts or pads text to exactly `cells`, aligned left.
pub fn pad(text: &str, cells: usize) -> String {
    let text = truncate(text, cells);
    format!("{text}{}", " ".repeat(cells - width(&text)))
}

/// Cuts or pads text to exactly `cells`, aligned right.
pub fn pad_start(text: &str, cells: usize) -> String {
    let text = truncate(text, cells);
    format!("{}{text}", " ".repeat(cells - width(&text)))
}

/// A word with letter case, Unicode form and space against underscore levelled out. İ goes with i.
pub fn fold(word: &str) -> Cow<'_, str> {
    if word.bytes().all(|byte| byte.is_ascii() && !byte.is_ascii_uppercase() && byte != b' ') {
        return word.into();
    }
    if word.is_ascii() {
        return word.chars().map(|c| if c == ' ' { '_' } else { c.to_ascii_lowercase() }).collect();
    }
    word.to_lowercase().replace("i\u{307}", "i").replace(' ', "_").nfc().collect::<String>().into()
}

/// A key that sorts names as a person would: in any letter case, and with `step-900` before `step-1000`.
pub fn natural_key(name: &str) -> String {
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()).map(String::from_utf8_lossy);
    runs.map(|run| if run.as_bytes()[0].is_ascii_digit() { format!("{run:0>20}") } else { run.to_lowercase() })
        .collect()
}

/// A whole number with thousands marked: `11,716`.
pub fn thousands(number: impl TryInto<u64>) -> String {
    let digits = number.try_into().unwrap_or_default().to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// A number of things: `1 word`, `2,000 words`.
pub fn plural(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// A number to a fixed number of places, with `-∞` for minus infinity and never `-0.00`.
pub fn fixed(number: f64, places: usize) -> String {
    if number.is_infinite() {
        return if number < 0.0 { "-∞" } else { "∞" }.into();
    }
    let text = format!("{number:.places$}");
    match text.strip_prefix('-') {
        Some(zero) if zero.bytes().all(|byte| matches!(byte, b'0' | b'.')) => zero.into(),
        _ => text,
    }
}

/// The same, with its sign even if that is `+`.
pub fn signed(number: f64, places: usize) -> String {
    let figure = fixed(number, places);
    if figure.starts_with('-') { figure } else { format!("+{figure}") }
}

/// A count, which has decimals only if distance weighting gave it some.
pub fn count(count: f64) -> String {
    if count.fract() == 0.0 && count >= 0.0 { thousands(count as u64) } else { fixed(count, 2) }
}

/// A large number in a few characters: `2.5M`.
pub fn compact(number: f64) -> String {
    match number {
        1e9.. => format!("{:.1}G", number / 1e9),
        1e6.. => format!("{:.1}M", number / 1e6),
        1e4.. => format!("{:.0}k", number / 1e3),
        _ => format!("{number:.0}"),
    }
}

/// A size in decimal bytes: `90.9 MB`.
pub fn size(bytes: u64) -> String {
    match bytes as f64 {
        bytes @ 1e9.. => format!("{:.1} GB", bytes / 1e9),
        bytes @ 1e6.. => format!("{:.1} MB", bytes / 1e6),
        bytes @ 1e3.. => format!("{:.0} kB", bytes / 1e3),
        _ => format!("{bytes} B"),
    }
}

/// A time in the unit that suits it: `6 s`, `12 min`.
pub fn duration(seconds: f64) -> String {
    match seconds {
        7200.0.. => format!("{:.1} h", seconds / 3600.0),
        120.0.. => format!("{:.0} min", seconds / 60.0),
        _ => format!("{seconds:.0} s"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invalid_bytes_survive_the_round_trip() {
        assert_eq!(from_bytes(b"a\xd0"), "a\\xd0");
        assert_eq!(to_bytes("a\\xd0 \\x41 \\x"), b"a\xd0 \\x41 \\x");
    }

    #[test]
    fn hidden_characters_can_be_typed() {
        assert_eq!(typeable("a\n\u{a0}é"), "a\\x0a\\xc2\\xa0é");
        assert_eq!(to_bytes(&typeable("a\n\u{a0}é")), "a\n\u{a0}é".as_bytes());
    }

    #[test]
    fn nothing_shown_can_steer_a_terminal_or_hide() {
        assert_eq!(show("\x1b]0;x\x07\u{9b}\u{202e}\n"), "\\e]0;x\\u{7}\\u{9b}\\u{202e}\\n");
        assert_eq!(show(" new york "), "␣new york␣");
        assert_eq!(show("\u{301}"), "◌\u{301}");
        assert_eq!(show("\u{a0}"), "\\u{a0}");
    }

    #[test]
    fn what_is_shown_can_be_read_back() {
        for word in [" cat", "\x1b[0m\n\t", "\u{1c}", "\u{301}", "a\u{202e}b "] {
            assert_eq!(unshow(&show(word)), word);
        }
    }

    #[test]
    fn text_is_cut_and_padded_in_cells() {
        assert_eq!(pad("霧猫霧", 4), "霧… ");
        assert_eq!(truncate_start("abcdef", 4), "…def");
        assert_eq!(pad_start("e\u{301}", 2), " e\u{301}");
        assert_eq!(truncate("abc", 0), "");
    }

    #[test]
    fn folding_levels_case_form_and_spaces() {
        assert_eq!(fold("Cafe\u{301} Noir"), fold("café_noir"));
        assert_ne!(fold("cafe"), fold("café"));
    }

    #[test]
    fn numbers_read_naturally() {
        assert_eq!([thousands(11_716), thousands(0), count(2.5)], ["11,716", "0", "2.50"]);
        assert_eq!([fixed(-0.001, 2), fixed(-0.5, 2), fixed(f64::NEG_INFINITY, 2)], ["0.00", "-0.50", "-∞"]);
    }
}
