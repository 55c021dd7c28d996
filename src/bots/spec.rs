//! Bots as the command line names them: `mcts:500:memory=4`.

use std::fmt;
use std::str::FromStr;

use super::greedy::{self, Greedy};
use super::search::{Budget, Search};
use super::{Bot, Method, Random, Repetitions, Thinker};
use crate::diagnostic::{limits, printable, prose};
use crate::game::{Rules, Runner};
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
}

impl BotSpec {
    /// A bot for one game: it remembers the positions that it has been in.
    pub fn build(&self, rules: &Rules, mut rng: Rng) -> Box<dyn Bot> {
        let (simulations, moves, memory) = match self.family {
            Family::Random => return Box::new(Random(rng)),
            Family::Greedy => {
                let method = Greedy::new(Runner::new(rules, Rng::new(rng.next_u64(), 0)));
                return thinker(method, self.memory, greedy::BREADTH, rng);
            }
            Family::Search(simulations) => (simulations, None, self.memory),
            Family::Level(level) => {
                let cost = if rules.script().obstacles().is_empty() { 1 } else { INTERPRETER_COST };
                (level.simulations, Some(LEVEL_MOVES / cost), self.memory.or(level.memory))
            }
        };
        let runner = Runner::new(rules, Rng::new(rng.next_u64(), 0));
        let method = Search::new(runner, Budget { simulations, moves, depth: self.depth });
        thinker(method, memory, (simulations as usize).min(1000), rng)
    }

    fn set(&mut self, setting: &str) -> Result<(), String> {
        let (name, value) = setting.split_once('=').unwrap_or((setting, ""));
        let known: &[&str] = match self.family {
            Family::Random => return Err("`random` takes no settings".into()),
            Family::Greedy => &["memory"],
            Family::Search(_) | Family::Level(_) => &["memory", "depth"],
        };
        if !known.contains(&name) {
            let help = prose::suggest(name, known).unwrap_or_default();
            return Err(format!("`{self}` has no setting `{name}`; {help}"));
        }
        let number = value.parse().ok().filter(|&number| number <= limits::GAME_MOVES);
        let number =
            number.ok_or_else(|| format!("`{name}` takes a number up to {}, as in `{name}=4`", limits::GAME_MOVES))?;
        *(if name == "memory" { &mut self.memory } else { &mut self.depth }) = Some(number);
        Ok(())
    }
}

fn thinker(method: impl Method + 'static, memory: Option<usize>, breadth: usize, rng: Rng) -> Box<dyn Bot> {
    let recall = memory.map_or(Recall::All, Recall::Last);
    Box::new(Thinker { method, recall, breadth, rng, repetitions: Repetitions::default(), moves: Vec::new() })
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
                Family::Search(parts.next_if(|part| !part.contains('=')).map_or(Ok(DEFAULT_SIMULATIONS), simulations)?)
            }
            name => Family::Level(LEVELS.iter().find(|level| level.name == name).ok_or_else(|| unknown(name))?),
        };
        let mut spec = Self { family, memory: None, depth: None };
        parts.try_for_each(|setting| spec.set(setting))?;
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
        self.depth.iter().try_for_each(|depth| write!(f, ":depth={depth}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bot_is_spelt_one_way() {
        let spelt = |text: &str| text.parse::<BotSpec>().unwrap().to_string();
        assert_eq!(spelt("MCTS:depth=2:memory=4"), "mcts:1000:memory=4:depth=2");
        for text in ["random", "greedy:memory=0", "mcts:7", "easy", "hard:memory=3"] {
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
        assert_eq!(refusal("random:memory=1"), "`random` takes no settings");
    }
}
