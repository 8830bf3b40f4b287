//! Files as editors and spreadsheets save them.

use csv::{QuoteStyle, Terminator, WriterBuilder};

use crate::support::{Lab, RUNS, SMALL, assert_has};

const CLEAN: &str = "repetitions = 10\nmax_nodes = 10000\n[[grid]]\nalgorithm = 'genetic'\nn = 8\n\
                     crossover = 'single_point'\nmutation_probability = [0.25, 0.125]\nrepair = true\n";

fn utf_16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn an_experiment_means_the_same_however_it_is_saved_or_typed() {
    let lab = Lab::with(CLEAN);
    let rows = lab.run("20");
    let marked = format!("\u{feff}{}", CLEAN.replace('\n', "\r\n"));
    let retyped = [
        ("[[grid]]", "[Grid]"),
        ("'genetic'", "'GENETIC'"),
        ("single_point", "Single Point"),
        ("mutation_probability", "Mutation-Probability"),
        ("mutation_probability", "mutation probability"),
        ("max_nodes = 10000", "\"Max Nodes\" = 1e4"),
        ("n = 8", "N = 8.0"),
        ("n = 8", "n = \"8\""),
        ("true", "'TRUE'"),
    ];
    let encodings =
        [marked.clone().into_bytes(), utf_16(&marked, u16::to_le_bytes), utf_16(&marked, u16::to_be_bytes)];
    for variant in retyped.map(|(from, to)| CLEAN.replace(from, to).into_bytes()).into_iter().chain(encodings)
    {
        lab.write("e.toml", variant);
        assert_eq!(lab.run("0"), rows);
    }
}

#[test]
fn runs_that_a_spreadsheet_saved_again_are_the_same_runs() {
    let lab = Lab::with(CLEAN);
    let clean = lab.run("20");
    for (delimiter, quotes) in
        [(b';', QuoteStyle::Necessary), (b'\t', QuoteStyle::Necessary), (b',', QuoteStyle::Always)]
    {
        let mut rows = clean.clone();
        rows.reverse();
        rows.iter_mut()
            .flat_map(|row| row.values_mut())
            .for_each(|cell| *cell = cell.replace('.', ",").replace("true", "TRUE"));
        lab.write_rows(
            RUNS,
            &rows,
            WriterBuilder::new().delimiter(delimiter).quote_style(quotes).terminator(Terminator::CRLF),
        );
        let empty_row = String::from(char::from(delimiter)).repeat(5);
        let saved =
            format!("\u{feff}My results, December{empty_row}\r\n\r\n{}{empty_row}\r\n", lab.read(RUNS));
        lab.write(
            RUNS,
            if delimiter == b'\t' { utf_16(&saved, u16::to_le_bytes) } else { saved.into_bytes() },
        );
        lab.ok("verify e.toml --all");
        assert_eq!(lab.run("0"), clean);
    }
}

#[test]
fn text_in_the_code_page_of_windows_keeps_its_letters() {
    let windows_1252 = |text: &str| encoding_rs::WINDOWS_1252.encode(text).0.into_owned();
    let label = "Größe ½, 5 €";
    let lab = Lab::new();
    lab.write("e.toml", windows_1252(&format!("{SMALL}label = '{label}'")));
    let mut rows = lab.run("40");
    assert_eq!(rows[0]["label"], label);
    rows.iter_mut().for_each(|row| drop(row.insert("unit".to_owned(), "µs".to_owned())));
    lab.write_rows(RUNS, &rows, &WriterBuilder::new());
    lab.write(RUNS, windows_1252(&lab.read(RUNS)));
    assert_eq!(lab.run("0"), rows);
}

#[test]
fn damaged_runs_are_named_and_left_as_they_are() {
    let lab = Lab::with(SMALL);
    let clean = lab.run("40");
    let with = |column: &str, cell: &str| {
        let mut rows = clean.clone();
        rows[2].insert(column.to_owned(), cell.to_owned());
        rows
    };
    let without_width: Vec<_> = clean
        .iter()
        .cloned()
        .map(|row| row.into_iter().filter(|(column, _)| column != "width").collect())
        .collect();
    for (rows, parts) in [
        (with("nodes", "1.23457E+11"), ["runs.csv:4", "rounded"]),
        (with("nodes", "many"), ["runs.csv:4", "column `nodes`"]),
        (with("nodes", "8.000"), ["runs.csv:4", "ambiguous"]),
        (with("status", "done"), ["runs.csv:4", "solved, no_solution"]),
        ([clean.clone(), with("nodes", "1")].concat(), ["runs.csv:44", "other results"]),
        (without_width, ["runs.csv:2", "`width` is blank"]),
    ] {
        lab.write_rows(RUNS, &rows, &WriterBuilder::new());
        assert_has(&lab.ends(2, "run e.toml").stderr, &parts);
        assert_eq!(lab.rows(RUNS), rows);
    }
}

#[test]
fn published_figures_read_the_same_from_any_spreadsheet() {
    let lab = Lab::with(&format!("published = 'p.csv'\n{SMALL}"));
    let table = |published: &str| {
        lab.write("p.csv", published);
        lab.ok("run e.toml --no-report")
    };
    let clean = table("n,width,runs,failures,mean_nodes\n8,4,2000,1250,1665.5\n8,8,2000,500,77.25\n");
    assert_has(&clean, &[" 62.5 ", " 1,666 ", " 25.0 ", " 77.2 "]);
    for variant in [
        "Table 3\n\nMean Nodes;Width;N;Failure rate;source\n77,25;8;8;0,25;p. 4\n;;;;\n1.665,5;4;8;62,5%;p. 4\n",
        "\u{feff}\"n\"\t\"width\"\truns\tfailures\tmean_nodes\r\n8\t4\t2,000\t1,250\t1,665.5\r\n8.0\t8\t2000\t500\t77.25",
    ] {
        assert_eq!(table(variant), clean);
    }
    for (variant, message) in [
        ("width;mean_nodes\n4;1,665\n", "“mean_nodes” (`1,665` may mean 1665 or 1.665"),
        ("width;mean_nodes\n4;1.665\n", "may mean 1665"),
        ("width,failure_rate\n4,34\n", "from 0 to 1"),
        ("n,widht,mean_nodes\n8,4,5\n", r#""widht" = "width""#),
        ("n,mean_nodes\n8,5\n8,6\n", "they all describe"),
        ("width,mean_nodes\n4,16,5\n", "decimal comma"),
    ] {
        lab.write("p.csv", variant);
        assert_has(&lab.ends(0, "run e.toml --no-report").stderr, &[message, "no row of the published file"]);
    }
}

#[test]
fn a_thousands_separator_in_a_duration_is_not_taken_for_a_decimal_mark() {
    let lab = Lab::with(SMALL);
    let mut rows = lab.run("40");
    rows[0].insert("duration_us".to_owned(), "45678.000".to_owned());
    lab.write_rows(RUNS, &rows, &WriterBuilder::new());
    lab.run("0");
    for (cell, delimiter) in [("45,678", b','), ("45.678", b';')] {
        rows[0].insert("duration_us".to_owned(), cell.to_owned());
        lab.write_rows(RUNS, &rows, WriterBuilder::new().delimiter(delimiter));
        assert_has(&lab.ends(2, "run e.toml").stderr, &["thousands separators"]);
    }
}

#[test]
fn a_column_of_the_users_own_is_not_taken_over() {
    for column in ["label", "trace"] {
        let lab = Lab::with(SMALL);
        let mut rows = lab.run("40");
        rows.iter_mut().for_each(|row| drop(row.insert(column.to_owned(), "mine".to_owned())));
        lab.write_rows(RUNS, &rows, &WriterBuilder::new());
        lab.write("e.toml", format!("{SMALL}label = 'new'"));
        assert_has(&lab.ends(2, "run e.toml").stderr, &["your own", column]);
        assert_eq!(lab.rows(RUNS), rows);
    }
}

#[test]
fn an_added_number_is_respelled_only_in_a_file_with_decimal_commas() {
    for (delimiter, decimal_mark, cell, kept) in [
        (b';', ",", "1,125", "1.125"),
        (b',', ",", "1,125", "1.125"),
        (b',', ".", "1,125", "1,125"),
        (b'\t', ".", "1,125", "1,125"),
        (b',', ".", "3,4", "3,4"),
        (b';', ",", "slow, 2", "slow, 2"),
        (b',', ".", "NA", ""),
    ] {
        let lab = Lab::with("[[grid]]\nalgorithm = 'beam'\nn = 6\nrepetitions = 1");
        let mut rows = lab.run("1");
        let duration = rows[0]["duration_us"].replace('.', decimal_mark);
        rows[0].insert("duration_us".into(), duration);
        rows[0].insert("mine".into(), cell.into());
        lab.write_rows(RUNS, &rows, csv::WriterBuilder::new().delimiter(delimiter));
        lab.edit("e.toml", "repetitions = 1", "repetitions = 2");
        assert_eq!(lab.run("1")[0]["mine"], kept);
    }
}
