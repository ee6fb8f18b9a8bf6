//! The files and folders that a half-typed path may go on to.

use std::path::PathBuf;

use crate::error::Error;
use crate::model::Term;
use crate::query::paths;
use crate::text;
use crate::tui::app::fuzzy::Pattern;
use crate::tui::app::offers::{Kind, Offer};

/// The most names that are read from a folder, and the most that are listed, so that a huge one does not hold up
/// typing.
const MAX_READ: usize = 50_000;
const MAX_LISTED: usize = 500;

/// The name of the offer that leads to the folder above.
pub const UP: &str = "../";

/// A name in a folder.
struct Item {
    /// As it is typed, with any hidden character spelt out, and a slash after a folder's.
    name: String,
    path: PathBuf,
}

/// The last folder that was looked at. It is read once, however much is typed in it.
#[derive(Default)]
pub struct Picker {
    folder: Option<PathBuf>,
    /// Folders first, and then in the order of their names.
    items: Vec<Item>,
    /// Why some or all of the folder is missing.
    shortfall: Option<String>,
}

/// What a path may go on to.
pub struct Listing {
    pub offers: Vec<Offer>,
    /// Whether part of a name has been typed.
    pub is_narrowed: bool,
    /// Why it is not all there is. Not escaped.
    pub shortfall: Option<String>,
}

impl Picker {
    /// What matches the last part of a path, in the folder before it. The path may be in quotes, closed or not.
    pub fn list(&mut self, typed: &str) -> Listing {
        let path = unquoted(typed);
        let (folder, start) = path.split_at(path.rfind('/').map_or(0, |slash| slash + 1));
        self.read(paths::expand(&Term::quoted(if folder.is_empty() { "." } else { folder }).to_string()));

        let pattern = Pattern::new(start);
        let visible = || self.items.iter().filter(|item| start.starts_with('.') || !item.name.starts_with('.'));
        let starting = visible().filter(|item| pattern.starts(&item.name));
        let others = visible().filter(|item| !pattern.starts(&item.name));
        let offer = |item: &Item| pattern.find(&item.name, "").map(|found| Offer { found, ..item.offer(folder) });
        let mut offers: Vec<Offer> = starting.chain(others).filter_map(offer).take(MAX_LISTED + 1).collect();
        let too_many =
            (offers.len() > MAX_LISTED).then(|| format!("the first {MAX_LISTED} names: type to narrow them"));
        offers.truncate(MAX_LISTED);
        offers.sort_by_key(|offer| offer.found.rank);

        let ways = ways_out(folder).into_iter().filter(|way| way.name.starts_with(start));
        Listing {
            offers: ways.chain(offers).collect(),
            is_narrowed: !start.is_empty(),
            shortfall: self.shortfall.clone().or(too_many),
        }
    }

    fn read(&mut self, folder: PathBuf) {
        if self.folder.as_ref() == Some(&folder) {
            return;
        }
        *self = Self::default();
        match folder.read_dir() {
            Ok(entries) => self.items = entries.flatten().take(MAX_READ + 1).map(|entry| Item::of(&entry)).collect(),
            Err(error) => self.shortfall = Some(Error::from(error).headline()),
        }
        if self.items.len() > MAX_READ {
            self.items.pop();
            self.shortfall =
                Some(format!("only {} names were read: type any other in full", text::thousands(MAX_READ)));
        }
        self.items.sort_by_cached_key(|item| (!item.is_folder(), text::natural_key(item.name.trim_end_matches('/'))));
        self.folder = Some(folder);
    }
}

impl Item {
    fn of(entry: &std::fs::DirEntry) -> Self {
        let path = entry.path();
        let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir() || (kind.is_symlink() && path.is_dir()));
        let name = text::typeable(&text::from_bytes(entry.file_name().as_encoded_bytes()));
        Self { name: if is_folder { name + "/" } else { name }, path }
    }

    fn is_folder(&self) -> bool {
        self.name.ends_with('/')
    }

    fn offer(&self, folder: &str) -> Offer {
        let kind = if self.is_folder() { Kind::Folder } else { Kind::File(self.path.clone()) };
        let offer = Offer { name: self.name.clone(), kind, ..Offer::default() };
        if self.path.file_name().is_some_and(|name| name.to_str().is_none()) {
            return Offer { remark: "not UTF-8: name it from the shell".into(), ..offer };
        }
        // Alone, such a name would be taken for an option, the home folder, a sample or a model on the hub.
        let is_ambiguous = folder.is_empty() && (self.name.starts_with(['-', '~']) || self.name.contains(':'));
        let folder = if is_ambiguous { "./" } else { folder };
        Offer { value: Some(quoted(&format!("{folder}{}", self.name))), ..offer }
    }
}

/// The offers that are not in a folder: itself, the one above, and home.
fn ways_out(folder: &str) -> Vec<Offer> {
    let way =
        |name: &str, path: &str, remark, kind| Offer { name: name.into(), kind, ..Offer::new(&quoted(path), remark) };
    let this = (!folder.is_empty()).then(|| way("./", folder, "this folder", Kind::ThisFolder));
    let up = parent(folder).map(|parent| way(UP, &parent, "up", Kind::Folder));
    let home = folder.is_empty().then(|| way("~/", "~/", "home", Kind::Folder));
    [this, up, home].into_iter().flatten().collect()
}

/// The folder above one that was typed, which is empty or ends in a slash.
fn parent(folder: &str) -> Option<String> {
    let trimmed = folder.trim_end_matches('/');
    let (above, name) = trimmed.split_at(trimmed.rfind('/').map_or(0, |slash| slash + 1));
    match name {
        "" if !folder.is_empty() => None,
        "." => Some(format!("{above}{UP}")),
        "" | ".." | "~" => Some(format!("{folder}{UP}")),
        _ => Some(above.into()),
    }
}

fn unquoted(typed: &str) -> String {
    let closed = format!("{typed}\"");
    let read = Term::read_quoted(typed).or_else(|| Term::read_quoted(&closed));
    read.map_or_else(|| typed.into(), |(path, rest)| path.text + rest)
}

/// A path as one word of a line.
pub fn quoted(path: &str) -> String {
    if path.contains([' ', '"']) { Term::quoted(path).to_string() } else { path.into() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_folder_but_the_root_has_one_above_it() {
        let above = ["", "a/", "a/b/", "../", "./", "~/", "/a/"].map(|folder| parent(folder).unwrap());
        assert_eq!(above, ["../", "", "a/", "../../", "../", "~/../", "/"]);
        assert_eq!(parent("/"), None);
    }

    #[test]
    fn a_name_that_looks_like_something_else_is_given_its_folder() {
        let value = |name: &str| Item { name: name.into(), path: name.into() }.offer("").value.unwrap();
        assert_eq!(["--force", "hf:x", "a \"b\""].map(value), ["./--force", "./hf:x", r#""a ""b""""#]);
    }

    #[test]
    fn a_long_listing_says_that_it_is_cut_and_typing_reaches_the_rest() {
        let folder = tempfile::tempdir().unwrap();
        for step in 0..MAX_LISTED + 20 {
            std::fs::write(folder.path().join(format!("step-{step}")), "").unwrap();
        }
        let mut picker = Picker::default();
        let all = picker.list(&format!("{}/", folder.path().display()));
        assert_eq!(all.offers[11..13].iter().map(|offer| &offer.name).collect::<Vec<_>>(), ["step-9", "step-10"]);
        assert!(all.shortfall.unwrap().contains("the first 500"));
        let last = picker.list(&format!("{}/s519", folder.path().display()));
        assert_eq!((&*last.offers[0].name, last.shortfall), ("step-519", None));
    }
}
