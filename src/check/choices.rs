//! The numbers of players and the options' values that a ruleset is tried under.

use crate::spec::{Choice, Settings, Spec, identifier};
use crate::state::Rng;

/// Combinations of several changes, beyond those of one.
const COMBINATIONS: usize = 24;
/// Values of one option.
const VALUES: usize = 32;

/// One thing to choose: an option, or without a name the number of players. Its usual value is left out.
struct Axis {
    option: Option<String>,
    values: Vec<String>,
}

/// Each change alone, then changes together. Each comes with its spelling on the command line.
pub fn others(spec: &Spec, fixed: &Settings) -> Vec<(Settings, String)> {
    let axes = axes(spec, fixed);
    // A pick holds for each axis 0 for the usual value, or the place of another, from 1.
    let mut picks: indexmap::IndexSet<Vec<usize>> = [vec![0; axes.len()]].into();
    for (at, axis) in axes.iter().enumerate() {
        picks.extend(
            (1..=axis.values.len()).map(|value| (0..axes.len()).map(|it| value * usize::from(it == at)).collect()),
        );
    }
    let (most, mut rng) = (picks.len() + COMBINATIONS, Rng::new(0, 0));
    // So many draws all but surely find every combination, where there are few enough to try them all.
    for _ in 0..40 * COMBINATIONS {
        if picks.len() < most {
            picks.insert(axes.iter().map(|axis| rng.below(axis.values.len() + 1)).collect());
        }
    }
    let settings = |pick: &Vec<usize>| {
        let (mut settings, mut words) = (fixed.clone(), Vec::new());
        let chosen = axes.iter().zip(pick).filter_map(|(axis, at)| Some((axis, axis.values.get(at.checked_sub(1)?)?)));
        for (axis, value) in chosen {
            words.push(axis.option.as_ref().map_or(format!("--players {value}"), |it| format!("--set {it}={value}")));
            match &axis.option {
                Some(name) => settings.set.push((name.clone(), value.clone())),
                None => settings.players = value.parse().ok(),
            }
        }
        (settings, words.join(" "))
    };
    picks.iter().skip(1).map(settings).collect()
}

fn axes(spec: &Spec, fixed: &Settings) -> Vec<Axis> {
    let counts = spec.players.clone().filter(|&count| fixed.players.is_none() && count != spec.seats.len());
    let players = Axis { option: None, values: counts.map(|count| count.to_string()).collect() };
    let plain = |name: &str| identifier(&name.to_lowercase());
    let free =
        spec.options.iter().filter(|option| fixed.set.iter().all(|(name, _)| plain(name) != plain(&option.name)));
    let options = free.map(|option| {
        let ends = option.min.into_iter().chain(option.max).map(Choice::Number).filter(|_| option.values.is_empty());
        let values = option.values.iter().cloned().chain(ends).filter(|value| *value != option.chosen);
        Axis { option: Some(option.name.clone()), values: values.take(VALUES).map(|it| it.to_string()).collect() }
    });
    std::iter::once(players).chain(options).collect()
}
