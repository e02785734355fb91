import pytest
from markupsafe import Markup

from mathnotes.problem import Problem
from mathnotes.publish.bibtex.library import Library

SCHOLAR = r"""@inproceedings{k,
  title={Bandit based monte-carlo planning},
  author={Kocsis, Levente and Szepesv{\'a}ri, Csaba},
  booktitle={European conference on machine learning},
  pages={282--293},
  year={2006},
  organization={Springer}
}"""
ZOTERO = r"""
@article{k,
	title = {Why {Not} \& 50\% of {\textless}i{\textgreater}?},
	volume = {8},
	url = {https://example.org/a_b%20c},
	doi = {10.1007/BF0099_2698},
	abstract = {Mail a@b.org; 10% of {x}},
	number = {3},
	journal = {Machine Learning},
	author = {Watkins, Christopher JCH and van der Vaart, Aad and Sartre, Jean-Paul},
	month = may,
	year = {1992},
	pages = {279-292},
	file = {PDF:/Users/me/Zotero/a.pdf:application/pdf},
}"""


@pytest.mark.parametrize(
    ("text", "who", "entry"),
    [
        (
            SCHOLAR,
            "Kocsis & Szepesvári",
            "Kocsis, L., Szepesvári, C. (2006). Bandit based monte-carlo planning. "
            "European conference on machine learning, 282–293. Springer.",
        ),
        (
            ZOTERO,
            "Watkins 외",
            "Watkins, C. J. C. H., van der Vaart, A., Sartre, J.-P. (1992). Why Not & 50% of <i>? "
            "Machine Learning, 8(3), 279–292. https://doi.org/10.1007/BF0099_2698",
        ),
        (
            "@article{k, title={강화 학습}, author={홍길동 and 김, 철수}, journal={정보과학회지}, year={2020}}",
            "홍길동·김철수",
            "홍길동, 김철수 (2020). 강화 학습. 『정보과학회지』.",
        ),
        (
            "@online{k, title={T}, author={{Deep and Mind} and others}, date={2017-06-12}, "
            "eprinttype={arxiv}, eprint={1706.1}, url={javascript:x}}",
            "Deep and Mind 외",
            "Deep and Mind 외 (2017). T. arXiv:1706.1.",
        ),
        (
            '@String{mit = "MIT"}\n@BOOK{k, Title = "A # {"}B", Editor = "Ann Lee", Publisher = MIT # " Press",'
            " Edition = {Second}, Year = 1998, note={a}, note={b}}",
            "Lee",
            'Lee, A. 엮음 (1998). A # "B (2판). MIT Press.',
        ),
        (
            r"@misc{k, author={홍길동, 김철수}, title={\href{https://b.org}{T} for $5}, year={2001},"
            r" howpublished={\url{https://a.org/~b}}}",
            "홍길동·김철수",
            "홍길동, 김철수 (2001). T for $5. https://a.org/~b",
        ),
        (
            "@book{k, author={family=Hasselt, given=Hado, prefix=van},"
            " translator={김구, 이영희, 박민수}, title={T}, year=1}",
            "van Hasselt",
            "van Hasselt, H. (1). T. 김구, 이영희, 박민수 옮김.",
        ),
        ("@misc{k, title={R&D at 5%}, year={2001}}", "R&D at 5%", "R&D at 5% (2001)."),
        (
            "@incollection{k, author={A, B}, title={Part}, crossref={p}} @book{p, title={Whole}, year={1990}}",
            "A",
            "A, B. (1990). Part. Whole.",
        ),
    ],
)
def test_an_entry_is_read_as_its_tool_wrote_it(text, who, entry):
    work = Library(text, "a.bib").work("k")
    assert work.who == who
    assert work.entry(work.year, Markup.escape).striptags() == entry


def test_a_key_may_be_repeated_only_for_the_same_work():
    assert Library(SCHOLAR + "\n" + SCHOLAR, "a.bib").work("k").year == "2006"
    with pytest.raises(Problem, match=r"a\.bib:10: another work already has the key 'k'"):
        Library(SCHOLAR + "\n" + ZOTERO, "a.bib").work("k")


def test_a_missing_comma_is_refused_at_its_line():
    with pytest.raises(Problem, match=r"a\.bib:2: a comma is missing after title"):
        Library("@misc{k,\n title={A}\n author={B}, year=2020}", "a.bib").work("k")


def test_a_broken_entry_has_its_line_and_spoils_no_other():
    library = Library("\n@book{broken, title={a {b}\n" + SCHOLAR, "a.bib")
    assert [problem.line for problem in library.unreadable] == [2] and library.work("k").year == "2006"


def test_a_name_that_only_looks_like_the_extended_form_is_read_as_a_name():
    assert Library("@misc{k, author={myfamily=A}, title={T}, year=2020}", "a.bib").work("k").year == "2020"
