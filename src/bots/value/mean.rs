//! The average of values that count for more or less.

#[derive(Clone, Copy, Default)]
pub struct Mean {
    pub weight: f32,
    total: f32,
}

impl Mean {
    pub fn add(&mut self, value: f32, weight: f32) {
        self.weight += weight;
        self.total += value * weight;
    }

    /// The mean, with one more value of this weight.
    pub fn with(self, value: f32, weight: f32) -> f32 {
        (self.total + value * weight) / (self.weight + weight)
    }

    pub fn value(self) -> f32 {
        self.with(0.5, 1e-3)
    }
}
