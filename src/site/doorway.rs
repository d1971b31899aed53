//! What the WebAssembly module exports and imports. `static/js/site/worker.js` is the other side.
//!
//! The worker writes into the buffer that `reserve` gives, and calls `open` or `answer`. Replies come through `send`.

#![expect(unsafe_code, reason = "naming an export or an import counts as unsafe, though no code here is")]

use std::sync::{Arc, Mutex, OnceLock};

use serde_json::json;
use serde_json::value::RawValue;

use super::{Reply, Site, read};
use crate::jobs::{Progress, Watcher, lock};

static INBOX: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static SITE: OnceLock<Site> = OnceLock::new();

#[link(wasm_import_module = "worker")]
unsafe extern "C" {
    safe fn send(head: *const u8, head_length: usize, body: *const u8, body_length: usize);
    safe fn show_progress(done: f64, total: f64);
    safe fn wants_partial() -> bool;
    safe fn show_partial(json: *const u8, length: usize);
}

struct Worker;

#[unsafe(no_mangle)]
extern "C" fn reserve(length: usize) -> *mut u8 {
    let mut inbox = lock(&INBOX);
    *inbox = vec![0; length];
    inbox.as_mut_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn open_site() {
    let opened = Site::open(&std::mem::take(&mut *lock(&INBOX)));
    reply(opened.map(|site| Reply::json(&SITE.set(site).is_ok())));
}

/// The buffer holds a request's JSON, of this length, and then its body.
#[unsafe(no_mangle)]
extern "C" fn answer(head_length: usize) {
    let inbox = std::mem::take(&mut *lock(&INBOX));
    let (head, body) = inbox.split_at(head_length);
    let site = SITE.get().ok_or_else(|| Reply::failure(500, "The engine has not started."));
    reply(site.and_then(|site| site.answer(&read(head)?, body, Arc::new(Worker))));
}

fn reply(outcome: Result<Reply, Reply>) {
    let (Ok(reply) | Err(reply)) = outcome;
    let head = json!(reply).to_string();
    send(head.as_ptr(), head.len(), reply.body.as_ptr(), reply.body.len());
}

impl Watcher for Worker {
    fn show_progress(&self, progress: Progress) {
        show_progress(progress.done as f64, progress.total as f64);
    }

    fn wants_partial(&self) -> bool {
        wants_partial()
    }

    fn show_partial(&self, result: Arc<RawValue>) {
        show_partial(result.get().as_ptr(), result.get().len());
    }
}
