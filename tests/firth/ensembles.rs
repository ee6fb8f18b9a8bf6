//! `train --runs`: one model that says how far its runs agree.

use serde_json::{Value, json};

use crate::support::{Folder, column};

const TRAIN: &str = "train tiny.txt --epochs 8 --dim 8";

fn folder() -> Folder {
    Folder::new().with("tiny.txt", include_str!("../../sample_models/tiny.txt"))
}

fn mean_and_sd(values: &[f64]) -> (f64, f64) {
    let mean = values.iter().sum::<f64>() / values.len() as f64;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / (values.len() - 1) as f64).sqrt())
}

#[track_caller]
fn assert_near(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-5, "{found} is not {expected}");
}

#[test]
fn an_ensembles_figures_are_those_of_its_seeds_trained_apart() {
    let folder = folder();
    folder.json(&format!("{TRAIN} --seed 4 --runs 3 -o all.firth"));
    for seed in 4..7 {
        folder.json(&format!("{TRAIN} --seed {seed} -o {seed}.firth"));
    }
    let together = |command: &str| folder.json(&format!("all.firth {command}"));
    let apart = |command: &str| [4, 5, 6].map(|seed| folder.json(&format!("{seed}.firth {command}")));
    let spread = |command: &str, pointer: &str| {
        mean_and_sd(&apart(command).map(|answer| answer.pointer(pointer).unwrap().as_f64().unwrap()))
    };

    let similarity = "similarity tea coffee";
    let (mean, sd) = spread(similarity, "/summary/cosine");
    assert_near(&together(similarity)["summary"]["cosine"], mean);
    assert_near(&together(similarity)["summary"]["sd"], sd);
    let bias = "bias --pairs she:he,woman:man --words nurse";
    assert_near(&together(bias)["rows"][0]["sd"], spread(bias, "/rows/0/projection").1);
    let weat = "weat nurse,teacher,cat engineer,farmer,dog she,woman he,man";
    assert_near(&together(weat)["summary"]["sd"], spread(weat, "/summary/effect_size").1);

    let lists = apart("neighbours tea").map(|answer| column(&answer, "word"));
    for row in together("neighbours tea")["rows"].as_array().unwrap() {
        assert_eq!(row["runs"], lists.iter().filter(|list| list.contains(&row["word"])).count());
    }
    let analogy = "analogy man:king::woman:?";
    let first = &together(analogy)["rows"][0];
    assert_eq!(first["runs"], apart(analogy).iter().filter(|run| run["rows"][0]["word"] == first["word"]).count());
}

#[test]
fn one_run_on_little_text_says_how_to_check_it_and_that_advice_works() {
    let folder = folder();
    folder.json("train tiny.txt --method svd --dim 8 -o one.firth");
    assert!(folder.run("one.firth neighbours tea").err.contains("train with --runs 10 --resample"));
    folder.json("train tiny.txt --method svd --dim 8 --runs 10 --resample -o ten.firth");
    let ran = folder.run("ten.firth neighbours tea --frequency");
    assert!(ran.out.starts_with("word\tcosine\truns\tsd\tfrequency\n") && ran.err.is_empty(), "{ran:?}");
    let total = |model: &str| folder.json(&format!("{model}.firth table"))["summary"]["total"].clone();
    assert_eq!(total("ten"), total("one"));
    folder.fails("train tiny.txt --method svd --runs 3 -o x.firth", 2, &["add --resample"]);
    folder.fails("train tiny.txt --resample -o x.firth", 2, &["add --runs"]);
}

#[test]
fn the_runs_outlast_saving_and_aligning_and_give_a_trend_its_interval() {
    let folder = folder();
    folder.json(&format!("{TRAIN} --runs 3 -o a.firth"));
    folder.json(&format!("{TRAIN} --runs 3 --seed 9 -o b.firth"));
    folder.json("a.firth b.firth align -o aligned");
    folder.json("--first 200 b.firth save short.firth");
    let sd = |model: &str| folder.json(&format!("{model}.firth similarity tea coffee"))["summary"]["sd"].clone();
    assert_near(&sd("aligned/b-aligned"), sd("b").as_f64().unwrap());
    assert_eq!(sd("short"), sd("b"));
    for row in folder.json("a.firth b.firth similarity tea coffee")["rows"].as_array().unwrap() {
        assert!(row["low"].as_f64() < row["cosine"].as_f64() && row["cosine"].as_f64() < row["high"].as_f64());
    }
    let bias = folder.json("a.firth b.firth bias --pairs she:he --words nurse");
    assert_ne!(bias["rows"][0]["low"], json!(null));
}

#[test]
fn a_comparison_has_the_agreement_that_each_model_gives_alone() {
    let folder = Folder::new();
    folder.json("train sample:tiny --runs 3 --dim 8 --epochs 2 -o runs.firth");
    let alone = column(&folder.json("runs.firth neighbours tea"), "runs");
    let compared = column(&folder.json("runs.firth sample:tiny compare tea"), "runs");
    assert_eq!(compared[..10], alone);
    assert!(compared[10..].iter().all(serde_json::Value::is_null));
}
