//! Finds the faults of a ruleset: by loading it under every choice that players have, and by playing it.

mod choices;
mod findings;
mod playouts;
mod secrets;
mod telling;

pub use findings::Finding;

use crate::diagnostic::{Diagnostic, Error, Severity, limits, prose};
use crate::game::Rules;
use crate::script::Obstacle;
use crate::spec::{Ability, Files, Settings};
use findings::Findings;
use playouts::Playouts;

/// Moves played in all, unless a number of games is asked for.
const MOVES: usize = 40_000;
const MOST_GAMES: usize = 2000;
/// How much dearer a move is taken to be on rhai.
const RHAI_COST: usize = 5;
/// Steps of compiled code in all, unless a number of games is asked for. Only a very slow script meets this.
const EFFORT: u64 = 20_000_000_000;
/// Likewise the bytes of rules that are loaded, over all choices of players and options.
const LOADED_BYTES: usize = 8 << 20;

pub struct Plan<'a> {
    /// What is set here is not varied.
    pub settings: Settings,
    pub seed: u64,
    /// For each choice of players and options.
    pub games: Option<usize>,
    pub interpret: bool,
    /// Where records will be saved, since they name the ruleset by its path from there.
    pub folder: &'a std::path::Path,
}

#[derive(Default)]
pub struct Report {
    pub findings: Vec<Finding>,
    pub obstacles: Vec<Obstacle>,
    /// The choices of players and options that loaded.
    pub loaded: usize,
    pub games: usize,
    pub moves: usize,
    pub ran_out_of_time: bool,
}

impl Report {
    pub fn count(&self, severity: Severity) -> usize {
        self.findings.iter().filter(|finding| finding.fault.severity == severity).count()
    }
}

/// Fails only if the ruleset does not load as planned; all else is in the report.
pub fn check(files: &Files, plan: &Plan) -> Result<Report, Error> {
    let usual = Rules::load(files.clone(), &plan.settings)?;
    let (mut report, mut findings) = (Report::default(), Findings::new(plan.folder));
    let effort = plan.games.is_none().then_some(EFFORT);
    let bytes: usize = files.layers().flat_map(|it| it.script.iter().chain([&it.yaml])).map(|it| it.text.len()).sum();
    let mut loaded = vec![(usual.clone(), String::new())];
    for ((settings, label), tried) in choices::others(usual.spec(), &plan.settings).into_iter().zip(1..) {
        report.ran_out_of_time |= effort.is_some() && tried * bytes > LOADED_BYTES;
        if report.ran_out_of_time {
            break;
        }
        findings.choice.clone_from(&label);
        match Rules::load(files.clone(), &settings) {
            Ok(rules) => loaded.push((rules, label)),
            Err(error) => error.faults.into_iter().for_each(|fault| findings.add(fault)),
        }
    }
    // A line that would fail under one choice may be meant for the others, unless it would under all.
    for (rules, label) in &loaded {
        findings.choice.clone_from(label);
        for warning in rules.script().doomed() {
            let spot = warning.spot();
            let is_doomed = |rules: &Rules| rules.script().doomed().iter().any(|other| other.spot() == spot);
            let severity = if loaded.iter().all(|it| is_doomed(&it.0)) { Severity::Error } else { Severity::Warning };
            findings.add(Diagnostic { severity, ..warning.clone() });
        }
    }
    findings.choice.clear();
    // A function that only one option's patch brings into use is not unused.
    for warning in &usual.script().slips {
        let warns = |rules: &Rules| rules.script().slips.iter().any(|other| other.message == warning.message);
        if loaded.iter().all(|(rules, _)| warns(rules)) {
            findings.add(warning.clone());
        }
    }
    for obstacle in loaded.iter().flat_map(|(rules, _)| rules.script().obstacles()) {
        if report.obstacles.iter().all(|known| known.hook != obstacle.hook) {
            report.obstacles.push(obstacle.clone());
        }
    }

    let slow = plan.interpret || report.obstacles.iter().any(|obstacle| obstacle.hook != "captures");
    let budget = if slow { MOVES / RHAI_COST } else { MOVES };
    let mut playouts = Playouts::new(plan.seed, findings, effort);
    report.loaded = loaded.len();
    for (index, (rules, label)) in loaded.into_iter().enumerate() {
        // The usual game gets as much as all the others together.
        let shares = if index == 0 { report.loaded.min(2) } else { 2 * (report.loaded - 1) };
        let limits = plan.games.map_or((MOST_GAMES / shares, budget / shares), |games| (games, usize::MAX));
        playouts.findings.choice = label;
        report.ran_out_of_time |= !playouts.run(&if plan.interpret { rules.interpreted() } else { rules }, limits);
    }
    (report.games, report.moves) = (playouts.games, playouts.moves);
    playouts.findings.choice.clear();
    // What lies beyond a fault was never reached, and would only seem unused.
    if !playouts.findings.has_error() && !report.ran_out_of_time {
        unused(&usual, &playouts).into_iter().for_each(|warning| playouts.findings.add(warning));
    }
    report.findings = playouts.findings.finish();
    Ok(report)
}

fn unused(rules: &Rules, playouts: &Playouts) -> Vec<Diagnostic> {
    let (spec, games) = (rules.spec(), prose::counted(playouts.games, "random game"));
    let actions = spec.actions.iter().filter(|action| !playouts.offered.contains(&action.name)).map(|action| {
        Diagnostic::warning(format!("the action `{}` was never legal in {games}", action.name))
            .at(spec.place_of("actions", &action.name))
            .help(format!("offer it with `g.offer(\"{}\", ...)`, and check the conditions on it", action.written))
    });
    let kinds: Vec<_> = spec.kinds.iter().map(|it| &it.name).filter(|name| !playouts.used.contains(*name)).collect();
    let kinds = kinds.first().map(|first| {
        Diagnostic::warning(format!(
            "no {} came into play in {games}",
            prose::either(kinds.iter().map(|it| format!("`{it}`")))
        ))
        .at(spec.place_of("kinds", first))
        .help("give some to a zone's `start`, `put` one in the script, or remove the kind")
        .suggest(
            first,
            prose::nearest(first, spec.kinds.iter().map(|it| &it.name).filter(|it| playouts.used.contains(*it))),
        )
    });
    let is_idle = |it: &Ability| {
        let (kind, event) = (spec.kind_name(it.kind(spec)), spec.words.text(it.event(spec)));
        playouts.used.contains(kind) && !playouts.fired.contains(&(kind.into(), event.into()))
    };
    let abilities = spec.all_abilities().filter(is_idle).take(limits::FAULTS).map(|it| {
        let (kind, event) = (spec.kind_name(it.kind(spec)), spec.words.text(it.event(spec)));
        Diagnostic::warning(format!("{kind}'s ability at `{event}` never fired in {games}"))
            .at(rules.place_of_ability(it))
            .help(format!("check that `g.raise(\"{event}\", ...)` reaches this card, and that it can come into play"))
    });
    actions.chain(kinds).chain(abilities).collect()
}
