// Runs the test in Node.js, and starts its threads as a web page would: each is an instance of the
// module on the same memory. A panic is a trap, which ends the process with an error.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { Worker, isMainThread, workerData } from "node:worker_threads";

const PAGE = 65536;
const THREAD_PAGES = 16;
// The trace is all that a panic tells.
Error.stackTraceLimit = 30;

const { module, memory, thread } = workerData ?? {
    module: new WebAssembly.Module(readFileSync(process.argv[2])),
    memory: new WebAssembly.Memory({ initial: 64, maximum: 16384, shared: true }),
};
let started = 0;
function start_thread(thread) {
    new Worker(new URL(import.meta.url), { workerData: { module, memory, thread } });
    started += 1;
}
const { exports } = new WebAssembly.Instance(module, { env: { memory }, host: { start_thread } });

if (isMainThread) {
    assert.equal(exports.main(0, 0), 0);
    assert.ok(started > 0, "the test did not run");
    console.log(`passed, on ${started} threads of the host`);
    process.exit();
} else {
    // Its thread-local variables lie at the bottom of its pages, and its stack starts at the top.
    const bottom = memory.grow(THREAD_PAGES) * PAGE;
    exports.__stack_pointer.value = bottom + THREAD_PAGES * PAGE;
    exports.__wasm_init_tls(bottom);
    exports.run_thread(thread);
}
