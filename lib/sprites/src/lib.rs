//! Sheets, built-in art, hues, renders and packs.
