//! The word lists in the binary, read from `lists/`.
//!
//! Each line of those files is `name | source | items`, with spaces between the items.

use crate::error::{Error, Result};

const FILES: &[&str] =
    &[include_str!("lists/general.txt"), include_str!("lists/weat.txt"), include_str!("lists/debiasing.txt")];

/// A list that `list:NAME` gives.
#[derive(Clone, Copy, Debug)]
pub struct BuiltIn {
    /// Its name.
    pub name: &'static str,
    /// The paper that it is from, or "model-labelled" for firth's own.
    pub source: &'static str,
    items: &'static str,
}

impl BuiltIn {
    /// Its words, or its pairs as `she:he`.
    pub fn items(self) -> impl Iterator<Item = &'static str> {
        self.items.split(' ')
    }

    /// Whether its items are pairs.
    pub fn has_pairs(self) -> bool {
        self.items.contains(':')
    }
}

/// Every built-in list.
pub fn all() -> impl Iterator<Item = BuiltIn> {
    FILES.iter().flat_map(|file| file.lines()).filter_map(|line| {
        let mut fields = line.split(" | ");
        Some(BuiltIn { name: fields.next()?, source: fields.next()?, items: fields.next()? })
    })
}

/// The list of this name.
pub fn find(name: &str) -> Result<BuiltIn> {
    all().find(|list| list.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let names: Vec<_> = all().map(|list| list.name).collect();
        Error::new(format!("there is no built-in list `{name}`")).hint(format!("there are {}", names.join(", ")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_line_is_a_list_of_one_kind_with_its_own_name() {
        assert_eq!(all().count(), FILES.iter().flat_map(|file| file.lines()).count());
        for list in all() {
            assert_eq!(all().filter(|other| other.name == list.name).count(), 1, "{}", list.name);
            assert!(list.items().all(|item| !item.is_empty() && item.contains(':') == list.has_pairs()));
        }
    }
}
