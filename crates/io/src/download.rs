use std::io::Read;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig};

use crate::{Error, Result};

/// No catalogued file comes near this size.
const MAX_BYTES: u64 = 1 << 30;
/// A server that asks for a longer wait is given up.
const LONGEST_WAIT: Duration = Duration::from_secs(120);

/// The state of a download, for a progress bar.
#[derive(Clone, Copy, Debug)]
pub struct Transfer {
    /// Bytes received.
    pub received: u64,
    /// Bytes announced.
    pub total: Option<u64>,
}

/// Fetches files over HTTP(S), with time-outs and retries.
#[derive(Clone, Copy, Debug)]
pub struct Downloader {
    /// How often a failing download is tried.
    pub attempts: u32,
    /// The pause after the first failure; it grows with each one.
    pub pause: Duration,
    /// The longest time without any data. A slow download may take as long as it needs.
    pub timeout: Duration,
}

impl Default for Downloader {
    fn default() -> Self {
        Self { attempts: 3, pause: Duration::from_millis(300), timeout: Duration::from_secs(15) }
    }
}

/// What a request has to tell, in order.
enum Progress {
    Begins { total: Option<u64> },
    Chunk(Vec<u8>),
    Failed(Failure),
}

struct Failure {
    cause: String,
    /// The least wait before another try; `None` if there is no point in one.
    retry_after: Option<Duration>,
}

impl Failure {
    fn passing(cause: impl ToString) -> Self {
        Self { cause: cause.to_string(), retry_after: Some(Duration::ZERO) }
    }
}

impl Downloader {
    /// The body at `url`, following redirects. The platform's certificates and proxies are used.
    pub fn fetch(&self, url: &str, progress: &dyn Fn(Transfer)) -> Result<Vec<u8>> {
        #[allow(
            deprecated,
            reason = "the other provider builds a large C library, and digests pin the content"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let agent = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .build()
            .new_agent();
        let mut attempt = 1;
        loop {
            match self.fetch_once(&agent, url, progress) {
                Ok(bytes) => return Ok(bytes),
                Err(Failure { retry_after: Some(wait), .. }) if attempt < self.attempts => {
                    std::thread::sleep(wait.max(self.pause * attempt))
                }
                Err(Failure { cause, .. }) => return Err(Error::at("the download failed", cause)),
            }
            attempt += 1;
        }
    }

    /// ureq can only limit a body's whole time, so the request runs on a thread that is left behind if it stalls.
    fn fetch_once(
        &self,
        agent: &ureq::Agent,
        url: &str,
        progress: &dyn Fn(Transfer),
    ) -> std::result::Result<Vec<u8>, Failure> {
        let ((sender, news), request) = (mpsc::channel(), agent.get(url));
        std::thread::spawn(move || {
            if let Err(failure) = relay(request.call(), &sender) {
                _ = sender.send(Progress::Failed(failure));
            }
        });
        let (mut bytes, mut total) = (Vec::new(), None);
        loop {
            match news.recv_timeout(self.timeout) {
                Ok(Progress::Begins { total: announced }) => total = announced,
                Ok(Progress::Chunk(chunk)) => bytes.extend(chunk),
                Ok(Progress::Failed(failure)) => return Err(failure),
                Err(RecvTimeoutError::Disconnected) => return Ok(bytes),
                Err(RecvTimeoutError::Timeout) => {
                    return Err(Failure::passing(format!(
                        "timeout: nothing came for {:?}",
                        self.timeout
                    )));
                }
            }
            if !bytes.is_empty() {
                progress(Transfer { received: bytes.len() as u64, total });
            }
        }
    }
}

fn relay(
    response: std::result::Result<Response<ureq::Body>, ureq::Error>,
    sender: &mpsc::Sender<Progress>,
) -> std::result::Result<(), Failure> {
    let response = response.map_err(Failure::passing)?;
    let status = response.status();
    if !status.is_success() {
        let wait = response
            .headers()
            .get("retry-after")
            .and_then(|value| wait_until(value.to_str().ok()?))
            .unwrap_or_default();
        let may_pass = (status.is_server_error() || [408, 429].contains(&status.as_u16()))
            && wait <= LONGEST_WAIT;
        return Err(Failure {
            cause: format!("status {status}"),
            retry_after: may_pass.then_some(wait),
        });
    }
    let body = response.into_body();
    _ = sender.send(Progress::Begins { total: body.content_length() });
    let (mut reader, mut chunk) =
        (body.into_with_config().limit(MAX_BYTES).reader(), vec![0; 1 << 16]);
    loop {
        let read = reader.read(&mut chunk).map_err(Failure::passing)?;
        if read == 0 || sender.send(Progress::Chunk(chunk[..read].into())).is_err() {
            return Ok(());
        }
    }
}

/// `Retry-After` gives seconds or a date.
fn wait_until(text: &str) -> Option<Duration> {
    let date = || {
        jiff::fmt::rfc2822::parse(text)
            .ok()?
            .timestamp()
            .duration_since(jiff::Timestamp::now())
            .try_into()
            .ok()
    };
    text.trim().parse().ok().map(Duration::from_secs).or_else(date)
}
