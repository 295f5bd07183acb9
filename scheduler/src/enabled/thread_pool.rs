//! Node's pool works while the script runs on, so a job's work may come before a synchronous call.

/// What an operation does with files.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Access {
    None,
    Reads,
    Changes,
}

impl Access {
    /// Whether it can matter which of the two comes first.
    fn conflicts_with(self, other: Access) -> bool {
        matches!((self, other), (Access::Changes, Access::Reads | Access::Changes) | (Access::Reads, Access::Changes))
    }
}

/// Of the jobs, oldest first, those that have a thread and could change what the call does.
pub fn enabled_before<Job>(call: Access, jobs: impl Iterator<Item = (Job, Access)>, threads: usize) -> Vec<Job> {
    jobs.take(threads).filter(|(_, access)| access.conflicts_with(call)).map(|(job, _)| job).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_conflicting_jobs_with_a_thread_count() {
        let jobs = || (1..).zip([Access::Reads, Access::Changes, Access::None, Access::Changes]);
        assert_eq!(enabled_before(Access::Reads, jobs(), 3), [2]);
        assert_eq!(enabled_before(Access::Changes, jobs(), 4), [1, 2, 4]);
    }
}
