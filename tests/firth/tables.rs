//! Vectors in tables: the files that other tools write, side tables, and saving columns.

use std::path::Path;

use serde_json::{Value, json};

use crate::support::{Folder, VECTORS, assert_near, column};

const FILMS: &str = r#"{"id": 11, "title": "Hamlet", "about": {"year": 1948, "seen": true}, "score": 7.0, "emb": [1, 0.5]}
{"id": 12, "title": "Hamlet", "about": {"year": 1996, "seen": false}, "score": 7.75, "emb": [1, 0.25]}
{"id": 15, "title": "=1+1,\n\"two\"\tthree", "about": null, "score": null, "emb": [-0.125, 3]}
"#;

/// A folder with the files of a case.
fn case(name: &str) -> Folder {
    let mut folder = Folder::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/vectors").join(name).read_dir().unwrap() {
        let file = file.unwrap();
        folder = folder.with(file.file_name().to_str().unwrap(), std::fs::read(file.path()).unwrap());
    }
    folder
}

fn notes(answer: &Value) -> String {
    answer["notes"].to_string().replace("\\\"", "'")
}

#[test]
fn each_tools_file_gives_the_same_neighbour() {
    for (name, model, rows, note) in [
        ("api-jsonl", "results.jsonl", 8, "the field 'custom_id'"),
        ("base64-vectors", "emb.jsonl", 8, ""),
        ("counted-id-list", "entity2vec.vec --vocab entity2id.txt", 8, ""),
        ("header-as-row", "emb.csv", 8, "columns '0' to '5'"),
        ("header-extra-column", "emb.csv", 8, "columns '0' to '5'"),
        ("json-wrapped-map", "model.json", 8, ""),
        ("missing-vector", "emb.csv", 7, "1 row with no vector: 'violin' at emb.csv:6"),
        ("projector-bytes", "projector_config.json", 8, ""),
        ("projector-bytes", "tensors.bytes --vocab meta.tsv", 8, ""),
        ("projector-bytes", ".", 8, ""),
        ("r-write-table", "vectors.txt", 8, ""),
    ] {
        let folder = case(name);
        let nearest = folder.json(&format!("{model} neighbours otter -k 1"));
        assert_eq!(column(&nearest, "word"), ["beaver"], "{name}");
        assert_near(&nearest["rows"][0]["cosine"], 0.9910, 1e-4);
        assert!(notes(&nearest).contains(note), "{name}: {nearest}");
        let vectors = column(&folder.json(&format!("{model} vector --all")), "vector");
        assert_eq!((vectors.len(), vectors[0].as_array().unwrap().len()), (rows, 6), "{name}");
    }
}

#[test]
fn ids_that_a_data_frame_made_fractions_are_whole_again() {
    let nearest = case("float-ids").json("nodes.csv neighbours 0 -k 1");
    assert_eq!(column(&nearest, "word"), ["1"]);
    assert_near(&nearest["rows"][0]["cosine"], 0.9910, 1e-4);
}

#[test]
fn bare_floats_take_their_shape_from_their_labels() {
    let folder = case("projector-bytes");
    std::fs::remove_file(folder.path("projector_config.json")).unwrap();
    assert_eq!(column(&folder.json("tensors.bytes neighbours otter -k 1"), "word"), ["beaver"]);
    folder.with("five.txt", "a\nb\nc\nd\ne\n").fails(
        "tensors.bytes --vocab five.txt info",
        2,
        &["192 bytes", "5 rows"],
    );
}

#[test]
fn a_saved_table_has_the_same_ids_columns_and_vectors() {
    let folder = Folder::new().with("films.jsonl", FILMS);
    folder.json("films.jsonl save first.jsonl");
    let first = std::fs::read_to_string(folder.path("first.jsonl")).unwrap();
    let row = r#"{"id":11,"title":"Hamlet","about.year":1948,"about.seen":true,"score":7.0,"emb":[1.0,0.5]}"#;
    assert_eq!(first.lines().next(), Some(row));
    for name in ["a.parquet", "a.jsonl", "a.csv", "a.firth"] {
        folder.json(&format!("films.jsonl save {name}"));
        folder.json(&format!("{name} save again.jsonl --force"));
        assert_eq!(std::fs::read_to_string(folder.path("again.jsonl")).unwrap(), first, "{name}");
    }
    assert!(std::fs::read_to_string(folder.path("a.csv")).unwrap().contains("\"'=1+1"));
}

#[test]
fn a_format_says_what_it_cannot_hold() {
    let folder = Folder::new().with("films.jsonl", FILMS);
    assert!(notes(&folder.json("films.jsonl save a.npy")).contains("leaves out title, about.year, about.seen, score"));
    assert_eq!(column(&folder.json("a.npy vector --all"), "word"), ["11", "12", "15"]);
    assert!(notes(&folder.json("films.jsonl save b.tsv")).contains("1 cell got spaces"));
    assert_eq!(column(&folder.json("b.tsv neighbours '#11' -k 1 --fields year"), "about.year"), [1996]);

    let saved = folder.json("films.jsonl --id row --text score save c.jsonl");
    assert!(notes(&saved).contains("add --id row --text score"), "{saved}");
    folder.json("films.jsonl --id row --text score save c.parquet");
    assert_eq!(column(&folder.json("c.parquet neighbours '#0' -k 1"), "word"), ["7.75"]);
}

#[test]
fn words_in_a_table_answer_as_words_do() {
    let folder = Folder::new().with("v.txt", VECTORS);
    let expected = folder.json("v.txt analogy king - man + woman");
    for name in ["a.parquet", "a.jsonl", "a.csv"] {
        folder.json(&format!("v.txt save {name}"));
        assert_eq!(folder.json(&format!("{name} analogy king - man + woman"))["rows"], expected["rows"], "{name}");
    }
}

#[test]
fn a_side_table_names_a_matrixs_rows_in_order() {
    let table = "id,text,year\n3,\"one\n\ntwo\",1990\n1,same,1991\n2,same,1992\n";
    let folder = Folder::new().with("m.tsv", "1.0\t0.0\n0.0\t1.0\n0.9\t0.1\n").with("t.csv", table);
    for option in ["--meta", "--vocab"] {
        let nearest = folder.json(&format!("m.tsv {option} t.csv neighbours '#2' --fields year"));
        assert_eq!(column(&nearest, "word"), ["one\n\ntwo", "same"]);
        assert_eq!(column(&nearest, "year"), [1990, 1991]);
    }
    assert_eq!(column(&folder.json("m.tsv --meta t.csv --first 2 vector --all"), "word").len(), 2);
    let folder = folder.with("short.csv", "id,text\n1,a\n2,b\n").with("titles.txt", "Hamlet\nAlien\nHamlet\n");
    folder.fails("m.tsv --meta short.csv info", 2, &["short.csv", "2 rows, but the model has 3"]);
    assert_eq!(column(&folder.json("m.tsv --vocab titles.txt neighbours '#0' -k 1"), "word"), ["Hamlet"]);
}

#[test]
fn a_side_table_joins_any_model_by_id() {
    let folder = Folder::new()
        .with("v.txt", VECTORS)
        .with("films.jsonl", FILMS)
        .with("tags.tsv", "tag\tword\nroyal\tqueen\nplain\tman\nrare\tduke\n")
        .with("cast.csv", "film_id,lead,score\n12,Branagh,1\n11,Olivier,2\n")
        .with("other.csv", "id,lead\nx,a\ny,b\nz,c\n");
    let nearest = folder.json("v.txt --meta tags.tsv neighbours king -k 3 --fields tag");
    assert_eq!(column(&nearest, "tag"), [json!("plain"), json!("royal"), json!(null)]);
    assert!(notes(&nearest).contains("2 of the model's 6 words") && notes(&nearest).contains("left out 1 row"));

    let nearest = folder.json("films.jsonl --meta cast.csv --text lead neighbours '#11' -k 1 --fields meta.score");
    assert_eq!((column(&nearest, "word"), column(&nearest, "meta.score")), (vec![json!("Branagh")], vec![json!(1)]));
    folder.fails("films.jsonl --meta other.csv info", 2, &["none of the model's ids", "--id row"]);
    folder.fails("films.jsonl --meta cast.csv --text led info", 2, &["`led`", "film_id, lead, score"]);
    assert_eq!(
        column(&folder.json("films.jsonl --meta other.csv --id row vector --all --fields lead"), "lead").len(),
        3
    );
}

#[test]
fn a_folder_of_shards_is_one_table_and_a_folder_of_models_is_a_series() {
    let folder = Folder::new().with("films.jsonl", FILMS).with("set/data/README.md", "Films.").with("runs/.keep", "");
    folder.json("films.jsonl save set/data/train-00000-of-00002.parquet --where 'score > 7'");
    folder.json("films.jsonl save set/data/train-00001-of-00002.parquet --where 'score = 7 or score is null'");
    assert_eq!(
        column(&folder.json("set vector --all --fields score"), "score"),
        [json!(7.75), json!(7.0), json!(null)]
    );

    folder.json("films.jsonl save set/data/test-00000-of-00001.parquet");
    folder.fails("set info", 2, &["--member", "test\n", "train"]);
    assert_eq!(column(&folder.json("set --member test vector --all"), "word").len(), 3);

    folder.json("films.jsonl save runs/step-1.parquet");
    folder.json("films.jsonl save runs/step-2.parquet");
    let ran = folder.run("runs info");
    assert!(ran.status == 0 && ran.out.contains("step-1") && ran.out.contains("step-2"), "{ran:?}");
}

#[test]
fn a_column_option_that_no_model_uses_is_an_error() {
    let folder = Folder::new().with("v.txt", VECTORS).with("a.jsonl", "{\"w\": \"a\", \"vector\": [1, 2]}\n");
    folder.fails("v.txt --text title info", 2, &["--text has no effect"]);
    assert_eq!(column(&folder.json("a.jsonl --vector vector vector --all"), "word"), ["a"]);
}

#[test]
fn texts_with_no_ids_are_compared_by_text_and_not_by_place() {
    let rows =
        [("the river runs to the sea", "[1,0]"), ("a loan from the bank", "[0,1]"), ("a loan from the bank", "[0,2]")];
    let lines = |order: [usize; 3]| {
        order.map(|at| format!("{{\"text\":\"{}\",\"vector\":{}}}\n", rows[at].0, rows[at].1)).concat()
    };
    let folder = Folder::new().with("a.jsonl", lines([0, 1, 2])).with("b.jsonl", lines([1, 2, 0]));
    assert_eq!(folder.json("a.jsonl b.jsonl find --vector 1,0 -k 1")["summary"]["shared"], 1);
}
