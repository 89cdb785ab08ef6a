"""Millions of rows in minutes, which the ORM cannot do."""

from django.db import connection


def _columns(fields):
    return ", ".join(connection.ops.quote_name(field.column) for field in fields)


class Rows:
    """Numbered from 1. A column that is not given takes its default."""

    def __init__(self, model):
        self.model, self.count, self.waiting = model, 0, []
        fields = model._meta.concrete_fields
        self.defaults = {field.attname: field.get_db_prep_save(field.get_default(), connection) for field in fields}
        self.table = f"{model._meta.db_table} ({_columns(fields)})"

    def add(self, **values):
        self.count += 1
        self.waiting.append(tuple({**self.defaults, **values, "id": self.count}.values()))
        return self.count

    def flush(self):
        with connection.cursor() as cursor:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {self.table} FROM STDIN") as copy:
                    for row in self.waiting:
                        copy.write_row(row)
            else:
                places = ", ".join(["%s"] * len(self.defaults))
                cursor.executemany(f"INSERT INTO {self.table} VALUES ({places})", self.waiting)
        self.waiting = []


def repeat(model, first, key, where="TRUE", **expressions):
    """Gives later charts copies of the `first` charts' rows, in turn. The column `key` holds a chart's number."""
    table, expressions = model._meta.db_table, expressions | {key: "chart.id"}
    fields = [field for field in model._meta.concrete_fields if field.column != "id"]
    values = ", ".join(expressions.get(field.column, f'own."{field.column}"') for field in fields)
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute("SET session_replication_role = replica")  # Checking each foreign key is most of the work.
        cursor.execute(
            f"INSERT INTO {table} ({_columns(fields)}) SELECT {values} FROM charts_chart chart "
            f"JOIN {table} own ON own.{key} = (chart.id - 1) % {first} + 1 WHERE chart.id > {first} AND {where} "
            f"ORDER BY chart.id, own.{model._meta.pk.column}"
        )
