//! What there is to import, whether it is in a folder, a ZIP or a list.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, bail, ensure};

use super::{
    ImportArgs, archive, folder,
    place::{Place, Placing, parse_part},
    woka,
};
use crate::input;

/// Of any kind, in one folder, ZIP or list. The largest worlds have a few thousand sheets.
const MOST_FILES: usize = 50_000;

/// Reads a file when its turn comes, so that only one is in memory at a time.
pub(super) type Contents = Box<dyn FnOnce() -> Result<Vec<u8>> + Send>;

pub(super) struct Entry {
    /// The path or URL as the source has it.
    pub file: String,
    pub kind: Kind,
}

pub(super) enum Kind {
    Sheet { place: Place, contents: Contents },
    Skipped(String),
    Failed(anyhow::Error),
}

pub(super) struct Listing {
    pub entries: Vec<Entry>,
    /// WorkAdventure offers "no hat" as a blank sheet; here a part is simply left off.
    pub blank_means_none: bool,
}

pub(super) fn list(args: &ImportArgs) -> Result<Listing> {
    let path = &args.path;
    list_by_kind(args).with_context(|| format!("cannot import {}", path.display()))
}

fn list_by_kind(ImportArgs { path, part, collection, root, .. }: &ImportArgs) -> Result<Listing> {
    let own_name = path.canonicalize()?.file_stem().map(|name| name.to_string_lossy().into_owned());
    let source_part = own_name.and_then(|name| parse_part(&name).ok());
    let placing = Placing { part: *part, collection: collection.clone(), source_part };
    ensure!(path.is_dir() || path.is_file(), "it is neither a folder nor a regular file");

    let is_list = path.is_file() && has_extension(path, "json");
    ensure!(is_list || root.is_none(), "--root is for the URLs of a woka.json; leave it out");
    ensure!(!is_list || part.is_none(), "a woka.json names its own parts; leave out --part");
    let entries = if path.is_dir() {
        folder::list(path, &placing)?
    } else if is_list {
        woka::list(path, root.as_deref(), &placing)?
    } else if has_extension(path, "zip") || starts_like_a_zip(path)? {
        archive::list(path, &placing)?
    } else if has_extension(path, "png") {
        vec![folder::entry(path, Path::new(path.file_name().unwrap_or_default()), &placing)]
    } else {
        bail!("it is not a folder, a .zip, a .json or a .png; if it is an archive, unpack it first");
    };
    ensure!(entries.iter().any(|entry| !matches!(entry.kind, Kind::Skipped(_))), "it holds no .png files");
    Ok(Listing { entries, blank_means_none: is_list })
}

fn starts_like_a_zip(path: &Path) -> Result<bool> {
    let mut start = Vec::new();
    File::open(path)?.take(4).read_to_end(&mut start)?;
    Ok(start == b"PK\x03\x04")
}

fn has_extension(path: &Path, wanted: &str) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(wanted))
}

pub(super) fn check_count(files: usize) -> Result<()> {
    ensure!(files <= MOST_FILES, "it holds more than {MOST_FILES} files; import a part of it at a time");
    Ok(())
}

/// What file managers and version control leave behind, and nobody means to import.
pub(super) fn is_litter(name: &str) -> bool {
    name.starts_with('.')
        || ["__MACOSX", "Thumbs.db", "desktop.ini"].iter().any(|it| name.eq_ignore_ascii_case(it))
}

/// The order of a file manager, with "hat 2" before "hat 10". Players see textures in the order of upload.
pub(super) fn sort(entries: &mut [Entry]) {
    entries.sort_by(|left, right| alphanumeric_sort::compare_str(&left.file, &right.file));
}

impl Entry {
    /// The entry for a file at `path` within a folder or a ZIP.
    pub(super) fn at(path: &Path, placing: &Placing, contents: Contents) -> Self {
        let mut folders: Vec<String> = path.iter().map(|name| input::text(name.as_encoded_bytes())).collect();
        let file = folders.join("/");
        let name = folders.pop().unwrap_or_default();
        let kind = match name.rsplit_once('.').filter(|(_, extension)| extension.eq_ignore_ascii_case("png"))
        {
            None => Kind::Skipped("not a .png file".into()),
            Some((name, _)) => placing
                .by_path(&folders, name)
                .map_or_else(Kind::Failed, |place| Kind::Sheet { place, contents }),
        };
        Self { file, kind }
    }
}
