//! Corpora as people have them.

use std::collections::BTreeMap;

use crate::support::{Folder, column};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/corpora");
/// The texts, in the order in which the first release counted them into `version-1.firth`.
const TEXTS: &str = "book.txt fr.txt novel.xml pg90001.txt scan.txt tale.txt th.txt tr.txt wiki_00";

fn with_fixtures() -> Folder {
    let mut folder = Folder::new();
    for name in TEXTS.split(' ').chain(["version-1.firth"]) {
        folder = folder.with(name, std::fs::read(format!("{FIXTURES}/{name}")).unwrap());
    }
    folder
}

/// Each word of a corpus with its frequency.
fn frequencies(folder: &Folder, corpus: &str) -> BTreeMap<String, u64> {
    folder.json(&format!("count {corpus} -o out.firth --force"));
    let found = folder.json("out.firth search --regex . -k 1000");
    let pairs = column(&found, "word").into_iter().zip(column(&found, "count"));
    pairs.map(|(word, count)| (word.as_str().unwrap().into(), count.as_u64().unwrap())).collect()
}

/// Checks frequencies that are written as `fire 2, gutenberg 0`.
#[track_caller]
fn assert_frequencies(folder: &Folder, corpus: &str, expected: &str) {
    let all = frequencies(folder, corpus);
    let words = expected.split(", ").map(|item| item.split(' ').next().unwrap());
    let found: Vec<String> = words.map(|word| format!("{word} {}", all.get(word).unwrap_or(&0))).collect();
    assert_eq!(found.join(", "), expected, "{corpus}");
}

#[test]
fn each_kind_of_text_gives_its_words_with_one_note_unless_its_step_is_turned_off() {
    let cases = [
        ("scan.txt", "unwrap,letters", "fire 2, lighthouse 2", "fire 1, lighthouse 1"),
        ("fr.txt", "elision", "eau 3, étang 1", "eau 1, étang 0"),
        ("tr.txt", "letters", "ilk 2, izmir 2", "ilk 1, izmir 1"),
        ("tale.txt", "italics", "you 2, very 2, late 2, _very 0", "you 1, _very 1"),
        ("th.txt", "segmenting", "แมว 2, กิน 2, บ้าน 2", "แมว 0"),
        ("novel.xml", "markup", "the 3, loft 2, p 0, rend 0, amp 0, xmlns 0", "rend 1, amp 1"),
        ("pg90001.txt", "gutenberg", "work 2, gutenberg 0, licence 0", "work 4, gutenberg 3"),
    ];
    let folder = with_fixtures();
    for (file, steps, cleaned, as_it_is) in cases {
        let notes = folder.run(&format!("count {file} -o out.firth --force")).err;
        assert!(notes.lines().count() == 1 && notes.contains(&format!("(--turn-off {steps})")), "{notes}");
        assert_eq!(folder.json("out.firth info")["summary"]["provenance"]["cleaned"], steps);
        assert_frequencies(&folder, file, cleaned);
        assert_frequencies(&folder, &format!("{file} --turn-off {steps}"), as_it_is);
    }
}

#[test]
fn a_window_runs_over_a_wrapped_line_and_stops_at_a_paragraph() {
    let table = with_fixtures().json("book.txt table --rows captain,did --cols hollow,rain");
    assert_eq!(column(&table, "count"), [2, 0, 0, 0]);
}

#[test]
fn a_model_of_the_first_release_is_read_by_its_rules() {
    let folder = with_fixtures();
    folder.json(&format!("count {TEXTS} --window 2 --turn-off all -o same.firth"));
    let cells = "table --rows captain,house,_you_,d'eau,gutenberg,rend,แ --cols hollow,saw,asked,verre,project,hi,ม";
    let cells = cells.replace('\'', "\\'");
    let table = folder.json(&format!("version-1.firth {cells}"));
    assert_eq!(table["rows"], folder.json(&format!("same.firth {cells}"))["rows"]);
    assert_eq!(table["rows"][0]["count"], 0, "a window stopped at the end of a wrapped line");
    for cell in table["rows"].as_array().unwrap().iter().step_by(8).skip(1) {
        let lines = folder.json(&format!("version-1.firth concordance {} {}", cell["word"], cell["context"]));
        assert_eq!(cell["count"], lines["rows"].as_array().unwrap().len(), "{cell}");
    }
}

#[test]
fn the_window_view_and_count_have_one_rule() {
    let folder = Folder::new().with("two.txt", "The cat drinks milk. The dog drinks water.");
    for (option, total) in [("", 26), ("--sentences", 20)] {
        folder.json(&format!("count two.txt --window 2 {option} -o out.firth --force"));
        assert_eq!(folder.json("out.firth table")["summary"]["total"], total);
        assert_eq!(folder.json(&format!("window --at 8 {option}"))["summary"]["total"], total);
    }
}

#[test]
fn a_phrase_is_a_word_whether_it_is_found_or_listed() {
    let text = "The United States grew. The river rose. The mill and the barge of the United States stood.\n";
    let folder = Folder::new().with("text.txt", text.repeat(3)).with("list.txt", "united states\nbarge\nold mill\n");
    assert_frequencies(&folder, "text.txt --phrases", "united_states 6, united 0, river 3");
    assert_frequencies(&folder, "text.txt --phrases --phrase-min-count 7", "united_states 0");
    let notes = folder.run("count text.txt --phrases @list.txt -o out.firth --force").err;
    assert!(notes.contains("1 single word, such as barge") && notes.contains("such as \"old mill\""), "{notes}");
    assert_eq!(column(&folder.json("out.firth concordance '\"united states\"' grew"), "word"), ["United States"; 3]);
    folder.json("out.firth neighbours '\"united states\"'");
    folder.fails("count text.txt --phrases list.txt -o x.firth", 2, &["@FILE"]);
    folder.fails("count text.txt --phrases @list.txt --phrase-threshold 0.3 -o x.firth", 2, &["for finding"]);
}

#[test]
fn a_table_gives_its_text_and_its_rows_are_documents() {
    let folder = with_fixtures();
    assert_frequencies(&folder, "wiki_00", "café 2, boats 2, caf 0, u00e9 0, nboats 0, id 0, url 0, curid 0");
    assert_frequencies(&folder, "wiki_00 --text title,text", "quay 3, ferry 2, url 0");
    assert_frequencies(&folder, "wiki_00 --turn-off tables", "url 2, nboats 2");
    assert_eq!(column(&folder.json("wiki_00 search café"), "count")[0], 2);
    folder.json("count wiki_00 --context documents -o out.firth --force");
    assert_eq!(column(&folder.json("out.firth table --rows café --cols 11,12"), "count"), [2, 0]);
    assert_eq!(column(&folder.json("out.firth concordance boats 12"), "line"), [2]);
}

#[test]
fn what_is_not_read_in_a_folder_is_named() {
    let folder = Folder::new()
        .with("texts/a.csv", "id,text,year,score\n1,The barge came through the lock at noon.,1901,3\n2,,1902,4\n")
        .with("texts/b.csv", "id,text,year,score\n3,The barge left the mill at dawn.,1903,5\n")
        .with("texts/about.json", "{\n \"by\": \"us\"\n}\n");
    let notes = folder.run("count texts -o out.firth").err;
    for part in ["each row's `text`", "left out about.json: this is JSON", "1 row with no text, such as a.csv:3"] {
        assert!(notes.contains(part), "{notes}");
    }
    folder.fails("count texts --text body -o x.firth", 2, &["no column `body`", "id, text, year, score"]);
}

#[test]
fn a_column_gives_periods_or_groups_and_groups_are_not_spoken_of_as_time() {
    let mut table = String::from("year,party,text\n");
    for (row, line) in include_str!("../../sample_models/tiny.txt").lines().enumerate() {
        table += &format!("{},{},\"{line}\"\n", 1900 + row % 20, ["Whig", "Tory"][row % 2]);
    }
    let folder = Folder::new().with("speeches.csv", table);
    let decades = folder.json("periods speeches.csv --by year --every 10 -o decades");
    assert_eq!(column(&decades, "model"), ["1900-1909", "1910-1919"]);
    assert_eq!(column(&folder.json("decades compare cat"), "arrives").len(), 20);

    let parties = folder.json("periods speeches.csv --by party --phrases -o parties");
    assert_eq!(column(&parties, "model"), ["Tory", "Whig"]);
    let lines = column(&folder.json("parties/Whig.firth concordance cat"), "line");
    assert!(!lines.is_empty() && lines.iter().all(|line| line.as_u64().unwrap() % 2 == 0), "{lines:?}");
    for command in ["compare cat --format table", "compare cat", "changes --format json"] {
        let ran = folder.run(&format!("parties {command}"));
        let said = ran.out + &ran.err;
        assert!(
            ran.status == 0 && !["arrives", "departs", "came", "period"].iter().any(|word| said.contains(word)),
            "{said}"
        );
    }
}

#[test]
fn catalogue_numbers_make_no_periods() {
    let folder =
        Folder::new().with("books/pg1203.txt", "a b").with("books/pg1544.txt", "a b").with("books/1777-0.txt", "a b");
    folder.fails("periods books -o series", 2, &["catalogue", "sub-folder"]);
}
