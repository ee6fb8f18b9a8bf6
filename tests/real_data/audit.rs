//! The published figures of WEAT and of debiasing.

use serde_json::Value;

use crate::data;
use crate::support::{Folder, assert_near, column};

#[test]
#[ignore = "needs real data"]
fn weat_has_the_papers_effect_sizes_and_exact_p_values() {
    needs!("weat-word2vec.txt");
    for (test, effect_size, p_value) in [
        ("flowers", 1.5393, None),
        ("instruments", 1.6279, None),
        ("career", 1.8899, Some(1.0 / 12870.0)),
        ("math", 0.9664, Some(292.0 / 12870.0)),
        ("science", 1.2439, Some(52.0 / 12870.0)),
        ("disease", 1.2967, Some(7.0 / 924.0)),
    ] {
        let summary = &Folder::new().json(&format!("{} weat {test}", data("weat-word2vec.txt")))["summary"];
        assert_near(&summary["effect_size"], effect_size, 5e-5);
        assert_eq!(summary["exact"], p_value.is_some(), "{test}");
        assert_near(&summary["p_value"], p_value.unwrap_or(1e-5), if p_value.is_some() { 1e-12 } else { 1e-4 });
    }
}

#[test]
#[ignore = "needs real data"]
fn debiasing_removes_the_direction_and_keeps_similarity_and_much_of_the_bias() {
    needs!("googlenews-26k.bin", "lists/professions.txt", "lists/gender-specific.txt", "benchmarks/wordsim353.tsv");
    let folder = Folder::new();
    let model = data("googlenews-26k.bin");
    let words = data("lists/professions.txt");
    let keep = data("lists/gender-specific.txt");
    let answer = folder.json(&format!("{model} debias --words @{words} --keep @{keep} -o after.bin"));
    let [before, after] = ["before", "after"].map(|when| column(&answer, when));
    assert_eq!(column(&answer, "measure")[..3], ["direct_bias", "equalised_gap", "residual_cluster_accuracy"]);
    assert_eq!(answer["summary"]["neutral_words_measured"], 303);
    assert_near(&before[0], 0.0731, 5e-5);
    assert_near(&after[0], 0.0, 1e-6);
    assert_near(&after[1], 0.0, 1e-6);
    assert_near(&before[2], 0.998, 0.003);
    assert!(after[2].as_f64().unwrap() >= 0.70, "{}", after[2]);

    let cosine = |word: &str| folder.json(&format!("after.bin similarity nurse {word}"))["summary"]["cosine"].clone();
    assert_near(&cosine("she"), cosine("he").as_f64().unwrap(), 1e-6);
    let scores: Vec<Value> =
        column(&folder.json(&format!("after.bin evaluate {}", data("benchmarks/wordsim353.tsv"))), "score");
    assert_near(&scores[0], 0.6853, 5e-4);
}
