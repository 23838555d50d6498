//! Finds the peers that `xtask/peers/install` set up.

mod script;
mod stan;

use std::path::{Path, PathBuf};
use std::process::Command;

pub(super) use script::{Script, Server};
pub(super) use stan::StanProgram;

use super::Missing;
use crate::Outcome;

/// The folder that holds the peers: Python's in `venv`, CmdStan in `conda`, and what they compile.
pub(super) struct Peers {
    folder: PathBuf,
}

impl Peers {
    pub(super) fn new(folder: PathBuf) -> Self {
        Self { folder }
    }

    /// A Python script in `xtask/peers` that imports `modules`.
    pub(super) fn python(&self, script: &str, modules: &[&str]) -> Result<Script, Missing> {
        if let Some(module) = modules.iter().find(|module| !self.has_module(module)) {
            return Err(not_installed(module));
        }
        let mut command = self.interpreter();
        command.arg(source(script));
        command
            .env("PYTHONPATH", source(""))
            .env("JAX_ENABLE_X64", "1");
        Ok(Script::new(script, command))
    }

    /// Whether Python can import `module`.
    pub(super) fn has_module(&self, module: &str) -> bool {
        let check = format!("import importlib.util as u; assert u.find_spec('{module}')");
        succeeds(self.interpreter().args(["-c", &check]))
    }

    fn interpreter(&self) -> Command {
        Command::new(self.folder.join("venv/bin/python"))
    }

    /// An R script in `xtask/peers` that loads `packages`.
    pub(super) fn r(&self, script: &str, packages: &[&str]) -> Result<Script, Missing> {
        for package in packages {
            let check = format!("find.package('{package}')");
            if !succeeds(Command::new("Rscript").args(["-e", &check])) {
                return Err(not_installed(&format!("R's {package}")));
            }
        }
        let mut command = Command::new("Rscript");
        command.arg(source(script));
        Ok(Script::new(script, command))
    }

    /// The program that runs nuts-rs, built now or taken from the cache.
    pub(super) fn nuts_rs(&self) -> Outcome<Script> {
        let mut builder = Command::new(source("build-nuts-rs"));
        builder.env("CREDIBLE_PEERS", &self.folder);
        let built = Script::new("build-nuts-rs", builder).output();
        let path = built.map_err(|error| Missing(error.to_string()))?;
        Ok(Script::new("nuts-rs", Command::new(path.trim())))
    }

    /// A Stan program in `xtask/peers`, compiled now or taken from the cache.
    pub(super) fn stan(&self, program: &str) -> Outcome<StanProgram> {
        if !self.folder.join("conda/bin/cmdstan").is_dir() {
            return Err(not_installed("CmdStan").into());
        }
        let mut compiler = Command::new(source("compile-stan"));
        compiler
            .arg(source(program))
            .env("CREDIBLE_PEERS", &self.folder);
        StanProgram::at(Script::new(program, compiler).output()?.trim().into())
    }
}

/// The path of a file in `xtask/peers`.
fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("peers")
        .join(name)
}

fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|output| output.status.success())
}

fn not_installed(peer: &str) -> Missing {
    Missing(format!("{peer} is not installed; see xtask/peers/install"))
}
