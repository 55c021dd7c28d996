//! The keys `identity` and `tokens`: pieces in play that are things of their own.

use super::reader::{self, Reader};
use super::yaml::Node;
use super::zones::Drawing;
use super::{DrawAs, Kind, SeenBy, Zone, ZoneSpec};
use crate::diagnostic::{Diagnostic, limits};

/// The fewest that there is room for: a set of so many is one machine word.
const USUAL: usize = 63;

#[derive(Clone, Debug)]
pub struct IdentitySpec {
    /// How many pieces may be in play at once.
    pub most: usize,
    /// Some of them may lie under others.
    is_stacked: bool,
    /// The heap that holds all attached pieces. It comes after the box.
    pub attached: Zone,
    /// The kinds that cease to exist when they leave play.
    pub tokens: Vec<Kind>,
}

impl ZoneSpec {
    /// Whether a piece here is in play, where everyone can follow it.
    #[inline]
    pub fn is_in_play(&self) -> bool {
        self.has_cells() && !self.screened
    }
}

impl super::Spec {
    /// Whether pieces are told apart, and those on cells are just the top ones.
    #[inline(always)]
    pub fn has_unstacked_pieces(&self) -> bool {
        self.identity.as_ref().is_some_and(|it| !it.is_stacked)
    }
}

impl Reader {
    pub fn identity(&mut self, tree: &Node) -> Result<(), Diagnostic> {
        if let Some(node) = tree.get("identity").filter(|node| node.flag() != Some(false)) {
            let identity = self.need_identity(node)?;
            if node.flag().is_none() {
                identity.most = identity.most.max(reader::count(node, "`identity`", 1..=limits::IN_PLAY)?);
            }
        }
        for item in tree.get("tokens").map_or(&[][..], Node::items) {
            let family = self.spec.families.iter().find(|(name, _)| *name == item.to_string());
            let kinds = match family {
                Some((_, kinds)) => kinds.clone(),
                None => vec![self.spec.find_kind(&item.to_string()).map_err(|fault| fault.at(item.origin.place()))?],
            };
            self.need_identity(item)?.tokens.extend(kinds);
        }
        Ok(())
    }

    /// Gives the pieces in play identities, for the sake of what is written at `cause`.
    pub(super) fn need_identity(&mut self, cause: &Node) -> Result<&mut IdentitySpec, Diagnostic> {
        let spec = &mut self.spec;
        let identity = match spec.identity.take() {
            Some(identity) => identity,
            None => {
                let boards = || spec.zones.iter().filter(|zone| zone.is_in_play());
                let cells: usize = boards().map(|zone| zone.span.len()).sum();
                let pieces: usize = boards().flat_map(|zone| &zone.start).map(|start| start.count).sum();
                if pieces > limits::IN_PLAY {
                    let limit = limits::IN_PLAY;
                    let message = format!("this tells pieces apart, and {pieces} start in play: the limit is {limit}");
                    return Err(Diagnostic::past_limit(message).at(cause.origin.place()));
                }
                let (is_stacked, attached) = (boards().any(|zone| zone.many), Zone::at(spec.zones.len()));
                spec.zones.push(ZoneSpec {
                    name: "attached".into(),
                    title: "attached".into(),
                    seen_by: SeenBy::All,
                    viewers: spec.everyone(),
                    mask: vec![0; spec.geometry.width],
                    drawing: Drawing { how: DrawAs::Nothing, ..Drawing::default() },
                    ..ZoneSpec::default()
                });
                let most = (2 * cells.max(pieces)).clamp(USUAL, limits::IN_PLAY);
                IdentitySpec { most, is_stacked, attached, tokens: Vec::new() }
            }
        };
        Ok(spec.identity.insert(identity))
    }
}
