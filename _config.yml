title: isolingua
author: The isolingua project
copyright: "2026"
only_build_toc_files: true
exclude_patterns: [_build, .venv, runs, dist, "**.ipynb_checkpoints"]
bibtex_bibfiles: [book/references.bib]

# The repository's address, such as https://github.com/OWNER/NAME. ISOLINGUA_REPOSITORY takes its
# place, and the workflow sets that. With no address, the pages say to use a clone.
repository:
  url: ""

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
      - isolingua.runner.extension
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
    html_context: {default_mode: auto}
    autodoc_typehints: none
    autodoc_member_order: bysource
    default_role: literal
    # Napoleon's own style for attributes reads "low, high" as a type and a name.
    napoleon_custom_sections: [[Attributes, params_style]]
    bibtex_reference_style: author_year_round
    bibtex_cite_id: "cite-{key}"
    nb_merge_streams: true
    # The recorded results are for results.csv; a page shows their plain-text fallback.
    suppress_warnings: [mystnb.unknown_mime_type]
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_js_files: [book.js]
    html_theme_options:
      navbar_persistent: []
      use_download_button: true
