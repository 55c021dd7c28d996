//! What to write in place of the slow loops that scripts often have.

use rhai::Position;

use super::syntax::{Construct, Link, Syntax};

const OFFER: &str =
    "this loop offers one move at a time. Give `g.offer` the whole set, and narrow it with `only` and `except`";
const SELECT: &str = "this loop asks each cell what lies on it. Ask for those cells at once: `g.board.empty`, \
    `g.board.of(seat)` or `g.board.of(kind)`, and join such sets with `&`, `|` and `-`";
const WALK: &str = "this loop walks the board cell by cell. `cells.step(direction)`, `cells.ray(direction, through)`, \
    `cells.has_line(length)`, `cells.flanking(run)` and `cell.group(within)` do that for whole sets";
const HELD: &str =
    "this loop asks a zone about each kind in turn. Loop over `zone.kinds`, which are only those that it holds";
const SUM: &str = "this loop counts a zone's pieces kind by kind. `zone.count(kinds)` takes a whole set, such as \
    `g.kinds.suit(\"h\")`, and `zone.total(\"name\")` adds an attribute up";
const LIST: &str = "this searches a list item by item. Cells, kinds and seats are quicker in a set: start from \
    `no_cells` or `no_kinds`, and add with `|=`";

/// Advice on the innermost loop around a line that has any, and where that loop is.
pub fn at(code: &Syntax, line: usize) -> Option<(Position, &'static str)> {
    let inner = code.parts().filter(|part| spans(part, line)).find_map(|part| at(part, line));
    inner.or_else(|| on_loop(code).map(|advice| (code.at, advice)))
}

fn spans(code: &Syntax, line: usize) -> bool {
    let (mut first, mut last) = (usize::MAX, 0);
    code.walk(&mut |part| part.at.line().into_iter().for_each(|at| (first, last) = (first.min(at), last.max(at))));
    (first..=last).contains(&line)
}

fn on_loop(code: &Syntax) -> Option<&'static str> {
    let (item, over, body) = match &code.construct {
        Construct::For { item, over, body, .. } => (Some(item.0.as_str()), Some(&**over), body),
        Construct::While(_, body) => (None, None, body),
        _ => return None,
    };
    let is_item = |part: &Syntax| matches!(&part.construct, Construct::Variable(name) if Some(name.as_str()) == item);
    let calls = |names: &[&str], fits: &dyn Fn(&Syntax, &[Link], &Link) -> bool| {
        let mut found = false;
        code.walk(&mut |part| {
            let Construct::Chain(root, links) = &part.construct else { return };
            found |= links.iter().any(|link| names.contains(&link.name.as_str()) && fits(root, links, link));
        });
        found
    };
    // `g.kinds` and `g.board.cells`, but not `g.me.hand.kinds`.
    let is_over = |name: &str, most: usize| matches!(over.map(|it| &it.construct), Some(Construct::Chain(_, links)) if links.len() <= most && links.last().is_some_and(|it| it.name == name));
    let asks = ["get$owner", "get$kind", "get$occupied", "get$is_empty"];
    let counts_item = calls(&["count", "has"], &|_, _, call| call.args.iter().any(is_item));
    if counts_item && (is_over("get$kinds", 1) || over.is_some_and(|it| matches!(it.construct, Construct::Variable(_))))
    {
        Some(HELD)
    } else if counts_item && is_over("get$kinds", usize::MAX) {
        Some(SUM)
    } else if calls(&["offer"], &|_, _, offer| offer.args.last().is_some_and(is_item)) {
        Some(OFFER)
    } else if is_over("get$cells", 3) && calls(&asks, &|root, links, _| is_item(root) && links.len() == 1) {
        Some(SELECT)
    } else if calls(&["step", "cell"], &|_, _, call| !call.args.is_empty()) && calls(&asks, &|_, _, _| true) {
        Some(WALK)
    } else if calls(&["push"], &|list, _, _| is_searched(body, list)) {
        Some(LIST)
    } else {
        None
    }
}

/// Whether a variable is asked if it holds something.
fn is_searched(code: &Syntax, list: &Syntax) -> bool {
    let is_list = |part: &Syntax| matches!((&part.construct, &list.construct), (Construct::Variable(a), Construct::Variable(b)) if a == b);
    let mut found = false;
    code.walk(&mut |part| match &part.construct {
        Construct::Call(name, args) => found |= name == "contains" && args.first().is_some_and(is_list),
        Construct::Chain(root, links) => found |= is_list(root) && links.iter().any(|link| link.name == "contains"),
        _ => {}
    });
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(body: &str) -> Option<&'static str> {
        let ast = rhai::Engine::new_raw().compile(format!("fn f(g, c) {{ {body} }}")).unwrap();
        at(&crate::script::syntax::body(ast.iter_fn_def().next().unwrap()), 1).map(|(_, advice)| advice)
    }

    #[test]
    fn each_slow_loop_gets_its_own_advice() {
        assert_eq!(on(r#"for it in g.board.empty { g.offer("go", it); }"#), Some(OFFER));
        assert_eq!(on("for it in g.board.cells { if it.owner == g.me { c += 1; } }"), Some(SELECT));
        assert_eq!(on("while c.occupied { c = c.step(g.me.forward); }"), Some(WALK));
        assert_eq!(on("for it in g.kinds { c += g.bag.count(it); }"), Some(HELD));
        assert_eq!(on("for it in g.bag.kinds { c += g.bag.count(it); }"), Some(SUM));
        assert_eq!(on("for it in g.seats { if it !in c { c.push(it); } }"), Some(LIST));
        assert_eq!(on(r#"for it in g.me.hand.kinds { g.offer("go", it, g.board.empty); }"#), None);
    }
}
