// The page's side of the worker: it starts Python when it is first needed, and sends it one cell at a time.

export class Stopped extends Error {}

export class Python {
  #lab;
  #worker = null;
  #reject = () => {};

  constructor(lab) {
    const absolute = (address) => new URL(address, location.href).href;
    const files = Object.entries(lab.files).map(([path, address]) => [path, absolute(address)]);
    this.#lab = { folder: lab.folder, packages: absolute(lab.packages.replace(/\/?$/, "/")), files: Object.fromEntries(files) };
  }

  get isStarted() {
    return this.#worker !== null;
  }

  async start() {
    this.#worker = new Worker(new URL("lab-worker.js", import.meta.url), { type: "module" });
    await this.#ask({ lab: this.#lab }, () => {});
  }

  // Resolves to the cell's failure, or to null. `show` gets each output as it comes.
  run({ index, code, after }, show) {
    return this.#ask({ index, code, after }, show);
  }

  // Python can be interrupted only through headers that a static host does not send, so it is ended instead.
  stop(reason = new Stopped()) {
    this.#worker?.terminate();
    this.#worker = null;
    this.#reject(reason);
  }

  #ask(message, show) {
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      this.#worker.onerror = (event) => this.stop(Error(event.message ?? "lab-worker.js"));
      this.#worker.onmessage = ({ data: { kind, content } }) => {
        if (kind === "done") resolve(content);
        else if (kind === "broken") this.stop(Error(content));
        else show(kind, content);
      };
      this.#worker.postMessage(message);
    });
  }
}
