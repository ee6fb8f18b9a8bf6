use crate::tui::testing::Explorer;

#[test]
#[cfg(not(feature = "contextual"))]
fn a_build_without_encoders_says_so() {
    Explorer::on(&["sample:tiny"]).run("context bank").shows("built without the `contextual` feature");
}

#[test]
#[cfg(feature = "contextual")]
fn with_no_encoder_it_gives_the_size_of_one_and_asks() {
    let mut explorer = Explorer::on(&["sample:tiny"]);
    explorer.run("context bank").shows("No encoder is open").shows("91 MB").press("d").shows("download the encoder?");
    explorer.press("↓ enter").shows("No encoder is open");
}

#[cfg(feature = "contextual")]
mod with_an_encoder {
    use super::Explorer;
    use crate::encoder::testing;

    /// The explorer in the Context pane, on a tiny encoder and the tiny corpus.
    fn explorer() -> (Explorer, tempfile::TempDir) {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("bert");
        testing::write(&path, "bert");
        let mut explorer = Explorer::on(&[path.to_str().unwrap(), "sample:tiny"]);
        explorer.press("esc").click("Context");
        (explorer, folder)
    }

    #[test]
    fn it_opens_on_bank_and_the_arrows_change_the_layer() {
        let (mut explorer, _folder) = explorer();
        insta::assert_snapshot!("it_opens_on_bank", explorer.screen());
        explorer.press("← ← ←").shows("at layer 0 of 2").press("→").shows("at layer 1 of 2");
    }

    #[test]
    fn a_cosine_an_id_and_a_sense_are_explained() {
        let (mut explorer, _folder) = explorer();
        explorer.press("H").shows("cosine 0.625 of bank in sentences 1 and 3").press("t").shows("id 10 of she");
        explorer.run("senses cat").shows("(the silhouette)").press("↓").shows("with the centre of sense 1");
    }

    #[test]
    fn sentences_are_added_mended_and_removed() {
        let (mut explorer, _folder) = explorer();
        explorer.press("/").type_in("a river bank").shows("5 a river bank").press("enter");
        explorer.press("/").type_in("two banks").press("enter").shows("`bank` is not in sentence 6");
        explorer.press("e backspace enter").shows("6 two bank").press("g x").shows("5 two bank");
        explorer.press("W").type_in("river").press("enter").shows("river at layer").shows("2 a river bank");
    }

    #[test]
    fn the_word_in_focus_brings_sentences_from_the_corpus_and_leads_to_its_senses() {
        let (mut explorer, _folder) = explorer();
        explorer.run("focus cat").shows("cat at layer 2").press("s").shows("senses of cat in tiny");
        explorer.run("senses cat --senses 2").press("+").shows("sense 3").press("d").shows("cat at layer 2");
    }

    #[test]
    fn one_key_goes_between_words_and_meaning_and_another_opens_the_encoder() {
        let (mut explorer, folder) = explorer();
        let [table, rows, bert] = ["rows.csv", "rows.jsonl", "bert"].map(|name| folder.path().join(name));
        std::fs::write(&table, "id,text,kind\na,The river bank.,place\nb,She deposited money.,deed\n").unwrap();
        explorer.run(&format!("embed {} -o {}", table.display(), rows.display()));
        let mut explorer = Explorer::on(&[rows.to_str().unwrap()]);
        explorer.type_in("she deposited").shows("1 of 2 rows").press("ctrl-t").shows("needs the encoder");
        explorer.press("esc e").shows(": open rows hf:").press("ctrl-u");
        explorer.type_in(&format!("open rows {}", bert.display())).press("enter").shows("in meaning to she deposited");
        explorer.press("/ end").type_in(" money.").shows("1.000").press("ctrl-t backspace").shows("1 of 2 rows");
        explorer.run("where kind = 'place'").press("m").shows("The river bank.").lacks("She deposited");
    }

    #[test]
    fn a_sentence_and_then_any_text_is_shown_as_tokens() {
        let (mut explorer, _folder) = explorer();
        insta::assert_snapshot!("tokens", explorer.press("t").screen());
        explorer.press("/").type_in("cats").shows("cat ##s").press("enter s").shows("4 tokens for 4 characters");
        explorer.press("→ enter").click("Neighbours").shows("nearest to cat");
    }

    #[test]
    fn embedded_lines_are_searched_as_one_types_and_open_in_other_panes() {
        let (mut explorer, folder) = explorer();
        let file = folder.path().join("lines.txt");
        std::fs::write(&file, "The river bank.\nShe deposited money.\nA cat, a dog.\n").unwrap();
        explorer.press("E").type_in(file.to_str().unwrap()).press("enter").shows("lines · 3 × 8");
        explorer.press("f").type_in("she deposited money.").shows("1.000").press("enter enter");
        explorer.click("Neighbours").shows("nearest to She").shows("The river bank.");
    }
}
