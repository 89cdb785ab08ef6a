# ruff: noqa: E402
"""Fills an empty installation with a large hospital's year, for timing pages and for load tests.

    CODING_ASSISTANT_HOME=/some/empty/folder python -m tests.benchmarks.hospital_year [CHARTS]

DATABASE_URL is honoured. The texts and codes are the model-written training summaries, repeated; evidence, scores,
times and audit results are random. The users are coder-1 to coder-50, supervisor and admin, with `PASSWORD`.
"""

import json
import os
import sys
import time
from datetime import timedelta
from random import Random

import django

os.environ["DJANGO_SETTINGS_MODULE"] = "coding_assistant.settings"
django.setup()

from django.conf import settings
from django.contrib.auth.hashers import make_password
from django.core.management.color import no_style
from django.db import connection, transaction
from django.utils import timezone

from classifiers.terminology import medicare, open_code_set
from coding_assistant.accounts.log import SIGNED_FIELDS, signature_of
from coding_assistant.accounts.models import AccessRecord, User
from coding_assistant.audits.models import Audit, Finding, Tally, Trial
from coding_assistant.charts import models as charts
from coding_assistant.database import migrate

PASSWORD = "a long pass phrase"
CODERS, DAYS = 50, 365
UNFINISHED, AUDITED, WITHHELD = 0.03, 0.06, 0.1
WRONG_SUGGESTIONS, RECORDS_A_CHART, CHARTS_A_BATCH = 2, 12, 1000


class Rows:
    """Plain INSERTs, ten times as quick as bulk_create. A column that is not given takes its default."""

    def __init__(self, model):
        self.model, self.count, self.waiting = model, 0, []
        fields = model._meta.concrete_fields
        self.defaults = {field.attname: field.get_db_prep_save(field.get_default(), connection) for field in fields}
        names = ", ".join(connection.ops.quote_name(field.column) for field in fields)
        self.sql = f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({', '.join(['%s'] * len(fields))})"

    def add(self, **values):
        self.count += 1
        self.waiting.append(tuple({**self.defaults, **values, "id": self.count}.values()))
        return self.count

    def flush(self, cursor):
        cursor.executemany(self.sql, self.waiting)
        self.waiting = []


def summaries():
    code_set, found = open_code_set(), []
    for path in sorted((settings.ASSETS / "fixtures" / "training").glob("*.jsonl")):
        for summary in map(json.loads, path.read_bytes().splitlines()):
            diagnoses, procedures = dict.fromkeys([summary["principal"], *summary["diagnoses"]]), summary["procedures"]
            listed = [(code, False) for code in diagnoses] + [(code, True) for code in dict.fromkeys(procedures)]
            summary["codes"] = [
                {"code": code, "title": known.title, "is_procedure": kind}
                for code, kind in listed
                if (known := code_set.describe(code, None, kind))
            ]
            first, *others = diagnoses
            summary["drg"] = medicare.group(first, others, procedures, day=medicare.last_day(), age=60, sex="U")
            found.append(summary)
    return found, code_set.release


class Year:
    def __init__(self):
        self.chance, self.now = Random(0), timezone.now()
        self.summaries, self.release = summaries()
        names = {f"coder-{n}": "coder" for n in range(1, CODERS + 1)} | {"supervisor": "supervisor", "admin": "admin"}
        hashed = make_password(PASSWORD)
        *self.coders, self.supervisor, _ = User.objects.bulk_create(
            User(username=name, role=role, password=hashed) for name, role in names.items()
        )
        trial = Trial.objects.create(percent=100 * WITHHELD, seed="year", started_by=self.supervisor)
        Trial.objects.filter(pk=trial.pk).update(started_at=self.now - timedelta(DAYS + 1), ended_at=self.now)
        own = [
            charts.Chart,
            charts.Document,
            charts.Run,
            charts.Suggestion,
            charts.Sheet,
            charts.Decision,
            charts.Entry,
        ]
        models = [*own, charts.Finalisation, charts.FinalCode, Audit, Finding, Tally, AccessRecord]
        self.tables = {model.__name__: Rows(model) for model in models}

    def add(self, table, **values):
        return self.tables[table].add(**values)

    def chart(self, number, total):
        chance, summary = self.chance, self.chance.choice(self.summaries)
        coder, moment = chance.choice(self.coders), self.now - timedelta(DAYS * (1 - number / total) + 0.01)
        at, day = connection.ops.adapt_datetimefield_value(moment), timezone.localdate(moment)
        is_final = number <= total * (1 - UNFINISHED)
        stay = {"age": 60, "sex": "U", "disposition": "01", "discharge_date": str(day - timedelta(2))}
        final = self.tables["Finalisation"].count + 1 if is_final else None
        made = {"created_at": at, "created_by_id": coder.pk}
        self.add(
            "Chart",
            **stay | made | {"title": summary["id"], "status": "final" if is_final else "ready"},
            **{"account_number": f"A{number:07}", "patient_reference": f"P{chance.randrange(total):07}"},
            **{"run_id": number, "finalisation_id": final, "suggestions_withheld": chance.random() < WITHHELD},
            assigned_to_id=coder.pk if is_final or chance.random() < 0.5 else None,
        )
        self.add("Document", chart_id=number, name="Summary", source="text", text=summary["text"], start=0, **made)
        principal = {"chart_id": number, "principal": summary["principal"], "created_at": at}
        versions = {"code_release": self.release, "model_version": "benchmark"}
        self.add("Run", **principal, **versions, state="succeeded", attempts=1, touched_at=at, finished_at=at)
        self.add("Sheet", **principal | ({"finalisation_id": final} if is_final else {"principal": ""}))
        assigned = {each["code"] for each in summary["codes"]}
        wrong = [each for each in chance.choice(self.summaries)["codes"] if each["code"] not in assigned]
        for rank, code in enumerate(summary["codes"] + wrong[:WRONG_SUGGESTIONS], 1):
            start = chance.randrange(len(summary["text"]) - 20)
            coded = code | {"evidence": f"[[{start}, {start + 20}]]"}
            ranked = {"run_id": number, "rank": rank, "score": 1 - chance.random() / 2, "recommended": True}
            self.add("Suggestion", **coded, **ranked, uncertain=False)
            if is_final:
                action = "accept" if code["code"] in assigned else "reject"
                decided = {"sheet_id": number, "user_id": coder.pk, "created_at": at, "action": action}
                self.add("Decision", **coded, **ranked, **versions, **decided)
            if is_final and code["code"] in assigned:
                placed = coded | {"position": rank, "poa": "" if code["is_procedure"] else "Y"}
                self.add("Entry", sheet_id=number, **placed)
                severity = summary["drg"].severities.get(code["code"], "") if summary["drg"] else ""
                self.add("FinalCode", finalisation_id=final, severity=severity, **placed)
        if is_final:
            self.add(
                "Finalisation",
                **principal | {"sheet_id": number, "user_id": coder.pk, "run_id": number, "stay": json.dumps(stay)},
                **{"code_release": self.release, "drg": summary["drg"] and summary["drg"].number},
                active_seconds=int(chance.lognormvariate(6, 0.8)),
            )
            if chance.random() < AUDITED:
                self.audit(number, final, coder, summary["codes"], day, at)
        seen = (moment, coder.pk, coder.username, "view", number, "GET", f"/charts/{number}/", 200, "127.0.0.1", "")
        record = dict(zip(SIGNED_FIELDS, seen, strict=True)) | {"at": at, "signature": signature_of(seen)}
        for _ in range(RECORDS_A_CHART):
            self.add("AccessRecord", **record)

    def audit(self, chart, final, coder, codes, day, at):
        """Its findings and tallies are enough for the reports; the auditor's own codes are not made."""
        chance, blind = self.chance, self.chance.random() < 0.1
        audit = self.add(
            "Audit",
            **dict.fromkeys(("original_id", "reported_id", "settled_id"), final),
            **dict.fromkeys(("auditor_id", "created_by_id", "closed_by_id"), self.supervisor.pk),
            **dict.fromkeys(("created_at", "reported_at", "closed_at"), at),
            **{"chart_id": chart, "coder_id": coder.pk, "coded_on": str(day), "status": "closed", "blind": blind},
            selection="random" if chance.random() < 0.8 else "targeted",
        )
        errors = [code for code in codes if chance.random() < 0.06]
        for code in errors:
            told = {"kind": chance.choice(Finding.Kind.values), "description": code["title"]}
            self.add("Finding", audit_id=audit, auditor_code=code["code"], agreed=True, upheld=True, **told)
        for kind in ("settled", "blind") if blind else ("settled",):
            self.add(
                "Tally",
                **dict.fromkeys(("given", "expected", "poa_compared"), len(codes)),
                **dict.fromkeys(("correct", "poa_agreed"), len(codes) - len(errors)),
                **{"audit_id": audit, "kind": kind, "unsupported": len(errors) // 2},
                **dict.fromkeys(("principal_agrees", "drg_agrees"), chance.random() < 0.95),
            )


def populate(total=85_000):
    """Returns the number of rows made, by model."""
    if User.objects.exists():
        raise SystemExit("This installation has users. The benchmark fills only an empty one.")
    year = Year()
    for first in range(1, total + 1, CHARTS_A_BATCH):
        with transaction.atomic(), connection.cursor() as cursor:
            for number in range(first, min(first + CHARTS_A_BATCH, total + 1)):
                year.chart(number, total)
            for rows in year.tables.values():
                rows.flush(cursor)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), [rows.model for rows in year.tables.values()]):
            cursor.execute(statement)
        if connection.vendor == "postgresql":  # As autovacuum would have. Nothing analyses a real SQLite file.
            cursor.execute("ANALYZE")
    return {name: rows.count for name, rows in year.tables.items()}


def populate_timed(total=85_000):
    started, cpu = time.monotonic(), time.process_time()
    print(", ".join(f"{count:,} {name}" for name, count in populate(total).items()))
    print(f"Made in {time.monotonic() - started:.0f} s, {time.process_time() - cpu:.0f} s of CPU")


if __name__ == "__main__":
    if not os.environ.get("CODING_ASSISTANT_HOME"):
        raise SystemExit("Set CODING_ASSISTANT_HOME to an empty folder.")
    migrate()
    populate_timed(*map(int, sys.argv[1:]))
