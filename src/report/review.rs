//! A game's review: for the terminal, for programs, and as what it adds to the replay's page.

use maud::{Markup, html};
use serde_json::{Map, Value, json};

use super::json::rounded;
use super::replay::Commentary;
use super::{page, text};
use crate::bots::appraisal::Values;
use crate::diagnostic::prose;
use crate::lab::review::{Account, Judgement, Review, Step};
use crate::scene;
use crate::spec::Seat;
use crate::state::Viewer;

/// The size of the graph's own units. It is stretched to the page.
const WIDTH: f64 = 1000.0;
const HEIGHT: f64 = 100.0;
/// Less luck than this in another seat's move gets no line of its own.
const NOTABLE: f32 = 0.02;

fn percent(share: f64) -> String {
    format!("{:.0}%", 100.0 * share)
}

fn change(share: f64) -> String {
    format!("{:+.0}%", (100.0 * share).round() + 0.0)
}

impl Review {
    fn seats(&self) -> impl Iterator<Item = (Seat, &str)> {
        self.rules.spec().everyone().iter().map(|seat| (seat, self.rules.spec().seat_name(seat)))
    }

    /// The seat whose luck a step is told as: the viewer, or else the mover.
    fn subject(&self, step: &Step) -> Seat {
        if let Viewer::Seat(seat) = self.viewer { seat } else { step.mover.unwrap_or_default() }
    }

    fn account_rows(&self) -> Vec<Vec<String>> {
        let accounts = self.accounts();
        let luck = if accounts.iter().any(|it| it.luck.is_some()) { "luck" } else { "" };
        let row = |it: &Account| {
            let (name, luck) = (self.rules.spec().seat_name(it.seat), it.luck.map(change).unwrap_or_default());
            vec![name.into(), it.choices.to_string(), it.mistakes.to_string(), percent(it.loss), luck]
        };
        let headings = ["", "choices", "mistakes", "gave away", luck].map(String::from).to_vec();
        std::iter::once(headings).chain(accounts.iter().map(row)).collect()
    }

    pub fn text(&self) -> String {
        let spec = self.rules.spec();
        let luck = if self.steps.iter().any(|step| step.luck.is_some()) { "luck" } else { "" };
        let mut rows = vec![["", "", "", "chance", luck, "loss", "best"].map(String::from).to_vec()];
        for step in &self.steps {
            let own = |values: Option<Values>| values.map(|values| values[self.subject(step).index()]);
            if step.judgement.is_none() && own(step.luck).is_none_or(|luck| luck.abs() < NOTABLE) {
                continue;
            }
            let loss = step.judgement.as_ref().filter(|it| it.is_mistake || it.loss >= 0.005);
            let best = |it: &Judgement| format!("{}{}", if it.is_mistake { "! " } else { "  " }, it.best.spelt(spec));
            rows.push(vec![
                step.mover.map(|_| step.number.to_string()).unwrap_or_default(),
                spec.seat_name(step.mover.unwrap_or(self.subject(step))).into(),
                self.spell(step),
                own(step.chances).map(|it| percent(it.into())).unwrap_or_default(),
                own(step.luck).filter(|&it| it != 0.0).map(|it| change(it.into())).unwrap_or_default(),
                loss.map(|it| percent(it.loss)).unwrap_or_default(),
                loss.map(best).unwrap_or_default(),
            ]);
        }
        let (whose, method) = match self.viewer {
            Viewer::Seat(seat) => {
                (format!("{}'s", spec.seat_name(seat)), format!("as {} saw it, ", spec.seat_name(seat)))
            }
            _ => ("the mover's".into(), String::new()),
        };
        let legend = format!(
            "Chance is {whose} share of a win after the move. Loss is what the move gave away beside the best one, and ! marks \
             a mistake: a loss that is clear of the search's own noise."
        );
        let moves = prose::counted(self.steps.last().map_or(0, |step| step.number), "move");
        let method = format!("{moves}, {method}reviewed by {}, seed {}", self.bot, self.seed);
        let body = [text::columns(&rows, 3..6), text::aside(&legend), text::columns(&self.account_rows(), 1..5)];
        text::framed(&scene::heading(spec).to_string(), &method, body.concat(), &self.findings())
    }

    /// An object for each move that was judged.
    pub fn json_lines(&self) -> String {
        let spec = self.rules.spec();
        let by_seat = |values: Values| -> Map<_, _> {
            self.seats().map(|(seat, name)| (name.into(), fine(values[seat.index()].into()).into())).collect()
        };
        let line = |(step, seat, it): (&Step, Seat, &Judgement)| {
            let object: Value = json!({
                "ply": step.number,
                "seat": spec.seat_name(seat),
                "move": self.spell(step),
                "best": it.best.spelt(spec),
                "loss": fine(it.loss),
                "mistake": it.is_mistake,
                "exact": it.is_exact,
                "forced": it.is_forced,
                "noise": fine(it.noise),
                "luck": step.luck.map_or(0.0, |luck| fine(luck[seat.index()].into())),
                "chances": step.chances.map(by_seat),
            });
            format!("{object}\n")
        };
        self.judged().map(line).collect()
    }

    pub fn commentary(&self) -> Commentary {
        let above = html! {
            (page::findings(&self.findings()))
            (self.graph())
        };
        let mark = |step: &Step| {
            step.judgement.as_ref().filter(|it| it.is_mistake).map(|it| format!(" ! {}", change(-it.loss)))
        };
        Commentary {
            above,
            below: page::table(&self.account_rows()),
            notes: self.steps.iter().map(|step| self.note(step)).collect(),
            marks: self.steps.iter().map(|step| mark(step).unwrap_or_default()).collect(),
        }
    }

    fn note(&self, step: &Step) -> Markup {
        let spec = self.rules.spec();
        let chances = step.chances.map(|all| {
            Vec::from_iter(self.seats().map(|(seat, name)| format!("{name} {}", percent(all[seat.index()].into()))))
                .join(", ")
        });
        html! {
            p.note.mistake[step.judgement.as_ref().is_some_and(|it| it.is_mistake)] {
                @match &step.judgement {
                    Some(it) if it.is_forced => "The only move. ",
                    Some(it) if it.is_mistake => {
                        b { "A mistake: it gave away " (percent(it.loss)) " of a win." } " Best was " code { (it.best.spelt(spec)) } ". "
                    }
                    Some(it) if it.loss >= 0.005 => {
                        code { (it.best.spelt(spec)) } " may be " (percent(it.loss)) " of a win better, but that is not clear. "
                    }
                    Some(it) if it.is_exact => "A best move. ",
                    Some(_) => "No better move was found. ",
                    None => {}
                }
                @for (name, luck) in self.seats().filter_map(|(seat, name)| Some((name, step.luck?[seat.index()]))) {
                    @if luck.abs() >= 0.005 { "Luck for " (name) ": " (change(luck.into())) ". " }
                }
                @if let Some(chances) = chances { span.quiet { "Chances: " (chances) "." } }
            }
        }
    }

    /// Each position has a strip that goes to it. A line of no length is drawn as a round dot, however it is stretched.
    fn graph(&self) -> Markup {
        let gap = WIDTH / self.steps.len().max(1) as f64;
        let x = |at: f64| (at * gap * 10.0).round() / 10.0;
        let y = |chance: f32| ((1.0 - f64::from(chance.clamp(0.0, 1.0))) * HEIGHT * 10.0).round() / 10.0;
        let point = |at: usize, chance: f32| format!("{} {}", x(at as f64 + 0.5), y(chance));
        let known = || self.steps.iter().enumerate().filter_map(|(at, step)| Some((at, step, step.chances?)));
        let colour = |seat: Seat| scene::html::tone_of(self.rules.spec(), seat);
        let has_luck = self.steps.iter().any(|step| step.luck.is_some());
        html! {
            figure.chances {
                figcaption {
                    b { "Chances" }
                    @for (seat, name) in self.seats() { span class=(colour(seat)) { (name) } }
                    span.quiet { "A dot is a mistake" @if has_luck { ", and a bar is the mover's luck" } ". Click to go to a move." }
                }
                div {
                    div.quiet { span { "100%" } span { "50%" } span { "0%" } }
                    svg #graph viewBox={ "0 0 " (WIDTH) " " (HEIGHT) } preserveAspectRatio="none" role="img" aria-label="Each seat's chances, move by move" {
                        path.grid d={ "M0 0H" (WIDTH) "M0 " (HEIGHT / 2.0) "H" (WIDTH) "M0 " (HEIGHT) "H" (WIDTH) } {}
                        @for (at, step, chances) in known() {
                            @let seat = self.subject(step);
                            @if let Some(luck) = step.luck.map(|luck| luck[seat.index()]).filter(|luck| luck.abs() >= NOTABLE) {
                                path class={ "luck " (colour(seat)) } d={ "M" (point(at, chances[seat.index()])) "V" (y(chances[seat.index()] - luck)) } {}
                            }
                        }
                        @for (seat, _) in self.seats() {
                            @let points: Vec<String> = known().map(|(at, _, chances)| point(at, chances[seat.index()])).collect();
                            polyline class=(colour(seat)) points=(points.join(" ")) {}
                        }
                        @for (at, step, chances) in known().filter(|(_, step, _)| step.judgement.as_ref().is_some_and(|it| it.is_mistake)) {
                            @let seat = self.subject(step);
                            path class={ "slip " (colour(seat)) } d={ "M" (point(at, chances[seat.index()])) "h0" } {}
                        }
                        @for (at, step) in self.steps.iter().enumerate() {
                            rect x=(x(at as f64)) width=(x(1.0)) height=(HEIGHT) { title { @if step.mover.is_some() { (step.number) ". " } (self.spell(step)) } }
                        }
                    }
                }
            }
        }
    }
}

/// The values are of single precision, so their last digits say nothing.
fn fine(value: f64) -> f64 {
    rounded((value * 1e4).round() / 1e4)
}
