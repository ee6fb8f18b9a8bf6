//! `hf:` models, against a mock of the hub on loopback.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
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
        Self::reading_heads(move |head| answer(path_of(head)))
    }

    /// A server whose answers depend on the whole head of the request.
    fn reading_heads(answer: impl Fn(&str) -> Vec<u8> + Send + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { address: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let requests = server.requests.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty());
                let head = lines.collect::<Vec<_>>().join("\n");
                requests.lock().unwrap().push(head.clone());
                let _ = stream.write_all(&answer(&head));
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

fn path_of(head: &str) -> &str {
    head.split(' ').nth(1).unwrap_or_default()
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
        let weights = sha256(&content("model.safetensors").unwrap());
        assert!(!folder.path("home/hub/models--me--tiny/blobs").join(weights).exists());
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
        "busy" => response(503, "retry-after: 0\r\n", b""),
        "old" => response(404, "x-error-code: RevisionNotFound\r\n", b""),
        "lora" if path.ends_with("adapter_config.json") => file(b"{}"),
        "loop" => response(302, &format!("location: {path}\r\n"), b""),
        "portal" => response(200, "", b"<html>"),
        "climbing" => response(200, "x-repo-commit: ../..\r\netag: ../x\r\n", b"{}"),
        "silent" => Vec::new(),
        "bare" if path.ends_with("/config.json") || path.ends_with("tokenizer.json") => repository(path),
        _ => repository(""),
    });
    for (name, said) in [
        ("me/gated", "hf:me/gated: this model is gated"),
        ("me/private", "no such model, or it is private"),
        ("me/absent", "the hub has no such model"),
        ("me/absent/a.gguf", "no such model or file"),
        ("me/bare", "both a tokenizer and weights"),
        ("me/lora", "LoRA adapter"),
        ("me/old@v9", "no branch, tag or commit v9"),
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

#[test]
fn a_busy_or_failing_hub_is_asked_again_after_the_wait_that_it_names() {
    let asked = AtomicUsize::new(0);
    let hub = Server::start(move |path| match asked.fetch_add(1, SeqCst) {
        0 => response(502, "", b""),
        1 => response(429, "retry-after: 0\r\n", b""),
        2 => response(429, "ratelimit: \"resolvers\";r=0;t=0\r\n", b""),
        _ => repository(path),
    });
    assert_eq!(hub.run(&Folder::new(), "hf:me/tiny info", &[]).status, 0);
    assert!(hub.requests()[..4].iter().all(|head| *head == hub.requests()[0]));

    let closed = Server::start(|_| response(429, "retry-after: 86400\r\n", b""));
    assert_fails(&closed.run(&Folder::new(), "hf:me/tiny info", &[]), "status 429");
    assert_eq!(closed.requests().len(), 1);
}

/// A repository that sends the weights from the byte that is asked for, and breaks off after `most` bytes.
fn unsteady(most: usize) -> Server {
    Server::reading_heads(move |head| {
        if !head.starts_with("GET") || !path_of(head).ends_with("/model.safetensors") {
            return repository(path_of(head));
        }
        let whole = content("model.safetensors").unwrap();
        let from = head.lines().find_map(|line| line.strip_prefix("range: bytes=")?.trim_end_matches('-').parse().ok());
        let rest = &whole[from.unwrap_or(0)..];
        let range = format!("content-range: bytes {}-{}/{}\r\n", from.unwrap_or(0), whole.len() - 1, whole.len());
        let mut answer = response(if from.is_some() { 206 } else { 200 }, &range, rest);
        answer.truncate(answer.len() - rest.len().saturating_sub(most));
        answer
    })
}

#[test]
fn a_cut_download_goes_on_where_it_stopped() {
    let weights = content("model.safetensors").unwrap();
    let half = weights.len() / 2;
    let starts = |hub: &Server| -> Vec<String> {
        hub.requests()
            .iter()
            .filter_map(|head| Some(head.split_once("range: bytes=")?.1.split('-').next()?.into()))
            .collect()
    };
    let hub = unsteady(half + 1);
    assert_eq!(hub.run(&Folder::new(), "hf:me/tiny info", &[]).status, 0);
    assert_eq!(starts(&hub), [(half + 1).to_string()]);

    // What an earlier run left is used, and if it was wrong the file is fetched afresh.
    let partial = format!(".cache/huggingface/hub/models--me--tiny/blobs/{}.incomplete", sha256(&weights));
    for left in [&weights[..half], &vec![7; half]] {
        let (hub, folder) = (unsteady(usize::MAX), Folder::new().with(&partial, left));
        assert_eq!(hub.run(&folder, "hf:me/tiny info", &[]).status, 0);
        assert!(starts(&hub) == [half.to_string()] && !folder.path(&partial).exists());
    }
}

#[test]
fn a_revision_is_cached_apart_and_moves_only_when_refreshed() {
    let version = |commit: char, word: &str| {
        let content = format!("cat 1 0 0\n{word} 1 1 0\n");
        let about =
            format!("x-repo-commit: {}\r\netag: {}\r\n", commit.to_string().repeat(40), sha256(content.as_bytes()));
        response(200, &about, content.as_bytes())
    };
    let hub_at = |main: char| {
        Server::start(move |path| match path.split('/').nth(4).unwrap() {
            "refs%2Fpr%2F1" => version('c', "eel"),
            revision => match if revision == "main" { main } else { revision.chars().next().unwrap() } {
                'a' => version('a', "dog"),
                'b' => version('b', "fox"),
                _ => version('c', "eel"),
            },
        })
    };
    let (folder, before, after) = (Folder::new(), hub_at('a'), hub_at('b'));
    let nearest = |hub: &Server, model: &str| hub.run(&folder, &format!("hf:me/words{model} neighbours cat"), &[]);
    assert!(nearest(&before, "/v.txt").out.contains("dog"));
    assert!(nearest(&after, "@refs/pr/1/v.txt").out.contains("eel"));
    assert!(nearest(&after, "/v.txt").out.contains("dog"));
    let refreshed = after.run(&folder, "hf:me/words/v.txt neighbours --refresh cat", &[]);
    assert!(refreshed.out.contains("fox") && refreshed.err.contains("from commit aaaaaaaa to"), "{refreshed:?}");
    let asked = after.requests().len();
    assert!(nearest(&after, "/v.txt").out.contains("fox"));
    assert!(nearest(&after, &format!("@{}/v.txt", "a".repeat(40))).out.contains("dog"));
    assert_eq!(after.requests().len(), asked);
    assert_fails(&after.run(&folder, "sample:tiny info --refresh", &[]), "--refresh has no effect");
}

#[test]
fn a_partial_snapshot_is_completed_or_else_used_with_a_note() {
    let cached = |name: &str| format!(".cache/huggingface/hub/models--me--tiny/{name}");
    let mut folder = Folder::new().with(&cached("refs/main"), COMMIT);
    for name in ["tokenizer.json", "model.safetensors"] {
        folder = folder.with(&cached(&format!("snapshots/{COMMIT}/{name}")), content(name).unwrap());
    }
    let hub = Server::start(repository);
    let offline = hub.run(&folder, "hf:me/tiny info", &[("HF_HUB_OFFLINE", "1")]);
    assert!(offline.status == 0 && offline.err.contains("may lack config.json"), "{offline:?}");
    let folder = folder.with(&cached(&format!("snapshots/{COMMIT}/config.json")), content("config.json").unwrap());
    let folder = folder.with("lines.txt", "the bank\n");
    let embed = "hf:me/tiny embed lines.txt -o lines.firth";
    assert_fails(&hub.run(&folder, embed, &[("HF_HUB_OFFLINE", "1")]), "how a text becomes a vector");
    assert_eq!(hub.run(&folder, embed, &[]).status, 0);
    assert!(hub.requests().iter().all(|head| head.contains(COMMIT) && !head.contains("model.safetensors")));
}

#[test]
fn pytorchs_weights_and_gensims_side_files_are_fetched() {
    let fixture = |name: &str| std::fs::read(format!("{}/tests/fixtures/pickles/{name}", env!("CARGO_MANIFEST_DIR")));
    let hub = Server::start(move |path| match path.rsplit('/').next().unwrap() {
        "vocab.txt" => file(b"unused\nhere\n"),
        "pytorch_model.bin" => file(&fixture("nested.pt").unwrap()),
        name => fixture(name).map_or_else(|_| repository(""), |content| file(&content)),
    });
    for name in ["me/old", "me/w2v/gensim-4.model"] {
        let ran = hub.run(&Folder::new(), &format!("hf:{name} neighbours cat"), &[]);
        assert!(ran.out.contains("søl"), "{ran:?}");
    }
}
