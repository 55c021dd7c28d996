//! Brings a game to where a scenario wants it: the deal, the position, then the moves.

use super::{key_node, located, pieces};
use crate::diagnostic::Diagnostic;
use crate::game::{Detail, Edit, Game, PlayError, Rules};
use crate::notation;
use crate::spec::Spec;
use crate::spec::yaml::Node;
use crate::state::{Chance, ChanceSource, Given, Mismatch};

/// The outcomes that a scenario dictates and the game has not yet drawn, each with its place.
struct Dictated<'a>(Vec<(Given, &'a Node)>);

impl<'a> Dictated<'a> {
    fn read(spec: &Spec, node: Option<&'a Node>) -> Result<Self, Diagnostic> {
        let mut outcomes = Vec::new();
        for (name, entry) in node.into_iter().flat_map(Node::entries) {
            let Some(source) = ChanceSource::all(spec).find(|source| source.name(spec) == name.to_lowercase()) else {
                let fault = entry.key.error(format!("there is no source of chance `{name}`"));
                return Err(fault.suggest(name, ChanceSource::all(spec).map(|source| source.name(spec))));
            };
            for item in entry.node.items() {
                for word in item.to_string().split_whitespace() {
                    let value = source.read(spec, word).map_err(|fault| located(fault, item))?;
                    outcomes.push((Given { source, value }, item));
                }
            }
        }
        Ok(Self(outcomes))
    }

    /// Lets `act` draw from these outcomes, and keeps those that it leaves.
    fn spend(
        &mut self,
        game: &mut Game,
        at: &Node,
        act: impl FnOnce(&mut Game, Option<&[Given]>) -> Result<(), PlayError>,
    ) -> Result<(), Diagnostic> {
        let given: Vec<Given> = self.0.iter().map(|(given, _)| *given).collect();
        act(game, Some(&given)).map_err(|error| match error {
            PlayError::Chance(Mismatch::Impossible { index }) => {
                self.fault(game.spec(), index, "is not there to be drawn").help("name something that it holds by then")
            }
            error => located(error, at),
        })?;
        for drawn in game.plies().last().into_iter().flat_map(|ply| &ply.drawn) {
            if let Some(first) = self.0.iter().position(|(given, _)| given.source == drawn.source) {
                self.0.remove(first);
            }
        }
        Ok(())
    }

    fn finish(&self, spec: &Spec) -> Result<(), Diagnostic> {
        let help = "`deal` is the chance of the setup, and `chance` that of `moves`";
        if self.0.is_empty() { Ok(()) } else { Err(self.fault(spec, 0, "was never drawn").help(help)) }
    }

    fn fault(&self, spec: &Spec, index: usize, what: &str) -> Diagnostic {
        let (Given { source, value }, node) = self.0[index];
        node.error(format!("this `{}` from `{}` {what}", spec.spell(source.atom(spec), value), source.name(spec)))
    }
}

/// Whatever is not dictated comes from one fixed seed.
pub fn set_up(rules: &Rules, deal: Option<&Node>, scenario: &Node) -> Result<Game, Diagnostic> {
    let mut game = Game::unstarted(rules, Chance::seeded(0, rules.spec()).lenient(), Detail::Story);
    let mut dictated = Dictated::read(rules.spec(), deal)?;
    dictated.spend(&mut game, scenario, Game::set_up)?;
    dictated.finish(rules.spec()).map(|()| game)
}

pub fn arrange(game: &mut Game, stage: &Node) -> Result<(), Diagnostic> {
    let rules = game.rules().clone();
    let spec = rules.spec();
    let mut edit = |text: String, at: &Node| {
        let words: Vec<&str> = text.split_whitespace().collect();
        Edit::parse(spec, &words).and_then(|edit| Ok(game.edit(edit, None)?)).map_err(|fault| located(fault, at))
    };
    for (name, entry) in stage.section("pieces") {
        let key = key_node(name, entry);
        let zone = spec.find_zone(name).map_err(|fault| located(fault, &key))?;
        edit(format!("clear {name}"), &key)?;
        for piece in pieces::read(spec, zone, &entry.node)? {
            let place = piece.cell.map_or(name.into(), |cell| spec.full_cell_name(cell));
            let owner = piece.owner.map_or("", |seat| spec.seat_name(seat));
            edit(format!("put {} {place} {owner}", spec.kind_name(piece.kind)), &entry.node)?;
        }
    }
    for (name, entry) in stage.section("vars") {
        let values: Vec<String> = entry.node.items().iter().map(Node::to_string).collect();
        edit(format!("set {name} {}", values.join(" ")), &key_node(name, entry))?;
    }
    stage.get("turn").into_iter().try_for_each(|seat| edit(format!("turn {seat}"), seat))?;
    stage.get("edits").into_iter().flat_map(Node::items).try_for_each(|item| edit(item.to_string(), item))
}

pub fn play(game: &mut Game, stage: &Node) -> Result<(), Diagnostic> {
    let mut dictated = Dictated::read(game.spec(), stage.get("chance"))?;
    for item in stage.get("moves").into_iter().flat_map(Node::items) {
        // YAML reads `- blue: end` as a map.
        let by_seat = item.entries().map(|(seat, entry)| format!("{seat}: {}", entry.node));
        for text in by_seat.chain(item.text()) {
            text.lines().try_for_each(|line| play_line(game, line, item, &mut dictated))?;
        }
    }
    dictated.finish(game.spec())
}

fn play_line(game: &mut Game, line: &str, at: &Node, dictated: &mut Dictated) -> Result<(), Diagnostic> {
    for phrase in notation::moves(line, game.spec()).map_err(|fault| located(fault, at))? {
        let typed = notation::texts(&phrase.words).join(" ");
        let made = phrase.interpret(game).map_err(|fault| located(refusal(&typed, fault), at))?;
        dictated.spend(game, at, |game, given| game.play(made, given))?;
    }
    Ok(())
}

pub fn refusal(made: &str, fault: Diagnostic) -> Diagnostic {
    match fault.place {
        Some(_) => fault,
        None => Diagnostic { message: format!("`{made}` is refused: {}", fault.message), ..fault },
    }
}
