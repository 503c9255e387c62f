use std::io::{Read, Write};
use std::sync::Arc;
use std::time::Duration;

use crate::{Error, Result};

/// No catalogued file comes near this size.
const MAX_BYTES: u64 = 1 << 30;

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
    /// The wait for a connection or a response. The body may take sixty times as long.
    pub timeout: Duration,
}

impl Default for Downloader {
    fn default() -> Self {
        Self { attempts: 3, pause: Duration::from_millis(300), timeout: Duration::from_secs(15) }
    }
}

impl Downloader {
    /// The body at `url`, following redirects.
    pub fn fetch(&self, url: &str, progress: &dyn Fn(Transfer)) -> Result<Vec<u8>> {
        #[allow(
            deprecated,
            reason = "the other provider builds a large C library, and digests pin the content"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = ureq::Agent::config_builder()
            .tls_config(
                ureq::tls::TlsConfig::builder()
                    .unversioned_rustls_crypto_provider(provider)
                    .build(),
            )
            .timeout_resolve(Some(self.timeout))
            .timeout_connect(Some(self.timeout))
            .timeout_recv_response(Some(self.timeout))
            .timeout_recv_body(Some(60 * self.timeout));
        let agent = config.build().new_agent();
        let mut attempt = 1;
        loop {
            match fetch_once(&agent, url, progress) {
                Ok(bytes) => return Ok(bytes),
                Err(error) => {
                    let is_final = matches!(error, ureq::Error::StatusCode(400..=407 | 409..=428));
                    if is_final || attempt >= self.attempts {
                        return Err(Error::at("the download failed", error));
                    }
                }
            }
            std::thread::sleep(self.pause * attempt);
            attempt += 1;
        }
    }
}

fn fetch_once(
    agent: &ureq::Agent,
    url: &str,
    progress: &dyn Fn(Transfer),
) -> std::result::Result<Vec<u8>, ureq::Error> {
    let body = agent.get(url).call()?.into_body();
    let total = body.content_length();
    let mut reader = body.into_with_config().limit(MAX_BYTES).reader();
    let (mut bytes, mut chunk) = (Vec::new(), vec![0; 1 << 16]);
    loop {
        let read = reader.read(&mut chunk)?;
        if read == 0 {
            return Ok(bytes);
        }
        bytes.write_all(&chunk[..read])?;
        progress(Transfer { received: bytes.len() as u64, total });
    }
}
