//! Tables in text: which columns are taken for what, and what is refused.

use super::*;
use crate::model::{Cell, WordId};

fn named(id: &str, text: &str, vector: &str) -> ReadOptions {
    let [id, text, vector] = [id, text, vector].map(|name| (!name.is_empty()).then(|| name.to_owned()));
    ReadOptions { id, text, vector, ..ReadOptions::default() }
}

/// Each row's id, label and other cells, with quotes round those that are text.
pub(super) fn rows_of(words: &Vocabulary) -> Vec<String> {
    let describe = |id: WordId| {
        let mut row = String::from_utf8_lossy(words.bytes(id)).into_owned();
        if words.is_collection() {
            row = format!("#{row} {}", words.text(id));
        }
        for column in words.records().into_iter().flat_map(|records| records.other_columns()) {
            row += &match column.cell(id) {
                Cell::Text(text) => format!(" {}='{text}'", column.name()),
                cell => format!(" {}={cell}", column.name()),
            };
        }
        row
    };
    words.ids().map(describe).collect()
}

fn rows(text: &str, options: &ReadOptions) -> String {
    match open_with(text, options) {
        Ok(content) => rows_of(&loaded(Ok(content)).0.words).join(" | "),
        Err(error) => error.to_string(),
    }
}

#[test]
fn every_spelling_of_one_collection_reads_alike() {
    for text in [
        "id,text,year,v\na,\"To be,\nor not\",1948,\"[1, 0.5]\"\nb,Alien,,\"[0, 2]\"\n",
        "\u{feff}Films\r\n\r\nID;Text;year;d0;d1\r\na;\"To be,\nor not\";1948;1;0,5\r\n;;;;\r\nb;Alien;NA;0;2\r\n",
        "id\ttext\tyear\tv\na\t\"To be,\nor not\"\t1948\t[1, 0.5]\nb\tAlien\t\t[0, 2]\n",
        ",id,text,year,0,1\n0,a,\"To be,\nor not\",1948.0,1.0,0.5\n1,b,Alien,,0.0,2.0\n",
        r#"{"id": "a", "text": "To be,\nor not", "year": 1948, "v": [1, 0.5]}
           {"v": [0, 2], "text": "Alien", "id": "b"}"#,
        r#"{"_id": "a", "p": {"text": "To be,\nor not", "vec": "AACAPwAAAD8="}, "year": 1948}
           {"_id": "b", "p": {"text": "Alien", "vec": "[0, 2]"}, "year": NaN}"#,
        r#"[{"id": "a", "text": "To be,\nor not", "year": 1948, "v": [1, 0.5]},
            {"id": "b", "text": "Alien", "v": [0, 2]}]"#,
        r#"{"a": {"text": "To be,\nor not", "year": 1948, "v": [1, 0.5]}, "b": {"text": "Alien", "v": [0, 2]}}"#,
        r#"{"ids": ["a", "b"], "embeddings": [[1, 0.5], [0, 2]], "documents": ["To be,\nor not", "Alien"],
            "year": [1948, null], "uris": null}"#,
        r#"{"id": {"0": "a", "1": "b"}, "text": {"0": "To be,\nor not", "1": "Alien"}, "year": {"0": 1948, "1": null},
            "v": {"0": [1, 0.5], "1": [0, 2]}}"#,
    ] {
        assert_eq!(rows(text, &ReadOptions::default()), "#a To be,\nor not year=1948 | #b Alien year=", "{text}");
        assert_eq!(values_of(&open(text).0), [1.0, 0.5, 0.0, 2.0], "{text}");
    }
}

#[test]
fn words_stay_words_and_no_other_row_is_lost_for_its_label() {
    for (text, expected) in [
        ("word,x,y\ncat,0.1,0.2\ndog,0.3,0.4\ncat,0.5,0.6\n", "cat | dog"),
        ("text,x,y,cluster\ncat,0.1,0.2,1\ndog,0.3,0.4,2\n", "cat cluster=1 | dog cluster=2"),
        ("id,word,x,y\n7,cat,0.1,0.2\n8,dog,0.3,0.4\n", "cat id=7 | dog id=8"),
        ("\"a\" \"b\"\n\"new york\" 0.1 0.2\n\"6\\\"\" 0.3 0.4\n", "new york | 6\""),
        ("0.0e+00,0.1,0.2\n1.0e+00,0.3,0.4\n2.0e+00,0.1,0.2\n3.0e+01,0.1,0.2\n", "0 | 1 | 2 | 30"),
        (r#"{"cat": [0.1, NaN], "dog": [0.3, 0.4], "eel": null}"#, "cat | dog"),
        (r#"{"dim": 2, "model": {"vectors": {"cat": [0.1, 0.2], "dog": [0.3, 0.4]}}}"#, "cat | dog"),
        ("title,x,y\nHamlet,0.1,0.2\nAlien,0.3,0.4\nHamlet,0.5,0.6\n", "#0 Hamlet | #1 Alien | #2 Hamlet"),
        (
            "word,tag,x,y\nrun,n,0.1,0.2\nrun,v,0.3,0.4\ngo,v,0.1,0.1\n",
            "#0 run tag='n' | #1 run tag='v' | #2 go tag='v'",
        ),
        ("source,id,x,y\nweb,a,0.1,0.2\nweb,b,0.3,0.4\n", "#a a source='web' | #b b source='web'"),
        ("doc_id,text,v\n1,a,\"[1,2]\"\n2,b,None\n1,c,\"[3,4]\"\n", "#0 a doc_id=1 | #2 c doc_id=1"),
        ("id,zip,v\n007,01234,\"[1,2]\"\n7,01234,\"[3,4]\"\n", "#007 007 zip='01234' | #7 7 zip='01234'"),
    ] {
        assert_eq!(rows(text, &ReadOptions::default()), expected, "{text}");
    }
}

#[test]
fn options_name_columns_at_any_depth() {
    let row =
        |n| format!(r#"{{"k": {{"n": {n}}}, "s": ["x{n}", "y"], "out": [{{"e": [9, 9]}}, {{"e": [{n}, 0.5]}}]}}"#);
    let text = [row(1), row(2)].join("\n");
    let (model, _) = loaded(open_with(&text, &named("n", "s.0", "out[1].e")));
    assert_eq!(rows_of(&model.words)[1], "#2 x2 s.1='y' out.0.e='[9,9]'");
    assert_eq!(values_of(&model), [1.0, 0.5, 2.0, 0.5]);
    assert_eq!(rows("n,a,b,c\n5,0.1,0.2,0.3\n6,0.4,0.5,0.6\n", &named("n", "", "b..c")), "#5 5 a=0.1 | #6 6 a=0.4");
}

#[test]
fn a_fault_is_given_with_its_place_and_the_choices() {
    let csv = "id,key,text,v\n1,k,\"a\nb\",\"[1,2]\"\n2,l,c,\"[3,4]\"\n1,m,c,\"[5,6]\"\n";
    let two = "{\"a_emb\": [0.5, 1], \"b_emb\": [0.5, 2]}\n".repeat(2);
    for (text, options, parts) in [
        (csv, named("", "", ""), &["file:5: the id \"1\"", "from file:2", "--id can name key", "--id row"][..]),
        (csv, named("key", "body", ""), &["no column `body`", "id, key, text"]),
        (csv, named("key", "", "vec"), &["no column `vec`", "text, v"]),
        (csv, named("key", "", "text"), &["`text` holds no vectors", "--vector can name v"]),
        (&csv.replace("3,4", "3"), named("key", "", ""), &["file:4: expected 2 numbers, found 1"]),
        (&csv.replace("\n2,", "\n,"), named("id", "", ""), &["file:4: this row has no id"]),
        ("id,title,year,rating\na,b,1948,7.5\nc,d,1979,8.5\n", named("", "", ""), &["no column", "embed"]),
        (&two, named("", "", ""), &["--vector: a_emb, b_emb"]),
        ("{\"v\": [1, 2]}\n\n{\"v\": [1, 2, 3]}\n", named("", "", ""), &["file:3: expected 2 numbers, found 3"]),
        ("{\"v\": [1, 2]}\n{\"v\": \"AACA\"}\n", named("", "", ""), &["file:2: the vector has 3 bytes"]),
        (r#"{"a": [1, 2], "b": [3]}"#, named("", "", ""), &["file, row 1: expected 2 numbers"]),
    ] {
        let message = rows(text, &options);
        assert!(parts.iter().all(|part| message.contains(part)), "{text}: {message}");
    }
}

#[test]
fn texts_of_more_lines_than_the_head_needs_are_still_rows() {
    let text = "a line, \"\"quoted\"\"\n".repeat(50);
    let vector = ["0.125"; 12_000].join(", ");
    for separator in [',', '\t'] {
        let rows: String = (0..3).map(|id| format!("{id}{separator}\"{text}\"{separator}\"[{vector}]\"\n")).collect();
        assert_eq!(open(format!("id{separator}text{separator}v\n{rows}")).0.words.len(), 3);
    }
}

#[test]
fn a_corpus_with_short_lists_in_it_is_still_a_corpus() {
    let tweet = "{\"text\": \"rain is due today\", \"place\": {\"at\": [51.5, -0.1]}}\n".repeat(2);
    assert!(matches!(open_with(tweet, &ReadOptions::default()), Ok(Content::Corpus(_))));
}

#[test]
fn a_table_with_no_vectors_gives_its_ids_and_texts() {
    let read = |text: &str| {
        let rows = read_table_source(&Source::held("file", text.to_owned()), &ReadOptions::default(), &Job::default());
        rows.map_or_else(|error| error.to_string(), |rows| rows_of(&rows).join(" | "))
    };
    for text in [
        "{\"_id\": \"q1\", \"text\": \"cheap flights\"}\n{\"_id\": \"q2\", \"text\": \"rain, when\"}",
        "q1\tcheap flights\nq2\train, when\n",
        "Queries\n\nqid,query\nq1,cheap flights\nq2,rain, when\n",
        "{\n\"q1\": \"cheap flights\", \"q2\": \"rain, when\"}",
    ] {
        assert_eq!(read(text), "#q1 cheap flights | #q2 rain, when", "{text}");
    }
    assert_eq!(read("said,by\nrain is due,a\ntext,b\n"), "#0 rain is due by='a' | #1 text by='b'");
    let beir = r#"{"_id": "1", "title": "On wings", "text": "Lift.", "metadata": {}}"#;
    assert_eq!(read(beir), "#1 Lift. title='On wings'");
    assert!(read("id,year\n1,1990\n").contains("name it with --text; the columns are id, year"));
}
