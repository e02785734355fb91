// The worker behind Material's search box. MiniSearch ranks the sections, and search-words.js reads the text.

const [SETUP, READY, QUERY, RESULT] = [0, 1, 2, 3]; // Material's messages
const ENOUGH = 0.6; // the share of a query that a section must have
const SECTIONS_A_PAGE = 4;
const LONGEST_QUERY = 200;
const SNIPPET = { before: 24, length: 96 }; // in characters

// How surely a section is the place that a query names
const [UNNAMED, HEADING, PAGE_TITLE, TERM] = [0, 1, 2, 3];

let reader, sections, index;
const pages = new Map(); // the first section of each page, by its address
const named = new Map(); // the sections that go by each name

function setup({ config, docs }) {
  reader = new Reader(config.particles);
  sections = docs.map((doc, id) => ({ terms: [], aliases: [], ...doc, id, page: doc.location.split("#")[0] }));
  for (const section of sections) {
    const isTop = section.location === section.page;
    if (isTop) pages.set(section.page, section);
    const unnumbered = section.title.replace(/^[\d.]+\s+/, "");
    for (const name of [unnumbered, ...unnumbered.split(" — "), ...section.aliases]) {
      addName(name, section, isTop ? PAGE_TITLE : HEADING);
    }
    for (const name of section.terms.flat()) addName(name, section, TERM);
    section.names = [...section.terms.flat(), ...section.aliases, ...(section.tags ?? [])].join("\n");
  }
  index = new MiniSearch({
    fields: ["title", "names", "text"],
    tokenize: (text) => reader.terms(text),
    processTerm: (term) => term,
  });
  index.addAll(sections);
}

function addName(name, section, sureness) {
  const key = squeezed(name);
  if (!named.has(key)) named.set(key, []);
  named.get(key).push({ section, sureness });
}

// For each page that is found, the items that Material shows.
function search(typed) {
  const query = typed.slice(0, LONGEST_QUERY);
  const words = reader.words(query);
  const terms = termsOf(words);
  if (!terms.length) return [];
  const hits = find(query, words, terms);
  const pattern = patternOf(terms);

  const byPage = new Map();
  hits.forEach(({ section }, rank) => {
    if (!byPage.has(section.page)) byPage.set(section.page, []);
    const items = byPage.get(section.page);
    // On Enter the box goes to the highest score, so the score is made from the rank.
    if (items.length < SECTIONS_A_PAGE) items.push(item(section, hits.length - rank, query, pattern));
  });
  for (const [page, items] of byPage) {
    if (items.some((each) => each.location === page)) continue;
    const heading = item(pages.get(page), 0, query, pattern);
    items.push({ ...heading, terms: items[0].terms });
  }
  return [...byPage.values()];
}

// Each hit has its section, how surely the query names it, and its score. The best comes first.
function find(query, words, terms) {
  const mayBeUnfinished = (term) => {
    if (KOREAN.test(term)) return term.length === 1 && term === squeezed(query);
    return term.length > 2;
  };
  const results = index.search(query, { tokenize: () => terms, prefix: mayBeUnfinished, boost: { title: 4, names: 8 } });

  const scores = new Map();
  const hits = new Map();
  for (const { id, score, queryTerms } of results) {
    const share = coverage(words, queryTerms);
    scores.set(id, score * share ** 2 * sections[id].boost);
    if (share >= ENOUGH) hits.set(id, { section: sections[id], sureness: UNNAMED, score: scores.get(id) });
  }
  for (const name of reader.names(query, named)) {
    for (const { section, sureness } of named.get(name)) {
      const before = hits.get(section.id)?.sureness ?? UNNAMED;
      hits.set(section.id, { section, sureness: Math.max(before, sureness), score: scores.get(section.id) ?? 0 });
    }
  }
  return [...hits.values()].sort(byRank);
}

function byRank(a, b) {
  const language = Boolean(a.section.foreign) - Boolean(b.section.foreign);
  return language || b.sureness - a.sureness || b.score - a.score;
}

function item(section, score, query, queryPattern) {
  const pattern = withOwnSpelling(section, query, queryPattern);
  const text = snippet(section.text, pattern);
  const marked = {}; // which the theme marks again on the page itself
  for (const shown of [section.title, text]) {
    for (const { start, end } of stretches(shown, pattern)) marked[shown.slice(start, end)] = true;
  }
  return {
    location: section.location,
    title: highlighted(section.title, pattern),
    text: highlighted(text, pattern),
    tags: section.tags,
    score,
    terms: marked,
  };
}

// A section that was found by another name of its term has the term marked as it spells it.
function withOwnSpelling(section, query, pattern) {
  const isMatched = (name) => {
    if (squeezed(query).startsWith(squeezed(name))) return true;
    const lengths = stretches(name, pattern).map(({ start, end }) => end - start);
    return lengths.reduce((sum, length) => sum + length, 0) >= ENOUGH * name.length;
  };
  const shown = section.terms.filter((names) => names.some(isMatched)).map((names) => names[0]);
  if (!shown.length) return pattern;
  return patternOf(shown.flatMap(runs).flatMap((run) => run.terms));
}

// A few words round the longest match.
function snippet(text, pattern) {
  let best = { start: 0, end: 0 };
  for (const stretch of stretches(text, pattern)) {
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

function highlighted(text, pattern) {
  const escaped = (part) => part.replaceAll("&", "&amp;").replaceAll("<", "&lt;");
  let html = "";
  let done = 0;
  for (const { start, end } of stretches(text, pattern)) {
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
