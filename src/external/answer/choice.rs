//! Which of the boards in a text is the solver's answer, and whether that is in doubt.

use super::Printed;
use super::found::{Form, Found};

pub enum Choice<'f> {
    None,
    One(&'f Found),
    /// The first is a solution, and the other one is none.
    Doubtful(&'f Found, &'f Found),
    /// The solver printed a solution, and then this line, which seems to take it back.
    Denied(&'f Found, &'f str),
}

/// The answer is the last board of this form. Unless the user named the form, the rest of the text may cast doubt on it.
pub fn choose<'f>(all: &'f [Found], form: Form, printed: &'f Printed) -> Choice<'f> {
    let boards =
        Boards { all, printed, bare_list: printed.last_list_length().map(|_| printed.last_line().0) };
    let of_form = || all.iter().rev().filter(|found| form == Form::Any || found.form == form);
    let Some(last) = of_form().find(|found| boards.is_meant(found)).or(of_form().next()) else {
        return Choice::None;
    };
    if form != Form::Any || last.form == Form::Json {
        Choice::One(last)
    } else if last.is_solution() {
        boards.question_solution(last)
    } else {
        boards.question_failure(last)
    }
}

struct Boards<'f> {
    all: &'f [Found],
    printed: &'f Printed,
    /// Where the last line starts, if it is nothing but a list of numbers.
    bare_list: Option<usize>,
}

impl<'f> Boards<'f> {
    fn is_the_bare_list(&self, found: &Found) -> bool {
        self.bare_list.is_some_and(|start| found.span.start >= start)
    }

    /// A list with numbers that are off the board may be anything, such as the scores of a population.
    fn is_meant(&self, found: &Found) -> bool {
        found.is_readable() || found.form != Form::List || self.is_the_bare_list(found)
    }

    /// A solution is in doubt if the solver takes it back, or shows it as someone else's beside a board of its own.
    fn question_solution(&self, last: &'f Found) -> Choice<'f> {
        let printed = self.printed;
        if let Some(denial) = printed.denial_after(last.span.end).or(printed.sequel_of(&last.span)) {
            return Choice::Denied(last, denial);
        }
        let is_borrowed = printed.is_labelled_as_borrowed(last.span.start) && !self.is_the_bare_list(last);
        if !is_borrowed {
            return Choice::One(last);
        }
        if let Some(own) = printed.list_after(last.span.end) {
            return Choice::Denied(last, own);
        }
        match self.all.iter().rev().filter(|found| self.is_meant(found)).nth(1) {
            Some(earlier) if !earlier.is_solution() => Choice::Doubtful(last, earlier),
            _ => Choice::One(last),
        }
    }

    /// A board with conflicts is in doubt if a solution came before it.
    fn question_failure(&self, last: &'f Found) -> Choice<'f> {
        // A bare list on the last line is the documented answer, so an earlier list raises no doubt.
        let (last_line, _) = self.printed.last_line();
        let overrides_lists = self.is_the_bare_list(last) && self.printed.label_before(last_line).is_empty();
        let is_rival = |found: &&Found| !(overrides_lists && found.form == Form::List) && found.is_solution();
        match self.all.iter().rev().find(is_rival) {
            Some(solution) => Choice::Doubtful(solution, last),
            None => Choice::One(last),
        }
    }
}
