//! Grids as text.

use std::collections::HashMap;

use anstyle::{Ansi256Color, Style};

use super::boards::{mark, touched};
use super::sheet::Sheet;
use super::styled;
use crate::scene::markup::{Role, Text};
use crate::scene::model::{Berth, Board, Grid, Look, Point, Shape, Space, Touch};
use crate::scene::text::{Block, DIM, centre, pad_left, paint, unstyled, widest, width};

pub fn draw(board: &Board, grid: &Grid) -> Block {
    if board.has_parts() {
        return with_parts(board, grid);
    }
    let hex = grid.shape == Shape::Hexagon;
    let tiled = !hex && (grid.is_cropped || board.spaces.iter().any(|space| space.stack.ground().is_some()));
    let is_chequered = !hex && board.look == Look::Chequered;
    let marks: HashMap<Point, (&Space, String)> =
        board.spaces.iter().map(|it| (it.at, (it, mark(board, it, !hex)))).collect();

    let headings: Block = grid.files.iter().map(|file| paint(DIM, file)).collect();
    // Room for an owner's mark from the start, so that the board keeps its size.
    let inner = widest(marks.values().map(|it| &it.1).chain(&headings)).max(if grid.has_long_marks { 2 } else { 1 });
    let is_centred = tiled || is_chequered;
    let pitch = if is_centred { inner.max(3) } else { (inner + 1).next_multiple_of(if hex { 2 } else { 1 }) };
    let fit = |mark: &str| if is_centred { centre(mark, pitch) } else { pad_left(mark, pitch) };
    let rank = |rank: usize| {
        let (mut line, mut is_open) = (String::new(), false);
        for found in (0..grid.files.len()).map(|file| marks.get(&grid.point(file, rank))) {
            let was_open = std::mem::take(&mut is_open);
            let cell = match found {
                None => fit(""),
                Some((space, mark)) if is_chequered => square(space, mark, grid.is_dark(space.at), pitch),
                Some((space, mark)) if board.look == Look::Points && !tiled && space.touch == Some(Touch::Named) => {
                    is_open = true;
                    fit(&format!("({mark}"))
                }
                Some((space, mark)) => fit(&touched(space, mark)),
            };
            line += &cell.strip_prefix(' ').filter(|_| was_open).map_or(cell.clone(), |rest| format!("){rest}"));
        }
        // The board keeps its width, whether or not a bracket closes at its rim.
        line + if is_open {
            ")"
        } else if board.look == Look::Points {
            " "
        } else {
            ""
        }
    };
    let line = |row: usize, label: &str, cells: &str| {
        let indent = " ".repeat(if hex { row * pitch / 2 } else { 0 });
        [indent.as_str(), &pad_left(label, widest(&grid.ranks)), if is_chequered { " " } else { "" }, cells].concat()
    };
    let label = |row: usize| grid.ranks.get(row).map(|rank| paint(DIM, rank)).unwrap_or_default();

    // On hexagons the headings continue the slant of their files.
    let headings: String = headings.iter().map(|file| fit(file)).collect();
    let mut block = vec![line(0, "", &headings)];
    block.extend((0..grid.depth).map(|row| line(row + 1, &label(row), &rank(row))));
    if hex {
        block.push(line(grid.depth + 1, "", &headings));
    }
    if !grid.first_rank_on_top {
        block.reverse();
    }
    block
}

/// Black on wood, as in a printed diagram, so that it reads alike on light and dark terminals.
fn square(space: &Space, mark: &str, is_dark: bool, pitch: usize) -> String {
    let paper = match (space.touch, is_dark) {
        (None, true) => 179,
        (None, false) => 223,
        (Some(_), true) => 143,
        (Some(_), false) => 186,
    };
    let style = Style::new().fg_color(Some(Ansi256Color(16).into())).bg_color(Some(Ansi256Color(paper).into()));
    let is_blank = space.stack.height == 0 && space.region.is_none() && !space.is_dotted && !is_dark;
    let mark = if is_blank { " ".into() } else { unstyled(mark) };
    let is_named = space.touch == Some(Touch::Named) && width(&mark) + 2 <= pitch;
    paint(style, &centre(&if is_named { format!("({mark})") } else { mark }, pitch))
}

/// With a row and a column between cells, for the edges and the corners.
fn with_parts(board: &Board, grid: &Grid) -> Block {
    let hex = grid.shape == Shape::Hexagon;
    let marks: Block = board
        .spaces
        .iter()
        .filter(|it| !matches!(it.berth, Berth::Edge(..)))
        .map(|it| mark(board, it, false))
        .collect();
    let unit = widest(&marks).max(2) as i32;
    let place = |at: Point, (x, y): (i32, i32)| {
        (2 * i32::from(at.y) + y.signum(), (i32::from(at.x) * if hex { 2 } else { 1 } + x) * unit)
    };
    let spot = |space: &Space| place(space.at, space.berth.offset().unwrap_or_default());
    let mut sheet = Sheet::default();
    let edges = board.spaces.iter().filter(|space| matches!(space.berth, Berth::Edge(..)));
    let edges: HashMap<_, _> = edges.map(|edge| (spot(edge), &edge.stack)).collect();
    // Rows between ranks stay even while they are empty, and so does room for the rim.
    let (left, top) =
        (place(grid.origin, (0, 0)).1 - unit * if hex { 2 } else { 1 }, board.cells().map(|it| spot(it).0).min());
    for space in &board.spaces {
        let ((row, column), is_empty) = (spot(space), space.stack.height == 0);
        let continues = |rows: i32, columns: i32| {
            [-1, 1].iter().all(|side| edges.get(&(row + side * rows, column + side * columns)) == Some(&&space.stack))
        };
        let text = match space.berth {
            Berth::Edge(x, y) if !is_empty || hex => edge(space, (x, y), unit, hex),
            Berth::Corner(..) if !hex && !is_empty && continues(0, unit) => wall(space, "━"),
            Berth::Corner(..) if !hex && !is_empty && continues(1, 0) => wall(space, "┃"),
            Berth::Edge(..) | Berth::Corner(..) if is_empty && !hex && space.region.is_none() => continue,
            _ => mark(board, space, false),
        };
        sheet.put((row, column), touched(space, &text));
    }
    for (row, column) in board.cells().map(spot) {
        sheet.stroke((row, column + unit), " ".into());
        if Some(row) != top {
            sheet.stroke((row - 1, left), " ".into());
        }
    }
    for (rank, label) in grid.ranks.iter().enumerate() {
        let (row, column) = place(grid.point(0, rank), (if hex { -2 } else { -1 }, 0));
        sheet.put((row, column - 2), paint(DIM, &pad_left(label, 2)));
    }
    let outward = if grid.first_rank_on_top { -2 } else { 2 };
    for (file, label) in grid.files.iter().enumerate() {
        let (row, column) = place(grid.point(file, 0), (if hex { -2 } else { 0 }, 0));
        sheet.put((row + outward, column), paint(DIM, label));
    }
    sheet.lines()
}

fn wall(space: &Space, line: &str) -> String {
    let top = space.stack.top();
    let colour = top.and_then(|top| top.owner.as_ref().map(|it| it.colour).or(top.front.as_ref()?.colour));
    styled(&Text::new(Role::Kind(colour), line))
}

/// A line along the edge. Where that would not tell whose it is, or what, its mark is on it.
fn edge(space: &Space, (x, y): (i32, i32), unit: i32, hex: bool) -> String {
    let [thin, thick] = match (x, y) {
        (0, _) => ["─", "━"],
        (_, 0) => ["│", "┃"],
        _ if x * y > 0 => ["╱", "╱"],
        _ => ["╲", "╲"],
    };
    let Some(top) = space.stack.top() else {
        return if space.stack.height == 0 { paint(DIM, thin) } else { space.stack.height.to_string() };
    };
    let is_wall =
        !hex && space.stack.height == 1 && top.owner.is_none() && top.front.as_ref().is_some_and(|it| it.is_plain);
    let middle = if is_wall { wall(space, thick) } else { styled(&top.mark().times(space.stack.height)) };
    let arm =
        wall(space, &thick.repeat(if x == 0 { (2 * unit as usize - 1).saturating_sub(width(&middle)) / 2 } else { 0 }));
    [arm.as_str(), &middle, &arm].concat()
}
