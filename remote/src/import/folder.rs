//! Sheets in a folder.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};
use walkdir::WalkDir;

use super::{
    place::Placing,
    source::{self, Entry, Kind},
};
use crate::input;

pub(super) fn list(root: &Path, placing: &Placing) -> Result<Vec<Entry>> {
    let walk = WalkDir::new(root).min_depth(1).follow_links(true).into_iter();
    let within = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
    let mut entries = Vec::new();
    for (seen, found) in
        walk.filter_entry(|it| !source::is_litter(&it.file_name().to_string_lossy())).enumerate()
    {
        source::check_count(seen + 1)?;
        match found {
            Ok(found) if found.file_type().is_dir() => {}
            Ok(found) => entries.push(entry(found.path(), &within(found.path()), placing)),
            Err(error) => {
                let file = within(error.path().unwrap_or(root)).to_string_lossy().into_owned();
                let cause = error
                    .into_io_error()
                    .map_or_else(|| anyhow!("it links to a folder above it"), Into::into);
                entries.push(Entry { file, kind: Kind::Failed(cause) });
            }
        }
    }
    source::sort(&mut entries);
    Ok(entries)
}

pub(super) fn entry(path: &Path, within_source: &Path, placing: &Placing) -> Entry {
    let path = path.to_owned();
    Entry::at(within_source, placing, Box::new(move || read_regular(&path)))
}

/// Opening a named pipe would wait for ever.
pub(super) fn read_regular(path: &Path) -> Result<Vec<u8>> {
    ensure!(path.metadata()?.is_file(), "it is not a regular file");
    input::read_file(path)
}
