//! FAISS's flat indexes, which hold every vector as it was given, perhaps with an id for each.
//!
//! <https://github.com/facebookresearch/faiss/blob/main/faiss/impl/index_write.cpp>

use crate::error::{Error, Result};
use crate::formats::collection::matrix_rows;
use crate::formats::cursor::Cursor;
use crate::formats::errors::{cut_short, is_not};
use crate::formats::reading::{Loaded, Reading};
use crate::formats::spec::{FormatSpec, Sniff};
use crate::formats::tensor::element::Element;
use crate::formats::tensor::matrix::Matrix;
use crate::formats::vocab::file::{self, RowKind};

pub const SPEC: FormatSpec = FormatSpec {
    name: "faiss",
    title: "FAISS",
    extensions: &["faiss"],
    sniff: &[Sniff::Signature(|head| {
        Header::read(&mut Cursor::new(&head.bytes)).is_ok() || is_binary_index(&head.bytes)
    })],
    read: Some(read),
    write: None,
};

/// How the codes of other indexes start, with what they are called.
const OTHERS: [(&str, &str); 12] = [
    ("IHN", "HNSW"),
    ("IH", "graph"),
    ("INS", "NSG"),
    ("IwFl", "IVF-Flat"),
    ("IwPQ", "IVF-PQ"),
    ("Iw", "IVF"),
    ("Iv", "IVF"),
    ("IxPq", "PQ"),
    ("IxSQ", "scalar quantiser"),
    ("IxHe", "LSH"),
    ("IxPT", "pre-transform"),
    ("IxRF", "refined"),
];

/// The ids may be in a map round the index, or in its inverted lists, or be only the rows' numbers.
const TO_FLAT: &str = "write its vectors to a flat index in a new folder, with its path in place of IN:\n\
    mkdir converted && python -c \"import faiss as f, numpy as np; from faiss.contrib.inspect_tools import get_invlist; \
    o=f.read_index('IN'); m=hasattr(o, 'id_map'); i=o.index if m else o; v=f.try_extract_index_ivf(i); \
    k=np.sort(np.concatenate([get_invlist(v.invlists, n)[0] for n in range(v.nlist)])) if v else np.arange(i.ntotal); \
    v and v.set_direct_map_type(f.DirectMap.Hashtable); t=f.index_factory(i.d, 'IDMap,Flat', i.metric_type); \
    t.add_with_ids(i.reconstruct_batch(k), f.vector_to_array(o.id_map)[k] if m else k); \
    f.write_index(t, 'converted/flat.faiss')\"\n\
    an index that compresses its vectors gives back only near ones";

/// What every index starts with.
struct Header {
    code: [u8; 4],
    dimensions: u64,
    rows: u64,
    metric: u32,
}

impl Header {
    fn read(cursor: &mut Cursor) -> Result<Self> {
        /// What two fields that are no longer used always hold.
        const UNUSED: [u64; 2] = [1 << 20; 2];
        let code: [u8; 4] = cursor.value()?;
        let dimensions = cursor.value::<u32>()?.into();
        let rows = cursor.value()?;
        if code[0] != b'I' || cursor.value::<[u64; 2]>()? != UNUSED {
            return Err(is_not("a FAISS index"));
        }
        let _is_trained: u8 = cursor.value()?;
        let metric = cursor.value()?;
        if metric > 1 {
            let _metric_argument: f32 = cursor.value()?;
        }
        Ok(Self { code, dimensions, rows, metric })
    }

    fn check_flat(&self) -> Result<()> {
        if matches!(&self.code, b"IxFI" | b"IxF2" | b"IxFl") {
            return Ok(());
        }
        let code = String::from_utf8_lossy(&self.code);
        let kind = OTHERS.iter().find(|(start, _)| code.starts_with(start));
        let kind = kind.map_or_else(|| format!("index of the type {code}"), |(_, name)| format!("{name} index"));
        Err(Error::new(format!("this is a FAISS {kind}, and firth reads only flat ones")).hint(TO_FLAT))
    }

    /// A note for an index whose answers are not those of the cosine, unless its vectors have one length.
    fn note(&self) -> String {
        let (measure, advice) = match self.metric {
            0 => ("inner product", "; `neighbours --measure dot` does the same"),
            1 => ("Euclidean distance", ""),
            _ => ("a distance of its own", ""),
        };
        format!("firth ranks by cosine, and the index by {measure}{advice}")
    }
}

/// An index of bit strings has its length in bits and then in bytes.
fn is_binary_index(bytes: &[u8]) -> bool {
    let sizes = Cursor::after(b"IB", bytes).and_then(|mut cursor| cursor.bytes(2).and_then(|_| cursor.value()).ok());
    sizes.is_some_and(|[bits, size]: [u32; 2]| size > 0 && bits / 8 == size)
}

fn read(&Reading { source, options, job, .. }: &Reading) -> Result<Loaded> {
    let bytes = source.unpacked(job)?;
    if is_binary_index(&bytes) {
        return Err(Error::new("this is a FAISS binary index, and firth reads only flat ones of floats")
            .hint("open the vectors that its bits were made from"));
    }
    let mut cursor = Cursor::new(&bytes);
    let mut header = Header::read(&mut cursor)?;
    let has_ids = matches!(&header.code, b"IxMp" | b"IxM2");
    if has_ids {
        header = Header::read(&mut cursor)?;
    }
    header.check_flat()?;
    if header.rows == 0 {
        return Err(Error::new("the index is empty").hint("add its vectors before writing it"));
    }
    let disagrees = || Error::new("the index is damaged: its sizes do not agree").hint("write it again");
    let count: u64 = cursor.value()?;
    if header.rows.checked_mul(header.dimensions) != Some(count) {
        return Err(disagrees());
    }
    let values = bytes.slice(cursor.position()..bytes.len()).ok_or_else(cut_short)?;
    let matrix = Matrix::new(&values, Element::F32, header.rows, header.dimensions)?;
    cursor.bytes(4 * count)?;
    let labels = if has_ids {
        if cursor.value::<u64>()? != header.rows {
            return Err(disagrees());
        }
        matrix_rows::with_ids((0..header.rows).map(|_| cursor.value()).collect::<Result<_>>()?, source)?
    } else if let Some(words) = file::find(source, &[], options, job)? {
        file::read(&words, RowKind::Words, matrix.rows, options, job)?
    } else {
        matrix_rows::numbered(matrix.rows, source)?
    };
    let mut loaded = matrix.with_labels(labels, SPEC.title, options, job)?;
    let norms = loaded.model.need_vectors()?.inverse_norms();
    let have_one_length = norms.iter().all(|norm| (norm - norms[0]).abs() <= 1e-3 * norms[0]);
    if header.metric > 1 || !have_one_length {
        loaded.notes.push(header.note());
    }
    Ok(loaded)
}
