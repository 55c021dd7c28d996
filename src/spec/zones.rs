//! The `zones` section: piles, slots, grids and named cells.

use std::ops::Range;

use super::geometry::{CellSpec, Edges};
use super::reader::{self, Reader};
use super::start::Start;
use super::yaml::{Entry, Node, Yaml};
use super::{Cell, Direction, Seat, Seats, Zone};
use crate::diagnostic::{Cause, Diagnostic, limits, prose};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    /// Pieces in no order: a hand, or a bag.
    #[default]
    Heap,
    /// A pile with a top, kept as one nameless cell that holds many.
    Stack,
    Slots,
    Grid {
        files: usize,
        ranks: usize,
        hex: bool,
    },
    Named,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SeenBy {
    All,
    Owner,
    Others,
    #[default]
    Nobody,
}

impl SeenBy {
    pub(super) fn read(node: &Node) -> Option<Self> {
        match node.text_of("seen_by")?.to_lowercase().as_str() {
            "all" => Some(Self::All),
            "owner" => Some(Self::Owner),
            "others" => Some(Self::Others),
            _ => Some(Self::Nobody),
        }
    }

    #[inline]
    pub fn viewers(self, owner: Option<Seat>, everyone: Seats) -> Seats {
        let owner = owner.map_or(Seats::NONE, Seats::only);
        match self {
            Self::All => everyone,
            Self::Owner => owner,
            Self::Others => everyone - owner,
            Self::Nobody => Seats::NONE,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DrawAs {
    #[default]
    Pieces,
    Count,
    Top,
    Nothing,
}

/// How a zone is drawn.
#[derive(Clone, Debug, Default)]
pub struct Drawing {
    pub how: DrawAs,
    pub label: String,
    pub columns: Option<usize>,
    pub numbered_files: bool,
    pub crop: bool,
    pub together: bool,
    /// The name of the zone that hides this one while it holds anything.
    pub until: Option<String>,
    /// The name of an attribute to give beside each kind.
    pub showing: Option<String>,
    /// Rows of cells and gaps. It may hold other seats' cells of the same zone.
    pub layout: Vec<Vec<Option<Cell>>>,
}

#[derive(Clone, Debug, Default)]
pub struct ZoneSpec {
    pub name: String,
    /// As records name it: `board`, `blue.deck`.
    pub title: String,
    pub seat: Option<Seat>,
    pub form: Form,
    pub seen_by: SeenBy,
    /// Who sees a piece here that has no owner of its own.
    pub viewers: Seats,
    pub span: Range<usize>,
    /// `span` as a set of cells.
    pub mask: Vec<u64>,
    pub many: bool,
    pub screened: bool,
    pub shuffled: bool,
    pub from_top: bool,
    pub start: Vec<Start>,
    pub drawing: Drawing,
    pub help: String,
}

impl ZoneSpec {
    pub fn cells(&self) -> impl DoubleEndedIterator<Item = Cell> + Clone + use<> {
        self.span.clone().map(Cell::at)
    }

    /// Whether players can name its cells.
    #[inline]
    pub fn has_cells(&self) -> bool {
        !matches!(self.form, Form::Heap | Form::Stack)
    }

    /// Files and ranks. Cells off a grid form a single rank.
    #[inline]
    pub fn size(&self) -> (usize, usize) {
        if let Form::Grid { files, ranks, .. } = self.form { (files, ranks) } else { (self.span.len(), 1) }
    }

    /// The cell at a file and rank, counted from 1, or from the far edge if negative.
    pub fn cell_at(&self, file: i64, rank: i64) -> Option<Cell> {
        let (files, ranks) = self.size();
        Some(Cell::at(self.span.start + counted(rank, ranks)? * files + counted(file, files)?))
    }

    /// The directions of a cell's sides, clockwise.
    pub fn sides(&self) -> &'static [Direction] {
        if matches!(self.form, Form::Grid { hex: true, .. }) { &Direction::HEX_SIDES } else { &Direction::SQUARE_SIDES }
    }
}

#[inline]
fn counted(number: i64, size: usize) -> Option<usize> {
    let index = if number < 0 { number + size as i64 } else { number - 1 };
    usize::try_from(index).ok().filter(|&index| index < size)
}

impl Reader {
    pub fn zones(&mut self, tree: &Node) -> Result<(), Diagnostic> {
        let mut edges = Edges::default();
        self.each(tree, "zones", |reader, name, entry| reader.zone(name, entry, &mut edges));
        let drawing = Drawing { how: DrawAs::Nothing, ..Drawing::default() };
        self.spec.zones.push(ZoneSpec { name: "box".into(), title: "box".into(), drawing, ..ZoneSpec::default() });
        if edges.ways.len() > Direction::COMPASS.len() + limits::NAMES {
            return Err(tree
                .error(format!("there are more links than the limit of {}", limits::NAMES))
                .because(Cause::Limit));
        }
        self.spec.geometry.connect(edges);
        for zone in &mut self.spec.zones {
            zone.mask = vec![0; self.spec.geometry.width];
            zone.span.clone().for_each(|cell| zone.mask[cell / 64] |= 1 << (cell % 64));
        }
        Ok(())
    }

    /// Checks the names that `draw` keys give, once all are known.
    pub fn check_drawings(&mut self, tree: &Node) {
        let zones: Vec<String> = tree.section("zones").map(|(name, _)| name.to_lowercase()).collect();
        let attributes = self.spec.attributes.iter().map(|it| it.name.to_lowercase()).collect();
        for (key, what, names) in [("until", "zone", zones), ("showing", "attribute", attributes)] {
            for node in tree.section("zones").filter_map(|(_, zone)| zone.node.get("draw")?.get(key)) {
                let name = node.to_string().to_lowercase();
                if !names.contains(&name) {
                    self.faults
                        .add(node.error(format!("there is no {what} `{name}`")).lacking(&name).suggest(&name, &names));
                }
            }
        }
    }

    fn zone(&mut self, name: &str, entry: &Entry, edges: &mut Edges) -> Result<(), Diagnostic> {
        let node = &entry.node;
        let name = name.to_lowercase();
        let per_seat = node.is_on("per_seat");
        let (form, cells) = form(node)?;
        let seen_by = SeenBy::read(node).unwrap_or_else(|| {
            let help = "add `seen_by: all`, `seen_by: owner` or `seen_by: nobody`";
            let fault = entry.key.error(format!("the zone `{name}` does not say who sees it"));
            // In a variant, a misspelt zone is a new one.
            self.faults.add(match prose::nearest(&name, self.spec.zones.iter().map(|zone| &zone.name)) {
                Some(other) => fault.help(format!("did you mean `{other}`? If this is a new zone, {help}")),
                None => fault.help(help),
            });
            SeenBy::All
        });
        let is = |key, word: &str| node.text_of(key).is_some_and(|text| text.eq_ignore_ascii_case(word));
        let template = ZoneSpec {
            form,
            seen_by,
            many: node.is_on("many") || form == Form::Stack,
            screened: node.is_on("screened"),
            shuffled: node.is_on("shuffled") && form != Form::Heap,
            from_top: is("origin", "top"),
            drawing: drawing(&name, node.get("draw").unwrap_or(&node.with(Yaml::Null)))?,
            help: node.text_of("help").unwrap_or_default(),
            name,
            ..ZoneSpec::default()
        };
        check_keys(&template, per_seat, entry)?;

        let first = self.spec.zones.len();
        let seats: Vec<_> = if per_seat { self.spec.everyone().iter().map(Some).collect() } else { vec![None] };
        if first + seats.len() > limits::ZONES {
            return Err(entry
                .key
                .error(format!("this makes more zones than the limit of {}", limits::ZONES))
                .because(Cause::Limit));
        }
        if self.spec.geometry.cells.len() + seats.len() * cells.len() > limits::CELLS {
            return Err(entry
                .key
                .error(format!("this makes more cells than the limit of {}", limits::CELLS))
                .because(Cause::Limit));
        }
        for seat in seats {
            let zone = self.add_zone(&template, seat, &cells);
            if let Form::Grid { .. } | Form::Slots = form {
                let hex = matches!(form, Form::Grid { hex: true, .. });
                edges.grid(zone.span.start, zone.size(), hex, zone.from_top, is("touching", "all"));
            }
        }
        let copies = first..self.spec.zones.len();
        for zone in copies.clone().map(Zone::at) {
            self.links(node, zone, &copies, edges)?;
            self.spec.zones[zone.index()].drawing.layout = self.layout(node, zone, &copies)?;
            self.start(node, zone)?;
        }
        Ok(())
    }

    fn add_zone(&mut self, template: &ZoneSpec, seat: Option<Seat>, cells: &[String]) -> &ZoneSpec {
        let spec = &mut self.spec;
        let (id, first) = (Zone::at(spec.zones.len()), spec.geometry.cells.len());
        let zone = ZoneSpec {
            title: spec.title_of(&template.name, seat),
            seat,
            viewers: template.seen_by.viewers(seat, spec.everyone()),
            span: first..first + cells.len(),
            ..template.clone()
        };
        let (files, _) = zone.size();
        for (index, name) in cells.iter().enumerate() {
            let stack = zone.many.then_some(spec.geometry.stacks as u16);
            spec.geometry.stacks += usize::from(zone.many);
            let (file, rank) = ((index % files + 1) as u16, (index / files + 1) as u16);
            spec.geometry.cells.push(CellSpec { name: name.clone(), zone: id, file, rank, stack });
        }
        spec.zones.push(zone);
        spec.zone(id)
    }

    /// A cell of `zone`, or with `next.` or `SEAT.` of another seat's copy. None if that seat is absent.
    fn own_cell(&self, text: &str, at: &Node, zone: Zone, copies: &Range<usize>) -> Result<Option<Cell>, Diagnostic> {
        let placed = |fault: Diagnostic| fault.at(at.origin.place());
        let (zone, name) = match text.split_once('.').filter(|_| self.spec.zone(zone).seat.is_some()) {
            None => (zone.index(), text),
            Some(("next", name)) => (copies.start + (zone.index() - copies.start + 1) % copies.len(), name),
            Some((seat, _)) if self.spec.absent.contains(&seat.to_lowercase()) => return Ok(None),
            Some((seat, name)) => (copies.start + self.spec.find_seat(seat).map_err(placed)?.index(), name),
        };
        self.spec.find_cell_in(Zone::at(zone), name).map(Some).map_err(placed)
    }

    fn links(&self, node: &Node, zone: Zone, copies: &Range<usize>, edges: &mut Edges) -> Result<(), Diagnostic> {
        let two_way = node.get("two_way").map_or(&[][..], Node::items);
        let names = || node.section("links").map(|(name, _)| name);
        if let Some(item) = two_way.iter().find(|item| names().all(|name| name != item.to_string())) {
            return Err(item
                .error(format!("this zone has no link `{item}`"))
                .lacking(&item.to_string())
                .suggest(&item.to_string(), names()));
        }
        node.get("links").map_or(Ok(()), |links| reader::check_count(links, "links", limits::NAMES))?;
        for (name, link) in node.section("links") {
            reader::check_name(name, &link.key)?;
            let mut pairs: Vec<(Node, Node)> = Vec::new();
            if link.node.is_list() {
                let path = reader::expanded(&link.node, 2 * limits::CELLS)?;
                pairs.extend(path.windows(2).map(|pair| (pair[0].clone(), pair[1].clone())));
            }
            for (from, entry) in link.node.entries() {
                let from = Node { value: Yaml::Text(from.into()), origin: entry.key.clone() };
                pairs.extend(entry.node.items().iter().map(|to| (from.clone(), to.clone())));
            }
            let back = two_way.iter().any(|item| item.to_string() == name);
            for (from, to) in pairs {
                let cell = |node: &Node| self.own_cell(&node.to_string(), node, zone, copies);
                let Some((from, to)) = cell(&from)?.zip(cell(&to)?) else { continue };
                edges.link(name, from, to);
                if back {
                    edges.link(name, to, from);
                }
                if edges.touching.len() > 32 * limits::CELLS {
                    return Err(link
                        .key
                        .error(format!("links join more than the limit of {} pairs", 16 * limits::CELLS))
                        .because(Cause::Limit));
                }
            }
        }
        Ok(())
    }

    fn layout(&self, node: &Node, zone: Zone, copies: &Range<usize>) -> Result<Vec<Vec<Option<Cell>>>, Diagnostic> {
        let rows = node.get("draw").and_then(|draw| draw.get("layout")).map_or(&[][..], Node::items);
        if let Some(row) = rows.iter().enumerate().find(|(at, row)| *at >= 100 || row.to_string().len() > 1000) {
            return Err(row.1.error("a layout has at most 100 rows of 1000 characters").because(Cause::Limit));
        }
        let row = |row: &Node| {
            let cell = |text| if text == "." { Ok(None) } else { self.own_cell(text, row, zone, copies) };
            row.to_string().split_whitespace().map(cell).collect()
        };
        rows.iter().map(row).collect()
    }
}

/// A zone's form and the names of its cells.
fn form(node: &Node) -> Result<(Form, Vec<String>), Diagnostic> {
    let is_form = |key: &str, value: &Node| {
        ["slots", "grid", "hex", "cells"].contains(&key) && !value.is_null() || key == "ordered" && node.is_on(key)
    };
    let mut forms = node.entries().filter(|(key, entry)| is_form(key, &entry.node));
    let Some((key, Entry { node: value, .. })) = forms.next() else { return Ok((Form::Heap, Vec::new())) };
    if let Some((other, entry)) = forms.next() {
        let help = format!("keep one; in a variant, `{key}: null` removes the other");
        return Err(entry.key.error(format!("a zone cannot have both `{key}` and `{other}`")).help(help));
    }
    match key {
        "ordered" => Ok((Form::Stack, vec![String::new()])),
        "slots" => {
            let slots = reader::count(value, "the number of slots", 1..=limits::CELLS)?;
            Ok((Form::Slots, (1..=slots).map(|slot| slot.to_string()).collect()))
        }
        "cells" => {
            let mut names = indexmap::IndexSet::new();
            for item in reader::expanded(value, limits::CELLS)? {
                reader::check_name(&item.to_string(), &item.origin)?;
                if !names.insert(item.to_string().to_lowercase()) {
                    return Err(item.error(format!("the cell `{item}` is given twice")).help("rename one of them"));
                }
            }
            if names.is_empty() {
                return Err(value.error("`cells` names no cell").help("list them, as in `cells: [start, 1..6, home]`"));
            }
            Ok((Form::Named, names.into_iter().collect()))
        }
        _ => {
            let text = value.to_string();
            let sides: Vec<Node> = match text.split_once(['x', 'X', '×']).filter(|_| !value.is_list()) {
                Some((files, ranks)) => [files, ranks].map(|side| value.with(Yaml::Text(side.into()))).into(),
                None => value.items().to_vec(),
            };
            let side = |node| reader::count(node, "a grid's side", 1..=limits::GRID_SIDE);
            let (files, ranks) = match &sides[..] {
                [both] => (side(both)?, side(both)?),
                [files, ranks] => (side(files)?, side(ranks)?),
                _ => {
                    return Err(value.error("a grid has two sides").help("write `8`, or `[7, 6]` for files and ranks"));
                }
            };
            let name = |index| format!("{}{}", char::from(b'a' + (index % files) as u8), index / files + 1);
            Ok((Form::Grid { files, ranks, hex: key == "hex" }, (0..files * ranks).map(name).collect()))
        }
    }
}

/// Refuses keys that make no sense together.
fn check_keys(zone: &ZoneSpec, per_seat: bool, entry: &Entry) -> Result<(), Diagnostic> {
    let name = &zone.name;
    let fault = |message: String, help: &str| Err(entry.key.error(message).help(help));
    let given = |key| entry.node.get(key).is_some_and(|node| node.flag() != Some(false));
    if name == "box" {
        return fault("`box` is where removed pieces go, in every game".into(), "give this zone another name");
    }
    if !per_seat && !zone.has_cells() && matches!(zone.seen_by, SeenBy::Owner | SeenBy::Others) {
        return fault(format!("`{name}` is a shared pile, so it has no owner"), "add `per_seat: true`");
    }
    if let Some(key) = ["many", "screened", "links"].into_iter().find(|key| given(key) && !zone.has_cells()) {
        return fault(format!("`{key}` needs cells, and `{name}` is a pile"), "add `grid`, `hex`, `slots` or `cells`");
    }
    if zone.screened && (!per_seat || zone.many || zone.seen_by == SeenBy::All) {
        let help = "a screened zone has `per_seat: true`, `seen_by: owner` and one piece to a cell";
        return fault(format!("`{name}` cannot be screened"), help);
    }
    if zone.shuffled && (zone.seen_by != SeenBy::Nobody || zone.screened) {
        let help = "write `seen_by: nobody`; to lay pieces out at random and face up, draw them from a bag";
        return fault(format!("`{name}` is shuffled, so its pieces must lie face down"), help);
    }
    Ok(())
}

fn drawing(name: &str, node: &Node) -> Result<Drawing, Diagnostic> {
    let word = |key| node.text_of(key).unwrap_or_default().to_lowercase();
    let columns = node.get("columns").map(|columns| reader::count(columns, "`columns`", 1..=100));
    Ok(Drawing {
        how: match word("as").as_str() {
            "count" => DrawAs::Count,
            "top" => DrawAs::Top,
            "nothing" => DrawAs::Nothing,
            _ => DrawAs::Pieces,
        },
        label: node.prose_of("label").unwrap_or_else(|| name.replace('_', " ")),
        columns: columns.transpose()?,
        numbered_files: word("files") == "numbers",
        crop: node.is_on("crop"),
        together: node.is_on("together"),
        until: node.text_of("until").map(|zone| zone.to_lowercase()),
        showing: node.text_of("showing").map(|attribute| attribute.to_lowercase()),
        layout: Vec::new(),
    })
}
