//! What figures and pages must never do.

use linkcast_figures::{Credit, Format, Item, Kind, Legend, Plot, Report, Scale, Section, draw};
use linkcast_io::Table;

const HOSTILE: &str = "<script>alert('x')</script> & | [a](b) \u{1}";

fn plot(kind: Kind) -> Plot {
    Plot {
        kind,
        x: "x".into(),
        y: vec!["y".into()],
        series: Some("name".into()),
        panels: Some("name".into()),
        ..Plot::default()
    }
}

fn table(points: &[(f64, f64)]) -> Table {
    let mut table = Table::default();
    points.iter().for_each(|&(x, y)| {
        table.push([("name", HOSTILE.into()), ("x", x.into()), ("y", y.into())])
    });
    table
}

#[test]
fn names_stay_text_in_figures_and_pages() {
    let item = |name: &str, plot| Item {
        name: name.into(),
        title: HOSTILE.into(),
        caption: HOSTILE.into(),
        plot,
    };
    let items = vec![item("figure", Some(plot(Kind::Bars))), item("table", None)];
    let report = Report {
        title: HOSTILE.into(),
        notice: Some(HOSTILE.into()),
        sections: vec![Section { title: HOSTILE.into(), description: HOSTILE.into(), items }; 2],
        credits: vec![Credit { name: HOSTILE.into(), source: HOSTILE.into(), ..Credit::default() }],
        provenance: vec![(HOSTILE.into(), HOSTILE.into())],
        ..Report::default()
    };
    // Converting parses the SVG, so it must be well formed.
    let files = report
        .render("absent".as_ref(), &|_| Ok(table(&[(1.0, 2.0)])), &[Format::Png, Format::Pdf])
        .unwrap();
    for (name, bytes) in files {
        let text = String::from_utf8_lossy(&bytes);
        match name.rsplit('.').next().unwrap() {
            "png" => assert!(bytes.starts_with(b"\x89PNG")),
            "pdf" => assert!(bytes.starts_with(b"%PDF")),
            kind => {
                assert!(text.contains("&lt;script&gt;") && !text.contains("<script"), "{name}");
                assert!(kind != "md" || !text.contains("[a](b)"));
            }
        }
    }
}

#[test]
fn values_off_a_log_axis_break_the_curve_instead_of_sticking_to_its_border() {
    let plot = Plot { y_scale: Scale::Log, series: None, ..plot(Kind::Lines) };
    let points = [(1.0, 1.0), (2.0, 0.1), (3.0, 0.0), (4.0, 0.01), (5.0, 0.02), (6.0, -1.0)];
    let svg = draw(&plot, &table(&points), &Legend::default(), None).unwrap();
    assert_eq!(
        (svg.matches("<circle").count(), svg.matches(r##"stroke="#0072B2""##).count()),
        (4, 2)
    );
    assert!(svg.contains("\n0.01\n") && svg.contains("\n0.1\n"));
}

#[test]
fn degenerate_data_still_draws() {
    for points in
        [&[][..], &[(0.0, 0.0)], &[(1.0, 1e-300), (1.0, 1e300)], &[(-5.0, -5.0), (-5.0, -5.0)]]
    {
        for (kind, scale) in [Kind::Lines, Kind::Points, Kind::Bars, Kind::Network]
            .into_iter()
            .flat_map(|kind| [(kind, Scale::Linear), (kind, Scale::Log)])
        {
            let mut data = Table::new(["name", "x", "y"]);
            (0..points.len()).for_each(|row| data.push(table(points).cells(row)));
            let svg = draw(
                &Plot { x_scale: scale, y_scale: scale, ..plot(kind) },
                &data,
                &Legend::default(),
                None,
            )
            .unwrap();
            assert!(svg.ends_with("</svg>\n") && !svg.contains("NaN"));
        }
    }
}
