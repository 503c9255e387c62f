use linkcast_tables::{
    BLOCKS, Blocks, Cell, Condition, Filter, Key, KeyColumn, Measure, RANGE, ResultTable, Role,
    TableBuilder, View, csv, frame, latex,
};

static SCORE: Measure = Measure::new("score", "Score", "").higher_is_better().with_interval();
static ERROR: Measure = Measure::new("error", "Error", "").lower_is_better();

/// Each score is the mean of 20 samples that swing by 1 about it.
fn table(first_key: KeyColumn, rows: &[(&str, &str, f64)]) -> ResultTable {
    let measures = vec![SCORE.clone(), ERROR.clone(), SCORE.ratio(), BLOCKS.clone(), RANGE.clone()];
    let mut table =
        TableBuilder::new(vec![first_key.clone(), KeyColumn::new("model", Role::Model)], measures);
    for &(first, model, score) in rows {
        let samples = (0..20).map(|at| score + if at % 2 == 0 { 1.0 } else { -1.0 });
        table
            .row(&[Key::new(&first_key.name, first), Key::new("model", model)])
            .estimate(&SCORE, Blocks::new(&Vec::from_iter(0..20), samples, 1))
            .set(&ERROR, 10.0 - score)
            .set(&SCORE.ratio(), score);
    }
    table.finish().unwrap()
}

/// `recent` leads on the first data set, and `markov` on average.
fn two_data_sets() -> ResultTable {
    let rows =
        [("a", "markov", 1.0), ("a", "recent", 2.0), ("b", "markov", 9.0), ("b", "recent", 2.0)];
    table(KeyColumn::new("dataset", Role::Dataset), &rows)
}

fn view(columns: &[&str]) -> View {
    View { columns: columns.iter().map(|&name| name.into()).collect(), ..View::default() }
}

fn text(view: &View, table: &ResultTable) -> String {
    String::from_utf8(csv::write(&view.of(table, None).unwrap().rounded().unwrap()).unwrap())
        .unwrap()
}

#[test]
fn rows_are_ranked_after_averaging_and_by_the_measures_own_direction() {
    for column in ["score", "error"] {
        let sorted = View { sort: Some(column.into()), ..view(&["model", "score_ratio"]) };
        let means = View { mean_over: Some("dataset".into()), ..sorted.clone() };
        assert_eq!(text(&means, &two_data_sets()), "model,score_ratio\nmarkov,3\nrecent,2\n");
        assert_eq!(
            text(&sorted, &two_data_sets()),
            "model,dataset,score_ratio\nrecent,a,2\nmarkov,a,1\nmarkov,b,9\nrecent,b,2\n"
        );
    }
    let one_model = View {
        sort: Some("score".into()),
        filter: Filter::equal("model", "markov".into()),
        ..view(&["error"])
    };
    assert_eq!(text(&one_model, &two_data_sets()), "dataset,error\nb,1\na,9\n");
}

#[test]
fn a_mean_over_seeds_keeps_the_noise_of_the_data_and_one_over_data_sets_takes_theirs() {
    let seeds = table(
        KeyColumn::new("seed", Role::Setting),
        &[("1", "sd", 3.0), ("2", "sd", 3.0), ("3", "sd", 3.0)],
    );
    let means = seeds.mean_by(&["model".into()]).unwrap();
    assert_eq!(
        frame::cells(&means.frame, "score_low").unwrap()[0],
        frame::cells(&seeds.frame, "score_low").unwrap()[0]
    );

    // 5 ± 12.7062 * 4, since Student's t has one degree of freedom here.
    let across = View { mean_over: Some("dataset".into()), ..view(&["model", "score"]) };
    assert!(text(&across, &two_data_sets()).contains("markov,5,-45.8248,55.8248,,across data\n"));
}

#[test]
fn a_pivot_and_a_join_line_up_by_their_keys() {
    let published = [("dataset".into(), Cell::from("b")), ("theirs".into(), Cell::Number(0.5))];
    let wide = View {
        across: Some("model".into()),
        published: vec![published.into()],
        ..view(&["dataset", "error", "theirs"])
    };
    assert_eq!(
        text(&wide, &two_data_sets()),
        "dataset,markov_error,markov_theirs,recent_error,recent_theirs\na,9,,8,\nb,1,0.5,8,0.5\n"
    );
    let one_row = View {
        across: Some("model".into()),
        mean_over: Some("dataset".into()),
        ..view(&["error"])
    };
    assert_eq!(text(&one_row, &two_data_sets()), "markov,recent\n5,8\n");
}

#[test]
fn a_name_is_matched_as_text_and_a_number_as_a_number() {
    let table = table(
        KeyColumn::new("dataset", Role::Dataset),
        &[("2024.1", "sd", 1.0), ("2024.10", "sd", 2.0)],
    );
    let rows = |column: &str, condition| {
        table.filter(&Filter([(column.into(), condition)].into())).unwrap().frame.height()
    };
    assert_eq!(rows("dataset", Condition::Is("2024.10".into())), 1);
    assert_eq!(
        rows("error", Condition::Among(vec![Cell::Integer(9), "8".into(), "none".into()])),
        2
    );
}

#[test]
fn latex_sets_the_best_in_bold_and_keeps_names_as_text() {
    let rows = [
        ("50% & $x_1$", "sd", 1.0),
        ("50% & $x_1$", "[\\input]", 2.0),
        ("b", "sd", 9.0),
        ("b", "[\\input]", 2.0),
    ];
    let source = table(KeyColumn::new("dataset", Role::Dataset), &rows);
    let latex = |view: View| {
        let cut = view.of(&source, None).unwrap();
        latex::write(
            &cut.rounded().unwrap(),
            &view.contests(&source, &cut).unwrap(),
            &str::to_owned,
        )
        .unwrap()
    };
    let long = latex(view(&["dataset", "model", "error"]));
    assert!(
        long.contains(r"50\% \& \$x\_1\$ & {[}\textbackslash{}input] & $\mathbf{8}$ \\"),
        "{long}"
    );
    assert!(
        long.contains(r"b & sd & $\mathbf{1}$ \\") && long.matches("mathbf").count() == 2,
        "{long}"
    );
    let wide = latex(View { across: Some("model".into()), ..view(&["dataset", "score"]) });
    assert!(
        wide.contains(r"b & $\mathbf{9}$ {\scriptsize$[8.") && wide.matches("mathbf").count() == 2,
        "{wide}"
    );
}
