"""Learns wordings from coded documents: from their evidence spans, or by association where there are only codes."""

from collections.abc import Iterator

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.preprocessing import MultiLabelBinarizer

from classifiers.candidates.terms import Phrase
from classifiers.training.examples import Example

LEAST_TOGETHER = 2
LEAST_PRECISION = 0.34
MOST_PER_CODE = 8


def learn_phrases(examples: list[Example]) -> list[Phrase]:
    marked = [phrase for example in examples for phrase in _marked(example)]
    return list(dict.fromkeys(marked + _associated([example for example in examples if not example.evidence])))


def _marked(example: Example) -> Iterator[Phrase]:
    document = example.document
    for code, mentions in example.evidence.items():
        for parts in mentions:
            words = [word for part in parts for word in document.words[slice(*document.token_range(*part))]]
            yield Phrase(" ".join(words), document.language, code, code in example.procedures)


def _associated(examples: list[Example]) -> list[Phrase]:
    """For each code, the few word groups that best account for its documents."""
    grams = [example.grams for example in examples]
    if sum(map(bool, grams)) < LEAST_TOGETHER:
        return []
    vectorizer, binarizer = DictVectorizer(dtype=np.float32), MultiLabelBinarizer(sparse_output=True)
    has_gram = vectorizer.fit_transform(dict.fromkeys(found, 1) for found in grams).tocsc()
    has_code = binarizer.fit_transform([example.codes for example in examples]).tocsc()
    documents = np.diff(has_gram.indptr)
    together = (has_code.T @ has_gram).tocsr()
    phrases = []
    for number, code in enumerate(binarizer.classes_):
        row = slice(*together.indptr[number : number + 2])
        gram, count = together.indices[row], together.data[row]
        precision = count / (documents[gram] + 1)
        kept = (count >= LEAST_TOGETHER) & (precision >= LEAST_PRECISION)
        coded = has_code.indices[slice(*has_code.indptr[number : number + 2])]
        unexplained = set(coded.tolist())
        for column in gram[kept][np.argsort(-(precision**2 * count)[kept], kind="stable")][:MOST_PER_CODE]:
            holders = unexplained.intersection(has_gram.indices[slice(*has_gram.indptr[column : column + 2])].tolist())
            if holders:
                unexplained -= holders
                example = examples[min(holders)]
                words = example.words_of(vectorizer.feature_names_[column])
                phrases.append(Phrase(words, example.document.language, code, code in example.procedures))
    return phrases
