// Makes the theme's menu and search work by keyboard and with a screen reader.
import { make } from "./dom.js";

export function startHeader() {
  replaceLabel("__drawer", "메뉴", ".md-sidebar--primary .md-nav__list a");
  replaceLabel("__search", "검색", ".md-search__input");

  const menu = document.querySelector(".md-sidebar--primary");
  menu?.addEventListener("focusout", ({ relatedTarget }) => {
    const drawer = document.getElementById("__drawer");
    const hasLeft = relatedTarget && !menu.contains(relatedTarget);
    if (drawer.checked && hasLeft) drawer.click();
  });

  // The theme leaves its search dialog without a name, and searches only when a key is released.
  document.querySelector(".md-search")?.setAttribute("aria-label", "검색");
  const query = document.querySelector(".md-search__input");
  query?.addEventListener("input", () => query.dispatchEvent(new KeyboardEvent("keyup")));
}

// The theme opens its menu and its search by labels, which a keyboard cannot press.
function replaceLabel(name, title, firstInside) {
  const label = document.querySelector(`.md-header__inner > label[for="${name}"]`);
  if (!label) return;
  const toggle = document.getElementById(name);
  const button = make("button", { className: label.className, innerHTML: label.innerHTML, ariaLabel: title, ariaExpanded: "false" });
  button.setAttribute("for", name); // By this the theme hides it on a wide screen.
  label.replaceWith(button);

  button.addEventListener("click", () => {
    toggle.click();
    if (toggle.checked) document.querySelector(firstInside)?.focus(); // At once, or a phone raises no keyboard.
  });
  toggle.addEventListener("change", () => (button.ariaExpanded = toggle.checked));
  const closeOnEscape = ({ key }) => {
    if (key !== "Escape" || !toggle.checked || !button.offsetWidth) return;
    toggle.click();
    button.focus();
  };
  addEventListener("keydown", closeOnEscape, { capture: true });
}
