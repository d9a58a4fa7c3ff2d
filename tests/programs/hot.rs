// The same shape as hot.c.
struct Ring<T>(T);

impl Ring<u64> {
    #[inline(always)]
    fn churn(&self, x: u64) -> u64 {
        (x * x + 12345) % self.0 % (self.0 - 1) % (self.0 - 2) // HOT
    }
}

#[inline(never)]
fn spin(m: u64) -> u64 {
    let mut x = 3;
    for _ in 0..5_000_000 {
        x = Ring(m).churn(x); // SITE
    }
    x
}

fn main() {
    std::hint::black_box(spin(std::hint::black_box(1_000_003)));
}
