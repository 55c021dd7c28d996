//! Points with whiskers on two axes, as inline SVG.

use maud::{Markup, html};

use crate::lab::Estimate;

const WIDTH: f64 = 640.0;
const HEIGHT: f64 = 300.0;
/// About how many ticks an axis has.
const TICKS: f64 = 7.0;
/// How far apart dots with the same `x` are drawn, and how wide all of them may be.
const NUDGE: f64 = 7.0;
const CLUSTER: f64 = 70.0;

pub struct Dot {
    pub x: f64,
    pub y: Estimate,
    /// Shown on hovering.
    pub title: String,
    /// Written beside one that stands out.
    pub label: Option<String>,
}

pub struct Plot<'a> {
    pub across: &'a str,
    pub up: &'a str,
    pub dots: Vec<Dot>,
    /// A value of the upright axis.
    pub spell: &'a dyn Fn(f64) -> String,
    /// A straight line.
    pub line: Option<&'a dyn Fn(f64) -> f64>,
    /// A range of the upright axis that is shaded. Either end may be endless.
    pub band: Option<(f64, f64)>,
}

/// From values to lengths.
struct Scale {
    low: f64,
    high: f64,
    length: f64,
}

impl Scale {
    /// With a margin at each end.
    fn over(values: impl Iterator<Item = f64>, length: f64) -> Self {
        let ends = values.filter(|it| it.is_finite()).map(|it| (it, it));
        let (low, high) = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        let margin = if high > low { 0.07 * (high - low) } else { 1.0 };
        Self { low: low - margin, high: high + margin, length }
    }

    fn at(&self, value: f64) -> f64 {
        (((value - self.low) / (self.high - self.low)).clamp(0.0, 1.0) * self.length * 10.0).round() / 10.0
    }

    /// Round numbers, at least `finest` apart.
    fn ticks(&self, finest: f64) -> impl Iterator<Item = f64> {
        let wanted = ((self.high - self.low) / TICKS).max(finest);
        let power = libm::pow(10.0, libm::log10(wanted).floor());
        let step = [1.0, 2.0, 5.0].into_iter().find(|it| it * power >= wanted).unwrap_or(10.0) * power;
        let first = (self.low / step).ceil();
        (0..=TICKS as u32 + 1).map(move |at| (first + f64::from(at)) * step + 0.0).filter(|tick| *tick <= self.high)
    }
}

impl Plot<'_> {
    pub fn draw(&self) -> Markup {
        let across = Scale::over(self.dots.iter().map(|dot| dot.x), WIDTH);
        let heights = self.dots.iter().flat_map(|dot| [dot.y.low, dot.y.value, dot.y.high]);
        let up = Scale::over(heights.chain(self.band.into_iter().flat_map(<[f64; 2]>::from)), HEIGHT);
        let y = |value: f64| ((HEIGHT - up.at(value)) * 10.0).round() / 10.0;
        let x = |at: usize| {
            let alike = |dots: &[Dot]| dots.iter().filter(|dot| dot.x == self.dots[at].x).count() as f64;
            let (before, all) = (alike(&self.dots[..at]), alike(&self.dots));
            (across.at(self.dots[at].x) + (before - (all - 1.0) / 2.0) * NUDGE.min(CLUSTER / all)).round()
        };
        html! {
            svg.plot viewBox={ "-76 -10 " (WIDTH + 96.0) " " (HEIGHT + 54.0) } width=(WIDTH + 96.0) role="img" aria-label={ (self.up) " against " (self.across) } {
                @if let Some((low, high)) = self.band { path.band d={ "M0 " (y(low)) "H" (WIDTH) "V" (y(high)) "H0Z" } {} }
                @for tick in up.ticks(0.0) {
                    path.grid d={ "M0 " (y(tick)) "H" (WIDTH) } {}
                    text.end x="-6" y=(y(tick)) { ((self.spell)(tick)) }
                }
                @for tick in across.ticks(1.0) { text x=(across.at(tick)) y=(HEIGHT + 14.0) { (tick) } }
                path.zero d={ "M0 0V" (HEIGHT) "H" (WIDTH) } {}
                text x=(WIDTH / 2.0) y=(HEIGHT + 34.0) { (self.across) }
                text transform={ "translate(-64 " (HEIGHT / 2.0) ") rotate(-90)" } { (self.up) }
                @if let Some(line) = self.line {
                    // An inner picture cuts the line off at the edges.
                    @let end = |x: f64| (HEIGHT * (up.high - line(x)) / (up.high - up.low)).round();
                    svg width=(WIDTH) height=(HEIGHT) { path.trend d={ "M0 " (end(across.low)) "L" (WIDTH) " " (end(across.high)) } {} }
                }
                @for (at, dot) in self.dots.iter().enumerate() {
                    g.point.far[dot.label.is_some()] {
                        title { (dot.title) }
                        path d={ "M" (x(at)) " " (y(dot.y.low)) "V" (y(dot.y.high)) } {}
                        circle cx=(x(at)) cy=(y(dot.y.value)) r="4" {}
                    }
                }
                @for (at, dot) in self.dots.iter().enumerate() {
                    @if let Some(label) = &dot.label {
                        @let is_right = x(at) > 0.8 * WIDTH;
                        text.name.start[!is_right].end[is_right] x=(x(at) + if is_right { -8.0 } else { 8.0 }) y=(y(dot.y.value)) { (label) }
                    }
                }
            }
        }
    }
}
