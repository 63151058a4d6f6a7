"""The workbench: a front end in the browser. Users' code runs only in its job processes, never in its server."""
