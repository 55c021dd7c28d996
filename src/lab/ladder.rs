//! How much skill counts: what each bot of a ladder gains over the one below.

use super::evidence::Contest;
use super::stats::{self, ALPHA};
use super::{Estimate, Summary, Topic};
use crate::diagnostic::prose;

/// A bot among those of the rung below, beside one of them in its place on the same deals.
pub struct Rung<'a> {
    pub bot: &'a str,
    pub below: &'a str,
    pub games: u64,
    /// Its win rate, and that of the bot below.
    pub rates: [Estimate; 2],
    pub gain: Estimate,
    /// None if that may be luck. Draws and points count here too.
    pub is_stronger: Option<bool>,
}

impl Rung<'_> {
    pub fn verdict(&self) -> &'static str {
        match self.is_stronger {
            Some(true) => "stronger",
            Some(false) => "weaker",
            None => "unclear",
        }
    }
}

impl<'a> Summary<'a> {
    /// From the second lowest up.
    pub fn rungs(&self) -> Vec<Rung<'a>> {
        let rung = |(bots, contest): (&'a [String], &Contest)| {
            let games = contest.lead.games;
            let lead = contest.lead.sums.paired_rates(games, ALPHA);
            Rung {
                bot: &bots[1],
                below: &bots[0],
                games,
                rates: contest.wins.map(|wins| stats::rate(wins, games)),
                gain: contest.gain.paired_rates(games, ALPHA),
                is_stronger: lead.excludes_zero().then_some(lead.value > 0.0),
            }
        };
        self.plan.ladder.windows(2).zip(&self.tally.evidence.ladder).map(rung).collect()
    }

    pub(super) fn skill(&self) -> Option<String> {
        let rungs = self.rungs();
        let (top, clear) = (rungs.last()?, || rungs.iter().filter(|rung| rung.is_stronger == Some(true)));
        let step = |rung: &Rung| {
            let [own, other] = rung.rates.map(|rate| Topic::Bots.spell(rate.value));
            format!("{} wins {own} where {} wins {other}", rung.bot, rung.below)
        };
        let steps = prose::all_of(clear().map(step));
        let hidden =
            |rung: &Rung| format!("a gain of up to {:.0} points could have been missed", 100.0 * rung.gain.high);
        Some(match clear().count() {
            0 => {
                let widest = rungs.iter().max_by(|a, b| a.gain.high.total_cmp(&b.gain.high))?;
                format!(
                    "No bot of the ladder clearly beats the one below, so skill may count for little; {}.",
                    hidden(widest)
                )
            }
            count if count == rungs.len() => format!("Skill counts at every step of the ladder: {steps}."),
            count => {
                let ceiling = match top.is_stronger {
                    None => {
                        format!(" At the top, {} is not clearly better than {}; {}.", top.bot, top.below, hidden(top))
                    }
                    Some(false) => format!(" At the top, {} is worse than {}.", top.bot, top.below),
                    Some(true) => String::new(),
                };
                format!("Skill counts at {count} of the ladder's {} steps: {steps}.{ceiling}", rungs.len())
            }
        })
    }
}
