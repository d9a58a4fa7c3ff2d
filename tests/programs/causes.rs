//! A wait for a Mutex whose holder sleeps. A comment tags each line.
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

static LOCK: Mutex<u32> = Mutex::new(0);

fn main() {
    let guard = LOCK.lock().unwrap();
    let taker = thread::spawn(|| {
        *LOCK.lock().unwrap() += 1; /* lock */
    });
    thread::sleep(Duration::from_millis(300)); /* holder */
    drop(guard);
    taker.join().unwrap();
}
