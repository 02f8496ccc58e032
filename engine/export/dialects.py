"""How each database quotes names and text, and turns a column into text or a moment."""

from dataclasses import dataclass, field

from engine.errors import UserError


@dataclass(frozen=True, kw_only=True)
class Dialect:
    """`{}` stands for a column, or for what a literal holds."""

    title: str
    quotes: str = '""'
    name_escapes: dict[str, str] = field(default_factory=dict)  # besides a doubled closing quote
    text_escapes: dict[str, str] = field(default_factory=lambda: {"'": "''"})
    text_literal: str = "'{}'"
    as_text: str = "CAST({} AS VARCHAR(4000))"
    as_number: str = "{}"
    as_moment: str = "{}"
    moment_literal: str = "TIMESTAMP '{}'"
    as_time: str = "{}"
    time_literal: str = "TIME '{}'"

    def name(self, name: str) -> str:
        opening, closing = self.quotes[0], self.quotes[1]
        return opening + name.translate(str.maketrans({closing: 2 * closing} | self.name_escapes)) + closing

    def text(self, text: str) -> str:
        return self.text_literal.format(text.translate(str.maketrans(self.text_escapes)))


_BACKSLASHED = {"\\": "\\\\", "'": "\\'", "\n": "\\n", "\r": "\\r"}

DIALECTS = {
    "standard": Dialect(
        title="Standard (PostgreSQL, SQLite, DuckDB)",
        # SQLite has no dates, only ISO text, which sorts in the same order.
        as_moment="REPLACE(CAST({} AS VARCHAR(40)), 'T', ' ')",
        moment_literal="'{}'",
        as_time="CAST({} AS VARCHAR(40))",
        time_literal="'{}'",
    ),
    "spark": Dialect(
        title="Spark and Databricks",
        quotes="``",
        text_escapes=_BACKSLASHED | {"$": "\\u0024"},  # ${name} would be replaced by a setting
        as_text="CAST({} AS STRING)",
        as_number="NANVL({}, NULL)",  # NaN would count as the largest number
        as_time="CAST({} AS STRING)",
        time_literal="'{}'",
    ),
    "bigquery": Dialect(
        title="BigQuery",
        quotes="``",
        name_escapes={"\\": "\\\\", "`": "\\`", "\n": "\\n", "\r": "\\r"},
        text_escapes=_BACKSLASHED,
        as_text="CAST({} AS STRING)",
        as_moment="CAST({} AS DATETIME)",
        moment_literal="DATETIME '{}'",
    ),
    "snowflake": Dialect(title="Snowflake", text_escapes=_BACKSLASHED),
    # The next two would otherwise take “a”, “A” and “á” for one value.
    "mysql": Dialect(
        title="MySQL and MariaDB",
        quotes="``",
        text_escapes={"\\": "\\\\", "'": "''"},
        as_text="CONVERT({} USING utf8mb4) COLLATE utf8mb4_bin",
    ),
    "sqlserver": Dialect(
        title="SQL Server",
        quotes="[]",
        text_literal="N'{}'",
        as_text="CAST({} AS NVARCHAR(4000)) COLLATE Latin1_General_100_BIN2",
        moment_literal="CAST('{}' AS DATETIME2)",
        time_literal="CAST('{}' AS TIME)",
    ),
    "oracle": Dialect(title="Oracle", as_text="TO_CHAR({})", time_literal="'{}'"),
}


def table_parts(table: str) -> list[str]:
    """A dot parts a schema from a name."""
    if not all(parts := [part.strip() for part in table.split(".")]):
        raise UserError(f"“{table}” is no name for a table. Use one such as data, or sales.customers.")
    return parts
