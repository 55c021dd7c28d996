//! A study for programs. It holds no timings, so that equal runs give equal bytes.

use serde_json::{Map, Value, json};

use crate::lab::{Comparison, Contrast, Estimate, Figure, Study, Summary, Topic};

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
    if !plan.bots.is_empty() {
        out["run"] =
            json!({ "bots": plan.bots, "rotate": plan.rotate, "seed": plan.seed, "max_moves": plan.max_moves });
    }
    out["findings"] = study.findings(&comparisons).into();
    out
}

fn side(summary: Summary) -> Value {
    let Summary { ruleset, tally, .. } = summary;
    let mut out = json!({
        "label": summary.label,
        "game": ruleset.name,
        "settings": ruleset.settings,
        "fingerprint": ruleset.fingerprint,
        "games": tally.ledger.games,
        "unfinished": summary.unfinished(),
        "draws": summary.draws(),
        "errors": summary.errors(),
    });
    for section in summary.sections() {
        let figures = section.figures.iter().map(|it| (it.name.clone(), figure(section.topic, it)));
        out[json!(section.topic).as_str().unwrap_or_default()] = figures.collect::<Map<_, _>>().into();
    }
    out["histogram"] = json!(tally.lengths);
    out["examples"] = json!({ "shortest": tally.shortest, "longest": tally.longest, "unfinished": tally.unfinished });
    let faults = tally
        .mishaps
        .iter()
        .map(|(number, it)| json!({ "number": number, "message": it.message, "record": it.record }));
    out["faults"] = faults.collect();
    out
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
