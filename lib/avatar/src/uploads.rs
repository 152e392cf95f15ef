use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use crate::{Digest, Texture, TextureId};

/// The textures of its own that a tenant offers, oldest first.
#[derive(Debug, Clone, Default)]
pub struct Uploads {
    by_rank: BTreeMap<i64, Arc<Texture>>,
    ranks: HashMap<TextureId, i64>,
    by_sheet: BTreeMap<(Digest, i64), Arc<Texture>>,
}

impl Uploads {
    /// Adds or replaces a texture. `rank` is its own place in the order, which it keeps when restored.
    pub fn offer(&mut self, rank: i64, texture: Texture) {
        self.withdraw(&texture.id);
        let texture = Arc::new(texture);
        self.ranks.insert(texture.id.clone(), rank);
        self.by_sheet.insert((texture.sheet, rank), texture.clone());
        self.by_rank.insert(rank, texture);
    }

    pub fn withdraw(&mut self, id: &TextureId) {
        if let Some(rank) = self.ranks.remove(id)
            && let Some(texture) = self.by_rank.remove(&rank)
        {
            self.by_sheet.remove(&(texture.sheet, rank));
        }
    }

    pub fn count(&self) -> usize {
        self.ranks.len()
    }

    pub fn with_sheet(&self, sheet: Digest) -> impl Iterator<Item = &Arc<Texture>> {
        self.by_sheet.range((sheet, i64::MIN)..=(sheet, i64::MAX)).map(|(_, texture)| texture)
    }

    pub(crate) fn get(&self, id: &TextureId) -> Option<&Arc<Texture>> {
        self.by_rank.get(self.ranks.get(id)?)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.by_rank.values()
    }
}
