//! The user's state folder, for what firth remembers between runs and must not put into a file that may be shared.

use std::env;
use std::fs::DirBuilder;
use std::path::{Path, PathBuf};

use crate::error::{At, Error, Result};

/// Where the part of the state with this name is, whether or not it exists: under `$XDG_STATE_HOME/firth`, or else
/// `~/.local/state/firth`.
pub fn path(name: &str) -> Option<PathBuf> {
    let root = if cfg!(test) {
        env::current_exe().ok()?.with_file_name("state")
    } else {
        let chosen = env::var_os("XDG_STATE_HOME").map(PathBuf::from).filter(|path| path.is_absolute());
        chosen.or_else(|| Some(env::home_dir()?.join(".local/state")))?
    };
    Some(root.join("firth").join(name))
}

/// The same as a folder to write in. It is made if need be, so that only the user can read it.
pub fn folder(name: &str) -> Result<PathBuf> {
    let folder = path(name).ok_or_else(|| Error::new("there is no home folder").hint("set XDG_STATE_HOME"))?;
    make_private(&folder)?;
    Ok(folder)
}

/// Makes a folder and any that it is in, so that only the user can read them.
pub fn make_private(folder: &Path) -> Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(folder).at(folder.display())
}
