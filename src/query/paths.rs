//! Paths that no shell has been over: on the `:` line, at a prompt and in a lesson.

use std::any::TypeId;
use std::path::{Path, PathBuf};

use clap::Arg;

use crate::error::{Error, Result};
use crate::model::Term;
use crate::syntax::list::List;
use crate::text;

/// A path as it is typed: perhaps in double quotes, perhaps under `~`, perhaps with hidden characters spelt `\xNN`.
pub fn expand(typed: &str) -> PathBuf {
    let under_home = |text: &str| {
        let rest = text.strip_prefix("~/").or((text == "~").then_some(""));
        rest.and_then(|rest| Some(std::env::home_dir()?.join(rest))).unwrap_or_else(|| text.into())
    };
    let literal = Term::from(typed).text;
    let path = under_home(&literal);
    match String::from_utf8(text::to_bytes(&literal)) {
        // Elsewhere a backslash separates folders.
        Ok(unspelt) if cfg!(unix) && unspelt != literal && !path.exists() => under_home(&unspelt),
        _ => path,
    }
}

/// The file that was typed at a prompt.
pub fn file(typed: &str) -> Result<PathBuf> {
    file_in(typed, Path::new(""))
}

/// The list that was typed at a prompt.
pub fn list(typed: &str) -> Result<List> {
    list_in(typed, Path::new(""))
}

/// An argument that reads its files as they are typed, and looks for them in `folder` first.
pub fn typed_in(arg: Arg, folder: &Path) -> Arg {
    let folder = folder.to_owned();
    if takes_file(&arg) {
        arg.value_parser(move |typed: &str| file_in(typed, &folder))
    } else if takes_list(&arg) {
        arg.value_parser(move |typed: &str| list_in(typed, &folder))
    } else {
        arg
    }
}

/// Whether an argument's values are paths.
pub fn takes_file(arg: &Arg) -> bool {
    arg.get_value_parser().type_id() == TypeId::of::<PathBuf>()
}

/// Whether an argument's values are lists, which may be in files.
pub fn takes_list(arg: &Arg) -> bool {
    arg.get_value_parser().type_id() == TypeId::of::<List>()
}

fn file_in(typed: &str, folder: &Path) -> Result<PathBuf> {
    let path = expand(typed);
    let path = Some(folder.join(&path)).filter(|there| there.exists()).unwrap_or(path);
    // Standard input is the explorer's keyboard, and a pipe or a device may never end.
    let is_stream =
        crate::input::is_stdin(&path) || path.metadata().is_ok_and(|kind| !kind.is_file() && !kind.is_dir());
    if is_stream { Err(Error::new("only the shell can read a pipe or a device")) } else { Ok(path) }
}

fn list_in(typed: &str, folder: &Path) -> Result<List> {
    match typed.parse()? {
        List::File(_) => file_in(&typed[1..], folder).map(List::File),
        other => Ok(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_may_be_under_the_home_folder() {
        let expected = std::env::home_dir().unwrap().join("no such list.txt");
        assert_eq!(list(r#"@"~/no such list.txt""#).unwrap(), List::File(expected));
    }
}
