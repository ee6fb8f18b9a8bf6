//! A pickle's values, side by side in one list.
//!
//! A container holds only the places of other containers. So one that is shared, or that holds itself, costs nothing
//! more, and no depth of nesting makes dropping them recurse.

use crate::buffer::Bytes;
use crate::text;

/// The modules whose classes the readers know, or may pass over without a word.
const KNOWN_MODULES: [&str; 8] =
    ["numpy", "torch", "__torch__", "gensim", "collections", "copyreg", "copy_reg", "_codecs"];

/// The same among Python's built-in names.
const KNOWN_BUILTINS: [&str; 10] =
    ["set", "frozenset", "list", "dict", "int", "long", "bytes", "bytearray", "object", "hash"];

/// The most unknown names that a message lists.
const LISTED_NAMES: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) enum Value {
    None,
    /// A whole number, or a truth value as 0 or 1.
    Integer(i64),
    Float(f64),
    /// Text or bytes, where they lie in the file.
    String {
        start: usize,
        length: u32,
    },
    /// The place of a class or function among the names.
    Name(u32),
    /// A place among the nodes.
    Node(u32),
}

pub(super) enum Node {
    /// A list, a tuple or a set.
    List(Vec<Value>),
    /// Keys and values in turn.
    Dict(Vec<Value>),
    /// Text or bytes that had to be decoded, or that are too long for a [`Value`].
    String(Box<Bytes>),
    Object(Box<Object>),
    /// What stands for something that is kept outside the pickle, as a tensor's numbers are.
    Persistent(Value),
}

/// A call that was not made, and what was then to be put into its result.
pub(super) struct Object {
    pub callee: Value,
    pub arguments: Value,
    pub state: Value,
    /// What was appended to it, as to a list.
    pub items: Vec<Value>,
    /// The keys and values that were set in it, as in a dictionary.
    pub entries: Vec<Value>,
}

/// One pickle of a file.
pub struct Pickle {
    pub(super) file: Bytes,
    pub(super) nodes: Vec<Node>,
    /// Each class and function that it mentions, as `module.name`.
    pub(super) names: Vec<String>,
    pub(super) root: Value,
    /// The byte after its last.
    pub(super) end: usize,
}

impl Pickle {
    /// The bytes of a value, if it is a string.
    pub(super) fn string(&self, value: Value) -> Option<&[u8]> {
        match value {
            Value::String { start, length } => Some(self.file.part(start..start + length as usize)),
            Value::Node(place) => match &self.nodes[place as usize] {
                Node::String(bytes) => Some(bytes),
                _ => None,
            },
            _ => None,
        }
    }

    /// What it would have called that firth knows nothing of, as a list for a message.
    pub(super) fn unknown_names(&self) -> Option<String> {
        let unknown: Vec<&str> = self.names.iter().map(String::as_str).filter(|name| !is_known(name)).collect();
        let mut list = unknown[..unknown.len().min(LISTED_NAMES)].join(", ");
        if unknown.len() > LISTED_NAMES {
            list += &format!(" and {} more", text::thousands(unknown.len() - LISTED_NAMES));
        }
        (!unknown.is_empty()).then_some(list)
    }

    /// The same as a note.
    pub fn note_of_skipped(&self) -> Option<String> {
        self.unknown_names().map(|names| format!("skipped what else the pickle holds, and ran none of it: {names}"))
    }
}

fn is_known(name: &str) -> bool {
    match name.split_once('.') {
        Some(("builtins" | "__builtin__", name)) => KNOWN_BUILTINS.contains(&name),
        Some((module, _)) => KNOWN_MODULES.contains(&module),
        None => false,
    }
}

/// Whether bytes start as a pickle does. Protocols 0 and 1 have no header, so those go by their usual first values.
pub fn has_signature(bytes: &[u8]) -> bool {
    let old_classes: [&[u8]; 3] = [b"ccopy_reg\n", b"cnumpy.core.multiarray\n", b"cnumpy._core.multiarray\n"];
    let inside_tuple = bytes.strip_prefix(b"(").unwrap_or(bytes);
    let is_container = |start: &[u8]| {
        matches!(start, [b'(', b'l' | b'd', b'p', b'0' | b'1', b'\n', ..] | [b']' | b'}', b'q', 0 | 1, ..])
    };
    matches!(bytes, [0x80, 2..=5, ..])
        || is_container(bytes)
        || is_container(inside_tuple)
        || old_classes.iter().any(|class| inside_tuple.starts_with(class))
}
