//! Bytes to text, by `chardetng` and `encoding_rs`.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use crate::TableError;

pub(super) fn decode<'a>(bytes: &'a [u8], label: Option<&str>) -> Result<Cow<'a, str>, TableError> {
    let encoding = match label {
        Some(label) => Encoding::for_label(label.as_bytes())
            .ok_or_else(|| TableError::Setting(format!("no encoding is called {label:?}")))?,
        None => guess(bytes),
    };
    let (text, encoding, malformed) = encoding.decode(bytes);
    if text.bytes().take(256).filter(|&byte| byte == 0).count() > 2 {
        return Err(TableError::NotText);
    }
    if malformed {
        let valid = text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or("");
        return Err(TableError::Encoding {
            line: valid.split('\n').count(),
            encoding: encoding.name(),
        });
    }
    Ok(text)
}

fn guess(bytes: &[u8]) -> &'static Encoding {
    // The detector takes seconds over a large file, and learns nothing from ASCII.
    let pieces = bytes[Encoding::ascii_valid_up_to(bytes).saturating_sub(64)..]
        .split_inclusive(|&byte| matches!(byte, b'\n' | b'\r'));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in pieces.filter(|line| !line.is_ascii()).take(2000) {
        detector.feed(line, false);
    }
    detector.feed(&[], true);
    detector.guess(None, Utf8Detection::Allow)
}
