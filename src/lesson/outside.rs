//! Which files a lesson's command would open outside the lesson's folder.

use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::query::line::Command;
use crate::query::sharing::{is_path, real_folder};

/// The extensions of the files that name or describe the rows of a model beside them.
const COMPANIONS: [&str; 6] = ["txt", "json", "tsv", "npy", "vocab", "words"];
/// The extensions of the models that are read with such files.
const WITH_COMPANIONS: [&str; 7] = ["npy", "npz", "safetensors", "tsv", "bytes", "pbtxt", "json"];

/// Where a command's files really are, for those that are not in `folder`.
pub fn files(command: &Command, folder: &Path) -> Vec<PathBuf> {
    let folder = real_folder(folder);
    let mut outside = Vec::new();
    for file in command.inputs().into_iter().filter(|file| is_path(file)) {
        match file.canonicalize() {
            Ok(real) if real.starts_with(&folder) => {
                let targets = links_read_with(&file).filter_map(|link| link.canonicalize().ok());
                outside.extend(targets.filter(|target| !target.starts_with(&folder)));
            }
            Ok(real) => outside.push(real),
            // A theme is found without its extension, and an earlier command may make a file.
            Err(_) if file.is_absolute() || file.components().any(|part| part == Component::ParentDir) => {
                outside.push(file);
            }
            Err(_) => {}
        }
    }
    outside.sort();
    outside.dedup();
    outside
}

/// The symbolic links that opening a path may follow: any in a folder, or those beside a matrix that may be its words.
fn links_read_with(path: &Path) -> impl Iterator<Item = PathBuf> {
    let ends_in =
        |path: &Path, ends: &[&str]| path.extension().is_some_and(|end| ends.iter().any(|known| end == *known));
    let is_folder = path.is_dir();
    let walk = match path.parent().filter(|_| !is_folder && ends_in(path, &WITH_COMPANIONS)) {
        Some(beside) => WalkDir::new(real_folder(beside)).max_depth(1),
        None => WalkDir::new(path).follow_links(true),
    };
    let links = walk.into_iter().flatten().filter(walkdir::DirEntry::path_is_symlink).map(walkdir::DirEntry::into_path);
    links.filter(move |link| is_folder || ends_in(link, &COMPANIONS))
}
