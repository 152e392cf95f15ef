//! Sheets in a ZIP. They are unpacked into memory one at a time, never onto the disk.

use std::{
    fs::File,
    io::{BufReader, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use anyhow::{Context, Result, anyhow, ensure};
use parking_lot::Mutex;
use zip::{CompressionMethod, ZipArchive};

use super::{
    place::Placing,
    source::{self, Entry, Kind},
};
use crate::input;

/// Of all the sheets together.
const MOST_UNPACKED: u64 = 1 << 30;

type Archive = ZipArchive<BufReader<File>>;

pub(super) fn list(path: &Path, placing: &Placing) -> Result<Vec<Entry>> {
    let archive = Archive::new(BufReader::new(File::open(path)?)).context("it is not a whole ZIP")?;
    source::check_count(archive.len())?;
    let directory = archive.metadata();
    let archive = Arc::new(Mutex::new(archive));

    let mut entries = Vec::new();
    let mut unpacked = 0;
    for index in 0..directory.len() {
        let listed = directory.entry(index)?;
        let name = listed.name()?;
        let Some(within) = enclosed(&name) else {
            entries.push(Entry { file: name.into(), kind: Kind::Failed(anyhow!("its path leaves the ZIP")) });
            continue;
        };
        if listed.is_dir() || within.iter().any(|name| source::is_litter(&name.to_string_lossy())) {
            continue;
        }
        let archive = archive.clone();
        let entry = Entry::at(&within, placing, Box::new(move || unpack(&mut archive.lock(), index)));
        if matches!(entry.kind, Kind::Sheet { .. }) && listed.size() <= input::LARGEST_FILE {
            unpacked += listed.size();
        }
        entries.push(entry);
    }
    ensure!(unpacked <= MOST_UNPACKED, "its sheets unpack to more than {} GiB", MOST_UNPACKED >> 30);
    source::sort(&mut entries);
    Ok(entries)
}

/// None for a path that is absolute or climbs. Some Windows tools write backslashes.
fn enclosed(name: &str) -> Option<PathBuf> {
    let steps = || name.split(['/', '\\']);
    let is_absolute = steps().next().is_some_and(|first| first.is_empty() || first.ends_with(':'));
    let leaves = is_absolute || steps().any(|step| step == "..");
    (!leaves).then(|| steps().filter(|step| !matches!(*step, "" | ".")).collect())
}

fn unpack(archive: &mut Archive, index: usize) -> Result<Vec<u8>> {
    let listed = archive.by_index_data(index)?;
    let size = listed.size();
    input::check_size(size)?;
    ensure!(!listed.is_symlink(), "it is a symbolic link, which is not followed in a ZIP");
    ensure!(!listed.encrypted(), "it needs a password; unpack the ZIP and import the folder");
    ensure!(
        matches!(listed.compression(), CompressionMethod::Stored | CompressionMethod::Deflated),
        "it is compressed with something other than Deflate; unpack the ZIP and import the folder"
    );
    // The listed size is what the limits were checked against, and a ZIP may lie. One byte more lets an honest
    // file reach its end, where its checksum is compared.
    let bytes = input::read_bounded(archive.by_index(index)?.take(size + 1)).context("the ZIP is damaged")?;
    ensure!(bytes.len() as u64 == size, "the ZIP is damaged: the file is not of the size it is listed with");
    Ok(bytes)
}
