//! `rulebox show`

use std::io::Write;

use comfy_table::{ContentArrangement, Table, presets};
use serde_json::{Map, Value, json};

use super::shared::{Failure, GameArgs};
use crate::diagnostic::{printable, prose};
use crate::game::{Detail, Game, Rules};
use crate::scene;
use crate::spec::yaml::Node;
use crate::spec::{Atom, Attribute, Domain, Form, Kind, LotSpec, NONE, SeenBy, Spec, Ty, Word, ZoneSpec};
use crate::state::{Recall, Viewer};

const COLUMNS: u16 = 110;
/// Past so many defenders, the capture matrix is too wide and becomes a list.
const MATRIX: usize = 12;

/// Print a ruleset as resolved: its options, components, captures and setup
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  rulebox show four-elements\n  rulebox show dragon-crossing --set size=5")]
pub struct Args {
    #[command(flatten)]
    game: GameArgs,
    /// Print the kinds, with their labels, copies and attributes, as JSON
    #[arg(long)]
    json: bool,
}

impl Args {
    pub fn run(self) -> Result<(), Failure> {
        let rules = self.game.load()?;
        let (spec, bold, mut out) = (rules.spec(), anstyle::Style::new().bold(), anstream::stdout());
        if self.json {
            return Ok(writeln!(out, "{}", as_json(&rules))?);
        }
        writeln!(out, "{bold}{}{bold:#}\n{}", spec.title, printable(&heading(&rules)))?;
        let base = rules.files().base().map(|base| base.top().name.clone()).unwrap_or_default();
        let sections = [
            ("Options".into(), options(spec)),
            ("Kinds".into(), kinds(spec)),
            ("Zones".into(), zones(spec)),
            ("Vars".into(), vars(spec)),
            (
                "Values".into(),
                table(
                    ["value", "of each", ""],
                    spec.values.iter().map(|it| [it.name.clone(), it.of.name().into(), it.help.clone()]),
                ),
            ),
            ("Dice and lots".into(), lots(spec)),
            (
                "Actions".into(),
                table(
                    ["move", "secret", ""],
                    spec.actions.iter().map(|it| [it.usage(), yes(it.secret), it.help.clone()]),
                ),
            ),
            ("Captures".into(), captures(&rules)),
            (format!("Changes from {base}"), changes(&rules)),
        ];
        for (title, text) in sections.iter().filter(|(_, text): &&(String, String)| !text.is_empty()) {
            writeln!(out, "\n{bold}{}{bold:#}\n{}", printable(title), printable(text))?;
        }
        let game = Game::new(&rules, 0, Detail::Quiet, None)?;
        let dealt =
            if game.plies().iter().all(|ply| ply.drawn.is_empty()) { "" } else { ", in one deal, as everyone sees it" };
        let drawn = scene::position(spec, &game.view(Viewer::Public, Recall::Nothing));
        Ok(writeln!(out, "\n{bold}Setup{dealt}{bold:#}\n{}", drawn.trim_end())?)
    }
}

fn as_json(rules: &Rules) -> Value {
    let spec = rules.spec();
    let value = |attribute: &Attribute, kind: Kind| {
        let item = |&bits: &i64| match attribute.ty.item().unwrap_or(Atom::Number) {
            _ if bits == NONE => Value::Null,
            Atom::Number => bits.into(),
            Atom::Boolean => (bits != 0).into(),
            Atom::Word => spec.words.text(Word::at(bits as usize)).into(),
            atom => spec.spell(atom, bits).into(),
        };
        let mut items = attribute.values[kind.index()].iter().map(item);
        if attribute.ty.is_collection() { items.collect() } else { items.next().unwrap_or_default() }
    };
    let kind = |(kind, copies): (Kind, usize)| {
        let own = &spec.kinds[kind.index()];
        let label = own.label.as_ref().unwrap_or(&own.name);
        let had = spec.attributes.iter().filter(|it| it.is_had_by(kind)).map(|it| (it.name.clone(), value(it, kind)));
        let attributes: Map<_, _> = had.filter(|(name, value)| name != "label" || value != label).collect();
        (own.name.clone(), json!({ "label": label, "copies": copies, "attributes": attributes }))
    };
    let kinds: Map<_, _> = spec.kind_ids().zip(spec.copies()).map(kind).collect();
    json!({ "title": spec.title, "fingerprint": rules.fingerprint(), "kinds": kinds })
}

/// Without the columns that are empty in every row, and empty if there are no rows.
fn table<H: ToString, R: Into<Vec<String>>>(
    header: impl IntoIterator<Item = H>,
    rows: impl Iterator<Item = R>,
) -> String {
    let rows: Vec<Vec<String>> = rows.map(Into::into).collect();
    let used = |row: Vec<String>| {
        let cells = row.into_iter().enumerate().filter(|(at, _)| rows.iter().any(|row| !row[*at].is_empty()));
        cells.map(|(_, cell)| cell).collect::<Vec<_>>()
    };
    let mut table = Table::new();
    table.load_style(presets::NOTHING).set_width(COLUMNS).set_content_arrangement(ContentArrangement::Dynamic);
    table
        .set_header(used(header.into_iter().map(|it| it.to_string()).collect()))
        .add_rows(rows.iter().cloned().map(used));
    if rows.is_empty() { String::new() } else { table.trim_fmt() }
}

fn yes(flag: bool) -> String {
    if flag { "yes" } else { "" }.into()
}

fn heading(rules: &Rules) -> String {
    let spec = rules.spec();
    let (fewest, most) = (*spec.players.start(), *spec.players.end());
    let range = if fewest == most { String::new() } else { format!(" (for {fewest} to {most} players)") };
    let lines = [
        ("", spec.about.clone()),
        ("Author: ", spec.author.clone()),
        ("Version: ", spec.version.clone()),
        ("Seats: ", prose::all_of(spec.seats.iter().map(|seat| &seat.name)) + range.as_str()),
        (
            "Set: ",
            spec.settings.set.iter().map(|(name, value)| format!("{name}={value}")).collect::<Vec<_>>().join(" "),
        ),
        ("Sheets: ", prose::all_of(spec.sheets().map(|it| format!("{} from {}", it.name, it.file)))),
        ("Fingerprint: ", rules.fingerprint().into()),
    ];
    let lines = lines.into_iter().filter(|(_, text)| !text.is_empty());
    lines.map(|(label, text)| format!("{label}{text}")).collect::<Vec<_>>().join("\n")
}

fn options(spec: &Spec) -> String {
    let rows = spec.options.iter().map(|it| [it.name.clone(), it.chosen.to_string(), it.allowed(), it.help.clone()]);
    table(["option", "value", "may be", ""], rows)
}

fn kinds(spec: &Spec) -> String {
    let row = |(kind, copies): (Kind, usize)| {
        let own = &spec.kinds[kind.index()];
        [
            own.name.clone(),
            own.symbol.clone().unwrap_or_default(),
            copies.to_string(),
            spec.traits(kind).join(", "),
            own.caption(),
            own.help.clone(),
        ]
    };
    table(["kind", "symbol", "at setup", "attributes", "text", ""], spec.kind_ids().zip(spec.copies()).map(row))
}

fn seen_by(who: SeenBy) -> String {
    format!("{who:?}").to_lowercase()
}

fn zones(spec: &Spec) -> String {
    let holdings = |zone: &ZoneSpec| {
        let mut counts = indexmap::IndexMap::<Kind, usize>::new();
        zone.start.iter().for_each(|start| *counts.entry(start.kind).or_default() += start.count);
        match counts.values().sum::<usize>() {
            total if counts.len() > 20 => format!("{total} pieces of {} kinds", counts.len()),
            _ => counts
                .iter()
                .map(|(&kind, count)| format!("{count} {}", spec.kind_name(kind)))
                .collect::<Vec<_>>()
                .join(", "),
        }
    };
    let row = |zone: &ZoneSpec, name: String| {
        let form = match zone.form {
            Form::Heap => "pile".into(),
            Form::Stack => "ordered pile".into(),
            Form::Slots => prose::counted(zone.span.len(), "slot"),
            Form::Named => prose::counted(zone.span.len(), "cell"),
            Form::Grid { files, ranks, hex } => format!("{files}x{ranks} {}", if hex { "hexagons" } else { "grid" }),
        };
        let marks =
            [(zone.many && zone.has_cells(), ", stacks"), (zone.shuffled, ", shuffled"), (zone.screened, ", screened")];
        let form = marks.iter().filter(|(is, _)| *is).fold(form, |form, (_, mark)| form + *mark);
        [name, form, seen_by(zone.seen_by), holdings(zone), zone.help.clone()]
    };
    let rows = spec.zones[..spec.the_box().index()].chunk_by(|a, b| a.name == b.name).flat_map(|copies| match copies {
        [first, ..] if first.seat.is_some() && copies.iter().all(|zone| holdings(zone) == holdings(first)) => {
            vec![row(first, format!("{} (each seat)", first.name))]
        }
        _ => copies.iter().map(|zone| row(zone, zone.title.clone())).collect(),
    });
    table(["zone", "form", "seen by", "at setup", ""], rows)
}

fn vars(spec: &Spec) -> String {
    let rows = spec.vars.iter().map(|var| {
        let name = format!("{}{}", var.name, if var.per_seat { " (each seat)" } else { "" });
        let allowed =
            var.ty.item().filter(|_| var.domain != Domain::Open).map(|it| spec.describe_domain(it, &var.domain));
        [
            name,
            var.ty.to_string(),
            allowed.unwrap_or_default(),
            spec.spell_all(var.ty, &var.start),
            seen_by(var.seen_by),
            var.help.clone(),
        ]
    });
    let states = spec.states.iter().map(|state| {
        let allowed = spec.describe_domain(state.atom, &state.domain);
        let start = spec.spell(state.atom, state.start);
        [
            format!("{} (each piece)", state.name),
            state.atom.name().into(),
            allowed,
            start,
            seen_by(SeenBy::All),
            state.help.clone(),
        ]
    });
    table(["var", "type", "may be", "at setup", "seen by", ""], rows.chain(states))
}

fn lots(spec: &Spec) -> String {
    let outcomes = |lot: &LotSpec| match lot.is_open() {
        true => format!("one of the {}s that the script gives it", lot.atom.name()),
        false => spec.spell_all(Ty::One(lot.atom), &lot.faces),
    };
    table(["name", "outcomes"], spec.lots.iter().map(|lot| [lot.name.clone(), outcomes(lot)]))
}

fn captures(rules: &Rules) -> String {
    let spec = rules.spec();
    if rules.captures(Kind::at(0), Kind::at(0)).is_none() {
        return String::new();
    }
    let takes = |attacker, defender| rules.captures(attacker, defender) == Some(true);
    let involved = |&kind: &Kind| spec.kind_ids().any(|other| takes(kind, other) || takes(other, kind));
    let kinds: Vec<Kind> = spec.kind_ids().filter(involved).collect();
    let attackers = || kinds.iter().filter(|&&attacker| kinds.iter().any(|&defender| takes(attacker, defender)));
    let name = |&kind: &Kind| spec.kind_name(kind).to_owned();
    if kinds.len() > MATRIX {
        let prey = |&attacker: &Kind| kinds.iter().filter(|&&it| takes(attacker, it)).map(name).collect::<Vec<_>>();
        return table(["attacker", "captures"], attackers().map(|kind| [name(kind), prey(kind).join(" ")]));
    }
    let row = |attacker: &Kind| {
        let cells = kinds.iter().map(|&defender| if takes(*attacker, defender) { "yes" } else { "-" }.to_owned());
        std::iter::once(name(attacker)).chain(cells).collect::<Vec<_>>()
    };
    table(std::iter::once("attacker".into()).chain(kinds.iter().map(name)), attackers().map(row))
}

/// Compares the rules as written, so that a change under an option that is not chosen shows too.
fn changes(rules: &Rules) -> String {
    let Some(base) = rules.files().base() else { return String::new() };
    let (mut trees, mut rows) = ([base.merged(), rules.files().merged()], Vec::new());
    for key in ["format", "extends", "script", "title", "about", "author", "version"] {
        trees.iter_mut().for_each(|tree| tree.remove(key));
    }
    compare("", Some(&trees[0]), Some(&trees[1]), &mut rows);
    let script = rules.script();
    let old: Vec<&str> = base.layers().filter_map(|it| it.script.as_ref()).flat_map(|it| script.names_in(it)).collect();
    for name in rules.files().top().script.iter().flat_map(|source| script.names_in(source)) {
        let replaces = old.iter().any(|old| old.rsplit_once("__").is_some_and(|(old, _)| old == name));
        let (what, done) = match script.place_of(name) {
            None => ("const", "set here"),
            Some(_) => ("fn", if replaces { "replaced" } else { "added" }),
        };
        rows.push([format!("{what} {name}"), String::new(), done.into()]);
    }
    if rows.is_empty() { " nothing".into() } else { table(["", "was", "is"], rows.into_iter()) }
}

fn compare(path: &str, old: Option<&Node>, new: Option<&Node>, rows: &mut Vec<[String; 3]>) {
    let shown = |node: Option<&Node>| node.map_or("-".into(), Node::to_string);
    match old.zip(new) {
        Some((old, new)) if old.is_map() && new.is_map() => {
            let keys: indexmap::IndexSet<&str> = old.entries().chain(new.entries()).map(|(key, _)| key).collect();
            for key in keys.into_iter().filter(|key| *key != "help") {
                let [old, new] = [old, new].map(|map| map.entries().find(|(it, _)| *it == key).map(|(_, it)| &it.node));
                compare(&if path.is_empty() { key.into() } else { format!("{path}.{key}") }, old, new, rows);
            }
        }
        _ if shown(old) != shown(new) => rows.push([path.into(), shown(old), shown(new)]),
        _ => {}
    }
}
