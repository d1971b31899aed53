// Long work on the server: start it, follow it, cancel it.

export { runJob } from "./run.js";
export { JobProgress } from "./progress.js";
