//! What an avatar is and how it may be worn. No I/O, pixels or protocol.

mod built_ins;
mod catalogue;
mod digest;
#[cfg(test)]
mod fixtures;
mod hue;
pub mod layout;
mod part;
mod random;
mod recipe;
mod text;
mod texture;
mod uploads;
mod wearing;

pub use built_ins::{BuiltInSheet, BuiltIns, Companion};
pub use catalogue::Catalogue;
pub use digest::Digest;
pub use hue::{Hue, RECOLOURING_REVISION, Rgb, Tint, UploadTint};
pub use layout::{Direction, RowOrder};
pub use part::Part;
pub use recipe::{Missing, Recipe, RecipeCompanion, RecipeError, RecipeTexture, Resolution};
pub use text::{Label, TextError};
pub use texture::{Credits, Details, Origin, Texture, TextureId};
pub use uploads::Uploads;
pub use wearing::{Avatar, Choice, ChoiceError, Layer};

/// A word outside a closed vocabulary.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{given:?} is not a {kind}; use one of {}", known.join(", "))]
pub struct UnknownWord {
    kind: &'static str,
    given: String,
    known: Vec<&'static str>,
}

/// Finds a word as people type it: in any letter case, perhaps padded.
fn parse_word<T: Copy>(
    kind: &'static str,
    given: &str,
    all: &[T],
    spell: fn(T) -> &'static str,
) -> Result<T, UnknownWord> {
    let found = all.iter().copied().find(|&word| spell(word).eq_ignore_ascii_case(given.trim()));
    found.ok_or_else(|| UnknownWord {
        kind,
        given: given.into(),
        known: all.iter().copied().map(spell).collect(),
    })
}
