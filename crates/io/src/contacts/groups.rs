//! The groups that people belong to, such as roles or classes: from two columns, or from a file.

use std::collections::BTreeSet;
use std::path::Path;

use linkcast_network::NodeId;

use super::fields::{Delimiter, Splitter};
use super::ids::Ids;
use super::layout::Layout;
use super::value::Row;
use super::{Groups, ReadOptions, Reason, lines, sample};
use crate::error::quoted;
use crate::{Error, Result, limits};

/// The groups so far, by the people's numbers.
#[derive(Default)]
struct Members {
    groups: Vec<Option<Vec<u8>>>,
    distinct: BTreeSet<Vec<u8>>,
}

impl Members {
    fn note(&mut self, person: NodeId, group: &[u8], ids: &[String]) -> Reason<()> {
        self.groups.resize(ids.len(), None);
        match &mut self.groups[person as usize] {
            _ if super::value::Value::Text(group).is_missing() => {}
            Some(earlier) if earlier == group => {}
            Some(earlier) => {
                let [id, earlier, group] =
                    [ids[person as usize].as_bytes(), earlier, group].map(quoted);
                return Err(format!(
                    "{id} is in the group {earlier} and in {group}; give each person one, and the groups of i and j in that order"
                ));
            }
            unknown => {
                std::str::from_utf8(group).map_err(|_| {
                    format!(
                        "the group {} is not UTF-8; name the encoding with --encoding",
                        quoted(group)
                    )
                })?;
                self.distinct.insert(unknown.insert(group.into()).clone());
            }
        }
        if self.distinct.len() > limits::GROUPS {
            return Err(format!(
                "there are more than the limit of {} groups; check --groups",
                limits::GROUPS
            ));
        }
        Ok(())
    }

    fn by_id(&self, ids: &[String]) -> Groups {
        ids.iter()
            .zip(&self.groups)
            .filter_map(|(id, group)| {
                Some((id.clone(), String::from_utf8_lossy(group.as_ref()?).into()))
            })
            .collect()
    }
}

/// The columns with the groups of i and of j.
pub struct GroupColumns {
    places: [usize; 2],
    members: Members,
}

impl GroupColumns {
    pub fn named(names: &str, layout: &Layout) -> Reason<Self> {
        let (of_i, of_j) = names.split_once(',').ok_or_else(|| {
            format!(
                "--groups {} is no file, nor two columns such as role_i,role_j or '$4,$5'",
                quoted(names)
            )
        })?;
        let [of_i, of_j] = [of_i, of_j]
            .map(|name| layout.column(name.trim()).map_err(|cause| format!("--groups: {cause}")));
        Ok(Self { places: [of_i?, of_j?], members: Members::default() })
    }

    pub fn note(&mut self, row: &impl Row, nodes: [NodeId; 2], ids: &[String]) -> Reason<()> {
        nodes
            .into_iter()
            .zip(self.places)
            .try_for_each(|(person, at)| self.members.note(person, &row.value(at).text(), ids))
    }

    pub fn by_id(self, ids: &[String]) -> Reason<Groups> {
        Some(self.members.by_id(ids))
            .filter(|groups| !groups.is_empty() || ids.is_empty())
            .ok_or_else(|| "the columns of --groups are empty".into())
    }
}

/// Reads a file whose lines begin with an id and its group. Lines of other ids, such as a header, are passed over.
pub fn read(path: &Path, people: &[String], options: &ReadOptions) -> Result<Groups> {
    let read = || {
        if options.groups.is_some() {
            return Err("groups come from columns or from a file, not from both".into());
        }
        let file = std::fs::File::open(path).map_err(|error| error.to_string())?;
        let mut lines = lines::of(file, options.encoding.as_deref())?;
        let mut splitters = Delimiter::ALL.map(Splitter::new);
        let (mut ids, mut members, people) =
            (Ids::default(), Members::default(), BTreeSet::from_iter(people));
        while let Some(line) = lines.next()? {
            let fields = splitters
                .iter_mut()
                .find_map(|splitter| splitter.split(line).filter(|fields| fields.len() > 1));
            let Some(fields) = fields.filter(|_| sample::comment(line).is_none()) else { continue };
            let person = ids
                .number(fields.value(0))
                .ok()
                .filter(|&person| people.contains(&ids.names[person as usize]));
            let noted = person.map(|person| members.note(person, fields.get(1), &ids.names));
            noted.transpose().map_err(|cause| format!("line {}: {cause}", lines.number))?;
        }
        let groups = members.by_id(&ids.names);
        match people.first().filter(|_| groups.is_empty()) {
            Some(id) => Err(format!(
                "it must be text, and no line begins with one of the data's ids, such as {}, and then a group",
                quoted(id)
            )),
            None => Ok(groups),
        }
    };
    read().map_err(|cause: String| Error::at(path.display(), cause))
}
