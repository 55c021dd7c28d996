//! A few plain sentences on a game that was reviewed.

use super::{Judgement, Review, Step};
use crate::diagnostic::prose;
use crate::spec::Seat;
use crate::state::Viewer;

/// Less than this share of a win, of luck or in one mistake, does not explain a game.
const TELLING: f64 = 0.1;

/// One seat's game. Losses and luck are in shares of a win.
pub struct Account {
    pub seat: Seat,
    /// Its moves that were not forced.
    pub choices: usize,
    pub mistakes: usize,
    /// By those mistakes.
    pub loss: f64,
    /// None if the game had none.
    pub luck: Option<f64>,
}

impl Review {
    /// For each seat whose moves were judged.
    pub fn accounts(&self) -> Vec<Account> {
        let account = |seat: Seat| {
            let own = || self.judged().filter(move |(_, mover, _)| *mover == seat).map(|(.., it)| it);
            let mistakes = || own().filter(|it| it.is_mistake);
            Account {
                seat,
                choices: own().filter(|it| !it.is_forced).count(),
                mistakes: mistakes().count(),
                loss: mistakes().fold(0.0, |sum, it| sum + it.loss),
                luck: self.luck_of(seat).map(|(_, luck)| luck).reduce(|a, b| a + b),
            }
        };
        let is_judged = |seat: &Seat| [Viewer::Referee, Viewer::Seat(*seat)].contains(&self.viewer);
        self.rules.spec().everyone().iter().filter(is_judged).map(account).collect()
    }

    fn luck_of(&self, seat: Seat) -> impl Iterator<Item = (&Step, f64)> {
        self.steps.iter().filter_map(move |step| Some((step, step.luck?[seat.index()].into())))
    }

    pub fn findings(&self) -> Vec<String> {
        let mut accounts = self.accounts();
        accounts.sort_by_key(|it| !self.has_lost(it.seat));
        let play = accounts.iter().map(|account| self.play_of(account));
        let is_mirror = match accounts[..] {
            // Where nothing is hidden, one seat's luck is just the reverse of its one rival's.
            [Account { luck: Some(a), .. }, Account { luck: Some(b), .. }] => (a + b).abs() < 0.01,
            _ => false,
        };
        let luck = accounts.iter().take(if is_mirror { 1 } else { usize::MAX });
        play.chain(luck.filter_map(|account| self.fortune_of(account))).chain([self.caveat()]).collect()
    }

    fn has_lost(&self, seat: Seat) -> bool {
        self.winners
            .is_some_and(|winners| !winners.contains(seat) && (!winners.is_empty() || self.ends_with_nothing(seat)))
    }

    fn ends_with_nothing(&self, seat: Seat) -> bool {
        self.steps.last().and_then(|last| last.chances).is_some_and(|chances| chances[seat.index()] == 0.0)
    }

    fn play_of(&self, account: &Account) -> String {
        let (spec, seat) = (self.rules.spec(), account.seat);
        let name = spec.seat_name(seat);
        let own = || self.judged().filter(|(_, mover, _)| *mover == seat).map(|(step, _, it)| (step, it));
        let worst = |counts: &dyn Fn(&Step, &Judgement) -> bool| {
            let mistakes = own().filter(|(step, it)| it.is_mistake && counts(step, it));
            let (step, it) = mistakes.max_by(|a, b| a.1.loss.total_cmp(&b.1.loss))?;
            let (made, best, loss) = (self.spell(step), it.best.spelt(spec), 100.0 * it.loss);
            Some(format!("move {}: `{made}` gave away {loss:.0}% of a win, and `{best}` was best", step.number))
        };
        let fatal = worst(&|step, it| self.has_lost(seat) && it.loss >= TELLING && self.is_final(step, seat));
        match (fatal, worst(&|_, _| true)) {
            (Some(fatal), _) => format!("{name} lost the game at {fatal}."),
            (None, Some(only)) if account.mistakes == 1 => format!("{name}'s one mistake was {only}."),
            (None, Some(worst)) => format!("The worst of {name}'s {} mistakes was {worst}.", account.mistakes),
            (None, None) => {
                let clear = if own().all(|(_, it)| it.is_exact) { "" } else { "clear " };
                let end = if self.has_lost(seat) { ", and still lost" } else { "" };
                format!("{name} made no {clear}mistake in {}{end}.", prose::counted(account.choices, "choice"))
            }
        }
    }

    /// Whether a seat never again had half the chance that it had before this move.
    fn is_final(&self, step: &Step, seat: Seat) -> bool {
        let (earlier, later) = self.steps.split_at(self.steps.partition_point(|it| it.number < step.number));
        let chance = |step: &Step| step.chances.map(|chances| chances[seat.index()]);
        earlier.last().and_then(chance).is_some_and(|was| later.iter().filter_map(chance).all(|now| now < 0.5 * was))
    }

    fn fortune_of(&self, account: &Account) -> Option<String> {
        let (name, luck) = (self.rules.spec().seat_name(account.seat), account.luck?);
        if luck.abs() < TELLING {
            return Some(format!("{name}'s luck about evened out."));
        }
        let (step, most) = self.luck_of(account.seat).max_by(|a, b| (luck * a.1).total_cmp(&(luck * b.1)))?;
        let verb = if luck > 0.0 { "brought" } else { "cost" };
        let when = if step.number == 0 { "in the setup".into() } else { format!("at move {}", step.number) };
        let [all, most] = [luck, most].map(|share| 100.0 * share.abs());
        Some(format!("Luck {verb} {name} {all:.0}% of a win in all, with the most {when}: {most:.0}%."))
    }

    fn caveat(&self) -> String {
        let choices = || self.judged().filter(|(.., it)| !it.is_forced);
        let (exact, all) = (choices().filter(|(.., it)| it.is_exact).count(), choices().count());
        let which = match exact {
            _ if all == 0 => return "There was no choice to judge.".into(),
            _ if exact == all => return "Every choice was solved, so the losses are exact.".into(),
            0 => "Each move".into(),
            _ => format!("Of {all} choices, {exact} could be solved exactly. Each other one"),
        };
        let bot = &self.bot;
        format!(
            "{which} was judged by the bot {bot}, from what its seat knew. Other bots, and people, may judge differently."
        )
    }
}
