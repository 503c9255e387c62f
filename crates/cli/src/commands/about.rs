use anyhow::Result;
use linkcast_models::registry::{Entry, MODELS, Parameter};
use linkcast_rollout::Strategy;
use serde_json::json;

use crate::print;

pub fn models(as_json: bool) -> Result<()> {
    if as_json {
        let parameter = |own: &Parameter| json!({ "name": own.name, "default": own.default, "help": own.help, "values": own.domain.to_string() });
        let model = |own: &Entry| json!({ "name": own.name, "summary": own.summary, "parameters": own.parameters.iter().map(parameter).collect::<Vec<_>>() });
        return print::out(format_args!(
            "{:#}\n",
            json!(MODELS.iter().map(model).collect::<Vec<_>>())
        ));
    }
    let mut rows = Vec::new();
    for entry in MODELS {
        rows.push(vec![entry.name.into(), entry.summary.into()]);
        let line = |own: &Parameter| {
            vec![
                String::new(),
                format!("  {}={}: {} ({})", own.name, own.default, own.help, own.domain),
            ]
        };
        rows.extend(entry.parameters.iter().map(line));
    }
    let strategies = Strategy::ALL.map(Strategy::name).join(", ");
    print::out(format_args!(
        "{}\nWrite a model as sd or scd:tau=1,alpha=1e-5.\nStrategies: {strategies}\n",
        print::aligned(&rows)
    ))
}
