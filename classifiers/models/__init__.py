"""Multilabel models. Importing one here registers it for `compare` and `train`."""

from classifiers.models.base import MultilabelModel as MultilabelModel
from classifiers.models.bayes import NaiveBayes as NaiveBayes
from classifiers.models.bpmll import BPMLL as BPMLL
from classifiers.models.chains import ClassifierChains as ClassifierChains
from classifiers.models.linear import LinearSVM as LinearSVM
from classifiers.models.linear import Logistic as Logistic
from classifiers.models.mlknn import MLkNN as MLkNN
from classifiers.models.neural import CRNN as CRNN
from classifiers.models.neural import TextCNN as TextCNN
from classifiers.models.rakel import RAkEL as RAkEL
from classifiers.models.symbolic import LexicalPatterns as LexicalPatterns
from classifiers.models.symbolic import Mix as Mix
from classifiers.models.symbolic import Morphology as Morphology
from classifiers.models.trees import DecisionTree as DecisionTree
from classifiers.models.trees import RandomForest as RandomForest
