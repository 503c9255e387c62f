use linkcast_io::Transfer;

/// Follows long work, and can stop it.
pub trait Watch: Sync {
    /// A stage of about so many units of work begins.
    fn begin(&self, _stage: &str, _work: u64) {}
    /// So many more units are done.
    fn advance(&self, _work: u64) {}
    /// A data set is being downloaded.
    fn download(&self, _name: &str, _transfer: Transfer) {}
    /// Something the user should know, which does not stop the work.
    fn warn(&self, _message: &str) {}
    /// Whether to stop as soon as possible, with [`Cancelled`].
    fn is_cancelled(&self) -> bool {
        false
    }
}

/// Shows nothing and never stops.
pub struct Quiet;

impl Watch for Quiet {}

/// The work was stopped by its [`Watch`].
#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
pub struct Cancelled;
