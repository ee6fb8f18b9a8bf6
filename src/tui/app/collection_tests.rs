//! The explorer on a collection: its lists, its records, the filter on every pane, the fields and the marks.

use super::TerminalRequest;
use crate::model::WordId;
use crate::tui::testing::{Explorer, chunks};
use crate::workspace::Entry;

fn copied(explorer: &mut Explorer, key: &str) -> String {
    match &explorer.press(key).terminal_requests()[..] {
        [TerminalRequest::Copy(text)] => text.clone(),
        other => panic!("{other:?}:\n{}", explorer.screen()),
    }
}

fn play(explorer: &mut Explorer, steps: &[&str]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("lesson.md");
    let steps = steps.iter().map(|commands| format!("\n## Step\n\nLook.\n\n```firth\n{commands}\n```\n"));
    std::fs::write(&file, format!("# Rows\n{}", steps.collect::<String>())).unwrap();
    explorer.run(&format!("lesson {}", file.display()));
    folder
}

#[test]
fn search_finds_words_in_the_text_and_brings_the_hit_into_view() {
    let mut explorer = Explorer::on_chunks();
    explorer.shows("30 rows").lacks("word,").type_in("lighthouse").shows("2 of 30 rows");
    insta::assert_snapshot!(explorer.screen());
    assert_eq!(explorer.lit(), "Lighthouse".repeat(3));
    explorer.press("esc /").type_in("lghthouse").shows("no row matches");
    explorer.press("esc /").type_in("#doc-2").shows("11 of 30 rows").shows("╭ #doc-2 ");
}

#[test]
fn the_whole_record_is_one_key_away_and_scrolls() {
    let mut explorer = Explorer::on_chunks();
    insta::assert_snapshot!(explorer.press("esc i").screen());
    explorer.lacks("Lighthouse").press("G").shows("Lighthouse").shows("of 47").press("→").shows("time no. 1,");
    assert!(copied(&mut explorer, "y").starts_with(r#"{"id":"doc-1","text":"The orchard"#));
    explorer.press("space enter").shows("#doc-1  •1 marked  U clears").shows("30 rows");
    explorer.press("/").type_in("lighthouse").press("enter i").shows("Lighthouse").shows("of 47");
    explorer.press("esc").run("odd #doc-1 #doc-2 #doc-4").press("i").shows("is_draft  false");
}

#[test]
fn rankings_give_the_text_its_width_at_every_size() {
    let mut explorer = Explorer::on_chunks();
    insta::assert_snapshot!("neighbours", explorer.run("neighbours #doc-3 --fields year").screen());
    insta::assert_snapshot!("neighbours_wide", explorer.resize(170, 20).screen());
    explorer.resize(80, 24);
    insta::assert_snapshot!("analogy", explorer.run("analogy #doc-1 - #doc-3 + #doc-5").screen());
    insta::assert_snapshot!("similarity", explorer.run("similarity #doc-1 #doc-2").screen());
    explorer.press("↓ i").shows("╭ #doc-2 ");
}

#[test]
fn two_collections_are_searched_side_by_side() {
    let mut explorer = Explorer::on_chunks();
    let odd_rows: Vec<WordId> = (0..30).rev().step_by(2).map(WordId).collect();
    explorer.add(Entry::unsaved("half", chunks().select(&odd_rows).unwrap())).run("find --vector 1,0");
    insta::assert_snapshot!(explorer.press("→ ↓ ↓").screen());
    explorer.press("g i").shows("Entry 1 of the log").press("esc").click("0.994").shows("╭ #doc-5 ");
}

#[test]
fn a_chosen_value_filters_every_pane_until_it_is_cleared() {
    let mut explorer = Explorer::on_chunks();
    explorer.press("esc V enter").shows("3 values in 30 rows").press("enter");
    explorer.shows("[Search]").shows("where source = 'news'  R clears").shows("12 of 30 rows").lacks("harbour");
    explorer.run("neighbours #doc-0").lacks("glacier").shows("orchard");
    assert_eq!(copied(&mut explorer, "Y"), "firth chunks.firth neighbours '#doc-0' -k 30 --where \"source = 'news'\"");
    explorer.run("info").shows("(not in this view)").press("R 1").lacks("where").shows("harbour");
}

#[test]
fn a_long_query_runs_again_when_the_filter_changes() {
    let mut explorer = Explorer::on_chunks();
    explorer.run("outliers").run("where source = 'blog'").shows("glacier").lacks("harbour");
    explorer.press("R").shows("harbour");
}

#[test]
fn values_of_one_column_add_up_and_those_of_two_narrow() {
    let mut explorer = Explorer::on_chunks();
    explorer.press("esc V → space G space").shows("where source in ('news', 'blog')").shows("3 values in 30 rows");
    insta::assert_snapshot!(explorer.press("← ↓ → ↓ space").screen());
    explorer.press("esc").shows("1 of 30 rows").press("V ↓ space").lacks("and year").press("R f");
    explorer.type_in("yaer > 2000").press("enter").shows("no column `yaer`");
    explorer.press("f").type_in("year > 2000").press("enter").click("is_draft").shows("in 3 rows");
}

#[test]
fn a_typed_condition_joins_the_views_own_and_waits_on_a_word_model() {
    let mut explorer = Explorer::on_chunks();
    explorer.run("where year >").shows("at the end of the condition");
    explorer.run("where source = 'wiki' or year < -1").shows("12 of 30 rows");
    explorer
        .run("neighbours #doc-0")
        .press("f")
        .type_in("year >= 2000")
        .press("enter")
        .shows("(in this view)  R clears");
    assert!(copied(&mut explorer, "Y").ends_with("\"year >= 2000 and (source = 'wiki' or year < -1)\""));
    explorer.run("open sample:textbook").lacks("source").run("where rank < 3").shows("has no columns");
    explorer.run("open chunks").shows("R clears").press("R").lacks("where");
}

#[test]
fn fields_are_listed_copied_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("rows.csv");
    let mut explorer = Explorer::on_chunks();
    explorer.run("search glacier 27 --fields Year,source").shows("2004  blog");
    assert!(copied(&mut explorer, "y").ends_with("\t28\tdoc-27\t2004\tblog\n"));
    assert!(copied(&mut explorer, "Y").ends_with("search glacier 27 -k 30 --fields 'year,source'"));
    explorer.press("V F").lacks("source in lists").press("esc").run(&format!("export {}", file.display()));
    assert!(std::fs::read_to_string(file).unwrap().starts_with("word,rank,id,year\n"));
    explorer.run("info").press("y").shows("copied").run("fields yaer").shows("the columns are text, source");
    explorer.run("fields --none").press("1").lacks("  2004");
}

#[test]
fn marks_are_set_from_a_filter_listed_and_exported_with_their_ids() {
    let mut explorer = Explorer::on_chunks();
    explorer.run("mark").shows("nothing is marked").run("mark --where is_draft").shows("•3 marked  U clears");
    explorer.run("where source = 'blog'").press("/").type_in("22").press("enter a").shows("•4 marked  U clears");
    insta::assert_snapshot!(explorer.run("mark").screen());
    let rows = copied(explorer.press("space"), "y");
    let ids: Vec<&str> = rows.lines().filter_map(|row| row.rsplit('\t').next()).collect();
    assert_eq!(ids, ["id", "doc-10", "doc-20", "doc-22"]);
    explorer.press("3").shows("#doc-10 - #doc-20 + #doc-22").run("mark doc-4").press("1").shows("•The orchard");
    explorer.press("U").shows("Nothing is marked");
}

#[test]
fn a_bare_mark_lists_a_word_models_marks_and_in_a_lesson_clears_them() {
    let mut explorer = Explorer::on(&["sample:tiny"]);
    explorer
        .run("mark tea,cat")
        .run("mark")
        .shows("2 marked words")
        .shows("•tea")
        .press("esc")
        .shows("•2 marked  U clears");
    let _folder = play(&mut explorer, &["mark cat", "mark"]);
    explorer.shows("•1").press(">").lacks("•1");
}

#[test]
fn a_lessons_filter_lasts_from_its_step_on() {
    let mut explorer = Explorer::on_chunks();
    let _folder = play(&mut explorer, &["search the", "where year < 1960\nsearch surveyed --fields year"]);
    explorer.press(">").shows("5 of 30 rows").shows("1958").press("<").lacks("where").lacks("1958");
}

#[test]
fn panes_about_words_say_what_to_use_and_the_model_has_rows() {
    let mut explorer = Explorer::on_chunks();
    explorer.press("esc 3").shows("An analogy takes three rows").press("4").shows("Press V to count");
    explorer.press("5").shows("lists are of words").run("info").resize(160, 30).shows("rows  ").lacks("words");
    explorer.shows("news (12), wiki (12), blog (6)").shows("is_draft");
}
