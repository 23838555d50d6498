//! The frame around saved runs and checkpoints.
//!
//! A file is a line such as `credible run 1`, a line of JSON that describes the body, the body,
//! and a trailer: the length and the CRC-32 of all before it, as little-endian `u64` and `u32`.
//! Readers ignore JSON fields that they do not know, so the format number rises only when the
//! meaning of the body changes.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Take, Write};
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{FileError, atomic};

const FORMAT: u32 = 1;
const TRAILER_BYTES: u64 = 12;
const RELEASE: &str = env!("CARGO_PKG_VERSION");

/// What tells the model behind a file from any other.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ModelStamp {
    release: String,
    fingerprint: String,
    probes: Vec<Option<f64>>,
}

impl ModelStamp {
    /// A hash of the model's names and observations, and its log densities at some points.
    pub fn new(fingerprint: u64, probes: impl IntoIterator<Item = f64>) -> Self {
        let finite = |probe: f64| probe.is_finite().then_some(probe);
        Self {
            release: RELEASE.into(),
            fingerprint: format!("{fingerprint:016x}"),
            probes: probes.into_iter().map(finite).collect(),
        }
    }

    /// Whether both stamps are of one model. The probes may differ by rounding, as they do from
    /// one processor or release to the next.
    pub fn matches(&self, other: &Self) -> bool {
        let agree = |pair: (&Option<f64>, &Option<f64>)| match pair {
            (Some(a), Some(b)) => (a - b).abs() <= 1e-9 * a.abs().max(1.0),
            (a, b) => a == b,
        };
        self.fingerprint == other.fingerprint
            && self.probes.len() == other.probes.len()
            && self.probes.iter().zip(&other.probes).all(agree)
    }
}

/// What a file holds.
pub(super) struct Kind {
    /// The first line, up to the format number.
    pub opening: &'static str,
    /// What to call it in a message.
    pub noun: &'static str,
}

impl Kind {
    pub(super) fn write(
        &self,
        path: &Path,
        header: &impl Serialize,
        body: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<(), FileError> {
        atomic::write(path, |file| {
            let mut summed = Summed::new(&mut *file);
            writeln!(summed, "{}{FORMAT}", self.opening)?;
            writeln!(summed, "{}", serde_json::to_string(header)?)?;
            body(&mut summed)?;
            let (length, checksum) = (summed.length, summed.checksum.finalize());
            file.write_all(&length.to_le_bytes())?;
            file.write_all(&checksum.to_le_bytes())
        })
    }

    /// Checks the whole file, and returns its header and a reader of its body.
    pub(super) fn open<Header: DeserializeOwned>(
        &self,
        path: &Path,
    ) -> Result<(Header, Take<BufReader<File>>), FileError> {
        let failed = FileError::reading(path);
        let mut file = BufReader::with_capacity(1 << 16, File::open(path).map_err(failed)?);
        let mut opening = Vec::new();
        let mut start = (&mut file).take(64);
        start.read_until(b'\n', &mut opening).map_err(failed)?;
        self.check_opening(path, &String::from_utf8_lossy(&opening))?;

        let length = verified_length(path, &mut file)?;
        file.rewind().map_err(failed)?;
        let mut contents = file.take(length);
        let mut header = Vec::new();
        contents.skip_until(b'\n').map_err(failed)?;
        contents.read_until(b'\n', &mut header).map_err(failed)?;
        let header = serde_json::from_slice(&header);
        let header = header.map_err(|cause| FileError::damaged(path, cause))?;
        Ok((header, contents))
    }

    fn check_opening(&self, path: &Path, line: &str) -> Result<(), FileError> {
        let path = path.into();
        let format = line.strip_prefix(self.opening);
        match format.and_then(|format| format.trim().parse().ok()) {
            Some(1..=FORMAT) => Ok(()),
            Some(format) if format > FORMAT => Err(FileError::LaterFormat { path, format }),
            _ if self.opening.starts_with(line) => Err(FileError::Truncated { path }),
            _ => Err(FileError::WrongKind {
                path,
                expected: self.noun,
            }),
        }
    }
}

/// The length of all before the trailer, if the trailer vouches for it.
fn verified_length(path: &Path, file: &mut BufReader<File>) -> Result<u64, FileError> {
    let failed = FileError::reading(path);
    let (mut length, mut checksum) = ([0; 8], [0; 4]);
    let end = SeekFrom::End(-(TRAILER_BYTES as i64));
    let found = file.seek(end).map_err(failed)?;
    file.read_exact(&mut length).map_err(failed)?;
    file.read_exact(&mut checksum).map_err(failed)?;
    if found != u64::from_le_bytes(length) {
        return Err(FileError::Truncated { path: path.into() });
    }
    file.rewind().map_err(failed)?;
    let mut summed = Summed::new(io::sink());
    io::copy(&mut file.take(found), &mut summed).map_err(failed)?;
    if summed.checksum.finalize() != u32::from_le_bytes(checksum) {
        return Err(FileError::damaged(path, "its checksum does not match"));
    }
    Ok(found)
}

/// A writer that keeps the length and checksum of what passes through.
struct Summed<W> {
    inner: W,
    length: u64,
    checksum: crc32fast::Hasher,
}

impl<W> Summed<W> {
    fn new(inner: W) -> Self {
        Self {
            inner,
            length: 0,
            checksum: crc32fast::Hasher::new(),
        }
    }
}

impl<W: Write> Write for Summed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.inner.write(bytes)?;
        self.length += written as u64;
        self.checksum.update(&bytes[..written]);
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.inner.flush()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stamps_match_across_releases_and_rounding_only() {
        let now = ModelStamp::new(1, [-3.5, f64::NAN]);
        let earlier = |fingerprint, probe| ModelStamp {
            release: "0.0.1".into(),
            ..ModelStamp::new(fingerprint, [probe, f64::NAN])
        };
        assert!(now.matches(&earlier(1, -3.5 + 1e-14)));
        assert!(!now.matches(&earlier(1, -3.5001)));
        assert!(!now.matches(&earlier(2, -3.5)));
    }
}
