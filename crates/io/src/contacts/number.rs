//! Decimal numbers, read exactly as billionths.

use super::DecimalMark;

pub const NANOS: i128 = 1_000_000_000;

/// A run of up to 18 digits: the common case.
#[inline]
pub fn digits(text: &[u8]) -> Option<i64> {
    let add =
        |value: i64, byte: &u8| byte.is_ascii_digit().then(|| value * 10 + i64::from(byte - b'0'));
    if (1..=18).contains(&text.len()) { text.iter().try_fold(0, add) } else { None }
}

/// A number with an optional sign, decimal point and exponent, rounded to nine decimals.
pub fn plain(text: &[u8]) -> Option<i128> {
    let text = std::str::from_utf8(text).ok()?;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (sign, mantissa) = match mantissa.strip_prefix(['-', '−']) {
        Some(rest) => (-1, rest),
        None => (1, mantissa.strip_prefix('+').unwrap_or(mantissa)),
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = || whole.bytes().chain(fraction.bytes());
    if all().next().is_none() || !all().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    // Take one digit more than the billionths, to round on.
    let wanted = whole.len() as i64 + i64::from(exponent.parse::<i16>().ok()?) + 10;
    let mut kept = all().chain(std::iter::repeat(b'0')).take(wanted.max(0) as usize);
    let tenths = kept.try_fold(0_i128, |value, byte| {
        Some(value * 10 + i128::from(byte - b'0')).filter(|&v| v < 10_i128.pow(29))
    })?;
    Some(sign * ((tenths + 5) / 10))
}

/// The text with a decimal point and without thousands separators, if it is a number so written.
pub fn normalised(text: &[u8], mark: DecimalMark) -> Option<String> {
    let text = std::str::from_utf8(text).ok()?.trim();
    let (decimal, thousands) = if mark == DecimalMark::Point { ('.', ',') } else { (',', '.') };
    let (whole, fraction) = text.split_at(text.find(decimal).unwrap_or(text.len()));
    let groups: Vec<&str> =
        whole.split([thousands, ' ', '\u{a0}', '\u{202f}', '\'', '’', '_']).collect();
    let first = groups[0].trim_start_matches(['-', '+']);
    let is_grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && groups[1..].iter().all(|g| g.len() == 3);
    (groups.len() == 1 || is_grouped).then(|| groups.concat() + &fraction.replacen(decimal, ".", 1))
}

/// A number written with this decimal mark, in billionths.
pub fn with_mark(text: &[u8], mark: DecimalMark) -> Option<i128> {
    match digits(text) {
        Some(value) => Some(i128::from(value) * NANOS),
        None if mark == DecimalMark::Point
            && text.iter().all(|b| b.is_ascii_digit() || *b == b'.') =>
        {
            plain(text)
        }
        None => plain(normalised(text, mark)?.as_bytes()),
    }
}

/// A score or a filter's operand, with either decimal mark. It may be NaN or infinite.
pub fn float(text: &[u8]) -> Option<f64> {
    let text = std::str::from_utf8(text).ok()?;
    text.parse().or_else(|_| text.trim().replacen(',', ".", 1).replace('−', "-").parse()).ok()
}

/// Whether a spreadsheet has shortened the number for display, as in `1.38598E+09`.
pub fn is_abbreviated(text: &[u8]) -> bool {
    let Some(at) = text.windows(2).position(|pair| pair == b"E+") else { return false };
    let shown = text[..at].iter().filter(|byte| byte.is_ascii_digit()).count() as i64;
    digits(&text[at + 2..]).is_some_and(|exponent| exponent >= 9 && shown <= exponent.min(6))
}

/// The decimals that a number of billionths needs.
pub fn decimals(nanos: i128) -> u32 {
    let fraction = (nanos % NANOS) as i64;
    (0..9).find(|&decimals| fraction % 10_i64.pow(9 - decimals) == 0).unwrap_or(9)
}
