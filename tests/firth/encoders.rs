//! `tokenise`, `context`, `senses`, `embed`, `find` and `evaluate`, on a tiny encoder with random weights.

use safetensors::Dtype;
use safetensors::tensor::TensorView;

use crate::support::{Folder, assert_near, column};
use crate::tiny_encoder;

fn with_encoder() -> Folder {
    let folder = Folder::new();
    tiny_encoder::write(&folder.path("bert"), "bert");
    folder
}

#[test]
fn a_word_has_one_vector_at_the_embeddings_and_one_for_each_sentence_above() {
    let folder = with_encoder();
    let sentences = "'the bank of the river' 'The BANK approved' 'the bank of the river'";
    let answer = folder.json(&format!("bert context bank {sentences}"));
    assert_eq!(
        (column(&answer, "a"), column(&answer, "b")),
        ([1, 1, 2].map(Into::into).into(), [2, 3, 3].map(Into::into).into())
    );
    assert_near(&answer["rows"][1]["cosine"], 1.0, 1e-9);
    assert!(answer["rows"][0]["cosine"].as_f64().unwrap() < 0.9999);
    let all = folder.json(&format!("bert/model.safetensors context bank {sentences} --all-layers"));
    assert_near(&all["rows"][0]["cosine"], 1.0, 1e-9);
    assert_eq!(all["rows"][6], answer["rows"][0]);
}

#[test]
fn what_cannot_be_answered_says_why() {
    let folder = with_encoder();
    tiny_encoder::write(&folder.path("other"), "t5");
    folder.fails("bert context bank 'the bank' 'an embankment'", 1, &["`bank` is not in sentence 2: an embankment"]);
    let long = format!("bert context bank 'the bank' '{}bank'", "the ".repeat(30));
    folder.fails(&long, 2, &["sentence 2: it is 31 tokens long", "at most 30"]);
    folder.fails("bert context bank 'a bank' 'the bank' --layer 3", 2, &["no layer 3", "to 2"]);
    folder.fails("bert context bank 'a bank'", 2, &["two or more"]);
    folder.fails("other context bank 'a bank' 'the bank'", 2, &["other: its architecture is t5", "DistilBERT"]);
    folder.fails("context bank 'a bank' 'the bank'", 2, &["no encoder is open", "91 MB"]);
    folder.fails("bert senses bank", 2, &["no corpus is open"]);
    folder.fails("bert find money", 2, &["embed FILE"]);
}

#[test]
fn senses_come_from_the_sentences_of_a_corpus() {
    let text = "Reeds grew along the muddy river bank. Bank money approved his loan.\n".repeat(3)
        + "Reeds grew along the muddy dog bank.\nBank money approved the loan.\n";
    let answer = with_encoder().with("text.txt", text).json("bert text.txt senses bank --senses 2 --layer 1");
    assert_eq!((&answer["summary"]["found"], column(&answer, "size")), (&4.into(), [2; 4].map(Into::into).into()));
    let starts: Vec<_> =
        column(&answer, "sentence").iter().map(|line| line.as_str().unwrap()[..4].to_owned()).collect();
    assert!(starts[0] == starts[1] && starts[1] != starts[2], "{answer}");
}

#[test]
fn embedded_lines_are_saved_moved_and_searched() {
    let lines = format!("\u{feff}The river bank.\r\n\r\n  his loan \r\nhis loan\r\n{}\r\n", "cat ".repeat(40));
    let folder = Folder::new().with("old/lines.txt", lines);
    tiny_encoder::write(&folder.path("old/bert"), "distilbert");
    let notes = folder.json("old/bert embed old/lines.txt -o old/lines.firth")["notes"].to_string();
    assert!(
        notes.contains("left out 1 line") && notes.contains("only 30 tokens, the encoder's limit, of 1 text"),
        "{notes}"
    );
    std::fs::rename(folder.path("old"), folder.path("new")).unwrap();
    let answer = folder.json("new/lines.firth find His loan");
    assert_eq!((&answer["rows"][0]["word"], column(&answer, "word").len()), (&"his loan".into(), 3));
    assert_near(&answer["rows"][0]["cosine"], 1.0, 1e-6);
    assert_eq!(column(&folder.json("new/lines.firth neighbours his loan"), "word").len(), 2);

    tiny_encoder::write(&folder.path("new/bert"), "bert");
    folder.fails("new/lines.firth find loan", 2, &["no longer those that its encoder gives"]);
    std::fs::remove_dir_all(folder.path("new/bert")).unwrap();
    folder.fails("new/lines.firth find loan", 2, &["bert: the encoder is not there"]);
}

#[test]
fn pairs_in_passages_are_scored_in_context() {
    let passages = ["the <b> bank </b> of the river", "the <b> bank </b> approved", "his muddy loan , <b> bank </b>"];
    let cosine = |other: &str| {
        let [a, b] = [passages[0], other].map(|passage| passage.replace("<b> ", "").replace(" </b>", ""));
        with_encoder().json(&format!("bert context bank '{a}' '{b}'"))["rows"][0]["cosine"].as_f64().unwrap()
    };
    let row =
        |(id, other): (usize, &&str)| format!("{id}\tbank\tn\tbank\tn\t{}\t{other}\t{}\n", passages[0], cosine(other));
    let folder = with_encoder().with("rated.txt", passages.iter().enumerate().map(row).collect::<String>());
    let answer = folder.json("bert evaluate rated.txt");
    assert_near(&answer["rows"][0]["pearson"], 1.0, 1e-6);
    assert!(answer["notes"].to_string().contains("in context, at layer 2"));
}

#[test]
fn a_query_gets_the_prompt_that_goes_with_the_stored_one() {
    let folder = with_encoder().with("lines.txt", "his loan\nthe river\n");
    let best = |line: &str| folder.json(line)["rows"][0]["cosine"].as_f64().unwrap();
    folder.json("bert embed lines.txt --prompt 'the cat ' -o cat.firth");
    assert!(best("cat.firth find his loan") > 0.999_999 && best("cat.firth find his loan --prompt ''") < 0.999);
    folder.json("bert embed lines.txt --prompt 'passage: ' -o e5.firth");
    assert_eq!(best("e5.firth find his loan"), best("e5.firth find his loan --prompt 'query: '"));
    assert!(best("e5.firth find his loan --prompt 'passage: '") > 0.999_999);
}

#[test]
fn a_static_model_embeds_a_text_as_the_mean_of_the_tokens_that_it_knows() {
    let folder = Folder::new()
        .with("static/config.json", r#"{"model_type": "model2vec"}"#)
        .with("static/vocab.txt", "[UNK]\ncat\ndog\n")
        .with("lines.txt", "cat cat dog emu\nemu\n");
    let rows = [9f32, 9.0, 1.0, 0.0, 0.0, 1.0];
    let table = TensorView::new(Dtype::F32, vec![3, 2], bytemuck::cast_slice(&rows)).unwrap();
    let folder =
        folder.with("static/model.safetensors", safetensors::serialize([("embeddings", table)], None).unwrap());
    let notes = folder.json("static embed lines.txt -o lines.firth")["notes"].to_string();
    assert!(notes.contains("gives zeros, for 1 text, such as: emu"), "{notes}");
    assert_near(&folder.json("lines.firth find dog")["rows"][0]["cosine"], 0.2f64.sqrt(), 1e-6);
    folder.fails("lines.firth find emu", 2, &["knows no token"]);
    assert_near(&folder.json("static context cat 'a cat' 'dog cat'")["rows"][0]["cosine"], 1.0, 1e-9);
}

#[test]
fn any_checkpoint_cuts_text_into_tokens_and_shows_the_pieces_of_a_word_that_it_lacks() {
    let folder = Folder::new();
    tiny_encoder::write(&folder.path("t5"), "t5");
    let answer = folder.json("t5 tokenize The cats --special");
    assert_eq!(column(&answer, "token"), ["[CLS]", "the", "cat", "##s", "[SEP]"]);
    assert_eq!(column(&answer, "id"), [2, 6, 24, 63, 3]);
    folder.fails("t5 neighbours rivers", 1, &["its tokenizer reads it as river ##s"]);
    folder.fails("tokenise cats", 2, &["no open model has a tokenizer"]);
}
