"""Ark Nova with Marine Worlds."""

from boardlab.sim.ark_nova.game import ArkNova as ArkNova

__all__: list[str] = []
