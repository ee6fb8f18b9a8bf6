//! The layers of docs/architecture.md: a module uses only those before it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use walkdir::WalkDir;

const LAYERS: [&str; 24] = [
    "text",
    "error",
    "stamp",
    "state",
    "job",
    "buffer",
    "memory",
    "math",
    "input",
    "model",
    "syntax",
    "corpus",
    "formats",
    "train",
    "analysis",
    "encoder",
    "workspace",
    "plot",
    "report",
    "query",
    "lesson",
    "tui",
    "cli",
    "main",
];

/// The modules in which no file may import another that imports it, however indirectly.
const WITHOUT_CIRCLES: [&str; 3] = ["formats", "encoder", "workspace"];

struct SourceFile {
    /// Its module's path, such as `["formats", "text"]` for formats/text/mod.rs.
    module: Vec<String>,
    /// Its code, without its tests and comments.
    code: String,
}

impl SourceFile {
    fn name(&self) -> String {
        self.module.join("::")
    }

    fn layer(&self) -> usize {
        layer_of(&self.module[0]).unwrap_or_else(|| panic!("{} has no layer", self.module[0]))
    }

    /// Everything in the crate that it names, by its path from the crate's root.
    fn imports(&self) -> Vec<Vec<String>> {
        static DECLARED: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\bmod (\w+);").unwrap());
        static PATH: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?:\w+::)+(?:\{[^;]*\}|\w+)?").unwrap());
        let children: Vec<_> = DECLARED.captures_iter(&self.code).map(|found| found[1].to_owned()).collect();
        let resolve = |path: Vec<String>| {
            let mut whole = match &*path[0] {
                "crate" => Vec::new(),
                "self" | "super" => self.module.clone(),
                _ if children.contains(&path[0]) => self.module.clone(),
                _ => return None,
            };
            for segment in path {
                match &*segment {
                    "crate" | "self" => {}
                    "super" => drop(whole.pop()),
                    _ => whole.push(segment),
                }
            }
            Some(whole)
        };
        PATH.find_iter(&self.code).flat_map(|found| expand(found.as_str())).filter_map(resolve).collect()
    }
}

fn layer_of(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| *layer == module)
}

/// The paths in a tree such as `a::{b, c::{self, d}}`.
fn expand(tree: &str) -> Vec<Vec<String>> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\w+|[{},]").unwrap());
    let mut paths = Vec::new();
    let mut path = Vec::new();
    // The length of the path at each brace that is open.
    let mut stems = Vec::new();
    for token in TOKEN.find_iter(tree).map(|token| token.as_str()).chain([","]) {
        match token {
            "{" => stems.push(path.len()),
            "," | "}" => {
                if path.len() > stems.last().copied().unwrap_or(0) {
                    paths.push(path.clone());
                }
                if token == "}" {
                    stems.pop();
                }
                path.truncate(stems.last().copied().unwrap_or(0));
            }
            name => path.push(name.to_owned()),
        }
    }
    paths
}

/// Code without its comments and its `mod tests { … }`. What follows `mod tests;` is kept.
fn without_tests(text: &str) -> String {
    static LEFT_OUT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?ms)^mod tests \{.*?^\}|^\s*//[^\n]*").unwrap());
    LEFT_OUT.replace_all(text, "").into()
}

fn sources() -> Vec<SourceFile> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut sources = Vec::new();
    for entry in WalkDir::new(&root).sort_by_file_name() {
        let file = entry.unwrap().into_path();
        if file.extension().is_none_or(|end| end != "rs") || file.ends_with("lib.rs") {
            continue;
        }
        let path = file.strip_prefix(&root).unwrap().with_extension("");
        let module: Vec<String> =
            path.iter().map(|part| part.to_string_lossy().into()).filter(|part| part != "mod").collect();
        if !module.iter().any(|part| part == "tests") {
            sources.push(SourceFile { module, code: without_tests(&std::fs::read_to_string(&file).unwrap()) });
        }
    }
    sources
}

/// A circle of imports among some files, if there is one: its files in order, with the first again at the end.
fn circle_among(files: &[SourceFile]) -> Option<Vec<String>> {
    let file_of = |path: &Vec<String>| {
        files
            .iter()
            .filter(|file| path.starts_with(&file.module))
            .max_by_key(|file| file.module.len())
            .map(SourceFile::name)
    };
    let mut imports = BTreeMap::new();
    for file in files {
        let others =
            file.imports().iter().filter_map(file_of).filter(|other| *other != file.name()).collect::<Vec<_>>();
        imports.insert(file.name(), others);
    }
    // Take away the files that import none of the rest. Every file that stays leads into a circle.
    while let Some((leaf, _)) =
        imports.iter().find(|(_, others)| !others.iter().any(|other| imports.contains_key(other)))
    {
        let leaf = leaf.clone();
        imports.remove(&leaf);
    }
    let mut trail = vec![imports.keys().next()?.clone()];
    loop {
        let next = imports[trail.last()?].iter().find(|other| imports.contains_key(*other))?;
        let start = trail.iter().position(|file| file == next);
        trail.push(next.clone());
        if let Some(start) = start {
            return Some(trail.split_off(start));
        }
    }
}

#[test]
fn a_module_uses_only_the_layers_before_it() {
    for file in sources() {
        for used in file.imports().iter().filter_map(|path| path.first()) {
            assert!(layer_of(used).is_none_or(|layer| layer <= file.layer()), "{} uses {used}", file.name());
        }
    }
}

#[test]
fn no_files_import_each_other() {
    let mut files = sources();
    files.retain(|file| WITHOUT_CIRCLES.contains(&&*file.module[0]));
    assert_eq!(circle_among(&files), None);
}

#[test]
fn a_circle_is_found_even_below_a_declaration_of_tests() {
    let file = |module: &str, text| SourceFile {
        module: module.split("::").map(String::from).collect(),
        code: without_tests(text),
    };
    let files = [
        file("top", "mod a;\n#[cfg(test)]\nmod tests;\nfn read() { a::read() }"),
        file("top::a", "use super::{b::{self, B}, c};"),
        file("top::b", "use crate::top::Shared;"),
        file("top::c", "#[cfg(test)]\nmod tests {\n    use crate::top::a;\n}"),
    ];
    assert_eq!(circle_among(&files).unwrap(), ["top", "top::a", "top::b", "top"]);
    assert_eq!(circle_among(&files[1..]), None);
}

#[test]
fn the_plain_library_knows_no_terminal_and_never_prints() {
    let forbidden = Regex::new(r"\b(ratatui|crossterm|clap|indicatif)::|\be?print(ln)?!|io::std(out|err)\b").unwrap();
    for file in sources().iter().filter(|file| Some(file.layer()) <= layer_of("plot")) {
        assert_eq!(forbidden.find(&file.code).map(|found| found.as_str()), None, "in {}", file.name());
    }
}
