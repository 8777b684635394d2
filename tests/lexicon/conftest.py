from itertools import product

import pytest

import isolingua as il

SUBJECTS = {
    "The prime minister": "Le premier ministre",
    "The doctor": "Le médecin",
    "The FBI": "Le FBI",
    "Germany": "L’Allemagne",
    "A minister": "Un ministre",
}
VERBS = {"sees": "voit", "wants": "veut", "buys": "achète", "paints": "peint"}
OBJECTS = {
    "a house": "une maison",
    "the houses": "les maisons",
    "a potato": "une pomme de terre",
    "12 cars": "12 voitures",
    "the bridge": "le pont",
    "the books": "les livres",
    "the cars": "les voitures",
    "the prime minister": "le premier ministre",
    "the apple": "la pomme",
    "the map of Germany": "la carte de l’Allemagne",
}


@pytest.fixture(scope="session")
def french():
    parts = list(product(SUBJECTS, VERBS, OBJECTS))
    source = [f"{who} {does} {what}." for who, does, what in parts]
    target = [f"{SUBJECTS[who]} {VERBS[does]} {OBJECTS[what]}." for who, does, what in parts]
    return il.Corpus(source, target, languages=("en", "fr"))


@pytest.fixture(scope="session")
def french_lexicon(french):
    return il.build_lexicon(french)


@pytest.fixture(scope="session")
def sample_lexicon(corpus):
    return il.build_lexicon(corpus, ("en", "de"))
