//! The outline of a web page that holds all it needs, and asks the network for nothing.

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub fn shell(title: &str, style: &str, body: &Markup, script: &str) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { (title) }
                link rel="icon" href="data:,";
                style { (PreEscaped(include_str!("page.css"))) (PreEscaped(style)) }
            }
            body { main { (body) } script { (PreEscaped(script)) } }
        }
    };
    page.into_string() + "\n"
}
