//! Change that is known beforehand: none, or ten swapped pairs.

use std::fmt::Write;

use firth::job::Job;

use crate::support::{Folder, column};
use crate::{data, data_path};

const SWAPS: [[&str; 2]; 10] = [
    ["horse", "engine"],
    ["sugar", "bishop"],
    ["piano", "harbour"],
    ["tiger", "senate"],
    ["bread", "missile"],
    ["poem", "copper"],
    ["virus", "castle"],
    ["wheat", "guitar"],
    ["planet", "lawyer"],
    ["beer", "theorem"],
];

#[test]
#[ignore = "needs real data"]
fn words_swapped_in_one_half_of_a_corpus_head_both_rankings() {
    needs!("wiki-10m.txt");
    let text = std::fs::read_to_string(data_path("wiki-10m.txt")).unwrap();
    let words = SWAPS.as_flattened();
    let swap = |word| words.iter().position(|&swapped| swapped == word).map_or(word, |place| words[place ^ 1]);
    let even: Vec<&str> = text.lines().step_by(2).collect();
    let odd = text.lines().skip(1).step_by(2).map(|line| line.split(' ').map(swap).collect::<Vec<_>>().join(" "));
    let folder = Folder::new().with("even.txt", even.join("\n")).with("odd.txt", odd.collect::<Vec<_>>().join("\n"));
    for half in ["even", "odd"] {
        folder.json(&format!("train {half}.txt --method svd -o {half}.firth"));
    }
    for method in ["procrustes", "neighbours"] {
        let ranking =
            |options: &str| folder.json(&format!("even.firth odd.firth changes --method {method} -k 40 {options}"));
        let answer = ranking("");
        let found = column(&answer, "word").iter().filter(|word| words.contains(&word.as_str().unwrap())).count();
        println!("{method}: {found} of 20 in the first 40");
        assert!(found >= 18 && answer["summary"]["mostly_noise"] == false, "{method}: {answer}");
        // Nothing else differs between the halves.
        assert_eq!(ranking(&format!("--exclude {}", words.join(",")))["summary"]["mostly_noise"], true);
    }
}

#[test]
#[ignore = "needs real data"]
fn a_rotated_and_reordered_copy_has_not_changed() {
    needs!("googlenews-26k.bin");
    let opened = firth::workspace::open(data_path("googlenews-26k.bin").as_ref(), &Default::default(), &Job::default());
    let model = opened.unwrap().remove(0).model;
    let mut random = fastrand::Rng::with_seed(1);
    let square = ndarray::Array2::from_shape_simple_fn((300, 300), || random.f64() - 0.5);
    let rotation = firth::math::svd::Svd::of(square.view()).unwrap().u;
    let mut ids = model.words.ids().collect::<Vec<_>>();
    let mut copy = String::new();
    random.shuffle(&mut ids);
    for id in ids {
        copy.push_str(&model.words.text(id));
        let turned = rotation.dot(&model.vectors.as_ref().unwrap().row_f64(id));
        turned.iter().for_each(|value| write!(copy, " {value:.6}").unwrap());
        copy.push('\n');
    }
    let folder = Folder::new().with("copy.txt", copy);
    for method in ["procrustes", "neighbours"] {
        let answer = folder.json(&format!("{} copy.txt changes --method {method}", data("googlenews-26k.bin")));
        println!("{method}: the greatest change is {}", answer["rows"][0]["change"]);
        assert!(answer["summary"]["ranked"] == 26_423 && answer["rows"][0]["change"].as_f64().unwrap() < 1e-4);
    }
}
