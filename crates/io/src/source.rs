//! Opens a file, whatever it is packed in. Formats are told by content, never by extension.

use std::fmt;
use std::io::{self, Cursor, ErrorKind, Read};
use std::path::PathBuf;
use std::sync::Arc;

use polars::prelude::DataFrame;
use zip::result::ZipError;

use crate::{limits, parquet};

/// Archives are unpacked at most this many layers deep.
const MAX_LAYERS: usize = 3;

/// Where contacts come from.
#[derive(Clone, Debug, PartialEq)]
pub enum Source {
    /// A file.
    Path(PathBuf),
    /// Bytes in memory, with a name for messages.
    Bytes {
        /// What to call them.
        name: String,
        /// The content of the would-be file.
        bytes: Arc<[u8]>,
    },
    /// Typed columns.
    Frame(DataFrame),
}

/// What a source holds, once it is unpacked.
pub(crate) enum Content<'a> {
    Text(&'a mut dyn Read),
    Frame(DataFrame),
}

impl fmt::Display for Source {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Path(path) => path.display().fmt(out),
            Self::Bytes { name, .. } => name.fmt(out),
            Self::Frame(_) => "frame".fmt(out),
        }
    }
}

impl Source {
    /// The file at this path. A pipe, or `-` for standard input, can be read only once, so it is read here.
    pub fn at(path: PathBuf) -> crate::Result<Self> {
        let (name, read) = match () {
            () if path.as_os_str() == "-" => ("standard input".into(), read_all(io::stdin())),
            () if path.is_file() || !path.exists() => return Ok(Self::Path(path)),
            () => (path.display().to_string(), std::fs::File::open(&path).and_then(read_all)),
        };
        Ok(Self::Bytes {
            bytes: read.map_err(|error| crate::Error::at(&name, error))?.into(),
            name,
        })
    }

    /// Hands the unpacked content to `consume`. In an archive, `member` picks a file by name.
    pub(crate) fn unpack<T>(
        &self,
        member: Option<&str>,
        consume: &mut dyn FnMut(Content<'_>) -> T,
    ) -> io::Result<T> {
        match self {
            Self::Path(path) => {
                unpack(&mut std::fs::File::open(path)?, member, MAX_LAYERS, consume)
            }
            Self::Frame(frame) => Ok(consume(Content::Frame(frame.clone()))),
            Self::Bytes { bytes, .. } => unpack(&mut &bytes[..], member, MAX_LAYERS, consume),
        }
    }
}

fn unpack<T>(
    input: &mut dyn Read,
    member: Option<&str>,
    layers: usize,
    consume: &mut dyn FnMut(Content<'_>) -> T,
) -> io::Result<T> {
    let mut head = Vec::new();
    input.take(512).read_to_end(&mut head)?;
    let mut input = Bounded { inner: head.as_slice().chain(input), left: limits::UNPACKED_BYTES };
    let inner = || {
        layers.checked_sub(1).ok_or_else(|| io::Error::other("it is packed too many times over"))
    };
    match head.as_slice() {
        [0x1f, 0x8b, ..] => {
            unpack(&mut flate2::read::MultiGzDecoder::new(input), member, inner()?, consume)
        }
        [b'P', b'K', 3, 4, ..] => {
            let damaged = |error| {
                io::Error::other(match error {
                    ZipError::UnsupportedArchive(ZipError::PASSWORD_REQUIRED) => {
                        "the zip archive has a password; unpack it first".into()
                    }
                    _ => format!("the zip archive is cut off or damaged ({error})"),
                })
            };
            let mut archive =
                zip::ZipArchive::new(Cursor::new(read_all(input)?)).map_err(damaged)?;
            let names: Vec<String> = archive.file_names().flatten().map(String::from).collect();
            if names.iter().any(|name| name == "[Content_Types].xml" || name == "mimetype") {
                return Err(io::Error::other("this is a workbook; save the sheet as CSV"));
            }
            let mut file = archive.by_name(choose(&names, member)?).map_err(damaged)?;
            if file.size() > limits::UNPACKED_BYTES {
                return Err(too_large());
            }
            unpack(&mut file, None, inner()?, consume)
        }
        _ if head.get(257..262) == Some(b"ustar") => {
            let (mut names, mut only) = (Vec::new(), Vec::new());
            let mut archive = tar::Archive::new(input);
            for entry in archive.entries()? {
                let mut entry = entry?;
                let name = entry.path()?.to_string_lossy().into_owned();
                if !entry.header().entry_type().is_file() || !is_data(&name) {
                    continue;
                }
                let size = entry.size();
                if member.is_some_and(|member| is_named(&name, member))
                    || (member.is_none() && names.is_empty())
                {
                    only = read_all(&mut entry)?;
                    if (only.len() as u64) < size {
                        return Err(ErrorKind::UnexpectedEof.into());
                    }
                }
                names.push(name);
            }
            // The checksum of a packed archive follows its last member.
            io::copy(&mut archive.into_inner(), &mut io::sink())?;
            choose(&names, member)?;
            unpack(&mut only.as_slice(), None, inner()?, consume)
        }
        [b'P', b'A', b'R', b'1', 0..=31, ..] => {
            Ok(consume(Content::Frame(parquet::frame(read_all(input)?)?)))
        }
        [0xfd, b'7', b'z', b'X', b'Z', ..]
        | [0x28, 0xb5, 0x2f, 0xfd, ..]
        | [b'B', b'Z', b'h', _, b'1', b'A', b'Y', ..] => {
            Err(io::Error::other("only gzip, zip and tar are unpacked; unpack this file first"))
        }
        _ if head.starts_with(b"ARROW1\0") => {
            Err(io::Error::other("this is a Feather file; save it as Parquet or CSV"))
        }
        _ => Ok(consume(Content::Text(&mut input))),
    }
}

/// Whether an archive's member could be the data, and is no folder, note or system file.
fn is_data(path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or(path).to_lowercase();
    let first_word = name.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
    let is_table =
        [".csv", ".tsv", ".dat", ".parquet", ".gz"].iter().any(|end| name.ends_with(end));
    !(name.is_empty()
        || name.starts_with('.')
        || (!is_table && ["readme", "license", "licence"].contains(&first_word)))
}

fn is_named(path: &str, member: &str) -> bool {
    path == member || path.rsplit('/').next() == Some(member)
}

fn choose<'a>(names: &'a [String], member: Option<&str>) -> io::Result<&'a str> {
    let files: Vec<&str> = names.iter().map(String::as_str).filter(|name| is_data(name)).collect();
    let matching: Vec<_> =
        files.iter().filter(|name| member.is_none_or(|m| is_named(name, m))).collect();
    match matching[..] {
        [only] => Ok(only),
        _ => {
            let wanted =
                member.map_or("single data file".into(), |member| format!("single `{member}`"));
            let listed = files[..files.len().min(12)].join(", ");
            Err(io::Error::other(format!(
                "the archive has no {wanted}; pick one with --member: {listed}"
            )))
        }
    }
}

fn too_large() -> io::Error {
    io::Error::other(format!(
        "it unpacks to more than the limit of {} GiB",
        limits::UNPACKED_BYTES >> 30
    ))
}

fn read_all(inner: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    Bounded { inner, left: limits::UNPACKED_BYTES }.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Fails past a limit, where `Read::take` would end quietly.
struct Bounded<R> {
    inner: R,
    left: u64,
}

impl<R: Read> Read for Bounded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let read = self.inner.read(buffer)?;
        self.left = self.left.checked_sub(read as u64).ok_or_else(too_large)?;
        Ok(read)
    }
}

/// Words a failure to read.
pub(crate) fn explain(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::UnexpectedEof | ErrorKind::InvalidInput | ErrorKind::InvalidData => {
            format!("the file is cut off or damaged ({error}); copy or download it again")
        }
        _ => error.to_string(),
    }
}

/// The text of a small file such as a spec, in UTF-8 or marked by a BOM.
pub fn read_text(path: &std::path::Path) -> crate::Result<String> {
    let mut decoder = encoding_rs_io::DecodeReaderBytesBuilder::new();
    let read = std::fs::File::open(path)
        .and_then(|file| io::read_to_string(decoder.strip_bom(true).build(file)));
    read.map_err(|error| match error.kind() {
        ErrorKind::InvalidData => {
            crate::Error::at(path.display(), "this is not UTF-8; save it as UTF-8")
        }
        _ => crate::Error::at(path.display(), error),
    })
}
