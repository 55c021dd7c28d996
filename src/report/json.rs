//! A study for programs.

use serde_json::{Map, Value, json};

use crate::lab::{Comparison, Contrast, Estimate, Figure, Plan, Rung, Study, Summary, Tally, Topic};

pub fn json(study: &Study) -> Value {
    let (plan, comparisons) = (&study.plan, study.comparisons());
    let mut out = match study.summaries().next() {
        Some(only) if comparisons.is_empty() => side(only),
        _ => json!({
            "games": plan.games,
            "sides": study.summaries().map(side).collect::<Value>(),
            "comparisons": comparisons.iter().map(comparison).collect::<Value>(),
            "warnings": comparisons.iter().filter_map(Comparison::warning).collect::<Value>(),
        }),
    };
    if !plan.is_of_people() {
        out["run"] = run(plan);
    }
    out["findings"] = study.findings(&comparisons).into();
    out
}

pub(super) fn run(plan: &Plan) -> Value {
    let bots = if plan.bots.is_empty() { &plan.bots_by_side } else { &plan.bots };
    json!({ "bots": bots, "rotate": plan.rotate, "seed": plan.seed, "max_moves": plan.max_moves })
}

/// An object with the fields of another after its own.
pub(super) fn extended(mut object: Value, more: Value) -> Value {
    if let (Value::Object(own), Value::Object(more)) = (&mut object, more) {
        own.extend(more);
    }
    object
}

pub(super) fn heading(summary: Summary) -> Value {
    let Summary { ruleset, tally, .. } = summary;
    json!({
        "label": summary.label,
        "game": ruleset.name,
        "settings": ruleset.settings,
        "fingerprint": ruleset.fingerprint,
        "games": tally.ledger.games,
        "unfinished": summary.unfinished(),
        "draws": summary.draws(),
        "errors": summary.errors(),
    })
}

fn side(summary: Summary) -> Value {
    let (tally, mut out) = (summary.tally, heading(summary));
    for section in summary.sections() {
        let figures = section.figures.iter().map(|it| (it.name.clone(), figure(section.topic, it)));
        out[json!(section.topic).as_str().unwrap_or_default()] = figures.collect::<Map<_, _>>().into();
    }
    out["histogram"] = json!(tally.lengths);
    out["examples"] = json!({ "shortest": tally.shortest, "longest": tally.longest, "unfinished": tally.unfinished });
    out["faults"] = faults(tally);
    if !summary.plan.ladder.is_empty() {
        out["ladder"] = summary.rungs().iter().map(rung).collect();
    }
    out
}

pub(super) fn faults(tally: &Tally) -> Value {
    let faults = tally
        .mishaps
        .iter()
        .map(|(number, it)| json!({ "number": number, "message": it.message, "record": it.record }));
    faults.collect()
}

fn rung(rung: &Rung) -> Value {
    json!({
        "bot": rung.bot,
        "below": rung.below,
        "games": rung.games,
        "rate": rounded(rung.rates[0].value),
        "rate_below": rounded(rung.rates[1].value),
        "gain": rounded(rung.gain.value),
        "interval": interval(rung.gain),
        "verdict": rung.verdict(),
    })
}

fn figure(topic: Topic, figure: &Figure) -> Value {
    let (value, interval) = (rounded(figure.estimate.value), interval(figure.estimate));
    match figure.hits {
        Some(wins) if topic.is_about_winning() => json!({ "wins": wins, "rate": value, "interval": interval }),
        Some(games) => json!({ "games": games, "rate": value, "interval": interval }),
        None => json!({ "mean": value, "interval": interval }),
    }
}

fn comparison(comparison: &Comparison) -> Value {
    let differences: Value = comparison.contrasts.iter().map(contrast).collect();
    let different = comparison.contrasts.iter().any(|it| it.verdict.is_clear());
    json!({ "base": comparison.base.label, "side": comparison.side.label, "different": different, "differences": differences })
}

fn contrast(it: &Contrast) -> Value {
    json!({
        "topic": it.topic,
        "name": it.name,
        "base": rounded(it.base),
        "value": rounded(it.value),
        "difference": rounded(it.difference.value),
        "interval": interval(it.difference),
        "interval_alone": interval(it.alone),
        "verdict": it.verdict.words(),
        "games_to_settle": it.games_to_settle,
    })
}

pub(super) fn interval(estimate: Estimate) -> [f64; 2] {
    [estimate.low, estimate.high].map(rounded)
}

/// Platforms may differ in a quantile's last digits. Adding zero turns -0 into 0.
pub(super) fn rounded(value: f64) -> f64 {
    (value * 1e6).round() / 1e6 + 0.0
}
