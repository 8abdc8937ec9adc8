//! Union-find.

/// Splits the numbers below a count into groups, at first one each.
#[derive(Debug, Clone)]
pub struct Groups(Vec<u32>);

impl Groups {
    /// Each number below `count` on its own.
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    /// The least member of the group of `member`.
    pub fn leader(&mut self, mut member: u32) -> u32 {
        while self.0[member as usize] != member {
            let grandparent = self.0[self.0[member as usize] as usize];
            self.0[member as usize] = grandparent;
            member = grandparent;
        }
        member
    }

    /// Makes one group of those of `a` and `b`.
    pub fn join(&mut self, a: u32, b: u32) {
        let [a, b] = [a, b].map(|member| self.leader(member));
        self.0[a.max(b) as usize] = a.min(b);
    }
}
