//! Files to finished sheets: decoded, shrunk, split and reordered.

use anyhow::Result;
use tokio::{sync::mpsc, task::spawn_blocking};
use wardrobe_avatar::{Digest, Label};
use wardrobe_sprites::Adapted;

use super::{
    ImportArgs,
    place::Place,
    report::{Line, Outcome},
    source::{self, Entry, Kind, Listing},
};
use crate::terminal::progress;

/// A sheet that is ready to upload.
pub(super) struct Candidate {
    pub file: String,
    pub place: Place,
    pub pixels: Digest,
    pub png: Vec<u8>,
    pub note: Option<String>,
}

pub(super) enum Prepared {
    Ready(Candidate),
    /// Skipped or failed.
    Settled(Line),
}

pub(super) async fn read_all(args: ImportArgs) -> Result<Vec<Prepared>> {
    // Results cross a channel so that dropping this future stops the thread at its next file.
    let (sender, mut receiver) = mpsc::channel(16);
    let reading = spawn_blocking(move || {
        let Listing { entries, blank_means_none } = source::list(&args)?;
        let bar = progress("Reading", entries.len());
        for entry in bar.wrap_iter(entries.into_iter()) {
            if sender.blocking_send(prepare(entry, blank_means_none, &args)).is_err() {
                break;
            }
        }
        anyhow::Ok(())
    });
    let mut all = Vec::new();
    while let Some(sheets) = receiver.recv().await {
        all.extend(sheets);
    }
    reading.await??;
    Ok(all)
}

fn prepare(Entry { file, kind }: Entry, blank_means_none: bool, args: &ImportArgs) -> Vec<Prepared> {
    let settled = |outcome, note| vec![Prepared::Settled(Line::unplaced(&file, outcome, note))];
    let candidates = match kind {
        Kind::Sheet { place, contents } => {
            contents().and_then(|png| candidates(&file, &place, &png, blank_means_none, args))
        }
        Kind::Skipped(reason) => return settled(Outcome::Skipped, reason),
        Kind::Failed(cause) => Err(cause),
    };
    match candidates {
        Ok(none) if none.is_empty() => {
            settled(Outcome::Skipped, "blank; players can leave a part off".into())
        }
        Ok(candidates) => candidates.into_iter().map(Prepared::Ready).collect(),
        Err(cause) => settled(Outcome::Failed, format!("{cause:#}")),
    }
}

fn candidates(
    file: &str,
    place: &Place,
    png: &[u8],
    blank_means_none: bool,
    args: &ImportArgs,
) -> Result<Vec<Candidate>> {
    let Adapted { sheets, shrunk_by } = Adapted::decode(png, args.split)?;
    let was_split = sheets.len() > 1;
    let mut candidates = Vec::new();
    for (number, sheet) in (1..).zip(sheets) {
        if sheet.is_blank() && (was_split || blank_means_none) {
            continue;
        }
        let mut place = place.clone();
        if was_split {
            place.name = Label::parse("name", &format!("{} {number}", place.name))?;
        }
        let sheet = sheet.reorder(args.rows);
        let note = (shrunk_by > 1).then(|| format!("shrunk from {shrunk_by}×"));
        candidates.push(Candidate {
            file: file.into(),
            place,
            pixels: sheet.pixel_digest(),
            png: sheet.to_png(),
            note,
        });
    }
    Ok(candidates)
}
