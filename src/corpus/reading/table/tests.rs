//! Which text each kind of table gives.

use crate::corpus::reading::Remark;
use crate::corpus::reading::open;
use crate::input::Source;
use crate::job::Job;
use crate::model::Design;

/// Each paragraph after its row's number, or else what is wrong.
fn read(name: &str, content: &str, text: &[&str]) -> String {
    let design = Design { text: text.iter().map(|&name| name.into()).collect(), ..Design::default() };
    let opened = open(&Source::held(name, content.to_owned()), &design, &Job::default()).unwrap();
    if let Some(Remark::Unreadable(error)) = opened.remark {
        return error.headline();
    }
    let mut shown = Vec::new();
    for line in opened.lines {
        match line {
            Ok(line) if line.is_blank() => {}
            Ok(line) => {
                let row = line.row.map_or(0, |row| row.number);
                shown.push(format!("{row} {}", String::from_utf8_lossy(line.text.trim_ascii())));
            }
            Err(error) => return error.headline(),
        }
    }
    shown.join(" | ")
}

#[test]
fn every_spelling_of_a_table_gives_the_same_documents() {
    let tables = [
        ("a.csv", "id,text,year\n1,\"Rain, \"\"they\"\" said.\nBoats pass.\",1901\n2,The mill stood still.,1902\n"),
        (
            "a.CSV.gz",
            "\u{feff}Speeches;;\r\n;;\r\nID;Text;Year\r\n1;\"Rain, \"\"they\"\" said.\r\nBoats pass.\";1901\r\n;;\r\n2;The mill stood still.;1902",
        ),
        ("a.tsv", "id\tsaid\n1\t\"Rain, \"\"they\"\" said.\nBoats pass.\"\n2\tThe mill stood still.\n"),
        ("mac.csv", "id,text\r1,\"Rain, \"\"they\"\" said.\nBoats pass.\"\r2,The mill stood still.\r"),
        ("stdin", "body|id\n\"Rain, \"\"they\"\" said.\nBoats pass.\"|1\nThe mill stood still.|2\n"),
        ("a.csv", "7,\"Rain, \"\"they\"\" said.<br />Boats pass.\"\n8,The <b>mill</b> stood still.\n"),
        (
            "wiki_00",
            "# exported\n{\"text\": \"Rain, \\\"they\\\" said.\\nBoats pass.\"}\n\n{\"n\": 1, \"text\": \"The mill stood still.\"}",
        ),
        (
            "a",
            "{\"a\": {\"b\": [\"Rain, \\\"they\\\" said.\", \"Boats pass.\"]}}\n{\"a\": {\"b\": [\"The\", \"mill\", \"stood\", \"still.\"]}}",
        ),
    ];
    for (name, table) in tables {
        assert_eq!(
            read(name, table, &[]),
            "1 Rain, \"they\" said. | 1 Boats pass. | 2 The mill stood still.",
            "{table}"
        );
    }
}

#[test]
fn an_unquoted_text_loses_nothing() {
    assert_eq!(read("a.tsv", "id\ttext\n1\t\"Rain he said\n2\tNo \"rain\"\n", &[]), "1 \"Rain he said | 2 No \"rain\"");
    assert_eq!(read("a.csv", "text\nRain, he said\nNo, none\n", &[]), "1 Rain, he said | 2 No, none");
    assert_eq!(read("a.csv", "id,text\n1,Rain, he said\n2,None\n", &[]), "1 Rain, he said | 2 None");
    assert_eq!(
        read("a.csv", "Rain, he said, is due.\nNone came.\nSo, no.", &[]),
        "1 Rain, he said, is due. | 2 None came. | 3 So, no."
    );
    assert_eq!(read("a.csv", "text,id\nRain, he said,1\nNone,2\n", &[]), "line 2 has 3 cells, and the table has 2");
}

#[test]
fn the_column_is_asked_for_unless_it_is_plain() {
    let table = "question,answer\nIs the barge in?,Not until noon today.\n";
    assert_eq!(read("a.csv", table, &[]), "it is not plain which column of this table holds the text");
    assert_eq!(read("a.txt", table, &["Answer"]), "1 Not until noon today.");
    assert_eq!(read("a.csv", table, &["1", "answer"]), "1 Is the barge in? | 1 Not until noon today.");
    assert_eq!(read("a.csv", table, &["reply"]), "this table has no column `reply`");
    assert_eq!(read("a.txt", "Rain is due.\n", &["reply"]), "--text names a column, and this is not a table");
}

#[test]
fn prose_is_not_taken_for_a_table_nor_broken_json_for_prose() {
    assert_eq!(read("a.txt", "body, mind\nand soul\n", &[]), "0 body, mind | 0 and soul");
    assert!(read("a", "{\"text\": \"Rain.\"}\n{\"text\": \n", &[]).starts_with("line 2 is not a whole JSON object"));
    assert_eq!(read("a", "[\n {\"text\": \"Rain.\"}\n]", &[]), "this is JSON, but not an object on each line");
}
