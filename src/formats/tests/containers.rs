//! Matrices whose words are kept apart, archives, folders and JSON Lines.

use std::fs;
use std::io::{Cursor, Write};

use super::*;
use crate::error::ErrorKind;
use crate::formats::text::projector;
use crate::model::Scheme;

const VALUES: [f32; 6] = [1.0, 0.5, -2.0, 0.0, 0.25, 3.0];

fn npy(descr: &str, fortran: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'shape': ({shape}), 'descr': '{descr}', 'fortran_order': {fortran}}}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

fn matrix() -> Vec<u8> {
    npy("<f4", "False", "2, 3", bytemuck::cast_slice(&VALUES))
}

pub(super) fn npz() -> Vec<u8> {
    let words: Vec<u32> = "cat\0dog\0".chars().map(u32::from).collect();
    zip_of(&[("arr_0.npy", &npy("<U4", "False", "2,", bytemuck::cast_slice(&words))), ("arr_1.npy", &matrix())])
}

fn zip_of(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = ::zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, ::zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn checkpoint(tensors: &[(&str, &[usize], &[f32])]) -> Vec<u8> {
    let view = |shape: &[usize], values| {
        ::safetensors::tensor::TensorView::new(::safetensors::Dtype::F32, shape.into(), bytemuck::cast_slice(values))
    };
    ::safetensors::serialize(tensors.iter().map(|&(name, shape, values)| (name, view(shape, values).unwrap())), None)
        .unwrap()
}

/// Writes some files into a new folder, and opens one path there.
pub(super) fn open_among(files: &[(&str, &[u8])], path: &str) -> Result<Content> {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in files {
        fs::write(folder.path().join(name), content).unwrap();
    }
    read(&folder.path().join(path), &ReadOptions::default(), &Job::default())
}

#[track_caller]
fn assert_is_the_table(content: Result<Content>) -> Model {
    let (model, _) = loaded(content);
    assert_eq!((words_of(&model.words), values_of(&model)), (vec!["cat".into(), "dog".into()], VALUES.into()));
    model
}

#[test]
fn every_kind_of_vocabulary_file_gives_the_same_words() {
    for vocabulary in [
        "cat\ndog",
        "\u{feff}Word\r\ncat\r\ndog\r\n\r\n",
        "cat \ndog \n \n",
        "cat 9\ndog 4\n",
        "id\tform\n0\tcat\n1\tdog\n",
        "cat\t9\ndog\t4\n",
        ",word\n0,cat\n1,\"dog\"\n",
        r#"["cat", "dog"]"#,
        r#"{"dog": 1, "cat": 0}"#,
    ] {
        assert_is_the_table(open_among(&[("m.npy", &matrix()), ("m.vocab.txt", vocabulary.as_bytes())], "m.npy"));
    }
    let error = open_among(&[("m.npy", &matrix()), ("vocab.txt", b"ant\ncat\ndog\n")], "m.npy").err().unwrap();
    assert!(error.to_string().contains("3 words, but the matrix has 2 rows"));
}

#[test]
fn every_kind_of_numpy_array_gives_the_same_numbers() {
    let by_column = [0, 3, 1, 4, 2, 5].map(|at| f64::from(VALUES[at]));
    for array in [
        npy("<f8", "True", "2L, 3L", bytemuck::cast_slice(&by_column)),
        npy("<f2", "False", "2, 3", bytemuck::cast_slice(&VALUES.map(half::f16::from_f32))),
    ] {
        assert_is_the_table(open_among(&[("m.npy", &array), ("vocab.txt", b"cat\ndog\n")], "m.npy"));
    }
    assert_is_the_table(open_with(npz(), &ReadOptions::default()));
}

#[test]
fn a_matrix_of_text_takes_its_words_from_beside_it() {
    for numbers in ["1.0\t0.5\t-2\n0.0\t0.25\t3\n", "1.0 0.5 -2\n0.0 0.25 3\n"] {
        assert_is_the_table(open_among(&[("vecs.tsv", numbers.as_bytes()), ("meta.tsv", b"cat\ndog\n")], "vecs.tsv"));
        assert!(refusal(numbers).contains("--vocab"));
    }
    let config =
        b"embeddings {\n tensor_shape: 2\n tensor_shape: 3\n tensor_path: \"t.bytes\"\n metadata_path: \"m.tsv\"\n}\n";
    let files =
        [("projector_config.pbtxt", &config[..]), ("t.bytes", bytemuck::cast_slice(&VALUES)), ("m.tsv", b"cat\ndog\n")];
    assert_is_the_table(open_among(&files, ""));
}

#[test]
fn a_sharded_checkpoint_needs_only_one_shard() {
    let index = br#"{"weight_map": {"lm_head.weight": "2.safetensors", "model.embed_tokens.weight": "1.safetensors"}}"#;
    let shard = checkpoint(&[("model.embed_tokens.weight", &[2, 3], &VALUES)]);
    let tokenizer = br#"{"model": {"vocab": [["cat", -1.0], ["dog", -2.0]]}, "decoder": {"type": "Metaspace"}}"#;
    let files =
        [("model.safetensors.index.json", &index[..]), ("1.safetensors", &shard), ("tokenizer.json", tokenizer)];
    assert_eq!(assert_is_the_table(open_among(&files, "")).words.scheme(), Scheme::Metaspace);
}

#[test]
fn model2vecs_rows_are_mapped_and_weighted() {
    let rows = [0.0, 0.25, 3.0, 0.5, 0.25, -1.0];
    let tensors =
        checkpoint(&[("embeddings", &[2, 3], &rows), ("mapping", &[2], &[1.0, 0.0]), ("weights", &[2], &[2.0, 1.0])]);
    assert_is_the_table(open_among(&[("model.safetensors", &tensors), ("vocab.txt", b"cat\ndog\n")], ""));
}

#[test]
fn an_archive_of_several_tables_asks_which() {
    let archive =
        zip_of(&[("README", b"Hello"), ("g/a.txt", b"x 0.1 0.2\n"), ("g/b.txt", b"cat 1 0.5 -2\ndog 0 0.25 3\n")]);
    let error = open_with(&archive, &ReadOptions::default()).err().unwrap();
    assert_eq!(error.kind(), &ErrorKind::Choice(vec!["g/a.txt".into(), "g/b.txt".into()]));
    assert_is_the_table(open_with(&archive, &ReadOptions { member: Some("b.txt".into()), ..ReadOptions::default() }));
    assert!(refusal(&archive[..archive.len() - 30]).contains("cut short"));

    assert_is_the_table(open_with(
        zip_of(&[("m.npy", &matrix()), ("vocab.txt", b"cat\ndog\n")]),
        &ReadOptions::default(),
    ));
    assert!(matches!(open_with(zip_of(&[("text8", b"some prose")]), &ReadOptions::default()), Ok(Content::Corpus(_))));
}

#[test]
fn a_compressed_file_that_is_cut_short_is_never_read_in_part() {
    let text: String = (0..20_000).map(|row| format!("w{row} 0.{row} 1.5\n")).collect();
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    gzip.write_all(text.as_bytes()).and(bzip2.write_all(text.as_bytes())).unwrap();
    for packed in [gzip.finish().unwrap(), bzip2.finish().unwrap(), zstd::encode_all(text.as_bytes(), 1).unwrap()] {
        assert_eq!(open(&packed).0.words.len(), 20_000);
        assert!(refusal(&packed[..packed.len() - 9]).contains("cut short"), "{}", refusal(&packed[..packed.len() - 9]));
    }
}

#[test]
fn json_lines_hold_sentences_and_pythons_nan() {
    let lines = "{\"id\": 1, \"text\": \"It is NaN.\", \"v\": [1, NaN]}\n\n{\"v\": [0.5, 2], \"text\": \"a\\nb\"}\n";
    let (model, _) = open(lines);
    assert_eq!(words_of(&model.words), ["It is NaN.", "a\nb"]);
    assert!(values_of(&model)[1].is_nan() && values_of(&model)[2..] == [0.5, 2.0]);
    assert!(refusal(format!("{lines}{{\"text\": \"c\", \"v\": [1]}}\n")).starts_with("file:4: expected 2 numbers"));
}

#[test]
fn json_lines_keep_an_infinity_and_name_their_line_ends() {
    let line = r#"{"word": "Infinity", "v": [Infinity, -Infinity]}"#;
    let (model, _) = open(line);
    assert_eq!(words_of(&model.words), ["Infinity"]);
    assert_eq!(values_of(&model), [f32::INFINITY, f32::NEG_INFINITY]);
    assert!(refusal(format!("{line}\r{line}\r")).contains("carriage returns"));
}

#[test]
fn what_is_not_read_is_refused_by_name() {
    let mut quantised = fs::read(odd_file("fasttext-v12.bin")).unwrap();
    let flag = memchr::memmem::find(&quantised, b"ababab\0").unwrap() + 7 + 9;
    quantised[flag] = 1;
    for (bytes, name) in [
        (quantised, ".ftz"),
        (b"FiFu\0\0\0\0".into(), "finalfusion convert"),
        (b"version https://git-lfs.github.com/spec/v1\n".into(), "git lfs pull"),
        (b"50000 2 4 5 2 2166136261 < >\n0 0.1 0.2\n".into(), "floret"),
        (br#"{"cat": 1, "dog": 2}"#.into(), "shows no vectors"),
        (zip_of(&[("[Content_Types].xml", b"")]), "as CSV"),
        (npy("|O", "False", "2, 3", b"\x80\x04"), "Python objects"),
        (npy("<f4", "False", "4000000000000, 300", b""), "cut short"),
    ] {
        assert!(refusal(&bytes).contains(name), "{name}: {}", refusal(&bytes));
    }
}

#[test]
fn a_projectors_configuration_leads_to_no_file_outside_its_folder() {
    let elsewhere = tempfile::tempdir().unwrap();
    let outside = elsewhere.path().join("words.tsv");
    fs::write(&outside, "private\nwords\n").unwrap();
    let config = format!("embeddings {{\n tensor_path: \"t.tsv\"\n metadata_path: \"{}\"\n}}", outside.display());
    let files: [(&str, &[u8]); 3] =
        [(projector::CONFIG, config.as_bytes()), ("t.tsv", b"1\t0.5\t-2\n0\t0.25\t3\n"), ("words.tsv", b"cat\ndog\n")];
    assert_is_the_table(open_among(&files, ""));
    assert!(open_among(&files[..2], "").err().unwrap().headline().contains("missing"));
}

#[test]
fn rows_that_are_labelled_by_class_are_all_kept() {
    let files: [(&str, &[u8]); 2] =
        [("t.tsv", b"0.1\t0.2\n0.3\t0.4\n0.5\t0.6\n"), ("metadata.tsv", b"spam\nspam\nspam\n")];
    assert_eq!(words_of(&loaded(open_among(&files, "t.tsv")).0.words), ["spam"; 3]);
}

#[test]
fn a_projector_with_two_blocks_asks_which_however_they_are_written() {
    let config =
        "embeddings: { tensor_name: 'in' tensor_path: 't.tsv' }\n# embeddings {\nembeddings{\n tensor_name: \"out\"\n}";
    let error = open_among(&[(projector::CONFIG, config.as_bytes())], "").err().unwrap();
    assert_eq!(error.kind(), &ErrorKind::Choice(vec!["in".into(), "out".into()]));
}
