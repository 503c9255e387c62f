use linkcast_tables::{Cell, Readable, csv, frame};

#[test]
fn text_comes_back_as_it_was_and_never_as_a_formula() {
    let texts =
        ["=1+1", "+x", "-x", "@x", "'=x", "'x", "007", "#1", "a,\"b\"", "two\nlines", "2024.10"];
    let cells: Vec<Cell> = texts.into_iter().map(Cell::from).collect();
    let bytes = csv::write(&frame::from_columns([("=name", cells.clone())]).unwrap()).unwrap();
    assert!(bytes.starts_with(b"'=name\n'=1+1\n'+x\n"));
    assert_eq!(frame::cells(&csv::read(&bytes, &[""]).unwrap(), "=name").unwrap(), cells);
}

#[test]
fn names_that_look_like_numbers_stay_names() {
    let stored =
        csv::read(b"dataset,links\n2024.03,1234.6\n2024.04,\n", &csv::NAME_COLUMNS).unwrap();
    assert_eq!(
        Readable::of(&stored, |_| true).lines(str::to_owned),
        [["dataset", "links"], ["2024.03", "1235"], ["2024.04", ""]]
    );
}
