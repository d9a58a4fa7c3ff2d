//! Loops of several shapes, for loopannot.bats. A comment in capitals marks a loop statement.
use std::hint::black_box;

#[no_mangle]
pub fn scale(to: &mut [f32], from: &[f32]) {
    for (to, from) in to.iter_mut().zip(from) { // SCALE
        *to = from * 3.0;
    }
}

#[no_mangle]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| a * b).sum() // DOT
}

#[no_mangle]
pub fn nest(count: u32) {
    for i in 0..count { // NEST
        for j in 0..i { // NEST
            black_box(i ^ j);
        }
    }
}

#[no_mangle]
pub fn early(values: &[i32], wanted: i32) -> Option<usize> {
    values.iter().position(|value| *value == wanted) // EARLY
}

#[no_mangle]
pub fn machine(code: &[u8], mut value: u32) -> u32 {
    for step in code { // MACHINE
        match step {
            0 => return value,
            1 => value += 3,
            2 => value = black_box(value),
            3 => value *= value,
            4 => value ^= 77,
            _ => value >>= 1,
        }
    }
    value
}
