//! Sets of hashed words and paths.

/// Hashes without regard to letter case. The result is cached, so it must be the same in every build.
pub fn hash(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0x811c_9dc5, |sum, byte| {
        (sum ^ u32::from(byte.to_ascii_lowercase())).wrapping_mul(0x0100_0193)
    })
}

#[derive(Default)]
pub struct Set(Vec<u32>);

impl FromIterator<u32> for Set {
    fn from_iter<I: IntoIterator<Item = u32>>(items: I) -> Self {
        let mut items: Vec<u32> = items.into_iter().collect();
        items.sort_unstable();
        items.dedup();
        Self(items)
    }
}

impl Set {
    pub fn has(&self, item: u32) -> bool {
        self.0.binary_search(&item).is_ok()
    }

    pub fn size(&self) -> f64 {
        self.0.len() as f64
    }

    pub fn shared(&self, other: &Self) -> f64 {
        if self.0.len() > other.0.len() {
            return other.shared(self);
        }
        self.0.iter().filter(|item| other.has(**item)).count() as f64
    }

    pub fn cosine(&self, other: &Self) -> f64 {
        self.shared(other) / (self.size() * other.size()).sqrt().max(1.0)
    }
}
