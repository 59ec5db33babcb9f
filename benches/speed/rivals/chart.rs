//! The races as one bar chart, on a logarithmic scale.

use super::Race;
use super::tools::Tool;

const COLORS: [&str; 3] = ["#0969da", "#8c959f", "#c8ccd1"];
/// Where a bar starts, at plain git's time.
const LEFT: f64 = 120.0;
const PER_TENFOLD: f64 = 260.0;
const ROW: usize = 20;

pub fn svg(races: &[Race]) -> String {
    let x = |ratio: f64| LEFT + PER_TENFOLD * ratio.max(1.0).log10();
    let height = ROW * (races.len() * (COLORS.len() + 2) + 3);
    let text = |x: f64, y: usize, style: &str, words: &str| {
        format!(r#"<text x="{x:.0}" y="{y}" {style}>{words}</text>"#)
    };
    let mut parts = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 760 {height}" width="760" font-family="sans-serif" font-size="13">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.to_owned(),
        text(
            10.0,
            ROW,
            "",
            "Time as a multiple of plain git's, on a logarithmic scale. Shorter is better.",
        ),
    ];
    for ratio in [1.0, 10.0, 100.0] {
        let (x, top, bottom) = (x(ratio), ROW * 2, height - ROW);
        parts.push(format!(
            r##"<path d="M{x:.0} {top}V{bottom}" stroke="#e4e7eb"/>"##
        ));
        parts.push(text(
            x,
            height - 6,
            r#"text-anchor="middle""#,
            &format!("{ratio}×"),
        ));
    }
    let mut y = ROW;
    for race in races {
        y += 2 * ROW;
        parts.push(text(10.0, y, r#"font-weight="bold""#, race.work));
        for (side, color) in (1..).zip(COLORS) {
            y += ROW;
            let (ratio, (kept, all)) = (race.ratio(side), race.kept[side]);
            let (end, top) = (x(ratio), y - 12);
            let lost = match all - kept {
                0 => String::new(),
                lost => format!(", and lost {lost} of {all} records"),
            };
            parts.extend([
                text(20.0, y, "", Tool::ALL[side].name()),
                format!(r#"<path d="M{LEFT} {top}H{end:.0}v15H{LEFT}z" fill="{color}"/>"#),
                text(end + 6.0, y, "", &format!("{ratio:.2}×{lost}")),
            ]);
        }
    }
    parts.join("\n") + "\n</svg>\n"
}
