// "Start" takes the screen away, and sets off the work that the variant names. Its end shows "Finish".
// No other control is left meanwhile, so whoever does not wait finds a dead end.

const worker = (delay) => `new Worker(URL.createObjectURL(new Blob(["onmessage = () => setTimeout(() => postMessage(1), ${delay})"])))`;

/** For each variant: what the page shows meanwhile, and its work. */
const WORK = {
  worker: ["", `const worker = ${worker(1000)}; worker.onmessage = finish; worker.postMessage("go");`],
  busy_worker: [`<p aria-busy="true">Budget</p>`, `const worker = ${worker(4000)}; worker.onmessage = finish; worker.postMessage("go");`],
  database: [
    "",
    `const opening = indexedDB.open("notes");
    opening.onupgradeneeded = () => opening.result.createObjectStore("notes");
    opening.onsuccess = function store(_, left = 30) {
      const transaction = opening.result.transaction("notes", "readwrite");
      transaction.objectStore("notes").put("text", left);
      transaction.oncomplete = () => (left > 0 ? store(_, left - 1) : finish());
    };`,
  ],
  slow_body: ["", `await (await fetch("/chunks")).text(); finish();`],
  streamed_body: [
    "",
    `const reader = (await fetch("/events")).body.pipeThrough(new TextDecoderStream()).getReader();
    while (!(await reader.read()).done);
    finish();`,
  ],
  iterated_body: ["", `for await (const chunk of (await fetch("/events")).body); finish();`],
  event_stream: [
    "",
    `const events = new EventSource("/events");
    events.addEventListener("part", ({ data }) => data === "0" && (events.close(), finish()));`,
  ],
  slow_write: ["", `await fetch("/slow", { method: "POST" }); finish();`],
  slow_read: ["<progress></progress>", `await fetch("/slow"); finish();`],
  // The deadline must not be fired early.
  pushed_result: [
    "<p>Exporting…</p>",
    `const deadline = setTimeout(() => { throw new Error("timed out"); }, 25000);
    socket.onmessage = () => (clearTimeout(deadline), finish());
    fetch("/export", { method: "POST" });`,
  ],
  polled_result: [
    `<p role="status">Wird exportiert …</p>`,
    `const { id } = await (await fetch("/job", { method: "POST" })).json();
    while (!(await (await fetch("/job?id=" + id)).json()).isDone) await new Promise((resolve) => setTimeout(resolve, 300));
    finish();`,
  ],
  skeleton: [`<div class="CardSkeleton" style="height: 80px"></div>`, "setTimeout(finish, 4000);"],
  greyed_out: [`<div class="table loading">The figures of last year</div>`, "setTimeout(finish, 4000);"],
  unnamed_spinner: [
    `<style>@keyframes k { to { rotate: 1turn } }</style><div style="width: 20px; height: 20px; animation: k 1s infinite"></div>`,
    "setTimeout(finish, 4000);",
  ],
  // No work: whoever takes the caret for a spinner waits until "Finish" is gone.
  caret: [
    "",
    `finish();
    main.insertAdjacentHTML("beforeend", '<style>@keyframes k { to { opacity: 0.5 } }</style><div style="width: 2px; height: 20px; animation: k 1s infinite"></div>');
    setTimeout(() => main.replaceChildren(), 25000);`,
  ],
  revealed_sign: ["", "note.hidden = false; setTimeout(() => ((note.hidden = true), finish()), 4000);"],
};

function drip(response, type, left = 4) {
  if (!response.headersSent) response.writeHead(200, { "content-type": type, "cache-control": "no-store" });
  response.write(`event: part\ndata: ${left}\n\n`);
  return left > 0 ? setTimeout(() => drip(response, type, left - 1), 150) : response.end();
}

export default (variant) => {
  const [meanwhile, work] = WORK[variant];
  const sockets = new Set();
  return {
    html: `<main><button id="start">Start</button></main><p id="note" hidden>Please wait</p>
      <script>
        const main = document.querySelector("main");
        const socket = new WebSocket("ws://" + location.host);
        const finish = () => (main.innerHTML = "<button onclick=\\"reach('finished')\\">Finish</button>");
        start.onclick = async () => {
          main.innerHTML = ${JSON.stringify(`<h1>Budget</h1>${meanwhile}`)};
          ${work}
        };
      </script>`,
    socket: ({ socket }) => sockets.add(socket),
    serve({ path, query, response, json }) {
      if (path === "/chunks") return drip(response, "text/plain");
      if (path === "/events") return drip(response, "text/event-stream");
      if (path === "/slow") return setTimeout(() => json({}), 6000);
      if (path === "/job") return json({ id: Date.now(), isDone: Date.now() - (query.get("id") ?? Infinity) > 4000 });
      if (path !== "/export") return;
      const listeners = [...sockets];
      setTimeout(() => listeners.forEach((socket) => socket.send("exported")), 4000);
      return json({}, 202);
    },
  };
};
