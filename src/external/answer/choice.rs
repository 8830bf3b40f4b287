//! Which of the boards in a text is the solver's answer, and whether that is in doubt.

use std::ops::Range;

use super::Printed;
use super::found::{Form, Found};
use super::loose::FEWEST_SURE_DIGITS;
use super::phrases::BORROWED;

pub enum Choice<'f> {
    None,
    One(&'f Found),
    /// The first is a solution, and the other one is none.
    Doubtful(&'f Found, &'f Found),
    /// The solver printed a solution, and then this line, which seems to take it back.
    Denied(&'f Found, &'f str),
}

pub struct Boards<'f> {
    pub all: &'f [Found],
    pub printed: &'f Printed,
    pub n: usize,
    pub form: Form,
    /// Whether `answer` or `read` says where the answer is.
    pub is_declared: bool,
    /// Where the text says that nothing was found.
    pub denial: Option<Range<usize>>,
}

impl<'f> Boards<'f> {
    /// The answer is the last board of the wanted form, unless the rest of the text casts doubt on it.
    pub fn choose(&self) -> Choice<'f> {
        let last_loose = if self.is_declared { self.latest_first().next() } else { None };
        let Some(last) = self.latest_first().find(|found| self.is_meant(found)).or(last_loose) else {
            return Choice::None;
        };
        // What follows under the same label is a later answer, however wrong it is.
        let label = |found: &Found| self.printed.label_before(found.span.start);
        let mut later = self.latest_first().take_while(|found| found.span.end > last.span.end);
        let last = later.find(|found| !label(last).is_empty() && label(found) == label(last)).unwrap_or(last);
        if last.form == Form::Json || (last.is_solution() && self.is_declared) {
            Choice::One(last)
        } else if last.is_solution() {
            self.question_solution(last)
        } else {
            self.question_failure(last)
        }
    }

    fn latest_first(&self) -> impl Iterator<Item = &'f Found> {
        self.all.iter().rev().filter(|found| found.has_form(self.form))
    }

    /// A last line that is nothing but a list is the documented answer, even if it is far off the board.
    fn is_meant(&self, found: &Found) -> bool {
        !found.is_loose || (!found.is_readable() && self.is_the_bare_list(found))
    }

    fn is_the_bare_list(&self, found: &Found) -> bool {
        found.span.start >= self.printed.end(1).start && self.printed.last_list_length() == Some(self.n)
    }

    /// A solution is in doubt if the solver takes it back, or shows it as someone else's beside a board of its own.
    fn question_solution(&self, last: &'f Found) -> Choice<'f> {
        let printed = self.printed;
        if let Some(denial) = self.denial.as_ref().filter(|denial| denial.start >= last.span.end) {
            return Choice::Denied(last, printed.around(denial));
        }
        let label = printed.label_before(last.span.start);
        let is_borrowed = BORROWED.is_match(label) && !self.is_the_bare_list(last);
        // Such a list has not got n columns, or it would have been the last board.
        let is_own_list = |line: &&str| match line.strip_prefix(label) {
            Some(rest) if !label.is_empty() => rest.trim_start().starts_with('['),
            _ => is_borrowed && has_list(line),
        };
        if let Some(line) = printed.text[last.span.end..].lines().skip(1).find(is_own_list) {
            return Choice::Denied(last, line);
        }
        match self.latest_first().filter(|found| self.is_meant(found)).nth(1) {
            Some(earlier) if is_borrowed && !earlier.is_solution() => Choice::Doubtful(last, earlier),
            _ => Choice::One(last),
        }
    }

    /// A board with conflicts is in doubt if there is a solution too. Earlier ones give way to a declared
    /// form, and earlier lists to a bare list on the last line.
    fn question_failure(&self, last: &'f Found) -> Choice<'f> {
        let has_label = !self.printed.label_before(self.printed.end(1).start).is_empty();
        let overrides_lists = self.is_the_bare_list(last) && !has_label;
        let is_overridden = |found: &Found| {
            let is_earlier = found.span.end < last.span.end;
            let may_be_counter = found.is_loose && found.form == Form::List && self.n < FEWEST_SURE_DIGITS;
            may_be_counter
                || (is_earlier && (self.form != Form::Any || (overrides_lists && found.form == Form::List)))
        };
        match self.latest_first().find(|found| !is_overridden(found) && found.is_solution()) {
            Some(solution) => Choice::Doubtful(solution, last),
            None => Choice::One(last),
        }
    }
}

/// Whether a line holds a list in brackets, of any length.
fn has_list(line: &str) -> bool {
    let is_list = |text: &str| text.chars().all(|c| c.is_ascii_digit() || ", -".contains(c));
    line.split('[').skip(1).filter_map(|rest| rest.split_once(']')).any(|(inside, _)| is_list(inside))
}
