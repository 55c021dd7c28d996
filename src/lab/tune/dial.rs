//! What is varied, and over which values.

use std::str::FromStr;

use indexmap::IndexSet;

use crate::diagnostic::{Cause, Diagnostic, Error, limits, printable};
use crate::game::Rules;
use crate::spec::yaml::Node;
use crate::spec::{Atom, OptionSpec, Settings, Spec, identifier};

/// So many of a dial's values are tried, to see whether any can be set.
const PROBES: usize = 24;
const PLAYERS: &str = "players";

/// For each dial, the place of its value.
pub type Setting = Vec<usize>;

/// As `--vary` gives it: `size=5,7`, `komi=0..20`, `life=10..50:5`, or an option's name alone.
#[derive(Clone, Debug)]
pub struct Variation {
    pub name: String,
    /// Empty for all that the ruleset allows.
    pub values: Vec<String>,
}

impl FromStr for Variation {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if !text.contains('=') && !text.trim().is_empty() {
            return Ok(Self { name: text.trim().into(), values: Vec::new() });
        }
        let ((name, list), mut values) = (Settings::pair(text)?, IndexSet::new());
        for item in Self::split(&list) {
            match range(&item) {
                _ if item.is_empty() => {
                    return Err(format!("a value of `{name}` is missing, as in {name}=0..20 or {name}=5,7"));
                }
                Some(numbers) => values.extend(numbers?),
                None => _ = values.insert(item),
            }
            if values.len() > limits::DIAL_VALUES {
                return Err(too_many());
            }
        }
        Ok(Self { name, values: values.into_iter().collect() })
    }
}

impl Variation {
    /// Splits values at commas, except within YAML's brackets.
    pub fn split(list: &str) -> Vec<String> {
        let mut depth = 0;
        let is_between = |c: char| {
            depth += i32::from("[{".contains(c)) - i32::from("]}".contains(c));
            c == ',' && depth == 0
        };
        list.split(is_between).map(|value| value.trim().into()).collect()
    }
}

fn too_many() -> String {
    format!("that is more than the limit of {} values; take bigger steps, as in 0..1000:10", limits::DIAL_VALUES)
}

/// None if this is no range.
fn range(text: &str) -> Option<Result<Vec<String>, String>> {
    let (first, rest) = text.split_once("..").filter(|_| !text.starts_with(['[', '{', '"', '\'']))?;
    let (last, step) = rest.split_once(':').unwrap_or((rest, "1"));
    let [first, last, step] = [first, last.trim_start_matches('='), step].map(|it| it.trim().parse::<i64>().ok());
    Some(match (first, last, step) {
        (Some(first), Some(last), _) if first > last => {
            Err(format!("the range {text} is empty; write it as {last}..{first}"))
        }
        (Some(first), Some(last), Some(step @ 1..)) => numbers(first, last, step).ok_or_else(too_many),
        _ => Err(format!("`{text}` is no range of whole numbers, such as 0..20, or 0..100:5 for steps of 5")),
    })
}

fn numbers(first: i64, last: i64, step: i64) -> Option<Vec<String>> {
    let is_few = first.abs_diff(last) / step.unsigned_abs() < limits::DIAL_VALUES as u64;
    is_few.then(|| (first..=last).step_by(step as usize).map(|number| number.to_string()).collect())
}

/// One thing that is varied.
pub struct Dial {
    pub name: String,
    /// If they are numbers, from the lowest.
    pub values: Vec<String>,
    /// None unless all are numbers.
    pub numbers: Option<Vec<f64>>,
    /// What the rules have now, if that can be told.
    pub present: Option<String>,
    is_players: bool,
}

fn plain(name: &str) -> String {
    identifier(&name.to_lowercase())
}

impl Dial {
    pub(super) fn all(variations: &[Variation], rules: &Rules) -> Result<Vec<Self>, Error> {
        let mut dials: Vec<Self> = Vec::new();
        for variation in variations {
            if dials.iter().any(|dial| plain(&dial.name) == plain(&variation.name)) {
                let fault = Diagnostic::error(format!("`{}` is varied twice", variation.name));
                return Err(fault.help("give all its values at once, as in 0..5,10").into());
            }
            let dial = Self::of(variation, rules.spec())?;
            dial.check(rules)?;
            dials.push(dial);
        }
        Ok(dials)
    }

    fn of(Variation { name, values }: &Variation, spec: &Spec) -> Result<Self, Diagnostic> {
        let option = spec.options.iter().find(|option| plain(&option.name) == plain(name));
        let is_players = option.is_none() && name.eq_ignore_ascii_case(PLAYERS);
        let mut values = match option {
            _ if !values.is_empty() => Some(values.clone()),
            Some(option) => allowed(option),
            None if is_players => Some(spec.players.clone().map(|count| count.to_string()).collect()),
            None => None,
        }
        .ok_or_else(|| {
            let fault = Diagnostic::error(format!("the rules do not say which values `{name}` may take"));
            fault.help(format!("give them, as in `--vary {name}=0..20`"))
        })?;
        let number = |value: &String| value.parse::<i64>().ok();
        if values.iter().all(|value| number(value).is_some()) {
            values.sort_by_key(number);
        }
        let present = match option {
            Some(option) => Some(option.chosen.to_string()),
            None if is_players => Some(spec.seats.len().to_string()),
            None => at_path(spec, name),
        };
        let numbers = values.iter().map(|value| number(value).map(|it| it as f64)).collect();
        Ok(Self { name: name.clone(), values, numbers, present, is_players })
    }

    /// Refuses a name that no value can be given, and one that only adds something that the script knows nothing of.
    fn check(&self, rules: &Rules) -> Result<(), Error> {
        let load = |at: usize| rules.with_settings(&self.set(at, rules.spec().settings.clone())?);
        let mut others = (0..self.values.len()).step_by(self.values.len().div_ceil(PROBES));
        let varied = load(self.home()).or_else(|error| others.find_map(|at| load(at).ok()).ok_or(error))?;
        let sections = |spec: &Spec| -> [Vec<String>; 4] {
            [
                spec.attributes.iter().map(|it| it.name.clone()).collect(),
                spec.vars.iter().map(|it| it.name.clone()).collect(),
                spec.lots.iter().map(|it| it.name.clone()).collect(),
                spec.kinds.iter().map(|it| it.name.clone()).collect(),
            ]
        };
        let steps: Vec<String> = self.name.split('.').skip(1).map(plain).collect();
        for (known, now) in sections(rules.spec()).iter().zip(sections(varied.spec())) {
            if let Some(new) = now.iter().find(|name| !known.contains(name) && steps.contains(&plain(name))) {
                let message = format!("the rules have no `{new}`, so varying `{}` would change nothing", self.name);
                return Err(Diagnostic::error(message).lacking(new).suggest(new, known).into());
            }
        }
        Ok(())
    }

    pub(super) fn set(&self, at: usize, mut settings: Settings) -> Result<Settings, Diagnostic> {
        let value = &self.values[at];
        if self.is_players {
            let refused = |_| Diagnostic::error(format!("`{value}` is not a number of players")).because(Cause::Syntax);
            return Ok(Settings { players: Some(value.parse().map_err(refused)?), ..settings });
        }
        settings.set.retain(|(name, _)| plain(name) != plain(&self.name));
        settings.set.push((self.name.clone(), value.clone()));
        Ok(settings)
    }

    pub fn is_present(&self, at: usize) -> bool {
        self.present.as_ref().is_some_and(|present| present.eq_ignore_ascii_case(&self.values[at]))
    }

    /// The lowest number, and how far the highest is from that.
    fn extent(numbers: &[f64]) -> (f64, f64) {
        (numbers[0], (numbers[numbers.len() - 1] - numbers[0]).max(1.0))
    }

    /// How far a value is from the present one: about 1 for the whole range, and for any other word.
    pub(super) fn change(&self, at: usize) -> f64 {
        let Some(numbers) = &self.numbers else { return f64::from(u8::from(!self.is_present(at))) };
        // What the YAML leaves out, such as a count of pieces, is mostly 0.
        let present = self.present.as_ref().and_then(|it| it.parse().ok()).filter(|it: &f64| it.is_finite());
        (numbers[at] - present.unwrap_or(0.0)).abs() / Self::extent(numbers).1
    }

    /// The value that is the least change.
    pub(super) fn home(&self) -> usize {
        (0..self.values.len()).min_by(|&a, &b| self.change(a).total_cmp(&self.change(b))).unwrap_or(0)
    }

    /// Where a number lies, from -1 to 1.
    pub(super) fn place(&self, at: usize) -> Option<f64> {
        let numbers = self.numbers.as_ref()?;
        let (lowest, width) = Self::extent(numbers);
        Some(2.0 * (numbers[at] - lowest) / width - 1.0)
    }
}

fn allowed(option: &OptionSpec) -> Option<Vec<String>> {
    match &option.values[..] {
        [] => numbers(option.min?, option.max?, 1),
        values => Some(values.iter().map(ToString::to_string).collect()),
    }
}

/// The value at a YAML path.
fn at_path(spec: &Spec, path: &str) -> Option<String> {
    fn child<'n>(node: &'n Node, step: &str) -> Option<&'n Node> {
        match node.entries().find(|(key, _)| key.to_lowercase() == step.to_lowercase()) {
            Some((_, entry)) => Some(&entry.node),
            None if node.is_list() => node.items().get(step.parse::<usize>().ok()?),
            // `round: 1` is short for `round: { start: 1 }`.
            None => (step == "start" && !node.is_map()).then_some(node),
        }
    }
    let written = path.split('.').try_fold(&spec.tree, child).map(ToString::to_string);
    // A kind may have an attribute from its family, or by default.
    written.or_else(|| {
        let (kind, attribute) = path.strip_prefix("kinds.")?.split_once('.')?;
        let attribute = spec.attributes.iter().find(|it| plain(&it.name) == plain(attribute))?;
        let value = attribute.values[spec.find_kind(kind).ok()?.index()].first()?;
        attribute.ty.item().filter(|&atom| atom == Atom::Number).map(|atom| spec.spell(atom, *value))
    })
}

/// "size=7, komi=5"
pub fn spell(dials: &[Dial], setting: &Setting) -> String {
    let pairs = dials.iter().zip(setting).map(|(dial, &at)| format!("{}={}", dial.name, dial.values[at]));
    printable(&pairs.collect::<Vec<_>>().join(", ")).into()
}

pub fn change(dials: &[Dial], setting: &Setting) -> f64 {
    dials.iter().zip(setting).map(|(dial, &at)| dial.change(at)).sum()
}

/// None if there are more than `most`.
pub fn every_setting(dials: &[Dial], most: usize) -> Option<Vec<Setting>> {
    dials.iter().try_fold(vec![Vec::new()], |settings: Vec<Setting>, dial| {
        let longer = |setting: Setting| (0..dial.values.len()).map(move |at| [&setting[..], &[at]].concat());
        (settings.len() * dial.values.len() <= most).then(|| settings.into_iter().flat_map(longer).collect())
    })
}

/// A setting, and those in which one dial is a step further or is left alone.
pub fn around(dials: &[Dial], setting: &Setting) -> Vec<Setting> {
    let turned = |(place, dial): (usize, &Dial)| {
        let at = setting[place];
        let values = [at, at.saturating_sub(1), (at + 1).min(dial.values.len() - 1), dial.home()];
        values.map(|value| [&setting[..place], &[value], &setting[place + 1..]].concat())
    };
    dials.iter().enumerate().flat_map(turned).collect::<IndexSet<_>>().into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_are_lists_and_ranges_with_both_ends() {
        let values = |text: &str| text.parse::<Variation>().map(|it| it.values.join(" "));
        assert_eq!(values("a=-1..2").unwrap(), "-1 0 1 2");
        assert_eq!(values("a=0..10:5, 7,5").unwrap(), "0 5 10 7");
        assert_eq!(values("a=[1..3, 5],x").unwrap(), "[1..3, 5] x");
        for text in ["a=3..1", "a=", "a=1,,2", "a=1..", "a=1..5:0", "a=0.5..2", "a=0..9223372036854775807", "=1"] {
            assert!(values(text).is_err(), "{text}");
        }
    }
}
