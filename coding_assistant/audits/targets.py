"""What makes a finalised chart worth a targeted audit."""

from datetime import date

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from classifiers.terminology import medicare
from coding_assistant.audits.models import Target
from coding_assistant.charts.models import Decision, FinalCode, Finalisation

CONFIDENT = 0.9
SECONDS_TO_READ_A_CODE = 5


def suspects(target: str, among: QuerySet[Finalisation]) -> QuerySet[Finalisation]:
    """As far as the database can tell. `confirmed` has the last word."""
    match target:
        case Target.REJECTED:
            kept = FinalCode.objects.filter(finalisation=OuterRef(OuterRef("pk")), code=OuterRef("code"))
            rejections = Decision.objects.filter(sheet=OuterRef("sheet"), action=Decision.Action.REJECT)
            return among.filter(Exists(rejections.filter(~Exists(kept), recommended=True, score__gte=CONFIDENT)))
        case Target.NO_EVIDENCE:
            return among.filter(Exists(FinalCode.objects.filter(finalisation=OuterRef("pk"), evidence=[])))
        case Target.OVERRIDDEN:
            return among.exclude(overrides=[])
        case Target.ONE_CC:
            counts = {level.lower(): Count("codes", filter=Q(codes__severity=level)) for level in ("MCC", "CC")}
            return among.exclude(drg=None).annotate(**counts).filter(Q(mcc=1) | Q(mcc=0, cc=1))
        case Target.FAST:
            timed = among.filter(active_seconds__gt=0).annotate(plausible=Count("codes") * SECONDS_TO_READ_A_CODE)
            return timed.filter(active_seconds__lt=F("plausible"))
    return among


def confirmed(target: str, final: Finalisation) -> bool:
    """Many DRGs are the same with or without a CC, so the stay is grouped again without its only one."""
    if target != Target.ONE_CC:
        return True
    codes, stay = list(final.codes.all()), final.stay
    gravest = max(codes, key=lambda code: len(code.severity))
    without = medicare.group(
        final.principal,
        [code.code for code in codes if not code.is_procedure and code.code not in (final.principal, gravest.code)],
        [code.code for code in codes if code.is_procedure],
        day=date.fromisoformat(stay["discharge_date"]),
        age=stay["age"],
        sex=stay["sex"],
        discharge_status=int(stay["disposition"]),
        poa={code.code: code.poa for code in codes},
    )
    return without is not None and without.number != final.drg
