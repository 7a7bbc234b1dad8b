//! What `--max-output` still lets the guest write, to files and the console together.

#[derive(Clone, Copy)]
pub(crate) struct Allowance {
    /// What it was at first.
    pub(crate) total: u64,
    left: u64,
    pub(crate) is_used_up: bool,
}

impl Allowance {
    pub(crate) fn new(total: u64) -> Allowance {
        Allowance { total, left: total, is_used_up: false }
    }

    /// Takes as many of the `wanted` bytes as are left, and returns how many that is.
    pub(crate) fn spend(&mut self, wanted: usize) -> usize {
        let granted = self.left.min(wanted as u64);
        self.left -= granted;
        self.is_used_up |= wanted > 0 && self.left == 0;
        granted as usize
    }
}
