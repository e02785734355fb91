// Python for a lab. It runs in a worker, so that the page stays alive and an endless loop can be stopped.
const python = new URL("python/", import.meta.url);
let pyodide;
let session;

const download = async (address) => {
  const response = await fetch(address);
  if (!response.ok) throw Error(`${response.status} ${address}`);
  return response;
};

async function start({ packages, folder, files }) {
  const own = download(new URL("mathnotes.zip", python)).then((response) => response.arrayBuffer());
  const { loadPyodide } = await import(new URL("pyodide.mjs", python));
  const lock = await (await download(new URL("pyodide-lock.json", python))).json();
  // NumPy comes from this site, and any other package from Pyodide's distribution.
  lock.packages.numpy.file_name = new URL(lock.packages.numpy.file_name, python).href;
  pyodide = await loadPyodide({
    indexURL: python.href,
    lockFileContents: lock,
    packageBaseUrl: packages,
    packages: ["numpy"],
    stdout: () => {},
    stderr: () => {},
  });
  pyodide.unpackArchive(await own, "zip", { extractDir: pyodide.runPython("import site; site.getsitepackages()[0]") });

  const home = `/docs/${decodeURIComponent(folder)}`;
  pyodide.FS.mkdirTree(home);
  pyodide.FS.chdir(home);
  for (const [path, address] of Object.entries(files)) {
    const content = await (await download(address)).arrayBuffer();
    pyodide.FS.mkdirTree(`${home}/${path}`.replace(/\/[^/]*$/, ""));
    pyodide.FS.writeFile(path, new Uint8Array(content));
  }
  session = pyodide.pyimport("mathnotes.runner").Session((kind, content) => postMessage({ kind, content }));
}

async function run({ index, code, after }) {
  const errors = [];
  await pyodide.loadPackagesFromImports(code.replace(/^%.*/gm, ""), {
    messageCallback: (message) => message.startsWith("Loading") && postMessage({ kind: "loading" }),
    errorCallback: (message) => errors.push(message),
  });
  postMessage({ kind: "started" });
  const failure = session.run(index, code, after);
  if (!failure) return null;
  const { cell, line, message, is_of_the_browser } = failure;
  failure.destroy();
  return { cell, line, message, isOfTheBrowser: is_of_the_browser, lacksPackage: errors.length > 0 };
}

onmessage = async ({ data }) => {
  try {
    postMessage({ kind: "done", content: await (data.lab ? start(data.lab) : run(data)) });
  } catch (error) {
    postMessage({ kind: "broken", content: String(error) });
  }
};
