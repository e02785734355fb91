import gzip
import io
import re
from urllib.parse import unquote

import pypdf
import pytest
from axe_playwright_python.sync_playwright import Axe

from mathnotes.figures import style
from tests.support import LABS, NOTES, ROOT, needs

READING = [f"notes/{slug}/" for slug in NOTES] + [f"labs/{slug}/" for slug in LABS]
PAGES = [
    "",
    "glossary/",
    "book/",
    *READING,
    *(f"manual/{path.stem}/" for path in sorted(ROOT.glob("docs/manual/*.md"))),
]
UNFOLD = "document.querySelectorAll('article details').forEach(details => details.open = true)"


def serious_faults(page):
    found = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
    return [(v["id"], v["nodes"][0]["html"]) for v in found if v["impact"] in ("serious", "critical")]


def sweep(paths, *quick):
    """Every page, of which only the `quick` ones are not marked slow."""
    cases = [pytest.param(path, marks=[] if path in quick else [pytest.mark.slow]) for path in paths]
    return pytest.mark.parametrize("path", cases)


@sweep(PAGES, "glossary/", "notes/ucb/", "labs/ucb/")
def test_a_dark_phone_has_no_overflow_and_nothing_serious_for_axe(visit, path):
    page = visit(path, 360, color_scheme="dark")
    page.evaluate(UNFOLD)
    page.evaluate("document.fonts.ready.then(() => new Promise(requestAnimationFrame))")
    assert page.evaluate("document.documentElement.scrollWidth") <= 360
    if path in READING:
        clipped = (
            "boxes => boxes.filter(box => box.scrollWidth > box.clientWidth).map(box => box.textContent)"
        )
        assert page.locator(".formula, .exhibit .scroll").evaluate_all(clipped) == []
    assert serious_faults(page) == []


@sweep(PAGES, "")
def test_a_light_desktop_has_nothing_serious_for_axe(visit, path):
    page = visit(path)
    page.evaluate(UNFOLD)
    assert serious_faults(page) == []


def test_text_in_figures_is_legible_on_a_phone_and_turns_light_in_the_dark(sample):
    picture = sample(360, color_scheme="dark").locator("#figure-steps img")
    assert picture.bounding_box()["width"] / style.WIDTH * style.SMALL >= 10
    assert "invert" in picture.evaluate("img => getComputedStyle(img).filter")


def test_a_chart_fills_the_column_on_a_desktop(sample):
    page = sample()
    picture = page.locator("#figure-steps img")
    assert picture.bounding_box()["width"] == page.locator("article").bounding_box()["width"]
    assert picture.evaluate("img => img.currentSrc").endswith(".wide.svg")


@sweep(READING[: len(NOTES)], "notes/ucb/")
def test_korean_breaks_only_between_words(visit, path):
    broken = visit(path, 360).evaluate(
        """() => [...document.querySelectorAll('article > p, article li')].flatMap(block => {
            const walker = document.createTreeWalker(block, NodeFilter.SHOW_TEXT), found = [];
            let last = null;
            while (walker.nextNode()) {
                const node = walker.currentNode, math = node.parentElement.closest('.katex');
                if (node.parentElement.closest('.checked, .formula, .katex-mathml')) { last = null; continue; }
                for (let i = 0; i < node.length; i++) {
                    const range = new Range(), letter = node.data[i];
                    range.setStart(node, i), range.setEnd(node, i + 1);
                    const box = (math || range).getBoundingClientRect();
                    if (last && /[가-힣]/.test(letter) && box.top > last.bottom - 4) found.push(node.data.slice(i, i + 9));
                    last = /[\\s(·–]/.test(letter) ? null : box;
                }
            }
            return found;
        })"""
    )
    assert broken == []


@needs("ucb")
def test_math_needs_no_script_and_loads_only_the_fonts_that_it_uses(visit, site):
    page = visit("notes/ucb/", java_script_enabled=False)
    page.wait_for_load_state("networkidle")
    assert page.locator(".formula .mfrac").first.bounding_box()["height"] > 15
    fonts = {url.rpartition("/")[2] for url in page.requested if "/katex/fonts/" in url}
    assert "KaTeX_Math-Italic.woff2" in fonts and len(fonts) <= 6
    assert len(gzip.compress((site / "notes/ucb/index.html").read_bytes())) < 40_000
    assert not [url for url in visit("").requested if "/katex/fonts/" in url]


@needs()
def test_the_book_prints_on_a4_from_its_cover_to_its_bibliography(visit):
    page = visit("book/", color_scheme="dark")
    page.wait_for_load_state("networkidle")
    sheets = pypdf.PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert (round(sheets[0].mediabox.width), round(sheets[0].mediabox.height)) == (595, 842)
    texts = ["".join(sheet.extract_text().split()) for sheet in (*sheets[:3], sheets[-1])]
    for text, heading in zip(texts, ("수학노트", "차례", "1장", "출처"), strict=True):
        assert heading in text[:16]  # after the page's footer


def test_a_note_prints_with_its_figures_and_without_its_controls(sample):
    page = sample(color_scheme="dark")
    assert page.pdf().startswith(b"%PDF")
    page.emulate_media(media="print")
    page.wait_for_function("[...document.querySelectorAll('.drawing')].every(img => img.naturalWidth)")
    assert page.locator(":is(.claim, .slider input, .origin, .md-header, .arms):visible").count() == 0
    assert page.locator(".game .instead").is_visible()
    assert page.locator(".drawing").first.evaluate("img => getComputedStyle(img).filter") == "none"
    ink = page.locator("article > p:not(.facts)").last.evaluate("p => getComputedStyle(p).color")
    assert max(map(float, re.findall(r"[\d.]+", ink)[:3])) < 110


@pytest.mark.parametrize("path", READING)
def test_weight(visit, site, address, path):
    def weight(files):
        return sum(len(gzip.compress((site / file).read_bytes())) for file in files)

    page = visit(path)
    page.wait_for_load_state("networkidle")
    fetched = {unquote(url.removeprefix(address)) for url in page.requested if url.startswith(address)} - {
        path
    }
    figures = [file for file in fetched if file.startswith(("results/", "labs/"))]
    assert weight([f"{path}index.html", *figures]) <= 100_000
    # The Korean font counts, although a system that has one does not fetch it.
    assert weight({f"{path}index.html", *fetched, "assets/mathnotes/fonts/text.woff2"}) <= 600_000


def test_what_is_too_wide_for_paper_shrinks_to_fit(visit, sample_address):
    printed = visit("notes/words/", base=sample_address).pdf(prefer_css_page_size=True)
    text = pypdf.PdfReader(io.BytesIO(printed)).pages[0].extract_text()
    assert "END" in text and "LAST" in text
