"""Writes resources/samples/loans.xlsx. Every loan in it is made up."""

from datetime import date, datetime, timedelta
from pathlib import Path
from typing import Any

import numpy as np
import xlsxwriter

ROWS = 2000
OUT = Path(__file__).parent.parent / "resources" / "samples" / "loans.xlsx"
FORMATS = {
    "Applied on": "yyyy-mm-dd",
    "Annual income": "#,##0",
    "Loan amount": "#,##0",
    "Debt to income": "0%",
}
ABOUT = (
    "Made-up data: 2,000 personal loans for trying GiniTree.",
    "A seeded random generator wrote every row. No real person, loan or lender is described.",
    "The column to predict is Defaulted.",
)


def loans() -> dict[str, list[Any]]:
    random = np.random.default_rng(7)

    def pick(shares: dict[Any, float]) -> Any:
        return random.choice(list(shares), ROWS, p=list(shares.values()))

    def with_blanks(values: Any, blank: Any) -> list[Any]:
        return [None if hidden else value for value, hidden in zip(values.tolist(), blank, strict=True)]

    standing = random.normal(size=ROWS)  # what the lender can't see, and several columns reflect
    day = np.sort(random.integers(0, 3 * 365, ROWS))
    age = np.clip(21 + random.gamma(3, 6.5, ROWS) + 2 * standing, 19, 78).round()
    work = pick({"Salaried": 0.62, "Self-employed": 0.17, "Part-time": 0.13, "Contract": 0.08})
    work = np.where(age > 66, "Retired", work)
    years = np.minimum(random.exponential(6, ROWS), age - 18).round()
    income = np.exp(10.75 + 0.15 * standing - 0.5 * (work == "Part-time") + random.normal(0, 0.35, ROWS))
    score = np.clip(685 + 50 * standing + random.normal(0, 30, ROWS), 420, 850).round()
    is_new = random.random(ROWS) < np.where(age < 27, 0.25, 0.03)  # no credit history
    late = random.poisson(np.exp(-0.9 - 0.7 * standing)) * ~is_new
    debt = np.clip(random.beta(3.5, 8, ROWS) - 0.02 * standing, 0.02, 0.8).round(2)
    home = np.where(age + random.normal(0, 10, ROWS) < 36, "Rents", pick({"Mortgage": 0.72, "Owns": 0.28}))
    purpose = pick(
        {"Debt consolidation": 0.36, "Car": 0.22, "Home improvement": 0.18, "Small business": 0.1}
        | {"Education": 0.08, "Medical": 0.06}
    )
    risk = (
        -3.1
        + np.where(is_new, 1.3, 2.3 / (1 + np.exp((score - 640) / 12)))
        + 1.8 / (1 + np.exp((0.42 - debt) / 0.02))
        + 1.2 * (late >= 2)
        + 1.4 * (purpose == "Small business")
        + 0.7 * ((home == "Rents") & (years < 2))
        + 0.4 * (day > 2 * 365)
    )
    return {
        "Loan ID": [f"L-{10001 + row}" for row in range(ROWS)],
        "Applied on": [date(2022, 1, 3) + timedelta(days) for days in day.tolist()],
        "Age": age.tolist(),
        "Employment": work.tolist(),
        "Years in job": with_blanks(years, work == "Retired"),
        "Annual income": with_blanks(income.round(-2), random.random(ROWS) < 0.04),
        "Home": home.tolist(),
        "Purpose": purpose.tolist(),
        "Loan amount": np.maximum(income * random.uniform(0.06, 0.45, ROWS), 1000).round(-2).tolist(),
        "Term in months": pick({24: 0.2, 36: 0.45, 48: 0.15, 60: 0.2}).tolist(),
        "Credit score": with_blanks(score, is_new),
        "Debt to income": debt.tolist(),
        "Late payments": late.tolist(),
        "Defaulted": np.where(random.random(ROWS) < 1 / (1 + np.exp(-risk)), "Yes", "No").tolist(),
    }


def main() -> None:
    with xlsxwriter.Workbook(OUT) as book:
        book.set_properties({"title": "Made-up loans", "created": datetime(2025, 1, 1)})
        sheet, bold = book.add_worksheet("Made-up loans"), book.add_format({"bold": True})
        for position, (name, values) in enumerate(loans().items()):
            sheet.set_column(
                position, position, 18, book.add_format({"num_format": FORMATS.get(name, "General")})
            )
            sheet.write(0, position, name, bold)
            sheet.write_column(1, position, values)
        sheet.freeze_panes(1, 0)
        book.add_worksheet("About").write_column(0, 0, ABOUT)


if __name__ == "__main__":
    main()
