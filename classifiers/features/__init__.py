"""Document features. Importing one here registers it for `compare` and `train`."""

from classifiers.features.bags import BinaryWords as BinaryWords
from classifiers.features.bags import Glosses as Glosses
from classifiers.features.bags import Tfidf as Tfidf
from classifiers.features.bags import WordCounts as WordCounts
from classifiers.features.base import Features as Features
from classifiers.features.matches import Matches as Matches
from classifiers.features.phrases import Phrases as Phrases
from classifiers.features.samples import Sample as Sample
from classifiers.features.topics import Topics as Topics
from classifiers.features.vectors import WordSequences as WordSequences
from classifiers.features.vectors import WordVectors as WordVectors
