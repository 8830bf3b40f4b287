//! Names as people type them, and text for messages.

use std::collections::BTreeSet;
use std::fmt::Display;
use std::sync::Mutex;

use super::parallel::locked;

/// The one built-in key that American English spells differently, in our spelling and in theirs.
pub const TWO_SPELLINGS: (&str, &str) = ("neighbourhood", "neighborhood");

/// The spelling that nqbench uses: `Tabu-Size` and `tabu size` are `tabu_size`.
pub fn canonical(name: &str) -> String {
    let words =
        name.split(|c: char| c.is_whitespace() || c == '-' || c == '_').filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_").to_lowercase()
}

/// Whether two names differ only in letter case and separators, as `tabuSize` and `tabu_size` do.
pub fn same(a: &str, b: &str) -> bool {
    fn letters(name: &str) -> impl Iterator<Item = char> {
        name.chars().filter(|c| !c.is_whitespace() && !"-_".contains(*c)).flat_map(char::to_lowercase)
    }
    letters(a).eq(letters(b))
}

/// Whether `typed` is the American spelling of `name`. That counts only where no name is the [`same`] as it.
pub fn is_american_for(name: &str, typed: &str) -> bool {
    let (ours, american) = TWO_SPELLINGS;
    name == ours && same(typed, american)
}

/// The key that `typed` stands for. A user's key in the American spelling wins over ours.
pub fn find<'a, K: AsRef<str>>(keys: &'a [K], typed: &str) -> Option<&'a K> {
    let exact = keys.iter().find(|key| same(key.as_ref(), typed));
    exact.or_else(|| keys.iter().find(|key| is_american_for(key.as_ref(), typed)))
}

/// Whether a name suits an extra column of `runs.csv`.
pub fn is_column_name(name: &str) -> bool {
    const LONGEST: usize = 64;
    name.len() <= LONGEST
        && name.starts_with(char::is_alphabetic)
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}

/// A copy that lasts as long as the program. Each text is copied only once, however often it is asked for.
pub fn kept(text: &str) -> &'static str {
    static TEXTS: Mutex<BTreeSet<&str>> = Mutex::new(BTreeSet::new());
    let mut texts = locked(&TEXTS);
    let copy = texts.get(text).copied().unwrap_or_else(|| text.to_owned().leak());
    texts.insert(copy);
    copy
}

/// Says that `name` is no `what`, which allowed name is nearest, and what is allowed.
pub fn unknown(what: &str, name: &str, allowed: &[impl AsRef<str>]) -> String {
    let name = shortened(name, 60);
    let typed = canonical(&name);
    let allowed: Vec<&str> = allowed.iter().map(AsRef::as_ref).collect();
    let nearest = allowed.iter().map(|known| (strsim::jaro_winkler(&typed, known), known));
    let guess = nearest
        .filter(|(likeness, _)| *likeness >= 0.75)
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map_or(String::new(), |(_, known)| format!("; did you mean `{known}`?"));
    format!("unknown {what} `{name}`{guess}\nallowed: {}", allowed.join(", "))
}

pub fn joined(items: impl IntoIterator<Item = impl Display>, separator: &str) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    items.join(separator)
}

/// `a, b and c`.
pub fn listed(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// The text with line breaks and other control characters as single spaces.
pub fn one_line(text: &str) -> String {
    let unprintable =
        |c: char| c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{fffe}' | '\u{ffff}');
    text.split(unprintable).filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" ")
}

/// One line of at most `most` characters.
pub fn shortened(text: &str, most: usize) -> String {
    let text = one_line(text);
    if text.chars().count() <= most {
        return text;
    }
    text.chars().take(most.saturating_sub(1)).chain(['…']).collect()
}

/// A sentence has the title `Peak memory` as `peak memory`, but `CPU time` as it is.
pub fn within_a_sentence(title: &str) -> String {
    let title = one_line(title.trim());
    let (first_word, rest) = title.split_at(title.find(' ').unwrap_or(title.len()));
    let is_abbreviation = first_word.chars().skip(1).any(char::is_uppercase);
    if is_abbreviation { title.clone() } else { first_word.to_lowercase() + rest }
}

pub fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().map_or(String::new(), |first| first.to_uppercase().chain(letters).collect())
}

/// The text as one word of a POSIX shell command.
pub fn shell_word(text: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || "_-+./:=@".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// The text as one word of a command that the user will paste into this system's shell.
pub fn pasted_word(text: &str) -> String {
    if cfg!(windows) { windows_word(text) } else { shell_word(text) }
}

/// cmd and PowerShell read double quotes alike. Text that either would change gets PowerShell's single quotes.
fn windows_word(text: &str) -> String {
    let plain = |c: char| c.is_ascii_alphanumeric() || r"_-+./:\".contains(c);
    if !text.is_empty() && text.chars().all(plain) {
        return text.to_owned();
    }
    if text.contains(['$', '`', '"', '%', '\n']) || text.ends_with('\\') {
        return format!("'{}'", text.replace('\'', "''"));
    }
    format!("\"{text}\"")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_nearest_name_is_offered_only_when_it_is_near() {
        let allowed = ["width", "heuristic"];
        assert!(unknown("key", "Widht", &allowed).contains("did you mean `width`?"));
        assert_eq!(unknown("key", "zzz", &allowed), "unknown key `zzz`\nallowed: width, heuristic");
    }

    #[test]
    fn the_american_spelling_counts_only_where_no_key_has_it() {
        assert_eq!(find(&["n", "neighbourhood"], "Neighborhood"), Some(&"neighbourhood"));
        assert_eq!(find(&["neighbourhood", "neighborhood"], "Neighborhood"), Some(&"neighborhood"));
    }

    #[test]
    fn windows_gets_the_quotes_of_its_own_shells() {
        assert_eq!(windows_word(r"experiments\beam.toml"), r"experiments\beam.toml");
        assert_eq!(windows_word(r"C:\Ann's study\a&b.toml"), r#""C:\Ann's study\a&b.toml""#);
        assert_eq!(windows_word("it's $5"), "'it''s $5'");
    }

    #[test]
    fn a_shell_reads_a_quoted_word_back() {
        for word in ["", "plain", "two words", "it's", "$(x) `y` \"z\" \\ %j", "line\nbreak", "#", "~"] {
            assert_eq!(shlex::split(&shell_word(word)).unwrap(), [word]);
        }
    }
}
