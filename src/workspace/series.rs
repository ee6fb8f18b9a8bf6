//! Series of models: a folder of them, in the order of their names.

use std::path::{Path, PathBuf};

use hashbrown::HashSet;

use super::content::read_content;
use crate::error::{At, ErrorKind, Result};
use crate::formats::{Content, ReadOptions};
use crate::job::Job;
use crate::stamp::Stamp;
use crate::{input, text};

/// What a folder mostly holds.
pub enum FolderContents {
    /// The models directly inside it, with `step-900` before `step-1000`.
    Models(Vec<(PathBuf, Content)>),
    /// Texts, with at most a few models among them.
    Texts,
}

/// Opens the models in a folder, unless they are strays among its texts.
pub fn read(folder: &Path, options: &ReadOptions, job: &Job) -> Result<FolderContents> {
    let name = |path: &PathBuf| path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let paths = folder.read_dir().and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.at(folder.display())?;
    let is_aside = |name: String| name.starts_with('.') || input::is_readme(&name);
    // Opening a pipe would wait for ever.
    paths.retain(|path| !is_aside(name(path)) && (path.is_file() || path.is_dir()));
    paths.sort_by_cached_key(|path| text::natural_key(&name(path)));

    let mut models = Vec::new();
    let mut texts = Vec::new();
    let mut failures = Vec::new();
    for path in paths {
        job.check()?;
        match read_content(&path, options, job) {
            Ok(model @ Content::Model { .. }) => models.push((path, model)),
            Ok(_) => texts.push(path),
            Err(error) if *error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => failures.push((path, error)),
        }
    }
    // A file that was read with a model, such as its words, is a part of that model.
    let files = models.iter().flat_map(|(_, content)| files_of(content));
    let parts: HashSet<PathBuf> = files.map(|file| file.path().into()).collect();
    texts.retain(|path| !parts.contains(path));
    failures.retain(|(path, _)| !parts.contains(path));
    // A corpus may have a table or two among its texts, and each model of a series a file beside it.
    let may_stand_beside = if models.len() < 2 { models.len() } else { 2 * models.len() };
    if texts.len() > may_stand_beside || (models.is_empty() && failures.is_empty()) {
        return Ok(FolderContents::Texts);
    }
    // A series with a gap would give wrong answers, so a file that is named like the models must open.
    let is_like_a_model =
        |path: &Path| models.is_empty() || models.iter().any(|(model, _)| model.extension() == path.extension());
    if let Some((_, error)) = failures.iter().find(|(path, _)| is_like_a_model(path)) {
        return Err(error.clone());
    }
    let others: Vec<String> = texts.iter().chain(failures.iter().map(|(path, _)| path)).map(name).collect();
    if !others.is_empty() {
        job.note(format!("opened {}, and left out {}", text::plural(models.len(), "model"), others.join(", ")));
    }
    Ok(FolderContents::Models(models))
}

fn files_of(content: &Content) -> &[Stamp] {
    if let Content::Model { model, .. } = content { &model.backing.files } else { &[] }
}

#[cfg(test)]
mod tests {
    use crate::job::Job;
    use crate::workspace;

    fn open(files: &[(&str, &str)]) -> String {
        let folder = tempfile::Builder::new().prefix("folder").rand_bytes(4).tempdir().unwrap();
        for (name, content) in files {
            std::fs::write(folder.path().join(name), content).unwrap();
        }
        match workspace::open(folder.path(), &Default::default(), &Job::default()) {
            Ok(entries) => {
                let describe = |entry: &workspace::Entry| format!("{} ×{}", entry.name, entry.model.words.len());
                entries.iter().map(describe).collect::<Vec<_>>().join(" ")
            }
            Err(error) => error.headline(),
        }
    }

    const MODEL: &str = "2 2\ncat 0.1 0.2\ndog 0.3 0.1\n";

    #[test]
    fn models_open_in_the_order_of_their_numbers_and_texts_are_still_a_corpus() {
        let series =
            [("step-1000.vec", MODEL), ("step-900.vec", MODEL), ("README.md", "A run."), ("log", "It went well.")];
        assert_eq!(open(&series), "step-900 ×2 step-1000 ×2");
        assert_eq!(open(&[("a.txt", "Some prose."), ("b.vec", MODEL)]), "b ×2");
        assert!(open(&[("a.txt", "Some prose."), ("b.vec", MODEL), ("c.txt", "More prose.")]).ends_with(" ×3"));
    }

    #[test]
    fn a_damaged_model_is_not_passed_over() {
        assert!(open(&[("1.vec", MODEL), ("2.vec", ""), ("3.vec", MODEL)]).contains("2.vec"));
    }
}
