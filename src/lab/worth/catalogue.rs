//! What a report on worth needs to know of the kinds, so that shards can be merged where the rules are not.

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::spec::{Atom, Attribute, NONE, Spec, Ty, identifier};

/// An attribute with one of these names is taken for the cost.
const COSTS: [&str; 4] = ["cost", "price", "mana", "mana_cost"];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Catalogue {
    /// The attribute that holds the cost.
    pub cost: Option<String>,
    /// Each kind's name, and its cost.
    pub kinds: Vec<(String, Option<i64>)>,
}

fn is_amount(attribute: &Attribute) -> bool {
    attribute.is_cost || matches!(attribute.ty, Ty::NUMBER | Ty::Optional(Atom::Number))
}

impl Catalogue {
    /// With no `cost` named, it takes an attribute that looks like one.
    pub fn of(spec: &Spec, cost: Option<&str>) -> Result<Self, Diagnostic> {
        let amounts = || spec.attributes.iter().filter(|it| is_amount(it));
        let plain = |name: &str| identifier(&name.to_lowercase());
        let named = |name: &str| amounts().find(|it| plain(&it.name) == plain(name));
        let unknown = |name: &str| {
            let fault = Diagnostic::error(format!("the kinds have no number `{name}` to take for their cost"));
            fault.lacking(name).suggest(name, amounts().map(|it| &it.name))
        };
        let attribute = match cost {
            Some(name) => Some(named(name).ok_or_else(|| unknown(name))?),
            None => COSTS.into_iter().find_map(named).or_else(|| amounts().find(|it| it.is_cost)),
        };
        let cost_of = |kind: usize| match &attribute?.values[kind][..] {
            [] => None,
            units if attribute?.is_cost => Some(units.len() as i64),
            [number, ..] => Some(*number).filter(|&number| number != NONE),
        };
        let kinds = spec.kinds.iter().enumerate().map(|(at, kind)| (kind.name.clone(), cost_of(at))).collect();
        Ok(Self { cost: attribute.map(|it| it.name.clone()), kinds })
    }
}
