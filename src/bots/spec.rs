//! Bots as the command line names them: `mcts:500:memory=4`.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use super::learn::{Course, Halt, Learner, Rival, USUAL_EFFORT};
use super::lookahead::{Budget, Judge};
use super::thinker::{Bot, Random, Thinker};
use super::value::Model;
use crate::diagnostic::{limits, printable, prose};
use crate::game::Rules;
use crate::script::Hook;
use crate::spec::{Files, Home};
use crate::state::{Recall, Rng};

const DEFAULT_SIMULATIONS: u32 = 1000;
/// About how many times longer a move takes on rhai than compiled.
const INTERPRETER_COST: u64 = 25;

/// A search that answers within about a second in any game.
#[derive(Debug, PartialEq, Eq)]
struct Level {
    name: &'static str,
    simulations: u32,
    memory: Option<usize>,
}

const LEVEL_MOVES: u64 = 150_000;
const LEVELS: [Level; 3] = [
    Level { name: "easy", simulations: 30, memory: Some(2) },
    Level { name: "medium", simulations: 500, memory: Some(6) },
    Level { name: "hard", simulations: 30_000, memory: None },
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    Random,
    Greedy,
    Search(u32),
    Level(&'static Level),
}

/// A bot's name and settings.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BotSpec {
    family: Family,
    memory: Option<usize>,
    depth: Option<usize>,
    is_learned: bool,
    effort: Option<u32>,
}

/// A bot that has learned all that it is going to.
#[derive(Clone)]
pub struct ReadyBot {
    pub spec: BotSpec,
    model: Option<Arc<Model>>,
}

impl BotSpec {
    pub const RANDOM: Self = Self::plain(Family::Random);
    pub const GREEDY: Self = Self::plain(Family::Greedy);
    pub const LEARNED: Self = Self { is_learned: true, ..Self::GREEDY };

    const fn plain(family: Family) -> Self {
        Self { family, memory: None, depth: None, is_learned: false, effort: None }
    }

    /// A bot for one game: it remembers the positions that it has been in. If it must learn, it does so when it first
    /// has to think.
    pub fn build(&self, rules: &Rules, rng: Rng) -> Box<dyn Bot> {
        if !self.may_learn(rules) {
            return ReadyBot { spec: self.clone(), model: None }.build(rules, rng);
        }
        let (spec, own_rules) = (self.clone(), rules.clone());
        Box::new(self.thinker(rules, Judge::Playouts, rng).judging_by(Box::new(move |stop| {
            match spec.prepare(&own_rules, &Learner::new(&own_rules, 0, stop), &[spec.course()]) {
                Ok(ready) => Ok(ready.first().map(|ready| ready.judge(&own_rules))),
                Err(Halt::Stopped) => Ok(None),
                Err(Halt::Failed(fault)) => Err(fault),
            }
        })))
    }

    pub fn course(&self) -> Course {
        Course::of(self.effort.unwrap_or(USUAL_EFFORT))
    }

    /// Whether it is told to learn, or is a level with no `evaluate` to go by.
    fn may_learn(&self, rules: &Rules) -> bool {
        self.is_learned
            || matches!(self.family, Family::Level(_)) && !rules.script().has(Hook::Evaluate) && !is_built_in(rules)
    }

    /// The bot as each of these courses leaves it; or only one, if it does not learn. A level learns only if the
    /// first course shows that to be of use.
    pub fn prepare(&self, rules: &Rules, learner: &Learner, courses: &[Course]) -> Result<Vec<ReadyBot>, Halt> {
        let ready = |model| ReadyBot { spec: self.clone(), model };
        if self.is_learned || self.may_learn(rules) && learner.helps(courses[0], Rival::Search)? {
            return courses.iter().map(|&course| Ok(ready(Some(learner.lesson(course)?.model.clone())))).collect();
        }
        Ok(vec![ready(None)])
    }

    /// How much it searches, and how much it remembers unless it is told otherwise.
    pub(super) fn means(&self, rules: &Rules) -> (Option<Budget>, Option<usize>) {
        match self.family {
            Family::Random | Family::Greedy => (None, None),
            Family::Search(simulations) => (Some(Budget { simulations, moves: None, depth: self.depth }), None),
            Family::Level(&Level { simulations, memory, .. }) => {
                let cost = if rules.script().obstacles().is_empty() { 1 } else { INTERPRETER_COST };
                (Some(Budget { simulations, moves: Some(LEVEL_MOVES / cost), depth: self.depth }), memory)
            }
        }
    }

    fn thinker(&self, rules: &Rules, judge: Judge, rng: Rng) -> Thinker {
        let (budget, memory) = self.means(rules);
        Thinker::new(rules, judge, budget, self.memory.or(memory).map_or(Recall::All, Recall::Last), rng)
    }

    fn set(&mut self, setting: &str) -> Result<(), String> {
        let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
        let known: &[&str] = match self.family {
            Family::Random => return Err("`random` takes no settings".into()),
            Family::Greedy => &["memory", "learned", "effort"],
            Family::Search(_) | Family::Level(_) => &["memory", "depth", "learned", "effort"],
        };
        if !known.contains(&name) {
            let help = prose::suggest(name, known).unwrap_or_default();
            return Err(format!("`{self}` has no setting `{name}`; {help}"));
        }
        let number = || {
            let number = value.parse().ok().filter(|&number| number <= limits::GAME_MOVES);
            number.ok_or_else(|| format!("`{name}` takes a number up to {}, as in `{name}=4`", limits::GAME_MOVES))
        };
        match name {
            "memory" => self.memory = Some(number()?),
            "depth" => self.depth = Some(number()?),
            "learned" if setting == name => self.is_learned = true,
            "learned" => return Err("`learned` takes no value; to learn more or less, add `:effort=200`".into()),
            _ => {
                let effort = value.parse().ok().filter(|effort| (1..=limits::EFFORT).contains(effort));
                let refusal =
                    || format!("`effort` takes a percentage from 1 to {}, as in `effort=200`", limits::EFFORT);
                self.effort = Some(effort.ok_or_else(refusal)?);
            }
        }
        Ok(())
    }
}

/// Whether these are the rules of a built-in game, wherever they were read from. Its players are not kept waiting.
pub fn is_built_in(rules: &Rules) -> bool {
    Files::open(Home::BuiltIn(rules.spec().name.clone())).is_ok_and(|files| files.fingerprint() == rules.fingerprint())
}

impl ReadyBot {
    pub fn has_learned(&self) -> bool {
        self.model.is_some()
    }

    /// A bot for one game of the rules that it was prepared for.
    pub fn build(&self, rules: &Rules, rng: Rng) -> Box<dyn Bot> {
        match self.spec.family {
            Family::Random => Box::new(Random(rng)),
            _ => Box::new(self.spec.thinker(rules, self.judge(rules), rng)),
        }
    }

    /// `greedy`, with this bot's judgement.
    pub fn greedy(&self) -> Self {
        Self { spec: BotSpec::GREEDY, ..self.clone() }
    }

    pub(super) fn judge(&self, rules: &Rules) -> Judge {
        self.model.as_ref().map_or_else(|| Judge::of(rules), |model| Judge::learned(model, rules.spec()))
    }
}

impl FromStr for BotSpec {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = printable(text.trim()).to_lowercase();
        let mut parts = text.split(':').peekable();
        let family = match parts.next().unwrap_or_default() {
            "random" => Family::Random,
            "greedy" => Family::Greedy,
            "mcts" => {
                let count = parts.next_if(|part| !part.contains('=') && !part.starts_with(char::is_alphabetic));
                Family::Search(count.map_or(Ok(DEFAULT_SIMULATIONS), simulations)?)
            }
            name => Family::Level(LEVELS.iter().find(|level| level.name == name).ok_or_else(|| unknown(name))?),
        };
        let mut spec = Self::plain(family);
        parts.try_for_each(|setting| spec.set(setting))?;
        if spec.effort.is_some() && !spec.is_learned {
            return Err("`effort` is that of learning, so it needs `:learned`".into());
        }
        Ok(spec)
    }
}

fn simulations(text: &str) -> Result<u32, String> {
    let count = text.parse().ok().filter(|count| (1..=limits::SIMULATIONS).contains(count));
    count.ok_or_else(|| format!("`mcts` takes from 1 to {} simulations, as in `mcts:1000`", limits::SIMULATIONS))
}

fn unknown(name: &str) -> String {
    let names = ["random", "greedy", "mcts:1000"].into_iter().chain(LEVELS.iter().map(|level| level.name));
    format!("there is no bot `{name}`; {}", prose::suggest(name, names).unwrap_or_default())
}

impl fmt::Display for BotSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.family {
            Family::Random => f.write_str("random"),
            Family::Greedy => f.write_str("greedy"),
            Family::Search(simulations) => write!(f, "mcts:{simulations}"),
            Family::Level(level) => f.write_str(level.name),
        }?;
        self.memory.iter().try_for_each(|memory| write!(f, ":memory={memory}"))?;
        self.depth.iter().try_for_each(|depth| write!(f, ":depth={depth}"))?;
        f.write_str(if self.is_learned { ":learned" } else { "" })?;
        self.effort.iter().try_for_each(|effort| write!(f, ":effort={effort}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_is_spelt_one_way() {
        let spelt = |text: &str| text.parse::<BotSpec>().unwrap().to_string();
        assert_eq!(spelt("MCTS:depth=2:memory=4"), "mcts:1000:memory=4:depth=2");
        assert_eq!(spelt("mcts:learned:memory=1"), "mcts:1000:memory=1:learned");
        for text in [
            "greedy:learned",
            "mcts:9:learned:effort=5",
            "random",
            "greedy:memory=0",
            "mcts:7",
            "easy",
            "hard:memory=3",
        ] {
            assert_eq!(spelt(text), text);
        }
    }

    #[test]
    fn a_wrong_name_or_setting_says_what_would_do() {
        let refusal = |text: &str| text.parse::<BotSpec>().unwrap_err();
        assert_eq!(refusal("gready"), "there is no bot `gready`; did you mean `greedy`?");
        assert_eq!(refusal("greedy:memroy=1"), "`greedy` has no setting `memroy`; did you mean `memory`?");
        assert!(refusal("mcts:0").contains("as in `mcts:1000`"));
        assert!(refusal("mcts:5:memory=-1").contains("as in `memory=4`"));
        assert!(refusal("greedy:effort=5").contains("needs `:learned`"));
        assert!(refusal("greedy:learned=5").contains("`:effort=200`"));
        assert_eq!(refusal("random:learned"), "`random` takes no settings");
    }
}
