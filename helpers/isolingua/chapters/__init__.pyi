from .chapter import Chapter as Chapter
from .chapter import language_name as language_name
from .chapter import published as published
from .comparison import Comparison as Comparison
from .gold_test import GoldTest as GoldTest
from .pair import LanguagePair as LanguagePair
from .paraphrase_study import ParaphraseStudy as ParaphraseStudy
from .settings import Settings as Settings
