//! Where sentences end in running text.
//!
//! Unicode's own rules (UAX #29) end one after "Mr." and never before a small letter, which suits neither novels nor
//! text in lower case.

/// Marks that end a sentence if white space follows them.
const STOPS: [char; 7] = ['.', '!', '?', '…', '؟', '।', '۔'];
/// Those of scripts that put no space after them.
const WIDE_STOPS: [char; 3] = ['。', '！', '？'];
/// What may stand between a stop and the end of its sentence.
const CLOSERS: [char; 12] = ['"', '\'', '”', '’', '»', ')', ']', '_', '*', '」', '』', '）'];
/// Abbreviations that nearly always have more of their sentence after them.
const ABBREVIATIONS: [&str; 24] = [
    "mr", "mrs", "ms", "messrs", "dr", "prof", "st", "mt", "rev", "hon", "gen", "col", "capt", "lt", "sgt", "gov",
    "sen", "mme", "mlle", "vs", "cf", "viz", "vol", "fig",
];

fn is_stop(c: char) -> bool {
    STOPS.contains(&c) || WIDE_STOPS.contains(&c)
}

/// Whether a line has the mark of a sentence's end as its last.
pub(super) fn ends_sentence(line: &str) -> bool {
    line.trim_end().trim_end_matches(CLOSERS).ends_with(is_stop)
}

/// Whether it has one anywhere.
pub(super) fn holds_end(line: &str) -> bool {
    line.contains(WIDE_STOPS) || line.split_whitespace().any(ends_sentence)
}

/// The sentences of a text, with the white space after each. Run together they give the text.
pub fn sentences(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut ends = Vec::new();
    let mut offset = 0;
    for chunk in text.utf8_chunks() {
        let mut rest = chunk.valid();
        while let Some(length) = first_end(rest) {
            offset += length;
            ends.push(offset);
            rest = &rest[length..];
        }
        offset += rest.len() + chunk.invalid().len();
    }
    if ends.last() != Some(&text.len()) {
        ends.push(text.len());
    }
    let mut start = 0;
    ends.into_iter().map(move |end| &text[std::mem::replace(&mut start, end)..end])
}

/// The length of the first sentence, if it ends.
fn first_end(text: &str) -> Option<usize> {
    let mut has_capital = false;
    let mut searched = 0;
    loop {
        let stop = searched + text[searched..].find(is_stop)?;
        has_capital |= text[searched..stop].contains(char::is_uppercase);
        let after_marks = text[stop..].trim_start_matches(|c| is_stop(c) || CLOSERS.contains(&c));
        let next = after_marks.trim_start();
        let is_spaced = next.len() < after_marks.len();
        // In text with capitals, a small letter goes on with the sentence: "Is it?" she said.
        let goes_on = has_capital && next.starts_with(char::is_lowercase);
        let is_abbreviation = text[stop..].starts_with('.') && ends_in_abbreviation(&text[..stop]);
        if text[stop..].starts_with(WIDE_STOPS) || (is_spaced && !goes_on && !is_abbreviation) {
            return Some(text.len() - next.len());
        }
        searched = text.len() - next.len();
    }
}

/// Whether the last word is a title, an initial, or the last letter of `e.g`.
fn ends_in_abbreviation(text: &str) -> bool {
    let before = text.trim_end_matches(char::is_alphanumeric);
    let word = &text[before.len()..];
    let is_letter = word.chars().count() == 1 && word.starts_with(char::is_alphabetic);
    let is_initial = is_letter && word != "I" && word.starts_with(char::is_uppercase);
    is_initial
        || (is_letter && before.ends_with('.'))
        || ABBREVIATIONS.iter().any(|known| known.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parted(text: &str) -> String {
        String::from_utf8(sentences(text.as_bytes()).collect::<Vec<_>>().join(&b'|')).unwrap()
    }

    #[test]
    fn a_sentence_ends_at_a_stop_that_is_not_an_abbreviations() {
        let expected = [
            "Mr. J. Hollow came, e.g. Monday. |\"Is it?\" she said. |So did I. |Yes!\n",
            "pi is 3.14. |is it?  |yes",
            "他来了。|「好！」|我走了",
            "",
        ];
        for sentences in expected {
            assert_eq!(parted(&sentences.replace('|', "")), sentences);
        }
    }
}
