//! Talks to a coordinator's HTTP API, and waits out its restarts.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

use anyhow::{Context, anyhow, ensure};
use futures::TryStreamExt;
use reqwest::{Method, RequestBuilder, Response, Url};
use serde::Serialize;
use serde::de::DeserializeOwned;
use skillmesh_actors::Ended;
use skillmesh_sdk::{Blob, ErrorCode, Failure, SkillError};
use tokio::io::AsyncRead;
use tokio::time::Instant;
use tokio_util::io::{ReaderStream, StreamReader};

use crate::http::{Problem, WaitRequest};
use crate::output;
use crate::settings::Settings;

/// Longer than the server holds any request, so a server that is silent for this long is frozen or cut off.
const ANSWER_LIMIT: Duration = Duration::from_secs(40);
const SLOWEST_UPLOAD_BYTES_PER_SECOND: u64 = 50_000;
/// A server that has never answered is more likely mistyped than restarting.
const FIRST_CONTACT: Duration = Duration::from_secs(3);

#[derive(clap::Args)]
pub struct ServerArgs {
    /// A coordinator's address, or those of several with commas between
    #[arg(long, value_name = "URL", value_delimiter = ',')]
    pub server: Vec<Url>,
    /// A file that holds the token; or set SKILLMESH_TOKEN
    #[arg(long, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// The cluster's ca.crt, for an https:// server
    #[arg(long, value_name = "FILE")]
    pub ca_file: Option<PathBuf>,
}

pub struct Client {
    http: reqwest::Client,
    servers: Vec<Url>,
    current: AtomicUsize,
    token: String,
    patience: Duration,
    has_answered: AtomicBool,
    is_waiting: AtomicBool,
}

impl Client {
    /// With no `--server`, the node that the settings describe. It tries each request for a few seconds only.
    pub fn new(args: &ServerArgs, settings: &Settings) -> anyhow::Result<Self> {
        let servers = if args.server.is_empty() { vec![own_node(settings)?] } else { args.server.clone() };
        for server in &servers {
            ensure!(
                matches!(server.scheme(), "http" | "https"),
                "--server must start with http:// or https://, unlike {server}"
            );
        }
        // No proxy and no redirect: contracts go only where the user said.
        let mut http = reqwest::Client::builder()
            .no_proxy()
            .redirect(reqwest::redirect::Policy::none())
            .connect_timeout(FIRST_CONTACT);
        if let Some(file) = args.ca_file.as_ref().or(settings.ca_file.as_ref()) {
            let pem = std::fs::read(file).with_context(|| format!("cannot read {}", file.display()))?;
            http = http.tls_certs_only(reqwest::Certificate::from_pem_bundle(&pem)?);
        } else if servers.iter().all(|server| server.scheme() == "http") {
            http = http.tls_certs_only([]);
        }
        let token = token(args, settings, servers.iter().all(is_loopback))?;
        let (current, has_answered, is_waiting) = Default::default();
        Ok(Self { http: http.build()?, servers, current, token, patience: FIRST_CONTACT, has_answered, is_waiting })
    }

    /// For long work, whose requests are all safe to repeat.
    pub fn patient(self, settings: &Settings) -> Self {
        Self { patience: Duration::from_secs(settings.server_patience_seconds), ..self }
    }

    pub async fn get<T: DeserializeOwned>(&self, path: &[&str], query: &impl Serialize) -> anyhow::Result<T> {
        self.retrying(async || self.json(self.request(Method::GET, path).query(query), ANSWER_LIMIT).await).await
    }

    pub async fn send<T: DeserializeOwned>(
        &self,
        method: Method,
        path: &[&str],
        body: &impl Serialize,
    ) -> anyhow::Result<T> {
        self.retrying(async || self.json(self.request(method.clone(), path).json(body), ANSWER_LIMIT).await).await
    }

    /// Some of these jobs that have ended, or none after `seconds`.
    pub async fn wait(&self, ids: Vec<String>, seconds: u64) -> anyhow::Result<Ended> {
        // Most of a long run is spent here, so this is where a frozen coordinator is noticed soonest.
        let (request, limit) = (WaitRequest { ids, seconds }, Duration::from_secs(seconds + 8));
        self.retrying(async || self.json(self.request(Method::POST, &["jobs", "wait"]).json(&request), limit).await)
            .await
    }

    pub async fn upload(&self, path: &Path) -> anyhow::Result<Blob> {
        let upload = async || {
            let file = tokio::fs::File::open(path).await.map_err(|error| crate::commands::unreadable(&error))?;
            let size = file.metadata().await.map_or(0, |metadata| metadata.len());
            let body = reqwest::Body::wrap_stream(ReaderStream::with_capacity(file, 256 << 10));
            let limit = ANSWER_LIMIT + Duration::from_secs(size / SLOWEST_UPLOAD_BYTES_PER_SECOND);
            self.json(self.request(Method::POST, &["blobs"]).header("content-length", size).body(body), limit).await
        };
        self.retrying(upload).await
    }

    /// `save` is run again if the download breaks off.
    pub async fn download<T>(
        &self,
        job: &str,
        blob: &Blob,
        save: impl AsyncFn(&mut (dyn AsyncRead + Unpin + Send)) -> std::io::Result<T>,
    ) -> anyhow::Result<T> {
        let download = async || {
            let response =
                self.answer(self.request(Method::GET, &["jobs", job, "blobs", blob.id()]), ANSWER_LIMIT).await?;
            let chunks =
                tokio_stream::StreamExt::timeout(response.bytes_stream().map_err(std::io::Error::other), ANSWER_LIMIT);
            let mut reader = Box::pin(StreamReader::new(futures::StreamExt::map(chunks, |chunk| chunk?)));
            save(&mut reader).await.map_err(|error| match error.kind() {
                ErrorKind::Other | ErrorKind::TimedOut => self.unreachable(error),
                _ => {
                    let message = format!(
                        "A result cannot be saved on this machine ({error}). Free some space, or give another --out."
                    );
                    Failure::permanent(ErrorCode::StorageUnavailable, message)
                }
            })
        };
        self.retrying(download).await
    }

    fn request(&self, method: Method, path: &[&str]) -> RequestBuilder {
        let mut url = self.server().clone();
        if let Ok(mut segments) = url.path_segments_mut() {
            segments.pop_if_empty().push("v1").extend(path);
        }
        self.http.request(method, url).bearer_auth(&self.token)
    }

    fn server(&self) -> &Url {
        &self.servers[self.current.load(Ordering::Relaxed) % self.servers.len()]
    }

    async fn json<T: DeserializeOwned>(&self, request: RequestBuilder, limit: Duration) -> Result<T, Failure> {
        let body = self
            .answer(request.timeout(limit + ANSWER_LIMIT), limit)
            .await?
            .bytes()
            .await
            .map_err(|error| self.unreachable(error))?;
        serde_json::from_slice(&body).map_err(|_| self.not_ours())
    }

    async fn answer(&self, request: RequestBuilder, limit: Duration) -> Result<Response, Failure> {
        let sent = tokio::time::timeout(limit, request.send()).await.map_err(|late| self.unreachable(late))?;
        let response = sent.map_err(|error| self.unreachable(error.without_url()))?;
        self.has_answered.store(true, Ordering::Relaxed);
        let status = response.status();
        if status.is_success() {
            return Ok(response);
        }
        let temporary = status.is_server_error() || status == reqwest::StatusCode::TOO_MANY_REQUESTS;
        let error = match response.json::<Problem>().await {
            Ok(problem) => SkillError::new(problem.code, problem.detail),
            Err(_) if temporary => self.unreachable(anyhow!("it answered {status}")).error,
            Err(_) => self.not_ours().error,
        };
        Err(Failure { temporary, error })
    }

    async fn retrying<T>(&self, attempt: impl AsyncFn() -> Result<T, Failure>) -> anyhow::Result<T> {
        let began = Instant::now();
        loop {
            let server = self.current.load(Ordering::Relaxed);
            let failure = match attempt().await {
                Err(failure) if failure.temporary => failure,
                ended => {
                    self.is_waiting.store(false, Ordering::Relaxed);
                    return Ok(ended?);
                }
            };
            let has_answered = self.has_answered.load(Ordering::Relaxed);
            if began.elapsed() >= if has_answered { self.patience } else { FIRST_CONTACT * self.servers.len() as u32 } {
                return Err(failure.into());
            }
            if has_answered && self.patience > FIRST_CONTACT && !self.is_waiting.swap(true, Ordering::Relaxed) {
                output::note(format_args!("{} Trying on for {} s.", failure.error.message, self.patience.as_secs()));
            }
            let _ = self.current.compare_exchange(server, server + 1, Ordering::Relaxed, Ordering::Relaxed);
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
    }

    fn unreachable(&self, error: impl Into<anyhow::Error>) -> Failure {
        let (server, cause) = (self.server(), error.into().root_cause().to_string());
        let remedy = if cause.contains("certificate") {
            "Give the cluster's ca.crt with --ca-file"
        } else {
            "Check --server, and that the node is running"
        };
        Failure::temporary(ErrorCode::ServerUnreachable, format!("{server} does not answer: {cause}. {remedy}."))
    }

    fn not_ours(&self) -> Failure {
        Failure::permanent(
            ErrorCode::ServerUnreachable,
            format!("{} is not a coordinator of this version. Check --server.", self.server()),
        )
    }
}

fn own_node(settings: &Settings) -> anyhow::Result<Url> {
    let address = settings.http_listen;
    let host =
        if address.ip().is_unspecified() { format!("localhost:{}", address.port()) } else { address.to_string() };
    Ok(format!("{}://{host}", if settings.serves_https() { "https" } else { "http" }).parse()?)
}

fn is_loopback(url: &Url) -> bool {
    let host = url.host_str().unwrap_or_default().trim_matches(['[', ']']);
    host == "localhost" || host.parse::<std::net::IpAddr>().is_ok_and(|address| address.is_loopback())
}

/// The token that this machine's own node made is never sent to another machine unasked.
fn token(args: &ServerArgs, settings: &Settings, on_this_machine: bool) -> anyhow::Result<String> {
    if let (None, Some(token)) = (&args.token_file, &settings.token) {
        return Ok(token.clone());
    }
    let own = Some(settings.data_dir.join(crate::http::TOKEN_FILE)).filter(|file| on_this_machine && file.exists());
    let file = args.token_file.clone().or(settings.token_file.clone()).or(own);
    let file =
        file.context("a token is needed: set SKILLMESH_TOKEN, or give the cluster's admin.token with --token-file")?;
    let token =
        crate::text_file::read(&file).with_context(|| format!("cannot read the token in {}", file.display()))?;
    Ok(token.trim().to_owned())
}
