"""Learning from play: the review, and the controller for a person at a match."""

from bigtwo._study.controller import Controller
from bigtwo._study.dealt import HandRating, is_dealt_size, rate_hand
from bigtwo._study.grades import FAULTS, GRADES
from bigtwo._study.review import HAND_HEADERS, Decision, Review, hand_cells, judge, review
