//! Typed lines, records and rulesets, damaged at random: each is taken or refused, and never panics.

use std::path::Path;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{built_in, play_at_random, start, try_load_beside};
use crate::diagnostic::{Diagnostic, Error, Source};
use crate::game::{Detail, Game, Runner};
use crate::notation;
use crate::record::{Record, Replay, RulesCache, text};
use crate::spec::{Files, Home, built_in_names};
use crate::state::{Recall, Rng, Viewer};

#[rustfmt::skip]
const SCRAPS: &[&str] = &[
    "", "\n", " ", "\t", "0", "-1", "1", "26", "99999999999", "9223372036854775807", "-9223372036854775808", "[", "]", "{", "}",
    "(", ")", "[]", "{}", "()", "\"", "'", "`", ":", ",", ";", ".", "..", "*", "!", "?", "#", "$", "&a", "*a", "null", "true",
    "é", "火", "\u{1b}[2J", "\"\\e\"", "\\", "=", "none", "g", "g.me", "next", "box", "all", "owner", "nobody", "many: true, ",
    "per_seat: true, ", "ordered: true, ", "screened: true, ", "shuffled: true, ", "secret: true, ", "\n! clear board\n",
    "\n! turn p2\n", "\n! put fire a1\n", "\n! shuffle table\n", "\n! hide b1\n", "|x| x", "#{}", "return;", "break;",
];

type Damage = Vec<(Index, u8, Index, &'static str)>;

fn damage() -> impl Strategy<Value = Damage> {
    prop::collection::vec((any::<Index>(), 0..8u8, any::<Index>(), select(SCRAPS)), 1..4)
}

/// Mostly swaps a word for another of the same text, which keeps the result nearly right.
fn mangled(text: &str, damage: &Damage) -> String {
    damage.iter().fold(text.to_owned(), |text, (at, how, other, scrap)| {
        let is_word = |c: &char| c.is_alphanumeric() || *c == '_';
        let chars: Vec<char> = text.chars().collect();
        let mut tokens: Vec<String> = chars.chunk_by(|a, b| is_word(a) && is_word(b)).map(String::from_iter).collect();
        let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
        let words: Vec<usize> = (0..tokens.len()).filter(|&at| tokens[at].chars().all(|c| is_word(&c))).collect();
        if words.is_empty() {
            return text;
        }
        let (token, line) = (at.index(tokens.len()), at.index(lines.len()));
        match how {
            0 => tokens.insert(token, (*scrap).into()),
            1 => tokens[token] = (*scrap).into(),
            2 => tokens[*at.get(&words)] = (*scrap).into(),
            3 => return lines.iter().enumerate().filter(|(at, _)| *at != line).map(|(_, line)| *line).collect(),
            4 => {
                lines.insert(line, *other.get(&lines));
                return lines.concat();
            }
            _ => tokens[*at.get(&words)] = tokens[*other.get(&words)].clone(),
        }
        tokens.concat()
    })
}

#[track_caller]
fn is_fit_to_show(error: impl Into<Error>) {
    let shown = error.into().to_string();
    assert!(shown.starts_with("error: ") && !shown.contains(|c: char| c.is_control() && c != '\n'), "{shown:?}");
}

fn some_moves(name: &str, count: usize) -> Game {
    let (mut game, mut rng) = (start(&built_in(name), 1), Rng::new(1, 1));
    (0..count).for_each(|_| _ = play_at_random(&mut game, &mut rng));
    game
}

proptest! {
    #![proptest_config(super::seeded())]

    #[test]
    fn a_typed_line_keeps_its_words_in_order(line in "[a-cé火0-9 ,;\t.?*!\\[\"-]{0,30}(#.*)?") {
        let expected = line.split('#').next().unwrap().split(';').map(|part| part.split([' ', ',', '\t']).filter(|word| !word.is_empty()).collect::<Vec<_>>());
        let found: Vec<_> = notation::typed(&line).unwrap().iter().map(|phrase| notation::texts(&phrase.words)).collect();
        prop_assert_eq!(found, expected.filter(|words| !words.is_empty()).collect::<Vec<_>>());
    }

    #[test]
    fn any_line_is_read_or_refused_at_a_place_within_it(line in "[\\[*!]?[a-c0-9 :;.\"“\\]\\\\#]{0,12}\\PC{0,6}") {
        let places = [notation::typed(&line).err(), notation::written(&line).err()];
        prop_assert!(places.into_iter().flatten().all(|fault| line.is_char_boundary(fault.start)));
    }

    #[test]
    fn a_damaged_move_is_legal_or_refused(name in select(built_in_names()), moves in 0..12usize, which: Index, damage in damage()) {
        let mut game = some_moves(&name, moves);
        let line = mangled(&game.legal().get(which.index(game.legal().len().max(1))).map_or("end".into(), |made| made.spelt(game.spec())), &damage);
        let source = Source::new("typed", &line);
        for phrase in notation::moves(&source.text, game.spec()).unwrap_or_default() {
            match phrase.interpret(&mut game) {
                Ok(made) => prop_assert!(game.legal().contains(&made)),
                Err(fault) => is_fit_to_show(fault),
            }
        }
    }

    #[test]
    fn a_damaged_record_replays_or_is_refused_at_a_line(name in select(built_in_names()), damage in damage()) {
        let source = Source::new("damaged.record", &mangled(&text(&some_moves(&name, 20), Path::new("")), &damage));
        for record in Record::split(&source, Path::new("")).into_iter().flatten() {
            let replay = |record: &Record| Ok(Replay::whole(record, &record.rules(None, &mut RulesCache::default())?, 0, Detail::Story)?);
            let replayed: Result<Game, Error> = replay(&record);
            match replayed {
                // Whatever was taken can be written out and read again.
                Ok(game) => prop_assert!(super::replay(&text(&game, Path::new("")), 0).position() == game.position()),
                Err(error) => {
                    prop_assert!(error.faults[0].place.is_some(), "{error}");
                    is_fit_to_show(error);
                }
            }
        }
    }

    #[test]
    fn a_damaged_ruleset_plays_or_is_refused_at_a_line(name in select(built_in_names()), in_yaml: bool, damage in damage()) {
        let files = Files::open(Home::BuiltIn(name)).unwrap();
        let mut texts = [files.top().yaml.text.as_str(), files.top().script.as_ref().map_or("", |script| &script.text)].map(str::to_owned);
        texts[usize::from(!in_yaml)] = mangled(&texts[usize::from(!in_yaml)], &damage);
        match try_load_beside(Some(&files.top().home), &texts[0], &texts[1]) {
            Ok(rules) => {
                let [compiled, interpreted] = [rules.clone(), rules.interpreted()].map(|rules| trial(&rules).map_err(|fault| fault.message));
                prop_assert!(compiled == interpreted, "{:?} {:?}\n{}", compiled.err(), interpreted.err(), texts.join("\n"));
            }
            Err(error) => {
                prop_assert!(error.faults[0].place.is_some(), "{error}");
                is_fit_to_show(error);
            }
        }
    }
}

/// A few moves, with all that a screen or a bot would ask on the way.
fn trial(rules: &crate::game::Rules) -> Result<crate::state::Position, Diagnostic> {
    let (mut game, mut bot) = (Game::new(rules, 1, Detail::Quiet, None)?, Runner::new(rules, Rng::new(1, 1)));
    for ply in 0..24 {
        let Some(seat) = game.to_move() else { break };
        if ply % 6 == 1 {
            game.explanations();
            bot.resample_tracked(&game.view(Viewer::Seat(seat), Recall::Last(1)))?;
            bot.evaluate(seat)?;
            bot.playout(2)?;
        }
        game.play(game.legal()[bot.rng().below(game.legal().len())], None)?;
    }
    Ok(game.position().clone())
}
