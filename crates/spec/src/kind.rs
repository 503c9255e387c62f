//! The kind of experiment that a spec's `kind` stands for.

use linkcast_engine::Kind;
use linkcast_engine::kinds::KINDS;

/// The kind of this name or, without a name, the usual one.
pub fn kind_named(name: Option<&str>) -> Option<&'static Kind> {
    KINDS.iter().copied().find(|kind| name.is_none_or(|name| kind.name == name))
}
