//! `count` and `train`, from the shell.

use serde_json::json;

use crate::support::{Folder, assert_near, column};

const PARSED: &str = "1\tDogs\tdog\tNOUN\t_\t_\t2\tnsubj\t_\t_\n2\tbite\tbite\tVERB\t_\t_\t0\troot\t_\t_\n\
                      3\tmen\tman\tNOUN\t_\t_\t2\tobj\t_\t_\n\n";

fn folder() -> Folder {
    Folder::new().with("tiny.txt", include_str!("../../sample_models/tiny.txt"))
}

#[test]
fn a_trained_file_keeps_its_settings_counts_context_vectors_and_text() {
    let folder = folder();
    let made = folder.json("train tiny.txt --dim 20 --window 3 --seed 7 --watch king -o m.firth");
    assert_eq!(made["rows"].as_array().unwrap().last().unwrap()["neighbours"][0], "queen");
    let info = folder.json("m.firth info");
    let provenance = &info["summary"]["provenance"];
    assert_eq!([&provenance["window"], &provenance["seed"], &provenance["corpus"]], ["3", "7", "tiny.txt"]);
    assert_eq!(info["summary"]["dimensions"], 20);
    assert_eq!(column(&folder.json("m.firth neighbours king -k 1 --vectors context"), "word"), ["queen"]);
    let count = &folder.json("m.firth table --rows cat --cols the")["rows"][0]["count"];
    assert_near(count, column(&folder.json("m.firth concordance cat the -k 999"), "word").len() as f64, 0.0);
}

#[test]
fn gloves_vectors_are_the_sum_and_either_part_can_be_had() {
    let folder = folder();
    folder.json("train sample:tiny --method glove --epochs 3 -o m.firth");
    let cosine = |set: &str| folder.json(&format!("m.firth similarity cat dog {set}"))["summary"]["cosine"].clone();
    assert_eq!(cosine(""), cosine("--vectors sum"));
    assert!(cosine("") != cosine("--vectors target") && cosine("") != cosine("--vectors context"));
}

#[test]
fn an_unknown_word_is_composed_and_says_so() {
    let folder = folder();
    folder.json("train tiny.txt --method fasttext --epochs 50 -o m.firth");
    let answer = folder.json("m.firth neighbours doctors -k 1");
    assert_eq!(column(&answer, "word"), ["doctor"]);
    assert!(answer["notes"].to_string().contains("composed"));
}

#[test]
fn a_pruned_cell_is_not_zero_and_the_marginals_stay() {
    let folder = folder();
    folder.json("train tiny.txt --epochs 1 -o all.firth");
    folder.json("train tiny.txt --epochs 1 --counts pruned -o pruned.firth");
    let [all, pruned] =
        ["all", "pruned"].map(|name| folder.json(&format!("{name}.firth table --rows cat --cols king")));
    assert_eq!((&pruned["rows"][0]["count"], &pruned["summary"]["total"]), (&json!(null), &all["summary"]["total"]));
    folder.json("train tiny.txt --epochs 1 --counts none -o none.firth");
    folder.fails("none.firth table", 2, &["no co-occurrence counts"]);
}

#[test]
fn what_needs_every_count_refuses_a_pruned_table() {
    let folder = folder();
    folder.fails("amplification", 2, &["keeps only its strongest counts", "train sample:tiny -o tiny.firth"]);
    folder.fails("table --weight tfidf", 2, &["needs every count"]);
    folder.json("train sample:tiny -o tiny.firth");
    let nurse = folder.json("tiny.firth amplification --pairs she:he --words nurse");
    let counts = column(&folder.json("tiny.firth table --rows nurse --cols she,he"), "count");
    assert_eq!([&nurse["rows"][0]["met_positive"], &nurse["rows"][0]["met_negative"]], [&counts[0], &counts[1]]);
}

#[test]
fn the_samples_evidence_owes_nothing_to_the_gender_list() {
    let folder = folder();
    let contexts = column(&folder.json("similarity huxley lyell"), "context");
    assert!(contexts.contains(&json!("darwin")));
    assert!(["mary", "himself", "father"].iter().all(|word| !contexts.contains(&json!(word))));
    let counts = column(&folder.json("table --around frog"), "count");
    assert!(counts.iter().filter(|count| count.is_number()).count() * 10 >= counts.len() * 6);
}

#[test]
fn context_design_reaches_the_table() {
    let folder = Folder::new().with("parsed", PARSED).with("texts/a.txt", "x y y").with("texts/b.txt", "x z");
    let count = |how: &str, cell: &str| {
        folder.json(&format!("--force count {how} -o m.firth"));
        folder.json(&format!("m.firth table {cell}"))["rows"][0]["count"].as_f64()
    };
    assert_eq!(
        count("parsed --context linked --token lemma --relations nsubj,obj", "--rows man --cols obj-of-bite"),
        Some(1.0)
    );
    assert_eq!(count("parsed --side apart --distance harmonic", "--rows dogs --cols right-men"), Some(0.5));
    folder.fails("count parsed --context linked --relations nsbj -o new.firth", 2, &["--relations"]);
    assert_eq!(count("texts --context documents", "--rows y --cols a.txt"), Some(2.0));
}

#[test]
fn a_run_that_fails_leaves_the_old_file_and_says_what_to_change() {
    let folder = folder().with("old.firth", "precious");
    folder.fails("train tiny.txt -o old.firth", 2, &["--force"]);
    folder.fails("--force train tiny.txt --rate 99 -o old.firth", 2, &["diverged", "--rate"]);
    folder.fails("--force train tiny.txt --context linked -o old.firth", 2, &["--method svd"]);
    assert_eq!(std::fs::read(folder.path("old.firth")).unwrap(), b"precious");
}

#[test]
fn the_main_sample_is_small_and_answers_from_its_vectors_and_its_counts() {
    // With more, the package would pass 10 MB.
    assert!(include_bytes!("../../sample_models/english.firth").len() <= 9_500_000);
    let folder = Folder::new();
    assert_eq!(column(&folder.json("analogy king - man + woman -k 1"), "word"), ["queen"]);
    assert!(folder.json("table --rows frog --cols toad")["rows"][0]["count"].as_f64() > Some(0.0));
    assert!(folder.run("--format table neighbours frog").out.contains("  0."));
    folder.fails("concordance frog", 2, &["not the text"]);
}

#[test]
fn training_goes_on_by_the_models_own_method_window_and_tokens() {
    let folder = folder().with("later.txt", "the Axolotl swims with the cat\n".repeat(20));
    folder.json("train tiny.txt --method cbow --window 2 --keep-case --dim 12 --epochs 2 -o old.firth");
    let made = folder.json("train later.txt --from old.firth -o new.firth");
    assert!(made["notes"].to_string().contains("go on from old"), "{made}");
    let summary = &folder.json("new.firth info")["summary"];
    assert_eq!((&summary["method"], &summary["dimensions"]), (&json!("CBOW"), &json!(12)));
    assert_eq!([&summary["provenance"]["window"], &summary["provenance"]["continued_from"]], ["2", "old"]);
    let vector = |model: &str, word: &str| column(&folder.json(&format!("{model} vector {word}")), "vector");
    assert_eq!(vector("old.firth", "king"), vector("new.firth", "king"));
    assert_ne!(vector("old.firth", "cat"), vector("new.firth", "cat"));
    assert_eq!(column(&folder.json("new.firth table --rows Axolotl,king --cols swims"), "count"), [20, 0]);
    folder.fails("train later.txt --from sample:union -o other.firth", 2, &["a series"]);
    folder.fails("--force train later.txt --from old.firth -o old.firth", 2, &["input"]);
}

#[test]
fn the_command_that_info_gives_makes_the_same_vectors_and_names_no_folder() {
    let text = include_str!("../../sample_models/tiny.txt");
    let folder = Folder::new().with("private/tiny.txt", text).with("private/stop.txt", "the").with("shared/.keep", "");
    let options = "--stop-words @private/stop.txt --dim 8 --epochs 1 --seed 3";
    folder.json(&format!("train private/tiny.txt {options} --watch cat -o shared/m.firth"));
    let summary = &folder.json("shared/m.firth info")["summary"];
    let command = summary["provenance"]["command"].as_str().unwrap();
    assert_eq!(command, "firth train tiny.txt -o model.firth --stop-words @stop.txt --dim 8 --epochs 1 --seed 3");
    let methods = summary["methods"].as_str().unwrap();
    let checksum = summary["provenance"]["corpus_crc32"].as_str().unwrap();
    for part in ["Vectors of 8 dimensions", "skip-gram (Mikolov", checksum, "window 5", "rate 0.05", "seed 3"] {
        assert!(methods.contains(part), "{part}: {methods}");
    }

    let reviewer = Folder::new().with("tiny.txt", text).with("stop.txt", "the");
    reviewer.json(command.strip_prefix("firth ").unwrap());
    let vector = |folder: &Folder, model: &str| column(&folder.json(&format!("{model} vector cat")), "vector");
    assert_eq!(vector(&reviewer, "model.firth"), vector(&folder, "shared/m.firth"));

    assert_eq!(folder.run("shared/m.firth map cat dog king --export shared/map.svg").status, 0);
    let figure = std::fs::read_to_string(folder.path("shared/map.svg")).unwrap();
    assert!(figure.contains(command) && figure.contains(checksum) && !figure.contains("private"), "{figure}");
}

#[test]
fn a_text_on_one_line_that_ends_in_a_sum_is_not_left_out_as_a_model() {
    let folder =
        Folder::new().with("texts/a.txt", "the debt is now 4,770,558.45\n").with("texts/b.txt", "the war is over\n");
    let answer = folder.json("count texts -o out.firth");
    assert!(!answer["notes"].to_string().contains("left out"), "{answer}");
    folder.json("out.firth concordance debt");
}
