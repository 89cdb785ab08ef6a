"""The principal diagnosis: the likeliest reason for the stay, then the sequencing rules (section II)."""

from classifiers.candidates.mentions import Candidate
from classifiers.guidelines.history import course_of
from classifiers.guidelines.marks import is_final
from classifiers.guidelines.patterns import bits, column, groups_of, rules
from classifiers.guidelines.sheet import Sheet, is_listed, is_plain, support
from classifiers.lexicon import Course, admission_rank
from classifiers.reading import SectionKind
from classifiers.results import Policy
from classifiers.terminology import medicare

CAUSE_REACH = 12
STATED_REASON = 3
"""How much words such as "admitted for" and "the diagnosis is" raise a claim."""
LISTED_FIRST = 2
"""How much coming first among the final diagnoses does."""
_LEADING = frozenset({SectionKind.PRINCIPAL, SectionKind.DIAGNOSES})
_ON_ARRIVAL = frozenset(
    {SectionKind.PRINCIPAL, SectionKind.ADMISSION, SectionKind.COMPLAINT, SectionKind.PRESENT_ILLNESS}
)


def may_come_first(code: str, sheet: Sheet) -> bool:
    case = sheet.case
    if "never_first" in groups_of(case.standard(code)):
        return False
    return not case.is_icd10 or case.policy is not Policy.INPATIENT or medicare.acceptable_principal(code, case.day)


def ensure_a_diagnosis(sheet: Sheet) -> None:
    """Every stay has a reason, so the best codable one is recommended even when its score is low."""
    has_delivery_code = sheet.case.is_icd10 and sheet.case.delivery  # It follows with the companions.
    if has_delivery_code or any(may_come_first(code, sheet) for code in sheet.chosen):
        return
    codable = [
        candidate
        for code, candidate in sheet.offered.items()
        if not candidate.set_aside and is_plain(candidate)
        if sheet.is_assignable(code) and may_come_first(code, sheet)
    ]
    if codable:
        best = max(codable, key=lambda each: (each.score * (1 + each.lead), each.lead))
        sheet.choose(best, "No diagnosis scored higher as the reason for the encounter.")


def choose_principal(sheet: Sheet) -> str | None:
    claims = {code: _claim(candidate, sheet) for code, candidate in sheet.chosen.items()}
    for code in _listed_first(sheet):
        claims[code] *= LISTED_FIRST
    ranked = sorted(
        sheet.chosen.values(),
        key=lambda each: (_arose_later(each, sheet), _is_background(each, sheet), -claims[each.code], -each.score),
    )
    eligible = [each for each in ranked if may_come_first(each.code, sheet)]
    if not eligible:
        # A visit for a status or a history alone still has a first-listed code.
        return ranked[0].code if ranked and sheet.case.policy is Policy.OUTPATIENT else None
    # A manifestation can't come first itself, but it points to the code that does.
    for start in (ranked[0], eligible[0]):
        principal, reason = _sequenced(start, eligible, sheet)
        if may_come_first(principal.code, sheet):
            break
    if reason:
        sheet.choose(principal, reason)
    return principal.code


def _listed_first(sheet: Sheet) -> set[str]:
    """The codes of the disease that the final diagnoses open with, or name right after its symptom."""
    places = [
        (mention.first, code)
        for code, candidate in sheet.chosen.items()
        if course_of(sheet.case.standard(code)) in (Course.ACUTE, Course.CHRONIC) and may_come_first(code, sheet)
        for mention in support(candidate)
        if mention.sentence.section.kind in _LEADING and mention.sentence.item <= 1
    ]
    earliest = min((first for first, _ in places), default=0)
    return {code for first, code in places if first == earliest}


def _is_background(candidate: Candidate, sheet: Sheet) -> bool:
    """Hyperlipidemia or gout is not what a stay was for, unless the provider puts it first."""
    is_rarely = admission_rank(sheet.case.standard(candidate.code)) == 0 and not candidate.code.startswith("Z")
    return is_rarely and not any(is_final(each) and each.sentence.item == 0 for each in support(candidate))


def _claim(candidate: Candidate, sheet: Sheet) -> float:
    """The ranker's chance that it is both coded and the reason for the stay, raised by the provider's own word."""
    cues, claim = sheet.case.cues, candidate.lead * candidate.score
    if not cues["verdict"] or course_of(sheet.case.standard(candidate.code)) is Course.SYMPTOM:
        return claim
    is_stated = any(not each.context.cue and cues.near("verdict", each, 8, 0) for each in support(candidate))
    return claim * STATED_REASON if is_stated else claim


def _arose_later(candidate: Candidate, sheet: Sheet) -> bool:
    """What the course says "developed" was not the reason for admission, unless the provider puts it first."""
    cues = sheet.case.cues
    if not cues["arose_later"]:
        return False
    mentions = support(candidate)
    if any(
        each.sentence.section.kind in _ON_ARRIVAL or (is_final(each) and each.sentence.item == 0) for each in mentions
    ):
        return False
    course = [each for each in mentions if each.sentence.section.kind is SectionKind.COURSE]
    return bool(course) and bool(cues.near("arose_later", min(course, key=lambda each: each.first), 4, 0))


def _sequenced(principal: Candidate, eligible: list[Candidate], sheet: Sheet) -> tuple[Candidate, str]:
    tried, reason = {principal.code}, ""
    while step := _goes_before(principal, [each for each in eligible if each.code not in tried], sheet):
        principal, reason = step
        tried.add(principal.code)
    return principal, reason


def _goes_before(principal: Candidate, others: list[Candidate], sheet: Sheet) -> tuple[Candidate, str] | None:
    if sheet.case.is_icd10:
        firsts = column("sequencing", 1)
        for row in bits(column("sequencing").rows_of(principal.code) & firsts.rows_of_any(sheet.chosen)):
            _, _, link, reason = rules("sequencing")[row]
            for other in others:
                if firsts.rows_of(other.code) >> row & 1 and _is_linked(principal, other, link, sheet):
                    return other, reason
    if course_of(sheet.case.standard(principal.code)) is Course.SYMPTOM:
        causes = _stated_causes(principal, sheet)
        for other in others:
            if any(mention.first in causes for mention in support(other)):
                return other, "The definitive diagnosis comes before its symptom (II.A)."
    return None


def _is_linked(principal: Candidate, other: Candidate, link: str, sheet: Sheet) -> bool:
    mentions = support(other)
    if link == "on_admission":
        if any(mention.sentence.section.kind in _ON_ARRIVAL for mention in mentions):
            return True
        if is_listed(principal) and not is_listed(other):
            return False
        return not any(sheet.case.cues.near("arose_later", mention, 8, 6) for mention in mentions)
    if link == "listed_first":
        return any(is_final(mention) and mention.sentence.item == 0 for mention in mentions)
    if link == "named_first":
        later = {mention.sentence.index: mention.stop for mention in support(principal) if is_final(mention)}
        return any(mention.stop < later.get(mention.sentence.index, 0) for mention in mentions)
    if link == "poisoned":
        return other.code[:7].rstrip("X")[-1] in "1234"
    return link != "delivered" or sheet.case.delivery is not None


def _stated_causes(symptom: Candidate, sheet: Sheet) -> set[int]:
    """The tokens after "due to", where it follows the symptom."""
    return {
        token
        for mention in support(symptom)
        for _, stop in sheet.case.cues.near("cause", mention, 0, 4)
        for token in range(stop, min(stop + CAUSE_REACH, mention.sentence.stop))
    }
