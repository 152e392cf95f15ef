//! Running wrk and pgbench, and reading their figures.

use std::{
    ffi::OsStr,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};

use crate::rig::Rig;

const CONNECTIONS: &str = "64";
const SECONDS: &str = "5";

pub(crate) fn script(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("scripts").join(name)
}

pub(crate) fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {:?}", command.get_program()))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?.trim().into())
}

pub(crate) fn on_core(core: usize, program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new("taskset");
    command.args(["--cpu-list", &core.to_string()]).arg(program);
    command
}

pub(crate) struct Load {
    /// Answers with a status below 400.
    pub successes: f64,
    pub seconds: f64,
    pub p99_milliseconds: f64,
}

impl Load {
    pub(crate) fn rate(&self) -> f64 {
        self.successes / self.seconds
    }
}

/// `arguments` end with the URL, or with what a script takes after it.
pub(crate) fn wrk<'a>(mut wrk: Command, arguments: impl IntoIterator<Item = &'a OsStr>) -> Result<Load> {
    let text = output(wrk.args(["--latency", "-t", "1", "-c", CONNECTIONS, "-d", SECONDS]).args(arguments))?;
    let word = |marker: &str, index: usize| {
        text.lines().find(|line| line.contains(marker))?.split_whitespace().nth(index)
    };
    let number = |marker, index| word(marker, index).and_then(|word| word.parse::<f64>().ok());
    let read = || {
        let (answers, p99) = (number("requests in", 0)?, word(" 99%", 1)?);
        let (amount, unit) = p99.split_at(p99.find(char::is_alphabetic)?);
        let scale =
            [("us", 0.001), ("ms", 1.0), ("s", 1000.0)].into_iter().find(|(name, _)| *name == unit)?.1;
        Some(Load {
            successes: answers - number("Non-2xx", 4).unwrap_or(0.0),
            seconds: answers / number("Requests/sec", 1)?,
            p99_milliseconds: amount.parse::<f64>().ok()? * scale,
        })
    };
    read().with_context(|| format!("cannot read wrk's output:\n{text}"))
}

/// Transactions a second, with prepared statements.
pub(crate) fn pgbench(rig: &Rig, transaction: &str) -> Result<f64> {
    let options =
        ["--no-vacuum", "--protocol=prepared", "--jobs=2", "--client", CONNECTIONS, "--time", SECONDS];
    let text =
        output(rig.client("pgbench").args(options).arg("--file").arg(rig.file("pgbench.sql", transaction)?))?;
    let rate = text.lines().find_map(|line| line.strip_prefix("tps = ")?.split(' ').next()?.parse().ok());
    rate.with_context(|| format!("cannot read pgbench's output:\n{text}"))
}
