"""The book's data sets: the built-in sample, and the public files of `data/catalogue.yml`.

`catalogue` lists them and `download` fetches them. `sentence_pairs` has a reader for each `form`
of the catalogue. The other modules each load one kind of data.
"""
