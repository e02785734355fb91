"""TeX as MathJax and KaTeX take it: macros and numbers first, then MathML through math-core."""
