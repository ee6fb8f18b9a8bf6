//! Lists of words and of pairs: written out as `a,b,c`, in a file as `@FILE`, or built in as `list:NAME`.

use std::fmt::{self, Display};
use std::path::PathBuf;
use std::str::FromStr;

use super::{built_in_lists, list_file};
use crate::error::{Error, Result};
use crate::input::sheet::split;
use crate::job::Job;
use crate::model::Term;

/// Two words that differ along a direction: `she:he`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pair(pub Term, pub Term);

impl Display for Pair {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.0, self.1)
    }
}

/// A list as the user named it. It is read, as words or as pairs, only when it is needed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum List {
    /// Items between commas.
    Written(String),
    /// A file with an item a line.
    File(PathBuf),
    /// One of the lists in the binary.
    BuiltIn(String),
}

impl List {
    /// A list of these words or pairs.
    pub fn of(items: impl IntoIterator<Item = impl Display>) -> Self {
        Self::Written(items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(","))
    }

    /// A built-in list.
    pub fn built_in(name: &str) -> Self {
        Self::BuiltIn(name.into())
    }

    /// A short name for a title: "occupations", "jobs.txt", or `None` for a list that is written out.
    pub fn name(&self) -> Option<String> {
        match self {
            Self::Written(_) => None,
            Self::File(path) => path.file_name().map(|name| name.to_string_lossy().into()),
            Self::BuiltIn(name) => Some(name.clone()),
        }
    }

    /// Its name or else "words", escaped.
    pub fn title(&self) -> String {
        self.name().map_or("words".into(), |name| crate::text::escape(&name).into())
    }

    /// The list's words. A list of pairs gives both words of each.
    pub fn words(&self, job: &Job) -> Result<Vec<Term>> {
        match self {
            Self::Written(text) => Ok(items(text).map(Term::from).collect()),
            Self::File(path) => list_file::words(path, job),
            Self::BuiltIn(name) => {
                Ok(built_in_lists::find(name)?.items().flat_map(|item| split(item, ':')).map(Term::from).collect())
            }
        }
    }

    /// Whether reading it means reading a file.
    pub fn is_file(&self) -> bool {
        matches!(self, Self::File(_))
    }

    /// The list's words, or `None` if they are in a file.
    pub fn words_in_memory(&self) -> Option<Vec<Term>> {
        (!self.is_file()).then(|| self.words(&Job::default()).unwrap_or_default())
    }

    /// The list's pairs, or `None` if they are in a file. A list of single words has none.
    pub fn pairs_in_memory(&self) -> Option<Vec<Pair>> {
        (!self.is_file()).then(|| self.pairs(&Job::default()).unwrap_or_default())
    }

    /// The list's pairs.
    pub fn pairs(&self, job: &Job) -> Result<Vec<Pair>> {
        match self {
            Self::Written(text) => items(text).map(pair).collect(),
            Self::File(path) => list_file::pairs(path, job),
            Self::BuiltIn(name) => built_in_lists::find(name)?.items().map(pair).collect(),
        }
    }
}

impl FromStr for List {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        Ok(match (text.strip_prefix('@'), text.strip_prefix("list:")) {
            (Some(path), _) if !path.is_empty() => Self::File(Term::from(path).text.into()),
            (_, Some(name)) if !name.contains(',') => Self::built_in(built_in_lists::find(name)?.name),
            // With no loose spaces, so that it stays one word of a command.
            _ => Self::of(items(text).map(|item| match item.contains(['"', ':']) {
                true => item.to_owned(),
                false => Term::bare(item).to_string(),
            })),
        })
    }
}

impl Display for List {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Written(text) => f.write_str(text),
            Self::File(path) => match path.to_string_lossy() {
                path if path.contains([' ', '"']) => write!(f, "@{}", Term::quoted(path)),
                path => write!(f, "@{path}"),
            },
            Self::BuiltIn(name) => write!(f, "list:{name}"),
        }
    }
}

impl serde::Serialize for List {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

fn items(text: &str) -> impl Iterator<Item = &str> {
    split(text, ',').filter(|item| !item.is_empty())
}

/// Reads `she:he`.
pub(super) fn pair(item: &str) -> Result<Pair> {
    match split(item, ':').collect::<Vec<_>>()[..] {
        [first, second] if !first.is_empty() && !second.is_empty() => Ok(Pair(first.into(), second.into())),
        _ => Err(Error::new(format!("`{}` is not a pair", crate::text::truncate(item, 40)))
            .hint("write each pair as she:he, with commas between pairs")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(text: &str) -> List {
        text.parse().unwrap()
    }

    #[test]
    fn quotes_protect_commas_and_colons() {
        let words = list(r#"a, new york,"1,000",,10:30"#).words(&Job::default()).unwrap();
        assert_eq!(words, [Term::bare("a"), Term::quoted("new york"), Term::quoted("1,000"), Term::bare("10:30")]);
        let pairs = list(r#"she:he, "10:30":noon"#).pairs(&Job::default()).unwrap();
        assert_eq!(List::of(&pairs).to_string(), r#"she:he,"10:30":noon"#);
    }

    #[test]
    fn a_word_where_a_pair_belongs_is_named() {
        assert_eq!(list("she,he").pairs(&Job::default()).unwrap_err().headline(), "`she` is not a pair");
    }

    #[test]
    fn an_unknown_built_in_list_names_the_others() {
        assert!("list:jobs".parse::<List>().unwrap_err().to_string().contains("occupations"));
    }
}
