use std::io::Read;

use super::Reason;
use crate::{limits, source};

/// The layout is judged from this much of the start of a file.
const HEAD_BYTES: usize = 1 << 20;

/// Splits a stream at LF, CRLF or CR.
pub struct Lines<R> {
    input: R,
    buffer: Vec<u8>,
    /// The part of the buffer that is unread.
    start: usize,
    end: usize,
    is_exhausted: bool,
    /// The number of the latest line, from 1.
    pub number: usize,
}

/// The lines of a text, as UTF-8.
pub fn of(bytes: impl Read, encoding: Option<&str>) -> Reason<Lines<impl Read>> {
    let encoding = encoding.map(|label| {
        encoding_rs::Encoding::for_label(label.as_bytes()).ok_or_else(|| {
            format!("`{label}` is not an encoding; try windows-1252, utf-16le or shift_jis")
        })
    });
    let input = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .encoding(encoding.transpose()?)
        .bom_override(true)
        .utf8_passthru(true)
        .strip_bom(true)
        .build(bytes);
    let buffer = vec![0; HEAD_BYTES + limits::LINE_BYTES];
    let mut lines = Lines { input, buffer, start: 0, end: 0, is_exhausted: false, number: 0 };
    lines.refill(HEAD_BYTES)?;
    Ok(lines)
}

impl<R: Read> Lines<R> {
    /// The whole lines at the start of the stream; only valid before any is taken.
    pub fn head(&self) -> &[u8] {
        let head = &self.buffer[..self.end];
        let last_break = memchr::memrchr2(b'\n', b'\r', head).filter(|_| !self.is_exhausted);
        &head[..last_break.unwrap_or(head.len())]
    }

    fn refill(&mut self, wanted: usize) -> Reason<()> {
        self.buffer.copy_within(self.start..self.end, 0);
        (self.start, self.end) = (0, self.end - self.start);
        let goal = self.end + wanted;
        while self.end < goal && !self.is_exhausted {
            let read = self
                .input
                .read(&mut self.buffer[self.end..goal])
                .map_err(|e| source::explain(&e))?;
            self.end += read;
            self.is_exhausted = read == 0;
        }
        Ok(())
    }

    #[inline]
    pub fn next(&mut self) -> Reason<Option<&[u8]>> {
        self.number += 1;
        loop {
            let unread = &self.buffer[self.start..self.end];
            let (line, taken) = first_line(unread);
            if line.len() > limits::LINE_BYTES {
                return Err(format!(
                    "the line is longer than the limit of {} bytes",
                    limits::LINE_BYTES
                ));
            }
            // A break at the very end of the buffer may be the first half of a CRLF.
            if taken < unread.len() || self.is_exhausted {
                let line = self.start..self.start + line.len();
                self.start += taken;
                return Ok((taken > 0).then(|| &self.buffer[line]));
            }
            self.refill(HEAD_BYTES / 8)?;
        }
    }
}

/// The first line of the text, and its length with its break.
#[inline]
pub fn first_line(text: &[u8]) -> (&[u8], usize) {
    match memchr::memchr2(b'\n', b'\r', text) {
        Some(at) => (&text[..at], at + 1 + usize::from(text[at..].starts_with(b"\r\n"))),
        None => (text, text.len()),
    }
}
