title: isolingua
author: The isolingua project
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, .venv, runs, dist, "**.ipynb_checkpoints"]
bibtex_bibfiles: [book/references.bib]

execute:
  execute_notebooks: "off"

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

html:
  extra_footer: The text of this book and its built-in sample are model-written.

sphinx:
  config:
    # In place of Jupyter Book's own list, whose sphinx_thebe raises an error on every page.
    extensions:
      - jupyter_book
      - myst_nb
      - sphinx-mathjax-offline
      - sphinx.ext.autodoc
      - sphinx.ext.napoleon
      - sphinx_book_theme
      - sphinx_comments
      - sphinx_copybutton
      - sphinx_external_toc
      - sphinx_multitoc_numbering
      - sphinx_togglebutton
      - sphinxcontrib.bibtex
    html_context: {default_mode: light}
    autodoc_typehints: none
    autodoc_member_order: bysource
    default_role: literal
    napoleon_use_ivar: true
    bibtex_reference_style: author_year
    nb_merge_streams: true
    # The recorded results are for results.csv; a page shows their plain-text fallback.
    suppress_warnings: [mystnb.unknown_mime_type]
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_theme_options:
      navbar_persistent: []
      use_download_button: true
