//! Which files a lesson's command would open outside the lesson's folder.

use std::path::{Component, Path, PathBuf};

use walkdir::WalkDir;

use crate::query::line::Command;
use crate::query::sharing::{is_path, real_folder};
use crate::workspace::ModelSpec;

/// The extensions of the files that name or describe the rows of a model beside them.
const COMPANIONS: [&str; 8] = ["txt", "json", "tsv", "npy", "vocab", "words", "pkl", "gguf"];
/// The extensions of the models that are read with such files.
const WITH_COMPANIONS: [&str; 13] =
    ["npy", "npz", "safetensors", "tsv", "bytes", "pbtxt", "json", "pt", "pth", "bin", "ckpt", "pkl", "gguf"];

/// Where a command's files really are, for those that are not in `folder`.
pub fn files(command: &Command, folder: &Path) -> Vec<PathBuf> {
    let folder = real_folder(folder);
    let mut outside = Vec::new();
    for file in command.inputs().into_iter().filter(|file| is_path(file)).map(|file| ModelSpec::from(file).place()) {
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
    let has_companions = ends_in(path, &WITH_COMPANIONS);
    let walk = match path.parent().filter(|_| !is_folder) {
        Some(beside) => WalkDir::new(real_folder(beside)).max_depth(1),
        None => WalkDir::new(path).follow_links(true),
    };
    let links = walk.into_iter().flatten().filter(walkdir::DirEntry::path_is_symlink).map(walkdir::DirEntry::into_path);
    // gensim names a model's side files after it, and spaCy's map of keys goes with all that is beside it.
    let own_name = path.file_name().unwrap_or_default().as_encoded_bytes();
    let is_side_file = move |link: &Path| {
        own_name == b"key2row" || link.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(own_name))
    };
    links.filter(move |link| is_folder || is_side_file(link) || (has_companions && ends_in(link, &COMPANIONS)))
}
