//! What figures and pages must and must never do.

use linkcast_figures::kinds::KINDS;
use linkcast_figures::{
    Credit, Fact, Format, Item, Legend, Part, Plot, Report, Scale, Section, draw, pages,
};
use linkcast_tables::{Cell, DataFrame, csv, frame};
use resvg::usvg;

const HOSTILE: &str = "<script>alert('x')</script> & | [a](b) \u{1}";

fn plot(kind: &str) -> Plot {
    let is_map = kind == "heatmap";
    Plot {
        kind: *KINDS.iter().find(|known| known.name == kind).unwrap(),
        x: "x".into(),
        y: vec!["y".into()],
        value: is_map.then(|| "y".into()),
        series: (!is_map).then(|| "name".into()),
        panels: vec!["name".into()],
        ..Plot::default()
    }
}

fn table(points: &[(f64, f64)]) -> DataFrame {
    let (x, y): (Vec<Cell>, Vec<Cell>) = points.iter().map(|&(x, y)| (x.into(), y.into())).unzip();
    let names = vec![HOSTILE.into(); points.len()];
    frame::from_columns([
        ("name", names),
        ("x_end", y.clone()),
        ("y_end", x.clone()),
        ("x", x),
        ("y", y),
    ])
    .unwrap()
}

fn svg(plot: &Plot, table: &DataFrame) -> String {
    draw(plot, table, &Legend::default(), None).unwrap()
}

fn parsed(svg: &str) -> usvg::Tree {
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_font_data(dejavu::sans::regular().into());
    options.fontdb_mut().load_font_data(dejavu::sans::bold().into());
    usvg::Tree::from_str(svg, &options).unwrap()
}

/// The box of each text or of each shape, as a renderer finds it.
fn boxes(group: &usvg::Group, of_text: bool) -> Vec<usvg::Rect> {
    let of = |node: &usvg::Node| match node {
        usvg::Node::Group(inner) => boxes(inner, of_text),
        usvg::Node::Text(text) if of_text => {
            Vec::from_iter(text.flattened().bounding_box().transform(text.abs_transform()))
        }
        usvg::Node::Path(path) if !of_text => vec![path.abs_bounding_box()],
        _ => Vec::new(),
    };
    group.children().iter().flat_map(of).collect()
}

#[test]
fn names_stay_text_in_figures_and_pages() {
    let item = |name: &str, plot| Item {
        name: name.into(),
        title: HOSTILE.into(),
        caption: HOSTILE.into(),
        plot,
        ..Item::default()
    };
    let items = vec![item("figure", Some(plot("bars"))), item("table", None)];
    let section = |is_appendix| Section {
        title: HOSTILE.into(),
        description: HOSTILE.into(),
        items: items.clone(),
        is_appendix,
    };
    let report = Report {
        title: HOSTILE.into(),
        notice: Some(HOSTILE.into()),
        summary: vec![HOSTILE.into()],
        notes: vec![HOSTILE.into()],
        sections: vec![section(false), section(false), section(true)],
        credits: vec![Credit {
            name: HOSTILE.into(),
            source: HOSTILE.into(),
            site: HOSTILE.into(),
            ..Credit::default()
        }],
        provenance: vec![Fact { name: HOSTILE.into(), value: HOSTILE.into() }],
        ..Report::default()
    };
    let part = Part::draw(report, String::new(), |_| Ok(table(&[(1.0, 2.0)]))).unwrap();
    // Converting parses the SVG, so it must be well formed.
    let files =
        [part.files(&items[0], &[Format::Png, Format::Pdf]).unwrap(), pages(&[&part]).unwrap()]
            .concat();
    assert_eq!(files.len(), 5);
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
    let plot = Plot { y_scale: Scale::Log, series: None, ..plot("lines") };
    let points = [(1.0, 1.0), (2.0, 0.1), (3.0, 0.0), (4.0, 0.01), (5.0, 0.02), (6.0, -1.0)];
    let svg = svg(&plot, &table(&points));
    assert_eq!(
        (svg.matches("<circle").count(), svg.matches(r##"stroke="#0072B2""##).count()),
        (4, 2)
    );
    assert!(svg.contains("\n0.01\n") && svg.contains("\n0.1\n"));
}

#[test]
fn limits_cut_a_curve_where_it_leaves_them() {
    let plot = Plot { y_limits: Some([0.0, 2.0]), series: None, ..plot("lines") };
    let svg = svg(&plot, &table(&[(1.0, 1.0), (2.0, 5.0), (3.0, 5.0), (4.0, 1.0)]));
    assert_eq!(
        (svg.matches("<circle").count(), svg.matches(r##"stroke="#0072B2""##).count()),
        (2, 2)
    );
}

/// plotters turns a NaN into pixel 0, so the text of the SVG would not show one. A mark that has
/// lost its place lies on the sheet's edge or on an axis, and not clear of both.
#[test]
fn degenerate_data_is_drawn_inside_its_axes() {
    let cases: [&[(f64, f64)]; 4] = [
        &[(0.0, 0.0)],
        &[(1.0, 1.0)],
        &[(1.0, 1e-300), (1.0, 1e300)],
        &[(-5.0, -5.0), (-5.0, -5.0)],
    ];
    for (points, scale) in
        cases.into_iter().flat_map(|points| [(points, Scale::Linear), (points, Scale::Log)])
    {
        for kind in KINDS {
            let drawn =
                svg(&Plot { x_scale: scale, y_scale: scale, ..plot(kind.name) }, &table(points));
            let tree = parsed(&drawn);
            let is_inside = |shape: &usvg::Rect| {
                shape.left() > 1.0
                    && shape.top() > 1.0
                    && shape.right() < tree.size().width()
                    && shape.bottom() < tree.size().height()
            };
            assert!(boxes(tree.root(), false)[1..].iter().all(is_inside), "{kind:?} of {points:?}");
            assert!(!drawn.contains("NaN") && !drawn.contains("\ninf"), "{kind:?} of {points:?}");
        }
        let drawn = parsed(&svg(
            &Plot {
                x_scale: scale,
                y_scale: scale,
                series: None,
                panels: Vec::new(),
                ..plot("points")
            },
            &table(points),
        ));
        let shapes = boxes(drawn.root(), false);
        if let Some(mark) = shapes.last().filter(|_| scale == Scale::Linear || points[0].0 > 0.0) {
            let middle = (mark.left() + mark.right()) / 2.0 / drawn.size().width();
            assert!(mark.width() > 1.0 && (0.45..0.65).contains(&middle), "{points:?} at {middle}");
        }
    }
    KINDS.iter().for_each(|kind| assert!(svg(&plot(kind.name), &table(&[])).ends_with("</svg>\n")));
}

/// Seven data sets by five models, against a logarithmic gap.
fn study() -> DataFrame {
    let datasets =
        ["Hospital", "Hypertext2009", "Workplace", "LH10", "HighSchool", "PrimarySchool", "SFHH"];
    let mut text = String::from("dataset,model,gap,recall\n");
    for (dataset, level) in datasets.iter().zip(1..) {
        for model in ["SD", "SCD", "Lasso", "CDARN", "Markov"] {
            text.extend([1, 10, 900].map(|gap| {
                format!("{dataset},{model},{gap},{}\n", 0.1 * f64::from(level) / f64::from(gap))
            }));
        }
    }
    csv::read(text.as_bytes(), &csv::NAME_COLUMNS).unwrap()
}

#[test]
fn at_a_journals_widths_no_text_overlaps_leaves_the_sheet_or_is_cut() {
    let curves = Plot {
        x: "gap".into(),
        y: vec!["recall".into()],
        series: Some("model".into()),
        x_scale: Scale::Log,
        ..Plot::default()
    };
    let plots = [
        Plot { panels: vec!["dataset".into()], ..curves.clone() },
        Plot {
            panels: vec!["dataset".into(), "model".into()],
            width_mm: Some(180.0),
            ..curves.clone()
        },
        Plot { kind: plot("bars").kind, x: "dataset".into(), x_scale: Scale::Linear, ..curves },
    ];
    for (plot, width) in plots.iter().flat_map(|plot| [(plot, 85.0), (plot, 180.0)]) {
        let width = plot.width_mm.unwrap_or(width);
        let drawn = svg(&Plot { width_mm: Some(width), ..plot.clone() }, &study());
        let tree = parsed(&drawn);
        assert!((f64::from(tree.size().width()) / 96.0 * 25.4 - width).abs() < 0.01);
        assert!(drawn.contains("Hypertext2009") && !drawn.contains('…'));
        let texts = boxes(tree.root(), true);
        assert!(texts.len() > 10);
        for (at, a) in texts.iter().enumerate() {
            assert!(
                a.left() >= 0.0
                    && a.top() >= 0.0
                    && a.right() <= tree.size().width()
                    && a.bottom() <= tree.size().height()
            );
            assert!(
                texts[..at].iter().all(|b| a.intersect(b).is_none()),
                "{plot:?} at {width} mm: {a:?}"
            );
        }
    }
}

#[test]
fn panels_share_their_scale_unless_told_otherwise() {
    let plot = Plot {
        x: "gap".into(),
        y: vec!["recall".into()],
        panels: vec!["dataset".into()],
        ..Plot::default()
    };
    let small_ticks = |plot: &Plot| svg(plot, &study()).matches("\n0.10\n").count();
    assert_eq!(small_ticks(&plot), 0);
    assert!(small_ticks(&Plot { free_scales: true, ..plot }) > 0);
}
