//! A child process that dies with its test, and shows what it wrote if the test fails.

use std::{
    fs,
    process::{Child, Command, ExitStatus, Stdio},
    thread,
};

use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use serde_json::Value;
use tempfile::NamedTempFile;

use super::eventually;

pub(crate) struct Process {
    child: Child,
    title: String,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

impl Process {
    pub(crate) fn spawn(command: &mut Command) -> Self {
        let title = format!("{:?} {:?}", command.get_program(), command.get_args().collect::<Vec<_>>());
        let (stdout, stderr) = (NamedTempFile::new().unwrap(), NamedTempFile::new().unwrap());
        command.stdin(Stdio::null()).stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
        let child = command.spawn().unwrap_or_else(|error| panic!("cannot start {title}: {error}"));
        Self { child, title, stdout, stderr }
    }

    pub(crate) fn id(&self) -> Pid {
        Pid::from_raw(self.child.id() as i32)
    }

    pub(crate) fn stdout(&self) -> String {
        written(&self.stdout)
    }

    pub(crate) fn stderr(&self) -> String {
        written(&self.stderr)
    }

    /// Waits for a line that holds `words`, on either output, and gives what follows them.
    pub(crate) async fn until_it_says(&mut self, words: &str) -> String {
        eventually(&format!("{} says {words:?}", self.title), async || {
            assert!(self.is_running(), "{} ended before it said {words:?}", self.title);
            let output = self.stdout() + &self.stderr();
            Some(output.split_once(words)?.1.split_once('\n')?.0.trim().into())
        })
        .await
    }

    pub(crate) fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// Does nothing once the process has ended, since its id may be another's by then.
    pub(crate) fn signal(&mut self, signal: Signal) {
        if self.is_running() {
            kill(self.id(), signal).unwrap();
        }
    }

    /// `kill -9`.
    pub(crate) fn kill(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }

    pub(crate) async fn wait(&mut self) -> Output {
        let what = format!("{} ends", self.title);
        let status = eventually(&what, async || self.child.try_wait().unwrap()).await;
        Output { status, stdout: self.stdout(), stderr: self.stderr() }
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if thread::panicking() {
            let log = self.stderr();
            let lines: Vec<_> = log.lines().collect();
            let last = lines[lines.len().saturating_sub(25)..].join("\n");
            eprintln!("---- the last that {} wrote ----\n{last}", self.title);
        }
    }
}

fn written(file: &NamedTempFile) -> String {
    String::from_utf8_lossy(&fs::read(file).unwrap()).into()
}

#[derive(Debug)]
pub(crate) struct Output {
    pub status: ExitStatus,
    pub stdout: String,
    pub stderr: String,
}

impl Output {
    #[track_caller]
    pub(crate) fn success(self) -> Self {
        assert!(self.status.success(), "{self:#?}");
        self
    }

    /// Failed in an orderly way, saying `words` on standard error.
    #[track_caller]
    pub(crate) fn failure(self, words: &str) -> Self {
        assert!(matches!(self.status.code(), Some(1 | 2)), "{self:#?}");
        assert!(self.stderr.contains(words), "expected {words:?} in {self:#?}");
        self
    }

    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error} in {self:#?}"))
    }
}
