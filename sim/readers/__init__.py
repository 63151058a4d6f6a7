"""The readers of users' files: text, tables, workbooks and pictures."""
