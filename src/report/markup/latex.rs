//! LaTeX that needs only `booktabs`.

use crate::report::document::{Block, Table};
use crate::support::names::one_line;

/// A longer table goes on in another float, because one cannot break across pages.
const ROWS_A_PAGE: usize = 50;
/// What a line of `\small` type holds, in characters, at an article's usual width.
const LINE_LENGTH: usize = 76;

/// Beyond ASCII, the letters that every LaTeX engine sets without a package.
const SET_EVERYWHERE: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿČčĚěŁłŘřŠšŽž‘’“”—";

fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in one_line(text).chars() {
        let replacement = match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => &format!("\\{c}"),
            '\\' => r"\textbackslash{}",
            '^' => r"\textasciicircum{}",
            '~' => r"$\sim$",
            '<' => "$<$",
            '>' => "$>$",
            '|' => "$|$",
            '"' => "''",
            // After a line break, these would be read as its options.
            '[' | '*' => &format!("{{{c}}}"),
            // Two hyphens would be set as a dash.
            '-' if escaped.ends_with('-') => "{}-",
            '×' => r"$\times$",
            'µ' => r"$\mu$",
            '†' => r"$^\dagger$",
            '∞' => r"$\infty$",
            '−' => "$-$",
            '²' => "$^2$",
            'ⁿ' => "$^n$",
            '…' => r"\dots{}",
            '–' => "--",
            _ if c.is_ascii() || SET_EVERYWHERE.contains(c) => &c.to_string(),
            // pdfLaTeX stops at other letters, where XeLaTeX and LuaLaTeX set them.
            _ => &format!(r"\ifdefined\Umathcode {c}\else U+{:04X}\fi{{}}", u32::from(c)),
        };
        escaped.push_str(replacement);
    }
    escaped
}

pub fn table(table: &Table) -> String {
    let alignment: String =
        table.columns.iter().map(|column| if column.is_numeric { 'r' } else { 'l' }).collect();
    let length: usize =
        super::aligned(table, one_line)[0].iter().map(|title| title.chars().count() + 2).sum();
    // Without graphicx to scale it, a wide table gets smaller type and is centred over both margins.
    let size = [
        (LINE_LENGTH, r"\small"),
        (LINE_LENGTH * 5 / 4, r"\footnotesize"),
        (LINE_LENGTH * 7 / 4, r"\scriptsize"),
    ]
    .into_iter()
    .find(|(most, _)| length <= *most);
    let size = size.map_or(r"\tiny", |(_, size)| size);
    let lines: Vec<String> =
        super::aligned(table, escape).iter().map(|line| format!("  {} \\\\\n", line.join(" & "))).collect();
    let float = |(page, rows): (usize, &[String])| {
        let caption = match (page, table.caption.as_str()) {
            (_, "") => String::new(),
            (0, caption) => format!("\\caption{{{}}}\\smallskip\n", escape(caption)),
            _ => "\\caption{Continued.}\\smallskip\n".to_owned(),
        };
        format!(
            r"\begin{{table}}[htbp]
{caption}{size}\setlength{{\tabcolsep}}{{4pt}}
\centerline{{\begin{{tabular}}{{{alignment}}}
\toprule
{}\midrule
{}\bottomrule
\end{{tabular}}}}
\end{{table}}
",
            lines[0],
            rows.concat()
        )
    };
    lines[1..].chunks(ROWS_A_PAGE).enumerate().map(float).collect::<Vec<_>>().join("\\clearpage\n")
}

pub fn block(block: &Block) -> String {
    match block {
        Block::Heading(_, text) => format!("\\subsection*{{{}}}\n", escape(text)),
        Block::Paragraph(text) | Block::Prose(text) | Block::Figure { title: text, .. } => {
            escape(text) + "\n"
        }
        Block::Notes(notes) => notes.iter().map(|note| format!("Note: {}.\\par\n", escape(note))).collect(),
        Block::List(items) => items.iter().map(|item| format!("{}\\par\n", escape(item))).collect(),
        Block::Code(code) => {
            code.lines().map(|line| format!("\\texttt{{{}}}\\par\n", escape(line))).collect()
        }
        Block::Table(shown) => table(shown),
    }
}
