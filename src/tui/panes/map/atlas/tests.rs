use crossterm::event::{Event, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

use crate::model::{Cell, ColumnBuilder, Model, Naming, Provenance, Records, Vectors, Vocabulary};
use crate::tui::testing::Explorer;
use crate::workspace::Entry;

const KINDS: [&str; 4] = ["oak", "cod", "elk", "gem"];

/// Four groups of 60 words, `oak0`, `cod1` and so on, with the columns `kind` and `year`.
fn islands() -> Explorer {
    let mut random = fastrand::Rng::with_seed(1);
    let rows = 0..240;
    let numbers = (0..240 * 8).map(|at| f32::from(at / 8 % 4 == at % 8) + 0.3 * random.f32());
    let [mut kind, mut year] = ["kind", "year"].map(ColumnBuilder::new);
    for row in rows.clone() {
        kind.push(&KINDS[row % 4].to_uppercase().as_str().into());
        year.push(&Cell::Whole(1780 + row as i64));
    }
    let records = Records::new("word", Naming::Words, vec![kind.finish(), year.finish()]).unwrap();
    let words = rows.map(|row| format!("{}{row}", KINDS[row % 4])).collect::<Vocabulary>().with_records(records);
    let model = Model::new(words, Provenance::default()).with_vectors(Vectors::new(numbers.collect::<Vec<_>>(), 8));
    let mut explorer = Explorer::on(&["sample:textbook"]);
    explorer.add(Entry::unsaved("islands", model)).resize(100, 30);
    explorer
}

fn mouse(explorer: &mut Explorer, kind: MouseEventKind, [column, row]: [u16; 2]) {
    explorer.send(Event::Mouse(MouseEvent { kind, column, row, modifiers: KeyModifiers::NONE }));
    explorer.settle();
}

#[test]
fn zooming_leads_from_regions_to_rows_and_the_picture_always_says_how_faithful_it_is() {
    let mut explorer = islands();
    explorer.press("esc 6 A").shows("atlas of 240 words").shows("4 regions").shows("trustworthiness 0.9");
    explorer
        .run("select elk6")
        .press("+ + +")
        .shows("zoom 8")
        .shows("atlas › elk")
        .shows("● elk")
        .shows("trustworthiness");
    explorer.press("z →").shows("panning").press("0").shows("atlas of 240 words").press("n").shows("near elk");
    explorer.press("esc").shows("4 regions");
}

#[test]
fn clusters_is_a_tree_whose_regions_can_be_marked_and_exported() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("regions.tsv");
    let mut explorer = islands();
    explorer.run("clusters").shows("level 1 of 2").press("↓ r").shows("•60").press("r").shows("•60");
    explorer.press("→").shows("level 2 of 2").press("←").shows("level 1 of 2");
    explorer.run(&format!("export {}", file.display()));
    assert!(std::fs::read_to_string(file).unwrap().starts_with("cluster\tsize\tname\tlevel\tparent\n1\t60\t"));
}

#[test]
fn a_search_and_a_filter_light_rows_up_and_only_those_are_marked() {
    let mut explorer = islands();
    explorer.run("map --all").press("/").type_in("GEM2").shows("12 of 240 words lit").press("enter").shows("╭ gem23 ");
    explorer.press("pgdn").shows("╭ gem27 ").press("f").type_in("--where year<1990").press("enter");
    explorer.shows("4 of 240 words lit").press("r").shows("•4");
}

#[test]
fn a_box_is_dragged_or_drawn_with_keys_and_the_wheel_zooms() {
    let mut explorer = islands();
    explorer.run("map --all");
    mouse(&mut explorer, MouseEventKind::Down(MouseButton::Left), [1, 4]);
    mouse(&mut explorer, MouseEventKind::Drag(MouseButton::Left), [40, 20]);
    mouse(&mut explorer, MouseEventKind::Up(MouseButton::Left), [99, 29]);
    explorer.shows("•240").press("U b").shows("mark the box").press("B").shows("•1");
    mouse(&mut explorer, MouseEventKind::ScrollUp, [30, 15]);
    explorer.shows("zoom 2");
}

#[test]
fn both_maps_colour_by_any_column_with_a_legend() {
    let mut explorer = islands();
    explorer.run("map --all").press("c enter").shows("╭ kind ").shows("● GEM");
    explorer.run("map --all --colour year").shows("● 1780 to 1814");
    explorer.run("map --top 40 --colour kind").shows("● COD").press("c ↓ enter").shows("● 1780 to 1785");
    explorer.run("map --all --colour kin").shows("there are cluster, list, bias, none, kind, year");
}
