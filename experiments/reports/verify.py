"""The rules of the contract and their verdicts as text, from `verify`."""

import pandas as pd

from boardlab.experiments.text.layout import paragraph


def verify_text(table: pd.DataFrame, width: int) -> str:
    """Return a line for each rule, the details of each failure, and the verdict."""
    lines = []
    for row in table.to_dict("records"):
        failed = row["verdict"] == "fail"
        lines.append(f"{'FAIL' if failed else row['verdict']:<8}{row['rule']}")
        if failed:
            details = [f"In game {row['game']}: {row['problem']}", f"Likely fix: {row['fix']}"]
            lines += [*(paragraph(one, width, " " * 8, " " * 8) for one in details), f"        See it: {row['replay']}"]
    result = "keeps the contract in these games" if table.attrs["passed"] else "breaks the contract"
    closing_lines = [f"{table.attrs['subject']} {result}.", *table.attrs["notes"]]
    return "\n".join([*lines, "", *(paragraph(line, width) for line in closing_lines)]) + "\n"
