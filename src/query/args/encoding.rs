//! The encoding of a text that a command reads.

use clap::Args;
use encoding_rs::Encoding;
use serde::{Serialize, Serializer};

use crate::query::Context;

/// The encoding of a command's own input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Args)]
pub struct EncodingArgs {
    /// The encoding of text that is not UTF-8, such as windows-1252
    #[arg(long, value_name = "LABEL", value_parser = labelled)]
    #[serde(serialize_with = "by_name")]
    pub encoding: Option<&'static Encoding>,
}

impl EncodingArgs {
    /// The command's own encoding, which then applies to its lists too, or else that of the whole command line.
    pub fn resolve(&self, cx: &Context) -> Option<&'static Encoding> {
        self.encoding.inspect(|encoding| cx.job.set_encoding(encoding)).or(cx.reading.encoding)
    }
}

pub(super) fn labelled(label: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or("try utf-8, utf-16le, windows-1252, shift_jis or gbk")
}

fn by_name<S: Serializer>(encoding: &Option<&'static Encoding>, serializer: S) -> Result<S::Ok, S::Error> {
    encoding.map(Encoding::name).serialize(serializer)
}
