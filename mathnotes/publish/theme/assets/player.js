// Plays the frames that the build has drawn, on a canvas over the still. None is fetched until it is needed.
const AHEAD = 8; // frames that are fetched before their turn
const SHORTEST = 20; // milliseconds that a frame is shown for at least
const REST = 700; // further milliseconds on the last frame, before it starts again

export function startPlayers() {
  document.querySelectorAll(".player[hidden]").forEach(startPlayer);
}

function startPlayer(controls) {
  const frames = JSON.parse(controls.dataset.frames);
  const interval = Math.max(SHORTEST, Number(controls.dataset.interval));
  const last = frames.length - 1;
  const film = controls.previousElementSibling;
  const button = controls.querySelector("button");
  const input = controls.querySelector("input");
  const output = controls.querySelector("output");
  const canvas = document.createElement("canvas");
  const calm = matchMedia("(prefers-reduced-motion: reduce)");
  const fetched = new Map();
  let wantsPlay = !calm.matches;
  let isInView = false;
  let turn = 0; // Whatever waits for a frame or for its time gives up once this has changed.

  // Gives the image, or null after a failure, which is tried again the next time.
  const load = (index) => {
    if (!fetched.has(index)) {
      const image = new Image();
      fetched.set(index, new Promise((resolve) => {
        image.onload = () => resolve(image);
        image.onerror = () => {
          fetched.delete(index);
          resolve(null);
        };
      }));
      image.src = frames[index][1];
    }
    return fetched.get(index);
  };

  const label = (index) => {
    input.value = index;
    input.setAttribute("aria-valuetext", frames[index][0]);
    output.value = frames[index][0];
  };

  const draw = (image, index) => {
    canvas.width = image.naturalWidth;
    canvas.height = image.naturalHeight;
    canvas.getContext("2d").drawImage(image, 0, 0);
    label(index);
  };

  const play = async (ownTurn) => {
    while (ownTurn === turn && controls.isConnected) {
      const index = (input.valueAsNumber + 1) % frames.length;
      for (let ahead = index; ahead <= Math.min(index + AHEAD, last); ahead++) load(ahead);
      const image = await load(index);
      if (ownTurn !== turn) return;
      if (!image) return setPlaying(false);
      draw(image, index);
      await new Promise((resolve) => setTimeout(resolve, index === last ? interval + REST : interval));
    }
  };

  const setPlaying = (wanted) => {
    wantsPlay = wanted;
    button.textContent = wantsPlay ? "멈춤" : "재생";
    turn += 1;
    if (wantsPlay && isInView) play(turn);
  };

  button.addEventListener("click", () => setPlaying(!wantsPlay));
  calm.addEventListener("change", () => calm.matches && setPlaying(false));
  // A thumb that moves by itself could not be held, nor heard out in a screen reader.
  for (const event of ["pointerdown", "focus"]) input.addEventListener(event, () => setPlaying(false));
  input.addEventListener("input", async () => {
    setPlaying(false);
    const index = input.valueAsNumber;
    const image = await load(index);
    if (image && input.valueAsNumber === index) draw(image, index);
  });
  new IntersectionObserver((entries) => {
    isInView = entries.at(-1).isIntersecting;
    setPlaying(wantsPlay);
  }).observe(controls.parentElement);

  canvas.ariaHidden = "true";
  film.append(canvas);
  output.style.minWidth = `${frames[last][0].length}ch`;
  label(last);
  setPlaying(wantsPlay);
  controls.hidden = false;
}
