//! Sheets, built-in art, hues, renders and packs. Bytes in, bytes out: no I/O.

pub mod art;
mod decode;
mod encode;
mod error;
#[cfg(test)]
mod fixtures;
pub mod pack;
mod recolour;
mod render;
mod shape;
mod sheet;
mod template;

pub use error::SheetError;
pub use render::{BadScale, Scale};
pub use shape::Adapted;
pub use sheet::Sheet;
