//! What `torch.save` writes: a pickle whose tensors are views of storages, and those storages' bytes.
//!
//! Since PyTorch 1.6 that is a zip archive with a file for each storage. Before, it was five pickles and then the
//! storages, one after another. Either is used where it lies.

use std::sync::Arc;

use hashbrown::HashMap;

use super::contents;
use super::errors::damaged;
use super::item::Item;
use super::parsed::Pickle;
use crate::buffer::Bytes;
use crate::error::{Error, Result};
use crate::formats::cursor::Cursor;
use crate::formats::errors::{cut_short, is_not};
use crate::formats::reading::{Loaded, Reading};
use crate::formats::spec::{FormatSpec, Sniff};
use crate::formats::tensor::checkpoint;
use crate::formats::tensor::element::Element;
use crate::formats::tensor::matrix::Strides;
use crate::formats::tensor::named::{Store, Tensor, Tensors};
use crate::input::Source;
use crate::input::zip::{self, ZipMember};
use crate::job::Job;

/// What transformers calls the weights, and the file that says which shard of them has each tensor.
pub const WEIGHTS: &str = "pytorch_model.bin";
pub const SHARD_INDEX: &str = "pytorch_model.bin.index.json";

pub const SPEC: FormatSpec = FormatSpec {
    name: "pytorch",
    title: "PyTorch",
    // Not `pt`, which also ends the names of texts in Portuguese.
    extensions: &["pth", "ckpt"],
    sniff: &[
        Sniff::InFolder(WEIGHTS),
        Sniff::InFolder(SHARD_INDEX),
        Sniff::InFolder("adapter_model.bin"),
        Sniff::Named(SHARD_INDEX),
        Sniff::Archive(|members| root_of(members).is_some()),
        Sniff::Signature(|head| is_legacy(&head.bytes)),
    ],
    read: Some(read),
    write: None,
};

/// The number that the old layout's first pickle holds.
const MAGIC: &[u8] = b"\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19";

/// PyTorch's types: the class of a storage, the dtype, the bytes in one number, and how firth reads it if it does.
const TYPES: [(&str, &str, u64, Option<Element>); 12] = [
    ("FloatStorage", "float32", 4, Some(Element::F32)),
    ("HalfStorage", "float16", 2, Some(Element::F16)),
    ("BFloat16Storage", "bfloat16", 2, Some(Element::Bf16)),
    ("DoubleStorage", "float64", 8, Some(Element::F64)),
    ("CharStorage", "int8", 1, Some(Element::I8)),
    ("ShortStorage", "int16", 2, Some(Element::I16)),
    ("IntStorage", "int32", 4, Some(Element::I32)),
    ("LongStorage", "int64", 8, Some(Element::I64)),
    ("QInt32Storage", "qint32", 4, None),
    ("ComplexFloatStorage", "complex64", 8, None),
    ("ComplexDoubleStorage", "complex128", 16, None),
    // It may hold two 4-bit numbers to a byte. Every type that is not listed has one byte to an item too.
    ("ByteStorage", "uint8", 1, None),
];

fn is_legacy(bytes: &[u8]) -> bool {
    // From protocol 4 on, the length of a frame stands between.
    bytes.starts_with(&[0x80]) && [2, 11].iter().any(|&at| bytes.get(at..).is_some_and(|rest| rest.starts_with(MAGIC)))
}

/// The folder of an archive that has PyTorch's pickle, with its slash.
fn root_of(members: &[Arc<ZipMember>]) -> Option<&str> {
    let mut roots = members.iter().filter_map(|member| member.name().strip_suffix("data.pkl"));
    roots.find(|root| root.ends_with('/') && root.matches('/').count() == 1)
}

fn read(reading: &Reading) -> Result<Loaded> {
    checkpoint::read(reading, SPEC.title, SHARD_INDEX, tensors)
}

/// Whether a file is in either of PyTorch's layouts, or at least starts so.
pub fn has_signature(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || is_legacy(bytes)
}

/// The tensors of a file.
pub fn tensors(source: &Source, job: &Job) -> Result<Tensors> {
    let file = source.unpacked(job)?;
    let (pickle, storages) = match zip::members(source)? {
        Some(members) => open_archive(&file, &members, job)?,
        None => open_legacy(&file, job)?,
    };
    let tensors = contents::of(&pickle, &|item| tensor(item, &storages), job)?;
    match pickle.unknown_names().filter(|_| tensors.len() == 0) {
        Some(names) => Err(Error::new(format!("the checkpoint has no tensors, and nothing was run of: {names}"))
            .hint("save the model's state_dict()")),
        None => Ok(tensors),
    }
}

/// The storages by key.
type Storages = HashMap<String, Store>;

fn big_endian() -> Error {
    Error::new("this checkpoint is big-endian").hint("load and save it on a little-endian machine")
}

fn open_archive(file: &Bytes, members: &[Arc<ZipMember>], job: &Job) -> Result<(Pickle, Storages)> {
    let root = root_of(members).ok_or_else(|| is_not("a PyTorch checkpoint"))?;
    let mut pickle = None;
    let mut storages = Storages::new();
    for member in members {
        let unpacked = || Source::Member(member.clone()).unpacked(job);
        match member.name().strip_prefix(root).unwrap_or_default() {
            "data.pkl" => pickle = Some(member.within(file).map_or_else(unpacked, Ok)?),
            "byteorder" if *unpacked()? == *b"big" => return Err(big_endian()),
            name if let Some(key) = name.strip_prefix("data/") => {
                let unread = || Store::Unread(Source::Member(member.clone()));
                storages.insert(key.into(), member.within(file).map_or_else(unread, Store::Mapped));
            }
            _ => {}
        }
    }
    Ok((Pickle::read(&pickle.ok_or_else(cut_short)?, 0, job)?, storages))
}

fn open_legacy(file: &Bytes, job: &Job) -> Result<(Pickle, Storages)> {
    if !is_legacy(file) {
        return Err(is_not("a PyTorch checkpoint"));
    }
    let magic = Pickle::read(file, 0, job)?;
    let version = Pickle::read(file, magic.end, job)?;
    let system = Pickle::read(file, version.end, job)?;
    let mut facts = system.root().entries();
    if facts.any(|(key, value)| key.text() == Some("little_endian") && value.count() == Some(0)) {
        return Err(big_endian());
    }
    let pickle = Pickle::read(file, system.end, job)?;
    let keys = Pickle::read(file, pickle.end, job)?;

    let key_and_size = |id: Item| Some((id.at(2)?.text()?.to_owned(), kind(id.at(1)?.name()?).0));
    let sizes: HashMap<String, u64> = pickle.persistent_ids().filter_map(key_and_size).collect();
    let mut storages = Storages::new();
    let mut cursor = Cursor::new(file);
    cursor.bytes(keys.end as u64)?;
    for key in keys.root().items().into_iter().flatten() {
        let known = key.text().and_then(|key| sizes.get_key_value(key));
        let (key, &size) = known.ok_or_else(|| damaged("it lists a storage that no tensor has"))?;
        let items: u64 = cursor.value()?;
        let start = cursor.position();
        cursor.bytes(items.saturating_mul(size))?;
        storages.insert(key.into(), Store::Mapped(file.slice(start..cursor.position()).ok_or_else(cut_short)?));
    }
    Ok((pickle, storages))
}

/// The bytes in one number of a storage's class or a dtype, and how to read it.
fn kind(full_name: &str) -> (u64, Result<Element>) {
    let name = full_name.rsplit('.').next().unwrap_or_default();
    match TYPES.iter().find(|(storage, dtype, ..)| [*storage, *dtype].contains(&name)) {
        Some(&(_, dtype, size, element)) => (size, element.ok_or_else(|| checkpoint::unknown_type(dtype))),
        None => (1, Err(checkpoint::unknown_type(name))),
    }
}

/// The tensor that a value is, perhaps as a parameter or under a class of its own.
fn tensor(mut item: Item, storages: &Storages) -> Option<Tensor> {
    if item.maker()?.starts_with("torch._utils._rebuild_parameter") {
        item = item.arguments()?.at(0)?;
    }
    let (mut maker, mut arguments) = (item.maker()?, item.arguments()?);
    if maker.starts_with("torch._tensor._rebuild_from_type") {
        (maker, arguments) = (arguments.at(0)?.name()?, arguments.at(2)?);
    }
    let version = maker.strip_prefix("torch._utils._rebuild_")?;
    if !["tensor", "tensor_v2", "tensor_v3", "qtensor"].contains(&version) {
        return None;
    }
    let id = arguments.at(0)?.persistent_id()?;
    let type_name = if version == "tensor_v3" { arguments.at(6)? } else { id.at(1)? };
    let (size, mut element) = kind(type_name.name()?);
    // The oldest files let one storage be a part of another.
    let view_offset = id.at(5).and_then(|view| view.at(1)?.count()).unwrap_or(0);
    let start = arguments.at(1)?.count()?.saturating_add(view_offset).saturating_mul(size);
    let shape = arguments.at(2)?.counts()?;
    let steps = arguments.at(3)?.counts()?;
    let strides = match steps[..] {
        _ if is_contiguous(&shape, &steps) => None,
        [row] => Some(Strides { row, column: 1 }),
        [row, column] => Some(Strides { row, column }),
        _ => {
            element = Err(Error::new("the tensor's axes are out of order").hint("save it with .contiguous()"));
            None
        }
    };
    let store = storages.get(id.at(2)?.text()?).cloned().unwrap_or_else(|| {
        element = Err(damaged("the tensor's numbers are not in the file"));
        Store::Mapped(Bytes::new([]))
    });
    Some(Tensor { shape, element, strides, store, start })
}

/// Whether a tensor's numbers follow one another, the last axis fastest.
fn is_contiguous(shape: &[u64], steps: &[u64]) -> bool {
    let mut expected = 1;
    shape.iter().zip(steps).rev().all(|(&length, &step)| {
        let fits = length == 1 || step == expected;
        expected = length.saturating_mul(expected);
        fits
    })
}
