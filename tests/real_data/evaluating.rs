//! Benchmark scores against gensim's.

use crate::data;
use crate::support::{Folder, assert_near, column};

#[test]
#[ignore = "needs real data"]
fn the_scores_of_google_news_vectors_are_gensims() {
    needs!("benchmarks");
    let files = ["googlenews-26k.bin", "benchmarks/questions-words.txt", "benchmarks/wordsim353.tsv"].map(data);
    let answer = Folder::new().json(&format!("{} evaluate {} {}", files[0], files[1], files[2]));
    assert_near(&answer["rows"][0]["score"], 0.7291, 5e-5);
    assert_near(&answer["rows"][1]["score"], 0.6883, 5e-5);
    assert_eq!(column(&answer, "answered"), [8740, 318]);
}

#[test]
#[ignore = "needs real data"]
fn every_line_of_the_published_sets_is_read() {
    needs!("benchmarks");
    let files = ["googlenews-26k.bin", "benchmarks", "scws.txt"].map(data);
    let answer = Folder::new().json(&format!("{} evaluate {} {}", files[0], files[1], files[2]));
    assert_eq!(column(&answer, "total"), [2997, 8000, 770, 65, 999, 19_544, 2034, 353, 2003]);
}
