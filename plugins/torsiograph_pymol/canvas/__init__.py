"""Draws scenes, and keeps them in place. It needs no backend, as exported scripts carry a copy.

So it imports nothing from the rest of the plugin, and is written in ASCII.
"""
