"""Greenville 1989: its bundled studies are in `studies`."""
