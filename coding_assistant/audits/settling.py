"""The codes that stand once an audit is closed."""

from classifiers.errors import InputError
from coding_assistant.accounts.models import User
from coding_assistant.audits.models import Audit, Finding
from coding_assistant.charts import actions
from coding_assistant.charts.models import Chart, Decision, FinalCode, Finalisation, Sheet

Kind = Finding.Kind
CODES_FIRST = [Kind.SPECIFICITY, Kind.UNSUPPORTED, Kind.MISSED, Kind.POA, Kind.PRINCIPAL, Kind.ORDER]


def standing_codes(chart: Chart) -> Finalisation | None:
    """The closed audit's if there is one, else the coder's. None unless the chart is final."""
    audit = chart.audits.filter(original=chart.finalisation_id, status=Audit.Status.CLOSED).first()
    return audit.settled if audit else chart.finalisation


def settle(user: User, audit: Audit, findings: list[Finding]) -> Finalisation:
    """The auditor's codes, with each overturned finding put back as the coder had it, and grouped again."""
    assert audit.reported
    overturned = [finding for finding in findings if not finding.upheld]
    if len(overturned) == len(findings):
        return audit.original
    if not overturned:
        return audit.reported
    sheet = actions.open_sheet(owner=user, chart=audit.chart, kind=Sheet.Kind.AUDIT, start_from=audit.reported)
    coders = {code.code: code for code in audit.original.codes.all()}
    try:
        for finding in sorted(overturned, key=lambda finding: CODES_FIRST.index(Kind(finding.kind))):
            _put_back(user, sheet, finding, coders)
        return actions.finalise(user=user, sheet=sheet, override_reason=f"Ruled in audit {audit.pk}.")
    except InputError as error:
        raise InputError(f"These rulings do not leave a valid set of codes. {error}") from error


def _put_back(user: User, sheet: Sheet, finding: Finding, coders: dict[str, FinalCode]) -> None:
    own = coders.get(finding.coder_code)
    if finding.kind == Kind.MISSED:
        actions.decide(user=user, sheet=sheet, code=finding.auditor_code, action=Decision.Action.REJECT)
    elif own is None:  # The coder had no principal diagnosis.
        sheet.principal = ""
        sheet.save(update_fields=["principal"])
    elif finding.kind == Kind.SPECIFICITY:
        actions.swap(user=user, sheet=sheet, old=finding.auditor_code, new=own.code)
    elif finding.kind == Kind.UNSUPPORTED:
        details = {name: getattr(own, name) for name in ("code", "evidence", "poa", "performed_on")}
        actions.decide(user=user, sheet=sheet, action=Decision.Action.ADD, procedure=own.is_procedure, **details)
    elif finding.kind == Kind.POA:
        actions.set_poa(user=user, sheet=sheet, codes=[own.code], poa=own.poa)
    elif finding.kind == Kind.PRINCIPAL:
        actions.set_principal(user=user, sheet=sheet, code=own.code)
    else:
        present = sheet.entries.filter(is_procedure=own.is_procedure, code__in=coders).exclude(code=sheet.principal)
        for entry in sorted(present, key=lambda entry: -coders[entry.code].position):
            actions.move(user=user, sheet=sheet, code=entry.code, by=-sheet.entries.count())
