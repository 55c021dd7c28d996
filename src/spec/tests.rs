//! Fingerprints, packs and warnings, tried on small rulesets.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use super::format::{self, KIND, Shape};
use super::{Files, Home, Settings, Spec, built_in_names};
use crate::diagnostic::{Cause, Error};

const GAME: &str = "seats: [a, b]\nactions: { go: {} }\n";

pub(super) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    folder
}

fn open(files: &[(&str, &str)]) -> Result<Files, Error> {
    Ok(Files::open(Home::File(folder(files).path().join(files[0].0)))?)
}

fn load(yaml: &str, set: &[&str]) -> Result<Spec, Error> {
    let head = if yaml.starts_with("extends") || yaml.starts_with("seats") { "" } else { GAME };
    let settings = Settings { players: None, set: set.iter().map(|it| Settings::pair(it).unwrap()).collect() };
    Spec::load(&open(&[("game.yaml", &format!("{head}{yaml}"))])?, &settings)
}

fn fingerprint(yaml: &str, script: &str) -> String {
    open(&[("game.yaml", yaml), ("rules.rhai", script)]).unwrap().fingerprint()
}

#[test]
fn other_rules_have_another_fingerprint() {
    for (one, other) in [
        (r#"f("no trump")"#, r#"f("notrump")"#),
        ("f(' ')", "f('\t')"),
        ("return x", "returnx"),
        (r#"`${f("`")} // a`"#, r#"`${f("`")} // b`"#),
        (r##"#"a"// a"#"##, r##"#"a"// b"#"##),
        ("`${a} ${b}`", "`${a}${b}`"),
    ] {
        assert_ne!(fingerprint(GAME, one), fingerprint(GAME, other), "{one}");
    }
    for (one, other) in [
        ("lots: { l: [yes, no] }", "lots: { l: [on, off] }"),
        ("lots: { l: ['07'] }", "lots: { l: [7] }"),
        ("kinds: { k: { t: ['a,b'] } }", "kinds: { k: { t: [a, b] } }"),
        ("options: { o: { values: { v: { vars: null } } } }", "options: { o: { values: { v: { vars: {} } } } }"),
        ("kinds: { k: { name: '{colour}', colour: a } }", "kinds: { k: { name: '{colour}', colour: b } }"),
    ] {
        assert_ne!(fingerprint(one, ""), fingerprint(other, ""), "{one}");
    }
    let layered = |base, top| {
        let files = [("v.yaml", "extends: b"), ("b.yaml", GAME), ("b.rhai", base), ("v.rhai", top)];
        open(&files).unwrap().fingerprint()
    };
    assert_ne!(layered("fn a() {} fn b() {}", "fn c() {}"), layered("fn a() {}", "fn b() {} fn c() {}"));
}

#[test]
fn the_same_rules_have_one_fingerprint() {
    let plain = fingerprint("seats: [a]\nzones: { z: { many: true, slots: 3 } }", "let x=-1;`${x+1}`");
    let yaml = "title: T\nseats:\n  a: { symbol: A } # one\nzones: { z: { many: yes, slots: '3', help: h, draw: { as: top } } }";
    assert_eq!(fingerprint(yaml, "let /* a /* b */ */ x = - 1; // it's\n\t`${ x + 1 }`\n"), plain);
}

fn seeded() -> Config {
    let seed = std::env::var("FUZZ_SEED").ok().and_then(|seed| seed.parse().ok()).unwrap_or(1);
    Config { rng_seed: RngSeed::Fixed(seed), failure_persistence: None, max_shrink_iters: 200, ..Config::default() }
}

fn scraps() -> impl Strategy<Value = String> {
    let scraps = [
        "a", " ", "\t", "\n", "\"", "`", "${", "}", "//", "#", ": ", "- ", "\\", "é", "“", "”", "---", "[", "null", "|",
    ];
    prop::collection::vec(prop::sample::select(scraps.to_vec()), 0..24).prop_map(|scraps| scraps.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn a_pack_gives_back_its_rules(base in scraps(), top in scraps(), readme in scraps(), word in scraps()) {
        let yaml = format!("{GAME}kinds:\n  k: {{ text:\t{} }}", serde_json::json!(word));
        let (base, top) = (format!("{base};"), format!("{top};"));
        let source = [("v.yaml", "extends: b"), ("b.yaml", &yaml), ("b.rhai", &base), ("v.rhai", &top), ("v.md", &readme)];
        let source = open(&source).unwrap();
        let unpacked = open(&[("p.yaml", &source.pack(&Default::default()).unwrap())]).unwrap();
        prop_assert_eq!(unpacked.fingerprint(), source.fingerprint());
        prop_assert_eq!(unpacked.pack(&Default::default()).unwrap(), source.pack(&Default::default()).unwrap());
    }

    #[test]
    fn a_damaged_pack_loads_or_is_refused_with_a_reason(
        name in prop::sample::select(built_in_names()),
        cuts in prop::collection::vec((any::<prop::sample::Index>(), 0..200usize, scraps()), 1..4),
    ) {
        let mut pack = Files::open(Home::BuiltIn(name)).unwrap().pack(&Default::default()).unwrap();
        for (at, length, scrap) in cuts {
            let start = pack.floor_char_boundary(at.index(pack.len() + 1));
            pack.replace_range(start..pack.floor_char_boundary(start + length), &scrap);
        }
        match open(&[("p.yaml", &pack)]).and_then(|files| Spec::load(&files, &Settings::default()).map(|_| files)) {
            Ok(files) => prop_assert!(files.has_fingerprint(&files.fingerprint())),
            Err(error) => prop_assert!(error.to_string().starts_with("error: ")),
        }
    }
}

#[test]
fn what_cannot_be_honoured_gets_one_warning() {
    let track = |keys: &str| format!("kinds: [k]\nzones: {{ z: {{ seen_by: all, cells: [1..3], {keys} }} }}");
    let acting = |args: &str| format!("seats: [a]\nactions: {{ go: {{ args: {args} }} }}");
    let warns = |yaml: &str, set: &[&str], expected: &str| {
        let warnings = load(yaml, set).unwrap_or_else(|error| panic!("{yaml}\n{error}")).warnings;
        assert!(matches!(&warnings[..], [only] if only.brief().contains(expected)), "{yaml}\n{warnings:?}");
    };
    for (yaml, expected) in [
        (&*track("links: { back: [3..1] }"), "only counts up"),
        (&track("links: { back: [3] }"), "at least two cells"),
        (&track("links: { back: {} }"), "joins no cells"),
        (&track("touching: all"), "`touching` has no effect"),
        (&track("origin: top"), "`origin` has no effect"),
        (&track("draw: { crop: true }"), "`crop` has no effect"),
        (&track("draw: { together: true }"), "`together` has no effect"),
        (&track("draw: { until: z }"), "its own place"),
        (&track("draw: { layout: [1 2 3 2] }"), "has `2` twice"),
        (&track("draw: { layout: [1 . 3] }"), "leaves out 2"),
        (&track("start: { k: }"), "no `k` starts here"),
        (&acting("[{ from: cell, to: cell }]"), "`to` is dropped"),
        (&acting("[[up, Up]]"), "given twice"),
        (&acting("[[]]"), "no word fits"),
        ("kinds: { ruby: {}, crown: { cost: [ruby, ruby] } }", "cost: list of kinds"),
        ("kinds:\n  wall:\n    symbol: #\n", "starts a comment"),
        ("about: beats card #1", "starts a comment"),
        ("kinds: { wall: { symbol: ~ } }", "`~` as nothing"),
        ("kinds: { k: { name: King } }", "`name` has no effect"),
        ("kinds: { k: { each: { rank: [] } } }", "has no kinds"),
        ("kinds: { k: { weight: 1.50 } }", "`1.50` is read as the word `1.5`"),
        ("vars: { v: 2e1 }", "the number 20"),
        ("vars: { v: { values: [1, 2], max: 1 } }", "beside `values`"),
        ("vars: { v: [6..1] }", "not a range"),
        ("vars: { v: 1..6 }", "not a range"),
        ("vars: { v: optinal seat }", "`optional seat`"),
        ("vars: { v: { type: seats, start: [a, a] } }", "counts only once"),
        ("piece_state: { v: [1, 1] }", "given twice"),
        ("options: { o: { values: [1, 2], aliases: { big: 3 } } }", "`o` cannot be"),
        ("options: { o: { values: { v: { script: x.rhai } } } }", "cannot change `script`"),
        ("options: { goal: 3 }\nabout: first to $goal", "not filled in"),
        ("extends: dragon-crossing\nkinds: { rainbo: null }", "did you mean `rainbow`?"),
    ] {
        warns(yaml, &[], expected);
    }
    warns("vars: { v: { start: 1 } }", &["vars.v.max=null"], "nothing to remove");
    warns("vars: { v: 1 }", &["vars.v.max=5"], "drops");
    warns("", &["title=T"], "has no effect");
}

#[test]
fn no_built_in_or_released_ruleset_has_a_slip() {
    let frozen = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/format-1/rulesets");
    let frozen = frozen.read_dir().unwrap().map(|entry| Home::File(entry.unwrap().path().join("game.yaml")));
    for home in built_in_names().into_iter().map(Home::BuiltIn).chain(frozen) {
        let files = Files::open(home).unwrap();
        let usual = Spec::load(&files, &Settings::default()).unwrap();
        let choices =
            usual.options.iter().flat_map(|it| it.values.iter().map(|value| (it.name.clone(), value.to_string())));
        let others = choices.map(|choice| Spec::load(&files, &Settings { players: None, set: vec![choice] }).unwrap());
        for spec in others.chain([usual.clone()]) {
            let told: Vec<_> = spec
                .warnings
                .iter()
                .chain(spec.odd_words(|_| true).iter().map(|it| &it.1))
                .map(ToString::to_string)
                .collect();
            assert!(told.is_empty(), "{}", told.join("\n"));
        }
    }
}

#[test]
fn a_word_a_letter_off_the_others_is_odd() {
    let spec =
        load("kinds: { x: { on: forest }, y: { on: forest }, z: { on: forrest }, w: { on: marsh } }", &[]).unwrap();
    let odd: Vec<_> = spec.odd_words(|_| true).iter().map(|(word, _)| spec.words.text(*word)).collect();
    assert_eq!(odd, ["forrest"]);
}

#[test]
fn text_for_people_keeps_its_spelling() {
    let spec = load("version: 1.10\ntitle: 0x10\nkinds: { k: { symbol: +1 } }", &[]).unwrap();
    assert_eq!((&*spec.version, &*spec.title, spec.kinds[0].symbol.as_deref()), ("1.10", "0x10", Some("+1")));
    assert!(spec.warnings.is_empty());
}

#[test]
fn a_key_added_after_format_1_gives_way_to_an_attribute() {
    let table = [KIND, &[format::key("motto", Shape::Text, "")]].concat();
    for key in table.iter().filter(|key| key.gives_way()) {
        let (name, capitals) = (key.name, key.name.to_uppercase());
        let misfit = if matches!(key.shape, Shape::List(_)) { "x" } else { "[x, y]" };
        for yaml in [
            format!("kinds: {{ k: {{ {name}: {misfit} }} }}"),
            format!("kinds: {{ k: {{ {capitals}: x }} }}"),
            format!("kinds: {{ k: {{ each: {{ {name}: [x, y] }} }} }}"),
            format!("kinds: {{ k: {{ {name}: x }} }}\nattributes: {{ {name}: word }}"),
        ] {
            let spec = load(&yaml, &[]).unwrap();
            assert!(spec.attributes[0].name.eq_ignore_ascii_case(name) && spec.warnings.is_empty(), "{yaml}");
            assert!(!super::shape::holds_for_kinds(key, &spec.tree), "{yaml}");
        }
    }
    let spec = load("kinds: { k: { motto: x } }", &[]).unwrap();
    assert!(table.iter().all(|key| super::shape::holds_for_kinds(key, &spec.tree)));
}

#[test]
fn each_limit_is_met_exactly() {
    let many =
        |count: usize, item: &str| (0..count).map(|n| item.replace('N', &n.to_string())).collect::<Vec<_>>().join(", ");
    let zone = |keys: String| format!("kinds: [k]\nzones: {{ z: {{ seen_by: all, {keys} }} }}");
    let cases: [(usize, &dyn Fn(usize) -> String); 15] = [
        (16, &|n| format!("seats: [{}]\nactions: {{ go: {{}} }}", many(n, "sN"))),
        (4, &|n| format!("seats: [a]\nactions: {{ go: {{ args: [{}] }} }}", many(n, "cell"))),
        (4096, &|n| format!("kinds: [{}]", many(n, "kN"))),
        (4096, &|n| format!("kinds: {{ k: {{ each: {{ rank: 1..{n} }} }} }}")),
        (256, &|n| format!("zones: {{ {} }}", many(n, "zN: { seen_by: all }"))),
        (200, &|n| format!("vars: {{ {} }}", many(n, "vN: 0"))),
        (200, &|n| format!("kinds: {{ k: {{ {} }} }}", many(n, "tN: 0"))),
        (200, &|n| zone(format!("slots: 2, links: {{ {} }}", many(n, "lN: [1, 2]")))),
        (64, &|n| format!("kinds: [{}]", "é".repeat(n))),
        (32, &|n| format!("kinds: {{ k: {{ symbol: {} }} }}", "é".repeat(n))),
        (26, &|n| zone(format!("grid: {n}"))),
        (4096, &|n| zone(format!("slots: {n}"))),
        (100_000, &|n| zone(format!("start: {{ k: {n} }}"))),
        (255, &|n| {
            format!("identity: true\nkinds: [k]\nzones: {{ z: {{ seen_by: all, slots: 300, start: {{ k: {n} }} }} }}")
        }),
        (32, &|n| format!("vars: {{ v: {{ start: [{}] }} }}", many(n, "N"))),
    ];
    for (limit, yaml) in cases {
        assert!(load(&yaml(limit), &[]).is_ok(), "{:.80}", yaml(limit));
        assert_eq!(load(&yaml(limit + 1), &[]).unwrap_err().faults[0].cause, Cause::Limit, "{:.80}", yaml(limit));
    }
}

#[test]
fn a_fault_has_its_cause() {
    let cause = |yaml| load(yaml, &[]).unwrap_err().faults[0].cause;
    assert_eq!(cause("kinds: [a"), Cause::Syntax);
    assert_eq!(cause("zones: { z: { seen_by: all, start: { k: 1 } } }"), Cause::UnknownName);
    assert_eq!(cause("script: absent.rhai"), Cause::File);
}
