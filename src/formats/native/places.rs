//! Where the files that a native file links to are, without the native file naming any folder outside its own.
//!
//! The true paths go into the maker's state folder, under the checksum of what they lead to.

use std::path::{Component, Path, PathBuf};
use std::{env, fs};

use crate::buffer::crc32;
use crate::error::{Error, Result};
use crate::formats::write::atomic::AtomicFile;
use crate::state;

/// The way from `folder` to a path, such as `./../texts/a.txt`. Both are canonical.
fn relative(path: &Path, folder: &Path) -> Option<String> {
    let (climbs, ancestor) = folder.ancestors().enumerate().find(|(_, ancestor)| path.starts_with(ancestor))?;
    let mut names = vec!["."];
    names.extend(std::iter::repeat_n("..", climbs));
    for name in path.strip_prefix(ancestor).ok()? {
        names.push(name.to_str()?);
    }
    Some(names.join("/"))
}

/// The way from `folder` to a path, if it names no folder outside `folder`. Both are canonical.
pub(super) fn shareable(path: &Path, folder: &Path) -> Option<String> {
    let is_file_above = path.is_file() && path.parent().is_some_and(|parent| folder.starts_with(parent));
    relative(path, folder).filter(|_| path.starts_with(folder) || is_file_above)
}

/// Where a stored path leads, for a native file in `folder`. Files of the first release may start one with `~`.
pub(super) fn resolve(stored: &str, folder: &Path) -> Option<PathBuf> {
    let (mut path, rest) = match stored.split_once('/').unwrap_or((stored, "")) {
        ("~", rest) => (env::home_dir()?, rest),
        (_, rest) => (folder.into(), rest),
    };
    for component in Path::new(rest).components() {
        match component {
            Component::ParentDir => drop(path.pop()),
            Component::Normal(name) => path.push(name),
            _ => return None,
        }
    }
    Some(path)
}

/// The user's own records of where one text or encoder has been seen: a file for each place.
pub(super) struct KnownPlaces(String);

impl KnownPlaces {
    pub fn of_text(checksum: u32) -> Self {
        Self(format!("texts/{checksum:08x}"))
    }

    pub fn of_encoder(checksum: u32) -> Self {
        Self(format!("encoders/{checksum:08x}"))
    }

    /// Records some canonical paths: as they are, for when the native file moves, and from its folder, for when a
    /// whole project does.
    pub fn remember(&self, paths: &[PathBuf], folder: &Path) -> Result<()> {
        let records = state::folder(&self.0)?;
        let absolute: Option<Vec<String>> = paths.iter().map(|path| path.to_str().map(String::from)).collect();
        let from_folder: Option<Vec<String>> = paths.iter().map(|path| relative(path, folder)).collect();
        if absolute.is_none() && from_folder.is_none() {
            return Err(Error::new("the path is not UTF-8"));
        }
        for spellings in [absolute, from_folder].into_iter().flatten() {
            let record = serde_json::json!(spellings).to_string();
            let name = format!("{:08x}.json", crc32(record.as_bytes()));
            AtomicFile::new(records.join(name), true)?.write(|out| Ok(out.write_all(record.as_bytes())?))?;
        }
        Ok(())
    }

    /// The recorded places at which everything exists, for a native file in `folder`.
    pub fn recall(&self, folder: &Path) -> Vec<Vec<PathBuf>> {
        let locate = |spelling: &String| {
            let path = if Path::new(spelling).is_absolute() { spelling.into() } else { resolve(spelling, folder)? };
            path.exists().then_some(path)
        };
        let read = |record: fs::DirEntry| {
            let spellings: Vec<String> = serde_json::from_slice(&fs::read(record.path()).ok()?).ok()?;
            spellings.iter().map(locate).collect()
        };
        let Some(Ok(records)) = state::path(&self.0).map(fs::read_dir) else { return Vec::new() };
        let mut places: Vec<Vec<PathBuf>> = records.flatten().filter_map(read).collect();
        places.sort();
        places.dedup();
        places
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relative_path_leads_back_and_is_shared_only_inside_the_folder() {
        let text = Path::new("/home/me/study/texts/a.txt");
        for (folder, expected, is_shared) in [
            ("/home/me/study", "./texts/a.txt", true),
            ("/home/me/study/models", "./../texts/a.txt", false),
            ("/srv", "./../home/me/study/texts/a.txt", false),
        ] {
            let folder = Path::new(folder);
            assert_eq!(relative(text, folder).unwrap(), expected);
            assert_eq!(resolve(expected, folder).unwrap(), text);
            assert_eq!(shareable(text, folder).is_some(), is_shared);
        }
    }
}
