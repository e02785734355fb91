site_name: 수학 노트
site_description: 표와 그림과 숫자를 모두 빌드할 때 계산하고 검증하는 수학 노트
site_url: !ENV [SITE_URL, ""]
edit_uri: ""

# A folder stands for its pages, sorted by the `order` in their front matter.
nav:
  - 처음: index.md
  - 노트: notes/
  - 실습: labs/
  - 책으로 읽기: book.md
  - 용어집: glossary.md
  - Manual: manual/

theme:
  name: material
  language: ko
  font: false
  favicon: icon.svg
  icon:
    logo: material/chart-bell-curve-cumulative
  features:
    - content.code.copy
    - navigation.footer
    - navigation.sections
    - search.highlight
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-night
        name: 어두운 화면으로
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle:
        icon: material/weather-sunny
        name: 밝은 화면으로

plugins:
  - search  # for the theme's search box; mathnotes makes the index
  - mathnotes:
      seed: !ENV [MATHNOTES_SEED, 0]
      time_limit: 120  # seconds, for each experiment, script and lab; a page may set its own
      repository: !ENV [REPO_URL, ""]  # readers install the labs' package from here

# Only for pages with `parser: mkdocs` in their front matter.
markdown_extensions:
  - admonition
  - attr_list
  - footnotes
  - md_in_html
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.superfences
  - pymdownx.tabbed:
      alternate_style: true
  - pymdownx.tasklist
  - pymdownx.tilde:
      subscript: false  # in Korean a single ~ marks a range
      smart_delete: false
  - sane_lists
  - toc:
      permalink: "#"
      permalink_title: 이 절의 주소

# The mathnotes plugin checks links itself: as errors, and with their lines.
validation:
  links:
    not_found: ignore
    anchors: ignore
    absolute_links: ignore
    unrecognized_links: ignore

extra:
  generator: false
