//! Asking the hub for a file. Redirects are followed here, so that the token goes to the hub's own origin alone.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use ureq::http::{HeaderValue, Method, Response, Uri};
use ureq::tls::{Certificate, TlsConfig};
use ureq::{Agent, Body};

use super::backoff::Backoff;
use super::environment::{home, is_on, path_variable, variable};
use crate::error::{Error, Result};
use crate::job::{Job, Unit};

const MAX_REDIRECTS: usize = 10;

/// How often a request is made again when the server is busy or failing.
const RETRIES: u32 = 5;

/// How long the hub may be silent, unless `HF_HUB_DOWNLOAD_TIMEOUT` says.
const PATIENCE: Duration = Duration::from_secs(30);

/// What is escaped in a path.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// The way to one repository.
pub(super) struct Client {
    agent: Agent,
    /// The repository's address.
    address: Uri,
    authorisation: Option<HeaderValue>,
}

/// One version of a file.
pub(super) struct Version {
    pub commit: String,
    /// The hash that names its content.
    pub etag: String,
    pub size: Option<u64>,
}

/// Why the hub has nothing to give.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Missing {
    File,
    Revision,
}

impl Client {
    pub fn new(repository: &str) -> Result<Self> {
        let endpoint = variable("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".into());
        let address = web_address(&format!("{}/{repository}", endpoint.trim().trim_end_matches('/')))
            .ok_or_else(|| Error::new("HF_ENDPOINT is not a web address").hint("it should begin with https://"))?;
        let patience = variable("HF_HUB_DOWNLOAD_TIMEOUT").and_then(|seconds| seconds.trim().parse::<u32>().ok());
        let patience = Some(patience.map_or(PATIENCE, |seconds| Duration::from_secs(seconds.max(1).into())));
        // These are the platform's, or those that SSL_CERT_FILE and SSL_CERT_DIR name.
        let roots = rustls_native_certs::load_native_certs().certs;
        #[expect(
            deprecated,
            reason = "it lacks only post-quantum key exchange, for which aws-lc is a far larger build"
        )]
        let cryptography = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder()
            .root_certs(roots.iter().map(|root| Certificate::from_der(root).to_owned()).into())
            .unversioned_rustls_crypto_provider(Arc::new(cryptography));
        let config = Agent::config_builder()
            .tls_config(tls.build())
            .https_only(address.scheme_str() == Some("https"))
            .max_redirects(0)
            .http_status_as_error(false)
            .user_agent(concat!("firth/", env!("CARGO_PKG_VERSION")))
            .timeout_resolve(patience)
            .timeout_connect(patience)
            .timeout_per_read(patience);
        Ok(Self { agent: config.build().into(), address, authorisation: authorisation()? })
    }

    /// What the hub says of a file at a branch, a tag or a commit.
    pub fn describe(&self, revision: &str, file: &str, job: &Job) -> Result<Result<Version, Missing>> {
        job.begin(format!("asking for {file}"), None, Unit::Bytes);
        let response = match self.ask(&Method::HEAD, revision, file, 0, job)? {
            Ok(response) => response,
            Err(missing) => return Ok(Err(missing)),
        };
        let header = |name: &str| header(&response, name);
        let etag = header("x-linked-etag").or(header("etag"));
        let etag = etag.map(|tag| tag.trim_start_matches("W/").trim_matches('"').to_lowercase());
        let named = header("x-repo-commit").zip(etag).filter(|(commit, etag)| is_hash(commit) && is_hash(etag));
        let (commit, etag) = named.ok_or_else(|| strange("does not say which version of the file it has"))?;
        let size = header("x-linked-size").or(header("content-length").filter(|_| response.status() == 200));
        Ok(Ok(Version { commit: commit.into(), etag, size: size.and_then(|size| size.parse().ok()) }))
    }

    /// The content of a file at a commit, with the byte at which that starts: `from`, or 0 if the server sends it all.
    pub fn open(&self, commit: &str, file: &str, from: u64, job: &Job) -> Result<(impl Read + use<>, u64)> {
        let response = self.ask(&Method::GET, commit, file, from, job)?.map_err(|_| strange("has lost the file"))?;
        let is_part = response.status() == 206;
        let range = header(&response, "content-range").unwrap_or_default();
        if is_part && !range.starts_with(&format!("bytes {from}-")) {
            return Err(strange("sends another part of the file than was asked for"));
        }
        Ok((response.into_body().into_reader(), if is_part { from } else { 0 }))
    }

    /// The answer at the end of the redirects.
    fn ask(
        &self,
        method: &Method,
        revision: &str,
        file: &str,
        from: u64,
        job: &Job,
    ) -> Result<Result<Response<Body>, Missing>> {
        // A large file is described in the redirect to where it is stored, and that place need not be asked.
        let is_enough =
            |response: &Response<Body>| method == Method::HEAD && response.headers().contains_key("x-linked-etag");
        let (revision, file) = (revision.replace('/', "%2F"), utf8_percent_encode(file, RESERVED));
        let mut next = web_address(&format!("{}/resolve/{revision}/{file}", self.address));
        for _ in 0..=MAX_REDIRECTS {
            let address = next.ok_or_else(|| strange("redirects to something that is not a web address"))?;
            let response = self.request_patiently(method, &address, from, job)?;
            match (response.status().as_u16(), header(&response, "x-error-code").unwrap_or_default()) {
                (301..=303 | 307 | 308, _) if !is_enough(&response) => {
                    next = header(&response, "location").and_then(|location| follow(&address, location));
                }
                (200 | 206 | 301..=303 | 307 | 308, _) => return Ok(Ok(response)),
                (404, "RevisionNotFound") if self.is_hub(&address) => return Ok(Err(Missing::Revision)),
                (404, code) if self.is_hub(&address) && code != "RepoNotFound" => return Ok(Err(Missing::File)),
                (status, code) => return Err(self.refusal(&address, status, code)),
            }
        }
        Err(strange("redirects without end"))
    }

    /// The first answer that does not say that the server is busy or failing, or else the last that does.
    fn request_patiently(&self, method: &Method, address: &Uri, from: u64, job: &Job) -> Result<Response<Body>> {
        let mut backoff = Backoff::new(RETRIES);
        loop {
            let response = self.request(method, address, from)?;
            let status = response.status().as_u16();
            let may_pass = matches!(status, 429 | 500..=599);
            if !may_pass || !backoff.wait(&format!("status {status}"), asked_wait(&response), job)? {
                return Ok(response);
            }
        }
    }

    fn is_hub(&self, address: &Uri) -> bool {
        (address.scheme(), address.authority()) == (self.address.scheme(), self.address.authority())
    }

    fn request(&self, method: &Method, address: &Uri, from: u64) -> Result<Response<Body>> {
        let request = if method == Method::HEAD { self.agent.head(address) } else { self.agent.get(address) };
        let mut request = request.header("accept-encoding", "identity");
        if from > 0 {
            request = request.header("range", format!("bytes={from}-"));
        }
        if let Some(authorisation) = self.authorisation.as_ref().filter(|_| self.is_hub(address)) {
            request = request.header("authorization", authorisation);
        }
        request.call().map_err(|error| {
            let cause = match error {
                // Its own message has the whole address, whose query may be a key to the file.
                ureq::Error::RequireHttpsOnly(_) => "the hub redirects there without encryption".into(),
                ureq::Error::Io(error) => error.to_string(),
                other => other.to_string(),
            };
            Error::new(format!("cannot reach {}: {cause}", address.host().unwrap_or_default()))
                .hint("check the connection and HF_ENDPOINT; behind a proxy, set HTTPS_PROXY and SSL_CERT_FILE")
        })
    }

    /// The hub's own explanation is left out, since nothing that it says back about a token may be printed.
    fn refusal(&self, address: &Uri, status: u16, code: &str) -> Error {
        let token = match self.authorisation {
            Some(_) => "check that your token is valid and may read it",
            None => "set HF_TOKEN to a token that may read it",
        };
        match status {
            401 | 403 if code == "GatedRepo" => {
                Error::new("this model is gated").hint(format!("accept its terms on its page on the hub, and {token}"))
            }
            401 | 403 | 404 if self.is_hub(address) => Error::new("the hub has no such model, or it is private")
                .hint(format!("check the name; if it is private, {token}")),
            _ => Error::new(format!("{} answered with status {status}", address.host().unwrap_or_default()))
                .hint("try again later"),
        }
    }
}

/// Whether text from the hub can be a hash, and so is safe as a file's name.
pub(super) fn is_hash(text: &str) -> bool {
    (1..=128).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-')
}

fn header<'a>(response: &'a Response<Body>, name: &str) -> Option<&'a str> {
    response.headers().get(name)?.to_str().ok()
}

/// How long a server asks to be left alone: in the standard header, or as the hub does, in `RateLimit: "api";r=0;t=55`.
fn asked_wait(response: &Response<Body>) -> Option<Duration> {
    let until_reset = || {
        let limit = header(response, "ratelimit").filter(|_| response.status() == 429)?;
        limit.split(';').find_map(|part| part.trim().strip_prefix("t="))
    };
    header(response, "retry-after").or_else(until_reset)?.trim().parse().ok().map(Duration::from_secs)
}

fn strange(what: &str) -> Error {
    Error::new(format!("the server {what}")).hint("check HF_ENDPOINT, and that the network does not want a login")
}

fn web_address(text: &str) -> Option<Uri> {
    text.parse::<Uri>().ok().filter(|address| matches!(address.scheme_str(), Some("http" | "https")))
}

/// Where a redirect leads.
fn follow(from: &Uri, location: &str) -> Option<Uri> {
    match location.as_bytes() {
        [b'/', b'/', ..] => web_address(&format!("{}:{location}", from.scheme()?)),
        [b'/', ..] => web_address(&format!("{}://{}{location}", from.scheme()?, from.authority()?)),
        _ => web_address(location),
    }
}

/// The header for the user's token: from the environment, or the file that `hf auth login` writes.
fn authorisation() -> Result<Option<HeaderValue>> {
    let saved =
        || std::fs::read_to_string(path_variable("HF_TOKEN_PATH").or_else(|| Some(home()?.join("token")))?).ok();
    let token = variable("HF_TOKEN").or_else(|| variable("HUGGING_FACE_HUB_TOKEN")).or_else(saved);
    let Some(token) = token.filter(|token| !token.trim().is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")) else {
        return Ok(None);
    };
    let mut header = HeaderValue::try_from(format!("Bearer {}", token.trim()))
        .map_err(|_| Error::new("the hub token holds a character that no token has").hint("set HF_TOKEN again"))?;
    header.set_sensitive(true);
    Ok(Some(header))
}
