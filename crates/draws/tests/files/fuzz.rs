//! Seeded damage to every kind of file gives draws that can be used, or an error.

use std::fs;
use std::path::Path;

use credible_core::{Stream, stream};
use credible_draws::Draws;
use credible_draws::files::FileError;
use rand::RngExt;
use rand::seq::IndexedRandom;

use crate::{example, fixture};

const ROUNDS: usize = 3000;

/// What a parser has to think about, and sizes that it must not believe.
const SPLINTERS: [&str; 22] = [
    "",
    ",",
    ".",
    "\n",
    "#",
    "\"",
    "=",
    "[",
    "]",
    "0",
    "-1",
    "nan",
    "1e999",
    "null",
    "__",
    ".0.0",
    "lp__,",
    "treedepth__,",
    "県",
    "4294967295",
    "18446744073709551615",
    ".99999999999.99999999999",
];

/// Replaces a few short stretches, or whole numbers, with splinters or with other parts of `text`.
fn damage(text: &str, random: &mut Stream) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for _ in 0..random.random_range(1..=3) {
        let mut start = random.random_range(0..=bytes.len());
        let mut end = bytes.len().min(start + random.random_range(0..8));
        if random.random() {
            start += bytes[start..]
                .iter()
                .take_while(|byte| !byte.is_ascii_digit())
                .count();
            end = start
                + bytes[start..]
                    .iter()
                    .take_while(|byte| byte.is_ascii_digit())
                    .count();
        }
        let from = random.random_range(0..text.len());
        let other = &text.as_bytes()[from..text.len().min(from + 20)];
        let splinter = SPLINTERS.choose(random).unwrap().as_bytes();
        let new = if random.random_bool(0.8) {
            splinter
        } else {
            other
        };
        bytes.splice(start..end, new.iter().copied());
    }
    bytes
}

fn fuzz(
    text: &str,
    frame: impl Fn(Vec<u8>) -> Vec<u8>,
    read: impl Fn(&Path) -> Result<Draws, FileError>,
) {
    let (file, mut random) = (tempfile::NamedTempFile::new().unwrap(), stream(1));
    let mut accepted = 0;
    for _ in 0..ROUNDS {
        fs::write(&file, frame(damage(text, &mut random))).unwrap();
        match read(file.path()) {
            Ok(draws) => {
                assert!(draws.iter().all(|draw| draw.len() == draws.layout().len()));
                assert!(!draws.summary().to_string().is_empty());
                accepted += 1;
            }
            Err(error) => assert!(
                error.to_string().contains(file.path().to_str().unwrap()),
                "{error}"
            ),
        }
    }
    assert!(
        (ROUNDS / 50..ROUNDS).contains(&accepted),
        "{accepted} were accepted"
    );
}

#[test]
fn cmdstan_files() {
    let text = fs::read_to_string(fixture("cmdstan.csv")).unwrap();
    // Without most of the rows, the damage falls on the settings and the header more often.
    let rows = text.find("# Adaptation terminated").unwrap();
    let kept = text[rows..].lines().take(8).collect::<Vec<_>>().join("\n");
    fuzz(
        &format!("{}{kept}\n", &text[..rows]),
        |bytes| bytes,
        |path| Draws::read_stan_csv([path]),
    );
}

#[test]
fn our_stan_files() {
    let folder = tempfile::tempdir().unwrap();
    let text = fs::read_to_string(&example(false).write_stan_csv(&folder).unwrap()[0]).unwrap();
    fuzz(&text, |bytes| bytes, |path| Draws::read_stan_csv([path]));
}

#[test]
fn saved_runs_whose_checksum_is_right() {
    let saved = fs::read(fixture("format-1.credible")).unwrap();
    let lines = saved.split_inclusive(|&byte| byte == b'\n');
    let (header, rest) = saved.split_at(lines.take(2).map(<[u8]>::len).sum());
    let frame = |mut bytes: Vec<u8>| {
        bytes.extend(&rest[..rest.len() - 12]);
        let (length, checksum) = (bytes.len() as u64, crc32fast::hash(&bytes));
        bytes.extend(
            length
                .to_le_bytes()
                .into_iter()
                .chain(checksum.to_le_bytes()),
        );
        bytes
    };
    assert_eq!(frame(header.to_vec()), saved);
    fuzz(str::from_utf8(header).unwrap(), frame, |path| {
        Draws::load(path)
    });
}
