// Sliders, check marks, previews, enlarged figures and the keyboard. Every number on a page comes from the build.
{
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const make = (tag, properties = {}) => Object.assign(document.createElement(tag), properties);
  const game = new URL("play.js", document.currentScript.src);
  const player = new URL("player.js", document.currentScript.src);
  const lab = new URL("lab.js", document.currentScript.src);
  let hide = () => {}; // closes the preview of a link

  function startPage() {
    const article = document.querySelector("article");

    // A slider only swaps pictures that the build has drawn. Its label changes with the picture, never before.
    for (const slider of all(".slider:not(.player)")) {
      const frames = JSON.parse(slider.dataset.frames);
      const input = slider.querySelector("input");
      const picture = slider.parentElement.querySelector("img");
      const source = slider.parentElement.querySelector("source");
      const wide = (file) => file.replace(/svg$/, "wide.svg");
      const fetched = new Map();
      const alts = JSON.parse(slider.dataset.alts ?? "null");

      // A script's figures differ a little in size, so all are fitted into the box of the first.
      if (picture.matches(".paper") && !source) {
        const [width, height] = ["width", "height"].map((name) => picture.getAttribute(name));
        Object.assign(picture.style, { width: `${width}px`, aspectRatio: `${width} / ${height}`, objectFit: "contain" });
      }

      const load = (file) => {
        const address = source && matchMedia(source.media).matches ? wide(file) : file;
        if (!fetched.has(address)) fetched.set(address, make("img", { src: address }));
        return fetched.get(address).decode().then(() => true, () => void fetched.delete(address)); // a failure is tried again
      };
      const show = async () => {
        const [label, file] = frames[input.valueAsNumber];
        input.setAttribute("aria-valuetext", label);
        if (!(await load(file)) || frames[input.valueAsNumber][1] !== file) return;
        if (source) source.srcset = wide(file);
        picture.src = file;
        if (alts) picture.alt = alts[input.valueAsNumber];
        slider.querySelector("output").value = label;
      };

      for (const event of ["pointerenter", "focus"]) {
        input.addEventListener(event, () => frames.forEach(([, file]) => load(file)));
      }
      input.addEventListener("input", show);
      input.setAttribute("aria-valuetext", frames[input.valueAsNumber][0]);
      input.hidden = false;
    }

    // A panel stands under what opened it, so it never covers its own sentence.
    const place = (panel, opener) => {
      const box = [...opener.getClientRects()].at(-1);
      const column = article.getBoundingClientRect();
      panel.classList.add("placed");
      const room = column.width - panel.offsetWidth;
      const inset = room < 0 ? room / 2 : Math.max(0, Math.min(box.left - column.left - panel.offsetWidth / 2, room));
      panel.style.left = `${scrollX + column.left + inset}px`;
      panel.style.top = `${scrollY + box.bottom + 8}px`;
      return box;
    };
    for (const mark of all(".claim")) {
      mark.popoverTargetElement?.addEventListener("beforetoggle", async ({ target, newState }) => {
        if (newState !== "open") return;
        await new Promise(requestAnimationFrame); // it has a size by then, and has not been painted
        place(target, mark);
        scrollBy(0, Math.max(0, target.getBoundingClientRect().bottom + 8 - innerHeight));
      });
    }

    // A link to a section, an equation, a figure or a term shows what it leads to.
    const pages = new Map([[location.pathname, Promise.resolve(document)]]);
    const excerpt = async (link) => {
      const parse = (text) => new DOMParser().parseFromString(text, "text/html");
      if (!pages.has(link.pathname)) pages.set(link.pathname, fetch(link.pathname).then((r) => r.text()).then(parse));
      const target = (await pages.get(link.pathname)).getElementById(decodeURIComponent(link.hash.slice(1)));
      if (!target) return [];
      const block = target.closest(".formula") ?? target.closest("figure, tr, li, p, details, .admonition") ?? target;
      const parts = [block.cloneNode(true)];
      if (block.matches("tr")) parts[0] = make("p", { innerHTML: [...block.cells].map((c) => c.innerHTML).filter(Boolean).join(" · ") });
      if (block.matches(".references > li")) parts[0] = make("p", { innerHTML: block.innerHTML });
      if (target.matches("strong, .term")) parts[0].querySelector(`#${CSS.escape(target.id)}`)?.classList.add("meant");
      if (block.matches("h1, h2, h3, h4, h5, h6")) {
        let next = block.nextElementSibling;
        while (next && !next.matches("p:not(.facts), ul, ol")) next = next.nextElementSibling;
        parts[0] = make("strong", { innerHTML: block.innerHTML });
        if (next) parts.push(next.cloneNode(true));
      }
      for (const part of parts) {
        for (const extra of all(".headerlink, .claim, .checked, .slider, .film canvas, .origin, source, .footnote-backref", part)) extra.remove();
        for (const image of all("img", part)) image.src = new URL(image.getAttribute("src"), link.href);
        for (const each of [part, ...all("[id], [href]", part)]) ["id", "href"].forEach((name) => each.removeAttribute(name));
      }
      return parts;
    };
    const preview = make("div", { className: "preview", id: "preview", popover: "manual", role: "tooltip" });
    let wanted = null;
    hide = () => {
      wanted?.removeAttribute("aria-describedby");
      wanted = null;
      if (preview.isConnected) preview.hidePopover();
    };
    article?.append(preview);
    for (const link of all("article a[href*='#']:not(.headerlink, .footnote-backref, .checked a, .book-contents a, svg a)")) {
      if (link.origin !== location.origin) continue;
      const show = async ({ pointerType }) => {
        if (pointerType === "touch") return;
        wanted = link;
        const parts = await excerpt(link).catch(() => []);
        if (wanted !== link || !parts.length) return;
        preview.replaceChildren(...parts);
        preview.showPopover();
        link.setAttribute("aria-describedby", preview.id);
        const box = place(preview, link);
        if (box.bottom + preview.offsetHeight + 16 > innerHeight) {
          preview.style.top = `${scrollY + link.getBoundingClientRect().top - preview.offsetHeight - 8}px`;
        }
      };
      for (const event of ["pointerenter", "focus"]) link.addEventListener(event, show);
      for (const event of ["pointerleave", "blur", "click"]) link.addEventListener(event, hide);
    }

    // A figure that had to shrink opens at its own size, or larger.
    for (const link of all(".zoom")) {
      link.addEventListener("click", (event) => {
        event.preventDefault();
        const { src, alt, naturalWidth } = link.querySelector("img");
        const dialog = make("dialog", { className: "enlarged", tabIndex: 0, onclick: () => dialog.close(), onclose: () => dialog.remove() });
        dialog.append(make("button", { textContent: "닫기" }), make("img", { src, alt, width: Math.max(naturalWidth, link.offsetWidth * 1.3) }));
        document.body.append(dialog);
        dialog.showModal();
        dialog.focus(); // the arrow keys scroll what has the focus
      });
    }

    // Whatever scrolls sideways can be reached, and so scrolled, by keyboard.
    const overflow = new ResizeObserver((entries) => {
      for (const { target } of entries) {
        if (target.scrollWidth > target.clientWidth) target.tabIndex = 0;
        else target.removeAttribute("tabindex");
      }
    });
    // The theme wraps its tables after this.
    requestAnimationFrame(() => all(".scroll, pre > code, .md-typeset__scrollwrap").forEach((box) => overflow.observe(box)));

    if (article?.querySelector(".player")) import(player).then(({ startPlayers }) => startPlayers());
    if (article?.querySelector("[data-lab]")) import(lab).then(({ startLab }) => startLab());
    if (article?.querySelector(".game")) import(game).then(({ startGames }) => startGames());
  }

  // Paper does not scroll, so what is too wide for it shrinks. This event comes once the page is laid out for print.
  matchMedia("print").addEventListener("change", ({ matches }) => {
    for (const box of all(".scroll, .md-typeset__scrollwrap")) {
      const scale = matches ? box.clientWidth / box.scrollWidth : 1;
      for (const child of box.children) child.style.zoom = scale < 1 ? scale * 0.98 : "";
    }
  });

  // The theme opens its menu and its search by labels, which a keyboard cannot press.
  for (const [name, title, first] of [["__drawer", "메뉴", ".md-sidebar--primary .md-nav__list a"], ["__search", "검색", ".md-search__input"]]) {
    const label = document.querySelector(`.md-header__inner > label[for="${name}"]`);
    const toggle = document.getElementById(name);
    if (!label) continue;
    const button = make("button", { className: label.className, innerHTML: label.innerHTML, ariaLabel: title, ariaExpanded: "false" });
    button.setAttribute("for", name); // by which the theme hides it on a wide screen
    label.replaceWith(button);
    button.addEventListener("click", () => {
      toggle.click();
      if (toggle.checked) document.querySelector(first)?.focus(); // at once, or a phone raises no keyboard
    });
    toggle.addEventListener("change", () => (button.ariaExpanded = toggle.checked));
    addEventListener("keydown", ({ key }) => {
      if (key !== "Escape" || !toggle.checked || !button.offsetWidth) return;
      toggle.click();
      button.focus();
    }, { capture: true });
  }
  document.querySelector(".md-sidebar--primary")?.addEventListener("focusout", ({ currentTarget, relatedTarget }) => {
    const drawer = document.getElementById("__drawer");
    if (drawer.checked && relatedTarget && !currentTarget.contains(relatedTarget)) drawer.click();
  });
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());

  // The theme leaves its search dialog without a name, and searches only when a key is released.
  document.querySelector(".md-search")?.setAttribute("aria-label", "검색");
  document.querySelector(".md-search__input")?.addEventListener("input", ({ target }) => target.dispatchEvent(new KeyboardEvent("keyup")));

  // Under `navigation.instant` the theme swaps the page's content, and says so each time.
  if (window.document$) document$.subscribe(startPage);
  else startPage();
}
