//! Which sheets the tenant lacks.

use std::collections::{HashMap, HashSet};

use wardrobe_avatar::{Digest, Part};

use super::{
    place::Place,
    prepare::{Candidate, Prepared},
    report::{Line, Outcome},
    tenant::Known,
};

pub(super) struct Step {
    /// As it will read if all goes well.
    pub line: Line,
    /// What to upload, if anything.
    pub png: Option<Vec<u8>>,
}

/// A sheet is already there if its part has a texture with its pixels, and that texture either has its
/// collection and name, or has one of the two and answers for no other file: an admin moved or renamed it.
pub(super) fn compare(prepared: Vec<Prepared>, known: Vec<Known>) -> Vec<Step> {
    let wanted: HashSet<(Place, Digest)> = (prepared.iter())
        .filter_map(|prepared| match prepared {
            Prepared::Ready(candidate) => Some((candidate.place.clone(), candidate.pixels)),
            Prepared::Settled(_) => None,
        })
        .collect();
    let mut tenant = Tenant::default();
    // Live textures go first, to be preferred over deleted ones.
    let (deleted, live): (Vec<_>, Vec<_>) = known.into_iter().partition(Known::is_deleted);
    tenant.taken = live.iter().map(|texture| texture.place.clone()).collect();
    for texture in live.into_iter().chain(deleted) {
        let key = (texture.place.clone(), texture.pixels);
        if wanted.contains(&key) {
            tenant.exact.entry(key).or_insert(texture);
        } else if !texture.is_deleted() {
            tenant.unclaimed.entry((texture.place.part, texture.pixels)).or_default().push(texture);
        }
    }
    let step = |prepared| match prepared {
        Prepared::Ready(candidate) => tenant.step(candidate),
        Prepared::Settled(line) => Step { line, png: None },
    };
    prepared.into_iter().map(step).collect()
}

#[derive(Default)]
struct Tenant {
    exact: HashMap<(Place, Digest), Known>,
    unclaimed: HashMap<(Part, Digest), Vec<Known>>,
    /// The places of live textures, and of those about to be added.
    taken: HashSet<Place>,
    seen: HashSet<(Place, Digest)>,
}

impl Tenant {
    fn step(&mut self, Candidate { file, place, pixels, png, note }: Candidate) -> Step {
        let key = (place.clone(), pixels);
        let mut line = Line { file, outcome: Outcome::Added, place: Some(place.clone()), id: None, note };
        if !self.seen.insert(key.clone()) {
            line.settle(Outcome::Skipped, "the same name and pixels as an earlier file".into());
        } else if let Some(found) = self.exact.remove(&key).or_else(|| self.claim_edited(&place, pixels)) {
            if found.is_deleted() {
                line.settle(Outcome::Skipped, "it was deleted; restore it, or use --even-if-deleted".into());
            } else {
                line.outcome = Outcome::Unchanged;
                line.note = (found.place != place).then(|| format!("there as {}", found.place));
            }
            line.id = Some(found.id);
        } else {
            if !self.taken.insert(place) {
                line.note = Some("beside a texture of the same name with other pixels".into());
            }
            return Step { line, png: Some(png) };
        }
        Step { line, png: None }
    }

    fn claim_edited(&mut self, place: &Place, pixels: Digest) -> Option<Known> {
        let alike = self.unclaimed.get_mut(&(place.part, pixels))?;
        let found = alike
            .iter()
            .position(|it| it.place.name == place.name || it.place.collection == place.collection)?;
        Some(alike.remove(found))
    }
}

#[cfg(test)]
mod tests {
    use wardrobe_avatar::Label;

    use super::{Outcome::*, *};

    /// A hat written as `collection/name=pixels`.
    fn hat(spelled: &str) -> (Place, Digest) {
        let [collection, name, pixels] = spelled.split(['/', '=']).collect::<Vec<_>>().try_into().unwrap();
        let [collection, name] = [collection, name].map(|text| Label::parse("name", text).unwrap());
        (Place { part: Part::Hat, collection, name }, Digest::of(pixels))
    }

    fn outcomes(files: &[&str], live: &[&str], deleted: &[&str]) -> Vec<Outcome> {
        let candidate = |spelled: &&str| {
            let (place, pixels) = hat(spelled);
            Prepared::Ready(Candidate { file: String::new(), place, pixels, png: Vec::new(), note: None })
        };
        let known = |spelled: &str, deleted_at: Option<&str>| {
            let (place, pixels) = hat(spelled);
            Known { id: spelled.into(), place, pixels, deleted_at: deleted_at.map(String::from) }
        };
        let known =
            (deleted.iter().map(|it| known(it, Some("then")))).chain(live.iter().map(|it| known(it, None)));
        let steps = compare(files.iter().map(candidate).collect(), known.collect());
        assert!(steps.iter().all(|step| step.png.is_some() == (step.line.outcome == Added)));
        steps.iter().map(|step| step.line.outcome).collect()
    }

    #[test]
    fn one_image_under_two_names_is_added_twice_and_under_one_name_once() {
        assert_eq!(outcomes(&["A/cap=1", "A/kepi=1", "A/cap=1"], &[], &[]), [Added, Added, Skipped]);
    }

    #[test]
    fn a_redrawn_sheet_is_added() {
        assert_eq!(outcomes(&["A/cap=2"], &["A/cap=1"], &[]), [Added]);
    }

    #[test]
    fn a_renamed_or_moved_texture_is_not_added_again() {
        assert_eq!(
            outcomes(&["A/cap=1", "A/fez=2"], &["A/Red cap=1", "B/fez=2"], &[]),
            [Unchanged, Unchanged]
        );
    }

    #[test]
    fn a_texture_answers_for_one_file_only() {
        assert_eq!(outcomes(&["A/beret=1", "A/cap=1"], &["A/cap=1"], &[]), [Added, Unchanged]);
    }

    #[test]
    fn a_deleted_texture_stays_deleted_unless_it_was_added_again() {
        assert_eq!(
            outcomes(&["A/cap=1", "A/fez=2"], &["A/fez=2"], &["A/cap=1", "A/fez=2"]),
            [Skipped, Unchanged]
        );
    }
}
