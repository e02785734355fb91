"""TeX as MathJax and KaTeX take it: macros and numbers first, and then KaTeX."""
