use crate::{column, run, stored};

#[test]
fn each_test_can_hold_and_fail() {
    let short = |test: &str, a: &str, b: &str| {
        format!(
            r#"test = "{test}", from = "short", value = "aupr", a.model = "{a}", b.model = "{b}""#
        )
    };
    let memory = |rest: &str| {
        format!(r#"test = "correlates", from = "memory", value = "jaccard", per = ["lag"], {rest}"#)
    };
    let checks = [
        (short("beats", "sd", "random"), "holds"),
        (short("beats", "random", "sd"), "fails"),
        (short("beats", "sd", "sd:tau=0.51"), "undecided"),
        (short("close", "sd", "sd:tau=0.51"), "holds"),
        (short("close", "sd", "random"), "fails"),
        (short("no-worse", "sd", "random"), "holds"),
        (short("no-worse", "random", "sd"), "fails"),
        (short("greater", "random", "sd"), "fails"),
        (short("below", "random", "sd") + ", margin = 0.3", "holds"),
        (short("below", "sd", "sd") + ", margin = 0.3", "fails"),
(short("above", "sd", "sd") + ", margin = 0.3", "holds"),
(short("above", "random", "sd") + ", margin = 0.3", "fails"),
(r#"test = "beats", from = "long_gaps", value = "recall", where.gap.max = 5, mean_over = "gap", a.model = "sd", b.model = "random""#.into(), "holds"),
        (short("beats", "sd", "random") + r#", where.dataset = "absent""#, "undecided"),
        (r#"test = "beats", from = "long", value = "recall", a.model = "sd", b.model = "random""#.into(), "undecided"),
        (memory(r#"b_value = "autocorrelation", where.lag = [1, 5, 10, 24, 42]"#), "holds"),
        (memory(r#"b_value = "autocorrelation", where.lag = [1, 10, 42]"#), "undecided"),
        (memory(r#"b_value = "lag", where.lag = [1, 5, 10, 24, 42]"#), "fails"),
        // A negative rho needs as small a p as a positive one.
        (memory(r#"b_value = "lag", where.lag = [1, 10, 42]"#), "undecided"),
    ];
    let mut text = String::from(
        r#"experiments.short.models = ["sd", "random", "sd:tau=0.51"]
        experiments.long = { kind = "long-term", starts = 50, models = ["sd", "random"] }
        experiments.memory.kind = "memory"
        "#,
    );
    text.extend(checks.iter().enumerate().map(|(at, check)| {
        format!("claims.{at} = {{ text = \"\", checks = [{{ {} }}] }}\n", check.0)
    }));
    text += &format!(
        "claims.both = {{ text = \"\", checks = [{{ {} }}, {{ {} }}] }}",
        checks[0].0, checks[1].0
    );
    let expected: Vec<_> = checks.iter().map(|check| check.1).chain(["fails"]).collect();
    assert_eq!(column(&stored(&run(&text, &[]), "claims"), "verdict"), expected);
}

#[test]
fn a_swept_setting_is_never_compared_across_its_values() {
    let check = r#"{ test = "close", from = "short", value = "aupr", a.model = "sd", b.model = "sd:tau=0.501" }"#;
    let text = format!(
        "experiments.short.models = [\"sd\", \"sd:tau=0.501\"]
claims.c = {{ text = \"\", checks = [{check}] }}"
    );
    let checks = stored(&run(&text, &["bin=20s,100s"]), "claims_checks");
    assert_eq!(
        (column(&checks, "group"), column(&checks, "verdict")),
        (vec!["bin 20s, toy".into(), "bin 100s, toy".into()], vec!["holds".into(); 2])
    );
}

#[test]
fn a_claim_is_counted_by_data_set_and_a_hedge_needs_five_in_seven() {
    let judged = |small: usize, hedged: bool| {
        let dataset = |at: usize| {
            let people = if at < small { 12 } else { 30 };
            format!("{{ name = \"d{at}\", synthetic = {{ people = {people}, steps = 200 }} }}")
        };
        let text = format!(
            r#"experiments.sizes = {{ kind = "describe", datasets = [{}] }}
            [claims.small]
            text = "It is small."
            hedged = {hedged}
            checks = [{{ test = "below", from = "sizes", value = "nodes", margin = 20 }}]"#,
            (0..7).map(dataset).collect::<Vec<_>>().join(", ")
        );
        let grid = stored(&run(&text, &[]), "claims_grid");
        ["verdict", "count", "d0", "d6"].map(|name| column(&grid, name).remove(0)).join(", ")
    };
    assert_eq!(judged(7, false), "holds, 7 of 7, holds, holds");
    assert_eq!(judged(6, false), "in part, 6 of 7, holds, fails");
    assert_eq!(judged(5, true), "holds, 5 of 7, holds, fails");
    assert_eq!(judged(4, true), "in part, 4 of 7, holds, fails");
    assert_eq!(judged(0, true), "fails, 0 of 7, fails, fails");
}

#[test]
fn conditions_on_both_sides_and_on_one_all_apply() {
    let text = r#"experiments.memory.kind = "memory"
        [[claims.c.checks]]
        test = "below"
        from = "memory"
        value = "lag"
        margin = 1000
        per = ["lag"]
        where.lag.max = 4
        a.lag.min = 3
        [claims.c]
        text = """#;
    assert_eq!(column(&stored(&run(text, &[]), "claims_checks"), "group"), ["lag 3", "lag 4"]);
}
