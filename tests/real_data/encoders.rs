//! all-MiniLM-L6-v2 against Python's transformers 5.17 on torch 2.13.
//!
//! A word's reference vector is the mean of `hidden_states[layer]` over the tokens whose offsets overlap it, with no
//! padding or truncation. A line's is the mean of `last_hidden_state`.

use crate::data;
use crate::support::{Folder, assert_near, column};

const BANK: [&str; 3] =
    ["She deposited the money at the bank.", "The bank approved his loan.", "They fished from the bank of the river."];

/// Checks the cosine of each pair of sentences at the middle layer and at the last.
#[track_caller]
fn assert_cosines(word: &str, sentences: &[&str], middle: &[f64], last: &[f64]) {
    let sentences = shlex::try_join(sentences.iter().copied()).unwrap();
    for (option, expected) in [("--layer 3", middle), ("", last)] {
        let cosines =
            column(&Folder::new().json(&format!("{} context {word} {sentences} {option}", data("minilm"))), "cosine");
        assert_eq!(cosines.len(), expected.len());
        cosines.iter().zip(expected).for_each(|(found, &expected)| assert_near(found, expected, 1e-5));
    }
}

#[test]
#[ignore = "needs real data"]
fn a_word_in_context_has_the_cosines_of_transformers() {
    needs!("minilm");
    assert_cosines("bank", &BANK, &[0.872_134, 0.824_280, 0.769_357], &[0.854_246, 0.826_971, 0.788_126]);
}

#[test]
#[ignore = "needs real data"]
fn so_has_a_word_of_several_pieces_and_one_in_awkward_text() {
    needs!("minilm");
    let sentences = ["We went snorkelling off the reef.", "Snorkelling is cheaper than diving."];
    assert_cosines("snorkelling", &sentences, &[0.898_151], &[0.877_947]);
    let sentences = [
        "The Embankment's café, naïve as it was, cost $4.50—cheap!",
        "霧 rolled over the embankment\u{ad}; a [MASK] ☃ İstanbul ΟΔΟΣ followed.",
    ];
    assert_cosines("embankment", &sentences, &[0.908_808], &[0.883_901]);
}

#[test]
#[ignore = "needs real data"]
fn embedded_lines_are_found_with_the_cosines_of_mean_pooling() {
    needs!("minilm");
    let folder = Folder::new().with("lines.txt", BANK.join("\n"));
    folder.json(&format!("{} embed lines.txt -o lines.firth", data("minilm")));
    let answer = folder.json("lines.firth find borrowing cash");
    assert_eq!(column(&answer, "word"), [BANK[1], BANK[0], BANK[2]]);
    for (found, expected) in column(&answer, "cosine").iter().zip([0.511_059, 0.371_950, 0.208_984]) {
        assert_near(found, expected, 1e-5);
    }
}
