//! The commands that work through a server's public API, and so from any machine: `import` and `pack`.

mod import;
mod input;
mod pack;
mod server;
mod terminal;

pub use import::{ImportArgs, import};
pub use pack::{PackArgs, pack};
