//! A name on the hub: `OWNER/NAME`, then perhaps `@REVISION`, then perhaps `/FILE`.

use crate::error::{Error, Result};

pub(super) struct Address<'a> {
    pub repository: &'a str,
    /// A branch, a tag or a commit.
    pub revision: String,
    pub file: Option<&'a str>,
}

impl<'a> Address<'a> {
    pub fn parse(name: &'a str) -> Result<Self> {
        let name = name.trim_end_matches('/');
        let (repository, mut file) = split_at_slash(name, 1);
        let (repository, revision) = match repository.find('@') {
            Some(at) => {
                let rest = &name[at + 1..];
                // A pull request's revision has two slashes of its own. In any other, a slash is written `%2F`.
                let revision;
                (revision, file) = split_at_slash(rest, if rest.starts_with("refs/") { 2 } else { 0 });
                (&name[..at], revision.replace("%2F", "/").replace("%2f", "/"))
            }
            None => (repository, "main".into()),
        };
        let is_plain =
            |part: &str| is_inside(part) && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c));
        if !is_plain(repository) || repository.contains("--") || !is_plain(&revision) || !file.is_none_or(is_inside) {
            return Err(Error::new("this is not the name of a model on the hub")
                .hint("write hf:OWNER/NAME[@REVISION][/FILE], such as hf:openai-community/gpt2"));
        }
        Ok(Self { repository, revision, file })
    }

    /// The commit, if the revision is one in full, and so can never lead anywhere else.
    pub fn commit(&self) -> Option<&str> {
        let is_commit = self.revision.len() == 40 && self.revision.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_commit.then_some(&self.revision)
    }
}

/// What is before and after a slash, counting them from 0.
fn split_at_slash(text: &str, slash: usize) -> (&str, Option<&str>) {
    match text.match_indices('/').nth(slash) {
        Some((at, _)) => (&text[..at], Some(&text[at + 1..])),
        None => (text, None),
    }
}

/// Whether a relative path stays inside the folder that it is joined to.
pub(super) fn is_inside(path: &str) -> bool {
    path.split('/').all(|part| !["", ".", ".."].contains(&part) && !part.contains(['\\', ':']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_revision_stands_between_the_name_and_the_file() {
        for (name, parts) in [
            ("gpt2@v1", ("gpt2", "v1", None)),
            ("me/tiny/a@b.txt", ("me/tiny", "main", Some("a@b.txt"))),
            ("me/tiny@step-9/en/a.txt", ("me/tiny", "step-9", Some("en/a.txt"))),
            ("me/tiny@refs/pr/3/a.txt", ("me/tiny", "refs/pr/3", Some("a.txt"))),
            ("me/tiny@try%2Fthis/", ("me/tiny", "try/this", None)),
        ] {
            let address = Address::parse(name).unwrap();
            assert_eq!((address.repository, &*address.revision, address.file), parts);
        }
        assert!(["me/tiny@", "me/tiny@..%2F..", "me/tiny@v1/../x"].iter().all(|name| Address::parse(name).is_err()));
    }
}
