use std::sync::Arc;

use crate::{BuiltIns, Companion, Part, Texture, TextureId, Uploads};

const FALLBACK: [&str; 3] = ["body-1", "eyes-1", "outfit-1"];

/// What one tenant's players can wear.
#[derive(Debug, Clone)]
pub struct Catalogue {
    pub built_ins: Arc<BuiltIns>,
    pub offers_built_ins: bool,
    pub uploads: Arc<Uploads>,
}

impl Catalogue {
    pub fn texture(&self, id: &TextureId) -> Option<&Arc<Texture>> {
        self.uploads.get(id).or_else(|| self.offered_built_ins().find(|texture| texture.id == *id))
    }

    /// A part's textures: the tenant's own, then the built-in ones.
    pub fn textures(&self, part: Part) -> impl Iterator<Item = &Arc<Texture>> {
        self.uploads.of_part(part).iter().map(|offer| &offer.texture).chain(self.built_ins_of(part))
    }

    pub fn companion(&self, id: &str) -> Option<&Companion> {
        self.companions().iter().find(|companion| *companion.id == *id)
    }

    pub fn companions(&self) -> &[Companion] {
        &self.built_ins.companions
    }

    /// What is worn when nothing else can be, body first. It exists even with built-ins off.
    pub fn fallback(&self) -> impl Iterator<Item = &Arc<Texture>> {
        FALLBACK.iter().filter_map(|id| self.built_ins.texture(id))
    }

    pub(crate) fn built_ins_of(&self, part: Part) -> impl Iterator<Item = &Arc<Texture>> {
        self.offered_built_ins().filter(move |texture| texture.part == part)
    }

    fn offered_built_ins(&self) -> impl Iterator<Item = &Arc<Texture>> {
        self.built_ins.textures.iter().take_while(|_| self.offers_built_ins)
    }
}
