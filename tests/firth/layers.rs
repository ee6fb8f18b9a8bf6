//! The layers of docs/architecture.md: a module uses only those before it.

use std::path::Path;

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

/// Each source file's path, layer and code, without its tests and comments.
fn sources() -> Vec<(String, usize, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = WalkDir::new(&root).into_iter().map(|entry| entry.unwrap().into_path());
    let files = files.filter(|file| file.extension().is_some_and(|end| end == "rs") && !file.ends_with("lib.rs"));
    let describe = |file: std::path::PathBuf| {
        let path = file.strip_prefix(&root).unwrap();
        let module = Path::new(path.iter().next().unwrap()).file_stem().unwrap();
        let layer =
            LAYERS.iter().position(|layer| module == *layer).unwrap_or_else(|| panic!("{module:?} has no layer"));
        let text = std::fs::read_to_string(&file).unwrap();
        let code =
            text.split("#[cfg(test)]\nmod tests").next().unwrap().lines().filter(|line| !line.trim().starts_with("//"));
        (path.display().to_string(), layer, code.collect::<Vec<_>>().join("\n"))
    };
    files.map(describe).filter(|(path, ..)| !path.ends_with("tests.rs")).collect()
}

#[test]
fn a_module_uses_only_the_layers_before_it() {
    let paths = Regex::new(r"crate::(\{[^;]*\}|\w+)").unwrap();
    let names = Regex::new(r"(?:^|[{,]\s*)(\w+)").unwrap();
    for (path, layer, code) in sources() {
        for used in paths.captures_iter(&code) {
            for name in names.captures_iter(&used[1]) {
                let used_layer = LAYERS.iter().position(|layer| *layer == &name[1]);
                assert!(used_layer.is_none_or(|used| used <= layer), "{path} uses {}", &name[1]);
            }
        }
    }
}

#[test]
fn the_plain_library_knows_no_terminal_and_never_prints() {
    let forbidden = Regex::new(r"\b(ratatui|crossterm|clap|indicatif)::|\be?print(ln)?!|io::std(out|err)\b").unwrap();
    let last_plain = LAYERS.iter().position(|&layer| layer == "plot").unwrap();
    for (path, _, code) in sources().into_iter().filter(|(_, layer, _)| *layer <= last_plain) {
        assert_eq!(forbidden.find(&code).map(|found| found.as_str()), None, "in {path}");
    }
}
