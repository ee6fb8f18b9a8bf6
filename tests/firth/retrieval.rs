//! `embed` of a table, `find` with an encoder beside a collection, and `evaluate --queries`, on a tiny encoder.

use serde_json::{Value, json};

use crate::support::{Folder, assert_near, column};
use crate::tiny_encoder;

const TABLE: &str = "id,text,year\nr1,the river bank,1990\nl1,his loan,2001\nl2,his loan,1950\nm1,money,2020\nnone,,\n\
                     long,the muddy bank of the river approved his loan of the money,1800\n";

/// The encoder, the table embedded, and the same rows with no link to the encoder.
fn embedded() -> Folder {
    let folder = Folder::new().with("rows.csv", TABLE);
    tiny_encoder::write(&folder.path("bert"), "bert");
    let notes = folder.json("bert embed rows.csv -o rows.firth")["notes"].to_string();
    assert!(notes.contains("empty text for 1 row with none, such as #none"), "{notes}");
    folder.json("rows.firth save rows.jsonl");
    folder
}

/// Writes those rows again, each as `change` leaves it.
fn rewritten(folder: Folder, change: impl Fn(&mut Value, &str)) -> Folder {
    let saved = std::fs::read_to_string(folder.path("rows.jsonl")).unwrap();
    let line = |line: &str| {
        let mut row: Value = serde_json::from_str(line).unwrap();
        let vector = row.as_object().unwrap().iter().find(|(_, value)| value.is_array()).unwrap().0.clone();
        change(&mut row, &vector);
        format!("{row}\n")
    };
    folder.with("other.jsonl", saved.lines().map(line).collect::<String>())
}

#[test]
fn a_table_keeps_its_ids_and_columns_and_is_searched_with_its_encoder_or_one_beside_it() {
    let folder = embedded();
    for models in ["rows.firth", "rows.jsonl bert", "bert rows.jsonl"] {
        let answer = folder.json(&format!("{models} find his loan -k 2 --fields year"));
        assert_eq!(
            [column(&answer, "id"), column(&answer, "year")],
            [["l1", "l2"].map(Value::from), [2001, 1950].map(Value::from)]
        );
        assert_near(&answer["rows"][0]["cosine"], 1.0, 1e-6);
    }
    let both = folder.json("rows.firth rows.jsonl find money -k 1 --where 'year > 1900'");
    assert_eq!((column(&both, "id"), &both["summary"]["shared"]), (vec![json!("m1"); 2], &json!(1)));
    let lines = folder.feed("rows.firth find - -k 1", "money\n\nthe river bank\n").out;
    assert_eq!(lines.lines().map(|line| line.split('\t').nth(2).unwrap()).collect::<Vec<_>>(), ["id", "m1", "r1"]);
    folder.fails("rows.jsonl find money", 2, &["no encoder is open"]);
}

#[test]
fn vectors_that_were_cut_or_came_from_elsewhere_are_told() {
    let notes = |folder: &Folder| folder.json("other.jsonl bert find money")["notes"].to_string();
    let folder = rewritten(embedded(), |row, vector| row[vector].as_array_mut().unwrap().truncate(5));
    assert!(notes(&folder).contains("were cut shorter, from"), "{}", notes(&folder));

    let folder = rewritten(folder, |row, _| {
        if row["id"] == "long" {
            row["text"] = format!("{} {}", row["text"].as_str().unwrap(), "cat ".repeat(15)).into();
        }
    });
    assert!(notes(&folder).contains("the long texts of other were cut"), "{}", notes(&folder));

    let negate = |value: &mut Value| *value = (-value.as_f64().unwrap()).into();
    let folder = rewritten(folder, |row, vector| {
        if row["id"] == "m1" || row["id"] == "long" {
            row[vector].as_array_mut().unwrap().iter_mut().for_each(negate);
        }
    });
    let said = notes(&folder);
    assert!(said.contains("other vectors to #m1") && !said.contains("long texts"), "{said}");

    let folder = rewritten(folder, |row, vector| row[vector].as_array_mut().unwrap().iter_mut().for_each(negate));
    folder.fails("other.jsonl bert find money", 2, &["did not come from bert", "--vector"]);
}

#[test]
fn retrieval_is_scored_from_the_layouts_of_beir_and_trec() {
    let folder = embedded()
        .with("qrels.tsv", "query-id\tcorpus-id\tscore\nq1\tl2\t1\nq1\tgone\t1\nq2\tm1\t2\nq9\tm1\t1\n")
        .with("queries.jsonl", "{\"_id\":\"q1\",\"text\":\"his loan\"}\n{\"_id\":\"q2\",\"text\":\"money\"}\n")
        .with("qrels.txt", "q1 0 l2 1\nq1 0 gone 1\nq2 0 m1 2\nq9 0 m1 1\n")
        .with("topics.tsv", "q1\this loan\nq2\tmoney\n");
    // The first query has one of its two rows at rank 2, and the second has its only one at rank 1.
    let discount = 3f64.log2().recip();
    let expected = [(discount / (1.0 + discount) + 1.0) / 2.0, 0.75, 0.75, 0.75];
    for files in ["qrels.tsv --queries queries.jsonl", "qrels.txt --queries topics.tsv"] {
        let answer = folder.json(&format!("rows.firth evaluate {files}"));
        assert_eq!(column(&answer, "measure"), ["ndcg@10", "mrr@10", "recall@10", "recall@100"]);
        column(&answer, "score").iter().zip(expected).for_each(|(found, expected)| assert_near(found, expected, 1e-12));
        let notes = answer["notes"].to_string();
        assert!(notes.contains("such as q9") && notes.contains("lacks 1 relevant row, such as gone"), "{notes}");
    }
    folder.fails("rows.firth evaluate qrels.tsv", 2, &["--queries"]);
}
