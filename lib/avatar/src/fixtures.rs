//! A small catalogue for this crate's tests.

use crate::*;

pub(crate) fn built_in(id: &str, part: Option<Part>, revision: u32) -> BuiltInSheet {
    let digest = Digest::of(format!("{id} {revision}"));
    BuiltInSheet { id: id.into(), part, revision, sheet: digest, pixels: digest, material: vec![] }
}

/// Two built-ins of each part, a fox, and these uploads.
pub(crate) fn catalogue(uploaded: &[(&str, Part)]) -> Catalogue {
    let mut built_ins = BuiltIns::default();
    for (part, number) in Part::ALL.into_iter().flat_map(|part| [(part, 1), (part, 2)]) {
        built_ins.publish(&built_in(&format!("{part}-{number}"), Some(part), 1));
    }
    built_ins.publish(&built_in("fox", None, 1));

    let mut uploads = Uploads::default();
    for (rank, &(id, part)) in (0..).zip(uploaded) {
        let (name, sheet) = (Label::parse("name", id).unwrap(), Digest::of(id));
        let origin = Origin::Upload(Details { collection: name.clone(), name, credits: Credits::default() });
        uploads.offer(rank, Texture { id: id.into(), part, sheet, pixels: sheet, tint: Tint::All, origin });
    }
    Catalogue { built_ins: built_ins.into(), offers_built_ins: true, uploads: uploads.into() }
}

pub(crate) fn choice(ids: &[&str]) -> Choice {
    Choice { textures: ids.iter().map(|&id| id.into()).collect(), ..Choice::default() }
}
