//! What must be printed again after an edit, and the mark by which an old card is told from a new one.

use std::collections::HashMap;

use super::{Batch, batches};
use crate::game::Rules;
use crate::spec::{Design, Kind, Spec, Stretch, stable_hash};

/// A kind's label, words and attributes, in a form that is the same in any ruleset and any order of columns.
fn content(spec: &Spec, kind: Kind) -> String {
    let Design { label, text, picture, .. } = &*spec.kinds[kind.index()].design;
    let words = text.iter().filter(|it| it.heading.is_empty()).flat_map(|it| &it.words).map(|stretch| match stretch {
        Stretch::Words(words) | Stretch::Icon { word: words, .. } => words.clone(),
    });
    let attributes = spec.attributes.iter().filter(|it| !it.is_blank(kind));
    let mut attributes: Vec<String> =
        attributes.map(|it| format!("{}={}", it.name, spec.spell_attribute(it, kind))).collect();
    attributes.sort();
    [label.clone()].into_iter().chain(picture.clone()).chain(words).chain(attributes).collect::<Vec<_>>().join("\n")
}

/// The ruleset's version, and four characters that change when this kind does.
pub(super) fn imprint(spec: &Spec, kind: Kind) -> String {
    let hash = stable_hash(&content(spec, kind));
    let version: String = spec.version.chars().take(12).collect();
    format!("{version} #{:04x}", (hash ^ hash >> 16 ^ hash >> 32 ^ hash >> 48) & 0xffff).trim().into()
}

/// How a ruleset's pieces differ from an older one's.
#[derive(Default)]
pub struct Changes {
    /// All copies of each kind that is new or has changed, and the further copies of any other.
    pub batches: Vec<Batch>,
    /// The old pieces that are no longer wanted, by their kind's name.
    pub removed: Vec<(String, usize)>,
}

impl Changes {
    pub fn between(old: &Rules, new: &Rules) -> Self {
        let key = |spec: &Spec, batch: &Batch| {
            (
                spec.kind_name(batch.kind).to_owned(),
                batch.owner.map(|seat| spec.seat_name(seat).to_owned()),
                batch.is_spare,
            )
        };
        let (before, now) = (old.spec(), new.spec());
        let mut printed: indexmap::IndexMap<_, _> =
            batches(before).into_iter().map(|it| (key(before, &it), it)).collect();
        let mut redrawn = HashMap::<String, bool>::new();
        let mut is_redrawn = |name: &String| {
            *redrawn.entry(name.clone()).or_insert_with(|| {
                old.files().picture(name).is_ok_and(|was| new.files().picture(name).is_ok_and(|now| now != was))
            })
        };
        let mut changes = Self::default();
        for batch in batches(now) {
            let kept = printed.get_mut(&key(now, &batch)).filter(|was| {
                was.design(before).looks_like(batch.design(now))
                    && content(before, was.kind) == content(now, batch.kind)
                    && !batch.design(now).pictures(false, true).any(&mut is_redrawn)
            });
            let reused = kept.map_or(0, |was| {
                let reused = was.count.min(batch.count);
                was.count -= reused;
                reused
            });
            changes.batches.extend((reused < batch.count).then_some(Batch { count: batch.count - reused, ..batch }));
        }
        let mut removed = indexmap::IndexMap::<String, usize>::new();
        for ((name, ..), batch) in printed.into_iter().filter(|(_, batch)| batch.count > 0) {
            *removed.entry(name).or_default() += batch.count;
        }
        changes.removed = removed.into_iter().collect();
        changes
    }
}
