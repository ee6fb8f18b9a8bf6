//! Parquet, Arrow and FAISS. tests/peers/tables.py has the files that other programs write.

use std::sync::Arc;

use arrow_array::types::{Float64Type, Int8Type};
use arrow_array::{
    ArrayRef, BinaryArray, Date32Array, DictionaryArray, Float32Array, ListArray, RecordBatch, StringArray,
    StructArray, TimestampSecondArray, UInt64Array,
};
use arrow_ipc::writer::{FileWriter, StreamWriter};
use parquet::arrow::ArrowWriter;
use parquet::file::properties::WriterProperties;

use super::collections::rows_of;
use super::*;

fn batch(vectors: [Option<&[f64]>; 4]) -> RecordBatch {
    let vectors = vectors.map(|vector| vector.map(|vector| vector.iter().copied().map(Some)));
    let about: Vec<(&str, ArrayRef)> = vec![
        ("source", Arc::new(DictionaryArray::<Int8Type>::from_iter([Some("wiki"), Some("web"), None, Some("wiki")]))),
        ("day", Arc::new(Date32Array::from(vec![0, 1, 2, 3]))),
    ];
    let columns: [(&str, ArrayRef); 7] = [
        ("id", Arc::new(UInt64Array::from(vec![1, 2, 3, u64::MAX]))),
        ("about", Arc::new(StructArray::try_from(about).unwrap())),
        ("embedding", Arc::new(ListArray::from_iter_primitive::<Float64Type, _, _>(vectors))),
        ("text", Arc::new(StringArray::from(vec!["a", "b", "c", "a"]))),
        ("share", Arc::new(Float32Array::from(vec![0.1, 0.2, f32::NAN, 0.3]))),
        ("at", Arc::new(TimestampSecondArray::from(vec![60; 4]).with_timezone("Europe/Oslo"))),
        ("picture", Arc::new(BinaryArray::from_vec(vec![&[0xff; 99]; 4]))),
    ];
    RecordBatch::try_from_iter(columns).unwrap()
}

/// A batch as Parquet in two row groups, as an Arrow file and as an Arrow stream.
fn files(batch: &RecordBatch) -> [Vec<u8>; 3] {
    let properties = WriterProperties::builder().set_max_row_group_row_count(Some(2)).build();
    let mut parquet = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).unwrap();
    let mut file = FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    let mut stream = StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
    parquet.write(batch).unwrap();
    file.write(batch).and(stream.write(batch)).unwrap();
    [parquet.into_inner().unwrap(), file.into_inner().unwrap(), stream.into_inner().unwrap()]
}

fn sound_batch() -> RecordBatch {
    batch([Some(&[1.0, 2.0]), None, Some(&[3.0, 4.0]), Some(&[5.0, 6.0])])
}

#[test]
fn typed_and_nested_columns_are_kept_and_the_rest_is_noted() {
    for file in files(&sound_batch()) {
        let (model, notes) = open(file);
        let expected = [
            "#1 a about.source='wiki' about.day='1970-01-01' share=0.1 at='1970-01-01T00:01:00Z'",
            "#3 c about.source= about.day='1970-01-03' share= at='1970-01-01T00:01:00Z'",
            "#18446744073709551615 a about.source='wiki' about.day='1970-01-04' share=0.3 at='1970-01-01T00:01:00Z'",
        ];
        assert_eq!(rows_of(&model.words), expected);
        assert_eq!(values_of(&model), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
        let left_out =
            ["left out 1 column of binary data: picture", "left out 1 row with no vector: \"2\" at file, row 1"];
        assert_eq!(notes[1..], left_out);
    }
}

#[test]
fn ragged_vectors_are_refused_at_their_row_unless_that_is_not_read() {
    for file in files(&batch([Some(&[]), Some(&[1.0, 2.0]), Some(&[3.0, 4.0]), Some(&[5.0])])) {
        assert!(refusal(&file).starts_with("file, row 3: expected 2 numbers, found 1"), "{}", refusal(&file));
        let first = ReadOptions { first: Some(2), ..ReadOptions::default() };
        assert_eq!(values_of(&loaded(open_with(file, &first)).0)[..2], [1.0, 2.0]);
    }
}

/// A flat index of two rows, under another's code if that is given.
fn faiss(outer: Option<&[u8; 4]>, ids: [i64; 2]) -> Vec<u8> {
    let header = |code: &[u8; 4]| {
        let unused = (1_u64 << 20).to_le_bytes();
        [&code[..], &2_u32.to_le_bytes(), &2_u64.to_le_bytes(), &unused, &unused, &[1, 0, 0, 0, 0]].concat()
    };
    let flat = [&header(b"IxFI")[..], &4_u64.to_le_bytes(), bytemuck::cast_slice(&[1.0_f32, 2.0, 3.0, 4.0])].concat();
    match outer {
        Some(code) => [&header(code)[..], &flat, &2_u64.to_le_bytes(), bytemuck::cast_slice(&ids)].concat(),
        None => flat,
    }
}

#[test]
fn a_flat_index_is_read_and_any_other_is_named() {
    let (model, notes) = open(faiss(None, [0; 2]));
    assert_eq!((words_of(&model.words), values_of(&model)), (vec!["0".into(), "1".into()], vec![1.0, 2.0, 3.0, 4.0]));
    assert!(notes[0].contains("inner product"));
    assert_eq!(words_of(&open(faiss(Some(b"IxMp"), [70, -5])).0.words), ["70", "-5"]);
    assert!(refusal(faiss(Some(b"IxM2"), [7, 7])).starts_with("file, row 1: the id \"7\""));
    assert!(refusal(faiss(Some(b"IHNf"), [0; 2])).contains("a FAISS HNSW index"));
}

#[test]
fn damage_gives_an_error_or_a_whole_model() {
    let mut random = fastrand::Rng::with_seed(3);
    for sound in files(&sound_batch()).into_iter().chain([faiss(Some(b"IxMp"), [1, 2])]) {
        for _ in 0..150 {
            let mut damaged = sound.clone();
            damaged[random.usize(..sound.len())] = random.u8(..);
            damaged.truncate(random.usize(..10 * sound.len()));
            if let Ok(Content::Model { model, .. }) = open_with(damaged, &ReadOptions::default()) {
                assert_eq!(rows_of(&model.words).len(), model.vectors.unwrap().len());
            }
        }
    }
}

#[test]
fn a_panic_in_a_decoder_is_a_damaged_file() {
    let error = collection::arrow::damage::contained::<()>(|| panic!("offsets")).unwrap_err();
    assert!(error.headline().starts_with("the file is damaged") && !is_decoding());
}
