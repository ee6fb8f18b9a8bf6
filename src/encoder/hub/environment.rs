//! The environment variables that Python's `huggingface_hub` reads, and firth with it.

use std::path::PathBuf;

/// An environment variable that is set to something.
pub(super) fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.trim().is_empty())
}

pub(super) fn is_on(name: &str) -> bool {
    variable(name).is_some_and(|value| ["1", "on", "yes", "true"].contains(&&*value.trim().to_lowercase()))
}

/// The path that an environment variable names, perhaps under `~`.
pub(super) fn path_variable(name: &str) -> Option<PathBuf> {
    let path = PathBuf::from(std::env::var_os(name).filter(|value| !value.is_empty())?);
    path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest))).or(Some(path))
}

/// The folder that holds the cache and the token.
pub(super) fn home() -> Option<PathBuf> {
    let caches = || path_variable("XDG_CACHE_HOME").or_else(|| Some(std::env::home_dir()?.join(".cache")));
    path_variable("HF_HOME").or_else(|| Some(caches()?.join("huggingface")))
}
