// How search reads text. Korean is matched on pairs of syllables, so spaces do not matter.

const SYLLABLE = "[가-힣\\p{Script=Han}]";
const GAP = "[ \\u00a0·–-]"; // what may stand between the two syllables of a pair
const PHRASE = new RegExp(`${SYLLABLE}(?:${GAP}*${SYLLABLE})*`, "gu");
const OTHER_WORD = new RegExp(`(?:(?!${SYLLABLE})[\\p{L}\\p{N}])+`, "gu");
const KOREAN = new RegExp(SYLLABLE, "u");
const GAPS = new RegExp(`${GAP}+`);

const SIOT = 19; // how far 댓 is from 대 in Unicode
const finalOf = (syllable) => (syllable.charCodeAt(0) - "가".charCodeAt(0)) % 28;
const shifted = (syllable, by) => String.fromCharCode(syllable.charCodeAt(0) + by);

// Spellings that people mix up become one: 최댓값 and 최대값, 학습률 and 학습율.
function normal(text) {
  const plain = text.normalize("NFKC").toLowerCase().replaceAll("률", "율");
  return plain.replace(/[가-힣](?=[값점])/g, (syllable) => (finalOf(syllable) === SIOT ? shifted(syllable, -SIOT) : syllable));
}

// A pattern for each syllable that `normal` may have made into this one.
function spellings(syllable) {
  if (syllable === "율") return "[율률]";
  return finalOf(syllable) === 0 ? `[${syllable}${shifted(syllable, SIOT)}]` : syllable;
}

const squeezed = (text) => normal(text).replace(/[^\p{L}\p{N}]/gu, "");

function pairs(syllables) {
  const found = [];
  for (let at = 0; at + 1 < syllables.length; at++) found.push(syllables.slice(at, at + 2));
  return found;
}

// The parts of a text that are in one script, each with its letters and the terms that would match it.
function runs(text) {
  const plain = normal(text);
  const found = (plain.match(OTHER_WORD) ?? []).map((letters) => ({ letters, terms: [letters] }));
  for (const letters of (plain.match(PHRASE) ?? []).map(squeezed)) {
    found.push({ letters, terms: letters.length === 1 ? [letters] : pairs(letters) });
  }
  return found;
}

class Reader {
  constructor(particles) {
    this.particles = new Set(particles);
    this.lastParticle = new RegExp(`(?<=[\\p{L}\\p{N})])(?:${particles.join("|")})$`, "u");
  }

  // The pairs of syllables, each noun of one syllable, and the words of other scripts.
  terms(text) {
    const plain = normal(text);
    const terms = plain.match(OTHER_WORD) ?? [];
    for (const phrase of plain.match(PHRASE) ?? []) {
      const words = phrase.split(GAPS);
      terms.push(...pairs(words.join("")));
      for (const word of words) {
        if (word.length === 1 || this.particles.has(word.slice(1))) terms.push(word[0]);
      }
    }
    return terms;
  }

  // Each word of a query is read twice, as typed and without a particle, since 높이 only seems to end in one.
  words(query) {
    const typed = normal(query).split(/\s+/).filter(squeezed);
    return typed.map((word) => ({ whole: runs(word), stem: runs(word.replace(this.lastParticle, "")) }));
  }

  // The fewest of the known names that spell the whole query, with any particles after each. None if none do.
  names(query, known) {
    const text = squeezed(query);
    const best = [[]]; // for each length, the names that spell so much of the text
    for (let end = 1; end <= text.length; end++) {
      for (let start = 0; start < end; start++) {
        const part = text.slice(start, end);
        if (!best[start]) continue;
        let names = null;
        if (start > 0 && this.particles.has(part)) names = best[start];
        else if (known.has(part)) names = [...best[start], part];
        if (names && (!best[end] || names.length < best[end].length)) best[end] = names;
      }
    }
    return best[text.length] ?? [];
  }
}

// A particle that stands alone, as in UCB가, is not looked for.
function termsOf(words) {
  const terms = new Set();
  for (const { whole, stem } of words) {
    for (const run of [...stem, ...whole.filter((run) => run.letters.length > 1)]) {
      for (const term of run.terms) terms.add(term);
    }
  }
  return [...terms];
}

// The share of a query that some matched terms account for. A word counts by its better reading.
function coverage(words, matched) {
  let covered = 0;
  let total = 0;
  for (const { whole, stem } of words) {
    covered += letterCount(stem) * Math.max(share(whole, matched), share(stem, matched));
    total += letterCount(stem);
  }
  return covered / total;
}

function share(runs, matched) {
  let covered = 0;
  for (const { letters, terms } of runs) {
    if (terms.length === 1) {
      if (matched.includes(terms[0])) covered += letters.length;
      continue;
    }
    for (let at = 0; at < letters.length; at++) {
      if (matched.includes(terms[at - 1]) || matched.includes(terms[at])) covered++;
    }
  }
  return covered / (letterCount(runs) || 1);
}

function letterCount(runs) {
  return runs.reduce((sum, run) => sum + run.letters.length, 0);
}

// Finds where any of the terms starts, and captures it. It looks ahead, because pairs overlap.
function patternOf(terms) {
  const patterns = [...new Set(terms)].sort((a, b) => b.length - a.length).map((term) => {
    if (KOREAN.test(term) && term.length === 2) return [...term].map(spellings).join(`${GAP}*`);
    if (KOREAN.test(term)) return `(?<!${SYLLABLE})${term}`;
    return `(?<![a-z0-9])${term}`;
  });
  return new RegExp(`(?=(${patterns.join("|")}))`, "giu");
}

// The stretches of the text that such a pattern matches, each a start and an end.
function stretches(text, pattern) {
  const all = [];
  for (const match of text.matchAll(pattern)) {
    const end = match.index + match[1].length;
    const last = all.at(-1);
    if (last && match.index <= last.end) last.end = Math.max(last.end, end);
    else all.push({ start: match.index, end });
  }
  return all;
}
