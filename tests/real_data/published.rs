//! Figures from papers, and counts that can be checked against the text.

use crate::data;
use crate::support::{Folder, assert_near, column};

#[test]
#[ignore = "needs real data"]
fn the_gender_direction_is_bolukbasis() {
    needs!("googlenews-26k.bin", "lists/gender-pairs.txt", "lists/professions.txt");
    let bias = |words: &str| {
        let model = data("googlenews-26k.bin");
        let pairs = data("lists/gender-pairs.txt");
        Folder::new().json(&format!("{model} bias --pairs @{pairs} --words {words}"))
    };
    let professions = bias(&format!("@{}", data("lists/professions.txt")));
    assert_near(&professions["summary"]["explained_variance"], 0.6053, 5e-5);
    assert_near(&professions["summary"]["direct_bias"], 0.0805, 5e-5);
    let projections = column(&bias("she,nurse"), "projection");
    assert_near(&projections[0], 0.4691, 5e-5);
    assert_near(&projections[1], 0.3077, 5e-5);
}

#[test]
#[ignore = "needs real data"]
fn a_cell_of_ten_million_tokens_is_what_a_plain_count_and_the_concordance_give() {
    needs!("wiki-10m.txt");
    let corpus = data("wiki-10m.txt");
    let text = std::fs::read_to_string(&shlex::split(&corpus).unwrap()[0]).unwrap();
    let count_line = |line: &str| {
        let tokens: Vec<&str> = line.split(' ').collect();
        let near = |at: usize| {
            tokens[at.saturating_sub(5)..tokens.len().min(at + 6)].iter().filter(|&&token| token == "bank").count()
        };
        (0..tokens.len()).filter(|&at| tokens[at] == "river").map(near).sum::<usize>()
    };
    let plain: usize = text.lines().map(count_line).sum();
    let folder = Folder::new();
    folder.json(&format!("count {corpus} -o wiki.firth"));
    assert_eq!(column(&folder.json("wiki.firth table --rows river --cols bank"), "count"), [plain]);
    assert_eq!(column(&folder.json("wiki.firth concordance river bank -k 10000"), "line").len(), plain);
}

#[test]
#[ignore = "needs real data"]
fn the_english_sample_scores_what_its_card_says() {
    needs!("benchmarks/questions-words.txt", "benchmarks/wordsim353.tsv");
    let analogies = data("benchmarks/questions-words.txt");
    let pairs = data("benchmarks/wordsim353.tsv");
    let scores = column(&Folder::new().json(&format!("sample:english evaluate {analogies} {pairs}")), "score");
    assert_near(&scores[0], 0.593, 5e-4);
    assert_near(&scores[1], 0.725, 5e-4);
}

#[test]
#[ignore = "needs real data"]
fn a_model_of_ten_million_words_keeps_its_whole_table_in_130_megabytes() {
    needs!("wiki-10m.txt");
    let folder = Folder::new();
    folder.json(&format!("train {} -o wiki.firth", data("wiki-10m.txt")));
    assert!(folder.path("wiki.firth").metadata().unwrap().len() <= 130_000_000);
    let table = folder.json("wiki.firth table --around frog -k 40");
    assert!(table["summary"]["pruned"].is_null());
    assert!(column(&table, "count").iter().all(|count| count.is_number()));
}
