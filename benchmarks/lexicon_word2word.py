"""Run word2word on PREFIX.en and PREFIX.LANGUAGE, and print each word with its first choice.

It runs in an environment that has word2word, nltk and pyarabic, and needs no isolingua.
"""

import os
import sys
from contextlib import redirect_stdout

from word2word import Word2word


def main() -> None:
    prefix, language = sys.argv[1:]
    with redirect_stdout(sys.stderr):
        Word2word.make("en", language, prefix, cased=False, num_workers=os.cpu_count())
        lexicon = Word2word.load("en", language, prefix)
    for word, number in lexicon.word2x.items():
        translations = [lexicon.y2word[found] for found in lexicon.x2ys.get(number, ())]
        words = [text for text in translations if any(map(str.isalnum, text))]
        if words:
            print(word, words[0], sep="\t")


if __name__ == "__main__":
    main()
