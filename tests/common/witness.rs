use super::{Shell, Tab, eventually};

/// A tab that minds its own business while something happens to another.
pub struct Witness(pub Tab);

impl Witness {
    #[track_caller]
    pub fn open(shell: &mut Shell) -> Witness {
        let page = "data:text/html,<script>ticks=0;setInterval(()=>ticks++,5)</script>";
        Witness(shell.open(page))
    }

    /// It is the same process, its timer fires and its `eval` is answered.
    #[track_caller]
    pub fn assert_unharmed(&self, shell: &mut Shell) {
        let mut first = None;
        eventually("the witness's timer fires", || {
            // Under a short hang timeout, a busy machine can make it unresponsive for a moment.
            let reply = shell.ask(&format!("eval {} ticks", self.0));
            assert!(reply["ok"] == true || reply.to_string().contains("unresponsive"), "the witness says {reply}");
            reply["value"].as_u64().is_some_and(|ticks| ticks > *first.get_or_insert(ticks))
        });
        assert_eq!(shell.listed(self.0)["pid"], self.0.pid);
    }
}
