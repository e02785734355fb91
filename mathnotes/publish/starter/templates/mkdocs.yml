site_name: 나의 수학 노트
site_url: !ENV [SITE_URL, ""]

# A folder stands for its pages, sorted by the `order` in their front matter.
nav:
  - 처음: index.md
  - 노트: notes/
  - 실습: labs/
  - 책으로 읽기: book.md

theme:
  name: material
  language: ko
  font: false  # Otherwise each page would ask Google for one.
  features: [content.code.copy, navigation.footer, navigation.sections, search.highlight]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      toggle: {icon: material/weather-night, name: 어두운 화면으로}
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      toggle: {icon: material/weather-sunny, name: 밝은 화면으로}

plugins:
  - search
  - mathnotes
