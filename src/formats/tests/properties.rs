//! What holds for any input: writers and readers undo each other, and no damage makes a reader panic.

use std::fs;

use proptest::collection::{btree_set, vec};
use proptest::num::f32::{NEGATIVE, NORMAL, POSITIVE, SUBNORMAL, ZERO};
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed};

use super::*;

/// Distinct words, and rows of one length for them.
fn tables(word: &'static str) -> impl Strategy<Value = (Vec<String>, Vec<Vec<f32>>)> {
    (btree_set(word, 2..8), 3..6usize).prop_flat_map(|(words, dimensions)| {
        let number = prop_oneof![4 => -3.0f32..3.0, 1 => POSITIVE | NEGATIVE | NORMAL | SUBNORMAL | ZERO];
        let rows = vec(vec(number, dimensions), words.len());
        (Just(Vec::from_iter(words)), rows)
    })
}

/// A sound file for each parser, by the name that `--as` takes, with any file that must lie beside it.
fn sound_files(folder: &Path) -> Vec<(Format, PathBuf)> {
    let written = [("a.firth", Format::Native), ("a.npy", Format::Npy), ("a.tsv", Format::Projector)];
    for (name, _) in &written {
        save(&model_of(["a", "b", "c"], 3), &folder.join(name)).unwrap();
    }
    let copied = [
        ("no-newline.bin", Format::Word2vec),
        ("duplicate.vec", Format::Word2vecText),
        ("words-like-syntax.txt", Format::Glove),
        ("fasttext-v12.bin", Format::FastText),
        ("pandas.csv", Format::Csv),
        ("nlpl-style.zip", Format::Word2vec),
        ("model.safetensors", Format::Safetensors),
        ("tokenizer.json", Format::Safetensors),
    ];
    for (name, format) in copied {
        let from = if format == Format::Safetensors { odd_file("hf").join(name) } else { odd_file(name) };
        fs::write(folder.join(name), fs::read(from).unwrap()).unwrap();
    }
    let typed = [("b.csv", Format::Counts), ("b.jsonl", Format::JsonLines), ("b.npz", Format::Npy)];
    let contents =
        [b";x;y;sum\na;1;2;3\nb;1 000;0;1000\n".into(), b"{\"w\":\"a\",\"v\":[1,NaN]}\n".repeat(2), containers::npz()];
    for ((name, _), content) in typed.iter().zip(contents) {
        fs::write(folder.join(name), content).unwrap();
    }
    written.into_iter().chain(copied).chain(typed).map(|(name, format)| (format, folder.join(name))).collect()
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(4), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_saved_model_reads_back_the_same_or_was_refused((words, rows) in tables("[a-cé0-9#\"_.,;\u{a0}-]{1,4}|[a \t\n]{1,3}")) {
        let folder = tempfile::tempdir().unwrap();
        let vectors = Vectors::new(rows.concat(), rows[0].len());
        let model = Model::new(words.iter().collect::<Vocabulary>(), Provenance::default()).with_vectors(vectors);
        for format in [Format::Native, Format::Word2vec, Format::Word2vecText, Format::Glove, Format::Npy, Format::Projector] {
            let path = folder.path().join(format.name());
            if let Err(refusal) = Destination::new(&path, Some(format), false).unwrap().write(&model, &Job::default()) {
                prop_assert!(format != Format::Native && refusal.to_string().contains("cannot hold the word") && !path.exists());
                continue;
            }
            let again = open_path(&path);
            prop_assert_eq!((words_of(&again.words), values_of(&again)), (words.clone(), rows.concat()), "{}", format);
        }
    }

    #[test]
    fn sentences_survive_csv_and_json_lines((words, rows) in tables("[A-Z][a-z ,;\"\n]{2,12}[.?]")) {
let mut spread = csv::Writer::from_writer(Vec::new());
let mut listed = csv::Writer::from_writer(Vec::new());
        let mut lines = String::new();
        spread.write_record(["text".into()].into_iter().chain((0..rows[0].len()).map(|at| at.to_string()))).unwrap();
        listed.write_record(["text", "embedding"]).unwrap();
        for (word, row) in words.iter().zip(&rows) {
            spread.serialize((word, row)).and(listed.write_record([word, &format!("{row:?}")])).unwrap();
            lines += &format!("{}\n", serde_json::json!({ "text": word, "embedding": row }));
        }
        for file in [spread.into_inner().unwrap(), listed.into_inner().unwrap(), lines.into()] {
            let (model, _) = open(&file);
            prop_assert_eq!((words_of(&model.words), values_of(&model)), (words.clone(), rows.concat()));
        }
    }

    #[test]
    fn a_damaged_file_gives_an_error_or_a_whole_model(changes in vec((any::<Index>(), any::<u8>()), 0..4), cut: Option<Index>) {
        let folder = tempfile::tempdir().unwrap();
        for (format, path) in sound_files(folder.path()) {
            let sound = fs::read(&path).unwrap();
            let mut damaged = sound.clone();
            for (at, byte) in &changes { damaged[at.index(sound.len())] = *byte; }
            damaged.truncate(cut.map_or(sound.len(), |cut| cut.index(sound.len())));
            fs::write(&path, damaged).unwrap();
            let opened = if format == Format::Safetensors { folder.path() } else { &path };
            for format in [None, Some(format)] {
                if let Ok(Content::Model { model, .. }) = read(opened, &ReadOptions { format, ..ReadOptions::default() }, &Job::default()) {
                    let rows = model.vectors.map_or_else(|| model.counts.unwrap().cells().height(), |vectors| vectors.len());
                    prop_assert!(rows > 0 && rows == words_of(&model.words).len());
                }
            }
            fs::write(&path, sound).unwrap();
        }
    }
}
