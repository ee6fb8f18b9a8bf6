//! Maps, figures and the bias audit from the shell.

use std::f64::consts::FRAC_1_SQRT_2;

use crate::support::{Folder, VECTORS, assert_near, column};

#[test]
fn the_textbooks_vectors_have_their_counts_and_their_angle() {
    let answer = Folder::new().json("sample:textbook map cherry,digital,information -x data -y computer");
    assert_eq!(
        (column(&answer, "x"), column(&answer, "y")),
        ([8.0, 1683.0, 3982.0].map(Into::into).into(), [2.0, 1670.0, 3325.0].map(Into::into).into())
    );
    assert_near(
        &answer["summary"]["angles"][2]["degrees"],
        (1670f64.atan2(1683.0) - 3325f64.atan2(3982.0)).to_degrees(),
        1e-9,
    );
}

#[test]
fn one_word_and_identical_vectors_are_drawn_by_every_method() {
    let folder =
        Folder::new().with("one.txt", "alone 1 2 3\n").with("same.txt", "alone 1 2 3\nb 1 2 3\nc 1 2 3\nd 1 2 3\n");
    for model in ["one.txt", "same.txt"] {
        for method in ["pca", "tsne", "axes", "tree"] {
            let ran = folder.run(&format!("{model} map --method {method} --format table"));
            assert!(ran.status == 0 && ran.out.contains("alone") && !ran.out.contains("NaN"), "{ran:?}");
        }
    }
}

#[test]
fn no_words_and_too_many_get_a_message() {
    let folder = Folder::new().with("many.txt", (0..5001).map(|row| format!("w{row} 1 {row}\n")).collect::<String>());
    folder.fails("many.txt map ''", 2, &["the list of words is empty"]);
    folder.fails("many.txt map --top 9000", 2, &["at most 5,000 words, not 5,001", "--top 2000"]);
}

#[test]
fn a_figure_records_its_command_and_replaces_nothing_unasked() {
    let folder = Folder::new().with("v.txt", VECTORS);
    folder.json("v.txt map man:woman,king:queen -o map.svg");
    assert_eq!(folder.run("v.txt analogy king - man + woman --export sum.svg").status, 0);
    for (file, command) in [("map.svg", "firth v.txt map "), ("sum.svg", "firth v.txt analogy king")] {
        let figure = std::fs::read_to_string(folder.path(file)).unwrap();
        assert!(figure.contains(&format!("<desc>{command}")) && figure.contains(">queen</text>"), "{figure}");
    }
    folder.fails("v.txt map -o map.svg", 2, &["--force"]);
    folder.fails("v.txt vector king --export king.svg", 2, &["no picture"]);
}

#[test]
fn neighbours_tables_and_comparisons_are_figures_with_a_title() {
    let folder = Folder::new().with("v.txt", VECTORS);
    for (command, shown) in [
        ("v.txt neighbours king --export", ">0.707<"),
        ("sample:textbook table --weight ppmi --export", ">4.38<"),
        ("v.txt v.txt compare king --export", ">0.71<"),
        ("v.txt map -o", ">queen<"),
    ] {
        let ran = folder.run(&format!("{command} figure.svg --title 'A & B' --force"));
        let figure = std::fs::read_to_string(folder.path("figure.svg")).unwrap();
        assert!(figure.contains(">A &amp; B</text>") && figure.contains(shown), "{ran:?} {figure}");
    }
    folder.fails("v.txt neighbours king --title A", 2, &["--title has no effect"]);
    folder.fails("v.txt neighbours king --title A --export rows.csv", 2, &["--title has no effect"]);
}

#[test]
fn a_table_is_a_grid_in_markdown_and_latex() {
    let folder = Folder::new();
    let table = "sample:textbook table --weight ppmi --rows cherry --cols pie,sugar";
    assert!(folder.run(&format!("{table} --format markdown")).out.contains("| cherry | 4.38 | 3.30 |"));
    folder.run(&format!("{table} --export table.tex"));
    assert!(std::fs::read_to_string(folder.path("table.tex")).unwrap().contains(r"cherry & 4.38 & 3.30 \\"));
}

#[test]
fn in_a_pipe_a_note_names_what_the_model_lacks_of_a_built_in_list() {
    let ran = Folder::new().with("v.txt", VECTORS).run("v.txt bias --words king");
    assert!(ran.status == 0 && ran.err.contains("she:he"), "{ran:?}");
}

#[test]
fn relative_norm_distance_is_between_unit_vectors() {
    let answer = Folder::new().with("v.txt", VECTORS).json("v.txt norm-distance woman man --words king");
    assert_near(&answer["summary"]["relative_norm_distance"], 2f64.sqrt() - (2.0 - 2.0 * FRAC_1_SQRT_2).sqrt(), 1e-9);
}

#[test]
fn debiasing_writes_a_new_model_in_which_a_pair_is_equidistant() {
    let folder = Folder::new().with("v.txt", VECTORS);
    folder.fails("v.txt debias --pairs woman:man", 2, &["-o FILE"]);
    folder.json("v.txt debias --pairs woman:man --keep queen --equalise woman:man --words king -o new.firth");
    let cosines = column(&folder.json("new.firth neighbours king --only man,woman"), "cosine");
    assert_near(&cosines[0], cosines[1].as_f64().unwrap(), 1e-6);
}

#[test]
fn the_audit_of_glove_is_of_the_vectors_that_every_other_command_uses() {
    let folder = Folder::new();
    folder.json("train sample:tiny --method glove --epochs 5 -o glove.firth");
    let audit = "--pairs woman:man --words cat,tea,dog";
    let direct_bias = folder.json(&format!("glove.firth bias {audit}"))["summary"]["direct_bias"].as_f64().unwrap();
    let rows = folder.json(&format!("glove.firth debias --preview {audit}"));
    assert_near(&column(&rows, "before")[0], direct_bias, 1e-9);
}

#[test]
fn a_list_in_a_text_file_is_not_taken_for_a_model() {
    let answer = Folder::new().with("words.txt", "cat\ndog\nfrog\n").json("map @words.txt");
    assert_eq!(column(&answer, "word"), ["cat", "dog", "frog"]);
}

#[test]
fn a_figure_names_no_folder_outside_its_own() {
    let folder = Folder::new()
        .with("private/model.txt", crate::support::VECTORS)
        .with("private/my words.txt", "Word\nking\nman\nqueen")
        .with("paper/.keep", "");
    let root = folder.path("").display().to_string();
    let ran = folder.run(&format!("{root}private/model.txt map '@private/my words.txt' -o {root}paper/map.svg"));
    assert_eq!(ran.status, 0, "{ran:?}");
    let figure = std::fs::read_to_string(folder.path("paper/map.svg")).unwrap();
    assert!(figure.contains("firth model.txt map") && figure.contains("for a heading"), "{figure}");
    assert!(!figure.contains("private") && !figure.contains(&root), "{figure}");
}

#[test]
fn a_side_has_one_colour_in_every_figure_of_the_audit() {
    let folder = Folder::new();
    let colour = |command: &str, name: &str| {
        let ran = folder.run(&format!("sample:english {command} --export side.svg --force"));
        assert_eq!(ran.status, 0, "{ran:?}");
        let svg = std::fs::read_to_string(folder.path("side.svg")).unwrap();
        let before_name = &svg[..svg.find(&format!(">{name}<")).unwrap()];
        let disc = &before_name[before_name.rfind("<circle").unwrap()..];
        disc[disc.find('#').unwrap()..][..7].to_owned()
    };
    let he = colour("bias", "towards he");
    assert_ne!(colour("bias", "towards she"), he);
    for command in ["directions", "indirect", "norm-distance", "debias --preview"] {
        assert_eq!(colour(command, "towards he"), he, "{command}");
    }
    assert_eq!(colour("weat career", "male names"), he);
    assert_eq!(colour("norm-distance she,her he,his", "towards he"), he);
}
