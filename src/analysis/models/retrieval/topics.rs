//! Reading queries in TREC's layouts, which are not tables with a header.

use std::sync::LazyLock;

use regex::Regex;

use crate::input::sheet::{self, Separator};

/// Each query's id and text, if the file is `<top>` blocks, or lines of an id, a tab and a text with no header.
/// `is_judged` tells an id from a heading.
pub fn read_topics(text: &str, is_judged: impl Fn(&str) -> bool) -> Option<Vec<(String, String)>> {
    tagged(text).or_else(|| {
        let pair = |row: sheet::TextRow| {
            Some((row.cell(0)?.to_owned(), row.cells.get(1).filter(|_| row.filled().len() <= 2)?.clone()))
        };
        let pairs: Vec<_> = sheet::text_rows(text, Separator::Tab).map(pair).collect::<Option<_>>()?;
        let (first, _) = pairs.first()?;
        (is_judged(first) || first.contains(|c: char| c.is_ascii_digit())).then_some(pairs)
    })
}

/// The number and the title of each topic. Neither tag need be closed.
fn tagged(text: &str) -> Option<Vec<(String, String)>> {
    const TOPIC: &str = r"(?is)<num>\s*(?:number:)?\s*([^\s<]+).*?<title>\s*(?:topic:)?([^<]*)";
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(TOPIC).ok());
    let topic = |found: regex::Captures| {
        // The early topics are numbered 051, and their judgements 51.
        let id = found[1].parse::<u64>().map_or_else(|_| found[1].into(), |number| number.to_string());
        (id, found[2].split_whitespace().collect::<Vec<_>>().join(" "))
    };
    let topics: Vec<_> = PATTERN.as_ref()?.captures_iter(text).map(topic).collect();
    (text.trim_start().starts_with('<') && !topics.is_empty()).then_some(topics)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn topics_and_bare_lines_are_read_and_a_table_is_left_alone() {
        let read = |text| read_topics(text, |_| false);
        let expected = Some(vec![("51".into(), "otter holts".into()), ("52".into(), "tide, tables".into())]);
        let tagged = "<top>\n<num> Number: 051\n<title> Topic: otter\n holts\n\n<desc> Where?\n</top>\n\
                      <top><num>52</num><title>tide, tables</title></top>";
        assert_eq!(read(tagged), expected);
        assert_eq!(read("51\totter holts\n\n52\ttide, tables\n"), expected);
        assert_eq!(read("id\ttext\n51\totter holts\n"), None);
    }
}
