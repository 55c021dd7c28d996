//! What `learn` says, for the terminal and for programs.

use serde_json::{Value, json};

use super::json::{interval, rounded};
use super::text::columns;
use crate::bots::is_built_in;
use crate::bots::learn::{Review, Trial, USUAL_EFFORT};
use crate::diagnostic::{limits, prose};
use crate::game::Rules;
use crate::lab::{RulesetInfo, Topic, rate};
use crate::scene::text::{self, BOLD, PLAIN, WIDTH, paint};
use crate::script::Hook;

pub struct LessonReport<'a> {
    pub rules: &'a Rules,
    pub effort: u32,
    pub review: Review,
}

fn verdict(trial: &Trial) -> &'static str {
    match trial.is_stronger() {
        Some(true) => "stronger",
        Some(false) => "weaker",
        None => "no clear difference",
    }
}

impl LessonReport<'_> {
    fn setting(effort: u32) -> String {
        if effort == USUAL_EFFORT { ":learned".into() } else { format!(":learned:effort={effort}") }
    }

    /// Each with its key, and its rival's name.
    fn trials(&self) -> [(&'static str, &'static str, &Trial); 4] {
        [
            ("random", "random", &self.review.against_random),
            ("greedy", "greedy", &self.review.against_greedy),
            ("search", "mcts:30, by the same search", &self.review.against_search),
            ("less_effort", "a quarter of the effort", &self.review.against_less_effort),
        ]
    }

    fn findings(&self) -> Vec<String> {
        let Review { against_random, against_greedy, against_search, against_less_effort, .. } = &self.review;
        let (mut findings, setting) = (Vec::new(), Self::setting(self.effort));
        if against_random.is_stronger() != Some(true) {
            findings.push("What it learned is not clearly better than random play. Either choices matter little in this game, or it has not found how they do.".into());
        }
        if self.rules.script().has(Hook::Evaluate) {
            let how = match against_greedy.is_stronger() {
                Some(true) => "plays better than",
                Some(false) => "plays worse than",
                None => "is not clearly better or worse than",
            };
            findings.push(format!(
                "It {how} the script's `evaluate`, which bots go by unless they are named with `{setting}`."
            ));
        } else if self.effort == USUAL_EFFORT {
            let uses = |is_so: bool| if is_so { "will use it" } else { "will not use it unless named with `:learned`" };
            let by_lab = uses(against_greedy.is_stronger() == Some(true));
            let by_levels = uses(against_search.is_stronger() == Some(true) && !is_built_in(self.rules));
            findings.push(format!("The bot of `playtest` {by_lab}. `easy`, `medium` and `hard` {by_levels}."));
        } else {
            findings.push(format!("Bots use it when they are named with `{setting}`."));
        }
        let more = (4 * self.effort).min(limits::EFFORT);
        findings.push(match against_less_effort.is_stronger() {
            Some(true) => format!(
                "More effort is likely to help, since it beats what a quarter of this taught: try `--effort {more}`."
            ),
            _ => {
                "There is no sign that more effort would help: it does not clearly beat what a quarter of this taught."
                    .into()
            }
        });
        findings
    }

    pub fn json(&self) -> Value {
        let trial = |(key, _, it): (&str, _, &Trial)| {
            let [own, rivals] = it.rates().map(rounded);
            let interval = interval(rate(it.wins, it.games));
            let figures = json!({ "games": it.games, "wins": it.wins, "rate": own, "interval": interval, "rival_rate": rivals, "verdict": verdict(it) });
            (key.to_owned(), figures)
        };
        let matters =
            self.review.matters.iter().map(|(what, weight)| json!({ "what": what, "weight": rounded(*weight) }));
        json!({
            "game": self.rules.spec().name,
            "fingerprint": self.rules.fingerprint(),
            "effort": self.effort,
            "games": self.review.games,
            "positions": self.review.positions,
            "against": self.trials().map(trial).into_iter().collect::<serde_json::Map<_, _>>(),
            "more_effort_helps": self.review.against_less_effort.is_stronger() == Some(true),
            "matters": matters.collect::<Value>(),
            "findings": self.findings(),
        })
    }

    pub fn text(&self) -> String {
        let games = prose::counted(self.review.games as usize, "game");
        let mut lines = vec![paint(BOLD, &RulesetInfo::of(self.rules).heading())];
        lines.push(format!("greedy{}, after {games} against itself", Self::setting(self.effort)));
        let mut rows = vec![["against", "games", "it wins", "a rival wins"].map(String::from).to_vec()];
        for (_, rival, trial) in self.trials() {
            let [own, rivals] = trial.rates().map(|rate| Topic::Bots.spell(rate));
            rows.push(vec![format!("  {rival}"), trial.games.to_string(), own, rivals, verdict(trial).into()]);
        }
        lines.extend(columns(&rows, 1..4));
        if !self.review.matters.is_empty() {
            let row = |(what, weight): &(String, f64)| {
                let way = if *weight > 0.0 { "good" } else { "bad" };
                vec![format!("  {what}"), way.into(), "#".repeat((10.0 * weight.abs()).round() as usize)]
            };
            let heading = vec!["What it finds to matter".into()];
            lines.extend(columns(
                &[heading].into_iter().chain(self.review.matters.iter().map(row)).collect::<Vec<_>>(),
                0..0,
            ));
        }
        lines.push(String::new());
        for finding in self.findings() {
            lines.extend(text::hang("- ", text::wrap(&paint(PLAIN, &finding), WIDTH - 2)));
        }
        text::join(&lines)
    }
}
