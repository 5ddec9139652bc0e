"""Trainers that papers share. The rest of the engine never imports them."""
