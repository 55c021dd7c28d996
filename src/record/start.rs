//! The tags that say which game a published record starts: its variant and its start position.

use super::{Record, Tag};
use crate::diagnostic::Diagnostic;
use crate::game::Layout;
use crate::spec::Spec;

/// The tag in which PGN and the formats that follow it give a start position.
const POSITION_TAG: &str = "FEN";
/// What a `Variant` tag says of a game that is none.
const USUAL: [&str; 5] = ["", "standard", "normal", "classical", "fromposition"];

impl Record {
    pub(super) fn check_variant(&self, spec: &Spec) -> Result<(), Diagnostic> {
        let Some(tag) = self.tag("Variant").filter(|_| self.is_published()) else { return Ok(()) };
        let plain = |name: &str| name.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let own = [&spec.name, &spec.title].into_iter().chain(&spec.published.variants).map(String::as_str);
        if own.chain(USUAL).any(|name| plain(name) == plain(&tag.value)) {
            return Ok(());
        }
        let fault =
            Diagnostic::error(format!("this game's `Variant` is {}, and {} is not that", tag.value, spec.title));
        Err(fault
            .at(tag.place.clone())
            .help("give that variant's `--rules`, which name it under `published: variants`"))
    }

    /// The start position that it gives, with its tag.
    pub(super) fn layout(&self, spec: &Spec) -> Result<Option<(Layout, &Tag)>, Diagnostic> {
        let own = spec.published.tag.as_deref();
        let is_foreign = self.is_published() && !own.is_some_and(|own| own.eq_ignore_ascii_case(POSITION_TAG));
        if let Some(tag) = self.tag(POSITION_TAG).filter(|_| is_foreign) {
            let fault = Diagnostic::error(format!("{} does not say how to read one", spec.title));
            return Err(unreadable(tag, fault.help("a ruleset says so under `published`")));
        }
        let Some(tag) = own.and_then(|name| self.tag(name)) else { return Ok(None) };
        Ok(Some((Layout::parse(spec, &tag.value).map_err(|fault| unreadable(tag, fault))?, tag)))
    }
}

pub(super) fn unreadable(tag: &Tag, fault: Diagnostic) -> Diagnostic {
    let message = format!("the start position in the tag `{}` cannot be read: {}", tag.name, fault.message);
    Diagnostic { message, ..fault }.at(tag.place.clone())
}
