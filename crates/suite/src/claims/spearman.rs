/// The exact p-value goes through every order, which is quick up to this many points.
pub const MAX_POINTS: usize = 10;

/// Ranks about their mean, with ties sharing theirs.
fn ranks(values: &[f64]) -> Vec<f64> {
    let lead = |value: &f64| {
        values.iter().map(|other| f64::from(value > other) - f64::from(value < other)).sum()
    };
    values.iter().map(lead).collect()
}

/// Spearman's rho and its exact two-sided p-value; NaN where they are undefined.
pub fn correlation(x: &[f64], y: &[f64]) -> (f64, f64) {
    let (x, mut y) = (ranks(x), ranks(y));
    let product = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let observed = product(&x, &y);
    let rho = observed / (product(&x, &x) * product(&y, &y)).sqrt();
    if x.len() > MAX_POINTS || rho.is_nan() {
        return (rho, f64::NAN);
    }
    let (mut as_extreme, mut orders) = (0.0, 0.0);
    each_order(&mut y, 0, &mut |y| {
        orders += 1.0;
        as_extreme += f64::from(product(&x, y).abs() >= observed.abs());
    });
    (rho, as_extreme / orders)
}

fn each_order(values: &mut [f64], fixed: usize, visit: &mut impl FnMut(&[f64])) {
    if fixed == values.len() {
        return visit(values);
    }
    for at in fixed..values.len() {
        values.swap(fixed, at);
        each_order(values, fixed + 1, visit);
        values.swap(fixed, at);
    }
}

#[cfg(test)]
mod tests {
    use super::correlation;

    #[test]
    fn perfect_order_of_seven_is_two_of_5040() {
        let x = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0];
        assert_eq!(correlation(&x, &x.map(f64::exp)), (1.0, 2.0 / 5040.0));
    }

    #[test]
    fn one_swap_of_four_is_worked_by_hand() {
        // rho = 1 - 6 * 2 / (4 * 15); one order has rho 1 and three have 0.8, on either side.
        assert_eq!(correlation(&[1.0, 2.0, 3.0, 4.0], &[2.0, 1.0, 3.0, 4.0]), (0.8, 8.0 / 24.0));
    }
}
