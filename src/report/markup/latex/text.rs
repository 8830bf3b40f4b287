//! Any text as LaTeX that needs no package.

use crate::support::names::one_line;

/// Beyond ASCII, the letters that every LaTeX engine sets without a package.
const SET_EVERYWHERE: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿ\
    ĀāĂăĆćĈĉĊċČčĎďĒēĔĕĖėĚěĜĝĞğĠġĢģĤĥĨĩĪīĬĭİıĴĵĶķĹĺĻļĽľŁłŃńŅņŇňŌōŎŏŐőŒœŔŕŖŗŘřŚśŜŝŞşŠšŢţŤťŨũŪūŬŭŮůŰűŴŵŶŷŸŹźŻżŽžȘșȚț‘’“”—";
/// These need a font encoding such as T1, which any document in their languages loads.
const SET_WITH_T1: &str = "ĄąĘęĮįŲųÐðÞþĐđŊŋ«»";

/// Each sign that is set as mathematics, followed by its command.
const SYMBOLS: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ϵ\epsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda μ\mu µ\mu
    ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega
    Γ\Gamma Δ\Delta ∆\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega
    Α\mathrm{A} Β\mathrm{B} Ε\mathrm{E} Ζ\mathrm{Z} Η\mathrm{H} Ι\mathrm{I} Κ\mathrm{K} Μ\mathrm{M} Ν\mathrm{N} Ο\mathrm{O}
    Ρ\mathrm{P} Τ\mathrm{T} Χ\mathrm{X}
    ≥\geq ≤\leq ≠\neq ≈\approx ±\pm ×\times ·\cdot ÷\div −- →\rightarrow ←\leftarrow ↔\leftrightarrow ∞\infty √\surd ∈\in
    ~\sim << >> || †^\dagger °^\circ ⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁿ^n ₀_0 ₁_1 ₂_2 ₃_3";

fn symbol(letter: char) -> Option<&'static str> {
    // Most text has no symbol, and need not go through the table.
    if letter.is_ascii() && !"~<>|".contains(letter) {
        return None;
    }
    SYMBOLS.split_whitespace().find_map(|entry| entry.strip_prefix(letter))
}

/// Like [`escape`], for a short text that may end up inside a formula.
pub fn escape_anywhere(text: &str) -> String {
    format!(r"\ifmmode\expandafter\mbox\fi{{{}}}", escape(text))
}

pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for letter in one_line(text).chars() {
        match letter {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => escaped.extend(['\\', letter]),
            '\\' => escaped += r"\textbackslash{}",
            '^' => escaped += r"\textasciicircum{}",
            '"' if escaped.is_empty() || escaped.ends_with([' ', '(']) => escaped += "``",
            '"' => escaped += "''",
            // After a line break, these would be read as its options.
            '[' | '*' => escaped.extend(['{', letter, '}']),
            // Two hyphens would be set as a dash.
            '-' if escaped.ends_with('-') => escaped += "{}-",
            '…' => escaped += r"\dots{}",
            '–' => escaped += "--",
            '\u{a0}' => escaped += "~",
            _ if symbol(letter).is_some() => escaped.extend(["$", symbol(letter).unwrap_or_default(), "$"]),
            _ if letter.is_ascii() || SET_EVERYWHERE.contains(letter) => escaped.push(letter),
            _ if SET_WITH_T1.contains(letter) => {
                let code = u32::from(letter);
                escaped += &format!(
                    r"\ifcsname\encodingdefault\string\k\endcsname {letter}\else U+{code:04X}\fi{{}}"
                )
            }
            // pdfLaTeX stops at other letters, where XeLaTeX and LuaLaTeX set them.
            _ => {
                escaped += &format!(r"\ifdefined\Umathcode {letter}\else U+{:04X}\fi{{}}", u32::from(letter))
            }
        }
    }
    escaped
}

/// About how wide a text is in 8 pt Computer Modern, in points. It errs on the wide side, and most other
/// fonts are narrower.
pub fn width(text: &str) -> f64 {
    let of_letter = |letter: char| match letter {
        'i' | 'j' | 'l' | '.' | ',' | ':' | ';' | '!' | '\'' | '[' | ']' => 2.6,
        ' ' | 'f' | '-' => 2.9,
        'r' | 's' | 't' | '(' | ')' | 'I' | '_' => 3.4,
        '0'..='9' | 'a' | 'c' | 'e' | 'g' | 'o' | 'z' | '/' | '"' | '†' => 4.3,
        'M' | 'W' | '—' | '∞' | '…' => 9.0,
        'm' | 'w' | '%' | '#' | '&' => 7.1,
        'a'..='z' => 4.8,
        _ if letter.is_ascii() || SET_EVERYWHERE.contains(letter) || symbol(letter).is_some() => 6.7,
        _ => 36.0,
    };
    text.chars().map(of_letter).sum()
}
