site_name: tfpronoun
site_dir: build/site
use_directory_urls: false
exclude_docs: |
  *.py
  __pycache__/
hooks: [docs/hooks.py]
theme:
  name: mkdocs
  highlightjs: false  # It would be fetched from another site.
validation:  # With --strict, each of these fails the build.
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn
nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - Guides:
      - checking.md
      - serving.md
      - scoring.md
      - training.md
      - cloud.md
      - paper.md
      - layers.md
      - languages.md
  - Background:
      - models.md
      - results.md
      - cards/small.md
      - cards/judge.md
      - corpora.md
      - architecture.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/config.md
      - reference/signatures.md
      - reference/reports.md
      - reference/data.md
      - reference/formats.md
      - reference/rules.md
      - reference/files.md
