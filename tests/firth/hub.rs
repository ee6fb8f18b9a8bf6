//! `hf:` models, against a mock of the hub on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

use sha2::{Digest, Sha256};

use crate::support::{Folder, Ran};
use crate::tiny_encoder;

const TOKEN: &str = "hf_madeUpForTheseTests";
const COMMIT: &str = "0123456789abcdef0123456789abcdef01234567";

/// A server that answers each path as it is told to, and keeps the head of every request.
struct Server {
    address: String,
    requests: Arc<Mutex<Vec<String>>>,
}

impl Server {
    fn start(answer: impl Fn(&str) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                let head = lines.collect::<Vec<_>>().join("\n");
                requests.lock().unwrap().push(head.clone());
                let _ = stream.write_all(&answer(head.split(' ').nth(1).unwrap_or_default()));
            }
        });
        server
    }

    fn requests(&self) -> Vec<String> {
        self.requests.lock().unwrap().clone()
    }

    /// Runs firth with this server as its hub, and with none of the user's own settings.
    fn run(&self, folder: &Folder, line: &str, variables: &[(&str, &str)]) -> Ran {
        let mut command = folder.command(line);
        command
            .env_clear()
            .env("HOME", folder.path(""))
            .env("HF_ENDPOINT", &self.address)
            .envs(variables.iter().copied());
        let ran = Ran::from(command.output().unwrap());
        assert!(!ran.out.contains(TOKEN) && !ran.err.contains(TOKEN), "{ran:?}");
        ran
    }
}

fn response(status: u16, headers: &str, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 {status} X\r\nconnection: close\r\ncontent-length: {}\r\n{headers}\r\n", body.len());
    [head.as_bytes(), body].concat()
}

fn sha256(content: &[u8]) -> String {
    Sha256::digest(content).iter().map(|byte| format!("{byte:02x}")).collect()
}

fn file(content: &[u8]) -> Vec<u8> {
    response(200, &format!("x-repo-commit: {COMMIT}\r\netag: \"{}\"\r\n", sha256(content)), content)
}

fn content(path: &str) -> Option<Vec<u8>> {
    tiny_encoder::files("bert").into_iter().find(|(name, _)| path.ends_with(name)).map(|(_, content)| content)
}

/// A repository with the tiny encoder.
fn repository(path: &str) -> Vec<u8> {
    content(path).map_or_else(|| response(404, "x-error-code: EntryNotFound\r\n", b""), |content| file(&content))
}

#[track_caller]
fn assert_fails(ran: &Ran, said: &str) {
    assert!(ran.status == 2 && ran.err.contains(said), "{ran:?}");
}

#[test]
fn a_model_is_downloaded_once_into_the_standard_cache() {
    let hub = Server::start(repository);
    let folder = Folder::new().with("lines.txt", "a cat\nthe bank\n");
    let first = hub.run(&folder, "hf:me/tiny context bank 'a bank' 'the bank'", &[]);
    assert_eq!((first.status, hub.requests().len()), (0, 8), "{first:?}");
    assert!(hub.requests()[7].starts_with(&format!("GET /me/tiny/resolve/{COMMIT}/model.safetensors ")));
    let read = |path: &str| std::fs::read(folder.path(".cache/huggingface/hub/models--me--tiny").join(path)).unwrap();
    let config = read(&format!("snapshots/{COMMIT}/config.json"));
    assert_eq!((read("refs/main"), read(&format!("blobs/{}", sha256(&config)))), (COMMIT.into(), config));

    assert_eq!(hub.run(&folder, "hf:me/tiny context bank 'a bank' 'the bank'", &[]).out, first.out);
    assert_eq!(hub.run(&folder, "hf:me/tiny embed lines.txt -o lines.firth", &[("HF_HUB_OFFLINE", "1")]).status, 0);
    assert!(hub.run(&folder, "lines.firth find a cat -k 1", &[]).out.contains("a cat"));
    assert_fails(&hub.run(&folder, "hf:me/other info", &[("HF_HUB_OFFLINE", "true")]), "HF_HUB_OFFLINE forbids");
    // A file that names an encoder never causes a download.
    assert_fails(&hub.run(&folder, "lines.firth find cat", &[("HF_HOME", "elsewhere")]), "open hf:me/tiny");
    assert_eq!(hub.requests().len(), 8);
}

#[test]
fn only_the_named_file_or_the_shard_with_the_embeddings_is_fetched() {
    let hub = Server::start(|path| match path.rsplit('/').next().unwrap() {
        "model.safetensors" => repository(""),
        "model.safetensors.index.json" => file(br#"{"weight_map": {"a.weight": "1.st", "wte.weight": "2.st"}}"#),
        "2.st" => repository("model.safetensors"),
        "my%20words.txt" => file(b"cat 1 0 0\ndog 1 1 0\n"),
        _ => repository(path),
    });
    let folder = Folder::new();
    assert!(
        hub.run(&folder, "'hf:me/words/en/my words.txt' neighbours cat", &[("HF_HUB_CACHE", "here")])
            .out
            .contains("dog")
    );
    assert!(hub.requests().len() == 2 && folder.path("here/models--me--words/refs/main").is_file());
    assert_eq!(hub.run(&folder, "hf:me/large neighbours cat", &[]).status, 0);
    assert!(!hub.requests().concat().contains("1.st"));
}

#[test]
fn the_token_goes_to_the_hub_and_not_where_it_redirects() {
    let store = Server::start(|path| response(200, "etag: \"another\"\r\n", &content(path).unwrap()));
    let address = store.address.clone();
    let hub = Server::start(move |path| match content(path) {
        _ if path.starts_with("/old/") => {
            response(307, &format!("location: {}\r\n", path.replace("/old/", "/new/")), b"")
        }
        Some(content) => {
            let about = format!("x-repo-commit: {COMMIT}\r\nx-linked-etag: \"{}\"\r\n", sha256(&content));
            response(302, &format!("{about}location: {address}{path}\r\n"), b"")
        }
        None => repository(path),
    });
    let saved = Folder::new().with(".cache/huggingface/token", format!("{TOKEN}\n"));
    assert_eq!(hub.run(&saved, "hf:old/tiny info", &[]).status, 0);
    assert_eq!(hub.run(&Folder::new(), "hf:old/tiny info", &[("HF_TOKEN", TOKEN)]).status, 0);
    assert_eq!((hub.requests().len(), store.requests().len()), (32, 6));
    assert!(hub.requests().iter().all(|head| head.contains(&format!("authorization: Bearer {TOKEN}"))));
    assert!(store.requests().iter().all(|head| !head.contains(TOKEN) && !head.contains("authorization")));
}

#[test]
fn a_download_that_breaks_or_is_wrong_leaves_nothing_that_looks_whole() {
    let folder = Folder::new();
    let cut: fn(&mut Vec<u8>) = |answer| answer.truncate(answer.len() - 100);
    for (spoil, said) in [(cut, "the download broke off"), (|answer| *answer.last_mut().unwrap() ^= 1, "checksum")] {
        let hub = Server::start(move |path| {
            let mut answer = repository(path);
            path.ends_with(".safetensors").then(|| spoil(&mut answer));
            answer
        });
        assert_fails(&hub.run(&folder, "hf:me/tiny info", &[("HF_HOME", "home")]), said);
        assert_eq!(folder.path("home/hub/models--me--tiny/blobs").read_dir().unwrap().count(), 2);
        assert_fails(
            &hub.run(&folder, "hf:me/tiny info", &[("HF_HOME", "home"), ("HF_HUB_OFFLINE", "1")]),
            "not in the cache",
        );
    }
    assert_eq!(Server::start(repository).run(&folder, "hf:me/tiny info", &[("HF_HOME", "home")]).status, 0);
}

#[test]
fn each_refusal_is_explained() {
    let hub = Server::start(|path| match path.split('/').nth(2).unwrap() {
        "gated" => response(403, &format!("x-error-code: GatedRepo\r\nx-error-message: {TOKEN}\r\n"), TOKEN.as_bytes()),
        "private" => response(401, "x-error-code: RepoNotFound\r\n", b""),
        "busy" => response(503, "", b""),
        "loop" => response(302, &format!("location: {path}\r\n"), b""),
        "portal" => response(200, "", b"<html>"),
        "climbing" => response(200, "x-repo-commit: ../..\r\netag: ../x\r\n", b"{}"),
        "silent" => Vec::new(),
        "pickled" if path.ends_with("config.json") || path.ends_with("tokenizer.json") => repository(path),
        _ => repository(""),
    });
    for (name, said) in [
        ("me/gated", "hf:me/gated: this model is gated"),
        ("me/private", "no such model, or it is private"),
        ("me/absent", "the hub has no such model"),
        ("me/absent/a.gguf", "no such model or file"),
        ("me/pickled", "safetensors weights"),
        ("me/busy", "status 503"),
        ("me/loop", "redirects without end"),
        ("me/portal", "does not say which version"),
        ("me/climbing", "does not say which version"),
        ("me/silent", "cannot reach 127.0.0.1"),
        ("me/tiny/../../x", "not the name of a model"),
        ("", "not the name of a model"),
    ] {
        assert_fails(&hub.run(&Folder::new(), &format!("hf:{name} info"), &[("HF_TOKEN", TOKEN)]), said);
    }
}
