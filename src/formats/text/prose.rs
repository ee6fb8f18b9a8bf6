//! Prose and CoNLL-U, which are counted and not read. Any text that is no table of numbers is taken for prose.

use crate::formats::spec::FormatSpec;

pub const SPEC: FormatSpec =
    FormatSpec { name: "text", title: "text", extensions: &["txt"], sniff: &[], read: None, write: None };
