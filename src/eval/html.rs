//! A report and its mistakes go in, and one HTML page comes out, with plots, no scripts and nothing to fetch.

use std::io::{self, Write};

use quick_xml::escape::escape;

use super::glossary;
use super::mistakes::{Answer, Kind, Mistake};
use super::report::Report;
use super::scores::{Calibration, Resolution, Scores, log_error};
use super::tables::figure;
use crate::write::grid::Grid;

const MAX_ROWS: usize = 25;
const MAX_CURVE_POINTS: usize = 1000;

pub fn write(report: &Report, mistakes: &[Mistake], out: &mut dyn Write) -> io::Result<()> {
    let names: Vec<_> = report.corpora.iter().map(|corpus| corpus.preparation.name.as_str()).collect();
    let (title, style) = (escape(format!("Geoparsing evaluation: {}", names.join(", "))), include_str!("report.css"));
    writeln!(
        out,
        r#"<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title><style>{style}</style><h1>{title}</h1><dl>"#
    )?;
    for (label, words) in report.facts() {
        writeln!(out, "<dt>{label}</dt><dd>{}</dd>", escape(words))?;
    }
    writeln!(out, "</dl>")?;
    for warning in &report.warnings {
        writeln!(out, r#"<p class="warning">{}</p>"#, escape(warning.to_string()))?;
    }
    writeln!(out, r#"<div class="row">"#)?;
    error_curve(report, out)?;
    reliability(&report.pooled.calibration, out)?;
    writeln!(out, "</div>")?;
    for grid in report.grids() {
        table(&grid, |cell| escape(cell).into(), out)?;
        writeln!(out, r#"<p class="meaning">{}</p>"#, glossary::of_table(grid.columns[0].heading))?;
    }
    worst_mistakes(mistakes, &report.pooled, out)?;
    writeln!(out, "</html>")
}

fn table(grid: &Grid, markup: fn(&str) -> String, out: &mut dyn Write) -> io::Result<()> {
    let class = |is_number| if is_number { r#" class="number""# } else { "" };
    write!(out, r#"<div class="scroll"><table><tr>"#)?;
    for column in &grid.columns {
        write!(out, "<th{}>{}</th>", class(column.is_number), column.heading)?;
    }
    for row in &grid.rows {
        write!(out, "</tr>\n<tr>")?;
        for (cell, column) in row.iter().zip(&grid.columns) {
            write!(out, "<td{}>{}</td>", class(column.is_number), markup(cell))?;
        }
    }
    writeln!(out, "</tr></table></div>")
}

/// From the unit square to the picture.
fn position(x: f64, y: f64) -> (f64, f64) {
    (70.0 + 370.0 * x, 260.0 - 250.0 * y)
}

/// Opens a plot, with percentages along the bottom.
fn axes(name: &str, x_label: &str, y_ticks: &[(f64, &str)], out: &mut dyn Write) -> io::Result<()> {
    write!(out, r#"<figure><svg viewBox="0 0 460 300" role="img" aria-label="{name}">"#)?;
    for &(share, label) in y_ticks {
        let ((left, y), (right, _)) = (position(0.0, share), position(1.0, share));
        write!(out, r#"<line x1="{left}" x2="{right}" y1="{y:.1}" y2="{y:.1}"/>"#)?;
        write!(out, r#"<text x="{left}" y="{y:.1}" dx="-6" dy="4" text-anchor="end">{label}</text>"#)?;
    }
    for percent in (0..=100).step_by(20) {
        let (x, y) = position(f64::from(percent) / 100.0, 0.0);
        write!(out, r#"<text x="{x:.1}" y="{y}" dy="16" text-anchor="middle">{percent}%</text>"#)?;
    }
    writeln!(out, r#"<text x="255" y="295" text-anchor="middle">{x_label}</text>"#)
}

fn line(class: &str, points: impl IntoIterator<Item = (f64, f64)>, out: &mut dyn Write) -> io::Result<()> {
    let points: Vec<_> =
        points.into_iter().map(|(x, y)| position(x, y)).map(|(x, y)| format!("{x:.1},{y:.1}")).collect();
    writeln!(out, r#"<polyline class="{class}" points="{}"/>"#, points.join(" "))
}

fn error_curve(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let curves = [("baseline", &report.pooled.population_baseline), ("system", &report.pooled.resolution)];
    if curves.iter().all(|(_, resolution)| resolution.resolved == 0) {
        return Ok(());
    }
    let ticks = [(0.0, "0 km"), (10.0, "10 km"), (161.0, "161 km"), (2000.0, "2,000 km"), (20_000.0, "20,000 km")];
    axes("Log-error curve", "Resolved toponyms, by error", &ticks.map(|(km, label)| (log_error(km), label)), out)?;
    for (class, Resolution { errors_km, .. }) in curves {
        let Some(last) = errors_km.len().checked_sub(1) else { continue };
        let steps = last.clamp(1, MAX_CURVE_POINTS);
        let point = |step| (step as f64 / steps as f64, log_error(errors_km[step * last / steps]));
        line(class, (0..=steps).map(point), out)?;
    }
    let [baseline, system] = curves.map(|(_, resolution)| figure(resolution.auc, 3));
    writeln!(
        out,
        r#"</svg><figcaption>Errors on a log scale. The area under a curve is its AUC, and less is better:
<b class="system">{} {system}</b>, <b class="baseline">population baseline {baseline}</b>.</figcaption></figure>"#,
        report.system()
    )
}

fn reliability(calibration: &Calibration, out: &mut dyn Write) -> io::Result<()> {
    let Some(ece) = calibration.ece else { return Ok(()) };
    let ticks = [(0.0, "0%"), (0.25, "25%"), (0.5, "50%"), (0.75, "75%"), (1.0, "100% right")];
    axes("Reliability plot", "Confidence", &ticks, out)?;
    line("ideal", [(0.0, 0.0), (1.0, 1.0)], out)?;
    let bins = calibration.bins.iter().filter_map(|bin| Some((bin.confidence?, bin.accuracy?, bin.predictions)));
    line("system", bins.clone().map(|(x, y, _)| (x, y)), out)?;
    for (confidence, accuracy, count) in bins {
        let (x, y) = position(confidence, accuracy);
        let radius = (12.0 * (count as f64 / calibration.predictions as f64).sqrt()).max(2.0);
        let circle = format!(r#"<circle class="system" cx="{x:.1}" cy="{y:.1}" r="{radius:.1}">"#);
        writeln!(out, "{circle}<title>{count} predictions</title></circle>")?;
    }
    writeln!(
        out,
        "</svg><figcaption>How often predictions of each confidence are right, in span and to within 161 km; larger dots \
         hold more of them. Their mean distance from the dashed line is the expected calibration error, and less is \
         better: <b>{ece:.3}</b>.</figcaption></figure>"
    )
}

fn quotation(Mistake { corpus, id, before, text, after, .. }: &Mistake) -> String {
    let [corpus, id, before, text, after] = [corpus, id, before, text, after].map(|words| escape(*words));
    format!("{before}<mark>{text}</mark>{after} <small>{corpus} {id}</small>")
}

fn place(answer: &Option<Answer>) -> String {
    let Some(Answer { name, lat, lon, .. }) = answer else { return String::new() };
    format!("{} <small>{},&nbsp;{}</small>", escape(name.unwrap_or_default()), figure(*lat, 2), figure(*lon, 2))
}

fn worst_mistakes(mistakes: &[Mistake], scores: &Scores, out: &mut dyn Write) -> io::Result<()> {
    for kind in [Kind::Misplaced, Kind::Unresolved, Kind::Missed, Kind::Spurious, Kind::Boundary, Kind::Usage] {
        let mut made: Vec<_> = mistakes.iter().filter(|mistake| mistake.kind == kind).collect();
        let total = made.len();
        // One row for each name, so that a name that is repeated does not fill the table.
        made.sort_by(|a, b| a.text.cmp(b.text).then(b.km.unwrap_or(0.0).total_cmp(&a.km.unwrap_or(0.0))));
        let mut names: Vec<_> = made.chunk_by(|a, b| a.text == b.text).map(|same| (same[0], same.len())).collect();
        let weight = |&(mistake, times): &(&Mistake, usize)| match kind {
            Kind::Misplaced => mistake.km.unwrap_or(0.0),
            _ => times as f64,
        };
        names.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
        let mut grid = Grid::new(match kind {
            Kind::Misplaced => &[">Times", "In context", "Gold", "Predicted", ">km"],
            Kind::Boundary | Kind::Usage => &[">Times", "In context", "Predicted"],
            _ => &[">Times", "In context"],
        });
        for &(mistake, times) in names.iter().take(MAX_ROWS) {
            let predicted = mistake.predicted.as_ref();
            let details = match kind {
                Kind::Misplaced => vec![place(&mistake.gold), place(&mistake.predicted), figure(mistake.km, 0)],
                Kind::Boundary => Vec::from_iter(predicted.map(|answer| escape(answer.text).into())),
                Kind::Usage => Vec::from_iter(predicted.and_then(|answer| answer.usage).map(Into::into)),
                _ => Vec::new(),
            };
            grid.push([times.to_string(), quotation(mistake)].into_iter().chain(details));
        }
        if total > 0 {
            let (heading, counts) = glossary::of_mistakes(kind, total, scores);
            let shown = format!("The rows have {} of their {} different names.", grid.rows.len(), names.len());
            writeln!(out, r#"<h2>{heading}</h2><p class="meaning">{counts} {shown}</p>"#)?;
            table(&grid, str::to_owned, out)?;
        }
    }
    Ok(())
}
