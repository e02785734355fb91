import contextlib

import pytest
from playwright.sync_api import expect

SUMMARY_IS = "text => document.querySelector('.md-search-result__meta').textContent.includes(text)"


def search(page, query):
    """Paste `query`, which releases no key. Gives the best place on each page that is found."""
    page.locator(".md-search__input").fill("")
    page.wait_for_function(SUMMARY_IS, arg="검색어를 입력하세요")
    page.keyboard.insert_text(query)
    page.wait_for_function(SUMMARY_IS, arg="일치하는 문서")
    if not page.evaluate(SUMMARY_IS, "없습니다"):
        page.wait_for_function("document.querySelector('.md-search-result__item')")
    return page.locator(".md-search-result__item").evaluate_all(
        """items => items.map(item => {
            const score = link => link.firstElementChild.dataset.mdScore;
            const [best] = [...item.querySelectorAll('a')].sort((a, b) => score(b) - score(a));
            return best.origin + best.pathname + best.hash;
        })"""
    )


def test_a_term_beats_the_longer_terms_that_contain_it(sample, sample_address):
    page = sample()
    wanted = {"녹차": "far", "그린티": "far", "green tea": "far", "녹차라테": "latte", "iced": "latte"}
    for query, section in wanted.items():
        assert search(page, query)[0] == f"{sample_address}notes/words/#{section}", query
    for query in "기린", "냉장고":
        assert search(page, query) == []


def test_search_on_a_phone_opens_closes_and_leads_on_by_keyboard(sample):
    page = sample(360)
    button = page.get_by_role("button", name="검색", exact=True)
    button.press("Enter")
    expect(page.locator(".md-search__input")).to_be_focused()
    page.keyboard.press("Escape")
    expect(button).to_be_focused()
    button.press("Enter")
    search(page, "녹차")
    page.keyboard.press("Enter")
    page.wait_for_url("**/notes/words/*#far")


@pytest.mark.parametrize("served", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_parts_of_korean_words_are_found(visit, sample_project, sample_address, served):
    with sample_project.serving() if served else contextlib.nullcontext(sample_address) as url:
        page = visit("", base=url)
        for query in "학습", "regret", "활용", "표본오차", "남는다":
            assert search(page, query) == [f"{url}notes/words/"], query
        page.close()
