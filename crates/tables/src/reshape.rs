//! Joining, ranking and pivoting.

use anyhow::{Result, ensure};
use polars::prelude::{
    Column, DataFrame, DataFrameJoinOps, JoinArgs, JoinType, MaintainOrderJoin, SortMultipleOptions,
};

use crate::frame::{self, cells_in, text_column};
use crate::{Better, Cell, ResultTable, Role};

/// The frame with its keys spelled out in further columns, whose names are returned too. So 1 meets
/// 1.0, and without any key every row meets.
fn with_spelled_keys(frame: &DataFrame, keys: &[String]) -> Result<(DataFrame, Vec<String>)> {
    let mut spelled = vec![Column::new("\0".into(), vec![true; frame.height()])];
    for key in keys {
        let texts = cells_in(frame.column(key)?).into_iter().map(|cell| cell.to_string());
        spelled.push(text_column(&format!("\0{key}"), texts));
    }
    Ok((frame.hstack(&spelled)?, spelled.iter().map(|column| column.name().to_string()).collect()))
}

/// Adds the further columns of `right` to the rows of `left` that agree with it on `keys`.
pub fn left_join(left: &DataFrame, right: &DataFrame, keys: &[String]) -> Result<DataFrame> {
    ensure!(
        frame::groups(right, keys)?.len() == right.height(),
        "`with` and `published` need one row for each {}, but have several",
        keys.join(" and ")
    );
    let (spelled_left, on) = with_spelled_keys(left, keys)?;
    let spelled_right = with_spelled_keys(right, keys)?.0.drop_many(frame::names(left));
    let how = JoinArgs {
        nulls_equal: true,
        maintain_order: MaintainOrderJoin::Left,
        ..JoinArgs::new(JoinType::Left)
    };
    Ok(spelled_left.join(&spelled_right, &on, &on, how, None)?.drop_many(on))
}

/// The rows with the best first, among those that differ only in model and strategy. Where no two
/// rows do, all are ranked together.
pub fn ranked(table: &ResultTable, column: &str) -> Result<DataFrame> {
    const GROUP: &str = "\0group";
    let groups =
        frame::groups(&table.frame, &table.keys_of(&[Role::Dataset, Role::Setting, Role::Detail]))?;
    let mut group_of = vec![0_u32; table.frame.height()];
    if groups.len() < group_of.len() {
        for (rows, number) in groups.iter().zip(0..) {
            rows.iter().for_each(|&row| group_of[row] = number);
        }
    }
    let descends =
        table.measure(column).is_none_or(|measure| measure.better != Some(Better::Lower));
    let order = SortMultipleOptions::default()
        .with_order_descending_multi([false, descends])
        .with_nulls_last(true)
        .with_maintain_order(true);
    let numbered = table.frame.hstack(&[Column::new(GROUP.into(), group_of)])?;
    Ok(numbered.sort([GROUP, column], order)?.drop(GROUP)?)
}

/// One row per combination of the `index` columns, and for each value of `across` a copy of the
/// `values` columns under the names that `rename` gives.
pub fn pivot(
    frame: &DataFrame,
    index: &[String],
    across: &str,
    values: &[String],
    rename: impl Fn(&Cell, &str) -> String,
) -> Result<DataFrame> {
    let mut wide = first_rows(frame, index)?.select(index)?;
    for part in frame.partition_by_stable([across], true)? {
        let level = frame::cells(&part, across)?.swap_remove(0);
        let mut renamed = part.select(index)?;
        for column in values {
            let name = rename(&level, column);
            ensure!(!frame::has(&wide, &name), "`across` would make two columns called `{name}`");
            renamed.with_column(part.column(column)?.clone().with_name(name.into()))?;
        }
        wide = left_join(&wide, &renamed, index)?;
    }
    Ok(wide)
}

/// The first row of each combination of these columns.
pub fn first_rows(frame: &DataFrame, columns: &[String]) -> Result<DataFrame> {
    if columns.is_empty() {
        return Ok(frame.head(Some(1)));
    }
    Ok(frame.unique_stable(Some(columns), polars::prelude::UniqueKeepStrategy::First, None)?)
}
