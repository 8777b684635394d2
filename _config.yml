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
  extra_extensions: [sphinx-mathjax-offline, sphinx.ext.autodoc, sphinx.ext.napoleon]
  config:
    autodoc_mock_imports: [torch, numba, sklearn, kneed]
    autodoc_typehints: none
    autodoc_member_order: bysource
    default_role: literal
    bibtex_reference_style: author_year
    nb_merge_streams: true
    html_static_path: [book/_static]
    html_css_files: [book.css]
    html_theme_options:
      navbar_persistent: []
      use_download_button: true
