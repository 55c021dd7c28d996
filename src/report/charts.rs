//! Bars with intervals, histograms and heat maps, as inline SVG.

use std::collections::BTreeMap;

use maud::{Markup, html};

use crate::lab::{Board, Estimate, Site, Topic};
use crate::scene::html::Canvas;
use crate::scene::{Point, Shape};

const BAR: f64 = 180.0;
const MOST_BINS: u32 = 40;

/// The range of values that a bar's width stands for.
#[derive(Clone, Copy)]
pub struct Axis {
    low: f64,
    high: f64,
}

impl Axis {
    pub const RATES: Self = Self { low: 0.0, high: 1.0 };

    /// Wide enough for zero and all these.
    pub fn spanning(estimates: impl Iterator<Item = Estimate>) -> Self {
        let ends = estimates.flat_map(|it| [it.low, it.value, it.high]).filter(|end| end.is_finite());
        ends.fold(Self { low: 0.0, high: f64::MIN_POSITIVE }, |axis, end| Self {
            low: axis.low.min(end),
            high: axis.high.max(end),
        })
    }

    /// With zero in the middle.
    pub fn centred(self) -> Self {
        let reach = self.high.max(-self.low);
        Self { low: -reach, high: reach }
    }

    fn at(self, value: f64) -> f64 {
        (((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0) * BAR * 10.0).round() / 10.0
    }
}

/// A bar from zero to the value, with a whisker for the interval.
pub fn bar(estimate: Estimate, axis: Axis) -> Markup {
    let [zero, value, low, high] = [0.0, estimate.value, estimate.low, estimate.high].map(|it| axis.at(it));
    html! {
        svg.bar viewBox={ "-2 0 " (BAR + 4.0) " 18" } width=(BAR + 4.0) aria-hidden="true" {
            rect.track y="2" width=(BAR) height="14" {}
            path.fill d={ "M" (zero) " 2H" (value) "V16H" (zero) "Z" } {}
            path.zero d={ "M" (zero) " 0V18" } {}
            path.whisker d={ "M" (low) " 5V13M" (low) " 9H" (high) "M" (high) " 5V13" } {}
        }
    }
}

/// Games by their number of moves.
pub fn histogram(lengths: &BTreeMap<u32, u64>) -> Markup {
    let Some((&least, &most)) = lengths.keys().next().zip(lengths.keys().next_back()) else { return html! {} };
    let step = u64::from((most - least) / MOST_BINS + 1);
    let mut bins = vec![0u64; (u64::from(most - least) / step) as usize + 1];
    for (&moves, &games) in lengths {
        let bin = &mut bins[(u64::from(moves - least) / step) as usize];
        *bin = bin.saturating_add(games);
    }
    let (tallest, width) = (bins.iter().copied().max().unwrap_or(0).max(1), 480 / bins.len());
    html! {
        svg.histogram viewBox="-50 -10 540 190" width="540" role="img" aria-label="Finished games by their number of moves" {
            @for (at, &games) in bins.iter().enumerate() {
                @let (first, height) = (u64::from(least) + at as u64 * step, (140.0 * games as f64 / tallest as f64).ceil());
                rect.fill x=(at * width) y=(140.0 - height) width=(width - 1) height=(height) {
                    title { (first) @if step > 1 { " to " (first + step - 1) } " moves: " (games) " games" }
                }
                @if at % bins.len().div_ceil(10) == 0 { text x=(at * width + width / 2) y="152" { (first) } }
            }
            path.zero d="M0 0V140H480" {}
            text x="-24" y="2" { (tallest) }
            text x="-24" y="70" { "games" }
            text x="-24" y="140" { "0" }
            text x="240" y="170" { "moves" }
        }
    }
}

/// A board shaded by a value for each cell, spelt as those of `topic` are. Nothing if all are zero.
pub fn heat_map(board: &Board, caption: &str, topic: Topic, value: impl Fn(&Site) -> f64) -> Markup {
    let hottest = board.sites.iter().map(&value).fold(0.0, f64::max);
    let shape = if board.hex { Shape::Hexagon } else { Shape::Square };
    let canvas = Canvas::new(shape, board.sites.iter().map(Point::from), 2);
    let cells = html! {
        @for site in &board.sites {
            g transform=(canvas.translation(site.into())) {
                title { (site.name) ": " (topic.spell(value(site))) }
                path.heat d=(canvas.outline()) fill-opacity=(format!("{:.2}", 0.8 * value(site) / hottest)) {}
                text.name y="-13" { (site.name) }
                text y="5" { (topic.spell(value(site))) }
            }
        }
    };
    html! { @if hottest > 0.0 { figure { figcaption { b { (board.title) } ": " (caption) } (canvas.picture(caption, &cells)) } } }
}
