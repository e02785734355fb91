// A slider only swaps pictures that the build has drawn. Its label changes with the picture, never before.
import { all, make } from "./dom.js";

const wide = (file) => file.replace(/svg$/, "wide.svg");

export function startSliders() {
  all(".slider:not(.player)").forEach(startSlider);
}

function startSlider(slider) {
  const frames = JSON.parse(slider.dataset.frames);
  const alts = JSON.parse(slider.dataset.alts ?? "null");
  const input = slider.querySelector("input");
  const output = slider.querySelector("output");
  const picture = slider.parentElement.querySelector("img");
  const source = slider.parentElement.querySelector("source");
  const failure = make("div", { className: "slider-failure", role: "status" });
  const fetched = new Map();

  // Says whether the picture came. One that did not is asked for again the next time.
  async function load(file) {
    const isWide = source && matchMedia(source.media).matches;
    const address = isWide ? wide(file) : file;
    if (!fetched.has(address)) fetched.set(address, make("img", { src: address }));
    try {
      await fetched.get(address).decode();
      return true;
    } catch {
      fetched.delete(address);
      return false;
    }
  }

  async function show() {
    const index = input.valueAsNumber;
    const [label, file] = frames[index];
    input.setAttribute("aria-valuetext", label);
    const hasCome = await load(file);
    if (input.valueAsNumber !== index) return;
    if (!hasCome) {
      failure.textContent = `‘${label}’의 그림을 불러오지 못했다. 지금 보이는 것은 ‘${output.value}’의 그림이다.`;
      return;
    }
    failure.textContent = "";
    if (source) source.srcset = wide(file);
    picture.src = file;
    if (alts) picture.alt = alts[index];
    output.value = label;
  }

  if (picture.matches(".paper") && !source) keepSize(picture);
  for (const event of ["pointerenter", "focus"]) {
    input.addEventListener(event, () => frames.forEach(([, file]) => load(file)));
  }
  input.addEventListener("input", show);
  input.setAttribute("aria-valuetext", frames[input.valueAsNumber][0]);
  input.hidden = false;
  slider.after(failure);
}

// A script's figures differ a little in size, so all are fitted into the box of the first.
function keepSize(picture) {
  const width = picture.getAttribute("width");
  const height = picture.getAttribute("height");
  picture.style.width = `${width}px`;
  picture.style.aspectRatio = `${width} / ${height}`;
  picture.style.objectFit = "contain";
}
