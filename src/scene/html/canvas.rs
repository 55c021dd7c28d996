//! Where cells lie in a picture. Positions and heat maps share it.

use maud::{Markup, html};

use crate::scene::model::{Point, Shape, Space};

/// The side of a square, or the width of a hexagon.
pub const CELL: i32 = 48;
/// Small boards are drawn larger, and large ones smaller, to about this many pixels.
const WIDTH: i32 = 480;

/// A picture just large enough for some cells.
pub struct Canvas {
    shape: Shape,
    left: i32,
    top: i32,
    width: i32,
    height: i32,
}

impl Canvas {
    /// `margin` is the room around the cells, for a frame and headings.
    pub fn new(shape: Shape, points: impl Iterator<Item = Point> + Clone, margin: i32) -> Self {
        let span = |along: fn((i32, i32)) -> i32, reach: i32| {
            let all = || points.clone().map(|point| along(centre(shape, point)));
            let first = all().min().unwrap_or(0);
            (first - reach - margin, all().max().unwrap_or(0) - first + 2 * (reach + margin))
        };
        let (left, width) = span(|it| it.0, CELL / 2);
        let (top, height) = span(|it| it.1, if shape == Shape::Hexagon { 28 } else { CELL / 2 });
        Self { shape, left, top, width, height }
    }

    pub fn centre(&self, point: Point) -> (i32, i32) {
        centre(self.shape, point)
    }

    /// Where a space lies, be it a cell, an edge or a corner.
    pub(super) fn spot(&self, space: &Space) -> (i32, i32) {
        let ((x, y), (right, down)) = (self.centre(space.at), self.offset(space));
        (x + right, y + down)
    }

    /// From the middle of a cell to its edge or corner.
    pub(super) fn offset(&self, space: &Space) -> (i32, i32) {
        let (right, down) = space.berth.offset().unwrap_or_default();
        if self.shape == Shape::Hexagon { (12 * right, 7 * down) } else { (24 * right, 24 * down) }
    }

    /// Moves the origin to the middle of a cell.
    pub fn translation(&self, point: Point) -> String {
        let (x, y) = self.centre(point);
        format!("translate({x} {y})")
    }

    pub fn outline(&self) -> &'static str {
        outline(self.shape)
    }

    /// The board that the cells lie on.
    pub(super) fn frame(&self) -> Markup {
        html! { rect.frame x=(self.left) y=(self.top) width=(self.width) height=(self.height) rx="10" {} }
    }

    /// Its left, top, width and height.
    pub(super) fn view_box(&self) -> [i32; 4] {
        [self.left, self.top, self.width, self.height]
    }

    /// The pixels that it takes where there is room.
    pub fn natural_width(&self) -> i32 {
        WIDTH.clamp(self.width * 3 / 4, self.width * 3 / 2)
    }

    /// Its width over its height.
    pub fn aspect(&self) -> String {
        format!("{:.3}", f64::from(self.width) / f64::from(self.height))
    }

    pub fn picture(&self, label: &str, content: &Markup) -> Markup {
        let view_box = format!("{} {} {} {}", self.left, self.top, self.width, self.height);
        html! { svg.board viewBox=(view_box) width=(self.natural_width()) role="img" aria-label=(label) { (content) } }
    }
}

/// The outline of a cell around the origin.
pub fn outline(shape: Shape) -> &'static str {
    match shape {
        Shape::Hexagon => "M0-28 24-14V14L0 28-24 14V-14Z",
        Shape::Square => "M-24-24H24V24H-24Z",
    }
}

fn centre(shape: Shape, point: Point) -> (i32, i32) {
    (i32::from(point.x) * CELL / 2, i32::from(point.y) * if shape == Shape::Hexagon { 42 } else { CELL })
}
