// A link to a section, an equation, a figure or a term shows what it leads to.
import { all, make } from "./dom.js";
import { GAP, placeUnder } from "./panels.js";

const LINKS = "article a[href*='#']:not(.headerlink, .footnote-backref, .checked a, .book-contents a, svg a)";
const CONTROLS = ".headerlink, .claim, .checked, .slider, .slider-failure, .film canvas, .origin, source, .footnote-backref";
const TIME_TO_ENTER = 300; // milliseconds for the pointer to get from a link to its preview

const preview = make("div", { className: "preview", id: "preview", popover: "manual", role: "tooltip" });
const pages = new Map(); // by their paths
let wanted = null; // the link whose preview is open or on its way
let leaving = 0; // the timer that closes it

preview.addEventListener("pointerenter", stay);
preview.addEventListener("pointerleave", hideSoon);
preview.addEventListener("mousedown", (event) => event.preventDefault()); // The link would lose the focus.
addEventListener("keydown", ({ key }) => {
  if (key === "Escape") hide();
});

export function startPreviews(article) {
  hide();
  article.append(preview);
  for (const link of all(LINKS)) {
    if (link.origin !== location.origin) continue;
    link.addEventListener("pointerenter", ({ pointerType }) => {
      if (pointerType !== "touch") show(link, article);
    });
    link.addEventListener("focus", () => show(link, article));
    link.addEventListener("pointerleave", hideSoon);
    link.addEventListener("blur", hide);
    link.addEventListener("click", hide);
  }
}

async function show(link, article) {
  stay();
  if (wanted !== link) hide();
  wanted = link;
  const parts = await excerpt(link).catch(() => []);
  if (wanted !== link || !parts.length) return;
  preview.replaceChildren(...parts);
  preview.showPopover();
  link.setAttribute("aria-describedby", preview.id);

  const place = () => {
    if (wanted !== link) return;
    placeUnder(preview, link, article);
    const box = link.getBoundingClientRect();
    const height = preview.offsetHeight + GAP;
    const fitsBelow = box.bottom + height + GAP <= innerHeight;
    const fitsAbove = box.top >= height;
    if (!fitsBelow && fitsAbove) preview.style.top = `${scrollY + box.top - height}px`;
  };
  place();
  for (const image of all("img", preview)) image.addEventListener("load", place); // It has its height only then.
}

function stay() {
  clearTimeout(leaving);
}

function hideSoon() {
  stay();
  leaving = setTimeout(hide, TIME_TO_ENTER);
}

function hide() {
  stay();
  wanted?.removeAttribute("aria-describedby");
  wanted = null;
  if (preview.isConnected) preview.hidePopover();
}

// A page that did not come is asked for again the next time.
async function pageAt(path) {
  if (path === location.pathname) return document;
  if (!pages.has(path)) pages.set(path, fetchPage(path));
  try {
    return await pages.get(path);
  } catch (error) {
    pages.delete(path);
    throw error;
  }
}

async function fetchPage(path) {
  const response = await fetch(path);
  if (!response.ok) throw new Error(`${path} answered ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

async function excerpt(link) {
  const page = await pageAt(link.pathname);
  const target = page.getElementById(decodeURIComponent(link.hash.slice(1)));
  if (!target) return [];
  const parts = copiesAround(target);
  if (target.matches("strong, .term")) {
    parts[0].querySelector(`#${CSS.escape(target.id)}`)?.classList.add("meant");
  }
  for (const part of parts) {
    for (const control of all(CONTROLS, part)) control.remove();
    for (const image of all("img", part)) {
      image.src = new URL(image.getAttribute("src"), link.href);
      image.removeAttribute("style"); // A slider may have fixed its size.
    }
    for (const element of [part, ...all("[id], [href]", part)]) {
      element.removeAttribute("id");
      element.removeAttribute("href");
    }
  }
  return parts;
}

function copiesAround(target) {
  const block = target.closest(".formula") ?? target.closest("figure, tr, li, p, details, .admonition") ?? target;
  if (block.matches("tr")) {
    const cells = [...block.cells].map((cell) => cell.innerHTML).filter(Boolean);
    return [make("p", { innerHTML: cells.join(" · ") })];
  }
  if (block.matches(".references > li")) return [make("p", { innerHTML: block.innerHTML })];
  if (!block.matches("h1, h2, h3, h4, h5, h6")) return [block.cloneNode(true)];

  const heading = make("strong", { innerHTML: block.innerHTML });
  let next = block.nextElementSibling;
  while (next && !next.matches("p:not(.facts), ul, ol")) next = next.nextElementSibling;
  if (!next) return [heading];
  return [heading, next.cloneNode(true)];
}
