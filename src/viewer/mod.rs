//! A page that replays one run, step by step.

use maud::{PreEscaped, html};
use serde_json::json;

use crate::experiment::Entry;
use crate::search::{Film, Outcome};
use crate::support::numbers::{counted, grouped};
use crate::support::page::shell;

/// The largest board whose squares can still be told apart.
pub const MAX_N: usize = 64;

/// `command` is the one that gives the run again.
pub fn page(entry: &Entry, outcome: &Outcome, film: &Film, command: &str) -> String {
    let title = entry.describe();
    let result = json!({
        "status": outcome.status.name(),
        "nodes": outcome.counts.nodes(),
        "board": outcome.counts.conflicts().map(|_| &outcome.board),
    });
    let data = format!(
        r#"{{"n":{},"shown":{},"result":{result},"frames":[{}]}}"#,
        entry.setting.n,
        film.shown,
        film.frames.join(",\n")
    );
    let body = html! {
        header {
            h1 { (title) }
            button #theme title="Switch between light and dark (T)" { "Light / dark" }
        }
        p #outcome {
            strong { (outcome.status) }
            @if let Some(nodes) = outcome.counts.nodes() { " after " (counted(nodes, "node")) }
            @if film.stride > 1 {
                span #thinned {
                    ". This long run is thinned: the page shows 1 in " (grouped(film.stride))
                    " of its " (counted(film.shown, "state"))
                }
            }
            "."
        }
        div #stage {
            section {
                svg #board role="group" aria-label="The board" {}
                div #controls {
                    button #first aria-label="First" { "|◀" }
                    button #back aria-label="Step back" { "◀" }
                    button #play { "Play" }
                    button #forward aria-label="Step forward" { "▶" }
                    button #last aria-label="Last" { "▶|" }
                    input #slider type="range" min="0" value="0" aria-label="Position in the run";
                }
                p.hint { "Space plays and pauses, ← and → step, Home and End jump, and ↑ and ↓ pick a queen." }
            }
            section {
                p #event aria-live="polite" {}
                p #counters {}
                div #charts {}
                div #inspector {}
                div #detail {}
            }
        }
        pre { code { (command) } }
        script #run type="application/json" { (PreEscaped(data.replace('<', "\\u003c"))) }
    };
    let script = concat!(include_str!("viewer-drawing.js"), include_str!("viewer.js"));
    shell(&title, include_str!("viewer.css"), &body, script)
}
