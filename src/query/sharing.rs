//! Names for files in what is handed to others, which give away no folder outside its own.

use std::path::{Path, PathBuf};

use regex::{Captures, Regex};

use crate::report::Value;
use crate::workspace::{ModelSpec, Workspace};

/// What some files are called in a figure, a handout or a lesson.
pub struct SharedNames(Vec<SharedName>);

struct SharedName {
    /// The path as it was given.
    given: PathBuf,
    /// Where it leads.
    place: PathBuf,
    /// Its path from the shared folder if it is in there, and otherwise a name with no folder.
    name: PathBuf,
    is_outside: bool,
}

impl SharedNames {
    /// Names some files for a document that is kept in `folder`. Different files get different names.
    pub fn new(files: impl IntoIterator<Item = PathBuf>, folder: &Path) -> Self {
        Self::from_folder(files, Some(&real_folder(folder)))
    }

    /// Names some files for a document that may be kept anywhere, so that every folder is outside its own.
    pub fn without_folders(files: impl IntoIterator<Item = PathBuf>) -> Self {
        Self::from_folder(files, None)
    }

    fn from_folder(files: impl IntoIterator<Item = PathBuf>, folder: Option<&Path>) -> Self {
        let is_in_folder = |name: &PathBuf| folder.is_some_and(|folder| folder.join(name).exists());
        let mut names: Vec<SharedName> = Vec::new();
        for given in files.into_iter().filter(|file| is_path(file)) {
            let place = place_of(&given);
            let inside = folder
                .and_then(|folder| place.strip_prefix(folder).ok())
                .map(|rest| if rest == Path::new("") { Path::new(".") } else { rest });
            let is_taken = |name: &PathBuf| names.iter().any(|other| other.name == *name && other.place != place);
            let name = match inside {
                Some(name) => name.to_owned(),
                None => numbered(&place).find(|name| !is_taken(name) && !is_in_folder(name)).unwrap_or_default(),
            };
            let is_outside = inside.is_none();
            names.push(SharedName { given, place, name, is_outside });
        }
        Self(names)
    }

    /// What a file is called. Any other text, such as `sample:tiny`, stays as it is.
    pub fn of(&self, file: &Path) -> PathBuf {
        self.0.iter().find(|shared| shared.given == file).map_or(file, |shared| &shared.name).to_owned()
    }

    /// Each file that is outside the folder, once, with its name.
    pub fn outside(&self) -> Vec<(&Path, &Path)> {
        let outside = self.0.iter().filter(|shared| shared.is_outside);
        let mut files: Vec<_> = outside.map(|shared| (&*shared.place, &*shared.name)).collect();
        files.sort();
        files.dedup();
        files
    }

    /// Text with these files under their names, and without their folders before any file beside them.
    pub fn in_text(&self, text: &str) -> String {
        let mut changes: Vec<(String, String)> = Vec::new();
        for shared in self.0.iter().filter(|shared| shared.given != shared.name) {
            for path in [&shared.given, &shared.place] {
                changes.push((path.display().to_string(), shared.name.display().to_string()));
                if as_prefix(path).len() > 1 {
                    changes.push((as_prefix(path), as_prefix(&shared.name)));
                }
            }
        }
        changes.retain(|(from, _)| from.contains(std::path::is_separator) && text.contains(from));
        changes.sort_by_key(|(from, _)| std::cmp::Reverse(from.len()));
        let choices: Vec<String> = changes.iter().map(|(from, _)| regex::escape(from)).collect();
        // Only where a path begins, so that `data/` is not found in `metadata/`.
        match Regex::new(&format!(r"(^|[^\w./~-])({})", choices.join("|"))) {
            Ok(pattern) if !changes.is_empty() => {
                let replacement = |found: &Captures| {
                    let change = changes.iter().find(|(from, _)| *from == found[2]);
                    format!("{}{}", &found[1], change.map_or("", |(_, to)| to))
                };
                pattern.replace_all(text, replacement).into()
            }
            _ => text.into(),
        }
    }

    /// The same for every text in a field of a report.
    pub fn in_value(&self, value: Value) -> Value {
        match value {
            Value::Text(text) => Value::Text(self.in_text(&text)),
            Value::List(items) => Value::list(items.into_iter().map(|item| self.in_value(item))),
            Value::Record(fields) => Value::record(fields.into_iter().map(|(name, item)| (name, self.in_value(item)))),
            other => other,
        }
    }
}

/// The files that the open models were read from or made from.
pub fn files_of(workspace: &Workspace) -> Vec<PathBuf> {
    let mut files = Vec::new();
    for entry in workspace.entries() {
        if let Some(origin) = &entry.origin {
            files.push(origin.spec.place());
            files.extend(origin.options.files());
        }
        files.extend(entry.model.provenance.setting("corpus").map(PathBuf::from).filter(|path| path.is_absolute()));
    }
    files
}

/// Whether something that was given for a file is a path, and not a sample, a model on the hub or a pipe.
pub fn is_path(spec: &Path) -> bool {
    ModelSpec::from(spec).path().is_some()
}

/// A folder's absolute path with no `..` and no link in it. The empty path is the current folder.
pub fn real_folder(folder: &Path) -> PathBuf {
    Path::new(".").join(folder).canonicalize().unwrap_or_else(|_| Path::new("/").join(folder))
}

/// A file's absolute path. If it is a link, it keeps its own name.
fn place_of(file: &Path) -> PathBuf {
    match (file.parent(), file.file_name()) {
        (Some(folder), Some(name)) => real_folder(folder).join(name),
        _ => real_folder(file),
    }
}

/// A file's name, and then the same with a number, as a second model of one name gets: `a.bin`, `a-2.bin`.
fn numbered(file: &Path) -> impl Iterator<Item = PathBuf> {
    let name = file.file_name().map_or("root".into(), |name| name.to_string_lossy().into_owned());
    let end = name.find('.').unwrap_or(name.len());
    (1..).map(move |number| match number {
        1 => name.clone().into(),
        _ => format!("{}-{number}{}", &name[..end], &name[end..]).into(),
    })
}

/// What stands before a file's own name in its path.
fn as_prefix(file: &Path) -> String {
    file.parent().map(|folder| folder.join("").display().to_string()).unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_named_from_the_folder_or_alone() {
        let files = ["/class/data/a.bin", "/private/b.bin", "/other/b.bin", "hf:owner/name"].map(PathBuf::from);
        let names = SharedNames::new(files.clone(), Path::new("/class"));
        assert_eq!(
            files.map(|file| names.of(&file)),
            ["data/a.bin", "b.bin", "b-2.bin", "hf:owner/name"].map(PathBuf::from)
        );
        assert_eq!(names.in_text("@/other/b.bin, /private/vocab.txt, /c/en/cat"), "@b-2.bin, vocab.txt, /c/en/cat");
    }
}
