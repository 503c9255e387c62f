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
        (short("beats", "sd", "random") + r#", where.dataset = "absent""#, "undecided"),
        (r#"test = "beats", from = "long", value = "recall", a.model = "sd", b.model = "random""#.into(), "undecided"),
        (memory(r#"b_value = "autocorrelation", where.lag = [1, 5, 10, 24, 42]"#), "holds"),
        (memory(r#"b_value = "autocorrelation", where.lag = [1, 10, 42]"#), "undecided"),
        (memory(r#"b_value = "lag", where.lag = [1, 10, 42]"#), "fails"),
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
