use crate::tui::testing::Explorer;

fn union() -> Explorer {
    Explorer::on(&["sample:union"])
}

#[test]
fn the_periods_stand_side_by_side_over_the_selected_neighbours_line() {
    insta::assert_snapshot!(union().run("compare security").press("→ →").screen());
}

#[test]
fn a_word_that_only_a_later_period_has_can_be_followed() {
    union().run("compare energy").press("→ → enter").shows("cosine of atomic and").shows("rare or absent");
}

#[test]
fn a_ranking_on_little_text_says_that_it_is_noise_and_its_rows_open() {
    let mut explorer = union();
    insta::assert_snapshot!(explorer.run("compare energy").press("r").screen());
    explorer
        .press("m")
        .shows("neighbours · ")
        .press("v")
        .shows("came: in 1970-2021")
        .press("d")
        .shows("cosine of americans");
}

#[test]
fn a_path_runs_among_each_periods_neighbours() {
    insta::assert_snapshot!(union().run("compare energy").press("p").screen());
}

#[test]
fn bias_is_a_line_with_intervals_and_each_word_has_its_own() {
    let mut explorer = union();
    explorer
        .run("bias-trend --pairs war:peace --words army,forces,military,enemy,arms,defense,force,service")
        .press("↓");
    insta::assert_snapshot!(explorer.screen());
}

#[test]
fn an_audit_of_occupations_on_the_addresses_says_that_the_text_is_too_thin() {
    union().run("bias-trend").shows("too little text: only ");
}

#[test]
fn two_windows_are_trained_and_compared_without_leaving() {
    let mut explorer = Explorer::on(&["sample:tiny", "sample:textbook"]);
    explorer.run("train sample:tiny --method svd --window 2").run("train sample:tiny --method svd --window 10");
    explorer.run("compare tea").shows("tiny-w2-svd").shows("tiny-w10-svd").shows("overlap");
    assert!(!explorer.screen().contains("textbook"));
    explorer.press("r c ↓ enter").shows("tiny-w10-svd").shows("in the text");
}

#[test]
fn key_words_stand_in_two_lists_and_a_bound_is_marked() {
    let mut explorer = union();
    insta::assert_snapshot!(explorer.run("compare energy").press("K → ↓ ↓").screen());
    explorer.press("m").shows("↓logRatio");
}

#[test]
fn frequencies_are_lines_with_a_gap_where_a_word_is_too_rare() {
    let mut explorer = union();
    explorer.run("compare jobs").press("F / end").type_in(" war peace").press("enter");
    insta::assert_snapshot!(explorer.screen());
}

#[test]
fn a_key_word_and_a_frequency_are_one_key_from_the_text() {
    let folder = tempfile::tempdir().unwrap();
    let [sea, land] = ["sea.txt", "land.txt"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(&sea, "The ship sails on the sea.\n".repeat(9) + "One cart.").unwrap();
    std::fs::write(&land, "The cart rolls on the road.\n".repeat(9)).unwrap();
    let mut explorer = Explorer::on(&[&sea, &land]);
    explorer.run("keyness --only cart").press("→").shows("1 time").shows("The cart rolls");
    explorer.press("c").shows("cart in the text of land").press("←").shows("One cart.");
    explorer.run("frequency \"the s*\"").shows("18 times in 56").press("c").shows("18 lines");
}

#[test]
fn one_model_gets_an_invitation() {
    Explorer::on(&["sample:tiny"]).run("compare cat").shows("Comparing takes two or more models");
}

#[test]
fn with_nothing_to_compare_it_opens_on_an_example_and_opens_no_model() {
    let mut explorer = Explorer::on(&[]);
    explorer.press("esc 7").shows("An example: the State of the Union").shows("› energy").shows("renewable");
    explorer.shows("english").shows("1 of 3").press("→ → enter").shows("cosine of atomic and");
    for (key, shown) in
        [("r", "moved from 1790-1860"), ("K", "key in 1970-2021"), ("F", "per million"), ("p", "aligned")]
    {
        explorer.press(key).shows("An example").shows(shown).press("esc");
    }
    explorer.press("Y").shows("compare atomic").shows("--models sample:union");
}

#[test]
fn the_example_is_not_passed_off_as_the_users_and_gives_way_to_a_second_model() {
    let folder = tempfile::tempdir().unwrap();
    let [mine, other] = ["mine.vec", "other.vec"].map(|name| folder.path().join(name).display().to_string());
    for file in [&mine, &other] {
        std::fs::write(file, "2 2\ncat 1 0.5\ndog 0 1\n").unwrap();
    }
    let mut explorer = Explorer::on(&[&mine]);
    insta::assert_snapshot!(explorer.press("esc 7").screen());
    explorer.run(&format!("open {other}")).lacks("An example").shows("╭ mine").shows("cosine of cat and dog");
}

#[test]
fn a_period_has_one_colour_in_every_view() {
    let mut explorer = union();
    let colours = |explorer: &mut Explorer| ["1790-1860", "1970-2021"].map(|period| explorer.colour_of_last(period));
    let [first, last] = colours(explorer.run("compare energy"));
    assert_ne!(first, last);
    for line in
        ["changes", "keyness", "frequency war", "similarity-trend war peace", "evaluate --models 1970-2021,1790-1860"]
    {
        assert_eq!(colours(explorer.resize(120, 30).run(line)), [first, last], "{line}");
    }
}

#[test]
fn each_views_figure_is_explained() {
    let mut explorer = union();
    explorer.run("compare security").press("→ → H").shows("cosine 0.78 of security and social in 1914-1969");
    explorer.run("changes").shows("change 1.035 of new").shows("1.14");
    explorer.run("keyness").shows("G² 5094 and logRatio 0.8 of \"the\"");
    explorer.run("frequency war").shows("war in 1790-1860: 1640.4 per million");
    explorer.run("similarity-trend security social").shows("security and social: 0.21");
    explorer.run("path energy").shows("the picture shows 48% of the spread");
}

#[test]
fn every_view_keeps_to_any_size() {
    for line in [
        "compare union",
        "changes",
        "path union",
        "keyness",
        "frequency war peace",
        "similarity-trend war peace",
        "evaluate --models 1790-1860,1970-2021",
    ] {
        let mut explorer = union();
        explorer.run(line).press("G →");
        for (width, height) in [(1, 3), (9, 6), (30, 9), (64, 18), (200, 60)] {
            assert_eq!(explorer.resize(width, height).screen().split('\n').count(), usize::from(height));
        }
    }
}

#[test]
fn the_ranking_of_changes_keeps_up_with_a_run() {
    use crate::tui::{Launch, LookArgs};
    use crate::workspace::Follower;

    let run = tempfile::tempdir().unwrap();
    let write =
        |name: &str, dog: &str| std::fs::write(run.path().join(name), format!("2 2\ncat 1 0.5\ndog {dog}\n")).unwrap();
    let launch = Launch {
        follower: Follower::new(&run.path().into(), &Default::default()).ok(),
        line: "changes --method norm".parse().ok(),
        ..Launch::default()
    };
    let mut explorer = Explorer::launch(launch, &LookArgs::default());
    explorer.shows("waiting for a whole checkpoint");
    write("step-1.vec", "0 1");
    explorer.await_arrival().shows("comparing takes two");
    write("step-2.vec", "0 8");
    explorer.await_arrival().shows("moved from step-1 to step-2").shows("norm 1.000 → 8.000");
    write("step-3.vec", "0 nan");
    explorer.await_arrival().shows("moved from step-1 to step-3").shows("not finite");
}
