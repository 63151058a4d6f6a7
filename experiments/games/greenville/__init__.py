"""Greenville 1989: its bundled studies, its exact values and its findings."""
