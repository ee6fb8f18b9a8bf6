//! Reading judgements of relevance ("qrels"), in the layouts of BEIR and TREC.

use std::io::{BufRead, Read};

use hashbrown::HashMap;

use super::Judged;
use crate::error::{Error, Result};
use crate::input::Source;
use crate::input::sheet::{self, Separator, TITLE_LINES, TextRow};
use crate::job::Job;
use crate::text;

/// The largest file of judgements.
const MAX_BYTES: u64 = 256 << 20;

const LAYOUTS: &str = "a line is QUERY ROW GRADE, as in BEIR, or QUERY 0 ROW GRADE, as in TREC";

/// What headings call the query, the row and the grade, without their punctuation.
const HEADINGS: [&[&str]; 3] = [
    &["queryid", "qid", "query", "topic", "topicid"],
    &["corpusid", "docid", "documentid", "docno", "did", "pid", "passageid", "doc", "document", "id"],
    &["score", "relevance", "rel", "grade", "label", "judgement", "judgment"],
];

/// Each query's id with the rows that were judged for it, in the order of the file.
#[derive(Debug, Default, PartialEq)]
pub struct Judgements(pub Vec<(String, Vec<Judged>)>);

impl Judgements {
    /// Reads a file.
    pub fn read(source: &Source, job: &Job) -> Result<Self> {
        let text = source.published_text("file of judgements", MAX_BYTES, job)?;
        let is_json = text.trim_start().starts_with('{');
        let lines = if is_json { json_lines(&text, source)? } else { delimited_lines(&text, source, job)? };
        let mut queries: Vec<(String, Vec<Judged>)> = Vec::new();
        let mut places = HashMap::new();
        let mut grades = HashMap::new();
        for Line { number, query, judged } in lines {
            match grades.insert((query.clone(), judged.key.clone()), judged.grade) {
                Some(earlier) if earlier == judged.grade => continue,
                Some(earlier) => {
                    let message = format!("row {} has the grade {earlier} for query {query} already", judged.key);
                    return Err(Error::new(message).at_line(source, number).hint("keep one of the two lines"));
                }
                None => {}
            }
            let place = *places.entry(query.clone()).or_insert(queries.len());
            if place == queries.len() {
                queries.push((query, Vec::new()));
            }
            queries[place].1.push(judged);
        }
        if queries.is_empty() {
            return Err(Error::new("there are no judgements").at(source).hint(LAYOUTS));
        }
        Ok(Self(queries))
    }

    /// Whether a file starts as judgements do, and so is no benchmark of words.
    pub fn has_heading(source: &Source, job: &Job) -> bool {
        let first_line = source.open_text(None, job).ok().and_then(|text| text.take(200).lines().next()?.ok());
        first_line
            .is_some_and(|line| sheet::text_rows(&line, separator(&line)).any(|row| named_columns(&row).is_some()))
    }
}

struct Line {
    number: u64,
    query: String,
    judged: Judged,
}

/// The separator of the last line, since the first may be a title.
fn separator(text: &str) -> Separator {
    let last = text.lines().rfind(|line| line.contains(char::is_alphanumeric)).unwrap_or_default();
    let fits =
        |separator: &Separator| sheet::text_rows(last, *separator).next().is_some_and(|row| row.filled().len() >= 3);
    let marks = [Separator::Tab, Separator::Semicolon, Separator::Comma, Separator::Bar];
    marks.into_iter().find(fits).unwrap_or(Separator::Spaces)
}

/// The places of the query, the row and the grade, if this row names all three.
fn named_columns(row: &TextRow) -> Option<[usize; 3]> {
    let headings = row.headings();
    let [query, document, grade] =
        HEADINGS.map(|names| names.iter().find_map(|name| headings.iter().position(|heading| heading == name)));
    Some([query?, document?, grade?])
}

fn delimited_lines(text: &str, source: &Source, job: &Job) -> Result<Vec<Line>> {
    let mut columns = None;
    let mut lines = Vec::new();
    for (place, row) in sheet::text_rows(text, separator(text)).filter(|row| !row.is_comment()).enumerate() {
        let named = named_columns(&row);
        if named.is_some() {
            columns = named;
            continue;
        }
        let cells = match (columns, &row.filled()[..]) {
            (Some(columns), _) => Some(columns.map(|column| row.cell(column).unwrap_or_default())),
            (None, &[query, key, grade] | &[query, _, key, grade]) => Some([query, key, grade]),
            (None, _) => None,
        };
        let line = cells.filter(|cells| !cells.contains(&"")).and_then(|[query, key, grade]| {
            let judged = Judged { key: key.into(), grade: sheet::number(grade)? };
            Some(Line { number: row.line, query: query.into(), judged })
        });
        let quoted = || text::truncate(&row.filled().join(" "), 40).into_owned();
        match line {
            Some(line) => lines.push(line),
            None if lines.is_empty() && columns.is_none() && place <= TITLE_LINES => {
                job.note(format!("took line {} of {} for a title: {}", row.line, source.file_name(), quoted()));
            }
            None => {
                return Err(Error::new(format!("`{}` is no judgement", quoted()))
                    .at_line(source, row.line)
                    .hint(LAYOUTS));
            }
        }
    }
    Ok(lines)
}

fn json_lines(text: &str, source: &Source) -> Result<Vec<Line>> {
    let read = |(number, line): (u64, &str)| {
        let judgement = || {
            let object: serde_json::Map<String, serde_json::Value> = serde_json::from_str(line).ok()?;
            let values: Vec<_> = object.values().collect();
            let columns = named_columns(&TextRow { line: number, cells: object.keys().cloned().collect() })?;
            let [query, key, grade] =
                columns.map(|column| values[column].as_str().map_or_else(|| values[column].to_string(), String::from));
            let grade = sheet::number(&grade)?;
            Some(Line { number, query, judged: Judged { key, grade } })
        };
        judgement().ok_or_else(|| {
            Error::new("this is no judgement")
                .at_line(source, number)
                .hint(r#"a line is such as {"query-id": "1", "corpus-id": "184", "score": 2}"#)
        })
    };
    (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()).map(read).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &'static str) -> Result<Judgements> {
        Judgements::read(&Source::held("qrels", text), &Job::default())
    }

    #[test]
    fn every_layout_gives_the_same_judgements() {
        let judged = |key: &str, grade| Judged { key: key.into(), grade };
        let expected = Judgements(vec![
            ("q1".into(), vec![judged("7", 2.0), judged("9", 0.0)]),
            ("q2".into(), vec![judged("7", 1.0)]),
        ]);
        for text in [
            "query-id\tcorpus-id\tscore\nq1\t7\t2\nq2\t7\t1\nq1\t9\t0\n",
            "q1 0 7 2\nq1  Q0  9  0\n\nq2 0 7 1\nq2 0 7 1\n",
            "\u{feff}Our judgements\r\n;;\r\nDoc ID;Score;Query ID\r\n7;2,0;q1\r\n9;0;q1\r\n7;1;q2\r\n;;\r\n",
            "{\"query-id\":\"q1\",\"corpus-id\":7,\"score\":2}\n{\"qid\":\"q1\",\"docid\":\"9\",\"rel\":\"0\"}\n\n\
             {\"score\":1.0,\"query_id\":\"q2\",\"doc_id\":7}",
        ] {
            assert_eq!(read(text).unwrap(), expected, "{text}");
        }
    }

    #[test]
    fn a_bad_line_or_a_second_opinion_is_refused_with_its_place() {
        assert!(
            read("q1 0 7 2\nq1 0 8 high\nq1 0 9 1\n").unwrap_err().headline().starts_with("qrels:2: `q1 0 8 high`")
        );
        assert!(read("q1 0 7 2\nq1 0 7 1\n").unwrap_err().headline().starts_with("qrels:2: row 7 has the grade 2"));
    }
}
