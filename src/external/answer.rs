//! Reads and checks what a solver printed.

use std::time::Duration;

use serde::Deserialize;

use crate::queens::check;
use crate::search::{Conclusion, Counter, Run, Status};
use crate::support::names::shortened;

#[derive(Default, Deserialize)]
struct Answer {
    #[serde(deserialize_with = "Option::deserialize")]
    board: Option<Vec<i64>>,
    solved: Option<bool>,
    nodes: Option<u64>,
    steps: Option<u64>,
    duration_us: Option<f64>,
}

/// Records the answer in the run's outcome. An error is the cause of an `error` row.
pub fn judge(last_line: Option<&str>, max_nodes: Option<u64>, run: &mut Run) -> Result<Conclusion, String> {
    let line = last_line.ok_or("the solver's last line is too long to be an answer")?;
    let answer = parse(line)
        .map_err(|cause| format!("cannot read the solver's last line `{}`: {cause}", shortened(line, 80)))?;
    if let Some(microseconds) = answer.duration_us {
        let duration = Duration::try_from_secs_f64(microseconds / 1e6)
            .ok()
            .filter(|duration| u64::try_from(duration.as_nanos()).is_ok())
            .ok_or(format!("the solver's duration_us, {microseconds:e}, is not a time"))?;
        run.reported_duration = Some(duration);
    }
    run.outcome.counts[Counter::NODES] = answer.nodes;
    run.outcome.counts[Counter::STEPS] = answer.steps;
    let conflicts = match &answer.board {
        Some(columns) => {
            let board = on_board(columns, run.n)?;
            let conflicts = check::conflicts(&board).expect("every queen is on the board");
            run.offer(conflicts, &board);
            Some(conflicts)
        }
        None => None,
    };
    match conflicts {
        None if answer.solved == Some(true) => {
            Err("the solver claimed a solution, but gave no board".to_owned())
        }
        Some(count @ 1..) if answer.solved == Some(true) => {
            Err(format!("the solver claimed a solution, but its board has {count} conflicts"))
        }
        _ if answer.nodes.zip(max_nodes).is_some_and(|(nodes, most)| nodes > most) => Ok(Conclusion {
            status: Status::NodeLimit,
            reason: "The solver reported more nodes than max_nodes allows.",
        }),
        Some(0) => Ok(Conclusion::SOLVED),
        Some(_) => Ok(Conclusion::failed("The solver's board has conflicts.")),
        None => Ok(Conclusion::failed("The solver gave no board.")),
    }
}

fn parse(line: &str) -> Result<Answer, String> {
    if line.starts_with('{') {
        return serde_json::from_str(line).map_err(|error| error.to_string());
    }
    let list = line.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(line);
    let words = list.split(|c: char| c == ',' || c.is_whitespace()).filter(|word| !word.is_empty());
    let board = words
        .map(str::parse)
        .collect::<Result<_, _>>()
        .map_err(|_| "it should be the board's columns, or JSON")?;
    Ok(Answer { board: Some(board), ..Answer::default() })
}

fn on_board(columns: &[i64], n: usize) -> Result<Vec<u32>, String> {
    if columns.len() != n {
        let printed =
            if columns.is_empty() { "no board".to_owned() } else { format!("{} columns", columns.len()) };
        return Err(format!("the solver printed {printed} for n = {n}"));
    }
    match columns.iter().find(|column| !(0..n as i64).contains(column)) {
        None => Ok(columns.iter().map(|&column| column as u32).collect()),
        Some(_) if columns.iter().all(|column| (1..=n as i64).contains(column)) => {
            Err(format!("the solver's board seems to be counted from 1; print columns from 0 to {}", n - 1))
        }
        Some(column) => {
            Err(format!("the solver's column {column} is off the board; print columns from 0 to {}", n - 1))
        }
    }
}
