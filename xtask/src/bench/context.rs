//! What all cases share: the seeds, the cores, the data, the peers and a scratch folder.

use std::cell::RefCell;
use std::collections::hash_map::{Entry, HashMap};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use serde::Serialize;
use serde::de::DeserializeOwned;
use tempfile::TempDir;

use super::Options;
use super::peers::{Peers, Server};
use crate::Outcome;

/// Something that a case or a peer needs is not there. That skips it, and is no failure.
#[derive(Debug)]
pub(super) struct Missing(pub(super) String);

impl fmt::Display for Missing {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

impl std::error::Error for Missing {}

/// The setting of one run of the benchmark.
pub(super) struct Bench {
    peers: Option<Peers>,
    posteriordb: Option<PathBuf>,
    seeds: u64,
    servers: RefCell<HashMap<&'static str, Server>>,
    scratch: TempDir,
}

impl Bench {
    pub(super) fn new(options: &Options) -> Outcome<Self> {
        if let Some(folder) = options.posteriordb.as_ref().filter(|path| !path.is_dir()) {
            return Err(format!("--posteriordb: {} is not a folder", folder.display()).into());
        }
        let target = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target");
        fs::create_dir_all(&target)?;
        let installed = env::var_os("CREDIBLE_PEERS").map_or(target.join("peers"), PathBuf::from);
        let installed = std::path::absolute(installed)?;
        Ok(Self {
            peers: options.peers.then(|| Peers::new(installed)),
            posteriordb: options.posteriordb.clone(),
            seeds: options.seeds,
            servers: RefCell::default(),
            scratch: TempDir::with_prefix_in("bench-", target)?,
        })
    }

    /// The seeds to take medians over.
    pub(super) fn seeds(&self) -> RangeInclusive<u64> {
        1..=self.seeds
    }

    /// The cores that each side may use: the size of rayon's pool.
    pub(super) fn cores(&self) -> usize {
        rayon::current_num_threads()
    }

    /// The peers, if they were asked for.
    pub(super) fn peers(&self) -> Option<&Peers> {
        self.peers.as_ref()
    }

    /// The clone of posteriordb.
    pub(super) fn posteriordb(&self) -> Result<&Path, Missing> {
        let missing = || Missing("it needs --posteriordb DIR".into());
        self.posteriordb.as_deref().ok_or_else(missing)
    }

    /// A path in a folder that is removed when the run ends.
    pub(super) fn scratch(&self, name: &str) -> PathBuf {
        self.scratch.path().join(name)
    }

    /// Writes a scratch file of JSON.
    pub(super) fn write_json(&self, name: &str, value: &impl Serialize) -> Outcome<PathBuf> {
        let path = self.scratch(name);
        fs::write(&path, serde_json::to_vec(value)?)?;
        Ok(path)
    }

    /// Writes a scratch file of little-endian doubles, for NumPy's `fromfile` or R's `readBin`.
    pub(super) fn write_numbers(&self, name: &str, numbers: &[f64]) -> Outcome<PathBuf> {
        let path = self.scratch(name);
        let bytes: Vec<u8> = numbers.iter().flat_map(|x| x.to_le_bytes()).collect();
        fs::write(&path, bytes)?;
        Ok(path)
    }

    /// Puts `request` to a Python script in `xtask/peers` that calls `protocol.serve`.
    ///
    /// The script stays up between requests, so it imports its `modules` only once.
    pub(super) fn ask_python<T: DeserializeOwned>(
        &self,
        script: &'static str,
        modules: &[&str],
        request: &impl Serialize,
    ) -> Outcome<T> {
        let peers = self.peers().ok_or(Missing("it needs --peers".into()))?;
        let mut servers = self.servers.borrow_mut();
        let server = match servers.entry(script) {
            Entry::Occupied(running) => running.into_mut(),
            Entry::Vacant(slot) => slot.insert(peers.python(script, modules)?.serve()?),
        };
        server.ask(request).inspect_err(|_| {
            servers.remove(script);
        })
    }
}
