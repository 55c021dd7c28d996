//! Findings on who has an edge. Each rests on a test of that very claim.

use super::evidence::Counted;
use super::result::{STARTER, WON};
use super::stats::{self, ALPHA};
use super::{Estimate, Summary, Topic};

/// Where luck alone could make a gap of this many points, there is no telling.
const HOPELESS: f64 = 25.0;
/// Fewer games against random bots would leave even a good bot in doubt.
const FEWEST_CONTROLS: u64 = 50;

impl<'a> Summary<'a> {
    /// Says so if the one bot that played is not shown to be better than random.
    pub(super) fn aimlessness(&self) -> Option<String> {
        let (Counted { games, sums }, wins) = (self.tally.evidence.control, self.tally.evidence.control_wins);
        let lead = sums.paired_rates(games, ALPHA);
        let is_skilled = lead.low > 0.0 || self.ruleset.seats.len() == 1 && lead.excludes_zero();
        let bot = self.bots.first().filter(|_| games >= FEWEST_CONTROLS && !is_skilled)?;
        let [own, other] = wins.map(|wins| Topic::Bots.spell(wins as f64 / games as f64));
        Some(format!(
            "The bot {bot} is not clearly better than random here, so these figures may say little about skilled play. \
             In {games} more games with any other seats random it won {own}, and a random bot in its place {other}."
        ))
    }

    fn keeps_unequal_bots_seated(&self) -> bool {
        self.plan.rivals().len() > 1 && !self.plan.rotate
    }

    pub(super) fn bots_in_seats(&self) -> Option<String> {
        (self.keeps_unequal_bots_seated() && self.tally.ledger.finished > 0 && !self.is_one_team()).then(|| {
            "Each bot kept its seat, so a seat's edge cannot be told from a bot's; `--rotate` parts them.".into()
        })
    }

    /// Of the pairs whose gap is too wide for luck, the winner and loser of the widest; or else the points that luck
    /// could make. Only the games that one of a pair won without the other tell them apart.
    fn extremes<'n>(&self, topic: Topic, names: &[&'n str]) -> Result<(&'n str, &'n str), f64> {
        let wins = |name: &str| self.tally.ledger.hits(topic, name) as f64;
        let critical = stats::critical(ALPHA / (names.len() * (names.len() - 1) / 2).max(1) as f64);
        let luck = |&(a, b): &(&str, &str)| {
            critical * (wins(a) + wins(b) - 2.0 * self.tally.evidence.won_together(topic, a, b) as f64).max(1.0).sqrt()
        };
        let gap = |&(a, b): &(&str, &str)| wins(a) - wins(b);
        let pairs = || names.iter().flat_map(|&a| names.iter().map(move |&b| (a, b))).filter(|(a, b)| a != b);
        let clear = pairs().filter(|pair| gap(pair) > luck(pair)).max_by(|a, b| gap(a).total_cmp(&gap(b)));
        clear
            .ok_or_else(|| 100.0 * pairs().map(|pair| luck(&pair)).fold(0.0, f64::max) / self.tally.ledger.games as f64)
    }

    /// The seat that has a clear edge.
    pub(super) fn favourite(&self) -> Option<&'a str> {
        self.extremes(Topic::Seats, &self.names(Topic::Seats)).ok().map(|(most, _)| most)
    }

    pub(super) fn seat_edge(&self) -> Option<String> {
        let seats = Some(self.names(Topic::Seats)).filter(|seats| seats.len() > 1 && self.tally.ledger.finished > 0)?;
        if self.is_one_team() {
            return Some(format!(
                "The seats win or lose together, and win {} of games.",
                self.share(Topic::Results, WON)
            ));
        }
        if self.keeps_unequal_bots_seated() {
            return None;
        }
        let (most, least) = match self.extremes(Topic::Seats, &seats) {
            Ok(extremes) => extremes,
            Err(HOPELESS..) => return Some("There are too few games to tell whether a seat has an edge.".into()),
            Err(luck) => {
                return Some(format!("No seat has a clear edge; a gap of up to {luck:.1} points could be luck."));
            }
        };
        let starts = self.tally.ledger.names(Topic::Starts).eq([most]);
        let aside = if starts { ", which always starts," } else { "" };
        let (high, low) = (self.share(Topic::Seats, most), self.share(Topic::Seats, least));
        Some(format!("Seat {most}{aside} has an edge: it wins {high} of games, and {least} {low}."))
    }

    pub(super) fn starter_edge(&self) -> Option<String> {
        let ledger = &self.tally.ledger;
        if self.names(Topic::Starts).is_empty() || self.names(Topic::FirstTurn).is_empty() || ledger.finished == 0 {
            return None;
        }
        let (seats, evidence) = (self.ruleset.seats.len(), &self.tally.evidence);
        let (lead, others) = (self.tally.starter_lead.mean(ledger.games, ALPHA), seats as f64 - 1.0);
        let is_kept = evidence.games == ledger.games;
        let fair =
            if is_kept { evidence.fair_lead(seats) } else { Some(lead).filter(|_| self.plan.rivals().len() < 2) };
        let is_telling = |it: &Estimate| it.excludes_zero() || 100.0 * (it.high - it.value) / others < HOPELESS;
        let Some(fair) = fair.filter(|it| ledger.games >= 10 && is_telling(it)) else {
            let why = if ledger.games < 100 { "There are too few games" } else { "Some seat or bot starts too seldom" };
            return Some(format!("{why} to tell whether going first matters."));
        };
        let starter = self.figure(Topic::FirstTurn, STARTER).estimate.value;
        let [share, rest] = [starter, (starter - lead.value / others).max(0.0)].map(|it| Topic::FirstTurn.spell(it));
        let who = if seats == 2 { "the other seat" } else { "each other seat on average" };
        let figures = format!("the starter wins {share} of games, and {who} {rest}");
        let verdict = match fair.excludes_zero() {
            false => "makes no clear difference",
            true if fair.value > 0.0 => "is an edge",
            true => "is a handicap",
        };
        let agree =
            fair.excludes_zero() == lead.excludes_zero() && (!fair.excludes_zero() || fair.value * lead.value > 0.0);
        let link = if agree { ":" } else { ", allowing for which seat or bot starts most, though" };
        Some(format!("Going first {verdict}{link} {figures}."))
    }

    pub(super) fn bot_edge(&self) -> Option<String> {
        let bots = self.names(Topic::Bots);
        // A bot with more seats than another wins more for that alone.
        let seats = |bot: &str| self.plan.bots.iter().filter(|it| *it == bot).count();
        if !self.plan.rotate
            || bots.iter().any(|bot| seats(bot) != seats(bots[0]))
            || bots.is_empty()
            || self.is_one_team()
        {
            return None;
        }
        Some(match self.extremes(Topic::Bots, &bots) {
            Ok((most, least)) => {
                let (high, low) = (self.share(Topic::Bots, most), self.share(Topic::Bots, least));
                format!("The bot {most} is stronger than {least}: it wins {high} of games, against {low}.")
            }
            Err(HOPELESS..) => "There are too few games to tell which bot is the stronger.".into(),
            Err(_) => "No bot is clearly the stronger.".into(),
        })
    }
}
