// The worker behind Material's search box. MiniSearch ranks the sections, and search-words.js reads the text.

const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3]; // Material's messages
const ENOUGH = 0.6; // the share of a query that a section must have
const SECTIONS_A_PAGE = 4;
const LONGEST_QUERY = 200;
const SNIPPET = { before: 24, length: 96 }; // in characters

// How surely a section is the place that a name means
const [HEADING, PAGE_TITLE, TERM] = [1, 2, 3];

let reader, sections, index;
const pages = new Map(); // the first section of each page, by its address
const named = new Map(); // the sections that go by each name, with the name as it is shown there

function setup({ config, docs }) {
  reader = new Reader(config.particles);
  sections = docs.map((doc, id) => ({ terms: [], aliases: [], ...doc, id, page: doc.location.split("#")[0] }));
  for (const section of sections) {
    const isTop = section.location === section.page;
    if (isTop) pages.set(section.page, section);
    const unnumbered = section.title.replace(/^[\d.]+\s+/, "");
    for (const name of [section.title, unnumbered, ...unnumbered.split(" — "), ...section.aliases]) {
      addName(name, { section, sureness: isTop ? PAGE_TITLE : HEADING, shown: name });
    }
    for (const names of section.terms) {
      for (const name of names) addName(name, { section, sureness: TERM, shown: names[0] });
    }
    section.names = [...section.terms.flat(), ...section.aliases, ...(section.tags ?? [])].join("\n");
  }
  index = new MiniSearch({ fields: ["title", "names", "text"], tokenize: (text) => reader.terms(text), processTerm: (term) => term });
  index.addAll(sections);
}

function addName(name, place) {
  const key = squeezed(name);
  if (!named.has(key)) named.set(key, []);
  named.get(key).push(place);
}

// Each hit has its section, how surely the query names it, its score, and the terms to mark in it.
function find(query) {
  const stems = reader.stems(query);
  const terms = [...new Set([...stems.flatMap((stem) => stem.terms), ...reader.terms(query).filter((term) => term.length > 1)])];
  const unfinished = (term) => (KOREAN.test(term) ? term === squeezed(query) && term.length === 1 : term.length > 2);
  const results = index.search(query, {
    tokenize: () => terms,
    prefix: unfinished,
    boost: { title: 4, names: 8 },
  });

  const scores = new Map();
  const hits = new Map();
  for (const { id, score, queryTerms } of results) {
    const share = coverage(stems, queryTerms);
    scores.set(id, score * share ** 2 * sections[id].boost);
    if (share >= ENOUGH) hits.set(id, { section: sections[id], sureness: 0, score: scores.get(id), marked: terms });
  }
  for (const name of reader.names(query, named)) {
    for (const { section, sureness, shown } of named.get(name)) {
      const hit = hits.get(section.id) ?? { section, sureness, score: scores.get(section.id) ?? 0, marked: terms };
      hits.set(section.id, { ...hit, sureness: Math.max(hit.sureness, sureness) });
    }
  }
  return [...hits.values()].sort(byRank);
}

function byRank(a, b) {
  const language = Boolean(a.section.foreign) - Boolean(b.section.foreign);
  return language || b.sureness - a.sureness || b.score - a.score;
}

function search(query) {
  const byPage = new Map();
  const hits = find(query.slice(0, LONGEST_QUERY));
  const found = hits.length && finder(hits[0].marked);
  hits.forEach((hit, rank) => {
    if (!byPage.has(hit.section.page)) byPage.set(hit.section.page, []);
    const items = byPage.get(hit.section.page);
    // On Enter the box goes to the highest score, so the score is made from the rank.
    if (items.length < SECTIONS_A_PAGE) items.push(item(hit.section, hits.length - rank, found));
  });
  for (const [page, items] of byPage) {
    if (!items.some((each) => each.location === page)) items.push({ ...item(pages.get(page), 0, found), terms: items[0].terms });
  }
  return [...byPage.values()];
}

function item(section, score, found) {
  const marked = withOwnSpelling(section, found);
  const part = snippet(section.text, marked);
  const words = [section.title, part].flatMap((text) => stretches(text, marked).map(({ start, end }) => text.slice(start, end)));
  return {
    location: section.location,
    title: highlighted(section.title, marked),
    text: highlighted(part, marked),
    tags: section.tags,
    score,
    terms: Object.fromEntries(words.map((word) => [word, true])), // which the theme marks on the page itself
  };
}

// A section that was found by another name of its term has the term marked as it spells it.
function withOwnSpelling(section, found) {
  const share = (name) => stretches(name, found).reduce((sum, { start, end }) => sum + end - start, 0) / name.length;
  const spellings = section.terms.filter((names) => names.some((name) => share(name) >= ENOUGH)).map((names) => names[0]);
  if (!spellings.length) return found;
  return finder(spellings.flatMap((name) => reader.stems(squeezed(name) + "의").flatMap((stem) => stem.terms)));
}

// A few words round the longest match.
function snippet(text, found) {
  let best = { start: 0, end: 0 };
  for (const stretch of stretches(text, found)) {
    if (stretch.end - stretch.start > best.end - best.start) best = stretch;
  }
  const paragraph = text.lastIndexOf("\n", best.start) + 1;
  let start = paragraph;
  if (best.start - paragraph > SNIPPET.before) {
    const space = text.indexOf(" ", best.start - SNIPPET.before);
    start = space >= 0 && space < best.start ? space + 1 : best.start;
  }
  const [rest] = text.slice(start).split("\n", 1);
  const opening = start > paragraph ? "… " : "";
  if (rest.length <= SNIPPET.length) return opening + rest;
  return `${opening}${rest.slice(0, SNIPPET.length).replace(/ \S{0,12}$/, "")} …`;
}

function highlighted(text, found) {
  const escaped = (part) => part.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  let html = "";
  let done = 0;
  for (const { start, end } of stretches(text, found)) {
    html += `${escaped(text.slice(done, start))}<mark>${escaped(text.slice(start, end))}</mark>`;
    done = end;
  }
  return html + escaped(text.slice(done));
}

addEventListener("message", ({ data: { type, data } }) => {
  if (type === SETUP) {
    setup(data);
    postMessage({ type: READY });
  } else if (type === QUERY) {
    postMessage({ type: RESULT, data: { items: search(data) } });
  }
});
