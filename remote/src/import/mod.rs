//! `wardrobe import`: find sheets, read them, compare with what the tenant has, upload the rest.

mod archive;
mod args;
mod folder;
mod place;
mod plan;
mod prepare;
mod report;
mod source;
mod tenant;
mod woka;

use std::process::ExitCode;

use anyhow::{Result, bail};

pub use self::args::ImportArgs;
use self::{
    plan::Step,
    report::{Outcome, Report},
};
use crate::{
    server::{RequestError, Server},
    terminal::progress,
};

pub async fn import(args: ImportArgs, json: bool) -> Result<ExitCode> {
    let server = match &args.key {
        Some(key) => Some(Server::new(&args.address, Some(key))?),
        None if args.dry_run => None,
        None => bail!(
            "importing needs an admin key in --key or WARDROBE_ADMIN_KEY; make one with \
             `wardrobe admin-key create --tenant <slug> --name <label>`"
        ),
    };
    let known = match &server {
        Some(server) => tenant::textures(server, !args.even_if_deleted).await?,
        None => Vec::new(),
    };
    let steps = plan::compare(prepare::read_all(args.clone()).await?, known);
    if server.is_none() {
        eprintln!("With no admin key, the files are checked but not compared with what the server has.");
    }

    let destination = server.filter(|_| !args.dry_run);
    let mut report = Report::new(args.dry_run, json);
    let mut steps = steps.into_iter();
    let bar = progress("Importing", steps.len());
    while let Some(Step { mut line, png }) = steps.next() {
        if let (Some(server), Some(png), Some(place)) = (&destination, png, &line.place) {
            match tenant::upload(server, place, png, &args).await {
                Ok(id) => line.id = Some(id),
                Err(RequestError::Refused(cause)) => line.settle(Outcome::Failed, cause),
                Err(fatal) => {
                    line.settle(Outcome::Failed, fatal.to_string());
                    let untried = steps.filter(|step| step.png.is_some()).count();
                    bar.finish_and_clear();
                    report.record(line)?;
                    return report.finish(untried);
                }
            }
        }
        bar.suspend(|| report.record(line))?;
        bar.inc(1);
    }
    bar.finish_and_clear();
    report.finish(0)
}
