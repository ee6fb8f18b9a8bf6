//! Checkpoints' vocabularies, scales and output heads.

use ::safetensors::Dtype;
use ::safetensors::tensor::TensorView;

use super::containers::open_among;
use super::*;
use crate::model::{Scheme, Term, WordId};

type Tensor<'a> = (&'a str, Dtype, &'a [usize], &'a [u8]);

fn checkpoint(tensors: &[Tensor]) -> Vec<u8> {
    let views =
        tensors.iter().map(|&(name, dtype, shape, bytes)| (name, TensorView::new(dtype, shape.into(), bytes).unwrap()));
    ::safetensors::serialize(views, None).unwrap()
}

fn floats(values: &[f32]) -> &[u8] {
    bytemuck::cast_slice(values)
}

fn scale<'a>(shape: &'a [usize], values: &'a [f32]) -> Tensor<'a> {
    ("embed_tokens.weight_scale", Dtype::F32, shape, floats(values))
}

/// Opens a table whose rows hold their own ids, with some files beside it.
fn open_table(rows: usize, files: &[(&str, &str)]) -> (Model, Vec<String>) {
    let ids: Vec<f32> = (0..rows).map(|id| id as f32).collect();
    let table = checkpoint(&[("wte.weight", Dtype::F32, &[rows, 1], floats(&ids))]);
    let mut files: Vec<_> = files.iter().map(|(name, text)| (*name, text.as_bytes())).collect();
    files.push(("model.safetensors", &table));
    let (model, notes) = loaded(open_among(&files, ""));
    assert_eq!(values_of(&model), ids[..model.words.len()]);
    (model, notes)
}

fn row_of(model: &Model, word: &str) -> Option<usize> {
    model.words.find(&Term::bare(word)).map(WordId::row)
}

#[test]
fn in_clips_vocabulary_a_word_is_the_whole_word_and_stays_so_when_saved() {
    let vocab = r#"["Ā", "Ġ", "a</w>", "cat", "cat</w>", "cafÃ©</w>", "<|endoftext|>", "@@</w>", "@@"]"#;
    let tokenizer = format!(r#"{{"model": {{"vocab": {vocab}}}, "decoder": {{"type": "ByteLevel"}}}}"#);
    let folder = tempfile::tempdir().unwrap();
    for file in [("tokenizer.json", &*tokenizer), ("vocab.json", vocab)] {
        let (model, _) = open_table(9, &[file]);
        save(&model, &folder.path().join("m.firth")).unwrap();
        for model in [model, open_path(&folder.path().join("m.firth"))] {
            let rows = ["cat", "CAT", "cat@@", "café", "<|endoftext|>"].map(|word| row_of(&model, word));
            assert_eq!(rows, [4, 4, 3, 5, 6].map(Some));
            assert!(model.words.ids().all(|id| model.words.find(&model.words.label(id).term) == Some(id)));
        }
    }
    let (model, _) = open_table(3, &[("vocab.json", r#"["a</w>", "café", "café</w>"]"#)]);
    assert_eq!((model.words.scheme(), row_of(&model, "café")), (Scheme::EndOfWord, Some(2)));
}

#[test]
fn a_repeated_line_shifts_no_id_and_the_last_has_the_name() {
    let (model, notes) = open_table(5, &[("vocab.txt", "[UNK]\ncat\n##s\ncat\ndog\n")]);
    assert_eq!(words_of(&model.words), ["[UNK]", "cat<id:1>", "##s", "cat", "dog"]);
    assert!(notes.concat().contains("renamed 1 row"), "{notes:?}");
}

#[test]
fn added_tokens_are_not_padding() {
    let added = ("added_tokens.json", r#"{"<new>": 2}"#);
    let config = ("tokenizer_config.json", r#"{"added_tokens_decoder": {"2": {"content": "<new>"}}}"#);
    for vocabulary in [("vocab.json", r#"{"[UNK]": 0, "\u0023#s": 1}"#), ("vocab.txt", "[UNK]\n##s\n")] {
        for beside in [added, config] {
            assert_eq!(words_of(&open_table(4, &[vocabulary, beside]).0.words), ["[UNK]", "##s", "<new>"]);
        }
    }
}

#[test]
fn a_tiktoken_file_is_decoded_and_its_special_rows_are_kept() {
    for name in ["qwen.tiktoken", "tokenizer.model"] {
        let (model, _) = open_table(4, &[(name, "IQ== 0\r\nY2F0 1\r\nIGNhdA== 2\r\n")]);
        assert_eq!(words_of(&model.words), ["!", "cat", "Ġcat", "<id:3>"]);
        assert_eq!(row_of(&model, "cat"), Some(2));
    }
}

#[test]
fn eight_bit_rows_are_scaled() {
    let open = |others: &[Tensor]| {
        let table: Tensor = ("embed_tokens.weight", Dtype::I8, &[2, 4], &[1, 2, 3, 4, 5, 6, 7, 255]);
        let file = checkpoint(&[&[table], others].concat());
        let content = open_among(&[("model.safetensors", &file), ("vocab.txt", b"cat\ndog\n")], "");
        content.map(|content| values_of(&loaded(Ok(content)).0))
    };
    let by_row = [0.5, 1.0, 1.5, 2.0, 10.0, 12.0, 14.0, -2.0];
    assert_eq!(open(&[scale(&[2], &[0.5, 2.0])]).unwrap(), by_row);
    assert_eq!(open(&[("embed_tokens.SCB", Dtype::F32, &[2], floats(&[63.5, 254.0]))]).unwrap(), by_row);
    assert_eq!(open(&[scale(&[], &[2.0])]).unwrap(), [2.0, 4.0, 6.0, 8.0, 10.0, 12.0, 14.0, -2.0]);
    let zero_point: Tensor = ("embed_tokens.weight_zero_point", Dtype::I8, &[2, 1], &[1, 0]);
    let by_group = open(&[scale(&[2, 2], &[1.0, 2.0, 3.0, 4.0]), zero_point]);
    assert_eq!(by_group.unwrap(), [0.0, 1.0, 4.0, 6.0, 15.0, 18.0, 28.0, -4.0]);
    assert!(open(&[scale(&[3], &[1.0; 3])]).unwrap_err().headline().contains("does not fit"));
    let unknown = open(&[("embed_tokens.g_idx", Dtype::I8, &[1], &[0])]);
    assert!(unknown.unwrap_err().headline().contains("does not know"));
}

#[test]
fn an_output_head_is_named_only_if_it_differs_from_the_table() {
    for (head, expected) in [([1.0, 2.0], None), ([1.0, 3.0], Some("lm_head.weight"))] {
        let file = checkpoint(&[
            ("wte.weight", Dtype::F32, &[2, 1], floats(&[1.0, 2.0])),
            ("lm_head.weight", Dtype::F32, &[2, 1], floats(&head)),
        ]);
        let (model, _) = loaded(open_among(&[("model.safetensors", &file), ("vocab.txt", b"cat\ndog\n")], ""));
        assert_eq!(model.provenance.setting(UNTIED_HEAD), expected);
    }
}

#[test]
fn a_table_may_lack_a_last_token_or_be_padded_but_not_be_of_another_vocabulary() {
    let lines = |count: usize| format!("[UNK]\n##s\n{}", (2..count).map(|id| format!("w{id}\n")).collect::<String>());
    let (model, notes) = open_table(2000, &[("vocab.txt", &lines(2001))]);
    assert!(model.words.len() == 2000 && notes.concat().contains("no row for, from \"w2000\""), "{notes:?}");
    let (model, notes) = open_table(2000, &[("vocab.txt", &lines(1994))]);
    assert!(model.words.len() == 1994 && notes.concat().contains("6 rows of padding"), "{notes:?}");
    let table = checkpoint(&[("wte.weight", Dtype::F32, &[2000, 1], floats(&[1.0; 2000]))]);
    assert!(open_among(&[("model.safetensors", &table), ("vocab.txt", lines(2100).as_bytes())], "").is_err());
}

#[test]
fn the_table_is_taken_only_where_one_tensor_could_be_it() {
    let chosen = |names: &[&str]| {
        let tensors: Vec<Tensor> = names.iter().map(|&name| (name, Dtype::F32, &[1, 1][..], floats(&[1.0]))).collect();
        match open_among(&[("model.safetensors", &checkpoint(&tensors)), ("vocab.txt", b"cat\n")], "") {
            Err(error) => error.to_string(),
            content => loaded(content).0.provenance.setting("tensor").unwrap().into(),
        }
    };
    assert_eq!(chosen(&["model.encoder.embed_tokens.weight", "model.shared.weight"]), "model.shared.weight");
    assert_eq!(chosen(&["vision.class.embedding.weight", "text.wte.weight"]), "text.wte.weight");
    let two = chosen(&["qformer.embeddings.word_embeddings.weight", "language_model.embed_tokens.weight", "fc.weight"]);
    assert!(two.contains("qformer") && two.contains("language_model") && !two.contains("fc."), "{two}");
    assert!(chosen(&["base_model.q_proj.lora_A.weight", "base_model.q_proj.lora_B.weight"]).contains("LoRA adapter"));
}
